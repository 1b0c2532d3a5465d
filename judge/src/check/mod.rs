//! Reads texts in bounded memory, and compares an output with its answer.

mod compare;
mod content;
mod feedback;
mod locate;
mod tidy;
pub mod topcoder;
mod walk;

pub use compare::compare;
pub use content::Content;
pub use feedback::{Feedback, Opinion};
pub use tidy::Tidy;

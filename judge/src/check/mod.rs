//! Reads texts in bounded memory, and compares an output with its answer.

mod compare;
mod content;
mod feedback;
mod locate;
pub mod multitest;
mod rows;
mod tidy;
pub mod topcoder;
mod walk;

pub use compare::compare;
pub use content::Content;
pub use feedback::{Feedback, Opinion};
pub use rows::rows;
pub use tidy::Tidy;

//! Reads texts in bounded memory, and compares an output with its answer.

mod compare;
mod content;
mod feedback;
mod locate;
pub mod multitest;
mod outcome;
mod read_ahead;
mod rows;
mod tidy;
mod unordered;
mod walk;

pub use compare::compare;
pub use content::Content;
pub use feedback::{Feedback, Opinion};
pub use outcome::compare_outcomes;
pub use rows::rows;
pub use tidy::Tidy;

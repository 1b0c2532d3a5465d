//! Makes inputs, checks that they are valid, and finds the smallest that breaks a solution.

pub mod code;
mod find;
mod inputs;
pub mod locate;
pub mod probe;
mod shrink;
mod stress;
mod text;
mod trial;
mod validate;

pub use find::{Search, Sizes};
pub use inputs::{Generator, InputId};
pub use stress::StressOutcome;
pub use trial::Stress;
pub use validate::{invalid_inputs, read_spec, read_text};

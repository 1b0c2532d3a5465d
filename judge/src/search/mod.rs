//! Makes inputs, checks that they are valid, and finds the smallest that breaks a solution.

mod arrays;
mod attempt;
mod audit;
mod background;
pub mod code;
mod edits;
mod extras;
mod find;
mod infer;
mod inputs;
pub mod locate;
pub mod mutants;
mod plan;
pub mod probe;
mod samples;
mod self_check;
mod shrink;
mod stress;
mod tally;
mod text;
mod trial;
mod validate;

pub use audit::Auditor;
pub use infer::{Inference, infer, infer_for_class, skeleton};
pub use inputs::{Generator, InputId};
pub use plan::{Search, Sizes, Unaided};
pub use stress::StressOutcome;
pub use trial::Stress;
pub use validate::{Validators, invalid_inputs, read_spec, read_text};

//! The cases of a problem that is no package.

mod discover;
pub mod nearby;
mod pairing;

pub use discover::{discover, select};
pub use pairing::answer_beside;

//! The cases of a problem that is no package.

mod discover;
pub mod nearby;
mod owners;
mod pairing;

pub use discover::{discover, select};
pub use nearby::cargo_root;
pub use pairing::answer_beside;

//! Turns a solution and the files that it draws on into the one file that an online judge takes.
//!
//! The bundlers keep the original text, so comments and layout survive. None is a compiler:
//! what they cannot follow they leave as it stands, and what they call unused is a well-founded
//! guess. The caller therefore compiles the result, and asks again with [`Keep::Everything`] if
//! that fails.

pub mod cpp;
pub mod crates;
mod licence;
mod output;
pub mod python;
pub mod rust;
mod sources;

pub use output::{Bundle, Comment, Keep, is_bundle};

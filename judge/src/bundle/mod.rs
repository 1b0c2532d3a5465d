//! Turns a solution and the files that it draws on into the one file that an online judge takes.
//!
//! Both bundlers edit the original text, so comments and layout survive. Neither is a compiler:
//! what they cannot follow they leave as it stands, and what they call unused is a well-founded
//! guess. The caller therefore compiles the result, and asks again with [`Keep::Everything`] if
//! that fails.

pub mod cargo;
pub mod cpp;
mod licence;
mod output;
pub mod rust;
mod sources;

pub use output::{Bundle, Keep, is_bundle};

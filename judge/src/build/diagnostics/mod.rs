//! Reads what compilers and crashing programs say about the user's code.

mod crash;
mod messages;
mod place;

pub use crash::{CrashReport, STACK_OVERFLOW};
pub use messages::{diagnostics, own_warnings, suits_fallback, without_warnings};
pub use place::files_named;

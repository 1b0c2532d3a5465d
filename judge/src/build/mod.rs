//! Turns a program into something that runs, and remembers the result in the cache.

mod artifact;
mod builder;
mod cargo;
mod command;
mod compile;
mod compiler;
mod copies;
mod crates;
mod deps;
mod diagnostics;
mod driver;
mod fork_server;
mod jvm;
mod libcxx;
mod libraries;
mod options;
mod outline;
mod preamble;
mod precompile;
mod python;
mod recipe;
mod sources;
mod template;
mod toolchain;

pub use artifact::Artifact;
pub use builder::Builder;
pub use command::CompileError;
pub use crates::lone_manifest;
pub use diagnostics::{CrashReport, STACK_OVERFLOW};
pub use driver::RESULT_FILE;
pub use outline::words;
pub use precompile::{PRECOMPILE_FLAG, precompile};
pub use python::imports;
pub use sources::ENTRY_STEMS;

//! The command line: arguments become a request, and events an exit code.

mod commands;
mod completions;
mod entry;
mod exit;
mod flags;
mod help;
mod interpret;
mod parse;
mod relay;

pub use entry::main;

//! Has Cargo fetch and build a solution's crates, without writing to the user's project.
//!
//! `project` reads which crates are on offer. `resolve` writes a package into the cache that
//! depends on just the wanted ones, and asks Cargo what they need. `compile` has Cargo build that
//! package, in one target folder that all solutions share.

mod command;
mod compile;
mod project;
mod resolve;

pub use command::Cargo;
pub use project::{Dependency, Project};

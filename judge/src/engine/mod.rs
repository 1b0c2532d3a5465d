//! Judges a solution: builds what it needs, runs its cases on a pool of workers, and decides verdicts.
//!
//! Read `solution.rs`, then `case.rs`, then `verdict.rs`.

mod case;
mod checker;
mod class;
mod context;
mod cores;
mod evidence;
mod executable;
mod feed;
mod files;
mod interact;
mod label;
mod launch;
mod manager;
mod missing_main;
mod opinion;
mod outputs;
mod pool;
mod programs;
mod run;
mod same_input;
mod score;
mod solution;
mod stated_score;
mod stderr;
mod task;
mod testing_tool;
mod transcript;
mod verdict;

pub use case::Worker;
pub use context::{Engine, JuryError};
pub use executable::{Executable, JURY_OUTPUT, Session};
pub use label::note_margin;
pub use launch::Launch;
pub use pool::{in_order, map_in_order, side_by_side};
pub use programs::Programs;
pub use solution::JudgeTask;
pub use stated_score::HOST_FAILURE;
pub use task::{KeptWhole, Mode, Setup, StopAfter, Task};
pub use testing_tool::{TESTER_FLAG, TOOL_FLAG};

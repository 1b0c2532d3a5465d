//! The steps that every command shares, written once: load, prepare, judge, diagnose.

mod conclude;
pub mod dependencies;
mod diagnose;
mod failed_test;
mod generate;
mod infer;
mod installed;
mod journal;
mod judge;
mod merge;
mod open;
mod prepare;
mod request;
mod results;
mod resume;
mod reuse;
mod score;
mod share;
mod timing;

pub use generate::{TextMaker, complete};
pub use infer::Need;
pub use judge::StartedRun;
pub use merge::Merger;
pub use open::Pipeline;
pub use prepare::{Prepared, require_work};
pub use request::Request;
pub use results::{LineSpan, Spool};
pub use reuse::Reuse;
pub use score::input_hash;
pub use share::Partition;

pub use crate::build::{PRECOMPILE_FLAG, precompile};
pub use crate::engine::{HOST_FAILURE, StopAfter, TESTER_FLAG, TOOL_FLAG};

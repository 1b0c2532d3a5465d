//! One run of a solution, before it has a verdict.

use crate::check::{Content, Feedback};
use crate::model::Execution;

pub struct Run {
    pub execution: Execution,
    /// It can be read until the worker's next case.
    pub output: Content,
    /// Bytes that it wrote, and how many it was allowed.
    pub(super) written: [u64; 2],
    pub(super) transcript: String,
    pub(super) feedback: Option<Feedback>,
    /// Whether the feedback is about `output`, and so depends on the answer.
    pub(super) was_checked: bool,
    /// It left its input unread, or wrote a file and printed nothing.
    pub(super) bypassed_streams: bool,
    pub(super) pass: usize,
}

impl Run {
    pub(super) fn new(execution: Execution, output: Content, written: [u64; 2]) -> Self {
        let (transcript, feedback, was_checked, bypassed_streams) = Default::default();
        Self {
            execution,
            output,
            written,
            transcript,
            feedback,
            was_checked,
            bypassed_streams,
            pass: 1,
        }
    }
}

//! What every report is.

use anyhow::Result;

use crate::model::Event;

pub trait Report: Send {
    fn show(&mut self, event: Event<'_>) -> Result<()>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// One line for each solution that failed.
    Quiet,
    Normal,
    /// Every case.
    Verbose,
}

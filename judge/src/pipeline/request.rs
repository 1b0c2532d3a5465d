//! What the user asks of a command.

use std::path::PathBuf;

use anyhow::Result;

use super::share::Partition;
use crate::engine::StopAfter;
use crate::load::{Loader, Settings};

#[derive(Debug, Clone)]
pub struct Request {
    /// Problems, files or folders, as they were typed.
    pub targets: Vec<String>,
    /// The strongest layer of the settings.
    pub settings: Settings,
    pub tests: Option<PathBuf>,
    pub jobs: Option<usize>,
    /// Globs. With none, every case is chosen.
    pub cases: Vec<String>,
    pub stop_after: StopAfter,
    /// Whether the whole stderr of each case is wanted.
    pub stderr: bool,
    pub verbose: bool,
    pub partition: Option<Partition>,
    pub resume: Option<PathBuf>,
    /// The flags that a command needs to judge in the same way again.
    pub flags: Vec<String>,
    /// The names of the commands, which a problem's name may be confused with.
    pub commands: fn() -> Vec<String>,
}

impl Request {
    pub fn loader(&self) -> Result<Loader> {
        let mut loader = Loader::new(self.settings.clone(), self.tests.clone())?;
        loader.other_words = self.commands;
        Ok(loader)
    }

    /// For the commands that work on one problem.
    pub fn target(&self) -> Option<&str> {
        self.targets.first().map(String::as_str)
    }
}

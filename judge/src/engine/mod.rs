//! Judges: builds what a problem needs, runs its cases on a pool of workers, and decides verdicts.
//! Every command that runs a solution does it through here.

mod attempt;
mod bench;
mod cores;
mod feed;
mod interact;
mod pool;
mod referee;
mod schedule;
mod score;
mod shared;
mod station;
mod tool;
mod transcript;
mod verdict;
mod workdir;

use anyhow::Result;

pub use bench::Bench;
pub use pool::in_order;
pub use schedule::{Event, StopAfter, Task};
pub use station::Station;
pub use tool::{Session, TOOL_OUTPUT, Tool};

use crate::build::{Artifact, Builder, CompileError};
use crate::model::Program;
use crate::model::text::excerpt;
use crate::sys::Cancel;
use cores::Cores;

#[derive(Debug, Clone)]
pub struct Engine {
    pub builder: Builder,
    /// How many programs may run at once.
    pub jobs: usize,
    cores: Cores,
}

impl Engine {
    pub fn new(builder: Builder, jobs: usize) -> Self {
        Self { builder, jobs, cores: Cores::new(jobs) }
    }

    /// The same engine, whose work the returned token can end without ending this one's.
    pub fn cancellable(&self) -> (Self, Cancel) {
        let mut engine = self.clone();
        engine.builder.cancel = self.builder.cancel.child();
        let cancel = engine.builder.cancel.clone();
        (engine, cancel)
    }

    /// Fails with a [`CompileError`] if the program is at fault.
    pub fn build(&self, program: &Program) -> Result<Artifact> {
        let _core = self.cores.take_one();
        self.builder.build(program)
    }

    /// Builds a program that the judge itself relies on. Fails with a [`JuryError`] if that
    /// program is at fault. `role` is what to call it: `checker`, say.
    pub fn build_tool(&self, role: &str, program: &Program) -> Result<Artifact> {
        let broken =
            |how: &str| JuryError(format!("the {role} {} {how}", program.path.display())).into();
        if !program.path.exists() {
            return Err(broken("does not exist"));
        }
        self.build(program).map_err(|error| match error.downcast_ref::<CompileError>() {
            Some(text) => broken(&format!("does not compile:\n{}", excerpt(&text.0, 15, 2, 200))),
            None => error,
        })
    }
}

/// One of the problem's own programs is broken, so the solution cannot be judged.
#[derive(Debug)]
pub struct JuryError(pub String);

impl std::fmt::Display for JuryError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for JuryError {}

//! What all builds and runs of one command share: the cache, the cores and the events.

use anyhow::Result;

use super::cores::Cores;
use crate::build::{Artifact, Builder, CompileError};
use crate::model::text::excerpt;
use crate::model::{Event, Events, Program};
use crate::sys::{Cancel, ForkSwitch};

#[derive(Debug, Clone)]
pub struct Engine {
    pub builder: Builder,
    /// How many programs may run at once.
    pub jobs: usize,
    pub events: Events,
    pub(super) cores: Cores,
    pub forks: ForkSwitch,
}

impl Engine {
    pub fn new(mut builder: Builder, jobs: usize, events: Events) -> Self {
        builder.events = events.clone();
        Self { builder, jobs, events, cores: Cores::new(jobs), forks: ForkSwitch::default() }
    }

    /// The same engine, whose work the returned token can end without ending this one's.
    pub fn cancellable(&self) -> (Self, Cancel) {
        let mut engine = self.clone();
        engine.builder.cancel = self.builder.cancel.child();
        let cancel = engine.builder.cancel.clone();
        (engine, cancel)
    }

    /// The same engine, with a switch of its own. What a forked run shows must be confirmed by an
    /// ordinary one before anyone is told.
    pub fn forking(&self, is_on: bool) -> Self {
        Self { forks: ForkSwitch::new(is_on), ..self.clone() }
    }

    /// The same engine, for runs that are no part of a result.
    pub fn silent(&self) -> Self {
        Self { events: Events::new(|_| Ok(())), ..self.clone() }
    }

    /// The same engine, for a run whose builds count and whose cases are no part of a result.
    pub fn without_cases(&self) -> Self {
        let events = self.events.clone();
        let filter = move |event: Event<'_>| match event {
            Event::CaseStarted { .. } | Event::CaseEnded { .. } => Ok(()),
            event => events.send(event),
        };
        Self { events: Events::new(filter), ..self.clone() }
    }

    /// Fails with a [`CompileError`] if the program is at fault.
    pub fn build(&self, program: &Program) -> Result<Artifact> {
        let (name, _core) = (&program.path.to_string_lossy(), self.cores.take_one());
        self.events.notify(Event::BuildStarted { program: name });
        let built = self.builder.build(program);
        let (messages, diagnostics, inputs) = match &built {
            Ok(artifact) => {
                (artifact.warnings.clone(), artifact.diagnostics(), &artifact.inputs[..])
            }
            Err(error) => {
                let text = format!("{error:#}");
                let errors = self.builder.errors_in(program, &text);
                (text, errors, &[][..])
            }
        };
        self.events.notify(Event::BuildEnded {
            program: name,
            succeeded: built.is_ok(),
            messages: &messages,
            diagnostics: &diagnostics,
            inputs,
        });
        built
    }

    /// Fails with a [`JuryError`] if the program is at fault. `role` is what to call it.
    pub fn build_jury(&self, role: &str, program: &Program) -> Result<Artifact> {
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

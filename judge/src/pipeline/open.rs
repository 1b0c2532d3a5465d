//! A request, with the settings and the engine that it comes to.

use std::num::NonZero;
use std::thread;

use anyhow::Result;

use super::Request;
use crate::build::Builder;
use crate::engine::{Engine, Task};
use crate::load::{Loader, Target, TargetKind};
use crate::model::{Events, Expectation, usage};
use crate::sys::{Cancel, FULL_ISOLATION, Isolation, isolation_gaps, shell};

pub struct Pipeline<'a> {
    pub request: &'a Request,
    pub loader: Loader,
    pub engine: Engine,
}

impl<'a> Pipeline<'a> {
    /// Says once what this machine cannot isolate.
    pub fn open(request: &'a Request, events: &Events) -> Result<Self> {
        let loader = request.loader()?;
        let isolation = loader.settings.isolation.unwrap_or_default();
        match (isolation, isolation_gaps().join("; ")) {
            (Isolation::Off, _) => {}
            (_, gaps) if gaps.is_empty() => {}
            // Where no run is ever isolated, that is news only for other people's code.
            _ if FULL_ISOLATION.is_empty() && loader.settings.isolation.is_none() => {}
            (Isolation::Auto, _) => warn_of_gaps(events),
            (Isolation::Required, gaps) => return Err(usage!("isolation is required, but {gaps}")),
        }
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let builder = Builder::new(loader.cache.clone(), isolation, Cancel::default());
        let engine = Engine::new(builder, request.jobs.unwrap_or_else(cores), events.clone());
        Ok(Self { request, loader, engine })
    }

    /// What [`Pipeline::open`] has left unsaid.
    pub(super) fn warn_of_untrusted_code(&self, tasks: &[Task]) {
        if FULL_ISOLATION.is_empty()
            && self.loader.settings.isolation.is_none()
            && tasks.iter().any(|task| !task.solution.program.trust.is_trusted())
        {
            warn_of_gaps(&self.engine.events);
        }
    }

    /// For the commands that work on one problem.
    pub fn target(&self) -> Result<Target> {
        self.loader.target(self.request.target())
    }

    /// The command that judges `task` again, under the same flags. A submission has none: named
    /// by itself, it would be built as the user's own code.
    pub fn again(&self, target: &Target, Task { problem, solution, .. }: &Task) -> Option<String> {
        let workspace = self.loader.workspace.as_ref().filter(|it| !it.is_shadowed(&problem.name));
        let owner = || workspace?.owner(&solution.program.path);
        let is_main = match &target.solutions[..] {
            [main] => main.name == solution.name && main.expectation == Expectation::ACCEPTED,
            _ => false,
        };
        let word = match target.kind {
            TargetKind::Batch => return None,
            TargetKind::Problem if is_main && owner().as_ref() == Some(&problem.name) => {
                problem.name.clone()
            }
            _ => solution.program.path.display().to_string(),
        };
        let command = (self.request.commands)().contains(&word).then_some("run");
        let words = ["judge"].into_iter().chain(command).chain([&*word]);
        Some(shell::join(words.chain(self.request.flags.iter().map(String::as_str))))
    }
}

fn warn_of_gaps(events: &Events) {
    events.warn(&format!("{} (`--isolation off` hides this)", isolation_gaps().join("; ")));
}

impl Drop for Pipeline<'_> {
    /// The verdicts are out, so nobody waits for this.
    fn drop(&mut self) {
        self.engine.builder.precompile_in_background();
    }
}

//! `judge debug`: chooses the case, and where to stop.

mod debuggers;

use anyhow::Result;

use super::exec::{ensure_may_run_unisolated, launch};
use crate::engine::StopAfter;
use crate::model::{Event, Events, Verdict};
use crate::pipeline::{Pipeline, Request};
use crate::sys::run_attached;
use debuggers::{Debugger, StopAt};

pub fn debug(request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let mut task = pipeline.prepare(pipeline.target()?)?.first_task()?;
    ensure_may_run_unisolated(&pipeline, &task)?;
    task.setup.stop_after = StopAfter::FirstFailure;
    let Some(mut launch) = launch(&pipeline, &task)? else { return Ok(()) };
    let debugger = Debugger::find(&launch)?;

    let (cases, mut stop) = (&task.setup.cases, StopAt::Start);
    if cases.is_empty() || task.problem.rules.interactor.is_some() {
        events.note("the program reads what you type");
    } else {
        events.progress("looking for a failing case");
        let judgement = pipeline.engine.silent().judge(&task)?;
        let failed = judgement.cases.iter().position(|case| case.verdict.is_failure());
        let (case, result) = (&cases[failed.unwrap_or(0)], &judgement.cases[failed.unwrap_or(0)]);
        let reason = result.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
        events.note(&format!("case {} gets {}{reason}", case.name, result.verdict));
        if result.verdict == Verdict::RuntimeError {
            stop = StopAt::Crash;
        }
        launch.feed(&task, case)?;
    }
    events.send(Event::Attached { reads_terminal: false })?;
    let ending = run_attached(&debugger.plan(&launch, stop)?, None)?;
    events.send(Event::Exited { exit_code: ending.exit_code() })
}

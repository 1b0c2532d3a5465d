//! `judge exec` and `judge build`.

use anyhow::Result;

use crate::engine::{Launch, Task};
use crate::model::{Ending, Event, Events, usage};
use crate::pipeline::{Pipeline, Request};
use crate::sys::{Isolation, run_attached};

pub fn build(request: &Request, events: &Events) -> Result<()> {
    let pipeline = open(request, events)?;
    let task = pipeline.prepare_untimed(pipeline.target()?)?.first_task()?;
    let Some(launch) = launch(&pipeline, &task)? else { return Ok(()) };
    let (command, environment) = (&launch.plan.command, &launch.environment_for_debugger());
    events.send(Event::Executable { command, environment, language: &launch.artifact.language.id })
}

pub fn exec(request: &Request, events: &Events) -> Result<()> {
    let pipeline = open(request, events)?;
    let task = pipeline.prepare_untimed(pipeline.target()?)?.first_task()?;
    ensure_may_run_unisolated(&pipeline, &task)?;
    let Some(mut launch) = launch(&pipeline, &task)? else { return Ok(()) };
    match pipeline.named_case(&task)? {
        Some(case) => launch.feed(&task, case)?,
        None if launch.artifact.signature.is_some() => {
            return Err(usage!("a class has no input of its own; choose one with --case"));
        }
        None => {}
    }
    events.send(Event::Attached { reads_terminal: launch.input.is_none() })?;
    let ending = run_attached(&launch.plan, launch.stdin()?)?;
    launch.written().map_or(Ok(()), |output| events.send(Event::Output(&output)))?;
    if matches!(ending, Ending::Crashed(_)) {
        events.note(&ending.to_string());
    }
    events.send(Event::Exited { exit_code: ending.exit_code() })
}

/// Whatever is wrong with the cases is no obstacle unless one is wanted.
fn open<'a>(request: &'a Request, events: &Events) -> Result<Pipeline<'a>> {
    let mut pipeline = Pipeline::open(request, events)?;
    pipeline.loader.finds_cases = !request.cases.is_empty();
    Ok(pipeline)
}

pub fn ensure_may_run_unisolated(pipeline: &Pipeline<'_>, task: &Task) -> Result<()> {
    let reason = match pipeline.engine.builder.isolation {
        Isolation::Required => "isolation is required",
        Isolation::Auto if !task.solution.program.trust.is_trusted() => "it is not your own code",
        _ => return Ok(()),
    };
    let name = &task.solution.name;
    Err(usage!("{name} would run without isolation, and {reason}; `--isolation off` allows it"))
}

/// `None` after a compile error, which is reported as a result.
pub fn launch(pipeline: &Pipeline<'_>, task: &Task) -> Result<Option<Launch>> {
    let events = &pipeline.engine.events;
    match Launch::new(&pipeline.engine, task) {
        Ok(launch) => {
            if pipeline.request.verbose && !launch.artifact.warnings.is_empty() {
                events.note(launch.artifact.warnings.trim_end());
            }
            Ok(Some(launch))
        }
        Err(error) => {
            let result = &pipeline.engine.judge_compile_error(&task.on([]), error)?;
            events.send(Event::Result { result, again: None }).map(|()| None)
        }
    }
}

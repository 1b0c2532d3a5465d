//! Explains a crash or a wrong answer, by running that case again in a build that checks itself.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::build::{CrashReport, STACK_OVERFLOW};
use crate::engine::{Engine, Mode, Programs, Task, Worker};
use crate::model::text::clip;
use crate::model::{CaseResult, Diagnosis, Diagnostic, Judgement, Language, Verdict};

/// For the build and the run together.
const BUDGET: Duration = Duration::from_secs(15);

/// The first failure, if a checked build could tell more about it.
pub fn candidate<'a>(task: &Task, judgement: &'a Judgement) -> Option<&'a CaseResult> {
    checked_language(task)?;
    let failed = judgement.first_failure();
    failed.filter(|case| matches!(case.verdict, Verdict::RuntimeError | Verdict::WrongAnswer))
}

/// This is a courtesy, so whatever goes wrong here is only a cause not found.
pub fn diagnose(engine: &Engine, task: &Task, failed: &CaseResult) -> Option<Diagnosis> {
    if task.solution.program.is_debug_build() {
        let Diagnostic { file, line, column, message, .. } =
            failed.evidence.as_ref()?.crash.clone()?;
        let (case, file) = (failed.name.clone(), file.display().to_string());
        return Some(Diagnosis { case, file, line: Some(line), column, message });
    }
    let (engine, cancel) = engine.silent().cancellable();
    let (done, deadline) = mpsc::channel::<()>();
    thread::spawn(move || {
        _ = deadline.recv_timeout(BUDGET);
        cancel.cancel();
    });
    let CrashReport { cause, place } = rerun(&engine, task, &failed.name).ok()??;
    drop(done);
    // A panic has named its place already.
    let shown = failed.evidence.as_ref().map_or("", |evidence| &evidence.stderr);
    let is_named = |it: &Diagnostic| shown.contains(&format!("{}:{}", it.file.display(), it.line));
    let is_known = place.as_ref().is_some_and(is_named) && shown.contains(&cause);
    // A checked build has larger frames, so its stack may overflow where the real one did not.
    let is_real = cause != STACK_OVERFLOW || failed.verdict == Verdict::RuntimeError;
    let file = place.as_ref().map(|place| place.file.display().to_string());
    (is_real && !is_known).then(|| Diagnosis {
        case: failed.name.clone(),
        file: file.unwrap_or_else(|| task.solution.name.clone()),
        line: place.as_ref().map(|place| place.line),
        column: place.and_then(|place| place.column),
        message: clip(&cause, 200),
    })
}

/// What the checked build said as it failed.
fn rerun(engine: &Engine, task: &Task, case: &str) -> Result<Option<CrashReport>> {
    let case = task.setup.cases.iter().find(|stored| stored.name == case);
    let (Some(case), Some(language)) = (case, checked_language(task)) else { return Ok(None) };
    let (mut task, limits) = (task.clone(), task.setup.limits);
    task.solution.program.language = Some(Arc::new(language));
    (task.setup.limits, task.setup.mode) = (limits.for_checked_build(2), Mode::RunOnly);
    let programs = Programs::build(engine, &task)?;
    let run = Worker::new(&programs).judge(case)?.1.execution;
    Ok(programs.solution.artifact.crash(&run.stderr).filter(|_| !run.succeeded()))
}

fn checked_language(task: &Task) -> Option<Language> {
    task.solution.program.language.as_ref()?.for_diagnosis()
}

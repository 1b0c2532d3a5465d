//! Explains a crash or a wrong answer, by running that case again in a build that checks itself.

use std::time::Duration;

use anyhow::Result;

use crate::build::{CrashReport, STACK_OVERFLOW};
use crate::engine::{Engine, Programs, Task, Worker};
use crate::model::text::clip;
use crate::model::{CaseResult, Diagnosis, Diagnostic, Judgement, Language, Verdict};

/// For the build and the run together.
const BUDGET: Duration = Duration::from_secs(15);

/// The first failure, if there may be more to tell about it than its stderr shows.
pub fn candidate<'a>(task: &Task, judgement: &'a Judgement) -> Option<&'a CaseResult> {
    let failed = judgement.first_failure()?;
    let crash = failed.evidence.as_ref().and_then(|evidence| evidence.crash.as_ref());
    let has_more = checked_language(task).is_some() || crash.is_some_and(|it| !shows(failed, it));
    (has_more && matches!(failed.verdict, Verdict::RuntimeError | Verdict::WrongAnswer))
        .then_some(failed)
}

/// Whether the excerpt of its stderr has that place and cause. A long stack trace is cut short.
fn shows(failed: &CaseResult, Diagnostic { file, line, message, .. }: &Diagnostic) -> bool {
    let stderr = failed.evidence.as_ref().map_or("", |evidence| &evidence.stderr);
    let names_it = |text: &str| {
        let around = text.split_once(&*file.to_string_lossy());
        let mut numbers =
            around.iter().flat_map(|(_, after)| after.split(|c: char| !c.is_ascii_digit()));
        numbers.find_map(|number| number.parse().ok()) == Some(*line)
    };
    stderr.contains(message) && stderr.lines().any(names_it)
}

/// This is a courtesy, so whatever goes wrong here is only a cause not found.
pub fn diagnose(engine: &Engine, task: &Task, failed: &CaseResult) -> Option<Diagnosis> {
    if task.solution.program.is_debug_build() || checked_language(task).is_none() {
        let Diagnostic { file, line, column, message, .. } =
            failed.evidence.as_ref()?.crash.clone()?;
        let (case, file) = (failed.name.clone(), file.display().to_string());
        return Some(Diagnosis {
            case,
            file,
            line: Some(line),
            column,
            message: clip(&message, 200),
        });
    }
    let (engine, cancel) = engine.silent().cancellable();
    let timer = cancel.after(BUDGET);
    let CrashReport { cause, place } = rerun(&engine, task, &failed.name).ok()??;
    drop(timer);
    // A panic has named its place already.
    let is_known = place.as_ref().is_some_and(|place| shows(failed, place));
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
    let (Some(case), Some(task)) = (case, task.checked()) else { return Ok(None) };
    let programs = Programs::build(engine, &task)?;
    let run = Worker::new(&programs).judge(case)?.1.execution;
    Ok(programs.solution.artifact.crash(&run.stderr).filter(|_| !run.succeeded()))
}

fn checked_language(task: &Task) -> Option<Language> {
    task.solution.program.language.as_ref()?.for_diagnosis()
}

//! Explains a crash or a wrong answer, by running that case again in a build that checks itself.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::engine::{Engine, Mode, Programs, Task, Worker};
use crate::model::text::clip;
use crate::model::{CaseResult, Diagnosis, Judgement, Language, Limits, MIB, Verdict};

/// For the build and the run together.
const BUDGET: Duration = Duration::from_secs(15);
const STACK_OVERFLOW: &str = "stack overflow";

/// The first failure, if a checked build could tell more about it.
pub fn candidate<'a>(task: &Task, judgement: &'a Judgement) -> Option<&'a CaseResult> {
    task.solution.program.language.as_ref().filter(|it| !it.diagnose_flags.0.is_empty())?;
    let failed = judgement.first_failure();
    failed.filter(|case| matches!(case.verdict, Verdict::RuntimeError | Verdict::WrongAnswer))
}

/// This is a courtesy, so whatever goes wrong here is only a cause not found.
pub fn diagnose(engine: &Engine, task: &Task, failed: &CaseResult) -> Option<Diagnosis> {
    let (engine, cancel) = engine.silent().cancellable();
    let (done, deadline) = mpsc::channel::<()>();
    thread::spawn(move || {
        _ = deadline.recv_timeout(BUDGET);
        cancel.cancel();
    });
    let (report, sources) = rerun(&engine, task, &failed.name).ok()??;
    drop(done);
    let message = clip(&read_report(&report)?, 200);
    let place =
        report.lines().find_map(|line| sources.iter().find_map(|source| place_in(line, source)));
    // A panic has named its place already.
    let shown = failed.evidence.as_ref().map_or("", |evidence| &evidence.stderr);
    let is_known =
        place.as_ref().is_some_and(|(file, line)| shown.contains(&format!("{file}:{line}")))
            && shown.contains(&message);
    // A checked build has larger frames, so its stack may overflow where the real one did not.
    let is_real = message != STACK_OVERFLOW || failed.verdict == Verdict::RuntimeError;
    let (file, line) = place.unzip();
    let (case, file) = (failed.name.clone(), file.unwrap_or_else(|| task.solution.name.clone()));
    (is_real && !is_known).then_some(Diagnosis { case, file, line, message })
}

/// What the checked build said as it failed, and the files that it was made from.
fn rerun(engine: &Engine, task: &Task, case: &str) -> Result<Option<(String, Vec<PathBuf>)>> {
    let case = task.setup.cases.iter().find(|stored| stored.name == case);
    let (Some(case), Some(language)) = (case, &task.solution.program.language) else {
        return Ok(None);
    };
    let mut language =
        Language { flags: language.diagnose_flags.clone(), ..Language::clone(language) };
    // Leaks are no bug here, and looking for them needs ptrace, which isolation forbids.
    let options =
        "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:allocator_may_return_null=1";
    language.environment.extend(
        [
            ("ASAN_OPTIONS", options),
            ("UBSAN_OPTIONS", "print_stacktrace=1"),
            ("RUST_BACKTRACE", "1"),
        ]
        .map(|(name, value)| (name.into(), value.into())),
    );
    let (mut task, limits) = (task.clone(), task.setup.limits);
    task.solution.program.language = Some(Arc::new(language));
    let (time, memory, stack) =
        (2 * limits.time, 3 * limits.memory + 256 * MIB, Some(2 * limits.stack()));
    (task.setup.limits, task.setup.mode) =
        (Limits { time, memory, stack, ..limits }, Mode::RunOnly);
    let programs = Programs::build(engine, &task)?;
    let (run, artifact) =
        (Worker::new(&programs).judge(case)?.1.execution, &programs.solution.artifact);
    Ok((!run.succeeded()).then(|| (artifact.relocate(&run.stderr), artifact.inputs.clone())))
}

/// Understands the sanitizers, the C++ libraries' assertions and Rust's panics.
fn read_report(report: &str) -> Option<String> {
    let after = |marker: &str| Some(report.split_once(marker)?.1.lines().next()?.trim());
    Some(if let Some(what) = after(": runtime error: ") {
        what.split(" cannot be represented in type")
            .next()
            .filter(|_| what.contains("overflow"))
            .unwrap_or(what)
            .to_owned()
    } else if let Some((_, rest)) = report.split_once(" panicked at ") {
        rest.lines().nth(1)?.to_owned()
    } else if let Some(thrown) = after("terminate called after throwing an instance of ") {
        format!(
            "uncaught {}{}",
            thrown.trim_matches('\''),
            after("what():").map(|what| format!(": {what}")).unwrap_or_default()
        )
    } else if let Some(check) = after(": Assertion ") {
        match check.trim_end_matches(" failed.").trim_matches(['\'', '`']) {
            bound if bound.starts_with("__") && bound.contains("size()") => {
                "index out of range".to_owned()
            }
            "!this->empty()" | "!empty()" => {
                "an element was taken from an empty container".to_owned()
            }
            condition => format!("assertion failed: {condition}"),
        }
    } else {
        match after("SUMMARY: AddressSanitizer: ")?.split(' ').next()? {
            "SEGV" => "access through a null or wild pointer".to_owned(),
            "stack-overflow" => STACK_OVERFLOW.to_owned(),
            "ABRT" => "abort() was called".to_owned(),
            kind if kind.ends_with("-buffer-overflow") => format!("access out of bounds ({kind})"),
            kind => kind.to_owned(),
        }
    })
}

/// The file and the line, if `line` names a line of `source`.
fn place_in(line: &str, source: &Path) -> Option<(String, u32)> {
    let source = source.to_str()?;
    let (_, rest) = line.split_once(source)?;
    let number: u32 =
        rest.strip_prefix(':')?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some((source.into(), number))
}

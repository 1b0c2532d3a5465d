//! Explains a crash or a wrong answer, by running that case again in a build that checks itself.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::engine::{Bench, Engine, Task};
use crate::model::text::clip;
use crate::model::{Case, Judgement, Language, Limits, MIB, Problem, Program, Verdict};

/// For the build and the run together.
const BUDGET: Duration = Duration::from_secs(15);
const STACK_OVERFLOW: &str = "stack overflow";

/// A line such as `main.cpp:14: signed integer overflow: 100000 * 100000`.
///
/// This is a courtesy, so whatever goes wrong here is only a finding not made.
pub fn diagnose(engine: &Engine, task: &Task, judgement: &Judgement) -> Option<String> {
    let failed = judgement
        .first_failure()
        .filter(|case| matches!(case.verdict, Verdict::RuntimeError | Verdict::WrongAnswer))?;
    let language = task
        .solution
        .program
        .language
        .as_deref()
        .filter(|language| !language.diagnose_flags.0.is_empty())?;
    let case = task.problem.cases.iter().find(|case| case.name == failed.name)?;
    let (engine, cancel) = engine.cancellable();
    let (done, deadline) = mpsc::channel::<()>();
    thread::spawn(move || {
        _ = deadline.recv_timeout(BUDGET);
        cancel.cancel();
    });
    let finding = rerun(&engine, task, language, case);
    drop(done);
    // A panic has named its place already.
    let is_news = |finding: &Finding| {
        !failed.evidence.as_ref().is_some_and(|shown| {
            finding.place.as_ref().is_some_and(|place| shown.stderr.contains(place))
                && shown.stderr.contains(&finding.what)
        })
    };
    // A checked build has larger frames, so its stack may overflow where the real one did not.
    let is_real = |finding: &Finding| {
        finding.what != STACK_OVERFLOW || failed.verdict == Verdict::RuntimeError
    };
    let Finding { place, what } = finding.ok().flatten().filter(is_news).filter(is_real)?;
    Some(format!("{}: {}", place.unwrap_or_else(|| task.solution.name.clone()), clip(&what, 200)))
}

struct Finding {
    place: Option<String>,
    what: String,
}

fn rerun(
    engine: &Engine,
    task: &Task,
    language: &Language,
    case: &Case,
) -> Result<Option<Finding>> {
    let mut language = Language { flags: language.diagnose_flags.clone(), ..language.clone() };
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
    let program = Program { language: Some(Arc::new(language)), ..task.solution.program.clone() };
    let limits = task.problem.limits;
    let limits = Limits {
        time: 2 * limits.time,
        memory: 3 * limits.memory + 256 * MIB,
        stack: Some(2 * limits.stack()),
        ..limits
    };
    let mut problem = Problem { limits, ..Problem::clone(&task.problem) };
    problem.rules.checkers.clear();
    let bench = Bench::new(engine, &problem, &program)?;
    let run = bench.station().execute(case)?;
    Ok(read_report(&run.stderr, &bench.solution.artifact.inputs).filter(|_| !run.succeeded()))
}

/// Understands the sanitizers, the C++ libraries' assertions and Rust's panics.
fn read_report(report: &str, sources: &[PathBuf]) -> Option<Finding> {
    let after = |marker: &str| Some(report.split_once(marker)?.1.lines().next()?.trim());
    let what = if let Some(what) = after(": runtime error: ") {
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
    };
    let place =
        report.lines().find_map(|line| sources.iter().find_map(|source| place_in(line, source)));
    Some(Finding { place, what })
}

/// `file:line`, if `line` names a line of `source`.
fn place_in(line: &str, source: &Path) -> Option<String> {
    let source = source.to_str()?;
    let (_, rest) = line.split_once(source)?;
    let number: u32 =
        rest.strip_prefix(':')?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some(format!("{source}:{number}"))
}

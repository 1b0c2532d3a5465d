//! `judge bundle`: makes the one file to submit, and judges that file before anyone relies on it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::bundle::{Bundle, Keep, cpp, is_bundle, rust};
use crate::cache::{Key, Made};
use crate::engine::{Engine, StopAfter, Task};
use crate::load::TargetKind;
use crate::model::text::visible_line;
use crate::model::{Event, Events, Exit, Judgement, OrUsage, Problem, Program, Verdict, usage};
use crate::pipeline::{Pipeline, Prepared, Request};
use crate::sys::files::RealPath;
use crate::sys::store::{self, Replace};

/// The largest source that Codeforces takes.
const USUAL_SIZE_LIMIT: usize = 64 << 10;
const EARLIER_BUNDLE: Replace = Replace::Earlier("bundle", is_bundle);

/// With `force`, the bundle is handed over even if it fails.
pub fn bundle(
    output: Option<&Path>,
    force: bool,
    request: &Request,
    events: &Events,
) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let prepared = pipeline.prepare(pipeline.target()?)?;
    let task = choose(&prepared)?;
    output.map_or(Ok(()), |file| {
        ensure_replaceable(file, &[task.solution.program.path.real_path()?])
    })?;

    let Checked { bundle, judgement, differs } = check(&pipeline.engine.without_cases(), &task)?;
    let again = pipeline.again(&prepared.target, &task).filter(|_| !differs);
    events.send(Event::Result { result: &judgement, again: again.as_deref() })?;
    if differs {
        let causes = match judgement.verdict {
            Verdict::CompileError => {
                ": a crate may need another edition, or a macro may name a file"
            }
            _ => "",
        };
        events.warn(&format!("the solution fails this way only as one file{causes}"));
    }
    let Some(Bundle { text, sources, .. }) = bundle else { return Ok(()) };
    if !judgement.succeeded() && !force {
        let text = "no bundle was written; `--force` writes it all the same";
        return events.send(Event::Error { text, exit_code: Exit::Failed });
    }
    let (mut bytes, length): (&[u8], _) = (text.as_ref(), text.len());
    match output {
        Some(file) => ensure_replaceable(file, &sources)
            .and_then(|()| store::write(&mut [(file, &mut bytes)], EARLIER_BUNDLE))?,
        None => events.send(Event::Output(bytes))?,
    }
    if judgement.verdict == Verdict::Ran {
        events.warn("the bundle compiles, but no case with an answer has checked it");
    }
    if length > USUAL_SIZE_LIMIT {
        events.warn(&format!(
            "the bundle has {length} bytes, and some judges take no more than 64 KiB"
        ));
    }
    let what = output.map_or("the bundle".into(), Path::to_string_lossy);
    let place =
        task.problem.url.as_ref().map_or("into the judge's form".into(), |url| format!("at {url}"));
    events.note(&visible_line(format!("paste {what} ({} KiB) {place}", length.div_ceil(1024))));
    Ok(())
}

struct Checked {
    /// `None` if the sources are too broken to bundle.
    bundle: Option<Bundle>,
    /// The bundle's, or the solution's own if both fail alike: that one names the real files.
    judgement: Judgement,
    /// Whether the bundle fails in a way that the solution does not.
    differs: bool,
}

type Bundler = fn(&crate::build::Builder, &Program, Keep) -> Result<Bundle>;

fn bundler(program: &Program) -> Option<Bundler> {
    match &*program.language.as_ref().filter(|_| program.path.is_file())?.id {
        "rust" => Some(|builder, it, keep| rust::bundle(&it.path, &builder.crates(it)?, keep)),
        "c" | "cpp" => Some(|_, it, keep| cpp::bundle(&it.path, &it.include, keep)),
        _ => None,
    }
}

/// The one solution that is to be bundled.
fn choose(prepared: &Prepared) -> Result<Task> {
    let Problem { name, folder, .. } = &*prepared.target.problem;
    let is_output = |task: &Task| {
        prepared.target.kind == TargetKind::Problem
            && fs::read(&task.solution.program.path).is_ok_and(|text| is_bundle(&text))
    };
    let sources = prepared.tasks().into_iter().filter(|task| !is_output(task));
    let (mut able, unable): (Vec<_>, Vec<_>) =
        sources.partition(|task| bundler(&task.solution.program).is_some());
    match (&mut able[..], &unable[..]) {
        ([task], _) => {
            task.setup.stop_after = StopAfter::FirstFailure;
            Ok(task.clone())
        }
        ([], []) => Err(usage!("{name} has no solution; put one in {}", folder.display())),
        ([], [other, ..]) => Err(usage!(
            "only a Rust, C or C++ file can be bundled; submit {} as it is",
            other.solution.name
        )),
        (several, _) => {
            let paths: Vec<_> =
                several.iter().map(|task| task.solution.program.path.to_string_lossy()).collect();
            Err(usage!("{name} has several solutions; name one of {}", paths.join(", ")))
        }
    }
}

fn check(engine: &Engine, task: &Task) -> Result<Checked> {
    let program = &task.solution.program;
    let make = bundler(program).context("this language has no bundler")?;
    let trimmed = match make(&engine.builder, program, Keep::Used).or_usage() {
        Ok(bundle) => bundle,
        // The compiler explains a mistake in the sources better than a bundler can.
        Err(error) => {
            let judgement = engine.judge(task)?;
            let is_explained = judgement.verdict == Verdict::CompileError;
            return if is_explained {
                Ok(Checked { bundle: None, judgement, differs: false })
            } else {
                Err(error)
            };
        }
    };
    let judgement = judge_alone(engine, task, &trimmed)?;
    if !judgement.verdict.is_failure() {
        return Ok(Checked { bundle: Some(trimmed), judgement, differs: false });
    }
    let own = engine.judge(task)?;
    if own.verdict == judgement.verdict {
        return Ok(Checked { bundle: Some(trimmed), judgement: own, differs: false });
    }

    let whole = make(&engine.builder, program, Keep::Everything).or_usage()?;
    let judgement =
        if whole.text == trimmed.text { judgement } else { judge_alone(engine, task, &whole)? };
    let differs = judgement.verdict.is_failure() && judgement.verdict != own.verdict;
    let judgement = if judgement.verdict.is_failure() && !differs { own } else { judgement };
    Ok(Checked { bundle: Some(whole), judgement, differs })
}

/// Judges the bundle out of reach of the user's other files, as the online judge will. It lies in
/// the cache, so that a compile error names a file that can still be opened.
fn judge_alone(engine: &Engine, task: &Task, bundle: &Bundle) -> Result<Judgement> {
    let mut task = task.clone();
    let program = &mut task.solution.program;
    let name = Path::new(program.path.file_name().unwrap_or_default());
    let key = Key::new("bundle").with_path(name).with(&bundle.text);
    let entry = engine.builder.cache.obtain(&key, |folder| {
        fs::write(folder.join(name), &bundle.text)?;
        // Hides the crates of any manifest that lies above the cache.
        fs::write(folder.join("Cargo.toml"), "")?;
        Ok(Made { record: (), inputs: Vec::new() })
    })?;
    (program.path, program.include) = (entry.folder.join(name), Vec::new());
    task.solution.name += ", bundled";
    engine.judge(&task)
}

fn ensure_replaceable(file: &Path, sources: &[PathBuf]) -> Result<()> {
    if file.real_path().is_ok_and(|real| sources.contains(&real)) {
        return Err(usage!("{} is a source of this bundle; name another file", file.display()));
    }
    store::check(file, EARLIER_BUNDLE)
}

//! Makes the one file to submit, and judges that file before anyone relies on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::bundle::cargo::Crates;
use crate::bundle::{Bundle, Keep, cpp, is_bundle, rust};
use crate::cache::{Key, Made};
use crate::engine::{Engine, Event, StopAfter, Task};
use crate::load::Target;
use crate::model::{Judgement, OrUsage, Program, Solution, Verdict, usage};

pub struct Checked {
    /// `None` if the sources are too broken to bundle.
    pub bundle: Option<Bundle>,
    /// The bundle's, or the solution's own if both fail alike: that one names the real files.
    pub judgement: Judgement,
    /// Whether the bundle fails in a way that the solution does not.
    pub differs: bool,
}

type Bundler = fn(&Program, Keep) -> Result<Bundle>;

fn bundler(program: &Program) -> Option<Bundler> {
    match &*program.language.as_ref().filter(|_| program.path.is_file())?.id {
        "rust" => {
            Some(|it, keep| rust::bundle(&it.path, &Crates::find(&it.path, &it.include), keep))
        }
        "c" | "cpp" => Some(|it, keep| cpp::bundle(&it.path, &it.include, keep)),
        _ => None,
    }
}

/// The one solution of `target` that is to be bundled.
pub fn task(target: &Target) -> Result<Task> {
    let mut problem = target.problem.clone();
    // Few contestants write an interactor, and a bundle that no case runs needs none.
    if problem.cases.is_empty() {
        Arc::make_mut(&mut problem).rules.interactor = None;
    }
    let is_output = |solution: &Solution| {
        target.is_whole() && fs::read(&solution.program.path).is_ok_and(|text| is_bundle(&text))
    };
    let sources = target.solutions.iter().filter(|solution| !is_output(solution));
    let (able, unable): (Vec<_>, Vec<_>) =
        sources.partition(|solution| bundler(&solution.program).is_some());
    match (&able[..], &unable[..]) {
        (&[solution], _) => {
            Ok(Task { problem, solution: solution.clone(), stop_after: StopAfter::FirstFailure })
        }
        ([], []) => {
            Err(usage!("{} has no solution; put one in {}", problem.name, problem.folder.display()))
        }
        ([], [other, ..]) => {
            Err(usage!("only a Rust, C or C++ file can be bundled; submit {} as it is", other.name))
        }
        (several, _) => {
            let paths: Vec<_> =
                several.iter().map(|solution| solution.program.path.to_string_lossy()).collect();
            Err(usage!("{} has several solutions; name one of {}", problem.name, paths.join(", ")))
        }
    }
}

pub fn check(
    engine: &Engine,
    task: &Task,
    observe: &(dyn Fn(Event<'_>) + Sync),
) -> Result<Checked> {
    let program = &task.solution.program;
    let make = bundler(program).context("this language has no bundler")?;
    let trimmed = match make(program, Keep::Used).or_usage() {
        Ok(bundle) => bundle,
        // The compiler explains a mistake in the sources better than a bundler can.
        Err(error) => {
            let judgement = engine.judge(task, observe)?;
            let is_explained = judgement.verdict == Verdict::CompileError;
            return if is_explained {
                Ok(Checked { bundle: None, judgement, differs: false })
            } else {
                Err(error)
            };
        }
    };
    let judgement = judge_alone(engine, task, &trimmed, observe)?;
    if !judgement.verdict.is_failure() {
        return Ok(Checked { bundle: Some(trimmed), judgement, differs: false });
    }
    let own = engine.judge(task, observe)?;
    if own.verdict == judgement.verdict {
        return Ok(Checked { bundle: Some(trimmed), judgement: own, differs: false });
    }

    let whole = make(program, Keep::Everything).or_usage()?;
    let judgement = if whole.text == trimmed.text {
        judgement
    } else {
        judge_alone(engine, task, &whole, observe)?
    };
    let differs = judgement.verdict.is_failure() && judgement.verdict != own.verdict;
    let judgement = if judgement.verdict.is_failure() && !differs { own } else { judgement };
    Ok(Checked { bundle: Some(whole), judgement, differs })
}

/// Judges the bundle out of reach of the user's other files, as the online judge will. It lies in
/// the cache, so that a compile error names a file that can still be opened.
fn judge_alone(
    engine: &Engine,
    task: &Task,
    bundle: &Bundle,
    observe: &(dyn Fn(Event<'_>) + Sync),
) -> Result<Judgement> {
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
    engine.judge(&task, observe)
}

/// Refuses a file that holds anything but an earlier bundle.
pub fn ensure_replaceable(file: &Path, sources: &[PathBuf]) -> Result<()> {
    let shown = file.display();
    if file.is_dir() {
        return Err(usage!("{shown} is a folder; name a file in it"));
    }
    if file.canonicalize().is_ok_and(|real| sources.contains(&real)) {
        return Err(usage!("{shown} is a source of this bundle; name another file"));
    }
    if file.is_file() && !fs::read(file).is_ok_and(|text| text.is_empty() || is_bundle(&text)) {
        return Err(usage!(
            "{shown} exists, and is not an earlier bundle; remove it or name another file"
        ));
    }
    Ok(())
}

pub fn save(bundle: &Bundle, file: &Path) -> Result<()> {
    ensure_replaceable(file, &bundle.sources)?;
    fs::write(file, &bundle.text)
        .with_context(|| format!("cannot write {}", file.display()))
        .or_usage()
}

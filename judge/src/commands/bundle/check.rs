//! Judges a bundle as the online judge will: alone, and with none of the user's flags.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::bundler::Bundler;
use crate::build::lone_manifest;
use crate::bundle::{Bundle, Keep};
use crate::cache::Key;
use crate::engine::{Engine, Task};
use crate::model::{Judgement, Language, OrUsage, Verdict};

pub struct CheckedBundle {
    /// `None` if the sources are too broken to bundle.
    pub bundle: Option<Bundle>,
    /// The bundle's, or the solution's own if both fail alike: that one names the real files.
    pub judgement: Judgement,
    /// If the bundle fails in a way that the solution does not: that, and the likely causes.
    pub difference: Vec<String>,
}

pub fn check(engine: &Engine, task: &Task, bundler: Bundler) -> Result<CheckedBundle> {
    let make = |keep| bundler.make(&engine.builder, &task.solution.program, keep).or_usage();
    let alike = |bundle, judgement| Ok(CheckedBundle { bundle, judgement, difference: Vec::new() });
    let trimmed = match make(Keep::Used) {
        Ok(bundle) => bundle,
        // The compiler explains a mistake in the sources better than a bundler can.
        Err(error) => {
            let own = engine.judge(task).ok().filter(|own| own.verdict == Verdict::CompileError);
            return alike(None, own.ok_or(error)?);
        }
    };
    let judgement = judge_alone(engine, task, &trimmed)?;
    if !judgement.verdict.is_failure() {
        return alike(Some(trimmed), judgement);
    }
    let own = engine.judge(task)?;
    if own.verdict == judgement.verdict {
        return alike(Some(trimmed), own);
    }

    let whole = make(Keep::Everything)?;
    let judgement =
        if whole.text == trimmed.text { judgement } else { judge_alone(engine, task, &whole)? };
    match judgement.verdict {
        verdict if !verdict.is_failure() => alike(Some(whole), judgement),
        verdict if verdict == own.verdict => alike(Some(whole), own),
        verdict => {
            let mut difference = vec!["the solution fails this way only as one file".into()];
            difference.extend(task.solution.program.language.as_deref().and_then(own_flags));
            if verdict == Verdict::CompileError {
                let has_error = |lines: &Range<usize>| {
                    judgement.diagnostics.iter().any(|error| lines.contains(&(error.line as usize)))
                };
                let met =
                    whole.obstacles.iter().filter(|it| it.lines.as_ref().is_none_or(has_error));
                difference.extend(met.map(|it| it.reason.clone()));
            }
            Ok(CheckedBundle { bundle: Some(whole), judgement, difference })
        }
    }
}

/// The bundle lies in the cache, so that a compile error names a file that can still be opened.
fn judge_alone(engine: &Engine, task: &Task, bundle: &Bundle) -> Result<Judgement> {
    let mut task = task.clone();
    let program = &mut task.solution.program;
    let name = Path::new(program.path.file_name().unwrap_or_default());
    let manifest = lone_manifest(program);
    let key = Key::new("bundle").with_path(name).with(&bundle.text).with(&manifest);
    let entry = engine.builder.cache.obtain_files(&key, |folder| {
        fs::write(folder.join(name), &bundle.text)?;
        fs::write(folder.join("Cargo.toml"), &manifest)?;
        Ok(())
    })?;
    (program.path, program.include) = (entry.folder.join(name), Vec::new());
    program.language = program.language.as_ref().map(|own| Arc::new(own.for_submission()));
    task.solution.name += ", bundled";
    engine.judge(&task)
}

fn own_flags(language: &Language) -> Option<String> {
    let words =
        |it: &Language| [&it.flags, &it.run_flags, &it.compile].map(|it| it.0.clone()).concat();
    let (mut own, theirs) = (words(language), words(&language.for_submission()));
    own.retain(|word| !theirs.contains(word));
    let own = (!own.is_empty()).then(|| own.join(" "))?;
    Some(format!("it was checked without your `{own}`, which the online judge does not pass"))
}

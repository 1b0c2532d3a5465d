//! `judge bundle`: makes the one file to submit, and judges that file before anyone relies on it.

mod bundler;
mod check;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub(super) use self::bundler::Bundler;
use self::check::{CheckedBundle, check};
use crate::bundle::{Bundle, is_bundle};
use crate::engine::{StopAfter, Task};
use crate::load::TargetKind;
use crate::model::text::visible_line;
use crate::model::{Event, Events, Exit, Problem, Verdict, usage};
use crate::pipeline::{Pipeline, Prepared, Request};
use crate::sys::clipboard::{self, Copied};
use crate::sys::files::RealPath;
use crate::sys::store::{self, Replace};

/// The largest source that Codeforces takes.
const USUAL_SIZE_LIMIT: usize = 64 << 10;
const EARLIER_BUNDLE: Replace = Replace::Earlier("bundle", is_bundle);

/// With neither a file nor the clipboard, the bundle goes to stdout.
pub struct BundleOptions {
    pub file: Option<PathBuf>,
    pub copy: bool,
    /// Hand the bundle over even if it fails.
    pub force: bool,
}

pub fn bundle(options: &BundleOptions, request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let prepared = pipeline.prepare(pipeline.target()?)?;
    let (task, bundler) = choose(&prepared)?;
    if let Some(file) = &options.file {
        ensure_replaceable(file, &[task.solution.program.path.real_path()?])?;
    }

    let CheckedBundle { bundle, judgement, difference } =
        check(&pipeline.engine.without_cases(), &task, bundler)?;
    let again = pipeline.again(&prepared.target, &task).filter(|_| difference.is_empty());
    events.send(Event::Result { result: &judgement, again: again.as_deref() })?;
    difference.iter().for_each(|line| events.warn(line));
    let Some(bundle) = bundle.as_ref().filter(|_| judgement.succeeded() || options.force) else {
        let text = refusal(options, bundle.is_some());
        return events.send(Event::Error { text: &text, exit_code: Exit::Failed });
    };

    let what = hand_over(bundle, options, events)?;
    if judgement.verdict == Verdict::Ran {
        events.warn("the bundle compiles, but no case with an answer has checked it");
    }
    if let (Bundler::Python, Some(language)) = (bundler, &task.solution.program.language) {
        let code = String::from_utf8_lossy(&bundle.text);
        for name in pipeline.engine.builder.installed_modules(language, &code)? {
            events.warn(&format!("`{name}` is not part of Python; the online judge must have it"));
        }
    }
    let length = bundle.text.len();
    if length > USUAL_SIZE_LIMIT {
        events.warn(&format!(
            "the bundle has {length} bytes, and some judges take no more than 64 KiB"
        ));
    }
    let place =
        task.problem.url.as_ref().map_or("into the judge's form".into(), |url| format!("at {url}"));
    events.note(&visible_line(format!("paste {what} ({} KiB) {place}", length.div_ceil(1024))));
    Ok(())
}

/// The one solution that is to be bundled.
fn choose(prepared: &Prepared) -> Result<(Task, Bundler)> {
    let problem @ Problem { name, .. } = &*prepared.target.problem;
    let is_output = |task: &Task| {
        prepared.target.kind == TargetKind::Problem
            && fs::read(&task.solution.program.path).is_ok_and(|text| is_bundle(&text))
    };
    let sources = Vec::from_iter(prepared.tasks().into_iter().filter(|task| !is_output(task)));
    let able = sources.iter().filter_map(|task| Some((task, Bundler::of(&task.solution.program)?)));
    let mut able = Vec::from_iter(able);
    let best = able.iter().map(|(_, bundler)| bundler.rank()).min();
    able.retain(|(_, bundler)| Some(bundler.rank()) == best);
    match (&able[..], &sources[..]) {
        (&[(task, bundler)], _) => {
            let mut task = task.clone();
            task.setup.stop_after = StopAfter::FirstFailure;
            Ok((task, bundler))
        }
        ([], []) => Err(problem.lacks_solution()),
        ([], [other, ..]) => Err(usage!(
            "only a source file in a built-in language can be bundled; submit {} as it is",
            other.solution.name
        )),
        (several, _) => {
            let paths = several.iter().map(|(it, _)| it.solution.program.path.to_string_lossy());
            Err(usage!(
                "{name} has several solutions; name one of {}",
                Vec::from_iter(paths).join(", ")
            ))
        }
    }
}

/// Someone in a hurry pastes whatever is there, so this says what that would be.
fn refusal(BundleOptions { file, copy, .. }: &BundleOptions, can_force: bool) -> String {
    let mut text = String::from("no bundle was written");
    if let Some(file) = file.as_ref().filter(|file| file.metadata().is_ok_and(|it| it.len() > 0)) {
        text += &format!(", so {} still holds the earlier code", file.display());
    }
    if *copy {
        text += "; the clipboard is unchanged";
    }
    if can_force {
        text += "; `--force` writes it all the same";
    }
    text
}

/// Returns what the user is to paste.
fn hand_over(bundle: &Bundle, options: &BundleOptions, events: &Events) -> Result<String> {
    let mut what = String::from("the bundle");
    if let Some(file) = &options.file {
        ensure_replaceable(file, &bundle.sources)?;
        store::write(&mut [(file, &mut &bundle.text[..])], EARLIER_BUNDLE)?;
        what = file.display().to_string();
    } else if !options.copy {
        events.send(Event::Output(&bundle.text))?;
    }
    if options.copy {
        copy(&bundle.text, events)?;
        what = "the clipboard".into();
    }
    Ok(what)
}

fn copy(text: &[u8], events: &Events) -> Result<()> {
    let text = str::from_utf8(text).map_err(|_| {
        usage!("the clipboard takes only UTF-8; save the sources as UTF-8, or use `-o FILE`")
    })?;
    let copied = clipboard::copy(text).ok_or_else(|| {
        usage!("cannot reach a clipboard; install wl-clipboard or xclip, or use `-o FILE`")
    })?;
    if copied == Copied::ByTerminal {
        events.note("the terminal was asked to copy it; some refuse, so check what you paste");
    }
    Ok(())
}

fn ensure_replaceable(file: &Path, sources: &[PathBuf]) -> Result<()> {
    if file.real_path().is_ok_and(|real| sources.contains(&real)) {
        return Err(usage!("{} is a source of this bundle; name another file", file.display()));
    }
    store::check(file, EARLIER_BUNDLE)
}

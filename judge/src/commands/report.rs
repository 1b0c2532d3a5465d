//! `judge report`.

use std::fs::File;
use std::io::stdin;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::score::join_shares;
use crate::model::{Event, Events, Exit, OrUsage, RunKind, usage};
use crate::pipeline::Merger;

pub fn report(files: &[PathBuf], events: &Events) -> Result<()> {
    let mut merger = Merger::new()?;
    for path in files {
        match &*path.to_string_lossy() {
            "-" => merger.add(stdin(), "stdin")?,
            name => merger.add(
                File::open(path).with_context(|| format!("cannot read {name}")).or_usage()?,
                name,
            )?,
        }
    }
    let merged = merger.finish();
    if merged.names.is_empty() && merged.gaps.is_empty() {
        return Err(usage!("the files hold no result; `judge --json > FILE` makes them"));
    }
    let faults = Vec::from_iter(merged.faults.iter().chain(&merged.gaps).cloned());
    let scored = join_shares(merged.judgements(), &faults, files.len() > 1)?;
    let (kind, solutions): (_, Vec<&str>) = match &scored {
        Some(results) => (RunKind::Score, results.iter().map(|it| &*it.solution).collect()),
        None => (RunKind::Report, merged.names.iter().map(String::as_str).collect()),
    };
    events.send(Event::RunStarted { kind, solutions: &solutions, case_count: 0 })?;
    let others = scored.is_none().then(|| merged.judgements());
    for result in scored.into_iter().flatten().map(Ok).chain(others.into_iter().flatten()) {
        events.send(Event::Result { result: &result?, again: None })?;
    }
    faults.iter().try_for_each(|text| events.send(Event::Fault { text }))?;
    events.send(Event::RunEnded)?;
    merged.warnings.iter().for_each(|warning| events.warn(warning));
    faults.iter().try_for_each(|text| {
        let exit_code = if merged.gaps.contains(text) { Exit::Usage } else { Exit::Failed };
        events.send(Event::Error { text, exit_code })
    })
}

//! `judge run`.

use std::path::PathBuf;

use anyhow::Result;

use crate::load::{TargetKind, visible_entries};
use crate::model::{Events, RunKind, usage};
use crate::pipeline::{Pipeline, Prepared, Request};
use crate::sys::shell;
use crate::sys::terminal::has_unread_input;

pub fn run(output_folder: Option<PathBuf>, request: &Request, events: &Events) -> Result<()> {
    let outcome = judge_all(output_folder, request, events);
    if has_unread_input() {
        let command = shell::join(["judge", "exec"].into_iter().chain(request.target()));
        events
            .warn(&format!("the input on stdin was not read; `{command}` runs the solution on it"));
    }
    outcome
}

fn judge_all(output_folder: Option<PathBuf>, request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let problems = pipeline.prepare_all()?;
    for prepared in &problems {
        pipeline.mention_omissions(prepared);
        events.recover(prepared.first_task());
    }
    let is_batch = problems.iter().any(|prepared| prepared.target.kind == TargetKind::Batch);
    let kind = if is_batch { RunKind::Batch } else { RunKind::Run };
    let mut tasks: Vec<_> = problems.iter().flat_map(Prepared::tasks).collect();
    match (output_folder, &mut tasks[..]) {
        (None, _) | (_, []) => {}
        (Some(folder), _) if folder.is_file() || !visible_entries(&folder)?.is_empty() => {
            return Err(usage!(
                "--save-output takes a new or empty folder, and {} is not one",
                folder.display()
            ));
        }
        (folder, [task]) => task.output_folder = folder,
        (_, many) => {
            return Err(usage!(
                "--save-output takes one solution, and there are {}; name it",
                many.len()
            ));
        }
    }
    let targets = Vec::from_iter(problems.iter().map(|prepared| &prepared.target));
    pipeline.judge(kind, &targets, tasks, &mut |_, _| {})
}

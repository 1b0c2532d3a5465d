//! `judge run`.

use anyhow::Result;

use crate::load::TargetKind;
use crate::model::{Events, RunKind};
use crate::pipeline::{Pipeline, Prepared, Request};

pub fn run(request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let problems = pipeline.prepare_all()?;
    for prepared in &problems {
        pipeline.mention_omissions(prepared);
        events.recover(prepared.first_task());
    }
    let is_batch = problems.iter().any(|prepared| prepared.target.kind == TargetKind::Batch);
    let kind = if is_batch { RunKind::Batch } else { RunKind::Run };
    pipeline.judge(
        kind,
        &problems,
        problems.iter().flat_map(Prepared::tasks).collect(),
        &[],
        |_| Ok(()),
    )
}

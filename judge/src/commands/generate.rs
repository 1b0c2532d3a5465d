//! `judge gen`: the inputs that `stress` would make.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::cases::CaseFolder;
use crate::check::Content;
use crate::load::{self, RoleFlags};
use crate::model::text::count;
use crate::model::{Event, Events, Problem, Trust};
use crate::pipeline::{Need, Pipeline, Request};
use crate::search::{Generator, InputId};
use crate::spec::LARGEST;

/// Where inputs come from, and where they go.
pub struct GenOptions {
    pub roles: RoleFlags,
    pub seed: u64,
    pub size: Option<u64>,
    pub max: bool,
    pub save: Option<PathBuf>,
}

/// Makes `number` inputs, each with the next seed.
pub fn generate(
    mut options: GenOptions,
    number: u64,
    request: &Request,
    events: &Events,
) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let bare = |folder: &Path| {
        Arc::new(Problem::new("", folder.into(), Trust::Trusted, pipeline.loader.languages.clone()))
    };
    let problem = match request.target().map(Path::new) {
        Some(spec) if load::is_spec(spec) => {
            options.roles.generator.get_or_insert(spec.into());
            bare(spec)
        }
        None if options.roles.generator.is_some() && pipeline.loader.workspace.is_none() => {
            bare(Path::new("."))
        }
        _ => pipeline.target()?.problem,
    };
    let (sources, _) =
        pipeline.input_sources(&options.roles, &problem, options.max, Need::Inputs)?;
    let mut folder = options.save.as_deref().map(CaseFolder::open_alone).transpose()?;
    let generator =
        Generator::build(&pipeline.engine, &problem, &sources, problem.rules_for_other_cases())?;
    let (mut maker, mut repeats) = (generator.start(), 0);
    let size = options.size.filter(|_| !options.max).unwrap_or(LARGEST);
    for seed in (0..number).map(|step| options.seed.wrapping_add(step)) {
        let input = maker.make(InputId { seed, size })?.text;
        let Some(folder) = &mut folder else { return events.send(Event::Output(&input)) };
        let (case, is_new) = folder.keep("gen", &Content::Bytes(input), None)?;
        repeats += usize::from(!is_new);
        case.input.path().map_or(Ok(()), |file| events.send(Event::Saved { file }))?;
    }
    if repeats > 0 {
        events.warn(&format!(
            "{} of {number} had been saved already; a larger --size gives more variety",
            count(repeats, "input")
        ));
    }
    Ok(())
}

//! `judge spec`.

use std::path::Path;

use anyhow::Result;

use crate::model::{Event, Events, usage};
use crate::pipeline::{Pipeline, Request};
use crate::sys::store::{self, Replace};

pub fn spec(
    statement: Option<&Path>,
    save: bool,
    request: &Request,
    events: &Events,
) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let problem = pipeline.target()?.problem;
    if save && pipeline.loader.cache.contains(&problem.folder) {
        return Err(usage!("{} is in a zip; unpack it to save a spec there", problem.name));
    }
    let text = pipeline.infer(&problem, statement)?.text;
    events.send(Event::Output(text.as_bytes()))?;
    if save {
        let file = &problem.folder.join("input.spec");
        store::write(&mut [(file, &mut text.as_bytes())], Replace::Nothing)?;
        events.send(Event::Saved { file })?;
    }
    Ok(())
}

//! A plan's inputs from the spec.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::cache::Key;
use crate::engine::Engine;
use crate::model::{Case, InputSources, OrUsage, Problem};
use crate::pipeline::TextMaker;
use crate::search::{Generator, InputId, read_spec};
use crate::spec::LARGEST;

/// Large enough for the bounds alone to decide.
const ANY_SIZE: u64 = 1_000_000;

/// The file of an input that meets the bounds of the case's group, and the `wishes`.
pub fn input(
    engine: &Engine,
    problem: &Problem,
    maker: &TextMaker<'_>,
    case: &Case,
    wishes: &[String],
    seed: u64,
) -> Result<PathBuf> {
    let spec = problem.inputs.spec.as_deref().context("there is no input.spec")?;
    let mut wishes = [case.rules.input_bounds(), wishes].concat();
    let is_largest = wishes.extract_if(.., |wish| wish == "largest").count() > 0;
    let id = InputId { seed, size: if is_largest { LARGEST } else { ANY_SIZE } };
    let key = Key::new("draw").with_contents(spec)?.with(wishes.join(",")).with(id.to_string());
    let narrowed = read_spec(spec).and_then(|it| it.narrowed(&wishes)).or_usage()?;
    let narrowed = narrowed.for_class(problem.rules.signature.as_ref());
    // Another program of `accepted by` lets other inputs through.
    let mut filters = narrowed.filters().iter().map(|file| spec.with_file_name(file));
    let key = filters
        .try_fold(key, |key, file| key.with_contents(&file).context(file.display().to_string()));
    let path = maker.store.path(&key.or_usage()?);
    if !path.exists() {
        maker.report(&case.name);
        let sources = InputSources { spec: Some(spec.into()), ..InputSources::default() };
        let mut generator = Generator::build(engine, problem, &sources, Default::default())?;
        generator.validators.spec = Some(narrowed);
        maker.store.put(&path, &*generator.start().make(id)?.text)?;
    }
    Ok(path)
}

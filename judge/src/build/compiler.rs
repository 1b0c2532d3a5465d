//! Runs a build's compiler.

use std::path::Path;

use anyhow::Result;

use super::command::{self, CompileError};
use super::copies::Copies;
use super::diagnostics::{suits_fallback, without_warnings};
use super::recipe::Recipe;
use super::template::{Values, word};
use crate::model::text::excerpt;
use crate::model::{Ending, Execution, Purpose};
use crate::sys::Sandbox;

/// What a compiler that succeeded has to say.
#[derive(Default)]
pub struct Remarks {
    pub text: String,
    pub note: Option<String>,
}

/// With the preferred standard, or else with the other one.
pub fn compile(
    recipe: &Recipe<'_>,
    folder: &Path,
    copies: &Copies,
    crates: Vec<String>,
) -> Result<Remarks> {
    let mut values = recipe.values(folder)?;
    values.set_list("crates", crates);
    let (attempt, text) = run(recipe, folder, copies, values.clone())?;
    if attempt.succeeded() {
        return Ok(Remarks { text, note: None });
    }
    let mut errors = without_warnings(&text);
    if let (Some(preferred), Some(fallback), Ending::Exited(_)) =
        (&recipe.options.standard, &recipe.options.fallback, attempt.ending)
    {
        values.set("standard", fallback);
        let (attempt, text) = run(recipe, folder, copies, values)?;
        if attempt.succeeded() {
            let note = format!("this code needs {fallback}; it does not compile with {preferred}");
            return Ok(Remarks { text, note: Some(note) });
        }
        let others = without_warnings(&text);
        if suits_fallback(&errors, &others, preferred) {
            errors = others;
        }
    }
    Err(CompileError(excerpt(&errors, 150, 20, 1000)).into())
}

fn run(
    recipe: &Recipe<'_>,
    folder: &Path,
    copies: &Copies,
    mut values: Values,
) -> Result<(Execution, String)> {
    let Recipe { builder, language, toolchain, options, .. } = recipe;
    let mut templates =
        language.environment.values().chain(&language.compile.0).chain(&options.flags);
    // The second is the name that earlier settings use.
    let has_cache = templates.any(|it| it.contains("{tool_cache}") || it.contains("{workshop}"));
    let tool_cache = has_cache.then(|| builder.cache.lasting_folder(&language.id)).transpose()?;
    if let Some(cache) = &tool_cache {
        values.set("tool_cache", word(&cache.folder)?).set("workshop", word(&cache.folder)?);
    }
    let flags = values.expand(&[&options.warning_flags[..], &options.flags].concat());
    values.set_list("flags", flags);
    let first = recipe.sources.paths(&copies.folder)?.into_iter().next();
    let find = |source| builder.headers.find(&builder.cache, language, toolchain, source);
    let header = first.as_deref().and_then(find);
    if let Some(header) = &header {
        let flag = format!("-I{}", word(&header.folder)?);
        values.set_list("include", [vec![flag], options.include_flags()?].concat());
    }

    let mut plan = command::plan(values.expand(&language.compile.0))?;
    if language.purpose == Purpose::Submission {
        plan.environment.retain(|name, _| !command::SEARCH_PATHS.contains(&&**name));
    }
    plan.environment.extend(values.environment(language));
    plan.folder = Some(copies.folder.clone());
    if let Some(allowed) = recipe.isolation() {
        let mut readable = [&toolchain.folders(), allowed, &options.include].concat();
        readable.extend(recipe.sources.files.values().cloned());
        readable.extend(header.iter().map(|header| header.folder.clone()));
        let mut sandbox = Sandbox { building: true, ..Sandbox::new(&readable, &[]) };
        sandbox.write.push(folder.into());
        sandbox.write.extend(tool_cache.iter().map(|entry| entry.folder.clone()));
        plan.sandbox = Some(sandbox);
    }
    let (run, text) = builder.run_compiler(&plan)?;
    Ok((run, copies.relocate(&text)))
}

//! Runs a build's compiler.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::command::{self, CompileError};
use super::copies::Copies;
use super::diagnostics::{suits_fallback, without_warnings};
use super::libcxx;
use super::preamble::Preamble;
use super::precompile::Header;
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
    recipe.sources.refuse_utf16()?;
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
    // Those of a rewritten copy are for the judge to read.
    let is_shown = recipe.program.original.is_none();
    Err(CompileError(if is_shown { excerpt(&errors, 150, 20, 1000) } else { errors }).into())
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
    let mut flags = values.expand(&[&options.warning_flags[..], &options.flags].concat());
    if language.id == "cpp" && toolchain.is_clang() {
        flags.push(libcxx::supply_header(folder)?);
    }
    values.set_list("flags", flags);
    let header = wanted_header(recipe, &recipe.sources.paths(&copies.folder)?)
        .and_then(|header| builder.headers.find(header, &builder.cache));
    if let Some((_, flags)) = &header {
        values.set_list("include", [flags.clone(), options.include_flags()?].concat());
    }

    let mut plan = command::plan(values.expand(&language.compile.0))?;
    if language.purpose == Purpose::Submission {
        plan.environment.retain(|name, _| !command::SEARCH_PATHS.contains(&&**name));
    }
    plan.environment.extend(values.environment(language));
    if recipe.program.original.is_some() {
        plan.stderr_kept *= 16;
    }
    plan.folder = Some(copies.folder.clone());
    if let Some(allowed) = recipe.isolation() {
        let mut readable =
            [&toolchain.folders(), &language.tool_folders, allowed, &options.include].concat();
        readable.extend(recipe.sources.files.values().cloned());
        readable.extend(header.iter().map(|(entry, _)| entry.folder.clone()));
        let mut sandbox = Sandbox { building: true, ..Sandbox::new(&readable, &[]) };
        sandbox.write.push(folder.into());
        sandbox.write.extend(tool_cache.iter().map(|entry| entry.folder.clone()));
        plan.sandbox = Some(sandbox);
    }
    let (run, text) = builder.run_compiler(&plan)?;
    // That a driver includes the source tells the user nothing.
    let is_told = |line: &&str| !line.starts_with("In file included from judge_driver.");
    Ok((run, copies.relocate(&text).split_inclusive('\n').filter(is_told).collect()))
}

/// The precompiled header that would speed up the build of `sources`.
fn wanted_header(recipe: &Recipe<'_>, sources: &[PathBuf]) -> Option<Header> {
    let Recipe { program, language, toolchain, options, .. } = recipe;
    let name = &language.precompile;
    // Clang does not look for precompiled headers by itself.
    if name.is_empty() || toolchain.is_clang() {
        return None;
    }
    let preamble = sources.iter().find_map(|source| {
        let text = String::from_utf8_lossy(&fs::read(source).ok()?).into_owned();
        Preamble::read(&text, name, source.parent()?, &options.header_folders())
    })?;
    let is_source = |flag: &&String| language.extension_of(Path::new(flag)).is_some();
    let mut command = vec![word(&toolchain.tool).ok()?, "-pthread".into()];
    let flags = options.flags.iter().filter(|flag| !is_source(flag));
    command.extend(options.standard.iter().chain(flags).cloned());
    let header =
        Header { name: name.clone(), preamble, command, identity: toolchain.identity.clone() };
    // `-include` reaches every source, and the background process is not isolated.
    let is_alone = sources.len() == 1 && !options.flags.iter().any(|flag| is_source(&flag));
    if is_alone && program.trust.is_trusted() { Some(header) } else { header.bare() }
}

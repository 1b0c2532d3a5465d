//! One build: its steps, and what it leaves in the cache.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::artifact::{Artifact, Record};
use super::builder::Builder;
use super::command::CompileError;
use super::compiler::{self, Remarks};
use super::copies::Copies;
use super::diagnostics::{diagnostics, files_named, own_warnings};
use super::python::Modules;
use super::recipe::{BINARY, COPIES, DEPS, Recipe};
use super::{crates, deps, jvm};
use crate::cache::Made;
use crate::model::text::excerpt;
use crate::model::{Diagnostic, Program};
use crate::sys::files::make_executable;

impl Builder {
    /// Fails with a [`CompileError`] if the program is at fault.
    pub fn build(&self, program: &Program) -> Result<Artifact> {
        if let Some(reason) = &program.refusal {
            return Err(CompileError(reason.to_string()).into());
        }
        let Some(language) = &program.language else { return Artifact::ready(&program.path) };
        let recipe = Recipe::new(self, program, language)?;
        let entry = self.cache.obtain(&recipe.key()?, |folder| make(&recipe, folder))?;

        let record = &entry.record;
        let classes = record.main_class.as_ref().map(|_| jvm::move_to_plain_path(&entry.folder));
        let classes = classes.transpose()?.flatten();
        let folder = classes.as_ref().map_or(&*entry.folder, |moved| moved.path());
        let mut values = recipe.values(folder)?;
        values.set_list("main_class", record.main_class.clone());
        Ok(Artifact {
            language: language.clone(),
            signature: program.signature.clone(),
            inputs: record.inputs.clone(),
            warnings: record.warnings.clone(),
            notes: record.notes.clone(),
            values,
            environment: recipe.toolchain.environment.clone(),
            readable: [recipe.toolchain.folders(), vec![folder.into()]].concat(),
            copies: Copies { folder: entry.folder.join(COPIES), files: record.copies.clone() },
            _entry: Some(entry),
            _classes: classes,
        })
    }

    /// The places in the user's files that the text of a failed build names.
    pub fn errors_in(&self, program: &Program, text: &str) -> Vec<Diagnostic> {
        let recipe = program.language.as_ref().map(|it| Recipe::new(self, program, it));
        let Some(Ok(recipe)) = recipe else { return Vec::new() };
        let named = files_named(text).filter(|_| program.trust.is_trusted());
        diagnostics(text, &Vec::from_iter(own_files(&recipe, named)))
    }
}

fn make(recipe: &Recipe<'_>, folder: &Path) -> Result<Made<Record>> {
    let Recipe { builder, program, language, sources, options, .. } = recipe;
    let modules = Modules::of(recipe)?;
    let mut copies = Copies { folder: folder.join(COPIES), files: modules.files };
    let mut notes = copy(recipe, &copies, folder)
        .with_context(|| format!("cannot copy the sources to {}", folder.display()))?;
    copies.files.extend(sources.aliases());

    let (mut remarks, mut inputs) = (Remarks::default(), Vec::new());
    if !language.compile.0.is_empty() {
        inputs = crates::supply(builder, program, language, |crates| {
            compiler::compile(recipe, folder, &copies, crates).map(|said| remarks = said)
        })?;
        permit_running(recipe, folder)?;
    }
    notes.extend(remarks.note);
    let find_main = || jvm::main_class(recipe, folder, &mut notes);
    let main_class = language.run.mentions("{main_class}").then(find_main).transpose()?;

    inputs.extend(deps::read(&fs::read(folder.join(DEPS)).unwrap_or_default(), &copies.folder));
    inputs.extend(options.named_files().into_iter().chain(copies.files.values().cloned()));
    if language.compile.mentions("{include}") || language.compile.mentions("{deps}") {
        let known = own_files(recipe, inputs.iter().cloned());
        inputs.extend(deps::includes(Vec::from_iter(known), &options.header_folders()));
    }
    let own = Vec::from_iter(own_files(recipe, inputs.iter().cloned()));
    let inputs = [inputs, modules.places, own.clone()].concat();
    let warnings = excerpt(&own_warnings(&remarks.text, &own), 200, 0, 400);
    let record = Record { main_class, inputs: own, copies: copies.files, warnings, notes };
    Ok(Made { record, inputs })
}

/// The sources, and those of `paths` that are not the system's files or ours.
fn own_files(recipe: &Recipe<'_>, paths: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let is_ours = |path: &Path| path.starts_with(recipe.builder.cache.root());
    let own = paths.filter(|path| !recipe.toolchain.has(path) && !is_ours(path) && path.is_file());
    own.chain(recipe.sources.files.values().cloned()).collect()
}

/// Returns the notes on the sources.
fn copy(recipe: &Recipe<'_>, modules: &Copies, folder: &Path) -> Result<Vec<String>> {
    for (name, path) in &modules.files {
        recipe.sources.copy(path, &modules.folder.join(name))?;
    }
    let notes = recipe.sources.copy_to(&modules.folder)?;
    permit_running(recipe, folder).map(|()| notes)
}

/// In an isolated build `chmod` does nothing. A program of no language is built and run by its own
/// scripts, whose modes a zip may have lost.
fn permit_running(recipe: &Recipe<'_>, folder: &Path) -> Result<()> {
    let root = folder.join(if recipe.language.extensions.is_empty() { COPIES } else { BINARY });
    let files = WalkDir::new(root).follow_root_links(false).into_iter().flatten();
    let mut files = files.filter(|file| !file.path_is_symlink() && file.file_type().is_file());
    Ok(files.try_for_each(|file| make_executable(file.path()))?)
}

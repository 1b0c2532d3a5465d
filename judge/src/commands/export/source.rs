//! The text of a program, in a form that builds on another machine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::package::Export;
use super::text::plain_name;
use crate::bundle::Keep;
use crate::commands::bundle::Bundler;
use crate::load::{is_entry, is_litter};
use crate::model::text::slashed;
use crate::model::{OrUsage, Program, with_constants};
use crate::sys::files::RealPath;

#[derive(Clone)]
pub struct Source {
    /// The id of its language.
    pub language: String,
    /// That of the file or the folder, with no extension.
    pub name: String,
    /// By their paths below its folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The one of them in which it starts.
    pub main: String,
    /// The name by which a grader imports it, where a file's name matters.
    pub module: Option<String>,
}

impl Source {
    pub fn of_text(language: &str, main: &str, text: String) -> Self {
        let name = main.split('.').next().unwrap_or_default().into();
        Self {
            language: language.into(),
            name,
            files: [(main.into(), text.into())].into(),
            main: main.into(),
            module: None,
        }
    }

    /// `None` for an executable.
    pub fn of(
        export: &mut Export<'_>,
        program: &Program,
        is_of_jury: bool,
    ) -> Result<Option<Self>> {
        let (Some(language), path) = (&program.language, &program.path) else { return Ok(None) };
        export.mark_used(path);
        let files = files_in(export, path, program)?;
        let rank = |name: &&String| {
            (
                language.extension_of(Path::new(name)).is_none(),
                program.entry.as_ref() != Some(name),
                !is_entry(Path::new(name)),
            )
        };
        let main = files.keys().min_by_key(rank).cloned().unwrap_or_default();
        let name = plain_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        let driver = export.problem.rules.sources.drivers.get(&language.id).filter(|_| !is_of_jury);
        let module = driver.map_or(&program.module, |it| &it.solution_name).clone();
        let module =
            module.filter(|_| path.is_file() && !["c", "cpp", "java"].contains(&&*language.id));
        let mut source = Self { language: language.id.clone(), name, files, main, module };
        if path.is_file() && driver.is_none() && program.overlay.is_empty() {
            source.add_included(export, program, is_of_jury)?;
        }
        Ok(Some(source))
    }

    /// The jury's headers stay files of their own if they are named without a folder, and so do its
    /// modules of Python 2. All else that a lone file includes or imports is bundled.
    fn add_included(
        &mut self,
        export: &mut Export<'_>,
        program: &Program,
        is_of_jury: bool,
    ) -> Result<()> {
        let text = String::from_utf8_lossy(&self.text()).into_owned();
        let is_own_include = |line: &&str| {
            line.trim_start().starts_with('#')
                && line.contains("include")
                && (line.contains('"') && !line.contains("bits/") || line.contains("testlib"))
        };
        let includes = Vec::from_iter(text.lines().filter(is_own_include));
        let is_python = program.language.as_ref().is_some_and(|it| it.is_python());
        // A package has many solutions, and few of them are worth a build.
        if !program.trust.is_trusted() && includes.is_empty() && !is_python {
            return Ok(());
        }
        // The build tells what it reads, and keeps a package from reading what is not its own.
        let built = export.engine.build(program).ok();
        let Some(artifact) = built.filter(|it| it.inputs.len() > 1) else { return Ok(()) };
        let are_flat = !includes.is_empty() && !includes.iter().any(|it| it.contains('/'));
        match Bundler::of(program) {
            _ if is_of_jury && (are_flat || self.language == "python2") => {
                for input in &artifact.inputs {
                    self.files.extend(files_in(export, input, program)?);
                }
            }
            // What it needs stays behind, and is named among the unused files.
            None | Some(Bundler::OneFile(_)) => return Ok(()),
            Some(bundler) => {
                let bundle =
                    bundler.make(&export.engine.builder, program, Keep::Used).or_usage()?;
                self.files.insert(self.main.clone(), filled(bundle.text, program));
            }
        }
        artifact.inputs.iter().for_each(|input| export.mark_used(input));
        Ok(())
    }

    /// With its dot, if the main file has one.
    pub fn extension(&self) -> String {
        match self.main.rsplit_once('.') {
            _ if self.language == "python2" => ".py".into(),
            Some((_, extension)) => format!(".{extension}"),
            None => String::new(),
        }
    }

    /// That of the main file. Python 2 says what it is, because its extension does not.
    pub fn text(&self) -> Vec<u8> {
        let text = self.files.get(&self.main).cloned().unwrap_or_default();
        let is_unmarked =
            self.language == "python2" && !text.starts_with(b"#!/usr/bin/env python2");
        [if is_unmarked { &b"#!/usr/bin/env python2\n"[..] } else { &[] }, &text].concat()
    }

    pub fn others(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.iter().filter(|(name, _)| **name != self.main)
    }

    /// Whether a format that takes one source and its headers can take it.
    pub fn is_one_source(&self) -> bool {
        self.others().all(|(name, _)| !name.ends_with(&self.extension()))
            && self.language != "scripts"
    }

    /// Whether it suits a format that takes one file, which a grader knows as `module`. If not, the
    /// export is told.
    pub fn suits_as_solution(&self, export: &mut Export<'_>, module: &str) -> bool {
        let reason = match &self.module {
            _ if self.files.len() > 1 => "it is several files".into(),
            Some(own) if own != module => {
                format!("its grader must now import `{module}`, not `{own}`")
            }
            _ => return true,
        };
        export.omit(&format!("the solution {}: {reason}", self.name));
        false
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        let own =
            self.files.iter().filter(|(name, _)| !name.ends_with(".h") || name.contains("inner_"));
        own.into_iter().any(|(_, text)| {
            words.iter().any(|it| memchr::memmem::find(text, it.as_bytes()).is_some())
        })
    }

    /// As `folder/name.extension`, with its headers beside it. Returns that path.
    pub fn add_beside(&self, export: &mut Export<'_>, folder: &str, name: &str) -> Result<String> {
        let path = export.contents.free_name(&format!("{folder}/{name}"), &self.extension());
        export.add(&path, self.text())?;
        for (name, text) in self.others() {
            export.add(&format!("{folder}/{name}"), &**text)?;
        }
        Ok(path)
    }

    pub fn add_as_folder(&self, export: &mut Export<'_>, folder: &str) -> Result<()> {
        let name = |name: &String| match name.strip_suffix(".py2") {
            Some(stem) => format!("{folder}/{stem}.py"),
            None => format!("{folder}/{name}"),
        };
        let main = self.module.as_ref().map(|module| module.clone() + &self.extension());
        export.add(&name(main.as_ref().unwrap_or(&self.main)), self.text())?;
        self.others().try_for_each(|(other, text)| export.add(&name(other), &**text))
    }
}

/// A file by its name, or those of a folder by their paths in it.
pub fn files_in(
    export: &mut Export<'_>,
    root: &Path,
    owner: &Program,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, above) =
        (BTreeMap::new(), if root.is_dir() { root.into() } else { root.with_file_name("") });
    let is_kept = |it: &walkdir::DirEntry| {
        it.depth() == 0 || !is_litter(it.file_name()) && it.file_name() != "__pycache__"
    };
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_kept) {
        let path = entry
            .with_context(|| format!("cannot read {}", root.display()))
            .or_usage()?
            .into_path();
        let linked: Option<&PathBuf> = owner.links.get(&std::path::absolute(&path)?);
        if path.is_file() {
            let bytes = fs::read(linked.unwrap_or(&path))
                .with_context(|| format!("cannot read {}", path.display()))
                .or_usage()?;
            files.insert(slashed(path.strip_prefix(&above)?), filled(bytes, owner));
            export.mark_used(&path.real_path()?);
        }
    }
    Ok(files)
}

fn filled(bytes: Vec<u8>, owner: &Program) -> Vec<u8> {
    String::from_utf8(bytes)
        .map_or_else(|it| it.into_bytes(), |text| with_constants(&text, &owner.constants).into())
}

/// The files that solutions are built with, by the id of their language.
pub fn graders(export: &mut Export<'_>) -> Result<BTreeMap<String, BTreeMap<String, Vec<u8>>>> {
    let (problem, mut all) = (export.problem, BTreeMap::<_, BTreeMap<_, _>>::new());
    let mut owners = Vec::from_iter(problem.solutions.iter().map(|it| it.program.clone()));
    for (id, driver) in &problem.rules.sources.drivers {
        owners.push(Program::new(
            PathBuf::new(),
            problem.languages.named(id).cloned(),
            problem.trust.clone(),
        ));
        owners.last_mut().into_iter().for_each(|owner| driver.add_to(owner));
    }
    for owner in &owners {
        for (language, root) in
            owner.language.iter().flat_map(|it| owner.overlay.iter().map(move |root| (it, root)))
        {
            let id = if language.id == "pypy" { "python" } else { &language.id };
            let mut files = files_in(export, root, owner)?;
            files.retain(|name, _| !name.ends_with(".h") || id == "c" || id == "cpp");
            all.entry(id.to_owned()).or_default().extend(files);
        }
    }
    Ok(all)
}

//! The built-in languages with the user's changes, and which of them a file is written in.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::Settings;
use crate::build::is_class;
use crate::model::text::suggestion;
use crate::model::{Expectation, Language, Languages, Problem, Program, Solution, Trust};

const BUILT_IN: &str = include_str!("languages.toml");

impl Settings {
    pub fn languages(&self) -> Result<Languages> {
        let mut tables: BTreeMap<String, toml::Table> = toml::from_str(BUILT_IN)?;
        for (id, changes) in &self.languages {
            tables.entry(id.clone()).or_default().extend(changes.clone());
        }
        let known = |id: &String| {
            ensure!(
                tables.contains_key(id),
                "there is no language `{id}`{}",
                suggestion(id, tables.keys().map(String::as_str))
            );
            let mut language = Language { id: id.clone(), ..tables[id].clone().try_into()? };
            ensure!(
                !language.extensions.is_empty() && !language.run.0.is_empty(),
                "the new language `{id}` needs `extensions` and `run`; the built-in ones are listed by `judge doctor`"
            );
            if language.name.is_empty() {
                language.name = id.clone();
            }
            Ok(language)
        };
        self.language.as_ref().map(known).transpose()?;
        let mut all = Vec::new();
        for id in tables.keys() {
            let language = known(id)?;
            all.push(Arc::new(Language {
                host: language.runtime.as_ref().map(known).transpose()?.map(Box::new),
                ..language
            }));
        }
        // The chosen language, then the user's own, then ours in their order.
        all.sort_by_cached_key(|language| {
            (
                self.language.as_ref() != Some(&language.id),
                BUILT_IN.find(&format!("\n[{}]", language.id)),
            )
        });
        Ok(Languages { all, include: self.include.clone() })
    }
}

/// A source file, a folder of sources or an executable. One that is missing fails when it is built.
/// Whatever lies in the problem's folder is trusted no more than the problem is.
pub fn program(problem: &Problem, path: &Path) -> Result<Program> {
    let languages = &problem.languages;
    let language = if path.is_dir() {
        let files = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
        let found = files.filter_map(|file| languages.of(file.path())).next();
        Some(found.with_context(|| format!("{} holds no source file", path.display()))?)
    } else {
        languages.of(path)
    };
    if let Ok(file) = path.metadata() {
        ensure!(file.is_file() || file.is_dir(), "{} is not a regular file", path.display());
        if language.is_none() && !crate::sys::files::is_executable(path) {
            bail!(
                "{} is not executable, and no language has its extension; `judge doctor` lists them",
                path.display()
            );
        }
    }
    // By its folder, because the file itself may be a link that leads out.
    let above = std::path::absolute(path)?.with_file_name("").canonicalize().unwrap_or_default();
    let trust = match problem.folder.canonicalize().is_ok_and(|folder| above.starts_with(folder)) {
        true => problem.trust.clone(),
        false => Trust::Trusted,
    };
    let include = languages.include.clone();
    Ok(Program { include, ..Program::new(path.into(), language.cloned(), trust) })
}

/// The solution of `problem` at `path`, which is expected to pass.
pub fn solution(problem: &Problem, path: &Path) -> Result<Solution> {
    let mut program = program(problem, path)?;
    program.signature = problem
        .rules
        .signature
        .clone()
        .filter(|signature| program.language.is_some() && is_class(signature, path));
    Ok(Solution { name: path.display().to_string(), program, expectation: Expectation::ACCEPTED })
}

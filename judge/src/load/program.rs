//! The program at a path: its language, and whose it is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::class::signature_of;
use super::files::{entries_where, is_litter, stem};
use super::{graders, outputs};
use crate::build::ENTRY_STEMS;
use crate::model::{Expectation, Language, Languages, Problem, Program, Solution, Trust};
use crate::sys::files::RealPath;

/// A source file, a folder of sources or an executable. One that is missing fails when it is built.
/// Whatever lies in the problem's folder is trusted no more than the problem is.
pub fn program(problem: &Problem, path: &Path) -> Result<Program> {
    let languages = &problem.languages;
    let language = if path.is_dir() {
        let files = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
        let found = language_of(languages, files.map(walkdir::DirEntry::into_path));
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
    let above = std::path::absolute(path)?.with_file_name("").real_path().unwrap_or_default();
    let trust = match problem.folder.real_path().is_ok_and(|folder| above.starts_with(folder)) {
        true => problem.trust.clone(),
        false => Trust::Trusted,
    };
    let include = languages.include.clone();
    Ok(Program { include, ..Program::new(path.into(), language.cloned(), trust) })
}

/// The language of a program of several files. As in Kattis's tools, it is the one that most of them
/// are in. A shell script beside other sources is a helper.
pub fn language_of(
    languages: &Languages,
    files: impl Iterator<Item = PathBuf>,
) -> Option<&Arc<Language>> {
    const TIE_BREAK: [&str; 5] = ["java", "pypy", "python", "c", "cpp"];
    let sources = files.filter(|file| !is_litter(file.file_name().unwrap_or_default()));
    let sources: Vec<_> = sources.filter_map(|file| Some((languages.of(&file)?, file))).collect();
    let weight = |language: &&Arc<Language>| {
        let own = || sources.iter().filter(|(other, _)| other.id == language.id);
        let has_entry = own().any(|(_, file)| is_entry(file));
        let (count, rank) = (own().count(), TIE_BREAK.iter().position(|id| *id == language.id));
        (count > 0).then_some((language.id != "bash", count, has_entry, rank))
    };
    languages.all.iter().rev().filter(|language| weight(language).is_some()).max_by_key(weight)
}

/// Whether the file has one of the names at which a program of several files starts.
pub fn is_entry(file: &Path) -> bool {
    ENTRY_STEMS.iter().any(|entry| stem(file).eq_ignore_ascii_case(entry))
}

/// The solution of `problem` at `path`, which is expected to pass.
pub fn solution(problem: &Problem, path: &Path) -> Result<Solution> {
    if outputs::are_at(problem, path) {
        let outputs = Some(Arc::new(outputs::read(problem, path)?));
        let program = Program { outputs, ..Program::new(path.into(), None, Trust::Trusted) };
        let name = path.display().to_string();
        return Ok(Solution { name, program, expectation: Expectation::ACCEPTED });
    }
    let mut program = program(problem, path)?;
    graders::attach(problem, &mut program)?;
    let stated = problem.rules.signature.as_ref();
    let is_plain = problem.trust.is_trusted() && problem.rules.interactor.is_none();
    let may_be_class = program.overlay.is_empty() && (is_plain || stated.is_some());
    let language = program.language.as_ref().filter(|_| may_be_class);
    program.signature = language.and_then(|language| signature_of(path, language, stated));
    Ok(Solution { name: path.display().to_string(), program, expectation: Expectation::ACCEPTED })
}

/// The source files in `folder` itself.
pub fn sources(problem: &Problem, folder: &Path) -> Result<Vec<PathBuf>> {
    entries_where(folder, |path| problem.languages.of(path).is_some() && !path.is_dir())
}

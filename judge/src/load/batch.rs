//! A folder of other people's submissions to one problem: each source file or subfolder is one.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::files::{shorten, visible_entries};
use super::program::solution;
use crate::model::text::{count, visible_line};
use crate::model::{Expectation, MIB, Problem, Program, Solution, Trust};
use crate::sys::files::RealPath;

const MOST_BYTES: u64 = 16 * MIB;
const MOST_FILES: usize = 1000;

/// No name in `folder` has a meaning: a `checker.cpp` is just another submission.
pub fn load(folder: &Path, problem: &mut Problem) -> Result<Vec<Solution>> {
    let folder: PathBuf = shorten(folder).components().collect();
    let of_jury = jury_paths(problem);
    let real_folder = folder.real_path()?;
    let mut entries = visible_entries(&folder)?;
    entries.retain(|path| {
        let name = path.file_name().unwrap_or_default();
        let real = real_folder.join(name);
        name != "judge.toml" && !of_jury.iter().any(|own| own.starts_with(&real))
    });
    let (submitted, others): (Vec<_>, Vec<_>) = entries.iter().partition(|path| {
        path.is_dir() || problem.languages.of(path).is_some() || is_ready_program(path)
    });
    ensure!(
        !submitted.is_empty(),
        "{} holds no submission; each is a source file or a folder of them",
        folder.display()
    );
    if !others.is_empty() {
        let names: Vec<String> = others.iter().take(20).map(|path| name(path)).collect();
        problem.warnings.push(format!(
            "left out {} in no known language: {}{}",
            count(others.len(), "file"),
            names.join(", "),
            if others.len() > names.len() { ", …" } else { "" }
        ));
    }
    if problem.name.is_empty() {
        problem.name = real_folder.file_name().unwrap_or_default().to_string_lossy().into();
    }
    Ok(submitted.iter().map(|path| submission(problem, &shorten(path))).collect())
}

/// The cases and the jury, which may lie among the submissions.
fn jury_paths(problem: &Problem) -> Vec<PathBuf> {
    let data = problem.cases.iter().flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
    let files = data.filter_map(|data| data?.path());
    let paths = problem
        .rules
        .jury()
        .into_iter()
        .map(|program| &*program.path)
        .chain(files)
        .chain([&*problem.tests]);
    paths.flat_map(|path| path.real_path()).collect()
}

/// The permission alone says little: on a memory stick, every file has it.
fn is_ready_program(path: &Path) -> bool {
    let mut head = [0; 4];
    crate::sys::files::is_executable(path)
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && matches!(&head, [b'#', b'!', ..] | b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// One that cannot be taken still gets a result, which says why.
fn submission(problem: &Problem, path: &Path) -> Solution {
    let trust = Trust::Untrusted(Vec::new());
    let program = match inspect(path).and_then(|()| solution(problem, path)) {
        Ok(solution) => solution.program,
        Err(error) => Program {
            refusal: Some(format!("{error:#}").into()),
            ..Program::new(path.into(), None, trust.clone())
        },
    };
    Solution {
        name: name(path),
        program: Program { trust, ..program },
        expectation: Expectation::ACCEPTED,
    }
}

/// Names that differ only in bytes that are not UTF-8 stay different.
fn name(path: &Path) -> String {
    path.to_str().map_or_else(|| visible_line(path.as_os_str().as_encoded_bytes()), Into::into)
}

fn inspect(submission: &Path) -> Result<()> {
    let mut bytes = 0;
    for (index, entry) in WalkDir::new(submission).follow_root_links(false).into_iter().enumerate()
    {
        let entry = entry.with_context(|| format!("cannot read {}", name(submission)))?;
        let (path, kind) = (name(entry.path()), entry.file_type());
        ensure!(entry.path().to_str().is_some(), "the name of {path} is not UTF-8; rename it");
        if entry.path_is_symlink() {
            bail!("{path} is a symbolic link, which could lead to the answers; copy the file");
        }
        ensure!(kind.is_file() || kind.is_dir(), "{path} is not a regular file");
        if kind.is_file() {
            let file = File::open(entry.path()).with_context(|| format!("cannot read {path}"))?;
            bytes += file.metadata()?.len();
        }
        ensure!(
            index <= MOST_FILES && bytes <= MOST_BYTES,
            "{} is too large: a submission may have {} MB in {MOST_FILES} files",
            name(submission),
            MOST_BYTES / MIB
        );
    }
    Ok(())
}

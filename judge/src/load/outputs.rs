//! The solution of an output-only task: a folder of outputs, or one such file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::files::{is_litter, stem};
use crate::model::text::slashed;
use crate::model::{Case, Problem};

const EXTENSIONS: [&str; 3] = ["txt", "out", "ans"];

/// Whether `path` is meant as outputs. The source that made them may lie beside them, but then
/// they must fit the cases: a program may have notes.
pub fn are_at(problem: &Problem, path: &Path) -> bool {
    let is_source = |entry: walkdir::DirEntry| problem.languages.of(entry.path()).is_some();
    problem.rules.takes_outputs
        && files(path).next().is_some()
        && (!WalkDir::new(path).into_iter().flatten().any(is_source) || read(problem, path).is_ok())
}

/// The file for each case that has one: the one of its name, or else of its number.
pub fn read(problem: &Problem, path: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut outputs = BTreeMap::<String, PathBuf>::new();
    for file in files(path) {
        let name = slashed(&Path::new("/").join(&file).with_extension(""));
        let fitting = |fits: &dyn Fn(&str) -> bool| {
            Vec::from_iter(problem.cases.iter().filter(|case| fits(&case.name)))
        };
        let number = last_number(stem(&file));
        let choices = [
            fitting(&|case| name.ends_with(&format!("/{}", case.trim_start_matches("secret/")))),
            fitting(&|case| case.rsplit('/').next() == Some(stem(&file))),
            fitting(&|case| number.is_some() && last_number(case) == number),
            fitting(&|_| path.is_file() && problem.cases.len() == 1),
        ];
        match choices.iter().find(|cases| !cases.is_empty()).map(Vec::as_slice) {
            Some([Case { name, .. }]) => {
                if let Some(other) = outputs.insert(name.clone(), file.clone()) {
                    bail!("both {} and {} are outputs of {name}", other.display(), file.display());
                }
            }
            Some([a, b, ..]) => {
                bail!("{} could be for {} or {}; give it that name", file.display(), a.name, b.name)
            }
            _ => {}
        }
    }
    let example = problem.cases.first().and_then(|case| case.name.rsplit('/').next());
    ensure!(
        !outputs.is_empty(),
        "{} has no output that is named after a case, such as {}.out",
        path.display(),
        example.unwrap_or("1")
    );
    Ok(outputs)
}

fn files(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let visible = walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()));
    // Links are not followed: a checker may repeat what an output holds.
    let files = visible.flatten().filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path).filter(|file| {
        let extension = file.extension().unwrap_or_default();
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            && !stem(file).to_lowercase().starts_with("input")
    })
}

fn last_number(name: &str) -> Option<u64> {
    name.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

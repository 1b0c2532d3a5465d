//! A grader is the `main` that an olympiad gives to a solution that is only a function.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{entries_where, parent, spellings, stem};
use crate::build::{imports, words};
use crate::model::{Driver, Language, Problem, Program};

pub const NAMES: [&str; 2] = ["grader", "stub"];
/// How the names end. The last is a Pascal unit, by CMS's custom.
const HEADERS: [&str; 4] = [".h", ".hh", ".hpp", "lib.pas"];

/// Gives a solution that has no `main` the grader beside it, or else that of the problem's folder.
pub fn attach(problem: &Problem, program: &mut Program) -> Result<()> {
    let (Some(language), path) = (program.language.clone(), program.path.clone()) else {
        return Ok(());
    };
    let in_own_folder = Some(&*problem.folder).filter(|_| problem.trust.is_trusted());
    let mut folders = [parent(&path)].into_iter().chain(in_own_folder);
    let Some(grader) = folders.find_map(|folder| find(folder, &NAMES, &language)) else {
        return Ok(());
    };
    let is_in_flags = language.flags.0.iter().any(|flag| grader.ends_with(flag));
    if is_in_flags || !path.is_file() || has_main(&path, &language) {
        return Ok(());
    }
    let name = name_of_solution(&grader, &path, &language);
    // A script may run without a `main`, so that alone does not show that the grader is for it.
    let is_for_it = match language.is_python() {
        true => name.is_some(),
        false => language.has_extension("pas") || words(&text(&grader)).any(is_main),
    };
    if is_for_it {
        driver(&grader, name)?.add_to(program);
    }
    Ok(())
}

/// The source in `folder` that has the first of these names, perhaps with a capital letter.
pub fn find(folder: &Path, names: &[&str], language: &Language) -> Option<PathBuf> {
    let mut files = names.iter().flat_map(|name| {
        language.extensions.iter().map(move |extension| format!("{name}.{extension}"))
    });
    // The folder is listed only once the file is known to be there: it may hold thousands.
    let is_there = |file: &String| {
        let capital = file.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest);
        folder.join(file).is_file() || capital.is_some_and(|it| folder.join(it).is_file())
    };
    let path = folder.join(files.find(is_there)?);
    Some(spellings(&path).into_iter().next().unwrap_or(path))
}

/// The grader and the headers beside it. `solution_name` is what it calls the solution.
pub fn driver(grader: &Path, solution_name: Option<String>) -> Result<Driver> {
    let mut files = entries_where(parent(grader), is_header)?;
    files.push(grader.into());
    let entry = grader.file_name().map(|name| name.to_string_lossy().into_owned());
    Ok(Driver { files, has_entry: true, entry, solution_name, ..Driver::default() })
}

pub fn is_header(path: &Path) -> bool {
    HEADERS.iter().any(|end| path.to_string_lossy().ends_with(end)) && path.is_file()
}

/// The module that the grader takes for the solution: this one, or else another beside it, whose
/// place a second attempt such as `sum_slow.py` must take.
fn name_of_solution(grader: &Path, solution: &Path, language: &Language) -> Option<String> {
    let source = text(grader);
    let mentioned: Vec<&str> = match language.is_python() {
        true => imports(&source).collect(),
        false => words(&source).filter(|word| word.starts_with(char::is_alphabetic)).collect(),
    };
    let is_attempt = |name: &&&str| {
        let other = find(parent(grader), &[name], language).filter(|other| other != grader);
        other.is_some_and(|other| !has_main(&other, language))
    };
    let own = mentioned.iter().find(|name| **name == stem(solution));
    own.or_else(|| mentioned.iter().find(is_attempt)).map(|name| name.to_string())
}

/// A `main` inside an `#if` does not count: contestants keep one there for their own tests.
pub fn has_main(path: &Path, language: &Language) -> bool {
    let source = text(path);
    let all: Vec<&str> = words(&source).collect();
    if language.is_python() {
        // What it does under `if __name__` is not done when it is imported.
        let on_import = all.split(|word| *word == "__name__").next().unwrap_or_default();
        return on_import
            .windows(2)
            .any(|pair| matches!(pair, ["input" | "open", "("] | [_, "stdin"]));
    }
    if language.has_extension("pas") {
        return !all.iter().any(|word| word.eq_ignore_ascii_case("implementation"));
    }
    let mut depth = 0;
    all.windows(2).any(|pair| {
        match pair {
            ["#", "if" | "ifdef" | "ifndef"] => depth += 1,
            ["#", "endif"] => depth -= 1,
            _ => {}
        }
        depth <= 0 && is_main(pair[0]) && pair[1] == "("
    })
}

fn is_main(word: &str) -> bool {
    matches!(word, "main" | "Main")
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

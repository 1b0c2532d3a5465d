//! A personal library's tests: sources that name a problem as verification-helper has them do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use walkdir::WalkDir;

use super::files::{has_settings, is_litter, parent, shorten};
use super::formats::is_package;
use super::package::{Package, read_text};
use super::program::solution;
use super::{Loader, contest};
use crate::model::{OrUsage, Problem, Solution};
use crate::sys::files::RealPath;

/// A library's top holds one of these. Its tests include files from there.
const MARKS: [&str; 4] = [".verify-helper", ".competitive-verifier", "judge.toml", ".git"];
const NOT_SOURCES: [&str; 3] = ["target", "node_modules", "venv"];

/// A macro in C++, whose line may be continued, and a comment in any language.
const ATTRIBUTE: &str = r#"(?m)(?:^\s*#\s*define\s+|\b(?:verif(?:y|ication)-helper|competitive-verifier):\s*)(PROBLEM|IGNORE)\b[ \t]*(?:\\\s*)?"?([^\s"]*)"#;

#[derive(Default)]
pub struct Library {
    /// Each problem of Library Checker that some test names, with those tests.
    pub problems: Vec<Result<(Problem, Vec<Solution>)>>,
    /// The tests whose problems are on other judges.
    pub elsewhere: Vec<PathBuf>,
}

impl Loader {
    /// `None` unless the words stand for a library's tests, or for folders that hold some.
    pub fn library(&self, words: &[String]) -> Result<Option<Library>> {
        let is_library = |path: &Path| match path.is_dir() {
            true => !has_settings(path) && contest::around(path).is_none() && root(path).is_some(),
            false => path.is_file(),
        };
        let mut paths = Vec::from_iter(words.iter().map(Path::new));
        paths.extend((words.is_empty() && self.workspace.is_none()).then_some(Path::new(".")));
        if self.tests.is_some() || paths.is_empty() || !paths.iter().all(|path| is_library(path)) {
            return Ok(None);
        }
        let Some(clone) = &self.settings.library_checker else {
            let is_marked = |path: &&Path| MARKS[..2].iter().any(|mark| path.join(mark).is_dir());
            ensure!(
                !paths.iter().any(is_marked),
                "to verify a library, clone yosupo06/library-checker-problems, and put \
                 `library_checker = \"PATH\"` in judge.toml"
            );
            return Ok(None);
        };

        let (attribute, mut library) = (Regex::new(ATTRIBUTE)?, Library::default());
        let mut tests = BTreeMap::<String, Vec<PathBuf>>::new();
        for source in paths.into_iter().flat_map(|path| self.sources_below(path)) {
            match problem_url(&attribute, &source).as_deref().map(name_in_library_checker) {
                Some(Some(name)) => tests.entry(name.into()).or_default().push(source),
                Some(None) => library.elsewhere.push(source),
                None => {}
            }
        }
        for (name, sources) in tests {
            let load = || {
                let problem = self.in_library_checker(clone, &name, &sources[0])?;
                let tests = sources.iter().map(|source| test(&problem, source));
                tests.collect::<Result<_>>().map(|tests| (problem, tests))
            };
            library.problems.push(load().or_usage());
        }
        Ok(Some(library).filter(|it| !it.problems.is_empty()))
    }

    /// The problem that `source` names, if it is a test whose cases can be made here.
    pub(super) fn library_test(&self, source: &Path) -> Result<Option<(Problem, Solution)>> {
        let Some(clone) = self.settings.library_checker.as_ref().filter(|_| self.tests.is_none())
        else {
            return Ok(None);
        };
        let url = problem_url(&Regex::new(ATTRIBUTE)?, source);
        let Some(name) = url.as_deref().and_then(name_in_library_checker) else { return Ok(None) };
        let problem = self.in_library_checker(clone, name, source)?;
        test(&problem, source).map(|test| Some((problem, test)))
    }

    fn in_library_checker(&self, clone: &Path, name: &str, test: &Path) -> Result<Problem> {
        ensure!(clone.is_dir(), "`library_checker` names {}, which is no folder", clone.display());
        let categories = super::visible_entries(clone)?;
        let root = categories.iter().map(|category| category.join(name)).find(|it| is_package(it));
        let root = root.with_context(|| {
            let (test, clone) = (test.display(), clone.display());
            format!("{test} names the problem `{name}`, which {clone} lacks; update that clone")
        })?;
        self.package(&Package { shown: root.clone(), root })
    }

    fn sources_below(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let is_own = |entry: &walkdir::DirEntry| {
            let name = entry.file_name();
            entry.depth() == 0 || !is_litter(name) && !NOT_SOURCES.iter().any(|it| name == *it)
        };
        let files = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_own);
        let files = files.flatten().map(|entry| shorten(entry.path()));
        files.filter(|file| self.languages.of(file).is_some() && file.is_file())
    }
}

fn root(path: &Path) -> Option<PathBuf> {
    let real = path.real_path().ok()?;
    real.ancestors().find(|it| MARKS.iter().any(|mark| it.join(mark).exists())).map(Into::into)
}

fn test(problem: &Problem, source: &Path) -> Result<Solution> {
    let mut test = solution(problem, source)?;
    test.program.include.extend(root(parent(source)));
    Ok(test)
}

/// `None` for a file that has none, or that asks to be ignored. An `IGNORE` under an `#if` is
/// meant for some other compiler.
fn problem_url(attribute: &Regex, source: &Path) -> Option<String> {
    // Most files are no tests, and this search is far quicker than the pattern's.
    let text = read_text(source).ok()?.filter(|text| text.contains("PROBLEM"))?;
    let (unconditional, mut url) = (text.find("#if").unwrap_or(text.len()), None);
    for found in attribute.captures_iter(&text) {
        match &found[1] {
            "PROBLEM" if found[2].contains("://") => url = url.or(Some(found[2].to_owned())),
            "IGNORE" if found.get(0)?.start() < unconditional => return None,
            _ => {}
        }
    }
    url
}

fn name_in_library_checker(url: &str) -> Option<&str> {
    let name = url.split_once("yosupo.jp/problem/")?.1;
    name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()
}

//! `submissions/`, and the drivers in `include/` that every solution is built with.

use std::sync::Arc;

use anyhow::Result;

use super::config::Config;
use super::labels::Labels;
use crate::load::files::{entries_where, stem};
use crate::load::formats::yaml::Yaml;
use crate::load::package::Package;
use crate::load::package::programs::PackagePrograms;
use crate::load::program::{is_entry, solution};
use crate::load::{outputs, visible_entries};
use crate::model::text::slashed;
use crate::model::{Driver, Language, Problem, Program};
use crate::sys::programs;

/// Our languages, by the format's codes for them where those differ.
const CODES: [(&str, &str); 6] = [
    ("python3", "python"),
    ("python3", "pypy"),
    ("python3numpy", "python"),
    ("cgmp", "c"),
    ("cppgmp", "cpp"),
    ("javaalgs4", "java"),
];

fn goes_by(language: &Language, code: &str) -> bool {
    language.id == code || CODES.contains(&(code, &language.id))
}

/// Kattis and DOMjudge run Python with PyPy, and time limits count on that. The jury's tools start
/// too often to gain by it, so this is for solutions only.
pub fn prefer_pypy(problem: &mut Problem, chosen: Option<&str>) {
    let all = &mut problem.languages.all;
    let [python, pypy] =
        ["python", "pypy"].map(|id| all.iter().position(|language| language.id == id));
    if let (Some(python), Some(pypy)) = (python, pypy)
        && python < pypy
        && chosen != Some("python")
        && all[pypy].tools.iter().any(|tool| programs::find(tool).is_some())
    {
        all.swap(python, pypy);
    }
}

pub fn restrict(package: &Package, config: &Config, problem: &mut Problem) -> Result<()> {
    let (all, rules) = (&problem.languages.all, &mut problem.rules.sources);
    rules.languages = config.languages.as_ref().map(|codes| {
        let allowed =
            all.iter().filter(|language| codes.iter().any(|code| goes_by(language, code)));
        allowed.map(|language| language.id.clone()).collect()
    });
    let folders = visible_entries(&package.root.join("include"))?;
    for language in all {
        let own = folders.iter().find(|folder| goes_by(language, stem(folder)));
        let default =
            || folders.iter().find(|folder| folder.ends_with("default") && !config.legacy);
        if let Some(folder) = own.or_else(default).filter(|folder| folder.is_dir()) {
            let has_entry = walkdir::WalkDir::new(folder).into_iter().flatten().any(|file| {
                let extension = file.path().extension().unwrap_or_default();
                language.extensions.iter().any(|known| extension == &**known)
                    && is_entry(file.path())
            });
            let (files, constants) = (vec![folder.clone()], config.constants.clone());
            let driver = Driver { files, has_entry, constants, ..Driver::default() };
            rules.drivers.insert(language.id.clone(), driver);
        }
    }
    Ok(())
}

pub fn read(
    package: &Package,
    config: &Config,
    programs: &PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    let root = package.root.join("submissions");
    let mut paths = Vec::new();
    for entry in PackagePrograms::among(&root)? {
        paths.extend(if entry.is_dir() { PackagePrograms::among(&entry)? } else { vec![entry] });
    }
    for folder in visible_entries(&root)? {
        let handed_in =
            entries_where(&folder, |path| path.is_dir() && outputs::are_at(problem, path))?;
        paths.extend(Vec::from_iter(handed_in.into_iter().filter(|path| !paths.contains(path))));
    }
    let names: Vec<String> =
        paths.iter().map(|path| slashed(path.strip_prefix(&root).unwrap_or(path))).collect();

    let file = Yaml::read(&root.join("submissions.yaml"), |text| text)?;
    let best =
        problem.rules.grading.as_ref().filter(|grading| grading.scored).map(|grading| {
            if config.minimises { grading.root.range.0 } else { grading.root.range.1 }
        });
    let cases = problem.cases.clone();
    let labels = Labels::new(&file, &cases, config.legacy, best)?;
    for pattern in labels.unused(&names) {
        problem.omit(format!("`{pattern}` in submissions.yaml"), "matches no submission");
    }
    for (path, name) in paths.iter().zip(&names) {
        let program = match labels.setting(name, "language")? {
            None if outputs::are_at(problem, path) => Ok(solution(problem, path)?.program),
            None => programs.source(path),
            Some(code) => (named(programs, &code)
                .map(|language| programs.in_language(path, language)))
            .ok_or_else(|| format!("no language `{code}`")),
        };
        let texts: Vec<String> = programs.texts(path).collect();
        let expectation = labels.expectation(name, &texts)?;
        let entry = labels.setting(name, "entrypoint")?;
        let found = program.and_then(|program| {
            Ok((Program { entry, ..program }, expectation.ok_or("no expected verdict")?))
        });
        package.add_solution(path, found, problem);
    }
    Ok(())
}

fn named(programs: &PackagePrograms, code: &str) -> Option<Arc<Language>> {
    match code {
        "python2" => programs.python2(),
        _ => programs.languages.all.iter().find(|language| goes_by(language, code)).cloned(),
    }
}

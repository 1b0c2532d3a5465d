//! What CMS's tasks and TPS's have in common: both are judged by CMS.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::load::files::{entries_where, stem};
use crate::load::graders;
use crate::load::package::Package;
use crate::load::package::programs::PackagePrograms;
use crate::model::{
    Comparison, Expectation, Group, JuryProgram, Label, Problem, Program, Protocol, Rule, Scope,
    Spacing, Verdict,
};
use crate::sys::files::is_executable;

pub const MOST_PROCESSES: usize = 100;

/// Sets what CMS does for every task. `parts` are what is read besides the folder of `data`.
pub fn start(
    package: &Package,
    parts: &[&str],
    data: &str,
    problem: &mut Problem,
) -> Result<PackagePrograms> {
    for language in problem.languages.all.iter_mut().map(Arc::make_mut) {
        let flag = match &*language.id {
            "c" | "cpp" => "-DEVAL",
            "pascal" => "-dEVAL",
            _ => continue,
        };
        // CMS leaves Free Pascal in its own dialect, and graders count on that.
        language.compile.0.retain(|word| word != "-Mdelphi");
        let others = [&mut language.diagnose_flags].into_iter().chain(&mut language.debug_flags);
        let builds = others.filter(|flags| !flags.0.is_empty()).chain([&mut language.flags]);
        builds.for_each(|flags| flags.0.push(flag.into()));
    }
    let mut programs = PackagePrograms::new(package, problem.languages.clone(), parts, data)?;
    programs.guesses_python2 = true;
    (problem.tests, problem.trust) = (package.root.join(data), programs.trust());
    problem.read_from.extend(parts.iter().chain([&data]).map(|part| package.root.join(part)));
    problem.rules.comparison = Comparison { spacing: Spacing::Words, ..Comparison::LINES };
    problem.rules.jury_limits.time = Duration::from_secs(30);
    Ok(programs)
}

/// The source that is one of `names`, which lack their extensions. Failing that, an executable.
pub fn find(programs: &PackagePrograms, root: &Path, names: &[&str]) -> Result<Option<PathBuf>> {
    let paths = Vec::from_iter(names.iter().map(|name| root.join(name)));
    for path in &paths {
        let is_source =
            |file: &Path| file.with_extension("") == *path && programs.languages.of(file).is_some();
        match &entries_where(&path.with_file_name(""), is_source)?[..] {
            [] => {}
            [source] => return Ok(Some(source.clone())),
            [a, b, ..] => bail!("there are both {} and {}; keep one", a.display(), b.display()),
        }
    }
    Ok(paths.into_iter().find(|path| path.is_file()))
}

/// A generator, a validator, a checker or a manager. It may import the files beside it.
pub fn program(programs: &PackagePrograms, path: &Path) -> Result<Program> {
    if path.extension().is_none() && is_executable(path) {
        return Ok(Program::new(path.into(), None, programs.trust()));
    }
    let program = match path.is_file() && path.extension().is_none() {
        true => Err("it is not executable".into()),
        false => programs.source(path),
    };
    let mut program =
        program.map_err(|reason| anyhow!("{} cannot be run: {reason}", path.display()))?;
    if program.language.as_ref().is_some_and(|language| language.is_python()) {
        program.include.push(path.with_file_name(""));
    }
    Ok(program)
}

pub fn jury_program(programs: &PackagePrograms, path: &Path) -> Result<JuryProgram> {
    Ok(JuryProgram { program: program(programs, path)?, protocol: Protocol::Cms })
}

/// Builds every solution with the source of its language that has one of `names` in `folders`.
pub fn add_graders(folders: &[PathBuf], names: &[&str], problem: &mut Problem) -> Result<()> {
    for language in &problem.languages.all {
        let found = folders.iter().find_map(|folder| graders::find(folder, names, language));
        if let Some(grader) = found {
            let driver = graders::driver(&grader, Some(problem.name.clone()))?;
            problem.rules.sources.drivers.insert(language.id.clone(), driver);
        }
    }
    Ok(())
}

/// Whether a file among the solutions is a part of a grader.
pub fn is_of_grader(path: &Path) -> bool {
    graders::NAMES.contains(&&*stem(path).to_lowercase()) || graders::is_header(path)
}

/// CMS does not tell these apart.
pub const WRONG: Outcome = Outcome::Fails(&[Verdict::WrongAnswer, Verdict::PresentationError]);

/// What a solution is said to get on a subtask.
#[derive(Clone, Copy)]
pub enum Outcome {
    Accepted,
    Partial,
    /// Some case gets one of these.
    Fails(&'static [Verdict]),
}

/// `by_score` tells that only the case that decides a subtask's score is meant.
pub fn expectation(stated: &[(&Group, Outcome)], all: &[Group], by_score: bool) -> Expectation {
    use Verdict::{Accepted, PartlyCorrect};
    let passes = |group: &Group| {
        let mut outcomes = stated.iter().filter(|(other, _)| other.name == group.name).peekable();
        outcomes.peek().is_some() && outcomes.all(|(_, it)| matches!(it, Outcome::Accepted))
    };
    if all.iter().all(passes) {
        return Expectation::ACCEPTED;
    }
    let rule = |&(group, outcome): &(&Group, Outcome)| {
        let (permitted, required) = match outcome {
            Outcome::Accepted => (vec![Accepted], vec![]),
            Outcome::Partial => (vec![Accepted, PartlyCorrect], vec![PartlyCorrect]),
            Outcome::Fails(verdicts) => (vec![], verdicts.into()),
        };
        let cases = group.cases().into_iter().map(Into::into).collect();
        let scope =
            Scope { pattern: group.name.clone(), cases, named: [group.name.clone()].into() };
        Rule { scope: Some(scope), permitted, required, ..Rule::default() }
    };
    let rules = stated.iter().map(rule).collect();
    Expectation::Label(Label { rules, by_score, ..Label::default() })
}

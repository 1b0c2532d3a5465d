//! The `tools/` that come with an AtCoder Heuristic Contest: inputs, a generator, and a program that
//! gives the score.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cases::cargo_root;
use super::files::{entries_where, parent, shorten, stem};
use super::program::program;
use crate::model::text::natural_order;
use crate::model::{Case, Data, JuryProgram, Problem, Program, Protocol};
use crate::sys::files::{RealPath, is_executable};

pub struct Tools {
    folder: PathBuf,
}

impl Tools {
    /// Beside the problem's sources, in their Cargo project, or in the working folder above them.
    pub fn find(problem: &Problem) -> Option<Self> {
        let own = problem.folder.real_path().ok()?;
        let here = Path::new(".").real_path().ok().filter(|here| own.starts_with(here));
        let places = [Some(own.clone()), cargo_root(&own), here].into_iter().flatten();
        let mut found = places.map(|place| Self { folder: shorten(&place.join("tools")) });
        // Anyone may have a `tools/vis.py`.
        found.find(|tools| {
            ["in", "seeds.txt"].iter().any(|name| tools.folder.join(name).exists())
                && ["vis", "tester"].iter().any(|name| tools.file(problem, name).is_some())
        })
    }

    /// The folder of the contest.
    pub fn home(&self) -> &Path {
        parent(&self.folder)
    }

    pub fn generator(&self, problem: &Problem) -> Result<Option<Program>> {
        self.file(problem, "gen").map(|path| program(problem, &path)).transpose()
    }

    /// A source in Cargo's place or at the top, or else one of the executables for Windows.
    fn file(&self, problem: &Problem, name: &str) -> Option<PathBuf> {
        let named = |folder: PathBuf| {
            entries_where(&folder, |path| stem(path) == name && path.is_file()).unwrap_or_default()
        };
        let files = [self.folder.join("src/bin"), self.folder.clone()].map(named).concat();
        let is_ready = |path: &&PathBuf| {
            path.extension().unwrap_or_default() == std::env::consts::EXE_EXTENSION
                && is_executable(path)
        };
        let source = files.iter().find(|path| problem.languages.of(path).is_some());
        source.or_else(|| files.iter().find(is_ready)).cloned()
    }
}

/// Inputs such as `0000.txt`, which have no answers.
fn inputs_in(folder: &Path) -> Result<Vec<Case>> {
    let is_input = |path: &Path| path.extension() == Some("txt".as_ref()) && path.is_file();
    let inputs = if folder.is_dir() { entries_where(folder, is_input)? } else { Vec::new() };
    let case = |path: PathBuf| Case::new(stem(&path).into(), Data::File(path), None);
    let mut cases = Vec::from_iter(inputs.into_iter().map(case));
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

/// Gives the problem what it lacks of its tools. Unless it `is_scored`, one whose cases have answers
/// is left as it is. `tests` is from `--tests`.
pub fn add_tools(problem: &mut Problem, is_scored: bool, tests: Option<&Path>) -> Result<()> {
    let is_wanted = is_scored || problem.cases.iter().all(|case| case.answer.is_none());
    let tools = is_wanted.then(|| Tools::find(problem)).flatten();
    let lacks_cases = problem.cases.is_empty();
    let folder = match (tests, &tools) {
        (None, Some(tools)) if is_scored || lacks_cases => Some(tools.folder.join("in")),
        _ if !lacks_cases || !is_scored && tools.is_none() => None,
        (Some(tests), _) => Some(tests.into()),
        (None, _) => Some(shorten(&problem.folder.join("in"))),
    };
    let cases = folder.as_deref().map(inputs_in).transpose()?;
    if let Some(cases) = cases.filter(|cases| !cases.is_empty()) {
        problem.cases = cases;
    }
    let Some(tools) = tools else { return Ok(()) };
    if problem.rules.is_unchecked || !problem.rules.jury().is_empty() {
        return Ok(());
    }
    // Contestants put programs of their own there too, such as a `tester` that runs all the seeds.
    let states_score = |path: &PathBuf| {
        let has_line = |text: Vec<u8>| memchr::memmem::find(&text, b"Score =").is_some();
        fs::read(path).is_ok_and(has_line)
    };
    let tool = |name| tools.file(problem, name);
    let tester = tool("tester").filter(states_score);
    let scorer = || tool("score").filter(states_score).or_else(|| tool("vis"));
    let Some(path) = tester.clone().or_else(scorer) else { return Ok(()) };
    let jury = JuryProgram { program: program(problem, &path)?, protocol: Protocol::AtCoder };
    match tester {
        Some(_) => problem.rules.interactor = Some(jury),
        None => problem.rules.checkers.push(jury),
    }
    Ok(())
}

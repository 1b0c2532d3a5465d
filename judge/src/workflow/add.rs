//! Adds a case to a problem. The input is stored first, so that what was typed outlasts any
//! trouble with its answer.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::scaffold::check_name;
use super::store;
use crate::cache::Cache;
use crate::check::Content;
use crate::engine::{Bench, Engine};
use crate::model::text::size;
use crate::model::{Case, CaseResult, Data, Limits, MIB, Problem, Program, usage};

const LARGEST_CASE: u64 = 1024 * MIB;

/// Keeps a stream of any length on disk.
pub fn spool(stream: impl Read) -> Result<Content> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    let length = io::copy(&mut stream.take(LARGEST_CASE + 1), &mut file)?;
    if length > LARGEST_CASE {
        return Err(usage!("that is more than {}; nothing was stored", size(LARGEST_CASE)));
    }
    Ok(Content::of_file(file)?)
}

/// Where the next case of a problem goes.
pub struct Slot {
    folder: PathBuf,
    name: String,
}

impl Slot {
    /// Fails now, rather than after the user has typed the case.
    pub fn find(problem: &Problem, cache: &Cache, name: Option<&str>) -> Result<Self> {
        let folder = problem.tests.clone();
        if folder.is_file() || folder.starts_with(cache.root()) {
            return Err(usage!("the cases of {} are in a zip; unpack it to add one", problem.name));
        }
        let Some(name) = name else {
            return Ok(Self { name: store::free_name(&folder, usual_stem(problem))?, folder });
        };
        check_name(name, "case")?;
        let is_known = problem.cases.iter().any(|case| case.name.eq_ignore_ascii_case(name));
        if is_known || store::names_in(&folder)?.contains(&name.to_lowercase()) {
            return Err(usage!("{name} is already in {}; choose another name", folder.display()));
        }
        Ok(Self { folder, name: name.into() })
    }

    pub fn fill(self, input: &Content) -> Result<Case> {
        let [path, _] = store::case_files(&self.folder, &self.name);
        store::create_tidy(&path, input)?;
        Ok(Case::new(self.name, Data::File(path), None))
    }
}

/// Beside the sources of several problems, a case is told by the name of its own.
fn usual_stem(problem: &Problem) -> &str {
    let name = problem.name.to_lowercase();
    let by_name = problem.tests.canonicalize().ok() == problem.folder.canonicalize().ok()
        && problem.cases.iter().all(|case| case.name.to_lowercase().starts_with(&name));
    if by_name && !problem.cases.is_empty() { &problem.name } else { "test" }
}

/// Stores the answer of `case`, and returns its path unless it was there already.
pub fn store_answer(case: &Case, answer: &Content) -> Result<Option<PathBuf>> {
    let name = &case.name;
    match (&case.answer, &case.input) {
        (Some(stored), _) if store::same_text(stored, answer)? => Ok(None),
        (Some(_), _) => Err(usage!("case {name} has another answer; edit it, or remove it first")),
        (None, Data::File(input)) if has_extension(input, "in") => {
            let path = input.with_extension("out");
            store::create_tidy(&path, answer).map(|()| Some(path))
        }
        (None, _) => Err(usage!("case {name} is not stored as NAME.in; add its answer yourself")),
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// What `program` prints for `case`, or how it failed. It gets the jury's limits, because a brute
/// force is allowed to be slow.
pub fn output_of(
    engine: &Engine,
    problem: &Problem,
    program: &Program,
    case: &Case,
) -> Result<Result<Content, CaseResult>> {
    let (own, jury) = (problem.limits, problem.rules.jury_limits);
    let limits =
        Limits { time: own.time.max(jury.time), memory: own.memory.max(jury.memory), ..own };
    let problem = Problem { limits, ..problem.clone() };
    let bench = Bench::new(engine, &problem, program)?;
    let mut station = bench.station();
    let (result, output) = station.judge_with_output(&Case { answer: None, ..case.clone() })?;
    Ok(if result.verdict.is_failure() { Err(result) } else { Ok(spool(output.reader())?) })
}

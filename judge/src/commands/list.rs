//! `judge list`: the problems, or one problem's cases and what an editor may do with their files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cases::ensure_takes_cases;
use crate::cache::{Cache, Key};
use crate::load::{Settings, Target, answer_beside};
use crate::model::{Case, CaseFiles, CaseList, Data, Event, Events, Problem, ProblemSummary};
use crate::pipeline::{Pipeline, Request, complete};

/// Generated cases can take minutes, so they are made only if their files are wanted.
pub fn list(wants_files: bool, request: &Request, events: &Events) -> Result<()> {
    match request.target() {
        None => list_problems(request, events),
        Some(_) => list_cases(wants_files, request, events),
    }
}

fn list_problems(request: &Request, events: &Events) -> Result<()> {
    let mut problems = Vec::new();
    for target in request.loader()?.every_problem()? {
        match target {
            Ok(Target { problem, .. }) => {
                problems.push(ProblemSummary::new(&problem, &problem.limits))
            }
            Err(error) => events.warn(&format!("{error:#}")),
        }
    }
    events.send(Event::Problems { problems: &problems })
}

fn list_cases(wants_files: bool, request: &Request, events: &Events) -> Result<()> {
    let loaded = request.loader().and_then(|it| Ok((it.target(request.target())?, it)));
    // An editor must know whether a file is a source even when its settings or cases are broken.
    let language = match &loaded {
        Ok((target, _)) => target.solutions.first().and_then(|it| it.program.language.clone()),
        Err(_) => {
            let built_in = Settings::default().languages()?;
            request.target().and_then(|word| built_in.of(Path::new(word)).cloned())
        }
    };
    language.iter().try_for_each(|it| events.send(Event::Source { language: &it.id }))?;

    let (target, loader) = loaded?;
    let (problem, rules) = (&*target.problem, &target.problem.rules);
    problem.warnings.iter().for_each(|warning| events.warn(warning));
    let cases = match problem.missing.is_empty() || !wants_files {
        true => problem.cases[..].into(),
        false => {
            complete(&Pipeline::open(request, events)?.engine, &target.problem, &problem.cases)?
        }
    };
    events.send(Event::Cases(&CaseList {
        summary: ProblemSummary::new(problem, &problem.limits),
        reads_stdin: rules.interactor.is_none()
            && rules.input_file.is_none()
            && rules.signature.is_none(),
        cannot_add: ensure_takes_cases(problem, &loader.cache).err().map(|it| it.to_string()),
        cases: files_of(problem, &cases, wants_files, &loader.cache)?,
    }))
}

fn files_of(
    problem: &Problem,
    cases: &[Case],
    are_made: bool,
    cache: &Cache,
) -> Result<Vec<CaseFiles>> {
    let mut cases = cases.to_vec();
    let sides = cases.iter_mut().flat_map(|it| [&mut it.input].into_iter().chain(&mut it.answer));
    // JSON cannot hold a path that is not UTF-8, so such a file gets a copy too.
    for data in sides.filter(|_| are_made) {
        if let Some(path) = data.path().filter(|path| path.to_str().is_none()) {
            let text = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            *data = Data::Bytes(text.into());
        }
    }
    let copies = copy_into_cache(&cases, cache)?;
    let describe = |(index, case): (usize, &Case)| {
        let file = |(data, name): (&Data, _)| data.path().map_or(copies.join(name), Into::into);
        let mut files = texts(index, case).map(file);
        let (input, answer) = (files.next().unwrap_or_default(), files.next());
        let editable = problem.trust.is_trusted()
            && [&input].into_iter().chain(&answer).all(|file| !cache.contains(file));
        let new_answer = (editable && answer.is_none()).then(|| answer_beside(&input)).flatten();
        let is_unmade = !are_made && problem.missing.contains_key(&case.name);
        CaseFiles { name: case.name.clone(), input, answer, new_answer, editable, is_unmade }
    };
    Ok(cases.iter().enumerate().map(describe).collect())
}

/// Gives a file to each text that has none, such as those in another tool's JSON.
fn copy_into_cache(cases: &[Case], cache: &Cache) -> Result<PathBuf> {
    let all = cases.iter().enumerate().flat_map(|(index, case)| texts(index, case));
    let unstored = all.filter_map(|(data, name)| match data {
        Data::Bytes(bytes) => Some((name, bytes)),
        Data::File(_) => None,
    });
    let unstored: Vec<_> = unstored.collect();
    if unstored.is_empty() {
        return Ok(PathBuf::new());
    }
    let key = unstored.iter().fold(Key::new("cases"), |key, (name, it)| key.with(name).with(it));
    let entry = cache.obtain_files(&key, |folder| {
        unstored.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
        Ok(())
    })?;
    Ok(entry.folder)
}

/// The input and any answer, each with the name of its copy.
fn texts(index: usize, case: &Case) -> impl Iterator<Item = (&Data, String)> {
    let names = ["in", "out"].map(|side| format!("{}.{side}", index + 1));
    [&case.input].into_iter().chain(&case.answer).zip(names)
}

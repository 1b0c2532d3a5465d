//! Tasks of TPS, the Task Preparation System of IOI. Its scripts are never run.

mod cases;
mod config;
mod data;
mod exported;
mod solutions;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::olympiad::{self, MOST_PROCESSES};
use crate::build::words;
use crate::load::files::as_saved;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Holds, Package, read_text};
use crate::load::subtasks::{self, Scoring};
use crate::load::{Settings, visible_entries};
use crate::model::{Communication, MIB, Problem, SecondRun, SourceRules};
use config::{Kind, Task, read_json};
use solutions::Solutions;

const PARTS: [&str; 11] = [
    "problem.json",
    "subtasks.json",
    "solutions.json",
    "gen",
    "grader",
    "checker",
    "validator",
    "solution",
    // An export has these instead.
    "subtasks",
    "graders",
    "solutions",
];

pub fn recognises(holds: Holds<'_>) -> bool {
    holds("problem.json") && (holds("subtasks.json") || holds("subtasks/"))
}

pub fn read(package: &Package, _: &Settings, problem: &mut Problem) -> Result<()> {
    let root = &package.root;
    let mut programs = olympiad::start(package, &PARTS, "tests", problem)?;
    let (subtasks, tests, solutions) = if as_saved(&root.join("subtasks.json")).is_file() {
        let task: Task = read_json(&root.join("problem.json"))?;
        add_rules(root, &task, "grader", &programs, problem)?;
        let tests = data::read(root, task.kind == Kind::OutputOnly)?;
        (read_json(&root.join("subtasks.json"))?, tests, Solutions::listed(root)?)
    } else {
        add_rules(root, &exported::task(root)?, "graders", &programs, problem)?;
        let (subtasks, tests) = exported::subtasks(root)?;
        (subtasks, tests, Solutions::exported(root)?)
    };
    cases::add(package, &tests, &subtasks, solutions.main(), &mut programs, problem)?;

    let mut groups = Vec::new();
    for (name, subtask) in subtasks.in_order() {
        let own = tests.iter().zip(&problem.cases).filter(|(test, _)| test.sets.contains(name));
        let group = Scoring::Min.group(name, subtask.score, own.map(|(_, case)| case));
        let is_sound = subtask.score == 0.0 || (subtask.score > 0.0 && !group.members.is_empty());
        ensure!(is_sound, "{}: the subtask `{name}` has no cases, or no score", root.display());
        groups.push(group);
    }
    solutions.add_to(package, &programs, &groups, problem)?;
    subtasks::score_by(groups, problem);
    Ok(())
}

/// `graders` is the folder of the graders and the manager.
fn add_rules(
    root: &Path,
    task: &Task,
    graders: &str,
    programs: &PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    let file = root.join("problem.json");
    ensure!(
        (1e-3..=86_400.0).contains(&task.time_limit)
            && (1..=MIB).contains(&task.memory_limit)
            && (1..=MOST_PROCESSES).contains(&task.num_processes.unwrap_or(1)),
        "{}: `time_limit`, `memory_limit` or `num_processes` is out of range",
        file.display()
    );
    problem.name = Problem::stream_file_name(&task.name)
        .with_context(|| format!("{}: `name`", file.display()))?;
    problem.limits.time = Duration::from_secs_f64(task.time_limit);
    problem.limits.memory = task.memory_limit * MIB;

    if task.has_grader.unwrap_or(task.kind != Kind::OutputOnly) {
        let name = task.grader_name.as_deref().unwrap_or("grader");
        let folders = [visible_entries(&root.join(graders))?, vec![root.join(graders)]].concat();
        olympiad::add_graders(&folders, &[name], problem)?;
        let sources = &mut problem.rules.sources;
        ensure!(!sources.drivers.is_empty(), "{} has no {name}.* in {graders}/", root.display());
        sources.languages = Some(sources.drivers.keys().cloned().collect());
    }
    let jury = |name: &str| {
        let path = olympiad::find(programs, root, &[name])?;
        olympiad::jury_program(
            programs,
            &path.with_context(|| format!("{} has no {name}.*", root.display()))?,
        )
    };
    let (rules, communicates) = (&mut problem.rules, task.kind == Kind::Communication);
    if task.has_checker.unwrap_or(!communicates) {
        rules.checkers = vec![jury("checker/checker")?];
    }
    match task.kind {
        Kind::Batch => {}
        Kind::OutputOnly => rules.takes_outputs = true,
        Kind::TwoSteps => (rules.second_run, rules.passes) = (Some(SecondRun::ThroughFile), 2),
        Kind::Communication => {
            let (processes, takes_fifos) =
                (task.num_processes.unwrap_or(1), takes_fifos(task, &rules.sources)?);
            rules.communication = Some(Communication { processes, takes_fifos });
            rules.interactor = Some(jury(&format!("{graders}/manager"))?);
        }
    }
    Ok(())
}

/// Most tasks state it only by an edit to TPS's scripts. But a stub that opens no file must use
/// its standard streams.
fn takes_fifos(task: &Task, sources: &SourceRules) -> Result<bool> {
    if let Some(stated) = &task.user_io {
        return Ok(stated != "std_io");
    }
    let stub = sources.drivers.get("cpp").and_then(|driver| driver.files.last());
    let text = stub.map(|path| read_text(path)).transpose()?.flatten().unwrap_or_default();
    Ok(words(&text).any(|word| word.ends_with("open") || word.ends_with("fstream")))
}

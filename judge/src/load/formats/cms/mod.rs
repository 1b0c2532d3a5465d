//! The Italian format of CMS, with what task-maker adds to it.

mod cases;
mod plan;
mod scores;
mod solutions;
mod working_files;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::olympiad::{self, MOST_PROCESSES};
use super::yaml::Yaml;
use crate::load::files::as_saved;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Holds, Package};
use crate::load::{Settings, graders, subtasks};
use crate::model::{Communication, Limits, MIB, Problem};
use plan::Plan;

const FILE: &str = "task.yaml";
/// task-maker writes the other from this one, and has other defaults for it.
const ORIGINAL: &str = "task.yaml.orig";
const PARTS: [&str; 7] = [FILE, ORIGINAL, "gen", "sol", "check", "cor", "output"];

pub fn recognises(holds: Holds<'_>) -> bool {
    (holds(FILE) || holds(ORIGINAL)) && (holds("gen/") || holds("input/"))
}

pub fn read(package: &Package, _: &Settings, problem: &mut Problem) -> Result<()> {
    let root = &package.root;
    let mut programs = olympiad::start(package, &PARTS, "input", problem)?;
    programs.hide(&root.join("output"));
    problem.trust = programs.trust();
    let is_original = as_saved(&root.join(ORIGINAL)).is_file();
    let yaml = Yaml::read(&root.join(if is_original { ORIGINAL } else { FILE }), keep_empty_files)?;
    read_settings(&yaml, is_original, problem)?;
    olympiad::add_graders(&[root.join("sol")], &graders::NAMES, problem)?;
    add_jury(root, &yaml, is_original, &programs, problem)?;

    let mut plan = Plan::read(root, &programs)?;
    let scoring = scores::read(&yaml, is_original, root, &mut plan)?;
    let main = solutions::main(root, &programs);
    cases::add(package, &plan, main.as_deref(), &mut programs, problem)?;
    let groups = Vec::from_iter(plan.subtasks.iter().map(|subtask| {
        let cases = subtask.cases.iter().map(|&index| &problem.cases[index]);
        scoring.group(&subtask.name, subtask.points, cases)
    }));
    solutions::add(package, &programs, main.as_deref(), &groups, problem)?;
    subtasks::score_by(groups, problem);
    Ok(())
}

/// An `infile` with no value means stdin, and a missing one does not.
fn keep_empty_files(text: String) -> String {
    let line = |line: &str| match line.split('#').next().unwrap_or_default().trim_end() {
        key @ ("infile:" | "outfile:") => format!("{key} ''\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

fn read_settings(yaml: &Yaml, is_original: bool, problem: &mut Problem) -> Result<()> {
    let key = |new, old| if yaml.has(new) { new } else { old };
    if let Some(name) = yaml.text(key("name", "nome_breve"))?.filter(|_| !is_original) {
        problem.name =
            Problem::stream_file_name(&name).map_err(|_| yaml.wrong("name", "a word"))?;
    }
    let truths = [("true", true), ("True", true), ("false", false), ("False", false)];
    problem.rules.takes_outputs = yaml.choice("output_only", &truths)? == Some(true);
    let time = yaml.between(key("time_limit", "timeout"), 1e-3, 86_400.0)?;
    problem.limits.time = time.map_or(Limits::OUTPUT_ONLY, Duration::from_secs_f64);
    let memory = yaml.between(key("memory_limit", "memlimit"), 1.0, MIB as f64)?;
    problem.limits.memory = (memory.unwrap_or(2048.0) * MIB as f64) as u64;

    let file = |key, usual: &str| -> Result<Option<String>> {
        let name = yaml.text(key)?.or((!is_original).then(|| usual.into()));
        let name = name.filter(|name| !name.is_empty());
        let checked = name.map(|name| Problem::stream_file_name(&name)).transpose();
        checked.map_err(|_| yaml.wrong(key, "a plain file name, or empty"))
    };
    (problem.rules.input_file, problem.rules.output_file) =
        (file("infile", "input.txt")?, file("outfile", "output.txt")?);
    Ok(())
}

fn add_jury(
    root: &Path,
    yaml: &Yaml,
    is_original: bool,
    programs: &PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    let (find, rules) = (|names| olympiad::find(programs, root, names), &mut problem.rules);
    ensure!(
        find(&["check/controller", "cor/controller"])?.is_none(),
        "{} has a controller, and task-maker's interactive tasks are not supported",
        root.display()
    );
    if let Some(manager) = find(&["check/manager", "cor/manager"])? {
        let processes = yaml.between("num_processes", 1.0, MOST_PROCESSES as f64)?;
        let takes_fifos = yaml.choice("user_io", &[("fifo_io", true), ("std_io", false)])?;
        rules.communication = Some(Communication {
            processes: processes.unwrap_or(1.0) as usize,
            takes_fifos: takes_fifos.unwrap_or(!is_original && !rules.sources.drivers.is_empty()),
        });
        rules.interactor = Some(olympiad::jury_program(programs, &manager)?);
        (rules.input_file, rules.output_file) = (None, None);
    } else if let Some(checker) = find(&["check/checker", "cor/correttore"])? {
        rules.checkers = vec![olympiad::jury_program(programs, &checker)?];
    }
    Ok(())
}

//! A task in the Italian format of CMS, with its inputs and outputs stored.

use anyhow::Result;

use super::adapter;
use super::jury::{self, Stage};
use super::labels::solutions;
use super::metadata::{self, Statement};
use super::package::{Export, is_sample};
use super::source::graders;
use super::subtasks::{subtasks, with_required_cases};
use super::text::{json, plain_name};
use crate::model::{Case, Comparison, Expectation, MIB, Protocol, Spacing, usage};

pub fn write(export: &mut Export<'_>) -> Result<()> {
    let (problem, limits, statement) =
        (export.problem, export.setup.limits, Statement::read(export)?);
    let rules = &problem.rules;
    statement.add(export, "statement", |language, extension| match language {
        "en" => format!("statement.{extension}"),
        _ => format!("statement.{language}.{extension}"),
    })?;
    if statement.texts.get("en").is_some_and(|it| !it.ends_with(".pdf")) {
        export.omit("a statement in PDF, which this format needs: it is copied as it is");
    }
    metadata::omit_credits(export);
    metadata::add_attachments(export, "att")?;
    for (index, case) in export.cases.clone().into_iter().enumerate() {
        export.add_case(
            case,
            [&format!("input/input{index}.txt"), &format!("output/output{index}.txt")],
        )?;
    }
    let samples = export.cases.iter().enumerate().filter(|(_, case)| is_sample(case));
    let samples = Vec::from_iter(samples.map(|(index, _)| index.to_string())).join(",");
    let mut keys = vec![
        ("name", json(&plain_name(&problem.name))),
        ("title", json(&statement.title(export))),
        ("time_limit", json(&limits.time.as_secs_f64())),
        ("memory_limit", json(&limits.memory.div_ceil(MIB))),
        ("infile", json(&rules.input_file.as_deref().unwrap_or_default())),
        ("outfile", json(&rules.output_file.as_deref().unwrap_or_default())),
        ("output_only", json(&rules.takes_outputs)),
        ("n_input", json(&export.cases.len())),
        ("public_testcases", json(&samples)),
        ("token_mode", "disabled".into()),
        ("score_type", "GroupMin".into()),
        ("score_type_parameters", json(&groups(export))),
    ];
    if rules.interactor.is_some() {
        let (processes, takes_fifos) =
            rules.communication.as_ref().map_or((1, false), |it| (it.processes, it.takes_fifos));
        keys.extend([
            ("num_processes", json(&processes)),
            ("user_io", if takes_fifos { "fifo_io" } else { "std_io" }.into()),
        ]);
    }
    export.add(
        "task.yaml",
        String::from_iter(keys.iter().map(|(key, value)| format!("{key}: {value}\n"))),
    )?;
    if problem.inputs.spec.is_some() || !problem.inputs.validators.is_empty() {
        export.omit("the validators and the spec, which CMS does not run");
        let programs = problem.inputs.validators.iter().map(|it| &it.program.path);
        programs.chain(&problem.inputs.spec).for_each(|path| export.mark_used(path));
    }
    add_jury(export)?;
    add_solutions(export)
}

/// The points of each group, and a pattern of its cases. A sum is a group for each of its cases.
fn groups(export: &mut Export<'_>) -> Vec<(f64, String)> {
    let subtasks = subtasks(export);
    let subtasks = with_required_cases(export, subtasks);
    let pattern = |cases: &[&Case]| {
        let is_inside = |(_, case): &(usize, &&Case)| cases.iter().any(|it| it.name == case.name);
        let numbers = export
            .cases
            .iter()
            .enumerate()
            .filter(is_inside)
            .map(|(index, _)| format!("{index:03}"));
        format!("({})$", Vec::from_iter(numbers).join("|"))
    };
    let groups = subtasks.iter().flat_map(|subtask| {
        let parts = subtask.cases.chunks(if subtask.is_sum { 1 } else { usize::MAX });
        parts.map(|cases| (subtask.worth(), pattern(cases)))
    });
    groups.chain(subtasks.is_empty().then(|| (100.0, ".*".into()))).collect()
}

fn add_jury(export: &mut Export<'_>) -> Result<()> {
    let mut stages = jury::stages(export)?;
    let claims = jury::claims(export, &stages);
    if stages.is_empty() {
        let comparison = jury::for_all_cases(export, "the comparison", jury::comparison_of);
        // CMS compares so by itself.
        if comparison == (Comparison { spacing: Spacing::Words, ..Comparison::LINES }) {
            return Ok(());
        }
        stages.push(Stage::comparing(Some(comparison))?);
    }
    let [stage] = &mut stages[..] else {
        return Err(usage!(
            "{} has several checkers, or an interactor and a checker, and CMS runs one program",
            export.problem.name
        ));
    };
    if stage.role == "interactor" && stage.protocol != Protocol::Cms && export.largest_answer() > 1
    {
        export.omit("the answers, for the interactor: CMS gives a manager only the input");
    }
    if claims.are_made
        && claims.scale.is_none()
        && stage.protocol != Protocol::Cms
        && export.problem.rules.is_scored()
    {
        export.omit("the checker's points: an output that earns some now passes");
    }
    stage.arguments = jury::for_all_cases(export, "what the checker is told", |_, case| {
        case.rules.checker_arguments.clone()
    });
    let source = match stage.protocol {
        Protocol::Cms => stage.source.clone(),
        _ => adapter::required_as_one_source(stage, Protocol::Cms, claims)?,
    };
    source
        .add_beside(export, "check", if stage.role == "checker" { "checker" } else { "manager" })
        .map(drop)
}

fn add_solutions(export: &mut Export<'_>) -> Result<()> {
    for (name, text) in graders(export)?.into_values().flatten() {
        export.add(&format!("sol/{name}"), text)?;
    }
    let mut has_main = false;
    for (solution, source) in solutions(export)? {
        if !source.suits_as_solution(export, &plain_name(&export.problem.name)) {
            continue;
        }
        let is_main = solution.expectation == Expectation::ACCEPTED
            && !std::mem::replace(&mut has_main, true);
        // These names have a meaning here.
        let name = match &*source.name {
            _ if is_main => "solution".into(),
            name @ ("solution" | "soluzione" | "grader" | "stub") => format!("other_{name}"),
            name => name.to_owned(),
        };
        source.add_beside(export, "sol", &name)?;
        if !is_main {
            export.omit("the expected verdicts of all solutions but sol/solution");
        }
    }
    Ok(())
}

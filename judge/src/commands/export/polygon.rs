//! A full Polygon package: `problem.xml`, and every test with its answer.

use std::collections::BTreeSet;

use anyhow::Result;
use html_escape::encode_double_quoted_attribute as escaped;

use super::adapter;
use super::jury::{self, Stage};
use super::labels::{Labelled, labelled};
use super::metadata::{self, Statement};
use super::package::{Export, is_sample};
use super::source::{Source, graders};
use super::subtasks::subtasks;
use super::text::plain_name;
use crate::model::{Case, Protocol, SecondRun, Verdict, usage};

/// The type of a source, by the id of its language.
const TYPES: [(&str, &str); 16] = [
    ("cpp", "cpp.gcc14-64-msys2-g++23"),
    ("c", "c.gcc"),
    ("python", "python.3"),
    ("pypy", "python.pypy3"),
    ("python2", "python.2"),
    ("java", "java21"),
    ("kotlin", "kotlin"),
    ("rust", "rust"),
    ("go", "go"),
    ("csharp", "csharp.mono"),
    ("haskell", "haskell"),
    ("pascal", "pas.fpc"),
    ("d", "d"),
    ("ocaml", "ocaml"),
    ("ruby", "ruby"),
    ("javascript", "js"),
];

pub fn write(export: &mut Export<'_>) -> Result<()> {
    let (rules, statement) = (&export.problem.rules, Statement::read(export)?);
    statement.add(export, "statements/english", |language, extension| match language {
        "en" => format!("problem.{extension}"),
        _ => format!("problem.{language}.{extension}"),
    })?;
    metadata::omit_credits(export);
    let mut resources = BTreeSet::new();
    let (jury, are_percent) = add_jury(export, &mut resources)?;
    let assets = [jury, add_validators(export, &mut resources)?, add_solutions(export)?].concat();
    for (language, files) in graders(export)? {
        for (name, text) in files {
            let path = format!("files/{name}");
            export.add(&path, text)?;
            let (path, family) =
                (escaped(&path), if language == "pascal" { "pas" } else { &language });
            resources.insert(format!(
                r#"<file path="{path}" for-types="{family}.*"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#
            ));
        }
    }
    let [input, output] = [&rules.input_file, &rules.output_file]
        .map(|it| escaped(it.as_deref().unwrap_or_default()));
    let english =
        statement.texts.get("en").and_then(|it| it.rsplit_once('.')).filter(|it| it.1 == "tex");
    let lines = [
        vec![
            r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>"#.into(),
            format!(r#"<problem revision="1" short-name="{}">"#, plain_name(&export.problem.name).to_lowercase().replace('_', "-")),
        ],
        nested("names", vec![format!(r#"<name language="english" value="{}"/>"#, escaped(&statement.title(export)))]),
        nested("statements", Vec::from_iter(english.map(|_| r#"<statement charset="UTF-8" language="english" path="statements/english/problem.tex" type="application/x-tex"/>"#.into()))),
        nested(
            &format!(r#"judging input-file="{input}" output-file="{output}" run-count="{}" treat-points-from-checker-as-percent="{are_percent}""#, rules.passes),
            nested(r#"testset name="tests""#, add_tests(export)?),
        ),
        nested("files", nested("resources", Vec::from_iter(resources))),
        nested("assets", assets),
        vec!["</problem>\n".into()],
    ];
    export.add("problem.xml", lines.concat().join("\n"))
}

fn add_tests(export: &mut Export<'_>) -> Result<Vec<String>> {
    let (subtasks, limits) = (subtasks(export), export.setup.limits);
    let mut tests = Vec::<(&Case, String)>::new();
    if subtasks.is_empty() {
        tests.extend(export.cases.iter().map(|&case| (case, String::new())));
    }
    // A test is in one group, so a case that several subtasks share is written once for each.
    let mut groups = Vec::new();
    for subtask in &subtasks {
        let (name, points) = (&subtask.name, subtask.points);
        let each = format!(r#" group="{name}" points="{}""#, points / subtask.cases.len() as f64);
        tests.extend(subtask.cases.iter().map(|&case| (case, each.clone())));
        let policy = if subtask.is_sum {
            r#"each-test""#.into()
        } else {
            format!(r#"complete-group" points="{points}""#)
        };
        let needed = subtask
            .requires
            .iter()
            .map(|&it| format!(r#"<dependency group="{}"/>"#, subtasks[it].name));
        let head =
            format!(r#"group name="{name}" feedback-policy="complete" points-policy="{policy}"#);
        groups.extend(nested(&head, nested("dependencies", needed.collect())));
    }
    let mut listed = Vec::new();
    for (number, (case, group)) in (1..).zip(&tests) {
        export.add_case(case, [&format!("tests/{number:02}"), &format!("tests/{number:02}.a")])?;
        let sample = if is_sample(case) { r#" sample="true""# } else { "" };
        listed.push(format!(
            r#"<test method="manual" description="{}"{sample}{group}/>"#,
            escaped(&plain_name(&case.name))
        ));
    }
    let settings = vec![
        format!("<time-limit>{}</time-limit>", limits.time.as_millis()),
        format!("<memory-limit>{}</memory-limit>", limits.memory),
        format!("<test-count>{}</test-count>", tests.len()),
        "<input-path-pattern>tests/%02d</input-path-pattern>".into(),
        "<answer-path-pattern>tests/%02d.a</answer-path-pattern>".into(),
    ];
    Ok([settings, nested("tests", listed), nested("groups", groups)].concat())
}

/// Also tells whether the checker's points are a percentage.
fn add_jury(
    export: &mut Export<'_>,
    resources: &mut BTreeSet<String>,
) -> Result<(Vec<String>, bool)> {
    let mut stages = jury::stages(export)?;
    let claims = jury::claims(export, &stages);
    let arguments = jury::for_all_cases(export, "what the checker is told", |_, case| {
        own_arguments(&case.rules.checker_arguments)
    });
    stages.iter_mut().for_each(|stage| stage.arguments = arguments.clone());
    if stages.iter().all(|stage| stage.role != "checker") {
        let comparison = jury::for_all_cases(export, "the comparison", jury::comparison_of);
        let compares = stages
            .first()
            .is_none_or(|it| it.protocol == Protocol::Testlib && export.cases[0].answer.is_some());
        stages.push(Stage::comparing(compares.then_some(comparison))?);
    }
    let (mut assets, mut roles, mut are_percent) = (Vec::new(), BTreeSet::new(), true);
    for stage in &stages {
        if !roles.insert(stage.role) {
            return Err(usage!(
                "{} has several checkers, and Polygon takes one",
                export.problem.name
            ));
        }
        let is_rescaled = claims.are_made && claims.scale.is_some_and(|it| it != 100.0);
        let fits = stage.protocol == Protocol::Testlib
            && stage.arguments.is_empty()
            && !is_rescaled
            && stage.source.is_one_source();
        if claims.are_made && claims.scale.is_none() {
            are_percent &= !fits;
            (stage.protocol == Protocol::Kattis)
                .then(|| export.omit("the checker's partial scores"));
        }
        let source = if fits {
            stage.source.clone()
        } else {
            adapter::required_as_one_source(stage, Protocol::Testlib, claims)?
        };
        let head = if stage.role == "checker" { r#"checker type="testlib""# } else { stage.role };
        let mut lines = vec![add_jury_source(export, &source, stage.role, resources)?];
        let talks_twice = Some(SecondRun::AfterInteractor { is_interactive: true });
        if stage.role == "interactor" && export.problem.rules.second_run == talks_twice {
            lines.push("<runs><run>1</run><run>2</run></runs>".into());
        }
        assets.extend(nested(head, lines));
    }
    Ok((assets, are_percent))
}

fn add_validators(
    export: &mut Export<'_>,
    resources: &mut BTreeSet<String>,
) -> Result<Vec<String>> {
    let mut listed = Vec::new();
    for (stage, arguments) in jury::validators(export)? {
        let stage = Stage { arguments: own_arguments(&arguments[0]), ..stage };
        let source = match stage.protocol {
            _ if arguments.iter().any(|it| own_arguments(it) != stage.arguments) => None,
            Protocol::Testlib if stage.arguments.is_empty() && stage.source.is_one_source() => {
                Some(stage.source.clone())
            }
            _ => adapter::as_one_source(&stage, Protocol::Testlib, Default::default())?,
        };
        let name = &stage.source.name;
        match source {
            Some(source) => listed.extend(nested(
                "validator",
                vec![add_jury_source(export, &source, name, resources)?],
            )),
            None => export.omit(&format!(
                "the validator {name}: it cannot be called as this format calls it"
            )),
        }
    }
    Ok(nested("validators", listed))
}

/// Without those that Polygon gives by itself.
fn own_arguments(arguments: &[String]) -> Vec<String> {
    if arguments.first().is_some_and(|it| it == "--testset") {
        Vec::new()
    } else {
        arguments.into()
    }
}

fn add_jury_source(
    export: &mut Export<'_>,
    source: &Source,
    name: &str,
    resources: &mut BTreeSet<String>,
) -> Result<String> {
    resources.extend(
        source.others().map(|(name, _)| format!(r#"<file path="files/{}"/>"#, escaped(name))),
    );
    Ok(source_element(&source.add_beside(export, "files", name)?, source))
}

fn add_solutions(export: &mut Export<'_>) -> Result<Vec<String>> {
    let (mut listed, mut has_main) = (Vec::new(), false);
    for Labelled { source, verdict, .. } in labelled(export)? {
        if !source.suits_as_solution(export, "solution") {
            continue;
        }
        let tag = match verdict {
            Verdict::Accepted if !std::mem::replace(&mut has_main, true) => "main",
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong-answer",
            Verdict::TimeLimit => "time-limit-exceeded",
            Verdict::MemoryLimit => "memory-limit-exceeded",
            _ => "rejected",
        };
        let element =
            source_element(&source.add_beside(export, "solutions", &source.name)?, &source);
        listed.extend(nested(&format!(r#"solution tag="{tag}""#), vec![element]));
    }
    Ok(nested("solutions", listed))
}

fn source_element(path: &str, source: &Source) -> String {
    let kind =
        TYPES.iter().find(|(id, _)| *id == source.language).map_or(&*source.language, |it| it.1);
    format!(r#"<source path="{}" type="{}"/>"#, escaped(path), escaped(kind))
}

/// The lines of an element. `head` is its name and its attributes; with neither those nor content, it is left out.
fn nested(head: &str, lines: Vec<String>) -> Vec<String> {
    let name = head.split(' ').next().unwrap_or_default();
    if lines.is_empty() {
        return Vec::from_iter((name != head).then(|| format!("<{head}/>")));
    }
    let inner = lines.into_iter().map(|line| format!("  {line}"));
    [format!("<{head}>")].into_iter().chain(inner).chain([format!("</{name}>")]).collect()
}

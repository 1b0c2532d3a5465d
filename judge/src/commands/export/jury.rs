//! Checkers, interactors and validators, made to speak the protocol of another system.
//!
//! The jury's own source is never edited. An adapter starts it with the arguments that it expects,
//! and translates what it says.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::package::Export;
use super::source::Source;
use crate::load;
use crate::model::{
    Case, CaseRules, Comparison, JuryProgram, OrUsage, Program, Protocol, Validator, Worth, usage,
};
use crate::search::{read_spec, read_text};

/// One program of the jury, and how it is called.
#[derive(Clone)]
pub struct Stage {
    pub role: &'static str,
    pub source: Source,
    /// A validator's is Kattis's if it exits with 42, and testlib's if with 0.
    pub protocol: Protocol,
    /// What it gets on every case, after the arguments of its protocol.
    pub arguments: Vec<String>,
}

/// How a jury's partial scores are to be read.
#[derive(Clone, Copy, Default)]
pub struct Claims {
    pub are_made: bool,
    /// The points that stand for a whole pass, if they are the same on every case.
    pub scale: Option<f64>,
}

impl Stage {
    fn of(export: &mut Export<'_>, role: &'static str, jury: &JuryProgram) -> Result<Self> {
        let source = Source::of(export, &jury.program, true)?;
        let name = export.shown(&jury.program.path);
        let source = source
            .ok_or_else(|| usage!("the {role} {name} is no source, so it cannot be exported"))?;
        Ok(Self { role, source, protocol: jury.protocol, arguments: Vec::new() })
    }

    /// A checker that compares as the judge does. With no comparison, it accepts anything.
    pub fn comparing(comparison: Option<Comparison>) -> Result<Self> {
        let text = render(
            include_str!("templates/compare.cpp.j2"),
            context! { comparison => Serde(comparison) },
        )?;
        let source = Source::of_text("cpp", "compare.cpp", text);
        Ok(Self { role: "checker", source, protocol: Protocol::Testlib, arguments: Vec::new() })
    }
}

/// The interactor and the checkers, in the order in which they run.
pub fn stages(export: &mut Export<'_>) -> Result<Vec<Stage>> {
    let rules = &export.problem.rules;
    let is_final = rules.interactor.as_ref().is_some_and(|it| it.protocol != Protocol::Testlib);
    let checkers = rules.checkers.iter().filter(|_| !is_final).map(|it| ("checker", it));
    if export.cases.iter().any(|case| case.rules.only_checker.is_some()) && rules.checkers.len() > 1
    {
        return Err(usage!("cases that choose among several checkers cannot be exported"));
    }
    let all = rules.interactor.iter().map(|it| ("interactor", it)).chain(checkers);
    all.map(|(role, jury)| Stage::of(export, role, jury)).collect()
}

pub fn comparison_of(export: &Export<'_>, case: &Case) -> Comparison {
    case.rules.comparison.unwrap_or(export.problem.rules.comparison)
}

/// For a format that says once for all cases what `of` gives: that of the last case.
pub fn for_all_cases<T: PartialEq>(
    export: &mut Export<'_>,
    what: &str,
    of: impl Fn(&Export<'_>, &Case) -> T,
) -> T {
    let last = of(export, export.cases[export.cases.len() - 1]);
    if export.cases.iter().any(|case| of(export, case) != last) {
        export.omit(&format!("that {what} differs between cases: that of the last case is used"));
    }
    last
}

pub fn claims(export: &Export<'_>, stages: &[Stage]) -> Claims {
    let are_made = stages.iter().any(|stage| match stage.protocol {
        Protocol::Cms => true,
        Protocol::Kattis => {
            stage.source.mentions(&["score"])
                && export.cases.iter().any(|it| full_points(it).is_some())
        }
        _ => stage.source.mentions(&["quitp", "_pc(", "points", "partially correct"]),
    });
    let mut scales =
        export.cases.iter().filter_map(|case| full_points(case)).filter(|&it| it > 0.0);
    Claims { are_made, scale: scales.next().filter(|&first| scales.all(|it| it == first)) }
}

fn full_points(case: &Case) -> Option<f64> {
    match case.rules.worth {
        Worth::Test { claims_are_percent: true, .. } => Some(100.0),
        Worth::Fixed { accepted: points, claimable: true, .. }
        | Worth::UpTo(points)
        | Worth::Test { points, .. } => Some(points),
        Worth::InSubtask => Some(1.0),
        _ => None,
    }
}

/// Each with the arguments that it gets on each case. The spec becomes one too.
pub fn validators(export: &mut Export<'_>) -> Result<Vec<(Stage, Vec<Vec<String>>)>> {
    let (problem, mut found) = (export.problem, Vec::new());
    let (mut programs, role) = (problem.inputs.validators.clone(), "validator");
    if let Some(path) = &problem.inputs.spec {
        let (spec, mut is_strict) = (read_spec(path).or_usage()?, true);
        for case in &export.cases {
            is_strict &=
                read_text(&case.input, u64::MAX)?.is_some_and(|text| is_evenly_spaced(&text));
        }
        if !is_strict {
            export.omit("a check of the spacing of inputs, since some case has spare blanks or no last newline");
        }
        let source = Source::of_text("python", "spec.py", spec.as_validator(is_strict));
        let stage = Stage { role, source, protocol: Protocol::Kattis, arguments: Vec::new() };
        found.push((stage, vec![Vec::new(); export.cases.len()]));
        for filter in spec.filters() {
            let program = load::program(problem, &path.with_file_name(filter)).or_usage()?;
            programs.push(Validator { program, valid_exit_code: 0 });
        }
        export.cover(path);
    }
    for validator @ Validator { program: program @ Program { path, .. }, valid_exit_code } in
        &programs
    {
        let runs =
            export.cases.iter().map(|case| <[_; 1]>::try_from(case.rules.runs_of(path)).ok());
        let runs = runs.map(|run| {
            run.filter(|[words]| !words.iter().any(|it| it == CaseRules::INPUT_FILE))
                .map(|[words]| words)
        });
        match (runs.collect::<Option<Vec<_>>>(), Source::of(export, program, true)?) {
            (Some(arguments), Some(source)) => {
                let is_kattis = *valid_exit_code == 42 || validator.is_grammar();
                let protocol = if is_kattis { Protocol::Kattis } else { Protocol::Testlib };
                found.push((Stage { role, source, protocol, arguments: Vec::new() }, arguments));
            }
            _ => export.omit(&format!(
                "the validator {}: it is no source that reads each input once on stdin",
                export.shown(path)
            )),
        }
    }
    Ok(found)
}

fn is_evenly_spaced(text: &[u8]) -> bool {
    let has_gap =
        text.windows(2).any(|pair| matches!(pair, b"  " | b" \n" | b"\n " | [b'\t' | b'\r', _]));
    !has_gap && text.ends_with(b"\n") && !text.ends_with(b"\n\n") && !text.starts_with(b" ")
}

/// One source for the `outer` protocol. `None` unless the stage is in C++ or Python.
pub fn as_one_source(stage: &Stage, outer: Protocol, claims: Claims) -> Result<Option<Source>> {
    let Source { language, name, files, main } = &stage.source;
    let values = context! { outer => Serde(outer), scale => claims.scale };
    Ok(Some(match &**language {
        "cpp" | "c" => {
            let is_source = |it: &str| it.ends_with(&stage.source.extension());
            // The program may be an earlier export's adapter, whose names must stay its own.
            let is_taken = |layer: &usize| {
                files.keys().any(|name| name.starts_with(&format!("inner_{layer}_")))
            };
            let layer = (1..).take_while(is_taken).count() + 1;
            let renamed = |it: &String| {
                if is_source(it) {
                    format!("inner_{layer}_{}.h", it.replace(['/', '.'], "_"))
                } else {
                    it.clone()
                }
            };
            let sources = Vec::from_iter(files.keys().filter(|it| is_source(it)).map(renamed));
            let values = context! { stage => describe(stage, ""), sources, layer, ..values };
            let text = render(include_str!("templates/adapter.cpp.j2"), values)?;
            let mut source = Source::of_text("cpp", &format!("{name}.cpp"), text);
            source.files.extend(files.iter().map(|(name, text)| (renamed(name), text.clone())));
            source
        }
        "python" | "pypy" => {
            let files = BTreeMap::from_iter(
                files.iter().map(|(name, text)| (name, String::from_utf8_lossy(text))),
            );
            let command = format!("[sys.executable, os.path.join(home, {})]", json(main));
            let values = context! { stages => vec![describe(stage, &command)], files => json(&files), ..values };
            Source::of_text("python", &format!("{name}.py"), render(PYTHON_ADAPTER, values)?)
        }
        _ => return Ok(None),
    }))
}

/// The same, where the problem cannot do without it.
pub fn required_as_one_source(stage: &Stage, outer: Protocol, claims: Claims) -> Result<Source> {
    let Stage { role, source, .. } = stage;
    let reason = || {
        format!(
            "the {role} {} needs an adapter, which this format can have only for C++ and Python 3",
            source.name
        )
    };
    as_one_source(stage, outer, claims)?.with_context(reason).or_usage()
}

const PYTHON_ADAPTER: &str = include_str!("templates/adapter.py.j2");

/// A program of Kattis's protocol with its own `build` and `run`, which may hold any language.
/// `score_file` is where it puts a partial score. `None` if no command builds some stage.
pub fn as_scripts(
    stages: &[Stage],
    claims: Claims,
    score_file: Option<&str>,
) -> Result<Option<Source>> {
    let (mut build, mut files, mut described) =
        ("#!/bin/sh\nset -e\n".to_owned(), BTreeMap::new(), Vec::new());
    for (number, stage @ Stage { source, .. }) in (1..).zip(stages) {
        let Some((compile, run)) = commands(source) else { return Ok(None) };
        let folder = format!("{}{number}", stage.role);
        build += &format!("(cd \"$(dirname \"$0\")/{folder}\" && {compile})\n");
        let word = |word: &String| match word.strip_prefix("./") {
            Some(file) => format!("os.path.join(home, {}, {})", json(&folder), json(&file)),
            None => json(word),
        };
        described.push(describe(
            stage,
            &format!("[{}]", Vec::from_iter(run.iter().map(word)).join(", ")),
        ));
        files.extend(
            source.files.iter().map(|(name, text)| (format!("{folder}/{name}"), text.clone())),
        );
    }
    let values = context! { outer => Serde(Protocol::Kattis), scale => claims.scale, stages => described, score_file };
    let mut source = Source::of_text("scripts", "run", render(PYTHON_ADAPTER, values)?);
    source.files.extend(files.into_iter().chain([("build".into(), build.into())]));
    Ok(Some(Source { name: stages[0].source.name.clone(), ..source }))
}

/// A validator in Rust that exits with 42 where it would have exited with 0. It needs no `build`,
/// which could not count on finding a compiler that rustup has installed.
pub fn rust_validator(source: &Source) -> Option<Source> {
    let text = String::from_utf8(source.text()).ok().filter(|_| source.language == "rust")?;
    let (before, after) = text.rsplit_once("fn main(")?;
    let text =
        format!("{before}fn validate_input({after}{}", include_str!("templates/validator.rs.in"));
    let mut source = source.clone();
    source.files.insert(source.main.clone(), text.into());
    Some(source)
}

/// The shell's command that builds it in its folder, and the words that run it there.
fn commands(source: &Source) -> Option<(String, Vec<String>)> {
    let (main, extension) = (&source.main, source.extension());
    let (quoted, own) = (shlex::try_quote(main).ok()?, format!("./{main}"));
    let (compile, run) = match &*source.language {
        "cpp" => (
            format!(
                "c++ -O2 -std=gnu++17 -o program *{extension} || c++ -O2 -std=gnu++20 -o program *{extension}"
            ),
            vec!["./program"],
        ),
        "c" => ("cc -O2 -o program *.c -lm".into(), vec!["./program"]),
        "rust" => (
            format!(
                "rustc -O --edition=2021 -o program {quoted} || rustc -O --edition=2024 -o program {quoted}"
            ),
            vec!["./program"],
        ),
        "go" => ("go build -o program *.go".into(), vec!["./program"]),
        "java" => (
            "javac -encoding UTF-8 *.java".into(),
            vec!["java", "-cp", "./", main.strip_suffix(".java")?],
        ),
        "python" | "pypy" => ("true".into(), vec!["python3", &own]),
        "python2" => ("true".into(), vec!["python2", &own]),
        "bash" => ("true".into(), vec!["bash", &own]),
        "scripts" => ("{ test ! -f build || ./build; }".into(), vec!["./run"]),
        _ => return None,
    };
    Some((compile, run.into_iter().map(Into::into).collect()))
}

fn describe(stage: &Stage, command: &str) -> Value {
    let arguments = Vec::from_iter(stage.arguments.iter().map(json));
    context! { role => stage.role, protocol => Serde(stage.protocol), command, arguments }
}

/// Python, C++ and YAML all read it.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn render(template: &str, values: Value) -> Result<String> {
    Ok(Environment::new().render_str(template, values)? + "\n")
}

//! A problem's checkers, interactor and validators, as sources with the protocols that they speak.

use anyhow::Result;
use minijinja::context;
use minijinja::value::Serde;

use super::package::Export;
use super::source::Source;
use super::text::render;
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
        export.omit(&format!(
            "the differences between cases in {what}: all are treated like the last case"
        ));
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
        export.mark_used(path);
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

//! `--junit`: a suite for each solution. Its tests are the cases, unless the solution stands or
//! falls as a whole: under `verify` a wrong answer may be just what is expected.

use std::path::Path;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::batch::reason;
use super::difference::diff_lines;
use super::document::Document;
use super::report::Report;
use crate::model::{CaseResult, Event, Judgement, Verdict};

pub struct Junit {
    document: Document,
    totals: Totals,
}

#[derive(Default, Serialize)]
struct Totals {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

#[derive(Serialize)]
struct Test {
    name: String,
    /// The element that says what went wrong.
    element: Option<&'static str>,
    verdict: Verdict,
    message: String,
    details: String,
    seconds: f64,
}

impl Junit {
    pub fn open(path: &Path) -> Result<Box<dyn Report>> {
        let document = Document::new(path, |head| {
            memchr::memmem::find(head, br#"<testsuites name="judge" "#).is_some()
        })?;
        Ok(Box::new(Self { document, totals: Totals::default() }))
    }
}

impl Report for Junit {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        let totals = &mut self.totals;
        match event {
            Event::Result { result, .. } => totals.add(&tests(result)),
            Event::Fault { .. } => {
                (totals.tests, totals.errors) = (totals.tests + 1, totals.errors + 1)
            }
            Event::RunEnded => {
                return self.document.write(
                    include_str!("junit.xml.j2"),
                    context! { totals => Serde(&*totals) },
                    suite,
                );
            }
            _ => {}
        }
        self.document.show(event)
    }
}

impl Totals {
    fn add(&mut self, tests: &[Test]) {
        let with = |element| tests.iter().filter(|test| test.element == Some(element)).count();
        self.tests += tests.len();
        self.failures += with("failure");
        self.errors += with("error");
        self.skipped += with("skipped");
        self.seconds += tests.iter().map(|test| test.seconds).sum::<f64>();
    }
}

fn suite(judgement: &Judgement) -> Value {
    let (tests, mut totals) = (tests(judgement), Totals::default());
    totals.add(&tests);
    let name = format!("{}: {}", judgement.problem, judgement.solution);
    context! { name, totals => Serde(totals), tests => Serde(tests) }
}

fn tests(judgement: &Judgement) -> Vec<Test> {
    let Judgement { verdict, message, expected, cases, .. } = judgement;
    // A grader may pass a solution that failed a case, or the reverse.
    let cases_decide = judgement.succeeded() == judgement.first_failure().is_none();
    if expected.is_none() && message.is_none() && !cases.is_empty() && cases_decide {
        return cases.iter().map(case).collect();
    }
    let first_failure = || judgement.first_failure().map(details);
    vec![Test {
        name: if expected.is_some() { "label" } else { "verdict" }.into(),
        element: match judgement.succeeded() {
            true => (*verdict == Verdict::Ran).then_some("skipped"),
            false => Some(if judgement.jury_broke() { "error" } else { "failure" }),
        },
        verdict: *verdict,
        message: match expected {
            Some(label) => format!("expected {label}"),
            None => reason(judgement),
        },
        details: message.clone().or_else(first_failure).unwrap_or_default(),
        seconds: cases.iter().map(|case| case.wall_ms / 1e3).sum(),
    }]
}

fn case(case: &CaseResult) -> Test {
    let (element, unexplained) = match case.verdict {
        Verdict::Accepted => (None, ""),
        Verdict::Ran => (Some("skipped"), "the case has no answer"),
        Verdict::Skipped => (Some("skipped"), "the case was not run"),
        Verdict::JudgeError => (Some("error"), ""),
        _ => (Some("failure"), ""),
    };
    Test {
        name: case.name.clone(),
        element,
        verdict: case.verdict,
        message: case.reason().unwrap_or(unexplained).to_owned(),
        details: details(case),
        seconds: case.wall_ms / 1e3,
    }
}

/// As on the terminal, but with no colour and no need to fit on a screen.
fn details(case: &CaseResult) -> String {
    let evidence = case.evidence.as_deref().cloned().unwrap_or_default();
    let diff = evidence.difference.iter().flat_map(diff_lines).map(|line| {
        format!(
            "{} {} {}",
            line.number,
            line.sign,
            line.pieces.into_iter().map(|(text, _)| text).collect::<String>()
        )
    });
    let sections = [
        ("input", &*evidence.input),
        ("output", &evidence.output),
        ("dialogue", &evidence.transcript),
        ("stderr", &evidence.stderr),
        ("hint", case.hint.as_deref().unwrap_or_default()),
    ];
    let sections = (sections.into_iter().filter(|(_, text)| !text.is_empty()))
        .map(|(label, text)| format!("{label}:\n{}", text.trim_end()));
    case.message.iter().cloned().chain(diff).chain(sections).collect::<Vec<_>>().join("\n")
}

//! `--html`: one page with no script, which loads nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::difference::{DiffLine, diff_lines};
use super::document::Document;
use super::report::Report;
use crate::model::{Audit, CaseResult, Event, Judgement, Verdict};

pub struct Html {
    document: Document,
    sections: Vec<Section>,
    verdicts: BTreeMap<Verdict, usize>,
    surprises: Option<usize>,
    audits: Vec<Audit>,
}

/// The solutions that had the same problem, cases and limits, and so share columns and an axis.
#[derive(Serialize)]
struct Section {
    problem: String,
    cases: Vec<String>,
    time_limit_ms: f64,
    memory_limit_kib: u64,
    ticks: Vec<(f64, f64)>,
    limit_at: f64,
    /// The folders that all its solutions' names start with.
    prefix: String,
    rows: Vec<usize>,
    failures: Vec<usize>,
}

impl Report for Html {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Result { result, .. } => self.add(result),
            Event::Audit(audit) => self.audits.push(audit.clone()),
            Event::RunEnded => {
                let lone = self.sections.iter_mut().filter(|section| section.rows.len() == 1);
                lone.for_each(|section| section.prefix.clear());
                let context = context! {
                    verdicts => Serde(Vec::from_iter(&self.verdicts)),
                    surprises => Serde(self.surprises),
                    audits => Serde(&self.audits),
                    sections => Serde(&self.sections),
                };
                return self.document.write(include_str!("page.html.j2"), context, row);
            }
            _ => {}
        }
        self.document.show(event)
    }
}

pub fn is_page(head: &[u8]) -> bool {
    memchr::memmem::find(head, b"judge results</title>\n<style>").is_some()
}

impl Html {
    pub fn open(path: &Path) -> Result<Box<dyn Report>> {
        let document = Document::new(path, is_page)?;
        Ok(Box::new(Self {
            document,
            sections: Vec::new(),
            verdicts: BTreeMap::new(),
            surprises: None,
            audits: Vec::new(),
        }))
    }

    fn add(&mut self, judgement: &Judgement) {
        let known = self.sections.iter().rposition(|section| section.fits(judgement));
        let index = known.unwrap_or_else(|| {
            self.sections.push(Section::new(judgement));
            self.sections.len() - 1
        });
        let section = &mut self.sections[index];
        section.prefix = shared_folders(&section.prefix, &judgement.solution);
        section.rows.push(self.document.total());
        let is_plain =
            |case: &CaseResult| matches!(case.verdict, Verdict::Accepted | Verdict::Skipped);
        if judgement.verdict != Verdict::Accepted || !judgement.cases.iter().all(is_plain) {
            section.failures.push(self.document.total());
        }
        *self.verdicts.entry(judgement.verdict).or_default() += 1;
        if let Some(as_expected) = judgement.as_expected {
            *self.surprises.get_or_insert(0) += usize::from(!as_expected);
        }
    }
}

impl Section {
    fn new(judgement: &Judgement) -> Self {
        let axis = Axis::new(judgement.time_limit_ms);
        Self {
            problem: judgement.problem.clone(),
            cases: judgement.cases.iter().map(|case| case.name.clone()).collect(),
            time_limit_ms: judgement.time_limit_ms,
            memory_limit_kib: judgement.memory_limit_kib,
            ticks: axis.ticks(),
            limit_at: axis.percent(judgement.time_limit_ms),
            prefix: judgement.solution.clone(),
            rows: Vec::new(),
            failures: Vec::new(),
        }
    }

    fn fits(&self, judgement: &Judgement) -> bool {
        self.problem == judgement.problem
            && self.time_limit_ms == judgement.time_limit_ms
            && self.memory_limit_kib == judgement.memory_limit_kib
            && self.cases.iter().eq(judgement.cases.iter().map(|case| &case.name))
    }
}

fn shared_folders(one: &str, other: &str) -> String {
    let [one, other] = [one, other].map(|name| name.split_inclusive('/'));
    let shared = one.zip(other).take_while(|(one, other)| one == other && one.ends_with('/'));
    shared.map(|(folder, _)| folder).collect()
}

/// For each case, the number of the case whose entry under "Failures" stands for it. Where a
/// solution fails as labelled, the first case with each verdict stands for the rest.
fn folds(judgement: &Judgement) -> Vec<usize> {
    let mut firsts = BTreeMap::new();
    let first = |(number, case): (usize, &CaseResult)| match judgement.as_expected {
        Some(true) => *firsts.entry(case.verdict).or_insert(number),
        _ => number,
    };
    (1..).zip(&judgement.cases).map(first).collect()
}

/// Logarithmic, because most cases take a thousandth of the limit.
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    fn new(limit_ms: f64) -> Self {
        let high = if limit_ms > 0.0 { 2.0 * limit_ms } else { 20_000.0 };
        Self { low: (high / 100.0).min(0.5), high }
    }

    /// How far along it `millis` lies.
    fn percent(&self, millis: f64) -> f64 {
        let fraction = (millis.max(self.low) / self.low).ln() / (self.high / self.low).ln();
        (fraction.min(1.0) * 1000.0).round() / 10.0
    }

    /// The powers of ten and their places, but none so near the limit that the labels would meet.
    fn ticks(&self) -> Vec<(f64, f64)> {
        let powers = (-1..8).map(|exponent| 10f64.powi(exponent));
        let shown = powers.filter(|&millis| millis > self.low && self.percent(millis) < 80.0);
        shown.map(|millis| (millis, self.percent(millis))).collect()
    }
}

fn row(judgement: &Judgement) -> Value {
    let axis = Axis::new(judgement.time_limit_ms);
    // A dot that would hide behind another is left out, and failures are drawn last.
    let mut taken = BTreeSet::new();
    let mut dots: Vec<(f64, &CaseResult)> =
        (judgement.judged_cases().map(|case| (axis.percent(case.cpu_ms), case)))
            .filter(|(at, case)| taken.insert(((at * 2.0) as u32, case.verdict)))
            .collect();
    dots.sort_by_key(|(_, case)| case.verdict.is_failure());
    let dots = dots.iter().map(|(at, case)| (at, case.verdict, &case.name, case.cpu_ms));
    let diffs: HashMap<&String, Vec<DiffLine>> = (judgement.cases.iter())
        .filter_map(|case| {
            Some((&case.name, diff_lines(case.evidence.as_ref()?.difference.as_ref()?)))
        })
        .collect();
    let (folds, mut alike) = (folds(judgement), vec![Vec::new(); judgement.cases.len()]);
    folds.iter().zip(&judgement.cases).for_each(|(first, case)| alike[first - 1].push(&case.name));
    context! {
        folds => Serde(folds),
        alike => Serde(alike),
        result => Serde(judgement),
        slowest_ms => Serde(judgement.slowest().map(|case| case.cpu_ms)),
        dots => Serde(Vec::from_iter(dots)),
        diffs => Serde(diffs),
    }
}

//! What a stress test found, or what it covered if it found nothing.

use std::io::{IsTerminal, stderr};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use colored::Colorize;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use super::failure::{describe, labelled};
use super::terminal::heading;
use super::{Verbosity, console};
use crate::model::text::{clip, count, excerpt, size, time, visible, visible_line};
use crate::model::{Judgement, Verdict};
use crate::spec::LARGEST;
use crate::workflow::stress::{Coverage, Event, Finding, Outcome, Peak, Stress, Trial, tokens};

/// A longer text is left out of `--json`.
const JSON_TEXT: usize = 64 * 1024;
/// The share of a limit that earns a warning.
const CLOSE: f64 = 0.75;

/// The rate of the search and the progress of shrinking, on stderr if that is a terminal.
pub struct Meter(Option<ProgressBar>);

impl Meter {
    pub fn new(wanted: bool) -> Self {
        Self((wanted && stderr().is_terminal()).then(|| {
            let bar = ProgressBar::new_spinner()
                .with_message("building")
                .with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        }))
    }

    pub fn observe(&self, event: Event) {
        let Some(bar) = &self.0 else { return };
        bar.set_message(match event {
            Event::Ran { runs, elapsed } => rate(runs, elapsed),
            Event::Shrinking { tokens } => {
                format!("found one; shrinking, {} left", count(tokens, "token"))
            }
        });
    }

    pub fn clear(&self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn rate(runs: usize, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    let rate = runs as f64 / seconds.max(1e-6);
    format!(
        "{} in {} ({rate:.*}/s)",
        count(runs, "run"),
        time(seconds * 1e3),
        usize::from(rate < 10.0)
    )
}

pub struct Report<'a> {
    pub stress: &'a Stress<'a>,
    pub outcome: &'a Outcome,
    /// What made the inputs; nothing did for a stored case.
    pub source: Option<String>,
    pub is_max: bool,
    pub saved: Option<&'a Path>,
}

/// The line of `--json`: a judgement, and more.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    judgement: Judgement,
    stress: Details<'a>,
}

#[derive(Serialize)]
struct Details<'a> {
    runs: usize,
    distinct: usize,
    checked: usize,
    search_ms: f64,
    found: Option<Found<'a>>,
    saved: Option<String>,
}

#[derive(Serialize)]
struct Found<'a> {
    seed: Option<u64>,
    size: Option<u64>,
    tokens_before: usize,
    tokens: usize,
    input: Option<&'a str>,
    answer: Option<&'a str>,
    output: Option<&'a str>,
    validated_by: &'a [String],
}

impl Report<'_> {
    /// Its cases are the failure if there is one, and else the slowest and the hungriest run.
    fn judgement(&self) -> Judgement {
        let (Stress { problem, solution, .. }, Outcome { coverage, finding }) =
            (self.stress, self.outcome);
        let mut cases: Vec<_> = match finding {
            Some(finding) => vec![finding.trial.result.clone()],
            None => coverage
                .slowest
                .iter()
                .chain(&coverage.hungriest)
                .map(|peak| peak.result.clone())
                .collect(),
        };
        cases.dedup_by(|a, b| a.name == b.name);
        Judgement {
            verdict: self.outcome.verdict(),
            ..Judgement::new(&problem.name, &solution.name, &problem.limits, cases)
        }
    }

    pub fn json(&self) -> Result<String> {
        fn text(bytes: &[u8]) -> Option<&str> {
            str::from_utf8(bytes).ok().filter(|text| text.len() <= JSON_TEXT)
        }
        let found = self.outcome.finding.as_ref().map(
            |Finding { trial, recipe, first_input, vouchers, .. }| Found {
                seed: recipe.map(|recipe| recipe.seed),
                size: recipe.map(|recipe| recipe.size).filter(|&size| size != LARGEST),
                tokens_before: tokens(first_input),
                tokens: tokens(&trial.input),
                input: text(&trial.input),
                answer: trial.answer.as_deref().and_then(text),
                output: text(&trial.output),
                validated_by: vouchers,
            },
        );
        let Coverage { runs, distinct, checked, elapsed, .. } = self.outcome.coverage;
        let (search_ms, saved) =
            (elapsed.as_micros() as f64 / 1e3, self.saved.map(|path| path.display().to_string()));
        let line = Line {
            judgement: self.judgement(),
            stress: Details { runs, distinct, checked, search_ms, found, saved },
        };
        Ok(serde_json::to_string(&line)? + "\n")
    }

    /// Why "nothing found" means less than it seems to.
    pub fn warnings(&self) -> Vec<String> {
        let (Outcome { coverage, finding: None }, Some(source)) = (self.outcome, &self.source)
        else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        if self.stress.problem.inputs.generator.is_some() && coverage.is_repetitive() {
            let cause = if coverage.seed_is_ignored {
                "; it seems to ignore its first argument, the seed"
            } else {
                ""
            };
            warnings.push(format!(
                "the generator {source} repeats itself: {} in {}{cause}",
                count(coverage.distinct, "distinct input"),
                count(coverage.runs, "run")
            ));
        }
        if let (Some(recipe), Some(reference)) = (coverage.beyond_reference, self.stress.reference)
        {
            warnings.push(format!(
                "the reference {} ran out of time or memory at {recipe}, so {} above size {} could only find crashes and exceeded limits",
                reference.name,
                count(coverage.runs - coverage.checked, "run"),
                coverage.reference_reach()
            ));
        }
        warnings
    }

    pub fn lines(&self, verbosity: Verbosity) -> Vec<String> {
        let (judgement, Outcome { coverage, finding }) = (self.judgement(), self.outcome);
        if verbosity == Verbosity::Quiet {
            let line = |finding: &Finding| {
                format!(
                    "{}  {}  {}",
                    console::verdict(judgement.verdict),
                    visible_line(&judgement.solution),
                    visible_line(&finding.trial.result.name)
                )
            };
            return finding.iter().map(line).collect();
        }
        let mut lines = vec![heading(&judgement)];
        lines.extend(finding.iter().flat_map(|finding| self.finding(finding, verbosity)));
        if self.is_max {
            let limits = &self.stress.problem.limits;
            lines.extend(coverage.slowest.iter().map(|run| {
                peak(
                    "slowest  ",
                    time(run.result.cpu_ms),
                    run.result.cpu_ms / judgement.time_limit_ms,
                    run,
                )
            }));
            lines.extend(coverage.hungriest.iter().map(|run| {
                let bytes = run.result.memory_kib * 1024;
                peak("hungriest", size(bytes), bytes as f64 / limits.memory as f64, run)
            }));
        }
        if let (Some(path), None) = (self.saved, finding) {
            lines.extend(labelled("saved", &path.display().to_string()));
        }
        lines.extend(self.summary());
        lines
    }

    fn finding(&self, finding: &Finding, verbosity: Verbosity) -> Vec<String> {
        let Trial { result, input, answer, output } = &finding.trial;
        let shown = |text: &[u8], lines: usize| {
            let (room, lines) =
                if verbosity == Verbosity::Verbose { (JSON_TEXT, 1000) } else { (4096, lines) };
            let start = excerpt(&visible(&text[..text.len().min(room)]), lines, 0, 100);
            if start.is_empty() { "(nothing)".to_owned() } else { start }
        };
        // Short outputs are shown whole; of long ones, the first difference tells more.
        let is_short = |text: &[u8]| {
            text.len() <= 200 && text.trim_ascii_end().split(|&byte| byte == b'\n').count() <= 3
        };
        let mut result = result.clone();
        let mut sections =
            vec![labelled("input", &shown(input, if input.len() > 2000 { 2 } else { 8 }))];
        if let Some(evidence) = &mut result.evidence {
            evidence.input.clear();
            evidence.output.clear();
            let whole = answer.as_deref().is_none_or(is_short)
                && is_short(output)
                && result.verdict != Verdict::PresentationError;
            if whole || evidence.difference.is_none() {
                evidence.difference = None;
                sections.extend(answer.iter().map(|answer| labelled("answer", &shown(answer, 3))));
                sections.extend(
                    (answer.is_some() || !output.is_empty())
                        .then(|| labelled("output", &shown(output, 3))),
                );
            }
        }
        let mut lines = describe(&result, None);
        let rest = lines.split_off(
            1 + result.message.iter().flat_map(|message| message.lines().skip(1)).count(),
        );
        lines.extend(sections.concat());
        lines.extend(rest);
        lines.extend(labelled("note", &self.provenance(finding)));
        lines.extend(match self.saved {
            Some(path) if answer.is_none() => {
                labelled("saved", &format!("{}, with no answer", path.display()))
            }
            Some(path) => labelled("saved", &format!("{} and its .out", path.display())),
            None => {
                let tests = &self.stress.problem.tests;
                let folder = tests
                    .to_str()
                    .filter(|_| !tests.is_file())
                    .and_then(|folder| shlex::try_quote(folder).ok());
                labelled("keep", &format!("add --save {}", folder.as_deref().unwrap_or("tests")))
            }
        });
        lines
    }

    /// How the input came to be, and on what grounds it is valid.
    fn provenance(
        &self,
        Finding { trial, recipe, first_input, was_cut_short, vouchers }: &Finding,
    ) -> String {
        let (before, after) = (tokens(first_input), tokens(&trial.input));
        let mut length = match count(after, "token") {
            length if before > after => format!("shrunk from {before} to {length}"),
            length if *first_input != trial.input => format!("{length}, simplified"),
            length => length,
        };
        if *was_cut_short {
            length += " when --shrink-budget ran out";
        }
        let needs_reference =
            matches!(trial.result.verdict, Verdict::WrongAnswer | Verdict::PresentationError)
                && self.stress.reference.is_none()
                && self.stress.problem.rules.interactor.is_none();
        match (&vouchers[..], recipe) {
            ([], Some(_)) => format!("{length}; as generated, and not validated"),
            ([], None) => format!("{length}; shrinking needs an input.spec or a validator"),
            _ if needs_reference => format!(
                "{length}; valid by {}\nshrinking a wrong answer further needs --brute",
                vouchers.join(" and ")
            ),
            _ => format!("{length}; valid by {}", vouchers.join(" and ")),
        }
    }

    fn summary(&self) -> Option<String> {
        let Outcome { coverage, finding } = self.outcome;
        let verdict = self.outcome.verdict();
        let Some(source) = &self.source else {
            let why = if verdict == Verdict::Ran {
                "the case has no answer, and no reference gave one"
            } else {
                "the case passes, so there is nothing to shrink"
            };
            return finding.is_none().then(|| format!("  {}  {why}", console::verdict(verdict)));
        };
        let against = match self.stress.reference {
            Some(reference) => format!(" against {}", reference.name),
            None if self.stress.problem.rules.interactor.is_some() || finding.is_some() => {
                String::new()
            }
            None if self.is_max => "; outputs were not checked".to_owned(),
            None => "; outputs were not checked, for want of --brute".to_owned(),
        };
        let runs = rate(coverage.runs, coverage.elapsed);
        let setting = visible_line(format!("from {source}{against}")).dimmed();
        Some(match finding {
            Some(_) => format!("  {runs}   {setting}"),
            None => {
                let sizes = if self.is_max {
                    String::new()
                } else {
                    format!(", up to size {}", coverage.largest_size)
                };
                format!(
                    "  {} in {runs}, {} distinct{sizes}\n  {setting}",
                    "no failure".green().bold(),
                    coverage.distinct
                )
            }
        })
    }
}

fn peak(label: &str, amount: String, share: f64, Peak { input, .. }: &Peak) -> String {
    let percent = format!("{:>3.0}% of the limit", share * 100.0);
    let percent = if share >= CLOSE { percent.yellow() } else { percent.normal() };
    let shapes = if input.shapes.is_empty() {
        String::new()
    } else {
        format!(": {}", clip(&input.shapes.join(", "), 70))
    };
    format!(
        "  {label} {amount:>8}, {percent}   {}",
        visible_line(format!("{}{shapes}", input.recipe)).dimmed()
    )
}

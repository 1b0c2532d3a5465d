//! One solution's result. Success takes two lines.

use std::collections::BTreeMap;

use colored::Colorize;

use super::console::{self, with_short_paths};
use super::failure;
use super::report::Verbosity;
use crate::model::text::{clip, count, excerpt, size, time, visible, visible_line};
use crate::model::{CaseResult, Diagnostic, GroupResult, Judgement, Severity, Verdict, is_within};

/// Unchecked outputs that are shown without `-v`.
const OUTPUTS_SHOWN: usize = 5;
const WARNINGS_SHOWN: usize = 3;

pub fn describe(judgement: &Judgement, again: Option<&str>, verbosity: Verbosity) -> Vec<String> {
    match verbosity {
        Verbosity::Quiet if judgement.verdict == Verdict::Accepted => Vec::new(),
        Verbosity::Quiet => {
            let case = judgement.first_failure().map_or("", |case| &case.name);
            vec![format!(
                "{}  {}  {}",
                console::verdict(judgement.verdict),
                visible_line(&judgement.solution),
                visible_line(case)
            )]
        }
        verbosity => [
            vec![heading(judgement)],
            details(judgement, again, verbosity),
            warnings(judgement, verbosity),
            judgement.notes.iter().map(|text| note(text)).collect(),
            summary(judgement)
                .into_iter()
                .chain(judgement.diagnosis.iter().map(console::diagnosis))
                .collect(),
        ]
        .concat(),
    }
}

/// The compiler's: all of them under `-v`, and otherwise the first few beside a failure.
pub fn warnings(judgement: &Judgement, verbosity: Verbosity) -> Vec<String> {
    if verbosity == Verbosity::Verbose {
        return visible(with_short_paths(&judgement.warnings)).lines().map(Into::into).collect();
    }
    let all = judgement.diagnostics.iter().filter(|found| found.severity == Severity::Warning);
    let mut all = all.filter(|_| judgement.first_failure().is_some());
    let line = |Diagnostic { file, line, message, .. }: &Diagnostic| {
        let place = console::place(file.display(), *line);
        format!("{place} {} {}", "warning:".yellow(), clip(&visible_line(message), 160))
    };
    let mut lines: Vec<String> = all.by_ref().take(WARNINGS_SHOWN).map(line).collect();
    if let more @ 1.. = all.count() {
        lines.push(format!("{}; -v shows all", count(more, "more warning")).dimmed().to_string());
    }
    lines
}

fn note(text: &str) -> String {
    format!("  {} {}", "note:".yellow(), visible_line(with_short_paths(text)))
}

pub fn heading(judgement: &Judgement) -> String {
    let mut limits = console::limits(judgement.time_limit_ms, judgement.memory_limit_kib);
    limits.extend(judgement.debug.then_some(", debug build"));
    limits.extend(judgement.checked_by.iter().map(|name| format!(", {}", visible_line(name))));
    format!(
        "{}  {}  {}",
        visible_line(&judgement.problem).bold(),
        visible_line(&judgement.solution),
        limits.dimmed()
    )
}

/// The first failure in full, and the others by name.
pub fn details(judgement: &Judgement, again: Option<&str>, verbosity: Verbosity) -> Vec<String> {
    if let Some(message) = &judgement.message {
        let head = if verbosity == Verbosity::Verbose { usize::MAX / 2 } else { 18 };
        // At the margin, because editors look for `file:line` there.
        let text = excerpt(&with_short_paths(&visible(message)), head, 1, 300);
        let what = if judgement.verdict == Verdict::CompileError {
            "it does not compile"
        } else {
            "it could not be judged"
        };
        return [format!("  {}  {what}", console::verdict(judgement.verdict))]
            .into_iter()
            .chain(text.lines().map(Into::into))
            .collect();
    }
    let with = |wanted: fn(Verdict) -> bool| {
        judgement.cases.iter().filter(move |case| wanted(case.verdict))
    };
    if verbosity == Verbosity::Verbose {
        let line = |case: &CaseResult| match case.verdict {
            Verdict::Accepted => briefly(case),
            _ => failure::describe(case, again),
        };
        return judgement.judged_cases().flat_map(line).collect();
    }

    let mut failures = with(Verdict::is_failure);
    let first = failures.next();
    let outputs =
        with(|verdict| verdict == Verdict::Ran).take(OUTPUTS_SHOWN).filter(|_| first.is_none());
    let in_full: Vec<&CaseResult> = outputs.chain(first).collect();
    let has_stderr = |case: &&CaseResult| {
        case.evidence.as_ref().is_some_and(|evidence| evidence.stderr_is_whole)
            && !in_full.iter().any(|shown| shown.name == case.name)
    };
    // The failure comes last, so that it stays on the screen.
    let mut lines: Vec<String> =
        judgement.cases.iter().filter(has_stderr).flat_map(briefly).collect();
    lines.extend(in_full.iter().flat_map(|case| failure::describe(case, again)));
    let Some(first) = first else {
        let closest = with(|verdict| verdict == Verdict::Accepted)
            .filter(|case| case.hint.is_some())
            .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
        let warning = closest.map(|case| {
            format!(
                "  {} {} {}",
                "warning:".yellow(),
                visible_line(&case.name),
                visible_line(case.hint.as_deref().unwrap_or_default())
            )
        });
        return lines.into_iter().chain(warning).collect();
    };
    let others: Vec<String> = failures
        .take(20)
        .map(|case| format!("{} {}", case.verdict, visible_line(&case.name)))
        .collect();
    if !others.is_empty() {
        lines.push(format!("  {} {}", "also:".dimmed(), clip(&others.join(", "), 70)));
    }
    // A broken jury needs its own explanation, even after a failure that decided the verdict.
    let broken =
        with(|verdict| verdict == Verdict::JudgeError).filter(|case| case.name != first.name);
    lines.extend(broken.flat_map(|case| failure::describe(case, again)));
    lines
}

fn summary(judgement: &Judgement) -> Option<String> {
    let slowest = judgement.slowest()?;
    let mut verdicts = BTreeMap::new();
    judgement.cases.iter().for_each(|case| *verdicts.entry(case.verdict).or_default() += 1);
    let peak = judgement.cases.iter().map(|case| case.memory_kib).max()?.saturating_mul(1024);
    let score = score(judgement).map(|score| format!("   {score}")).unwrap_or_default();
    let measures = format!(
        "slowest {} ({})   peak {}",
        time(slowest.cpu_ms),
        visible_line(&slowest.name),
        size(peak)
    );
    Some(format!("{}  {}{score}   {}", groups(judgement), tally(&verdicts), measures.dimmed()))
}

/// The problem's score, or else the points that a checker gave although the problem has no scores.
pub fn score(judgement: &Judgement) -> Option<String> {
    let Some(score) = judgement.score else {
        let points = judgement.cases.iter().filter_map(|case| case.score).reduce(|a, b| a + b)?;
        return Some(format!("points {}", (points * 1e6).round() / 1e6));
    };
    let most = judgement.groups.first().and_then(|whole| whole.max_score);
    Some(format!("score {score}{}", most.map(|most| format!(" of {most}")).unwrap_or_default()))
}

/// A line for each of the smallest groups that can score.
fn groups(judgement: &Judgement) -> String {
    let all = &judgement.groups;
    let is_smallest =
        |name: &str| !all.iter().any(|inner| inner.name != name && is_within(&inner.name, name));
    let shown = all.iter().filter(|group| is_smallest(&group.name) && group.max_score != Some(0.0));
    let lines: Vec<String> = shown
        .map(|GroupResult { name, verdict, score, max_score }| {
            let most = max_score.map(|most| format!(" of {most}")).unwrap_or_default();
            format!("    {:4}  {}  {score}{most}\n", console::verdict(*verdict), visible_line(name))
        })
        .collect();
    if lines.len() > 1 { lines.concat() } else { String::new() }
}

/// A case on one line, and below it what else the solution said.
fn briefly(case: &CaseResult) -> Vec<String> {
    let remarks = case
        .hint
        .iter()
        .chain(&case.message)
        .map(|text| format!("  {}", clip(&visible_line(text), 80)));
    let usage = console::limits(case.cpu_ms, case.memory_kib) + &remarks.collect::<String>();
    let line = format!(
        "  {}  {}  {}",
        console::verdict(case.verdict),
        visible_line(&case.name),
        usage.dimmed()
    );
    [line]
        .into_iter()
        .chain(case.evidence.as_deref().into_iter().flat_map(failure::remarks))
        .collect()
}

pub fn tally(counts: &BTreeMap<Verdict, usize>) -> String {
    let each = counts.iter().map(|(&verdict, number)| {
        console::paint(verdict, &format!("{number} {verdict}")).bold().to_string()
    });
    each.collect::<Vec<_>>().join(", ")
}

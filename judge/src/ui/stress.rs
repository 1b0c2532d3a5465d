//! What a stress test found, or what it covered if it found nothing.

use colored::Colorize;

use super::console;
use super::details::{heading, warnings};
use super::failure::{self, labelled};
use super::report::Verbosity;
use crate::model::text::{clip, excerpt, size, time, visible, visible_line};
use crate::model::{
    CaseResult, Counterexample, Judgement, Peak, Rate, SelfCheck, StressResult, Verdict,
};

/// The fraction of a limit that earns a warning.
const CLOSE: f64 = 0.75;

pub fn describe(result: &Judgement, stress: &StressResult, verbosity: Verbosity) -> Vec<String> {
    let mut lines = vec![heading(result)];
    if let Some((found, case)) = stress.found.as_ref().zip(result.first_failure()) {
        lines.extend(counterexample(found, case, verbosity));
        lines.extend(match &stress.saved {
            Some(path) if found.has_answer => labelled("saved", &format!("{path} and its .out")),
            Some(path) => labelled("saved", &format!("{path}, with no answer")),
            None => {
                labelled("keep", &format!("add --save {}", crate::sys::shell::quote(&stress.tests)))
            }
        });
    }
    if let Some([slowest, hungriest]) = &stress.peaks {
        lines.push(peak(
            "slowest",
            time(slowest.cpu_ms),
            slowest.cpu_ms / result.time_limit_ms,
            slowest,
        ));
        let fraction = hungriest.memory_kib as f64 / result.memory_limit_kib as f64;
        lines.push(peak("most memory", size(hungriest.memory_kib * 1024), fraction, hungriest));
    }
    lines.extend(
        stress
            .saved
            .iter()
            .filter(|_| stress.found.is_none())
            .flat_map(|path| labelled("saved", path)),
    );
    lines.extend(warnings(result, verbosity));
    lines.extend(summary(result.verdict, stress));
    lines
}

pub fn counterexample(
    found: &Counterexample,
    case: &CaseResult,
    verbosity: Verbosity,
) -> Vec<String> {
    let shown = |text: &str, lines: usize| {
        let start = excerpt(
            &visible(text),
            if verbosity == Verbosity::Verbose { 1000 } else { lines },
            0,
            100,
        );
        if start.is_empty() { "(nothing)".to_owned() } else { start }
    };
    // Short outputs are shown whole; of long ones, the first difference tells more.
    let is_short = |text: &Option<String>| {
        text.as_ref().is_some_and(|text| text.len() <= 200 && text.trim_end().lines().count() <= 3)
    };
    let input = found.input.as_deref().or(found.input_start.as_deref()).unwrap_or_default();
    let (mut case, mut sections) =
        (case.clone(), labelled("input", &shown(input, if input.len() > 2000 { 2 } else { 8 })));
    if let Some(evidence) = &mut case.evidence {
        let whole = (!found.has_answer || is_short(&found.answer))
            && is_short(&found.output)
            && case.verdict != Verdict::PresentationError;
        let start = std::mem::take(&mut evidence.output);
        evidence.input.clear();
        (evidence.rows, evidence.test) = Default::default();
        if whole || evidence.difference.is_none() {
            evidence.difference = None;
            let output = found.output.as_deref().unwrap_or(&start);
            sections.extend(
                found.answer.iter().flat_map(|answer| labelled("answer", &shown(answer, 3))),
            );
            if found.has_answer || !output.is_empty() {
                sections.extend(labelled("output", &shown(output, 3)));
            }
        }
    }
    let mut lines = failure::describe(&case, None);
    let message_end = case.message.as_ref().map_or(1, |message| message.lines().count().max(1));
    lines.splice(message_end..message_end, sections);
    lines.extend(labelled("note", &found.note));
    if !found.guesses.is_empty() {
        let guesses = visible(found.guesses.join("\n- "));
        lines.extend(labelled("check", &format!("the input rests on guesses:\n- {guesses}")));
    }
    lines
}

fn summary(verdict: Verdict, stress: &StressResult) -> Option<String> {
    let (is_found, is_max) = (stress.found.is_some(), stress.peaks.is_some());
    let Some(generator) = &stress.generator else {
        let why = match verdict {
            Verdict::Ran => "the case has no answer, and no reference gave one",
            _ => "the case passes, so there is nothing to shrink",
        };
        return (!is_found).then(|| format!("  {}  {why}", console::verdict(verdict)));
    };
    let against = match &stress.reference {
        Some(reference) => format!(" against {reference}"),
        None if stress.checked > 0 || is_found => String::new(),
        None if is_max => "; outputs were not checked".to_owned(),
        None => "; outputs were not checked, for want of --brute".to_owned(),
    };
    let (runs, setting) = (
        Rate(stress.runs, stress.search_ms),
        visible_line(format!("from {generator}{against}")).dimmed(),
    );
    let sizes = match (is_max, stress.reached_bounds) {
        (true, _) => String::new(),
        (false, true) => ", up to the largest".to_owned(),
        (false, false) => format!(", up to size {}", stress.largest_size),
    };
    let checks = Vec::from_iter(stress.self_checks.iter().map(|check| match check {
        SelfCheck::Sanitizers => "with sanitizers",
        SelfCheck::Builds => "without optimisation",
        SelfCheck::Runs => "twice",
        SelfCheck::Tests => "on a test alone",
    }));
    let checks = match checks.join(", ") {
        ways if ways.is_empty() => ways,
        ways => format!("\n  {}", format!("it also ran {ways}").dimmed()),
    };
    Some(match is_found {
        true => format!("  {runs}   {setting}"),
        false => format!(
            "  {} in {runs}, {} distinct{sizes}\n  {setting}{checks}",
            "no failure".green().bold(),
            stress.distinct
        ),
    })
}

fn peak(label: &str, amount: String, fraction: f64, Peak { case, shapes, .. }: &Peak) -> String {
    let percent = format!("{:>3.0}% of the limit", fraction * 100.0);
    let percent = if fraction >= CLOSE { percent.yellow() } else { percent.normal() };
    let shapes = if shapes.is_empty() {
        String::new()
    } else {
        format!(": {}", clip(&shapes.join(", "), 70))
    };
    format!(
        "  {label:11} {amount:>8}, {percent}   {}",
        visible_line(format!("{case}{shapes}")).dimmed()
    )
}

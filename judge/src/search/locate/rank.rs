//! Weighs what is known of each line.

use std::collections::BTreeMap;

use super::candidate::{Candidate, is_clue};
use super::effect::Effect;
use super::rounds::Observations;
use crate::model::text::count;
use crate::model::{Diagnostic, Severity, Suspect};
use crate::search::code::{Code, Role};
use crate::search::samples::{Sample, suspicion};

const MOST_SUSPECTS: usize = 5;

/// The weights of the clues. That of an edit that mends everything is about 1.
const CONFIRMED: f64 = 10.0;
const CRASH: f64 = 0.6;
const WARNING: f64 = 0.25;
const COVERAGE: f64 = 0.5;

/// Coverage and edits say no more than a guess would, if they do not reach these.
const LEAST_MERIT: f64 = 0.1;
const MOST_PASSING_SHARE: f64 = 0.75;

struct Clue {
    line: u32,
    weight: f64,
    /// One without a reason is too weak to make its line a suspect, and only adds to others.
    reason: Option<String>,
}

/// The likeliest first. `diagnostics` are what compilers and crashes have said about the `file`.
pub fn suspects(
    file: &str,
    code: &Code,
    seen: &Observations,
    diagnostics: &[Diagnostic],
) -> Vec<Suspect> {
    let edits =
        seen.candidates.iter().filter(|it| it.effect.mended > 0).map(|it| of_edit(code, it));
    let sites = (0..code.sites.len()).filter(|&site| code.sites[site].role != Role::Constant);
    let kinds: [Vec<Clue>; 3] = [
        edits.collect(),
        diagnostics.iter().filter(|it| is_clue(it)).map(of_diagnostic).collect(),
        sites.map(|site| of_coverage(code, &seen.samples, site)).collect(),
    ];
    let mut lines = BTreeMap::<u32, Vec<Clue>>::new();
    for mut clues in kinds {
        clues.sort_by(|a, b| a.line.cmp(&b.line).then(b.weight.total_cmp(&a.weight)));
        clues.dedup_by_key(|clue| clue.line);
        clues.into_iter().for_each(|clue| lines.entry(clue.line).or_default().push(clue));
    }
    let weight = |clues: &[Clue]| clues.iter().map(|clue| clue.weight).sum::<f64>();
    let mut lines = Vec::from_iter(lines);
    lines.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
    let suspect = |(line, clues): (u32, Vec<Clue>)| {
        let source = code.text.split(|&byte| byte == b'\n').nth(line.checked_sub(1)? as usize)?;
        let mut confirmed = seen.candidates.iter().filter(|it| it.confirmation.is_some());
        let remedy = confirmed.find(|candidate| candidate.edit.line(code) == line);
        Some(Suspect {
            file: file.into(),
            line,
            source: String::from_utf8_lossy(source).trim().into(),
            reason: clues.into_iter().find_map(|clue| clue.reason)?,
            edit: remedy.map(|it| it.edit.diff(file, code)),
            passed: remedy.and_then(|remedy| remedy.confirmation),
        })
    };
    lines.into_iter().filter_map(suspect).take(MOST_SUSPECTS).collect()
}

fn of_edit(code: &Code, candidate: &Candidate) -> Clue {
    let (effect @ Effect { mended, unmended, broken, .. }, line) =
        (candidate.effect, candidate.edit.line(code));
    if let Some(passed) = candidate.confirmation {
        let stress = match passed.stress_runs {
            0 => "; there was no stress test".into(),
            runs => format!(" and {}", count(runs, "generated input")),
        };
        let reason = match passed.cases + passed.stress_runs {
            0 => "with this edit it runs to its end, but no output was checked".into(),
            _ => format!("with this edit it passes {}{stress}", count(passed.cases, "case")),
        };
        return Clue { line, weight: CONFIRMED + candidate.priority, reason: Some(reason) };
    }
    let reason = format!(
        "an edit here mends {mended} of {} tried, and breaks {}",
        count(mended + unmended, "failing case"),
        if broken == 0 { "none" } else { "some that pass" }
    );
    let weight = effect.merit() * candidate.edit.likelihood.powf(0.1);
    Clue { line, weight, reason: (weight >= LEAST_MERIT).then_some(reason) }
}

fn of_diagnostic(Diagnostic { line, severity, message, .. }: &Diagnostic) -> Clue {
    match severity {
        Severity::Error => Clue { line: *line, weight: CRASH, reason: Some(message.clone()) },
        Severity::Warning => Clue {
            line: *line,
            weight: WARNING,
            reason: Some(format!("the compiler warns: {message}")),
        },
    }
}

fn of_coverage(code: &Code, samples: &[Sample], site: usize) -> Clue {
    let [(failing, all_failing), (passing, all_passing)] = [true, false].map(|fails| {
        let kind = samples.iter().filter(|sample| sample.fails == fails);
        (kind.clone().filter(|sample| sample.reaches(site)).count(), kind.count())
    });
    let tells =
        ((passing * all_failing) as f64) < MOST_PASSING_SHARE * (failing * all_passing) as f64;
    let reason = format!(
        "reached by {failing} of {}, and by {passing} of {all_passing} that pass",
        count(all_failing, "failing case")
    );
    let (line, weight) =
        (code.line(code.sites[site].bytes.start), COVERAGE * suspicion(samples, site));
    Clue { line, weight, reason: tells.then_some(reason) }
}

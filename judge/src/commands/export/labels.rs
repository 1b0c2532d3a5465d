//! The solutions, each with the one verdict that a package can say of it.

use anyhow::Result;

use super::package::Export;
use super::source::Source;
use crate::engine::{Setup, StopAfter, Task};
use crate::model::{Expectation, Judgement, Solution, Verdict};

pub struct Labelled {
    pub source: Source,
    /// The first failure. It is `PartlyCorrect` if only some points are lost.
    pub verdict: Verdict,
    /// Known if it falls short on a problem that has scores.
    pub score: Option<f64>,
}

/// A problem's own solutions, or else the one that was named.
pub fn solutions<'a>(export: &mut Export<'a>) -> Result<Vec<(&'a Solution, Source)>> {
    let (own, mut found) = (&export.problem.solutions, Vec::new());
    for solution in if own.is_empty() { &export.prepared.target.solutions } else { own } {
        let (program, name) = (&solution.program, export.shown(&solution.program.path));
        export.mark_used(&program.path);
        match Source::of(export, program, false)? {
            _ if program.signature.is_some() => {
                export.omit(&format!("{name}: it is a class, and no program"))
            }
            None => export.omit(&format!("{name}: it is no source")),
            Some(source) => found.push((solution, source)),
        }
    }
    Ok(found)
}

/// One whose label allows several verdicts is judged, to see which it gets.
pub fn labelled(export: &mut Export<'_>) -> Result<Vec<Labelled>> {
    let mut all = Vec::new();
    for (solution, source) in solutions(export)? {
        let name = export.shown(&solution.program.path);
        let (verdict, score) = match stated(&solution.expectation) {
            Some(verdict) if verdict == Verdict::Accepted || !export.problem.rules.is_scored() => {
                (verdict, None)
            }
            _ if !export.prepared.labelled.iter().any(|it| it.name == solution.name)
                && !export.problem.solutions.is_empty() =>
            {
                export.omit(&format!("{name}: it cannot run here, so its verdict is unknown"));
                continue;
            }
            _ => outcome(export, &judge(export, solution)?),
        };
        if matches!(&solution.expectation, Expectation::Label(it) if it.rules.iter().any(|rule| rule.scope.is_some() || rule.message.is_some()))
        {
            export.omit("what solutions are expected to get on single groups and cases");
        }
        match verdict {
            Verdict::CompileError | Verdict::JudgeError => {
                export.omit(&format!("{name}: it gets {verdict}"))
            }
            _ => all.push(Labelled { source, verdict, score }),
        }
    }
    Ok(all)
}

fn stated(expectation: &Expectation) -> Option<Verdict> {
    match expectation {
        Expectation::Verdict(verdict) => Some(*verdict),
        // With no score, the legacy folders of ICPC speak of the verdict as a whole.
        Expectation::Label(label) if label.either => label.overall.first().copied(),
        _ => None,
    }
}

fn judge(export: &Export<'_>, solution: &Solution) -> Result<Judgement> {
    let is_scored = export.problem.rules.is_scored();
    let stop_after = if is_scored { StopAfter::Nothing } else { StopAfter::FirstFailure };
    let task = Task::new(
        &export.prepared.target.problem,
        solution,
        Setup { stop_after, ..export.setup.clone() },
    );
    export.engine.events.progress(&format!("judging {}, to label it", solution.name));
    export.engine.silent().judge(&task)
}

fn outcome(export: &Export<'_>, judgement: &Judgement) -> (Verdict, Option<f64>) {
    let most = export.problem.rules.grading.as_ref().map_or(f64::INFINITY, |it| it.root.range.1);
    let score = judgement.score.filter(|score| most - score > 1e-6);
    let first = judgement.cases.iter().map(|case| case.verdict).find(|it| it.is_failure());
    match first.unwrap_or(judgement.verdict) {
        Verdict::Accepted if score.is_some() && most.is_finite() => (Verdict::PartlyCorrect, score),
        Verdict::Accepted => (Verdict::Accepted, None),
        verdict => (verdict, score),
    }
}

//! Accepted solutions that pass only by luck.

use std::time::Duration;

use anyhow::Result;

use super::auditor::{Auditor, Conclusion, conclude, plain};
use super::checker;
use crate::build::STACK_OVERFLOW;
use crate::engine::{Mode, Setup, StopAfter, Task};
use crate::model::AuditOutcome::{Failed, Skipped, Warning};
use crate::model::text::{count, excerpt};
use crate::model::{CaseResult, Diagnostic, Expectation, Judgement, Verdict};
use crate::search::{Search, Sizes, Stress};

/// For each pair of solutions. `judge stress` goes on for longer.
const BUDGET: Duration = Duration::from_secs(3);
const RUNS: usize = 200;
/// Slow programs get more time, because fewer inputs than this say nothing.
const FEWEST_RUNS: usize = 20;
const LONG_BUDGET: Duration = Duration::from_secs(30);
const SIZE: u64 = 100;

pub fn under_sanitizers(audit: &Auditor<'_>) -> Result<Conclusion> {
    let (mut found, mut unfinished, mut ran) = (Vec::new(), Vec::new(), 0);
    for mut task in audit.accepted().into_iter().filter_map(Task::checked) {
        let name = audit.name(&task);
        audit.tell(&format!("{name} under sanitizers"));
        task.setup.stop_after = StopAfter::FirstFailure;
        let result = (audit.judge)(&task)?;
        let failed = result.first_failure();
        let crash = failed.and_then(|case| case.evidence.as_ref()?.crash.as_ref());
        // Such a build needs more time, memory and stack than the real one.
        let is_real = |case: &&CaseResult| {
            let causes = [case.message.as_deref(), crash.map(|it| &*it.message)];
            case.verdict == Verdict::RuntimeError && !causes.contains(&Some(STACK_OVERFLOW))
        };
        match (failed.filter(is_real), crash) {
            (Some(case), Some(Diagnostic { file, line, message, .. })) => {
                let file = file.file_name().unwrap_or_default().display();
                found.push(format!("{name} on {}: {file}:{line}: {message}", case.name))
            }
            (Some(case), None) => found.push(format!(
                "{name} on {}: {}",
                case.name,
                excerpt(&case.explanation(), 3, 0, 200)
            )),
            (None, _) if result.verdict.is_failure() => {
                let place = failed.map(|case| format!(" on {}", case.name)).unwrap_or_default();
                unfinished.push(format!(
                    "{name} was not checked to the end: that build gets {}{place}",
                    result.verdict
                ))
            }
            (None, _) => {}
        }
        ran += 1;
    }
    if ran == 0 {
        return Ok(plain(Skipped, "no accepted solution is in a language that has them"));
    }
    let all = count(ran, "accepted solution");
    let summary = format!("they find a bug in {} of {all}", found.len());
    let mut conclusion = conclude(format!("they find no bug in {all}"), Warning, summary, found);
    conclusion.iter_mut().for_each(|(.., details)| details.append(&mut unfinished));
    Ok(conclusion)
}

pub fn on_generated_inputs(audit: &Auditor<'_>) -> Result<Conclusion> {
    let (sources, accepted) = (audit.inputs, audit.accepted());
    let is_stated = sources.generator.is_some() || sources.spec.is_some();
    // Only a validator makes up for a spec that is a guess, and only if an input is all of a case.
    let can_guess = sources.inferred.is_some()
        && !sources.validators.is_empty()
        && !checker::is_in_dialogue(&audit.problem.rules);
    if !is_stated && !can_guess {
        return Ok(plain(Skipped, "there is no generator or spec to make valid inputs with"));
    }
    let is_brute = |task: &&Task| task.solution.expectation == Expectation::RightOrTooSlow;
    let brute = audit.results.iter().map(|(task, _)| task).find(is_brute);
    let (Some(&first), Some(second)) = (accepted.first(), brute.or(accepted.get(1).copied()))
    else {
        return Ok(plain(Skipped, "it takes two solutions that are meant to be right"));
    };
    let pairs =
        [(first, second)].into_iter().chain(accepted[1..].iter().map(|&other| (other, first)));
    let (mut found, mut runs) = (Vec::new(), Vec::new());
    for (task, reference) in pairs {
        let names = [task, reference].map(|task| audit.name(task));
        audit.tell(&names.join(" against "));
        let result = compare(audit, task, reference)?;
        let Some(stress) = &result.stress else { continue };
        runs.push(stress.checked);
        if let Some((case, input)) = result.first_failure().zip(stress.found.as_ref()) {
            let [name, other] = names;
            let input = input.input.as_ref().or(input.input_start.as_ref());
            let (why, input) =
                (case.message.as_deref().unwrap_or_default(), input.map_or("", |it| it));
            let (why, input) = (excerpt(why, 1, 0, 200), excerpt(input, 8, 0, 100));
            let text =
                format!("{name} gets {} against {other}: {why}\nthe input:\n{input}", case.verdict);
            found.push((
                text,
                case.verdict.is_wrong_output() || case.verdict == Verdict::RuntimeError,
            ));
        }
    }
    let (fewest, solutions) =
        (runs.into_iter().min().unwrap_or(0), accepted.len() + usize::from(brute.is_some()));
    if fewest == 0 && found.is_empty() {
        return Ok(plain(Skipped, "no input that was made could be compared"));
    }
    // A validator may let an input pass that the statement forbids.
    let outcome =
        if is_stated && found.iter().any(|(_, is_sure)| *is_sure) { Failed } else { Warning };
    let passed = format!(
        "{solutions} solutions agree, each on at least {}",
        count(fewest, "generated input")
    );
    let summary = format!(
        "solutions disagree on {}",
        if is_stated { "a generated input" } else { "an input that the validator accepts" }
    );
    Ok(conclude(passed, outcome, summary, found.into_iter().map(|(text, _)| text).collect()))
}

fn compare(audit: &Auditor<'_>, task: &Task, reference: &Task) -> Result<Judgement> {
    let with =
        |task: &Task, mode| Task { setup: Setup { mode, ..task.setup.clone() }, ..task.clone() };
    let (task, reference) = (with(task, Mode::Judge), with(reference, Mode::ByAnswer));
    let engine = audit.engine.silent();
    let stress = Stress {
        // An interactor judges by itself.
        reference: Some(&reference).filter(|_| audit.problem.rules.interactor.is_none()),
        shrink_budget: BUDGET,
        ..Stress::new(&engine, &task, audit.inputs)
    };
    let search = |runs, budget| {
        let (sizes, runs, budget) = (Sizes::Growing(SIZE), Some(runs), Some(budget));
        anyhow::Ok(
            stress.search(&Search { seed: 1, sizes, runs, budget, unaided: None })?.judgement,
        )
    };
    let result = search(RUNS, BUDGET)?;
    match result.stress.as_ref().is_some_and(|it| it.found.is_none() && it.runs < FEWEST_RUNS) {
        true => search(FEWEST_RUNS, LONG_BUDGET),
        false => Ok(result),
    }
}

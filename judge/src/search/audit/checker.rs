//! Whether the checker takes the jury's answers, and refuses outputs that are spoilt.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::auditor::{Auditor, Conclusion, conclude, plain};
use super::damage::{self, HUGE};
use crate::check::{Content, Feedback, Opinion};
use crate::engine::{Programs, Worker};
use crate::model::AuditOutcome::{Failed, Skipped, Warning};
use crate::model::text::count;
use crate::model::{Case, Data, Protocol, Rules};

const CASES: usize = 8;

pub fn on_answers(audit: &Auditor<'_>) -> Result<Conclusion> {
    let rules = &audit.problem.rules;
    if is_in_dialogue(rules) {
        return Ok(plain(Skipped, "only a solution can talk to the jury's program"));
    } else if rules.checkers.is_empty() {
        return Ok(None);
    }
    let with_answer =
        audit.setup.cases.iter().filter_map(|case| Some((case, case.answer.clone()?)));
    let trials = Vec::from_iter(with_answer);
    let rejected = trials.iter().zip(opinions(audit, &trials)?).filter_map(|((case, _), said)| {
        said.filter(|said| !said.accepts()).map(|said| format!("{}: {}", case.name, message(&said)))
    });
    let (rejected, all) = (Vec::from_iter(rejected), count(trials.len(), "answer"));
    // That format lets an answer be a hint for the checker, and no output.
    let outcome = if rules.checkers[0].protocol == Protocol::Kattis { Warning } else { Failed };
    let summary = format!("it rejects {} of the jury's {all}", rejected.len());
    Ok(conclude(format!("it accepts the jury's {all}"), outcome, summary, rejected))
}

pub fn on_damaged_outputs(audit: &Auditor<'_>) -> Result<Conclusion> {
    if is_in_dialogue(&audit.problem.rules) || audit.problem.rules.checkers.is_empty() {
        return Ok(None);
    }
    // Each with whether no problem could take it for right.
    let mut damages = Vec::new();
    for (case, answer) in damage::chosen(&audit.setup.cases, |case| case.answer.as_ref(), CASES)? {
        let has_words = !answer.trim_ascii().is_empty();
        let empty = Vec::from_iter(has_words.then(|| ("an empty output".into(), Vec::new())));
        let numbers = damage::with_numbers(&answer, &[HUGE, "-2000000000", "2000000000", "nan"]);
        let kinds = [
            (damage::garbage(), true),
            (empty, true),
            (damage::cut_and_extended(&answer), false),
            (numbers, false),
        ];
        for (damaged, is_sure) in kinds {
            damages.extend(
                damaged.into_iter().filter(|it| it.1 != answer).map(|it| (case, it, is_sure)),
            );
        }
    }
    if damages.is_empty() {
        return Ok(plain(Skipped, "there is no small case whose answer could be damaged"));
    }
    let trials = damages.iter().map(|(case, (_, text), _)| (*case, Data::Bytes(text[..].into())));
    let said = opinions(audit, &Vec::from_iter(trials))?;
    let (mut mistakes, mut doubts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for ((Case { name: case, .. }, (name, _), is_sure), said) in damages.iter().zip(said) {
        // One place for each value will do.
        let kind = name.split(" as ").next();
        match said {
            Some(said) if said.opinion == Opinion::Broken && seen.insert((kind, true)) => {
                mistakes.push(format!("it breaks on {name}, in {case}: {}", message(&said)))
            }
            Some(said) if said.opinion == Opinion::Right && seen.insert((kind, false)) => {
                let found = if *is_sure { &mut mistakes } else { &mut doubts };
                found.push(format!("it accepts {name}, in {case}"))
            }
            _ => {}
        }
    }
    let outcome = if mistakes.is_empty() { Warning } else { Failed };
    let passed = format!("it rejects {}", count(damages.len(), "damaged output"));
    let summary = "it does not reject every damaged output".into();
    Ok(conclude(passed, outcome, summary, [mistakes, doubts].concat()))
}

pub fn is_in_dialogue(rules: &Rules) -> bool {
    rules.interactor.is_some() || rules.passes > 1
}

/// What the checker, or else the comparison, says of each output on its case.
pub fn opinions(audit: &Auditor<'_>, trials: &[(&Case, Data)]) -> Result<Vec<Option<Feedback>>> {
    // A checker is run for a solution, whose sources it may read.
    let built = audit.results.iter().find(|(_, result)| result.slowest().is_some());
    let (engine, (task, _)) = (audit.engine.silent(), built.context("no solution has run")?);
    let programs = Programs::build(&engine, task)?;
    let worker = || {
        let mut worker = Worker::new(&programs);
        move |index: usize| worker.check_output(trials[index].0, &Content::open(&trials[index].1)?)
    };
    audit.each(trials.len(), worker)
}

/// Its first line, and its last, which is where a stack trace has the cause.
pub fn message(feedback: &Feedback) -> String {
    let mut lines = feedback.message.as_deref().unwrap_or_default().lines();
    Vec::from_iter([lines.next(), lines.next_back()].into_iter().flatten()).join("; ")
}

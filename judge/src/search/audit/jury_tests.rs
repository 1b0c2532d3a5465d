//! The cases that a package has for its own validators and checker.

use anyhow::Result;

use super::auditor::{Auditor, Conclusion, conclude, plain};
use super::checker;
use crate::check::Opinion;
use crate::model::AuditOutcome::{Failed, Skipped};
use crate::model::text::count;
use crate::model::{CasePart, InputSources, JuryTest};
use crate::search::validate::{Validation, Validators};

pub fn run(audit: &Auditor<'_>) -> Result<Conclusion> {
    let (engine, problem) = (&audit.engine.silent(), audit.problem);
    if audit.jury_tests.is_empty() {
        return Ok(None);
    }
    let stated = InputSources { inferred: None, ..audit.inputs.clone() };
    let inputs = Validators::build(engine, problem, &stated)?;
    let answers = Validators::build(engine, problem, audit.answers)?.of_answers();
    let (has_checker, is_in_dialogue) =
        (!problem.rules.checkers.is_empty(), checker::is_in_dialogue(&problem.rules));
    // One that is not installed may be the very validator that a case is meant for.
    let has_all = |ours: &InputSources, all: usize| ours.validators.len() == all;
    let can_run = |test: &&JuryTest| match test.invalid {
        Some(CasePart::Input) => {
            !inputs.names().is_empty() && has_all(&stated, problem.inputs.validators.len())
        }
        Some(CasePart::Answer) => {
            (!answers.names().is_empty() || has_checker && !is_in_dialogue)
                && has_all(audit.answers, problem.answer_validators.len())
        }
        Some(CasePart::Output) | None => !is_in_dialogue,
    };
    let tests = Vec::from_iter(audit.jury_tests.iter().filter(can_run));
    let left = audit.jury_tests.len() - tests.len();
    let lacking =
        format!("{} for a validator that is missing or cannot run here", count(left, "case"));
    if tests.is_empty() {
        return Ok(plain(Skipped, &format!("the package has {lacking}")));
    }
    let worker = || {
        let (mut validations, tests) = ([inputs.start(), answers.start()], &tests);
        move |index: usize| {
            let fault = fault(audit, tests[index], &mut validations)?;
            Ok(fault.map(|fault| format!("{}: {fault}", tests[index].case.name)))
        }
    };
    let found = Vec::from_iter(audit.each(tests.len(), worker)?.into_iter().flatten());
    let (all, rest) = (
        count(tests.len(), "case"),
        if left > 0 { format!("; it also has {lacking}") } else { String::new() },
    );
    let summary =
        format!("the validators fail {} of the package's {all} for them{rest}", found.len());
    Ok(conclude(
        format!("the validators pass the package's {all} for them{rest}"),
        Failed,
        summary,
        found,
    ))
}

/// Every part must be accepted, up to the one that must not.
fn fault(
    audit: &Auditor<'_>,
    test: &JuryTest,
    [inputs, answers]: &mut [Validation<'_>; 2],
) -> Result<Option<String>> {
    let JuryTest { case, output, invalid } = test;
    let ask = |output| anyhow::Ok(checker::opinions(audit, &[(case, output)])?.pop().flatten());
    for (part, noun) in
        [(CasePart::Input, "input"), (CasePart::Answer, "answer"), (CasePart::Output, "output")]
    {
        let rejection = match (part, &case.answer, output) {
            (CasePart::Input, ..) => inputs.check(case)?.map(|fault| fault.reason),
            (_, None, _) | (CasePart::Output, _, None) => {
                return Ok(Some(format!("it has no {noun}")));
            }
            (CasePart::Answer, Some(answer), _) => match answers.check(case)? {
                // BAPCtools counts the checker among the validators of answers.
                None if *invalid == Some(part)
                    && !checker::is_in_dialogue(&audit.problem.rules) =>
                {
                    ask(answer.clone())?
                        .filter(|said| !said.accepts())
                        .map(|said| checker::message(&said))
                }
                fault => fault.map(|fault| fault.reason),
            },
            (CasePart::Output, _, Some(output)) => match ask(output.clone())? {
                Some(said) if said.opinion == Opinion::Broken => {
                    return Ok(Some(checker::message(&said)));
                }
                said => said.filter(|said| !said.accepts()).map(|said| checker::message(&said)),
            },
        };
        match (rejection, *invalid == Some(part)) {
            (None, false) => {}
            (Some(_), true) => break,
            (None, true) => return Ok(Some(format!("the {noun} is accepted"))),
            (Some(why), false) => return Ok(Some(format!("the {noun} is rejected: {why}"))),
        }
    }
    Ok(None)
}

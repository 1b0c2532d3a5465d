//! Cases that add nothing: the same input twice, the same answer everywhere, no wrong solution caught.

use std::collections::{BTreeMap, HashSet};
use std::io::{BufRead, Read};

use anyhow::Result;

use super::auditor::{Auditor, Conclusion, conclude, plain};
use crate::cache::Key;
use crate::check::{Content, Tidy};
use crate::engine::{Mode, StopAfter};
use crate::model::AuditOutcome::{Note, Passed, Skipped, Warning};
use crate::model::text::{clip, count, visible_line};
use crate::model::{Case, Data, Expectation, Judgement, Verdict};

/// With fewer answers than this, they may be alike by chance.
const FEWEST_ANSWERS: usize = 5;

pub fn duplicates(audit: &Auditor<'_>) -> Result<Conclusion> {
    let (rules, mut alike) = (&audit.problem.rules, BTreeMap::<_, Vec<&str>>::new());
    for case in audit.setup.cases.iter() {
        // A sample may be among the secret cases too, and groups that score may share a case.
        let is_apart = is_sample(case) || rules.is_scored();
        let group = case.name.rsplit_once('/').filter(|_| is_apart).map(|(group, _)| group);
        // An interactor may find its part in the answer.
        let answer = case.answer.as_ref().filter(|_| rules.interactor.is_some());
        let texts = (hash(&case.input)?, answer.map(hash).transpose()?);
        let uses = (&case.rules.arguments, &case.rules.files, &case.rules.checker_arguments);
        alike.entry((group, texts, uses)).or_default().push(&case.name);
    }
    let mut sets = Vec::from_iter(alike.into_values().filter(|names| names.len() > 1));
    sets.sort();
    let repeats = count(sets.iter().map(|names| names.len() - 1).sum(), "case");
    let found = sets.iter().map(|names| names.join(" = ")).collect();
    let summary = format!("an earlier case has the same input as {repeats}");
    Ok(conclude("no input is there twice".into(), Warning, summary, found))
}

pub fn alike_answers(audit: &Auditor<'_>) -> Result<Conclusion> {
    let answers = Vec::from_iter(audit.setup.cases.iter().filter_map(|case| case.answer.as_ref()));
    if answers.len() < FEWEST_ANSWERS || audit.problem.rules.interactor.is_some() {
        return Ok(None);
    }
    let mut alike = BTreeMap::<_, Vec<&Data>>::new();
    for answer in &answers {
        alike.entry(hash(answer)?).or_default().push(answer);
    }
    let Some(most) = alike.values().max_by_key(|same| same.len()) else { return Ok(None) };
    let text = clip(&visible_line(Content::open(most[0])?.head(200)?.trim_ascii()), 40);
    let (same, all) = (most.len(), answers.len());
    Ok(match same * 10 >= all * 9 {
        // A checker may need no answers.
        true if text.is_empty() && !audit.problem.rules.checkers.is_empty() => None,
        true => plain(Warning, &format!("{same} of {all} answers are `{text}`")),
        false => plain(Passed, &format!("{all} cases have {} different answers", alike.len())),
    })
}

/// `verify` stops a wrong solution early, so each goes on to the cases that have caught none yet.
pub fn rejections(audit: &Auditor<'_>) -> Result<Conclusion> {
    let mut wrong = Vec::from_iter(audit.results.iter().filter(|(task, result)| {
        let is_right = matches!(
            task.solution.expectation,
            Expectation::ACCEPTED | Expectation::RightOrTooSlow
        );
        !is_right && result.first_failure().is_some()
    }));
    if wrong.is_empty() {
        return Ok(plain(
            Skipped,
            "no wrong solution fails, so nothing shows that the cases are strong",
        ));
    }
    let mut idle = Vec::from_iter(audit.setup.cases.iter().filter(|case| !is_sample(case)));
    let all = idle.len();
    let strike = |idle: &mut Vec<&Case>, result: &Judgement| {
        let failed = result.cases.iter().filter(|case| case.verdict.is_failure());
        let failed: HashSet<&String> = failed.map(|case| &case.name).collect();
        idle.retain(|case| !failed.contains(&case.name));
    };
    wrong.iter().for_each(|(_, result)| strike(&mut idle, result));
    wrong.sort_by_key(|(_, result)| result.verdict == Verdict::TimeLimit);
    for (task, _) in &wrong {
        audit.tell(&format!("{} on {}", audit.name(task), count(idle.len(), "more case")));
        let mut rest = task.on(Vec::from_iter(idle.iter().copied().cloned()));
        (rest.setup.mode, rest.setup.stop_after) = (Mode::Timing, StopAfter::Nothing);
        strike(&mut idle, &(audit.judge)(&rest)?);
    }
    let names = Vec::from_iter(idle.iter().map(|case| &*case.name)).join(", ");
    let summary = format!("cases on which no wrong solution fails: {} of {all}", idle.len());
    let found = Vec::from_iter(Some(names).filter(|names| !names.is_empty()));
    Ok(conclude("every case rejects some wrong solution".into(), Note, summary, found))
}

fn is_sample(case: &Case) -> bool {
    case.name.starts_with("sample")
}

/// Of the text as its editor meant it.
fn hash(data: &Data) -> Result<String> {
    let (content, mut key, mut chunk) = (Content::open(data)?, Key::default(), Vec::new());
    let mut text = Tidy::new(&content)?;
    while !text.fill_buf()?.is_empty() {
        chunk.clear();
        (&mut text).take(1 << 16).read_to_end(&mut chunk)?;
        key = key.with(&chunk);
    }
    Ok(key.name())
}

//! Stores a post's samples. A file that is there stays as it is: the user may have mended it.

use std::collections::HashSet;

use anyhow::Result;

use super::post::Sample;
use crate::check::Content;
use crate::commands::cases::{CaseFolder, add_answer};
use crate::model::Problem;
use crate::model::text::{clip, visible_line};

const STEM: &str = "sample";

/// Returns how many are new. Whatever differs from the stored ones gets a note.
pub fn add(problem: &Problem, samples: &[Sample], notes: &mut Vec<String>) -> Result<usize> {
    let content = |text: &str| Content::Bytes(text.as_bytes().into());
    let (mut folder, mut added) = (CaseFolder::open(&problem.tests, &problem.cases)?, 0);
    let mut came = HashSet::new();
    for Sample { input, output } in samples {
        // Where a page shows no answer, the extension sends an empty one.
        let answer = output.as_deref().filter(|output| !output.trim().is_empty());
        if let Some(case) = folder.find(&content(input))? {
            let is_first = came.insert(case.name.clone());
            if let Some(answer) = answer.filter(|_| is_first || case.answer.is_some()) {
                match add_answer(case, &content(answer)) {
                    Ok(None) => {}
                    Ok(Some(_)) => notes.push(format!("{} has an answer now", case.name)),
                    Err(_) if case.answer.is_some() => notes.push(format!(
                        "the answer that came for {} differs from the stored one, which is kept; it is `{}`",
                        case.name,
                        clip(&visible_line(answer.trim_end()), 200)
                    )),
                    Err(error) => notes.push(format!("{error:#}")),
                }
            }
            continue;
        }
        let name = folder.free_name(STEM);
        folder.add(&name, &content(input), answer.map(content).as_ref())?;
        if answer.is_none() {
            notes.push(format!("{name} came without an answer, so it is not checked"));
        }
        added += 1;
    }
    let is_sample = |name: &&str| name.strip_prefix(STEM).is_some_and(|rest| rest.starts_with('-'));
    let stored = problem.cases.iter().map(|case| &*case.name).filter(is_sample);
    let gone: Vec<&str> = stored.filter(|name| !came.contains(*name)).collect();
    if !gone.is_empty() {
        let names = clip(&gone.join(", "), 100);
        notes.push(format!("the samples differ from the stored ones: {names} did not come again; remove what is outdated"));
    }
    if added > 0 && samples.iter().flat_map(|sample| &sample.output).any(|it| has_real_number(it)) {
        let advice = "if an error is allowed, put checker = \"float:1e-6\" in problem.toml";
        notes.push(format!("the answers hold real numbers; {advice}"));
    }
    Ok(added)
}

/// The samples of an interactive problem are two halves of a conversation, and no cases.
pub fn dialogues(samples: &[Sample]) -> String {
    let halves = samples.iter().map(|Sample { input, output }| {
        let output = output.as_deref().unwrap_or_default();
        format!(
            "The interactor says:\n{}\n\nThe solution says:\n{}\n",
            input.trim_end(),
            output.trim_end()
        )
    });
    halves.collect::<Vec<_>>().join("\n")
}

fn has_real_number(text: &str) -> bool {
    let is_long_fraction =
        |word: &str| word.split_once('.').is_some_and(|(_, rest)| rest.len() > 3);
    text.split_whitespace().any(|word| is_long_fraction(word) && word.parse::<f64>().is_ok())
}

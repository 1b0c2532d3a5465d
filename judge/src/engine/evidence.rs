//! Chooses what a result keeps of a case's texts, so that a failure explains itself.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::checker::Texts;
use super::run::Run;
use super::{Programs, feed, missing_main};
use crate::build::CrashReport;
use crate::check::{self, Content, Feedback};
use crate::model::text::{clip, excerpt, visible};
use crate::model::{CaseResult, Evidence, Row, Verdict};

/// The bytes and the lines of the longest text that is shown whole. A statement's samples fit.
const SMALL: (u64, usize) = (3000, 45);

pub fn attach(
    result: &mut CaseResult,
    programs: &Programs<'_>,
    texts: &Texts<'_>,
    run: &Run,
    feedback: Option<&Feedback>,
) -> Result<()> {
    let (keep, artifact) = (programs.task.setup.keep, &programs.solution.artifact);
    let (mut evidence, said) = (Evidence::default(), &run.execution.stderr);
    let is_debug = programs.task.solution.program.is_debug_build();
    let shown = |text: &str| match artifact.relocate(text) {
        text if is_debug && !run.execution.succeeded() => without_noise(&text, &artifact.inputs),
        text => text,
    };
    let passed = result.verdict == Verdict::Accepted;
    if keep.stderr && !said.is_empty() && programs.stderr_budget.take(said.len()) {
        (evidence.stderr, evidence.stderr_is_whole) = (shown(said), true);
        evidence.raw_stderr = run.execution.raw_stderr.as_deref().map(shown);
    } else if !passed || keep.stderr {
        evidence.stderr = excerpt(&shown(said), 4, 3, 200);
    }
    if !passed || keep.dialogue {
        evidence.transcript = run.transcript.clone();
    }
    if passed && evidence.stderr.is_empty() && evidence.transcript.is_empty() {
        return Ok(());
    }
    if !passed {
        if let Some(input) = small(&texts.input, texts.case.rules.verbatim)? {
            evidence.input = visible(input.trim_ascii_end());
            evidence.rows = rows(programs, texts, &run.output, result.verdict)?;
        }
        evidence.difference = feedback.and_then(|feedback| feedback.difference.clone());
        if evidence.difference.is_none() {
            evidence.output = shown_output(&run.output, result.verdict)?;
        }
        if let Some(CrashReport { cause, place }) = artifact.crash(said) {
            evidence.crash = place;
            // A sanitizer's exit code says nothing.
            if is_debug && result.verdict == Verdict::RuntimeError {
                result.message = Some(clip(&cause, 200));
            }
        }
        let unread =
            || redirection(programs).or_else(|| missing_main::after_silent_run(programs.task));
        result.hint = run.bypassed_streams.then(unread).flatten().or(result.hint.take());
    }
    result.evidence = Some(Box::new(evidence));
    Ok(())
}

/// A sanitizer's report would push the user's own lines off the screen. This drops its frames in
/// other people's code, and its map of the memory.
fn without_noise(stderr: &str, own: &[PathBuf]) -> String {
    let is_noise = |line: &str| match line.split_whitespace().take(2).collect::<Vec<_>>()[..] {
        [number, address] if number.starts_with('#') && address.starts_with("0x") => {
            !own.iter().any(|file| line.contains(&*file.to_string_lossy()))
        }
        [address, _] => {
            address.trim_start_matches("=>").starts_with("0x")
                && address.ends_with(':')
                && stderr.contains("Shadow bytes around")
        }
        _ => false,
    };
    stderr.split_inclusive('\n').filter(|line| !is_noise(line)).collect()
}

fn small(content: &Content, verbatim: bool) -> Result<Option<Vec<u8>>> {
    if content.size() > SMALL.0 {
        return Ok(None);
    }
    let mut text = Vec::new();
    feed::write(content, verbatim, &mut text)?;
    Ok((memchr::memchr_iter(b'\n', text.trim_ascii_end()).count() < SMALL.1).then_some(text))
}

fn rows(
    programs: &Programs<'_>,
    texts: &Texts<'_>,
    output: &Content,
    verdict: Verdict,
) -> Result<Vec<Row>> {
    let (rules, own) = (&programs.task.problem.rules, &texts.case.rules);
    // A run that failed before it printed anything has nothing to set beside the answer.
    let has_output = verdict.is_wrong_output() || (verdict.is_failure() && output.size() > 0);
    let Some(answer) = texts.answer.as_ref().filter(|_| has_output && rules.interactor.is_none())
    else {
        return Ok(Vec::new());
    };
    let (Some(answer), Some(output)) = (small(answer, own.verbatim)?, small(output, true)?) else {
        return Ok(Vec::new());
    };
    let comparison = rules.checkers.is_empty().then(|| own.comparison.unwrap_or(rules.comparison));
    Ok(check::rows(&answer, &output, comparison)?)
}

/// Unchecked output is the whole point of its case, so more of it is shown.
fn shown_output(output: &Content, verdict: Verdict) -> Result<String> {
    let lines = if verdict == Verdict::Ran { 30 } else { 4 };
    let head = output.head(8192)?;
    let shown = excerpt(&visible(&head), lines, 0, 200);
    let cut_unmarked = output.size() > head.len() as u64 && !shown.ends_with('…');
    Ok(if cut_unmarked { shown + "\n…" } else { shown })
}

/// A hint at the line that puts a file in the place of stdin or stdout, if there is one.
fn redirection(programs: &Programs<'_>) -> Option<String> {
    const SIGNS: [&str; 7] =
        ["freopen", "fstream ", "fopen(", "= open(", "setIn(", "setOut(", "File::open("];
    let program = &programs.task.solution.program;
    let source = fs::read(program.language.as_ref().map(|_| &program.path)?).ok()?;
    let is_comment = |line: &str| ["//", "#"].iter().any(|mark| line.trim().starts_with(mark));
    let (number, sign) =
        (1..).zip(String::from_utf8_lossy(&source).lines()).find_map(|(number, line)| {
            Some((number, SIGNS.iter().find(|sign| line.contains(*sign) && !is_comment(line))?))
        })?;
    Some(format!(
        "`{}` on line {number} puts a file in the place of stdin or stdout\n\
         leave it out, or if the problem has such files, name them with --input-file and --output-file",
        sign.trim_matches(|c: char| !c.is_alphabetic())
    ))
}

//! The output validator, the input validators, `submissions/` and `include/`.

use anyhow::{Context, Result};

use super::version::Version;
use crate::commands::export::adapter;
use crate::commands::export::jury::{self, Stage};
use crate::commands::export::labels::{Labelled, labelled};
use crate::commands::export::package::Export;
use crate::commands::export::source::{Source, graders};
use crate::commands::export::text::json;
use crate::model::{OrUsage, Protocol, Verdict, Worth, usage};

/// What the rest of the package must know of its output validator.
#[derive(Clone, Copy, Default)]
pub struct Checker {
    pub is_custom: bool,
    /// Whether it may give a part of a case's points.
    pub gives_scores: bool,
    /// Whether it is an adapter that must be told what a case is worth.
    pub needs_worth: bool,
}

pub fn add_checker(export: &mut Export<'_>, version: Version, is_scored: bool) -> Result<Checker> {
    let (mut stages, rules) = (jury::stages(export)?, &export.problem.rules);
    if stages.is_empty() && !rules.comparison.order.is_kept() {
        stages.push(Stage::comparing(Some(rules.comparison))?);
    }
    let Some(first) = stages.first() else { return Ok(Checker::default()) };
    let (Stage { role, source, .. }, claims) = (first, jury::claims(export, &stages));
    let gives_scores = claims.are_made && is_scored;
    // A legacy validator must score every case, and a newer one need not.
    let is_newer = export.cases.iter().any(|case| matches!(case.rules.worth, Worth::UpTo(_)));
    let fits = stages.len() == 1
        && first.protocol == Protocol::Kattis
        && (version.is_modern() || !gives_scores || !is_newer);
    let source = if fits {
        source.clone()
    } else if rules.passes > 1 {
        return Err(usage!(
            "the {role} {} needs an adapter, which cannot ask for another pass",
            source.name
        ));
    } else {
        let file = if version.is_modern() { "score_multiplier.txt" } else { "score.txt" };
        adapter::as_scripts(&stages, claims, gives_scores.then_some(file))?
            .with_context(|| format!("no adapter can be built for the {role} {}", source.name))
            .or_usage()?
    };
    match version.is_modern() {
        true => source.add_as_folder(export, "output_validator")?,
        false => source.add_as_folder(export, &format!("output_validators/{}", source.name))?,
    }
    Ok(Checker { is_custom: true, gives_scores, needs_worth: gives_scores && !fits })
}

/// Returns what they get on each case.
pub fn add_validators(export: &mut Export<'_>) -> Result<Vec<Vec<String>>> {
    let validators = jury::validators(export)?;
    let takes_some = |arguments: &&Vec<Vec<String>>| arguments.iter().any(|it| !it.is_empty());
    let shared = validators.iter().map(|it| &it.1).find(takes_some).cloned().unwrap_or_default();
    if validators.is_empty() {
        export.omit("an input validator, which the format requires: write an input.spec");
    }
    for (stage, arguments) in &validators {
        let (source, name) = (&stage.source, &stage.source.name);
        let adapted = match stage.protocol {
            _ if takes_some(&arguments) && *arguments != shared => None,
            Protocol::Kattis => Some(source.clone()),
            _ if source.language == "rust" => adapter::rust_validator(source),
            _ => adapter::as_scripts(std::slice::from_ref(stage), Default::default(), None)?,
        };
        match adapted {
            Some(source) => add_program(export, &source, "input_validators").map(drop)?,
            None => export.omit(&format!(
                "the validator {name}: it cannot be called as this format calls it"
            )),
        }
    }
    Ok(shared)
}

pub fn add_submissions(export: &mut Export<'_>, version: Version, is_scored: bool) -> Result<()> {
    let (mut rules, mut has_accepted) = (String::new(), false);
    for Labelled { source, verdict, score } in labelled(export)? {
        let is_partial = score.is_some_and(|it| it > 0.0) && is_scored;
        let folder = match verdict {
            Verdict::Accepted => "accepted",
            _ if is_partial => "partially_accepted",
            Verdict::TimeLimit => "time_limit_exceeded",
            Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => "run_time_error",
            _ => "wrong_answer",
        };
        let path = add_program(export, &source, &format!("submissions/{folder}"))?;
        has_accepted |= verdict == Verdict::Accepted;
        // Only its first failure is known, and the format's own rule speaks of all cases.
        let rule = match score.filter(|_| is_partial) {
            Some(score) => {
                format!("{}:\n  score: {score}\n", json(&&path["submissions/".len()..]))
            }
            None => format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n"),
        };
        rules.extend((verdict != Verdict::Accepted && !rules.contains(&rule)).then_some(rule));
    }
    if !has_accepted {
        export.omit("an accepted solution, which the format requires: there is none");
    }
    if version.is_modern() && !rules.is_empty() {
        export.add("submissions/submissions.yaml", rules)?;
    }
    Ok(())
}

pub fn add_graders(export: &mut Export<'_>) -> Result<()> {
    for (language, files) in graders(export)? {
        let code = if language == "python" { "python3" } else { &language };
        for (name, text) in files {
            export.add(&format!("include/{code}/{name}"), text)?;
        }
    }
    Ok(())
}

/// Returns its path.
fn add_program(export: &mut Export<'_>, source: &Source, folder: &str) -> Result<String> {
    if source.files.len() == 1 && source.language != "scripts" && source.module.is_none() {
        // Java finds a class by the name of its file, so a number must not be added to that.
        let wanted = format!("{folder}/{}", source.name);
        let path = export.contents.free_name(&wanted, &source.extension());
        if source.language != "java" || path == format!("{folder}/{}", source.main) {
            return source.add_beside(export, folder, &source.name);
        }
    }
    let path = export.contents.free_name(&format!("{folder}/{}", source.name), "/");
    let path = path.trim_end_matches('/');
    source.add_as_folder(export, path).map(|()| path.into())
}

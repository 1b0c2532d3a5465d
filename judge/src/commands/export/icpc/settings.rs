//! `problem.yaml`, the statement, and DOMjudge's own files.

use anyhow::Result;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::programs::Checker;
use super::version::Version;
use super::yaml::{add_yaml, number};
use crate::commands::export::metadata::{self, Statement};
use crate::commands::export::package::Export;
use crate::model::MIB;
use crate::model::text::hex;

const USUAL_VALIDATION_SECONDS: u64 = 60;

pub fn add(
    export: &mut Export<'_>,
    version: Version,
    is_scored: bool,
    checker: Checker,
) -> Result<()> {
    let (statement, stated) = (Statement::read(export)?, metadata::credits(export));
    let (problem, rules) = (export.problem, &export.problem.rules);
    let words_for = |words: &[(bool, &'static str)]| {
        Vec::from_iter(words.iter().filter(|it| it.0).map(|it| it.1))
    };
    let ways =
        words_for(&[(rules.interactor.is_some(), "interactive"), (rules.passes > 1, "multi-pass")]);
    let kind = if is_scored { "scoring" } else { "pass-fail" };
    let mut keys = if version.is_modern() {
        let kinds = [vec![kind], ways, words_for(&[(rules.takes_outputs, "submit-answer")])];
        let credits = [&stated["credits"], &stated["author"]].into_iter().find(|it| !it.is_null());
        vec![
            ("problem_format_version", json!("2025-09")),
            ("type", json!(kinds.concat())),
            ("name", json!(statement.titles(export))),
            ("credits", json!(credits)),
            ("source", stated["source"].clone()),
        ]
    } else {
        let origin = if checker.is_custom { "custom" } else { "default" };
        let validation = [vec![origin], ways, words_for(&[(checker.gives_scores, "score")])];
        let authors = [&stated["author"], &stated["credits"]["authors"], &stated["credits"]];
        vec![
            ("type", json!(kind)),
            ("name", json!(statement.title(export))),
            ("validation", json!(validation.concat().join(" "))),
            ("author", as_string(&authors)),
            ("source", as_string(&[&stated["source"]])),
            ("source_url", stated["source_url"].clone()),
        ]
    };
    let uuid =
        stated["uuid"].as_str().map_or_else(|| uuid_of(&problem.name, &statement), Into::into);
    keys.extend(["license", "rights_owner"].map(|key| (key, stated[key].clone())));
    keys.extend([("uuid", json!(uuid)), ("limits", limits(export, version))]);
    add_yaml(export, "problem.yaml", keys)?;
    add_statement(export, version, &statement)?;
    add_time_limit_files(export, version, &statement)
}

fn limits(export: &Export<'_>, version: Version) -> Value {
    let (problem, rules, limits) = (export.problem, &export.problem.rules, export.setup.limits);
    let output = limits.output(export.largest_answer());
    let mut keys = json!({ "memory": limits.memory.div_ceil(MIB), "output": output.div_ceil(MIB) });
    if rules.jury_limits.time.as_secs() > USUAL_VALIDATION_SECONDS {
        keys["validation_time"] = json!(rules.jury_limits.time.as_secs());
    }
    if rules.passes > 1 {
        keys["validation_passes"] = json!(rules.passes);
    }
    if version.is_modern() {
        keys["time_limit"] = json!(limits.time.as_secs_f64());
        // The format's default multipliers would demand more of the solutions than the problem does.
        let headroom = problem.headroom.unwrap_or(1.0);
        keys["time_multipliers"] =
            json!({ "ac_to_time_limit": headroom, "time_limit_to_tle": 1.0 });
    } else if let Some(timing) = &problem.timing {
        keys["time_multiplier"] = number(timing.multiplier);
        keys["time_safety_margin"] = number(problem.safety_margin.map_or(2.0, |it| it.factor));
    }
    keys
}

fn add_statement(export: &mut Export<'_>, version: Version, statement: &Statement) -> Result<()> {
    let folder = if version.is_modern() { "statement" } else { "problem_statement" };
    statement
        .add(export, folder, |language, extension| format!("problem.{language}.{extension}"))?;
    let (wanted, name) = match version {
        Version::Modern => (&["tex", "md", "pdf"][..], "LaTeX, Markdown or PDF"),
        Version::Legacy => (&["tex"][..], "LaTeX"),
        Version::Domjudge => (&["pdf", "html", "txt"][..], "PDF, HTML or plain text"),
    };
    let mut texts = statement.texts.values().filter_map(|it| Some((it, it.rsplit_once('.')?.1)));
    match texts.find(|(_, extension)| wanted.contains(extension)) {
        Some((text, extension)) if version == Version::Domjudge => {
            export.add(&format!("problem.{extension}"), &*statement.files[text])?
        }
        None if !statement.texts.is_empty() => export.omit(&format!(
            "a statement in {name}, which this format needs: it is copied as it is"
        )),
        _ => {}
    }
    Ok(())
}

/// A legacy `problem.yaml` has no key for the time limit.
fn add_time_limit_files(
    export: &mut Export<'_>,
    version: Version,
    statement: &Statement,
) -> Result<()> {
    let seconds = export.setup.limits.time.as_secs_f64();
    match version {
        Version::Modern => return Ok(()),
        Version::Legacy if export.problem.timing.is_some() => {}
        Version::Legacy => export
            .omit("the time limit, for Kattis, which derives its own: it is only in .timelimit"),
        Version::Domjudge => {
            let title = statement.title(export).replace(['"', '\\', '\n', '$'], " ");
            let text = format!("name = \"{title}\"\ntimelimit = {seconds}\n");
            export.add("domjudge-problem.ini", text)?;
        }
    }
    export.add(".timelimit", format!("{seconds}\n"))
}

/// All the text in the first of `values` that is there, for a legacy key that takes only a string.
fn as_string(values: &[&Value]) -> Value {
    let join = |parts: Vec<&Value>| {
        let texts = parts.into_iter().filter_map(|it| as_string(&[it]).as_str().map(str::to_owned));
        json!(Vec::from_iter(texts).join(", "))
    };
    match values.iter().find(|it| !it.is_null()) {
        Some(Value::Array(items)) => join(items.iter().collect()),
        Some(Value::Object(map)) => join(map.values().collect()),
        other => json!(other),
    }
}

/// The same problem gets the same one at each export.
fn uuid_of(name: &str, statement: &Statement) -> String {
    let texts = statement.texts.values().map(|text| &statement.files[text]);
    let hash = texts.fold(Sha256::new().chain_update(name), Digest::chain_update).finalize();
    let [a, b, c, d, e] = [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&hash[part]));
    format!("{a}-{b}-8{}-8{}-{e}", &c[1..], &d[1..])
}

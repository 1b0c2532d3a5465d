//! cargo-compete: a YAML file for each binary of a Cargo package, usually `testcases/ALIAS.yml`.

mod checker;
mod project;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use walkdir::WalkDir;

use super::file::{LARGEST_FILE, ToolFile, case, interactor_beside};
use crate::cache::Cache;
use crate::load::cases::cargo_root;
use crate::load::files::{parent, read_tidy, shorten, stem};
use crate::load::{CheckerChoice, is_litter};
use crate::model::text::{clip, natural_order, slashed};
use crate::model::{Case, Comparison, Data, Protocol, Tolerance, parse_time};
use crate::sys::files::{RealPath, cache_folder};
use project::binaries_around;

#[derive(Deserialize)]
struct Suite {
    r#type: SuiteKind,
    timelimit: Option<String>,
    r#match: Option<Match>,
    #[serde(default)]
    cases: Vec<Written>,
    #[serde(default)]
    extend: Vec<Extension>,
}

#[derive(Deserialize, PartialEq)]
enum SuiteKind {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Deserialize)]
enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker { cmd: String },
}

#[derive(Deserialize)]
struct Written {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
}

/// More cases, in files. It is no tagged enum, because serde would read its strings untyped.
#[derive(Deserialize)]
struct Extension {
    r#type: ExtensionKind,
    path: Option<PathBuf>,
    r#in: Option<String>,
    out: Option<String>,
    problem: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
}

#[derive(Deserialize)]
enum ExtensionKind {
    Text,
    SystemTestCases,
}

pub fn find(source: &Path) -> Result<Option<PathBuf>> {
    if source.extension() != Some("rs".as_ref()) {
        return Ok(None);
    }
    let own = binaries_around(source)?.into_iter().find(|binary| is_same(&binary.source, source));
    let unlisted = || Some(cargo_root(source)?.join(format!("testcases/{}.yml", stem(source))));
    let suite = own.map(|binary| binary.suite).or_else(unlisted);
    Ok(suite.map(|suite| shorten(&suite)).filter(|suite| suite.is_file()))
}

pub fn read(path: &Path, cache: &Cache) -> Result<ToolFile> {
    let text = read_tidy(path, LARGEST_FILE)?.context("it is gone")?;
    let suite: Suite = serde_saphyr::from_slice(&text)
        .map_err(|error| anyhow!(clip(&error.without_snippet().to_string(), 300)))?;
    let binary = binaries_around(path)?.into_iter().find(|binary| is_same(&binary.suite, path));
    let mut tool_file = ToolFile::default();
    let ToolFile { settings, cases, comparison } = &mut tool_file;
    settings.time_limit = suite.timelimit.as_deref().map(time).transpose()?;
    settings.url = binary.as_ref().and_then(|binary| binary.url.clone());
    if suite.r#type == SuiteKind::Interactive {
        let source = binary.as_ref().map_or(parent(path).join("main.rs"), |it| shorten(&it.source));
        settings.interactor = Some(interactor_beside(&source));
    }
    match &suite.r#match {
        // Every new file says this, so it is no choice of the user's.
        None | Some(Match::Lines) => *comparison = Some(Comparison::LINES),
        Some(Match::Checker { cmd }) => {
            let program =
                checker::program(cmd, binary.as_ref().map_or(parent(path), |it| &it.root), cache)?;
            (settings.checker, settings.protocol) =
                (Some(CheckerChoice::Program(program)), Some(Protocol::Testlib));
        }
        Some(other) => settings.checker = Some(CheckerChoice::Builtin(other.comparison()?)),
    }

    let mut add = |mut case: Case, own: Option<&Match>| -> Result<()> {
        Arc::make_mut(&mut case.rules).comparison = own.map(Match::comparison).transpose()?;
        cases.push(case);
        Ok(())
    };
    for (Written { name, r#in, out, r#match, .. }, number) in suite.cases.iter().zip(1..) {
        let name = name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("{number}"));
        add(case(name, r#in.as_bytes(), out.as_ref().map(String::as_bytes)), r#match.as_ref())?;
    }
    for extension in &suite.extend {
        let (folder, globs) =
            match (&extension.r#type, &extension.path, &extension.r#in, &extension.out) {
                (ExtensionKind::Text, Some(folder), Some(inputs), Some(answers)) => {
                    (parent(path).join(folder).components().collect(), [&**inputs, answers])
                }
                (ExtensionKind::Text, ..) => {
                    bail!("an entry of type Text needs `path`, `in` and `out`")
                }
                (ExtensionKind::SystemTestCases, ..) => {
                    let url = extension.problem.as_ref().or(settings.url.as_ref());
                    let Some(folder) = url.and_then(|url| system_cases(url)) else {
                        let advice = "`cargo compete test` downloads them";
                        settings.warnings.push(format!(
                            "the system cases of {} are not here; {advice}",
                            path.display()
                        ));
                        continue;
                    };
                    (folder, ["/in/*.txt", "/out/*.txt"])
                }
            };
        for case in cases_in(&folder, globs)? {
            add(case, extension.r#match.as_ref())?;
        }
        settings.files.push(folder);
    }
    let mut own_limits = suite
        .cases
        .iter()
        .map(|it| &it.timelimit)
        .chain(suite.extend.iter().map(|it| &it.timelimit));
    if own_limits.any(|limit| limit.is_some() && *limit != suite.timelimit) {
        settings.warnings.push(format!(
            "{}: a case's own `timelimit` is not used; all cases have the same",
            path.display()
        ));
    }
    Ok(tool_file)
}

impl Match {
    fn comparison(&self) -> Result<Comparison> {
        Ok(match *self {
            Self::Exact => "exact".parse()?,
            Self::SplitWhitespace => Comparison::TOKENS,
            Self::Lines => Comparison::LINES,
            Self::Float { relative_error, absolute_error } => {
                let [relative, absolute] =
                    [relative_error, absolute_error].map(|it| it.unwrap_or(0.0));
                let is_sound = |error: f64| error.is_finite() && error >= 0.0;
                ensure!(
                    is_sound(relative) && is_sound(absolute),
                    "an allowed error is negative or infinite"
                );
                Comparison {
                    tolerance: Some(Tolerance { absolute, relative }),
                    ..Comparison::TOKENS
                }
            }
            Self::Checker { .. } => {
                bail!("a `Checker` for only some cases is not supported; move it to the top")
            }
        })
    }
}

fn time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)
        .with_context(|| format!("`timelimit: {}`", clip(text, 40)))?;
    parse_time(&time.as_secs_f64().to_string())
}

/// Where cargo-compete has put them, if it has.
fn system_cases(url: &str) -> Option<PathBuf> {
    let place = url.split_once("://")?.1.split(['?', '#']).next()?;
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(cache_folder)?;
    Some(cache.join("cargo-compete/system-test-cases").join(place))
        .filter(|it| it.join("in").is_dir())
}

/// Pairs the files by their stems. The globs are those of `.gitignore`: one with a `/` starts at
/// `folder`, and one without names a file at any depth.
fn cases_in(folder: &Path, globs: [&str; 2]) -> Result<Vec<Case>> {
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let mut sides: BTreeMap<String, [Option<Data>; 2]> = BTreeMap::new();
    for (side, glob) in globs.into_iter().enumerate() {
        let anchored = if glob.contains('/') {
            glob.trim_start_matches('/').into()
        } else {
            format!("**/{glob}")
        };
        let pattern = glob::Pattern::new(&anchored)
            .with_context(|| format!("the glob `{}`", clip(glob, 60)))?;
        for entry in WalkDir::new(folder).into_iter().flatten() {
            let (path, name) = (entry.path(), slashed(entry.path().strip_prefix(folder)?));
            if pattern.matches_with(&name, options)
                && path.is_file()
                && !is_litter(entry.file_name())
            {
                let earlier = sides.entry(stem(path).into()).or_default()[side]
                    .replace(Data::File(path.into()));
                ensure!(
                    earlier.is_none(),
                    "{} holds two files for case {}",
                    folder.display(),
                    stem(path)
                );
            }
        }
    }
    let mut cases = Vec::new();
    for (name, [input, answer]) in sides {
        let input =
            input.with_context(|| format!("{} has no input for case {name}", folder.display()))?;
        cases.push(Case::new(name, input, answer));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.real_path().is_ok_and(|a| b.real_path().is_ok_and(|b| a == b))
}

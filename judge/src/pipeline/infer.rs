//! Gives a problem that has no spec and no generator a spec that is inferred.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::Pipeline;
use crate::load::{RoleFlags, find_statement};
use crate::model::text::size;
use crate::model::{Case, Data, InputSources, MIB, OrUsage, Problem, Site, usage};
use crate::search::{Inference, infer, infer_for_class, read_text, skeleton};

/// Of all samples together. Larger cases tell no more.
const MOST_SAMPLE_BYTES: u64 = 64 * 1024;
/// A saved page holds much else.
const MOST_STATEMENT_BYTES: u64 = 4 * MIB;

/// What a command wants of an inferred spec.
pub enum Need<'a> {
    Inputs,
    /// It can do with the stored cases.
    InputsIfAny,
    Shrinking(&'a Case),
    Nothing,
}

impl Pipeline<'_> {
    /// Also returns the inference, if the inputs rest on one.
    pub fn input_sources(
        &self,
        roles: &RoleFlags,
        problem: &Problem,
        largest: bool,
        need: Need<'_>,
    ) -> Result<(InputSources, Option<Inference>)> {
        let (sources, statement) =
            (roles.input_sources(problem, largest)?, roles.statement.as_deref());
        let is_stated = sources.generator.is_some() || sources.spec.is_some();
        let inference = match need {
            _ if is_stated && statement.is_some() => {
                return Err(usage!("--statement is for a problem with no spec and no generator"));
            }
            _ if is_stated => None,
            Need::Inputs => Some(self.infer(problem, statement)?),
            _ if statement.is_some() => Some(self.infer(problem, statement)?),
            Need::InputsIfAny => self.infer(problem, None).ok(),
            Need::Shrinking(case) if sources.validators.is_empty() => {
                let text = read_text(&case.input, MOST_SAMPLE_BYTES)?;
                text.and_then(|text| {
                    self.infer(problem, None)
                        .ok()
                        .filter(|it| it.accepts(&text, problem.rules.signature.as_ref()))
                })
            }
            Need::Shrinking(_) | Need::Nothing => None,
        };
        let inferred = inference.as_ref().map(|inference| inference.text.clone());
        Ok((InputSources { inferred, ..sources }, inference))
    }

    /// A `statement` called `-` is stdin.
    pub fn infer(&self, problem: &Problem, statement: Option<&Path>) -> Result<Inference> {
        let spec = problem.folder.join("input.spec");
        let advice = format!("describe the input in {}", spec.display());
        let (name, samples) = (&problem.name, samples(problem)?);
        if let Some(class) = problem.rules.signature.as_ref().filter(|it| it.site == Site::LeetCode)
        {
            if statement.is_some() {
                return Err(usage!(
                    "a class's statement is not read; run `judge spec --save`, and correct the bounds"
                ));
            }
            return infer_for_class(class, &samples).ok_or_else(|| {
                usage!("cannot infer the inputs of {name} from its signature and its cases; {advice}, or name a generator with --gen")
            });
        }
        let has_class = problem.solutions.iter().any(|it| it.program.signature.is_some());
        let Some(first) = samples.first().filter(|_| !has_class) else {
            let lack =
                if has_class { "is a class, so it has no lines" } else { "has no small case" };
            return Err(usage!(
                "{name} {lack} to infer its inputs from; {advice}, with a line such as `n in 1..100` for each line of the input, or name a generator with --gen"
            ));
        };
        let path = statement.map(Into::into).or_else(|| find_statement(&problem.folder));
        let text = path.as_deref().map(read_statement).transpose().or_usage()?;
        let is_ascii = samples.iter().all(|sample| sample.is_ascii());
        is_ascii.then(|| infer(&samples, text.as_deref())).flatten().ok_or_else(|| {
            let why = match is_ascii {
                true => "no layout was found that fits every case",
                false => "a spec's strings hold only ASCII letters",
            };
            usage!(
                "cannot infer the inputs of {name}: {why}; {advice}, starting from this:\n{}",
                skeleton(first)
            )
        })
    }
}

/// The inputs that are not empty, the shortest first.
fn samples(problem: &Problem) -> Result<Vec<String>> {
    let mut samples = Vec::new();
    for case in
        problem.cases.iter().filter(|case| case.input.path().is_none_or(Path::is_file)).take(1000)
    {
        let text = read_text(&case.input, MOST_SAMPLE_BYTES)?.unwrap_or_default();
        samples.push(String::from_utf8_lossy(&text).into_owned());
    }
    samples.retain(|sample| !sample.trim().is_empty());
    samples.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    samples.dedup();
    let mut total = 0;
    samples.retain(|sample| {
        total += sample.len() as u64;
        total <= MOST_SAMPLE_BYTES
    });
    Ok(samples)
}

fn read_statement(path: &Path) -> Result<String> {
    let read = || {
        let mut piped = Vec::new();
        if path == "-" {
            io::stdin().take(MOST_STATEMENT_BYTES + 1).read_to_end(&mut piped)?;
        }
        let data = if path == "-" { Data::Bytes(piped.into()) } else { Data::File(path.into()) };
        let text = read_text(&data, MOST_STATEMENT_BYTES)?;
        let text = text.with_context(|| format!("it is over {}", size(MOST_STATEMENT_BYTES)))?;
        anyhow::ensure!(!text.trim_ascii().is_empty(), "it is empty");
        anyhow::ensure!(!text.starts_with(b"%PDF"), "it is a PDF; copy its text into a file");
        Ok(String::from_utf8_lossy(&text).into_owned())
    };
    read().with_context(|| format!("cannot use the statement {}", path.display()))
}

//! Supplies a Rust solution with the crates that it names, and with no others.
//!
//! So a solution that uses none never waits for Cargo or the network, and a broken library stops
//! only the solutions that need it. The names come from reading the source. If a macro hides one,
//! the compiler's complaint adds it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use toml::toml;

use super::builder::Builder;
use super::cargo::{Cargo, Dependency, Project};
use super::command::CompileError;
use crate::bundle::crates::{Crates, Origin};
use crate::bundle::rust::outside_names;
use crate::model::{Language, Program};

/// The edition that the program's `Cargo.toml` states, such as `2021`.
pub fn edition(program: &Program) -> Option<String> {
    let is_rust = program.language.as_ref()?.compile.mentions("{crates}");
    (is_rust && program.trust.is_trusted()).then(|| Project::of(program).edition)?
}

/// A `Cargo.toml` that gives a copy of the program its edition, and hides all manifests above it.
pub fn lone_manifest(program: &Program) -> String {
    let mut manifest = toml! { [workspace] };
    // With none stated, 2024 is tried and then 2021, which the crates in a bundle often need.
    if let Some(edition) = edition(program).filter(|edition| edition != "2024") {
        manifest.extend(toml! { package = { edition = edition } });
    }
    manifest.to_string()
}

/// Calls `compile` with the value of `{crates}` until it succeeds or no crate can help. Returns
/// the paths that the crates were made from, some of which matter by their absence.
pub fn supply(
    builder: &Builder,
    program: &Program,
    language: &Language,
    mut compile: impl FnMut(Vec<String>) -> Result<()>,
) -> Result<Vec<PathBuf>> {
    if !language.compile.mentions("{crates}") {
        return compile(Vec::new()).map(|()| Vec::new());
    }
    // Build scripts and procedural macros run unisolated, and Cargo uses the network.
    if !program.trust.is_trusted() {
        let reason =
            "a program in a package or a batch gets no crates, since they can run any code";
        let explain = |error| explained(error, &[reason]);
        return compile(Vec::new()).map(|()| Vec::new()).map_err(explain);
    }
    let project = Project::of(program);
    let cargo = Cargo::new(builder, language, &project)?;
    let mut names = names_in(program, &project);
    let mut wanted = select(&cargo, &project, &names);
    loop {
        let build = || cargo.compile(&cargo.resolve(&wanted)?);
        let (flags, inputs, _entry) = match (!wanted.is_empty()).then(build).transpose() {
            Ok(Some(it)) => (it.record.flags.clone(), it.record.inputs.clone(), Some(it)),
            Ok(None) => Default::default(),
            // A name may only have looked like that of a crate.
            Err(error) => {
                compile(Vec::new()).map_err(|_| error)?;
                return Ok(project.consulted.iter().cloned().collect());
            }
        };
        let Err(error) = compile(flags) else {
            return Ok(project.consulted.iter().cloned().chain(inputs).collect());
        };
        names.extend(missed_names(&error).map(String::from));
        let known = std::mem::replace(&mut wanted, select(&cargo, &project, &names)).len();
        if wanted.len() <= known {
            let mut reasons = Vec::from_iter(project.unreadable.iter().map(String::as_str));
            reasons.push("to use a crate, name it in a Cargo.toml above the source");
            if language.crates.is_empty() {
                reasons.push("for AtCoder's crates, pass `--profile atcoder` or set `profile`");
            }
            return Err(explained(error, &reasons));
        }
    }
}

impl Builder {
    /// The crates that a program names, fetched but not built.
    pub fn crates(&self, program: &Program) -> Result<Crates> {
        let Some(language) = &program.language else { return Ok(Crates::default()) };
        let project = Project::of(program);
        let cargo = Cargo::new(self, language, &project)?;
        let names = program.trust.is_trusted().then(|| names_in(program, &project));
        let wanted = select(&cargo, &project, &names.unwrap_or_default());
        if wanted.is_empty() {
            return Ok(Crates::default());
        }
        let mut crates = cargo.resolve(&wanted)?.record.crates;
        // A copy or a fork may differ from what the online judge has under the same name.
        for library in crates.libraries.values_mut().filter(|it| it.origin == Origin::Registry) {
            library.judge_version = language.crates.get(&library.package).map(|entry| {
                entry.get("version").unwrap_or(entry).as_str().unwrap_or_default().into()
            });
        }
        Ok(crates)
    }
}

fn names_in(program: &Program, project: &Project) -> BTreeSet<String> {
    let names = (!project.dependencies.is_empty()).then(|| outside_names(&program.path));
    // The compiler explains a mistake in the source better.
    names.and_then(Result::ok).unwrap_or_default()
}

/// The dependencies that code means by these names.
fn select<'a>(
    cargo: &Cargo,
    project: &'a Project,
    names: &BTreeSet<String>,
) -> Vec<&'a Dependency> {
    let mut wanted = BTreeMap::new();
    for name in names {
        let by_key = project.dependencies.iter().find(|it| it.answers_to(name));
        let may_be_crate = name.starts_with(char::is_lowercase);
        let found =
            by_key.or_else(|| may_be_crate.then(|| find_by_fetching(cargo, project, name))?);
        wanted.extend(found.map(|dependency| (&dependency.key, dependency)));
    }
    wanted.into_values().collect()
}

/// A package may call its library anything, and only its own manifest tells.
fn find_by_fetching<'a>(cargo: &Cargo, project: &'a Project, name: &str) -> Option<&'a Dependency> {
    let unknown = project.dependencies.iter().filter(|it| it.name.is_none() && !it.is_from_judge);
    let unknown: Vec<_> = unknown.collect();
    let crates = (!unknown.is_empty()).then(|| cargo.resolve(&unknown))?.ok()?.record.crates;
    let package = &crates.libraries.get(crates.direct.get(name)?)?.package;
    unknown.into_iter().find(|dependency| dependency.key == *package)
}

/// The first words of the paths that rustc says it cannot find.
fn missed_names(error: &anyhow::Error) -> impl Iterator<Item = &str> {
    let text = error.downcast_ref().map_or("", |CompileError(text)| text);
    let codes = ["error[E0432]", "error[E0433]", "error[E0463]"];
    let complaints = text.lines().filter(move |it| codes.iter().any(|code| it.starts_with(code)));
    let quoted = complaints.flat_map(|line| line.split('`').skip(1).step_by(2));
    quoted.filter_map(|path| path.split("::").next())
}

/// Puts the reasons above the compiler's text, if that says that a crate is missing.
fn explained(error: anyhow::Error, reasons: &[&str]) -> anyhow::Error {
    // For a forgotten `use std::mem`, rustc has better advice.
    let is_missing = |CompileError(text): &&CompileError| {
        let signs = ["error[E0463]", "missing crate", "missing a crate", "unlinked crate"];
        signs.iter().any(|sign| text.contains(sign)) && !text.contains("consider importing")
    };
    let Some(CompileError(text)) = error.downcast_ref().filter(is_missing) else { return error };
    let reasons: String = reasons.iter().map(|reason| format!("{}\n", reason.trim_end())).collect();
    CompileError(reasons + text).into()
}

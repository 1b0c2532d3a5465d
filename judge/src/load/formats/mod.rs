//! The formats of contest packages. Each is a module, and a row of [`FORMATS`].

mod cms;
mod duplicates;
mod icpc;
mod library_checker;
mod olympiad;
mod polygon;
mod tps;
mod yaml;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Settings;
use super::archive::with_name_of_zip;
use super::files::{as_saved, is_spelling};
use super::package::{Holds, Package, programs};
use crate::model::{Expectation, Problem, Trust};

struct Format {
    recognises: fn(Holds<'_>) -> bool,
    /// Fills in the problem. The settings are the user's, and only choose among languages.
    read: fn(&Package, &Settings, &mut Problem) -> Result<()>,
}

/// The first that recognises a package reads it.
const FORMATS: &[Format] = &[
    Format { recognises: polygon::recognises, read: polygon::read },
    Format { recognises: icpc::recognises, read: icpc::read },
    Format { recognises: cms::recognises, read: cms::read },
    Format { recognises: tps::recognises, read: tps::read },
    Format { recognises: library_checker::recognises, read: library_checker::read },
];

fn format_of(folder: &Path) -> Option<&'static Format> {
    // Looking for other spellings lists the folder, so it must look like a package first.
    let is_likely = ["data", "gen"].iter().any(|name| folder.join(name).is_dir());
    let holds = |name: &str| match name.strip_suffix('/') {
        Some(name) => folder.join(name).is_dir(),
        None if is_likely => as_saved(&folder.join(name)).is_file(),
        None => folder.join(name).is_file(),
    };
    FORMATS.iter().find(|format| (format.recognises)(&holds))
}

pub fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// Whether the `names` in a zip suggest a package, at any depth.
pub fn lists_package(names: &[String]) -> bool {
    let holds = |wanted: &str| match wanted.ends_with('/') {
        true => names.iter().any(|name| name.contains(wanted)),
        false => {
            names.iter().any(|name| is_spelling(name.rsplit('/').next().unwrap_or(name), wanted))
        }
    };
    FORMATS.iter().any(|format| (format.recognises)(&holds))
}

/// `settings` choose the languages. Only `flags` override what the package itself states.
/// A `problem.toml` or `judge.toml` in the package could name any command, so it is not read.
pub fn read(package: &Package, settings: &Settings, flags: &Settings) -> Result<Problem> {
    let Package { root, shown } = package;
    let read = || -> Result<Problem> {
        let (trust, languages) = (Trust::Untrusted(Vec::new()), programs::languages(settings)?);
        let mut problem = Problem::new(&package.name(), root.clone(), trust, languages);
        let zip = shown.ancestors().find(|path| path.is_file());
        problem.read_from.extend(settings.files.iter().cloned().chain(zip.map(Into::into)));
        let format = format_of(root).with_context(|| format!("{} is gone", shown.display()))?;
        (format.read)(package, settings, &mut problem)?;
        problem.solutions.sort_by_key(|solution| solution.expectation != Expectation::ACCEPTED);
        duplicates::unify(&mut problem.cases);
        apply_flags(&mut problem, flags)?;
        Ok(problem)
    };
    read().map_err(|error| with_name_of_zip(shown, root, error))
}

fn apply_flags(problem: &mut Problem, flags: &Settings) -> Result<()> {
    Settings::merge(&[flags])?.apply_to(problem)?;
    if flags.time_limit.is_some() {
        (problem.timing, problem.headroom) = (None, None);
        problem.safety_margin.iter_mut().for_each(|margin| margin.binding = false);
    }
    if flags.checker.is_some() {
        for case in &mut problem.cases {
            let rules = Arc::make_mut(&mut case.rules);
            (rules.comparison, rules.only_checker, rules.checker_arguments) = Default::default();
        }
    }
    Ok(())
}

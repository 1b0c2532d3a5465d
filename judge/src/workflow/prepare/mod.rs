//! What is left of loading a package once there is an engine: making the tests that it lacks, and
//! deriving its time limit. Every command that judges stored cases comes through here.

mod generate;
mod timing;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

pub use timing::Derivation;

use crate::cache::Key;
use crate::engine::Engine;
use crate::load::Target;
use crate::model::{Problem, Program, UsageError};

/// Hears what is being done, from any thread.
pub type Status<'a> = &'a (dyn Fn(&str) + Sync);

#[derive(Default)]
pub struct Preparation {
    pub derivation: Option<Derivation>,
    pub warnings: Vec<String>,
}

/// Does nothing to a problem that is complete. The results are cached.
pub fn prepare(engine: &Engine, target: &mut Target, status: Status<'_>) -> Result<Preparation> {
    let mut preparation = Preparation::default();
    if target.problem.trust.is_trusted() {
        return Ok(preparation);
    }
    let whole = target.is_whole();
    let problem = Arc::make_mut(&mut target.problem);
    if whole || problem.timing.is_some() {
        omit_uninstalled(engine, problem, whole)?;
    }
    if whole {
        let is_left = |name: &str| problem.solutions.iter().any(|solution| solution.name == name);
        target.solutions.retain(|solution| is_left(&solution.name));
    }
    if let Some(recipe) = problem.recipe.take() {
        generate::fill_in(engine, problem, &recipe, status)?;
    }
    if let Some(timing) = problem.timing.take() {
        preparation.derivation = timing::derive(engine, problem, &timing, status)?;
        match &preparation.derivation {
            Some(derivation) => problem.limits.time = derivation.limit,
            None => {
                problem.safety_margin.iter_mut().for_each(|margin| margin.binding = false);
                preparation.warnings.push(format!(
                    "{} states no time limit, and has no accepted solution that runs here to derive one from; using {} s (-t sets another)",
                    problem.name,
                    problem.limits.time.as_secs_f64()
                ));
            }
        }
    }
    Ok(preparation)
}

/// A package may be in any number of languages, and the user need not have them all.
fn omit_uninstalled(engine: &Engine, problem: &mut Problem, validators: bool) -> Result<()> {
    let folder = problem.folder.clone();
    let (mut omitted, mut failure) = (Vec::new(), None);
    let mut is_installed = |Program { path, language, .. }: &Program| {
        let Some(language) = language else { return true };
        match engine.builder.toolchain(language) {
            Ok(_) => return true,
            Err(error) if error.is::<UsageError>() => {
                let part = path.strip_prefix(&folder).unwrap_or(path).display().to_string();
                omitted.push((part, format!("{} is not installed", language.name)));
            }
            Err(error) => failure = Some(error),
        }
        false
    };
    problem.solutions.retain(|solution| is_installed(&solution.program));
    problem.inputs.validators.retain(|validator| !validators || is_installed(&validator.program));
    omitted.into_iter().for_each(|(part, reason)| problem.omit(part, reason));
    failure.map_or(Ok(()), Err)
}

/// Adds the state of a file, or of all in a folder, whichever way its path is written.
fn with_files(key: Key, path: &Path) -> Key {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.fold(key.with("files"), |key, file| key.with_stamp(file.path()))
}

/// Adds all that decides what a program does.
fn with_program(engine: &Engine, key: Key, program: &Program) -> Result<Key> {
    let Program { path, language, entry, constants, .. } = program;
    let toolchain = language.as_ref().map(|language| engine.builder.toolchain(language));
    let version = toolchain.transpose()?.map(|toolchain| toolchain.version.clone());
    let key = key.with(serde_json::to_vec(&(language.as_deref(), version, entry, constants))?);
    Ok([path].into_iter().chain(&program.include).fold(key, |key, path| with_files(key, path)))
}

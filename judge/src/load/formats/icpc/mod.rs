//! The ICPC problem package format, which Kattis and DOMjudge use: legacy, 2025-09 and its drafts.

mod config;
mod data;
mod flags;
mod generators;
mod grading;
mod jury_tests;
mod labels;
mod listed_case;
mod pattern;
mod submissions;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::load::Settings;
use crate::load::files::as_saved;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Holds, Package};
use crate::model::{JuryProgram, Problem, Protocol, Validator};
use config::Config;
use generators::Listing;
use listed_case::CaseReader;

/// Everything that is read, besides `data/`.
const PARTS: [&str; 12] = [
    "problem.yaml",
    "domjudge-problem.ini",
    ".timelimit",
    "submissions",
    "include",
    "graders",
    "input_validators",
    "input_format_validators",
    "answer_validators",
    "answer_format_validators",
    "output_validator",
    "output_validators",
];

pub fn recognises(holds: Holds<'_>) -> bool {
    holds("problem.yaml")
        || holds("domjudge-problem.ini")
        || (holds("data/secret/") && holds("submissions/"))
}

pub fn read(package: &Package, settings: &Settings, problem: &mut Problem) -> Result<()> {
    let root = &package.root;
    let mut programs = PackagePrograms::new(package, problem.languages.clone(), &PARTS, "data")?;
    let config = Config::read(root, problem)?;
    (programs.constants, programs.guesses_python2) = (config.constants.clone(), config.legacy);
    (problem.tests, problem.trust) = (root.join("data"), programs.trust());
    problem
        .read_from
        .extend(PARTS.iter().chain(&["data", "generators"]).map(|part| as_saved(&root.join(part))));

    add_checkers(package, &config, &programs, problem)?;
    add_validators(package, &programs, problem)?;
    submissions::prefer_pypy(problem, settings.language.as_deref());
    let mut cases = CaseReader::new(package, &config, &mut programs, &problem.languages)?;
    let listing = Listing::of_missing(root, &mut cases, &mut problem.warnings)?;
    let data = data::read(package, &config, &programs.links, &listing, problem)?;
    let grader = match &PackagePrograms::among(&root.join("graders"))?[..] {
        [grader] => programs.source_or_scripts(grader),
        others => Err(format!("graders/ should hold one program, not {}", others.len())),
    };
    problem.rules.grading = grading::read(&data, &config, &grader, &mut problem.cases)?;
    if problem.cases.is_empty() {
        let advice = match root.join("generators").exists() {
            true => "; run its generators first",
            false => "",
        };
        bail!("{} has no cases in data/sample or data/secret{advice}", root.display());
    }
    if !problem.cases.iter().any(|case| case.name.starts_with("secret/")) {
        problem
            .warnings
            .push(format!("{} has only samples: data/secret holds no case", problem.name));
    }

    programs.languages = problem.languages.clone();
    submissions::restrict(package, &config, problem)?;
    submissions::read(package, &config, &programs, problem)
}

fn add_checkers(
    package: &Package,
    config: &Config,
    programs: &PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    problem.rules.comparison = flags::DEFAULT;
    let paths = output_validators(&package.root)?;
    if config.legacy && !config.custom_validator {
        for path in paths {
            problem.omit(package.relative(&path), "unused, as `validation` is not `custom`");
        }
        return Ok(());
    }
    let jury_program = |path: &PathBuf| {
        let program = programs.source_or_scripts(path).map_err(|reason| {
            anyhow!(
                "the output validator {} cannot be run: {reason}; add the language to judge.toml",
                path.display()
            )
        })?;
        Ok(JuryProgram { program, protocol: Protocol::Kattis })
    };
    let mut jury = paths.iter().map(jury_program).collect::<Result<Vec<_>>>()?;
    let root = package.root.display();
    ensure!(
        !jury.is_empty() || !config.custom_validator,
        "{root} needs an output validator, and has none"
    );
    ensure!(
        jury.len() <= 1 || !(config.interactive || config.multi_pass),
        "{root} has several output validators, but only one can talk to the solution"
    );
    match config.interactive {
        true => problem.rules.interactor = jury.pop(),
        false => problem.rules.checkers = jury,
    }
    Ok(())
}

/// `output_validator/` is a program, though drafts nest theirs in it. `output_validators/` holds
/// programs.
fn output_validators(root: &Path) -> Result<Vec<PathBuf>> {
    let single = root.join("output_validator");
    Ok(match &PackagePrograms::among(&single)?[..] {
        [] => PackagePrograms::among(&root.join("output_validators"))?,
        [nested] if nested.is_dir() => vec![nested.clone()],
        _ => vec![single],
    })
}

fn add_validators(
    package: &Package,
    programs: &PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    let mut inside = |folders: [&str; 2]| {
        let mut validators = Vec::new();
        for folder in folders {
            for path in PackagePrograms::among(&package.root.join(folder))? {
                match programs
                    .source_or_scripts(&path)
                    .map(|program| Validator { program, valid_exit_code: 42 })
                {
                    Ok(it) if it.is_grammar() => {
                        validators.push(Validator { valid_exit_code: 0, ..it })
                    }
                    Ok(validator) => validators.push(validator),
                    Err(reason) => problem.omit(package.relative(&path), reason),
                }
            }
        }
        anyhow::Ok(validators)
    };
    (problem.inputs.validators, problem.answer_validators) = (
        inside(["input_validators", "input_format_validators"])?,
        inside(["answer_validators", "answer_format_validators"])?,
    );
    if package.root.join("static_validator").exists() {
        problem.omit("static_validator", "static validators are not run");
        let name = &problem.name;
        problem.warnings.push(format!(
            "{name} has a static validator, which may reject a source that passes here"
        ));
    }
    Ok(())
}

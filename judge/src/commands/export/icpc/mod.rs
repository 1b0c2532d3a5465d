//! The ICPC problem package format: 2025-09, legacy, and legacy as DOMjudge takes it.

mod data;
mod programs;
mod settings;
mod version;
mod yaml;

use anyhow::Result;

pub use version::Version;

use super::metadata;
use super::package::Export;
use super::subtasks::{subtasks, with_required_cases};

pub fn write(export: &mut Export<'_>, version: Version) -> Result<()> {
    let rules = &export.problem.rules;
    if rules.input_file.is_some() || rules.output_file.is_some() {
        export.omit("the named input and output files: solutions must now use stdin and stdout");
    }
    let mut subtasks = subtasks(export);
    if !version.is_modern() {
        subtasks = with_required_cases(export, subtasks);
    }
    let is_scored = !subtasks.is_empty();
    let checker = programs::add_checker(export, version, is_scored)?;
    let validator_arguments = programs::add_validators(export)?;
    data::Writer { export, version, checker, validator_arguments }.add(&subtasks)?;
    programs::add_submissions(export, version, is_scored)?;
    settings::add(export, version, is_scored, checker)?;
    programs::add_graders(export)?;
    metadata::add_interactions(export, "data/sample")?;
    metadata::add_attachments(export, "attachments")
}

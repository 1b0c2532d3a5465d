//! `judge export`: writes a problem as a package for a contest system.
//!
//! A format's module adds files to an `Export`, and tells it whatever the format cannot hold. What
//! would leave no usable problem is an error instead.

mod adapter;
mod cms;
mod contents;
mod icpc;
mod jury;
mod labels;
mod metadata;
mod package;
mod polygon;
mod source;
mod subtasks;
mod text;
mod unused;

use std::path::Path;

use anyhow::Result;

use self::icpc::Version;
use self::package::Export;
use crate::model::{Event, Events, Problem, SecondRun, Site, usage};
use crate::pipeline::{Pipeline, Request};
use crate::sys::store::{self, Replace};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ExportFormat {
    Icpc,
    IcpcLegacy,
    Domjudge,
    Polygon,
    Cms,
}

impl ExportFormat {
    pub const NAMES: [(&str, Self); 5] = [
        ("icpc", Self::Icpc),
        ("icpc-legacy", Self::IcpcLegacy),
        ("domjudge", Self::Domjudge),
        ("polygon", Self::Polygon),
        ("cms", Self::Cms),
    ];
}

pub fn export(format: &str, path: &Path, request: &Request, events: &Events) -> Result<()> {
    let named = ExportFormat::NAMES.into_iter().find(|(name, _)| *name == format);
    let (_, format) = named.ok_or_else(|| usage!("`{format}` is no format"))?;
    let is_zip = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    if format == ExportFormat::Domjudge && !is_zip {
        return Err(usage!("DOMjudge takes a zip, so give -o a name that ends in .zip"));
    } else if path.symlink_metadata().is_ok() {
        return Err(usage!("{} exists already; remove it, or name another path", path.display()));
    }
    store::check(path, Replace::Nothing)?;
    let pipeline = Pipeline::open(request, events)?;
    let prepared = pipeline.prepare(pipeline.target()?)?;
    refuse_unfit(&prepared.target.problem, format)?;
    let mut export = Export::new(&pipeline, &prepared)?;
    match format {
        ExportFormat::Icpc => icpc::write(&mut export, Version::Modern),
        ExportFormat::IcpcLegacy => icpc::write(&mut export, Version::Legacy),
        ExportFormat::Domjudge => icpc::write(&mut export, Version::Domjudge),
        ExportFormat::Polygon => polygon::write(&mut export),
        ExportFormat::Cms => cms::write(&mut export),
    }?;
    export.contents.save(path, is_zip)?;
    for omission in export.omissions() {
        events.warn(&format!("not carried over: {omission}"));
    }
    events.send(Event::Saved { file: path })
}

fn refuse_unfit(Problem { name, rules, .. }: &Problem, format: ExportFormat) -> Result<()> {
    use ExportFormat::{Cms, Domjudge, Icpc};
    let is_leetcode = rules.signature.as_ref().is_some_and(|it| it.site == Site::LeetCode);
    let has_two_steps = rules.second_run == Some(SecondRun::ThroughFile);
    let kinds: [(bool, &str, &[ExportFormat]); 7] = [
        (is_leetcode, "is a LeetCode problem", &[]),
        (rules.is_unchecked, "has no checker", &[]),
        (has_two_steps, "is a task in two steps", &[]),
        (rules.second_run.is_some(), "runs a solution twice", &[ExportFormat::Polygon]),
        (rules.passes > 1 && rules.second_run.is_none(), "has several passes", &[Icpc, Domjudge]),
        (rules.communication.is_some(), "is a communication task", &[Cms]),
        (rules.takes_outputs, "is output-only", &[Icpc, Cms]),
    ];
    let Some((_, what, fit)) = kinds.iter().find(|(is, _, fit)| *is && !fit.contains(&format))
    else {
        return Ok(());
    };
    let names =
        ExportFormat::NAMES.iter().filter(|(_, it)| fit.contains(it)).map(|(name, _)| *name);
    Err(match Vec::from_iter(names).join(" or ") {
        names if names.is_empty() => usage!("{name} {what}, which no format can hold"),
        names => usage!("{name} {what}, which can be exported only as {names}"),
    })
}

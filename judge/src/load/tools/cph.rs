//! CPH, the extension for VS Code: `.cph/.SOURCE_HASH.prob` beside the source holds JSON.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::file::{LARGEST_FILE, ToolFile, case, interactor_beside};
use crate::cache::Cache;
use crate::load::files::{parent, read_tidy, shorten};
use crate::load::{CheckerChoice, Settings};
use crate::model::{Comparison, Protocol, parse_size, parse_time};
use crate::sys::files::RealPath;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    tests: Vec<Test>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    /// Where the source was when this was saved, perhaps on another system.
    #[serde(default)]
    src_path: String,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: Option<String>,
}

/// The hash is that of the source's path, so a folder that has moved may hold several files for one
/// source. The one for its present path wins, and otherwise the newest.
pub fn find(source: &Path) -> Result<Option<PathBuf>> {
    let start = format!(".{}_", source.file_name().unwrap_or_default().display());
    let is_own = |name: &str| {
        let hash = name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let entries =
        fs::read_dir(shorten(&parent(source).join(".cph"))).into_iter().flatten().flatten();
    let own = entries.filter(|entry| is_own(&entry.file_name().to_string_lossy()));
    let real = source.real_path().ok();
    Ok(own.map(|entry| entry.path()).max_by_key(|path| {
        let is_here =
            parse(path).is_ok_and(|file| Path::new(&file.src_path).real_path().ok() == real);
        (is_here, path.metadata().and_then(|file| file.modified()).ok(), path.clone())
    }))
}

pub fn read(path: &Path, _: &Cache) -> Result<ToolFile> {
    let file = parse(path)?;
    let folder = shorten(parent(parent(path)));
    let mut settings = Settings {
        // A limit that the browser extension missed is zero.
        time_limit: file.time_limit.and_then(|limit| parse_time(&format!("{limit}ms")).ok()),
        memory_limit: file.memory_limit.and_then(|limit| parse_size(&limit.to_string()).ok()),
        // A problem that was made by hand has its path here.
        url: file.url.clone().filter(|url| url.starts_with("http")),
        ..Settings::default()
    };
    if file.interactive == Some(true) {
        // Its samples are conversations.
        settings.interactor = Some(interactor_beside(&folder.join(last_part(&file.src_path))));
        return Ok(ToolFile { settings, ..ToolFile::default() });
    }
    if let Some(checker) = checker(&file, &folder) {
        (settings.checker, settings.protocol) =
            (Some(CheckerChoice::Program(checker)), Some(Protocol::Cph));
    }
    let cases = file.tests.iter().zip(1..).filter_map(|(Test { input, output }, number)| {
        let output = output.as_deref().unwrap_or_default();
        let is_checked = !output.trim().is_empty();
        let is_blank = input.trim().is_empty() && output.trim().is_empty();
        (!is_blank).then(|| {
            case(format!("{number}"), input.as_bytes(), is_checked.then_some(output.as_bytes()))
        })
    });
    Ok(ToolFile { cases: cases.collect(), settings, comparison: Some(Comparison::TRIMMED) })
}

fn parse(path: &Path) -> Result<File> {
    Ok(serde_json::from_slice(&read_tidy(path, LARGEST_FILE)?.context("it is gone")?)?)
}

/// One that lay with the source has moved with it.
fn checker(file: &File, folder: &Path) -> Option<PathBuf> {
    let stated = file.custom_checker_path.as_deref().map(str::trim).filter(|it| !it.is_empty())?;
    let old_folder = file.src_path.strip_suffix(last_part(&file.src_path))?;
    let below = stated.strip_prefix(old_folder).unwrap_or(stated).replace('\\', "/");
    let places = [folder.join(below), stated.into(), folder.join(last_part(stated))];
    Some(shorten(places.iter().find(|path| path.is_file()).unwrap_or(&places[0])))
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

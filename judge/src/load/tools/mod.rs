//! The files in which other tools keep a source's cases and limits. Each format is a module, and a
//! row of [`FORMATS`].

mod compete;
mod competitest;
mod cph;
mod file;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use file::ToolFile;

use crate::cache::Cache;

struct Format {
    tool: &'static str,
    extensions: &'static [&'static str],
    /// The file that belongs to a source, if there is one.
    find: fn(&Path) -> Result<Option<PathBuf>>,
    read: fn(&Path, &Cache) -> Result<ToolFile>,
}

/// The first that has a file for a source is used.
const FORMATS: [Format; 3] = [
    Format {
        tool: "cargo-compete",
        extensions: &["yml", "yaml"],
        find: compete::find,
        read: compete::read,
    },
    Format { tool: "CPH", extensions: &["prob"], find: cph::find, read: cph::read },
    Format {
        tool: "CompetiTest",
        extensions: &["testcases"],
        find: competitest::find,
        read: competitest::read,
    },
];

pub fn of_source(source: &Path, cache: &Cache) -> Result<Option<ToolFile>> {
    for format in &FORMATS {
        if let Some(file) = (format.find)(source)? {
            return read(format, &file, cache).map(Some);
        }
    }
    Ok(None)
}

/// `None` unless the file's extension is that of a tool.
pub fn in_file(file: &Path, cache: &Cache) -> Result<Option<ToolFile>> {
    let extension = file.extension().filter(|_| file.is_file()).unwrap_or_default();
    let is_own =
        |format: &&Format| format.extensions.iter().any(|it| extension.eq_ignore_ascii_case(it));
    FORMATS.iter().find(is_own).map(|format| read(format, file, cache)).transpose()
}

fn read(format: &Format, file: &Path, cache: &Cache) -> Result<ToolFile> {
    let mut tool_file = (format.read)(file, cache)
        .with_context(|| format!("cannot read {} as a file of {}", file.display(), format.tool))?;
    tool_file.settings.files.push(file.into());
    Ok(tool_file)
}

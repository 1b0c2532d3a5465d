//! Names, listings and settings files, as every part of loading sees them.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::check::{Content, Tidy};
use crate::model::text::natural_order;
use crate::model::{Data, MIB};

/// Where people keep cases.
pub const USUAL_FOLDERS: [&str; 10] = [
    "tests",
    "test",
    "testdata",
    "testcases",
    "test-cases",
    "cases",
    "samples",
    "sample",
    "examples",
    "data",
];

/// What systems and editors leave behind.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    matches!(name, [b'.', ..] | [.., b'~'] | [b'#', .., b'#'] | b"__MACOSX")
}

/// Letter case and the choice of `-` or `_` do not matter.
pub fn same_name(a: &str, b: &str) -> bool {
    name_key(a) == name_key(b)
}

/// Equal for all that are the [`same_name`].
pub fn name_key(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

/// Whether Windows takes the name for a device, as it does `con` and `aux.in`, or refuses it.
pub fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem)
        || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
        || name.contains(['<', '>', ':', '"', '|', '?', '*'])
        || name.ends_with(['.', ' '])
}

/// Whether `name` is `wanted` as people save it: in any letter case, with the `.txt` that Notepad
/// adds, or with `.yml` for `.yaml`.
pub fn is_spelling(name: &str, wanted: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches(".txt");
    name == wanted
        || name.strip_suffix(".yml").is_some_and(|it| wanted.strip_suffix(".yaml") == Some(it))
}

/// The files that are `path` in some spelling, the exact one first.
pub fn spellings(path: &Path) -> Vec<PathBuf> {
    let wanted = path.file_name().unwrap_or_default();
    let entries = fs::read_dir(parent(path)).into_iter().flatten().flatten();
    let is_wanted = |name: &OsString| {
        name.len() + 1 >= wanted.len()
            && is_spelling(&name.to_string_lossy(), &wanted.to_string_lossy())
    };
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).filter(is_wanted).collect();
    names.sort_by_key(|name| (name != wanted, name.clone()));
    names.iter().map(|name| path.with_file_name(name)).collect()
}

/// `path`, or if that is missing, the file that is there in another spelling.
pub fn as_saved(path: &Path) -> PathBuf {
    let other = || spellings(path).into_iter().next();
    path.symlink_metadata().err().and_then(|_| other()).unwrap_or_else(|| path.into())
}

/// Whether `folder` holds a `problem.toml`, and so is one problem's.
pub fn has_settings(folder: &Path) -> bool {
    as_saved(&folder.join("problem.toml")).exists()
}

/// What a folder holds, in natural order and without litter. A missing folder holds nothing.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    entries_where(folder, |_| true)
}

/// Those of [`visible_entries`] that are `wanted`. The others are not sorted, and may be thousands.
pub fn entries_where(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listed.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| wanted(path) && !is_litter(path.file_name().unwrap_or_default()));
    paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

/// A text file of at most `most_mb`, with its encoding and line ends mended, if there is one.
pub fn read_tidy(path: &Path, most_mb: u64) -> Result<Option<Vec<u8>>> {
    let unreadable = || format!("cannot read {}", path.display());
    if !path.is_symlink() && !path.exists() {
        return Ok(None);
    }
    let file = path.metadata().with_context(unreadable)?;
    let is_text = file.is_file() && file.len() <= most_mb * MIB;
    ensure!(is_text, "{} is not a text file of at most {most_mb} MB", path.display());
    let (content, mut bytes) = (Content::open(&Data::File(path.into()))?, Vec::new());
    Tidy::new(&content)?.read_to_end(&mut bytes).with_context(unreadable)?;
    Ok(Some(bytes))
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a path leads that a settings file in `folder` names. It may start with `~`.
pub fn named_in(folder: &Path, path: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(env::home_dir());
    in_home.map_or_else(|| folder.join(path), |(rest, home)| home.join(rest))
}

/// From the working folder, if `path` lies below it.
pub fn shorten(path: &Path) -> PathBuf {
    let short = path
        .strip_prefix(env::current_dir().unwrap_or_default())
        .or(path.strip_prefix("."))
        .unwrap_or(path);
    if short.as_os_str().is_empty() { ".".into() } else { short.into() }
}

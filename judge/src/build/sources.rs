//! The files that make up a program, and where the compiler sees them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::command::CompileError;
use super::{driver, outline};
use crate::cache::Key;
use crate::model::{Language, OrUsage, Program, with_constants};

/// The files that start a program of several, unless it names its own.
pub const ENTRY_STEMS: [&str; 3] = ["__main__", "main", "grader"];

pub struct Sources {
    /// From the name that the compiler sees to the user's file.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// A generated file that becomes the entry point: its name and its text.
    driver: Option<(PathBuf, String)>,
    entry: Option<PathBuf>,
    constants: BTreeMap<String, String>,
    /// A lone file whose compiler tells what it read is built where it is, so that it finds its
    /// headers and modules. Anything else is built from a copy.
    in_place: bool,
}

impl Sources {
    pub fn of(program: &Program, language: &Language) -> Result<Self> {
        let path = std::path::absolute(&program.path)?;
        let mut files = BTreeMap::new();
        let mut driver = None;
        if path.is_dir() {
            add_folder(&mut files, &path)?;
        } else {
            let bytes = fs::read(&path)
                .with_context(|| format!("cannot read {}", program.path.display()))
                .or_usage()?;
            let mut name = PathBuf::from(path.file_name().unwrap_or_default());
            // javac wants a public class in a file of its name; online judges arrange that.
            if language.extensions.iter().any(|extension| extension == "java") {
                let public = outline::public_type(&String::from_utf8_lossy(&bytes));
                name = public
                    .map_or(name.with_extension("java"), |class| format!("{class}.java").into());
            }
            // Go passes over files with such names.
            let text = name.to_string_lossy();
            if text.ends_with("_test.go") || (text.starts_with('_') && text.ends_with(".go")) {
                name = "main.go".into();
            }
            if let Some(signature) = &program.signature {
                driver = Some(driver::generate(signature, language, &path)?);
            }
            files.insert(name, path.clone());
        }
        if let Some(overlay) = &program.overlay {
            add_folder(&mut files, &std::path::absolute(overlay)?)?;
        }
        let (entry, constants) =
            (program.entry.as_ref().map(PathBuf::from), program.constants.clone());
        let in_place = language.compile.mentions("{deps}")
            && constants.is_empty()
            && files.values().eq([&path]);
        Ok(Self { files, driver, entry, constants, in_place })
    }

    pub fn add_to(&self, mut key: Key) -> Result<Key> {
        for (name, path) in &self.files {
            let with_file = key.with_path(name).with_path(path).with_contents(path);
            key =
                with_file.with_context(|| format!("cannot read {}", path.display())).or_usage()?;
        }
        key = key.with(serde_json::to_vec(&self.constants)?);
        Ok(key.with(self.driver.as_ref().map_or("", |(_, text)| text)))
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (name, path) in self.files.iter().filter(|_| !self.in_place) {
            let copy = folder.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            match (!self.constants.is_empty()).then(|| fs::read_to_string(path)) {
                Some(Ok(text)) => fs::write(copy, with_constants(&text, &self.constants))?,
                _ => drop(fs::copy(path, copy)?),
            }
        }
        Ok(self.driver.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
    }

    /// The paths to compile once the copy is in `folder`, the entry point first.
    pub fn paths(&self, language: &Language, folder: &Path) -> Result<Vec<PathBuf>> {
        let driver = self.driver.as_ref().map(|(name, _)| name);
        if self.in_place {
            // A driver of such a language includes the source.
            return Ok(driver.map_or_else(
                || self.files.values().cloned().collect(),
                |name| vec![folder.join(name)],
            ));
        }
        let is_source = |name: &&PathBuf| {
            let extension = name.extension().unwrap_or_default();
            self.files.len() == 1 || language.extensions.iter().any(|known| extension == &**known)
        };
        let mut names: Vec<&PathBuf> = self.files.keys().filter(is_source).collect();
        if names.is_empty() && !language.extensions.is_empty() {
            return Err(CompileError(format!("there is no {} file to build", language.name)).into());
        }
        names.sort_by_key(|name| {
            let stem = name.file_stem().unwrap_or_default();
            let usual = ENTRY_STEMS.iter().position(|usual| stem.eq_ignore_ascii_case(usual));
            (
                Some(*name) != self.entry.as_ref(),
                usual.unwrap_or(usize::MAX),
                name.components().count(),
            )
        });
        Ok(driver.into_iter().chain(names).map(|name| folder.join(name)).collect())
    }

    /// The paths in `folder` as text, each with what to say instead.
    pub fn copies(&self, folder: &Path) -> Vec<(String, String)> {
        let copies = self.files.iter().map(|(name, path)| (folder.join(name), path.as_path()));
        let all = copies.chain([(folder.join(""), Path::new(""))]);
        all.map(|(copy, path)| (copy.display().to_string(), path.display().to_string())).collect()
    }
}

pub fn relocate(text: &str, copies: &[(String, String)]) -> String {
    copies.iter().fold(text.to_owned(), |text, (copy, original)| text.replace(copy, original))
}

fn add_folder(files: &mut BTreeMap<PathBuf, PathBuf>, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry =
            entry.with_context(|| format!("cannot read {}", folder.display())).or_usage()?;
        if entry.file_type().is_file() {
            files.insert(entry.path().strip_prefix(folder)?.into(), entry.into_path());
        }
    }
    Ok(())
}

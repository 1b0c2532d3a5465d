//! The files that a package's program finds in its working folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::model::{Data, Program, with_constants};

/// By their path in the working folder.
#[derive(Debug, Clone, Default)]
pub struct WorkingFiles(BTreeMap<PathBuf, Data>);

impl WorkingFiles {
    /// The program's own files and the included ones, with the constants filled in.
    pub fn of_program(program: &Program) -> Result<Self> {
        let mut files = Self::default();
        [&program.path].into_iter().chain(&program.overlay).try_for_each(|root| files.add(root))?;
        for data in files.0.values_mut() {
            let Data::File(path) = data else { continue };
            *path = program.links.get(&std::path::absolute(&path)?).unwrap_or(path).clone();
            if !program.constants.is_empty()
                && let Ok(text) = fs::read_to_string(path)
                && let filled = with_constants(&text, &program.constants)
                && filled != text
            {
                *data = Data::Bytes(filled.into_bytes().into());
            }
        }
        Ok(files)
    }

    pub fn of_folder(folder: &Path) -> Result<Self> {
        let mut files = Self::default();
        files.add(folder).map(|()| files)
    }

    pub fn insert(&mut self, name: impl Into<PathBuf>, data: Data) {
        self.0.insert(name.into(), data);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Without the files and folders of these names, in any letter case.
    pub fn without(&self, names: &[&str]) -> Self {
        let is_named = |top: &std::ffi::OsStr| names.iter().any(|it| top.eq_ignore_ascii_case(it));
        let mut files = self.clone();
        files.0.retain(|path, _| !path.iter().next().is_some_and(is_named));
        files
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        for (name, data) in &self.0 {
            let target = folder.join(name);
            // An earlier copy may be read-only.
            _ = fs::remove_file(&target);
            let copied = fs::create_dir_all(target.with_file_name("")).and_then(|()| match data {
                Data::File(path) => fs::copy(path, &target).map(drop),
                Data::Bytes(bytes) => fs::write(&target, bytes),
            });
            copied.with_context(|| format!("cannot copy {} for a run", name.display()))?;
        }
        Ok(())
    }

    /// A file, or the files in a folder.
    fn add(&mut self, root: &Path) -> Result<()> {
        let above = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
        for entry in WalkDir::new(root).follow_links(true) {
            let entry = entry.with_context(|| format!("cannot read {}", root.display()))?;
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(above)?.to_owned();
                self.0.insert(name, Data::File(entry.into_path()));
            }
        }
        Ok(())
    }
}

//! The files that make up a program, and where the compiler sees them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::command::CompileError;
use super::driver::Driver;
use super::outline;
use super::template::word;
use crate::cache::Key;
use crate::model::{Language, OrUsage, Program, with_constants};
use crate::sys::files::for_tools;

/// The files that start a program of several, unless it names its own.
pub const ENTRY_STEMS: [&str; 3] = ["__main__", "main", "grader"];

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Sources<'a> {
    program: &'a Program,
    language: &'a Language,
    /// From the name that the compiler sees to the user's file.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// A generated file that becomes the entry point.
    driver: Option<Driver>,
    /// A lone file whose compiler tells what it read is built where it is, so that it finds its
    /// headers and modules. So is one with its grader beside it. Anything else is built from a copy.
    pub in_place: bool,
}

impl<'a> Sources<'a> {
    pub fn of(program: &'a Program, language: &'a Language) -> Result<Self> {
        let path = PathBuf::from(word(&std::path::absolute(&program.path)?)?);
        let mut overlay = BTreeMap::new();
        for root in &program.overlay {
            overlay.extend(files_in(root)?);
        }
        let mut driver = None;
        let mut files = if path.is_dir() {
            files_in(&path)?
        } else {
            let bytes = fs::read(&path)
                .with_context(|| format!("cannot read {}", program.path.display()))
                .or_usage()?;
            // A grader finds the solution by its name, and may replace it by that name.
            let keeps_name = overlay.keys().any(|name| language.extension_of(name).is_some());
            let mut name = name_of_copy(&path, &bytes, language, keeps_name);
            // The compilers of C and C++ link by no file's name, and javac goes by the class.
            let is_free = ["c", "cpp", "java"].iter().any(|it| language.has_extension(it));
            if let Some(module) = program.module.as_ref().filter(|_| !is_free) {
                name = Path::new(module).with_extension(name.extension().unwrap_or_default());
            }
            if let Some(signature) = &program.signature {
                let code = String::from_utf8_lossy(&bytes);
                driver = Some(Driver::new(signature, language, &code, &path, &name)?);
            }
            BTreeMap::from([(name, path.clone())])
        };
        files.extend(overlay);
        for file in files.values_mut() {
            *file = program.links.get(file).unwrap_or(file).clone();
        }
        let is_beside = |(name, file): (&PathBuf, &PathBuf)| *file == path.with_file_name(name);
        let in_place = language.compile.mentions("{deps}")
            && program.constants.is_empty()
            && (files.values().eq([&path]) || (driver.is_none() && files.iter().all(is_beside)));
        Ok(Self { program, language, files, driver, in_place })
    }

    pub fn add_to(&self, mut key: Key) -> Result<Key> {
        for (name, path) in &self.files {
            let with_file = key.with_path(name).with_path(path).with_contents(path);
            key =
                with_file.with_context(|| format!("cannot read {}", path.display())).or_usage()?;
        }
        key = key.with(serde_json::to_vec(&self.program.constants)?);
        Ok(key.with(self.driver.as_ref().map_or("", |driver| &driver.text)))
    }

    /// Returns what the user should know about the copies.
    pub fn copy_to(&self, folder: &Path) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        fs::create_dir_all(folder)?;
        for (name, path) in self.files.iter().filter(|_| !self.in_place) {
            let copy = folder.join(name);
            self.copy(path, &copy)?;
            // These compilers refuse the mark, and pasting the code into a judge's page drops it.
            if matches!(self.language.extension_of(name), Some("java" | "ml"))
                && let Some(text) = fs::read(&copy)?.strip_prefix(BYTE_ORDER_MARK)
            {
                fs::remove_file(&copy).and_then(|()| fs::write(&copy, text))?;
                notes.push(format!(
                    "{} starts with a byte-order mark, which the compiler refuses; paste the code \
                     into the judge's page, or save it as UTF-8 without the mark",
                    path.display()
                ));
            }
            if let Some(driver) = self.driver.as_ref().filter(|it| !it.prelude.is_empty()) {
                let text = [driver.prelude.as_bytes(), &fs::read(&copy)?].concat();
                fs::remove_file(&copy).and_then(|()| fs::write(&copy, text))?;
            }
        }
        let driver = self.driver.iter().map(|driver| (&driver.name, &driver.text));
        for (name, text) in self.language.files.iter().chain(driver) {
            let file = folder.join(name);
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, text)?;
        }
        Ok(notes)
    }

    /// For a build that has failed: this says more than a compiler's errors about each character.
    pub fn refuse_utf16(&self) -> Result<(), CompileError> {
        let is_utf16 = |path: &&PathBuf| {
            self.language.extension_of(path).is_some()
                && matches!(fs::read(path).as_deref(), Ok([0xff, 0xfe, ..] | [0xfe, 0xff, ..]))
        };
        self.files.values().find(is_utf16).map_or(Ok(()), |path| {
            Err(CompileError(format!(
                "{}:1: error: the file is UTF-16; save it as UTF-8",
                path.display()
            )))
        })
    }

    /// Fills in the constants on the way.
    pub fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let constants = &self.program.constants;
        fs::create_dir_all(to.parent().unwrap_or(to))?;
        match (!constants.is_empty()).then(|| fs::read_to_string(from)) {
            Some(Ok(text)) => fs::write(to, with_constants(&text, constants))?,
            _ => drop(fs::copy(from, to)?),
        }
        Ok(())
    }

    /// From each name that the compiler may print to the user's file, where the two differ.
    pub fn aliases(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        let alias = |(name, path): (&PathBuf, &PathBuf)| {
            (if self.in_place { self.spelled(path) } else { name.clone() }, path.clone())
        };
        self.files.iter().map(alias).filter(|(alias, path)| alias != path)
    }

    /// Other compilers than GCC can open any path.
    fn spelled(&self, path: &Path) -> PathBuf {
        let is_c = ["c", "cpp"].iter().any(|it| self.language.has_extension(it));
        if is_c { for_tools(path.into()) } else { path.into() }
    }

    /// The paths to compile once the copy is in `folder`, the entry point first.
    pub fn paths(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (language, driver) = (self.language, self.driver.as_ref().map(|driver| &driver.name));
        // A driver of a language that is built in place includes the source.
        if let Some(name) = driver.filter(|_| self.in_place) {
            return Ok(vec![folder.join(name)]);
        }
        let is_source =
            |name: &&PathBuf| self.files.len() == 1 || language.extension_of(name).is_some();
        let mut names: Vec<&PathBuf> = self.files.keys().filter(is_source).collect();
        if names.is_empty() && !language.extensions.is_empty() {
            return Err(CompileError(format!("there is no {} file to build", language.name)).into());
        }
        let entry = self.program.entry.as_deref().map(Path::new);
        names.sort_by_key(|name| {
            let stem = name.file_stem().unwrap_or_default();
            let usual = ENTRY_STEMS.iter().position(|usual| stem.eq_ignore_ascii_case(usual));
            (Some(name.as_path()) != entry, usual.unwrap_or(usize::MAX), name.components().count())
        });
        let place = |name: &PathBuf| match self.in_place {
            true => self.spelled(&self.files[name]),
            false => folder.join(name),
        };
        Ok(driver.into_iter().chain(names).map(place).collect())
    }
}

/// An online judge never sees a file's name, so where a name means something, neither does the tool.
fn name_of_copy(path: &Path, text: &[u8], language: &Language, keeps_name: bool) -> PathBuf {
    // javac wants a public class in a file of its name.
    let is_java = language.has_extension("java");
    let class = is_java.then(|| outline::public_type(&String::from_utf8_lossy(text))).flatten();
    let usual = Some(language.source_name.clone()).filter(|name| !name.is_empty());
    let extension = language.extension_of(path).or(language.extensions.first().map(|it| &**it));
    let own = PathBuf::from(path.file_name().unwrap_or_default());
    match (class.or(usual.clone().filter(|_| !keeps_name)), extension) {
        (Some(stem), Some(extension)) => format!("{stem}.{extension}").into(),
        (None, Some(extension)) if usual.is_some() => own.with_extension(extension),
        _ => own,
    }
}

/// Those in a folder by their paths in it, or one file by its name.
fn files_in(root: &Path) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let (root, mut files) = (std::path::absolute(root)?, BTreeMap::new());
    let folder = if root.is_dir() { root.clone() } else { root.with_file_name("") };
    for entry in WalkDir::new(&root).follow_links(true) {
        let entry = entry.with_context(|| format!("cannot read {}", root.display())).or_usage()?;
        if entry.file_type().is_file() {
            files.insert(entry.path().strip_prefix(&folder)?.into(), entry.into_path());
        }
    }
    Ok(files)
}

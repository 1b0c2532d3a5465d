//! Finds the user's own Python modules that a program imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::command::{CompileError, ask};
use super::recipe::Recipe;
use super::template::word;
use crate::model::Purpose;
use crate::sys::Cancel;

/// The working folder is taken off the search path first.
const HAS_MODULE: &str = "import sys
sys.path = [folder for folder in sys.path if folder]
try: from importlib.util import find_spec as find
except ImportError: from pkgutil import find_loader as find
sys.exit(not find(sys.argv[1]))";

/// The user's modules that a program imports.
#[derive(Default)]
pub struct Modules {
    /// From the name of the copy to the user's file.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// Where a new file would change what is imported.
    pub places: Vec<PathBuf>,
}

impl Modules {
    /// Empty for any other language.
    pub fn of(recipe: &Recipe<'_>) -> Result<Self> {
        let Recipe { program, language, .. } = recipe;
        if !language.is_python() {
            return Ok(Self::default());
        }
        let path = std::path::absolute(&program.path)?;
        let is_lone = path.is_file();
        is_lone.then(|| check_encoding(&path)).transpose()?;
        // Untrusted code lies beside the solutions of others.
        let has_neighbours =
            is_lone && program.trust.is_trusted() && language.purpose != Purpose::Submission;
        let beside = path.parent().filter(|_| has_neighbours).map(PathBuf::from);
        let folders = Vec::from_iter(beside.into_iter().chain(recipe.options.include.clone()));
        let tool = word(&recipe.toolchain.tool)?;
        Self::find(&recipe.sources.files, &folders, &tool, &recipe.builder.cancel)
    }

    /// Follows the imports of `sources` into `folders`. A module that the interpreter has is never
    /// taken from there: the online judge has no neighbour called `queue.py`.
    fn find(
        sources: &BTreeMap<PathBuf, PathBuf>,
        folders: &[PathBuf],
        tool: &str,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut modules = Self::default();
        let mut seen: BTreeSet<String> = (sources.keys())
            .filter_map(|name| Some(Path::new(name.iter().next()?).file_stem()?.to_str()?.into()))
            .collect();
        let mut waiting: Vec<PathBuf> = sources.values().cloned().collect();
        while let Some(file) = waiting.pop() {
            let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
            for name in imports(&text).filter(|&name| seen.insert(name.into())) {
                let mut files = modules.files_of(name, folders);
                files.retain(|_, file| !sources.values().any(|source| source == file));
                let command = [tool, "-E", "-c", HAS_MODULE, name].map(Into::into).into();
                if !files.is_empty() && ask(command, cancel)?.is_err() {
                    waiting.extend(files.values().cloned());
                    modules.files.extend(files);
                }
            }
        }
        Ok(modules)
    }

    /// As in Python, a plain folder counts only if no folder has a module or a package of the name.
    fn files_of(&mut self, name: &str, folders: &[PathBuf]) -> BTreeMap<PathBuf, PathBuf> {
        let forms = |folder: &PathBuf| [folder.join(name), folder.join(format!("{name}.py"))];
        let has_it = |folder: &&PathBuf| {
            let [package, module] = forms(folder);
            package.join("__init__.py").is_file() || module.is_file()
        };
        self.places.extend(folders.iter().flat_map(forms));
        let mut files = BTreeMap::new();
        for folder in folders.iter().find(has_it).map_or(folders, std::slice::from_ref) {
            let walk = |root| WalkDir::new(root).follow_links(true).into_iter().flatten();
            for path in forms(folder).into_iter().flat_map(walk).map(|entry| entry.into_path()) {
                if path.is_dir() && !path.ends_with("__pycache__") {
                    self.places.push(path);
                } else if let Ok(name) = path.strip_prefix(folder)
                    && name.to_str().is_some_and(|name| name.ends_with(".py"))
                    && path.is_file()
                {
                    files.entry(name.into()).or_insert(path.clone());
                }
            }
        }
        files
    }
}

/// The top-level names in `import` statements. One too many, as from a string, does no harm.
pub fn imports(text: &str) -> impl Iterator<Item = &str> {
    let mut is_continued = false;
    let ends_statement = move |c: char| {
        let ends = matches!(c, ';' | ':') || matches!(c, '\n' | '\r') && !is_continued;
        is_continued = c == '\\' || is_continued && c == '\r';
        ends
    };
    let statements = text.trim_start_matches('\u{feff}').split(ends_statement);
    let lists = statements.filter_map(|statement| {
        match statement.split('#').next()?.trim().split_once([' ', '\t'])? {
            ("import", list) => Some(list),
            ("from", rest) => rest.split_whitespace().find(|word| *word != "\\"),
            _ => None,
        }
    });
    let paths = lists.flat_map(|list| list.split(','));
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let paths = paths.map(|it| it.trim_start_matches(|c: char| c.is_whitespace() || c == '\\'));
    paths.filter_map(move |it| it.split(|c| !is_name(c)).next()).filter(|it| !it.is_empty())
}

/// Python's own check lets such a byte pass in a comment, and then refuses to run the file.
fn check_encoding(source: &Path) -> Result<()> {
    let bytes = fs::read(source)?;
    let Err(error) = str::from_utf8(&bytes) else { return Ok(()) };
    let declares = |line: &str| line.contains("coding:") || line.contains("coding=");
    if String::from_utf8_lossy(&bytes).lines().take(2).any(declares) {
        return Ok(());
    }
    let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
    let place = format!("  File \"{}\", line {line}", source.display());
    Err(CompileError(format!("{place}\nSyntaxError: the file is not UTF-8; save it as UTF-8"))
        .into())
}

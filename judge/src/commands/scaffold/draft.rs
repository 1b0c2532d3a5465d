//! Starts a problem from a template. No file that is already there is ever written to.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result};

use super::fields::Fields;
use crate::load::{
    Loader, Workspace, is_reserved_on_windows, same_name, template, visible_entries,
};
use crate::model::text::visible_line;
use crate::model::{Language, OrUsage, usage};
use crate::sys::files::RealPath;
use crate::sys::store::{self, Replace};

const LONGEST_NAME: usize = 100;

/// A problem of this name would make the folder that holds it a workspace.
const RESERVED_NAME: &str = "problems";

/// Whether a folder that we name ourselves must avoid `name`. It may be moved to another system.
pub fn is_reserved(name: &str) -> bool {
    same_name(name, RESERVED_NAME) || is_reserved_on_windows(name)
}

/// The workspace that the user stands in, or else a new one in the working folder.
pub fn workspace(loader: &Loader) -> Result<Workspace> {
    if let Some(workspace) = &loader.workspace {
        return Ok(workspace.clone());
    }
    fs::create_dir_all("problems").context("cannot make the folder problems/ here").or_usage()?;
    Ok(Workspace { root: Path::new(".").real_path()? })
}

/// A problem that is ready to be written.
pub struct Draft {
    pub name: String,
    pub language: Arc<Language>,
    pub interactive: bool,
    pub fields: Fields,
    /// The text of `problem.toml`. Without any, there is no such file.
    pub settings: String,
    /// Whether the problem is there already, and only gains a source in another language.
    pub adds_language: bool,
}

impl Draft {
    /// `a.cpp` is the problem `a` in C++.
    pub fn named(word: &str, loader: &Loader) -> Result<Self> {
        let by_extension = loader.languages.of(Path::new(word));
        let name = by_extension.and(word.rsplit_once('.')).map_or(word, |(stem, _)| stem);
        check_name(name, "problem")?;
        if same_name(name, RESERVED_NAME) {
            return Err(usage!("a folder called {name} marks a workspace; choose another name"));
        }
        Self::new(name, by_extension.cloned(), loader)
    }

    pub fn new(name: &str, language: Option<Arc<Language>>, loader: &Loader) -> Result<Self> {
        let language = language.map_or_else(|| preferred_language(loader), Ok)?;
        let (settings, fields) = (String::new(), Fields::today(name));
        Ok(Self {
            name: name.into(),
            language,
            interactive: false,
            fields,
            settings,
            adds_language: false,
        })
    }

    /// Refuses a name that is taken, unless that problem has no `main` in the chosen language.
    pub fn check_against(
        &mut self,
        workspace: &Workspace,
        loader: &Loader,
        is_chosen: bool,
    ) -> Result<()> {
        let Ok(name) = workspace.resolve(&self.name, &loader.languages).or_usage()? else {
            return Ok(());
        };
        let sources = visible_entries(&workspace.problems().join(&name))?;
        if !is_chosen
            || sources.is_empty()
            || sources.iter().any(|path| template::is_main_in(path, &self.language))
        {
            return Err(usage!("the problem {name} is already there; choose another name"));
        }
        (self.name, self.adds_language) = (name, true);
        Ok(())
    }

    /// Returns the path of the source.
    pub fn write(&self, workspace: &Workspace, loader: &Loader) -> Result<PathBuf> {
        let folder = workspace.problems().join(&self.name);
        let (file, text) = self.template(loader)?;
        // Nothing in `main.py` says that PyPy was asked for.
        let Language { id, extensions, .. } = &*self.language;
        let alike = loader.languages.all.iter().filter(|other| other.extensions == *extensions);
        let is_worth_saving = loader.settings.language.as_ref() == Some(id) && alike.count() > 1;
        let choice = if is_worth_saving { setting("language", &**id) } else { String::new() };
        let settings = self.settings.clone() + &choice;
        if !settings.is_empty() && !self.adds_language {
            create(&folder.join("problem.toml"), settings.as_bytes())?;
        }
        create(&folder.join(&file), &text)?;
        let tests = workspace.tests(&self.name);
        if !tests.exists() {
            fs::create_dir_all(&tests)
                .with_context(|| format!("cannot make {}", tests.display()))?;
        }
        Ok(folder.join(file))
    }

    /// The source's name and text. A language with no template starts from an empty file.
    fn template(&self, loader: &Loader) -> Result<(PathBuf, Vec<u8>)> {
        if let Some(path) = template::own(loader.workspace.as_ref(), &self.language)? {
            let text = fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
            return Ok((
                path.file_name().unwrap_or_default().into(),
                self.fields.fill(&text.or_usage()?, &self.name),
            ));
        }
        let extension = &self.language.extensions[0];
        let text = template::built_in(&self.language, self.interactive);
        let stem = if extension == "java" { "Main" } else { "main" };
        Ok((format!("{stem}.{extension}").into(), text.into()))
    }
}

pub fn create(path: &Path, mut text: &[u8]) -> Result<()> {
    store::write(&mut [(path, &mut text)], Replace::Nothing)
}

/// One line of a settings file.
pub fn setting(key: &str, value: impl Into<toml::Value>) -> String {
    format!("{key} = {}\n", value.into())
}

/// Refuses what would be a path, a hidden file or a flag.
pub fn check_name(name: &str, of: &str) -> Result<()> {
    if env::consts::OS == "windows" && is_reserved_on_windows(name) {
        return Err(usage!(
            "Windows allows no file called `{}`; choose another name",
            visible_line(name)
        ));
    }
    let is_plain = (1..=LONGEST_NAME).contains(&name.len())
        && !name.starts_with(['.', '-'])
        && !name.contains(['/', '\\'])
        && name == visible_line(name.trim());
    is_plain.then_some(()).ok_or_else(|| {
        usage!(
            "`{}` cannot name a {of}; use up to {LONGEST_NAME} letters, digits and dashes, as in two-sum",
            visible_line(name)
        )
    })
}

/// The one that the settings choose, or else the first that the user has a template for.
fn preferred_language(loader: &Loader) -> Result<Arc<Language>> {
    let all = &loader.languages.all;
    if loader.settings.language.is_none() {
        for language in all {
            if template::own(loader.workspace.as_ref(), language)?.is_some() {
                return Ok(language.clone());
            }
        }
    }
    // Languages that the user has added come first, but only a choice displaces Rust.
    let id = loader.settings.language.as_deref().unwrap_or("rust");
    loader.languages.named(id).cloned().with_context(|| format!("there is no language `{id}`"))
}

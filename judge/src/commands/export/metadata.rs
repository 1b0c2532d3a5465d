//! What a problem has for its readers, and not for judging: the statement, the title, the rights.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use walkdir::WalkDir;

use super::package::Export;
use super::source::files_in;
use crate::load::{find_statement, is_litter, read_text, visible_entries};
use crate::model::text::slashed;
use crate::model::{Program, Trust};
use crate::sys::files::RealPath;

const FOLDERS: [&str; 6] = [
    "statement",
    "problem_statement",
    "statements/english",
    "testo",
    "statements/russian",
    "statements",
];
const EXTENSIONS: [&str; 5] = ["tex", "md", "pdf", "html", "txt"];

pub struct Statement {
    /// The texts and their pictures, by their paths in the statement's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The name of the text in each language, by the code of that language.
    pub texts: BTreeMap<String, String>,
}

impl Statement {
    /// It is as its author wrote it, whether or not the other system can typeset it.
    pub fn read(export: &mut Export<'_>) -> Result<Self> {
        let folder = &export.problem.folder;
        let inside = FOLDERS.iter().map(|name| folder.join(name)).find(|it| it.is_dir());
        let readme = Some(folder.join("README.md")).filter(|it| it.is_file());
        let root = inside.or_else(|| find_statement(folder)).or(readme);
        let files =
            root.as_ref().map(|root| own_files(export, root)).transpose()?.unwrap_or_default();
        let usual = if root.is_some_and(|it| it.ends_with("russian")) { "ru" } else { "en" };
        let mut texts = BTreeMap::new();
        for extension in EXTENSIONS {
            for name in files.keys() {
                let language = match name.split('.').collect::<Vec<_>>()[..] {
                    ["problem" | "statement", language, found] if found == extension => language,
                    ["problem" | "statement" | "testo" | "README" | "english" | "index", found]
                        if found == extension =>
                    {
                        usual
                    }
                    ["italian", found] if found == extension => "it",
                    _ => continue,
                };
                texts.entry(language.to_owned()).or_insert(name.clone());
            }
        }
        if texts.is_empty() {
            export.omit("a statement: none was found");
        }
        Ok(Self { files, texts })
    }

    /// Adds its files to `folder`. `rename` gets the language and the extension of each text.
    pub fn add(
        &self,
        export: &mut Export<'_>,
        folder: &str,
        rename: fn(&str, &str) -> String,
    ) -> Result<()> {
        for (name, text) in &self.files {
            let language =
                self.texts.iter().find(|(_, own)| *own == name).map(|(language, _)| language);
            let name = language
                .map_or(name.clone(), |it| rename(it, name.rsplit('.').next().unwrap_or_default()));
            export.add(&format!("{folder}/{name}"), &**text)?;
        }
        Ok(())
    }

    /// The title in each language: from `problem.yaml`, or the text, or else the problem's name.
    pub fn titles(&self, export: &Export<'_>) -> BTreeMap<String, String> {
        let stated = &credits(export)["name"];
        let title = |language: &str| {
            let text = String::from_utf8_lossy(&self.files[self.texts.get(language)?]);
            let in_tex = text
                .split_once("\\problemname{")
                .and_then(|(_, rest)| rest.lines().next()?.rsplit_once('}'));
            let heading = || text.lines().next()?.strip_prefix("# ");
            let found = in_tex.map(|(title, _)| title).or_else(heading).filter(|it| !it.is_empty());
            stated[language].as_str().or(found).map(str::to_owned)
        };
        let languages =
            self.texts.keys().cloned().chain(self.texts.is_empty().then(|| "en".into()));
        let usual = stated.as_str().unwrap_or(&export.problem.name);
        languages.map(|it| (it.clone(), title(&it).unwrap_or(usual.into()))).collect()
    }

    /// In English if there is one.
    pub fn title(&self, export: &Export<'_>) -> String {
        let mut titles = self.titles(export);
        titles.remove("en").or(titles.into_values().next()).unwrap_or_default()
    }
}

/// What the problem's own `problem.yaml` says, if it has one.
pub fn credits(export: &Export<'_>) -> Value {
    let text = read_text(&export.problem.folder.join("problem.yaml")).ok().flatten();
    text.and_then(|text| serde_saphyr::from_str(&text).ok()).unwrap_or_default()
}

/// For a format that has no place for them.
pub fn omit_credits(export: &mut Export<'_>) {
    let stated = credits(export);
    if ["author", "credits", "source", "license", "rights_owner"]
        .iter()
        .any(|key| !stated[key].is_null())
    {
        export.omit("the authors, the source and the licence in problem.yaml");
    }
}

/// The files that contestants get.
pub fn add_attachments(export: &mut Export<'_>, folder: &str) -> Result<()> {
    let roots = ["attachments", "att"].map(|name| export.problem.folder.join(name));
    for root in roots.iter().filter(|root| visible_entries(root).is_ok_and(|it| !it.is_empty())) {
        add_own_files(export, root, folder)?;
    }
    Ok(())
}

/// The dialogues that the statement of an interactive problem shows.
pub fn add_interactions(export: &mut Export<'_>, folder: &str) -> Result<()> {
    let mut paths = visible_entries(&export.problem.tests.join("sample")).unwrap_or_default();
    paths.retain(|path| path.extension().is_some_and(|it| it == "interaction"));
    paths.iter().try_for_each(|path| add_own_files(export, path, folder))
}

fn add_own_files(export: &mut Export<'_>, root: &Path, folder: &str) -> Result<()> {
    let mut files = own_files(export, root)?.into_iter();
    files.try_for_each(|(name, text)| export.add(&format!("{folder}/{name}"), text))
}

/// Nothing has checked the links in these folders, so one of a package must not lead out of it.
fn own_files(export: &mut Export<'_>, root: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let problem = export.problem;
    let (home, mut files) = (problem.folder.real_path()?, BTreeMap::new());
    let owner = Program::new(PathBuf::new(), None, Trust::Trusted);
    for entry in WalkDir::new(root).into_iter().flatten().filter(|it| !it.path().is_dir()) {
        let (path, real) = (entry.path(), entry.path().real_path());
        if !real.is_ok_and(|it| problem.trust.is_trusted() || it.starts_with(&home)) {
            export.omit(&format!("{}: the link leads out of the package", export.shown(path)));
        } else if !is_litter(entry.file_name()) {
            let folder =
                path.parent().and_then(|it| it.strip_prefix(root).ok()).unwrap_or(Path::new(""));
            let own = files_in(export, path, &owner)?.into_iter();
            files.extend(own.map(|(name, text)| (slashed(&folder.join(name)), text)));
        }
    }
    Ok(files)
}

//! What a new solution starts from, and whether anything has been written in it since.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::visible_entries;
use super::folder::is_main;
use super::{Settings, Workspace};
use crate::model::{Language, OrUsage, with_constants};

/// What a template may say of its problem, as in `{{title}}`.
pub const FIELDS: [&str; 6] = ["problem", "title", "url", "judge", "contest", "date"];

/// Our templates, by extension.
const BUILT_IN: [(&str, &str); 14] = [
    ("rs", include_str!("templates/main.rs.in")),
    ("cpp", include_str!("templates/main.cpp.in")),
    ("c", include_str!("templates/main.c.in")),
    ("py", include_str!("templates/main.py.in")),
    ("java", include_str!("templates/main.java.in")),
    ("kt", include_str!("templates/main.kt.in")),
    ("go", include_str!("templates/main.go.in")),
    ("js", include_str!("templates/main.js.in")),
    ("cs", include_str!("templates/main.cs.in")),
    ("hs", include_str!("templates/main.hs.in")),
    ("rb", include_str!("templates/main.rb.in")),
    ("d", include_str!("templates/main.d.in")),
    ("pas", include_str!("templates/main.pas.in")),
    ("ml", include_str!("templates/main.ml.in")),
];

/// For the templates that read all their input first, which an interactor never lets happen.
const INTERACTIVE: [(&str, &str); 2] = [
    ("rs", include_str!("templates/interactive.rs.in")),
    ("js", include_str!("templates/interactive.js.in")),
];

/// It is empty for a language that has none.
pub fn built_in(language: &Language, is_interactive: bool) -> &'static str {
    let mut ours = INTERACTIVE.iter().filter(|_| is_interactive).chain(&BUILT_IN);
    ours.find(|(known, _)| *known == language.extensions[0]).map_or("", |(_, text)| text)
}

/// `templates/main.*`, in the workspace or else beside the user's `judge.toml`.
pub fn own(workspace: Option<&Workspace>, language: &Language) -> Result<Option<PathBuf>> {
    let root = workspace.map_or(Path::new("."), |workspace| &workspace.root);
    let users = Settings::user_file().map(|file| file.with_file_name("templates"));
    for folder in [root.join("templates")].into_iter().chain(users) {
        let mut files = visible_entries(&folder).or_usage()?.into_iter();
        if let Some(path) = files.find(|path| is_main_in(path, language)) {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

pub fn is_main_in(path: &Path, language: &Language) -> bool {
    is_main(path)
        && language.extensions.iter().any(|known| path.extension() == Some(known.as_ref()))
}

/// Whether `source` is still as `new` or `listen` made it.
pub fn is_untouched(source: &Path, language: &Language, workspace: Option<&Workspace>) -> bool {
    let read = |path: &Path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned());
    let Some(text) = Some(source).filter(|it| is_main(it)).and_then(read) else { return false };
    let own = own(workspace, language).ok().flatten().and_then(|path| read(&path));
    let ours = [false, true].map(|is_interactive| built_in(language, is_interactive));
    own.as_deref().into_iter().chain(ours).any(|template| is_made_from(&text, template))
}

/// A field may have had any value that fits on its line.
fn is_made_from(text: &str, template: &str) -> bool {
    let gaps = BTreeMap::from(FIELDS.map(|name| (name.into(), "\0".into())));
    let template = with_constants(template, &gaps);
    let fits =
        |(line, model): (&str, &str)| match model.split_once('\0').zip(model.rsplit_once('\0')) {
            Some(((start, _), (_, end))) => line.starts_with(start) && line.ends_with(end),
            None => line == model,
        };
    text.lines().count() == template.lines().count() && text.lines().zip(template.lines()).all(fits)
}

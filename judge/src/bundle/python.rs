//! Bundles Python. Each module goes in as its text, and a small importer runs it when it is first
//! imported. So names, packages, relative imports and circles all work as they did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::licence;
use super::output::{Bundle, Comment, Keep};
use super::sources::Sources;
use crate::lex::words;

const IMPORTER: &str = include_str!("importer.py.in");

struct Module<'a> {
    /// Its place in its package, such as `lib/dsu.py`.
    name: String,
    file: &'a Path,
    text: String,
}

/// `modules` leads from a module's place in its package to its file.
pub fn bundle(solution: &Path, modules: &BTreeMap<PathBuf, PathBuf>, keep: Keep) -> Result<Bundle> {
    if modules.is_empty() {
        return Bundle::of_one_file(solution, Comment::SCRIPT);
    }
    let mut sources = Sources::default();
    let main = sources.read_utf8_source(solution)?;
    let mut all = Vec::new();
    for (name, file) in modules {
        let name = Vec::from_iter(name.iter().map(|part| part.to_string_lossy())).join("/");
        all.push(Module { name, file, text: sources.read_utf8_source(file)? });
    }
    let kept = if keep == Keep::Used { mentioned(&main, &all) } else { all.iter().collect() };

    let mut files = String::new();
    for Module { name, text, .. } in &kept {
        files += &format!("    files[{}] = {}\n", serde_json::to_string(name)?, literal(text));
    }
    let (head, rest) = main.split_at(head_length(&main));
    let (importer, notices) = (IMPORTER.replace("{files}", &files), notices(&kept, solution)?);
    let text = format!("{head}{importer}\n{rest}\n{notices}");
    Ok(Bundle::new(text.into(), sources.files, Comment::SCRIPT))
}

/// The modules whose names are words of the solution, or of another such module.
fn mentioned<'a>(main: &'a str, modules: &'a [Module]) -> Vec<&'a Module<'a>> {
    let mut known = BTreeSet::from_iter(words(main).chain(["__init__", "py"]));
    let (mut kept, mut others) = (Vec::new(), Vec::from_iter(modules));
    loop {
        let is_named = |module: &mut &'a Module| words(&module.name).all(|it| known.contains(it));
        let found = Vec::from_iter(others.extract_if(.., is_named));
        if found.is_empty() {
            return kept;
        }
        known.extend(found.iter().flat_map(|module| words(&module.text)));
        kept.extend(found);
    }
}

/// The licences of the packages and of the `include` folders that the modules come from.
fn notices(modules: &[&Module], solution: &Path) -> Result<String> {
    let mut folders = BTreeSet::new();
    for Module { name, file, .. } in modules {
        folders.extend(file.ancestors().skip(1).take(name.split('/').count()));
    }
    folders.remove(&*std::path::absolute(solution)?.with_file_name(""));
    let lines = folders.into_iter().flat_map(licence::files_in).flat_map(|it| licence::quote(&it));
    Ok(lines.map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect())
}

/// As readable as the module itself, unless it holds both kinds of triple quotes.
fn literal(text: &str) -> String {
    match ["'''", "\"\"\""].into_iter().find(|quotes| !text.contains(quotes)) {
        Some(quotes) => format!("r{quotes}{text}\n{quotes}"),
        None => format!("'''{}\n'''", text.replace('\\', "\\\\").replace('\'', "\\'")),
    }
}

/// The length of what must stay first: opening comments such as `#!`, and `__future__` imports.
fn head_length(text: &str) -> usize {
    let (mut head, mut end, mut in_list) = (0, 0, false);
    for line in text.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let is_future = in_list || code.starts_with("from __future__");
        if is_future || head == end && line.starts_with('#') {
            head = end + line.len();
        }
        let is_open = (in_list || code.contains('(')) && !code.contains(')');
        in_list = is_future && is_open;
        end += line.len();
    }
    head
}

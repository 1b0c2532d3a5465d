//! Makes a compiler's text or a stack trace speak of the user's files, and not of their copies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Copies {
    pub folder: PathBuf,
    /// From the name in that folder to the user's file.
    pub files: BTreeMap<PathBuf, PathBuf>,
}

impl Copies {
    pub fn relocate(&self, text: &str) -> String {
        let replace = |text: String, (name, original): (&PathBuf, &PathBuf)| {
            self.replace(&text, name, &original.to_string_lossy())
        };
        let text = self.files.iter().fold(text.to_owned(), replace);
        text.replace(&*self.folder.join("").to_string_lossy(), "")
    }

    /// Tools give the whole path, the path from the folder, or just the file's name.
    fn replace(&self, text: &str, name: &Path, original: &str) -> String {
        let [whole, relative, file] =
            [&self.folder.join(name), name, name.iter().next_back().unwrap_or_default().as_ref()]
                .map(|path| path.to_string_lossy().into_owned());
        let short = [format!("./{relative}"), relative, file.clone()];
        let is_name = |c: char| c.is_alphanumeric() || "_-./\\".contains(c);
        let (mut done, mut rest) = (String::new(), text);
        while let Some(start) = rest.find(&file) {
            let (upto, after) = rest.split_at(start + file.len());
            // D leaves out the first slash.
            let by_path =
                upto.strip_suffix(&whole).or(upto.strip_suffix(whole.trim_start_matches('/')));
            let has_line = after.starts_with([':', '(', '"']) || upto[..start].ends_with(" of ");
            let by_name = || {
                let before = short.iter().find_map(|form| upto.strip_suffix(form))?;
                (has_line && !before.ends_with(is_name)).then_some(before)
            };
            match by_path.filter(|_| !after.starts_with(char::is_alphanumeric)).or_else(by_name) {
                Some(before) => done.extend([before, original]),
                None => done.push_str(upto),
            }
            rest = after;
        }
        done + rest
    }
}

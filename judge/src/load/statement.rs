//! Finds the text of a problem's statement.

use std::path::{Path, PathBuf};

use super::files::{shorten, visible_entries};

/// Ours, then those of ICPC packages, then Polygon's.
const PLACES: [(&str, &str); 6] = [
    ("", "statement"),
    ("statement", "problem.en"),
    ("problem_statement", "problem.en"),
    ("problem_statement", "problem"),
    ("statements/english", "problem"),
    ("statement", "problem"),
];
const EXTENSIONS: [&str; 7] = ["txt", "md", "tex", "html", "htm", "md.txt", "txt.txt"];

pub fn find_statement(folder: &Path) -> Option<PathBuf> {
    PLACES.iter().find_map(|(place, stem)| {
        let files = visible_entries(&folder.join(place)).ok()?;
        EXTENSIONS.iter().find_map(|extension| {
            let wanted = format!("{stem}.{extension}");
            let is_it = |file: &&PathBuf| {
                file.file_name().is_some_and(|it| it.eq_ignore_ascii_case(&wanted))
            };
            files
                .iter()
                .filter(|file| file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0))
                .find(is_it)
                .map(|file| shorten(file))
        })
    })
}

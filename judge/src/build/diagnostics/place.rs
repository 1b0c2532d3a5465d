//! Finds a file, a line and a column in a line of text, however the tool spells them.

use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, Severity};

/// What stands between the path and the line: `a.hs:(3,5)`, `a.c:3:5`, `a.cs(3,5)`, `"a.py", line 3`.
const BEFORE_LINE: [&str; 7] =
    [":line ", ":(", ":", "(", "\", line ", "\", lines ", "\" (inlined), line "];

pub struct Location<'a> {
    file: &'a Path,
    line: u32,
    column: Option<u32>,
    /// The text on either side of it.
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Location<'a> {
    /// The place in one of `sources` that `text` names.
    pub fn find(text: &'a str, sources: &'a [PathBuf]) -> Option<Self> {
        sources.iter().find_map(|file| Self::around(text.split_once(file.to_str()?)?, file))
    }

    /// On macOS, a sanitizer's stack trace names its files without their folders.
    pub fn in_frame(frame: &'a str, sources: &'a [PathBuf]) -> Option<Self> {
        let by_name = |file: &'a PathBuf| {
            let name = format!(" {}", file.file_name()?.to_str()?);
            let (before, rest) = frame.rsplit_once(&name)?;
            Self::around(("", rest), file).filter(|_| before.trim_start().starts_with('#'))
        };
        Self::find(frame, sources).or_else(|| sources.iter().find_map(by_name))
    }

    /// From the text on either side of the file's path.
    fn around((before, rest): (&'a str, &'a str), file: &'a Path) -> Option<Self> {
        if before.ends_with(char::is_alphanumeric) {
            return None;
        }
        // Pascal: `line 3 of a.pas`.
        if let Some((_, line)) = before.strip_suffix(" of ").and_then(|it| it.rsplit_once(' ')) {
            return Some(Self {
                file,
                line: line.parse().ok()?,
                column: None,
                before,
                after: rest,
            });
        }
        let (line, rest) = number(BEFORE_LINE.iter().find_map(|it| rest.strip_prefix(it))?)?;
        let column = match rest.strip_prefix(", characters ") {
            // OCaml counts from 0.
            Some(rest) => number(rest).map(|(column, rest)| (column.saturating_add(1), rest)),
            None => rest.strip_prefix([':', ',']).and_then(number),
        };
        let after = column.map_or(rest, |(_, rest)| rest);
        let after = after.trim_start_matches(|c: char| c.is_ascii_digit() || "-(,)".contains(c));
        let after = after.trim_start_matches([':', ' ']);
        Some(Self { file, line, column: column.map(|(column, _)| column), before, after })
    }

    pub fn diagnostic(&self, severity: Severity, message: &str) -> Diagnostic {
        let Self { file, line, column, .. } = *self;
        Diagnostic { file: file.into(), line, column, severity, message: message.trim().into() }
    }
}

/// The paths that open the lines of a compiler's text, as those of headers and modules do.
pub fn files_named(text: &str) -> impl Iterator<Item = PathBuf> {
    let paths = text.lines().filter_map(|line| {
        let line = line.trim_start_matches([' ', '-', '>']);
        let (end, _) = line.match_indices(':').find(|(at, _)| number(&line[at + 1..]).is_some())?;
        Some(PathBuf::from(&line[..end]))
    });
    paths.filter(|path| path.is_absolute())
}

fn number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

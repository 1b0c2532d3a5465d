//! Where a problem is filed: a pattern such as `{judge}/{contest}/{problem}`.

use anyhow::{Result, ensure};

use crate::commands::scaffold::{Fields, is_reserved};
use crate::load::Workspace;
use crate::model::text::{clip, visible_line};

const PROBLEM: &str = "{problem}";
const FIELDS: [&str; 4] = ["{judge}", "{contest}", "{date}", PROBLEM];

pub struct Pattern<'a>(&'a str);

impl<'a> Pattern<'a> {
    pub fn new(text: Option<&'a str>) -> Result<Self> {
        let text = text.unwrap_or(PROBLEM);
        let example = FIELDS.iter().fold(text.to_owned(), |text, field| text.replace(field, "x"));
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let shown = visible_line(clip(text, 80));
        ensure!(
            example.split('/').all(is_plain),
            "the pattern `{shown}` may hold only letters, digits, `-`, `_`, `/`, {{judge}}, {{contest}}, {{date}} and {PROBLEM}"
        );
        let (folders, last) = text.rsplit_once('/').unwrap_or(("", text));
        ensure!(
            last.contains(PROBLEM)
                && !folders.contains(PROBLEM)
                && text.split('/').count() <= Workspace::DEEPEST,
            "the pattern `{shown}` must have {PROBLEM} in its last part alone, and at most {} parts",
            Workspace::DEEPEST
        );
        Ok(Self(text))
    }

    /// The contest's folder below `problems/` with its last `/`, or nothing.
    pub fn folder(&self, fields: &Fields) -> String {
        let usable = |part: String| if is_reserved(&part) { part + "-2/" } else { part + "/" };
        let parts = self.0.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'));
        parts.map(|part| usable(fill(part, fields))).collect()
    }

    /// The problem's name within that folder, if `problem` is its short name.
    pub fn name(&self, problem: &str, fields: &Fields) -> String {
        let last = self.0.rsplit('/').next().unwrap_or(self.0);
        fill(&last.replace(PROBLEM, problem), fields)
    }
}

fn fill(text: &str, Fields { judge, contest, date, .. }: &Fields) -> String {
    let values = FIELDS.iter().zip([judge, contest, date]);
    values.fold(text.to_owned(), |text, (field, value)| text.replace(field, value))
}

//! The globs of `submissions.yaml`: `*` within a name, and `{a,b}`.

use anyhow::{Result, ensure};
use glob::MatchOptions;

/// More than this is braces that multiply.
const MOST_ALTERNATIVES: usize = 10_000;

pub struct Pattern(Vec<glob::Pattern>);

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        ensure!(
            !text.contains("**") && !text.contains('['),
            "the pattern `{text}` has `**` or `[`, which the format does not allow"
        );
        let (mut pending, mut plain) = (vec![text.trim_end_matches('/').to_owned()], Vec::new());
        while let Some(next) = pending.pop() {
            let braces = next.find('}').and_then(|end| Some((next[..end].rfind('{')?, end)));
            match braces {
                Some((start, end)) => {
                    let (before, after) = (&next[..start], &next[end + 1..]);
                    let choices = next[start + 1..end].split(',');
                    pending
                        .extend(choices.map(|choice| format!("{before}{}{after}", choice.trim())));
                }
                None => {
                    let pieces: Vec<String> = next.split('*').map(glob::Pattern::escape).collect();
                    plain.push(glob::Pattern::new(&pieces.join("*"))?);
                }
            }
            ensure!(
                plain.len() <= MOST_ALTERNATIVES,
                "the pattern `{text}` has more than {MOST_ALTERNATIVES} alternatives"
            );
        }
        Ok(Self(plain))
    }

    /// Those of `path` and the folders above it that match.
    pub fn matches<'a>(&self, path: &'a str) -> Vec<&'a str> {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let all = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        all.filter(|part| self.0.iter().any(|pattern| pattern.matches_with(part, options)))
            .collect()
    }
}

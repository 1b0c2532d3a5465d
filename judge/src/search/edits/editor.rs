//! Collects edits.

use std::collections::HashSet;
use std::ops::Range;

use similar::TextDiff;

use crate::model::text::slashed;
use crate::search::code::{Code, Dialect, Replacement, Role};
use crate::search::probe::Probed;

#[derive(Debug, Clone)]
pub struct Edit {
    /// In the order of the text.
    pub replacements: Vec<Replacement>,
    pub likelihood: f64,
    /// No run can choose it among others.
    pub needs_build: bool,
}

impl Edit {
    pub fn line(&self, code: &Code) -> u32 {
        code.line(self.replacements[0].bytes.start)
    }

    /// The sites that it changes, if each of them has a probe, and else none.
    pub fn sites(&self, code: &Code) -> Vec<usize> {
        let has_probe = |&site: &usize| code.sites[site].role != Role::Constant;
        let sites = self.replacements.iter().map(|it| code.site_of(&it.bytes).filter(has_probe));
        sites.collect::<Option<_>>().unwrap_or_default()
    }

    pub fn diff(&self, file: &str, code: &Code) -> String {
        let (edited, file) = (code.edited(&self.replacements), slashed(file.as_ref()));
        let [old, new] = [&code.text, &edited].map(|text| String::from_utf8_lossy(text));
        TextDiff::from_lines(&*old, &*new)
            .unified_diff()
            .context_radius(1)
            .header(&file, &file)
            .to_string()
    }
}

/// The first word in which a wrong output differs from its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    pub output: String,
    pub answer: String,
}

pub struct Editor<'a> {
    pub code: &'a Code,
    pub mismatches: &'a [Mismatch],
    pub edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    pub fn new(code: &'a Code, mismatches: &'a [Mismatch]) -> Self {
        Self { code, mismatches, edits: Vec::new() }
    }

    pub fn is(&self, dialect: Dialect) -> bool {
        self.code.dialect == dialect
    }

    /// These tokens as the user wrote them.
    pub fn text(&self, tokens: Range<usize>) -> String {
        String::from_utf8_lossy(&self.code.text[self.code.tokens.bytes(tokens)]).into()
    }

    pub fn replacement(&self, tokens: Range<usize>, text: impl ToString) -> Replacement {
        Replacement { bytes: self.code.tokens.bytes(tokens), text: text.to_string() }
    }

    pub fn replace(&mut self, likelihood: f64, tokens: Range<usize>, text: impl ToString) {
        self.add(likelihood, vec![self.replacement(tokens, text)]);
    }

    pub fn replace_token(&mut self, likelihood: f64, at: usize, text: impl ToString) {
        self.replace(likelihood, at..at + 1, text);
    }

    pub fn swap(&mut self, likelihood: f64, first: Range<usize>, second: Range<usize>) {
        let (one, other) = (self.text(first.clone()), self.text(second.clone()));
        self.add(likelihood, vec![self.replacement(first, other), self.replacement(second, one)]);
    }

    /// For an edit that gives an expression another type than its other copies have.
    pub fn retype(&mut self, likelihood: f64, tokens: Range<usize>, text: impl ToString) {
        let replacements = vec![self.replacement(tokens, text)];
        self.edits.push(Edit { replacements, likelihood, needs_build: !self.is(Dialect::Python) });
    }

    pub fn add(&mut self, likelihood: f64, mut replacements: Vec<Replacement>) {
        replacements.retain(|it| it.text.as_bytes() != &self.code.text[it.bytes.clone()]);
        replacements.sort_by_key(|it| (it.bytes.start, it.bytes.end));
        if !replacements.is_empty() {
            let needs_build = !Probed::can_choose(self.code, &replacements);
            self.edits.push(Edit { replacements, likelihood, needs_build });
        }
    }

    /// Each edit once, the likeliest first.
    pub fn finish(self) -> Vec<Edit> {
        let (mut edits, mut seen) = (self.edits, HashSet::new());
        edits.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
        edits.retain(|edit| seen.insert(edit.replacements.clone()));
        edits
    }

    /// The line break and the indentation before this token, if it is the first of its line.
    pub fn line_start(&self, at: usize) -> Option<String> {
        let before = &self.code.text[..self.code.tokens.bytes(at..at).start];
        let indentation = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        let (before, indentation) = before.split_at(before.len() - indentation);
        let line_break = match before {
            [.., b'\r', b'\n'] => "\r\n",
            [] | [.., b'\n'] => "\n",
            _ => return None,
        };
        Some(format!("{line_break}{}", String::from_utf8_lossy(indentation)))
    }
}

//! Changes to a text, each given by its place in the original and all made at once.

use std::ops::Range;

use syn::spanned::Spanned;

use crate::bundle::licence;

pub type Span = Range<usize>;

pub fn span(node: &impl Spanned) -> Span {
    node.span().byte_range()
}

pub struct Edits<'a> {
    text: &'a str,
    changes: Vec<(Span, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new() }
    }

    pub fn original(&self, span: Span) -> &'a str {
        &self.text[span]
    }

    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.changes.push((span, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Takes the lines too, if nothing else is on them.
    pub fn remove(&mut self, span: Span) {
        let before = self.text[..span.start].trim_end_matches([' ', '\t']);
        let after = self.text[span.end..].trim_start_matches([' ', '\t']);
        let end = self.text.len() - after.len();
        if (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n') {
            self.replace(before.len()..end + 1, "");
        } else {
            self.replace(span.start..end, "");
        }
    }

    /// A file's licence notice may be written as the documentation of its first item. It stays.
    pub fn remove_item(&mut self, item: Span, attributes: &[syn::Attribute]) {
        let outer = attributes.iter().map(|each| self.original(span(each)));
        let comments = outer.filter(|text| text.starts_with("///") || text.starts_with("/**"));
        let comments: Vec<_> = comments.map(|text| [&text[..2], &text[3..]].concat()).collect();
        let comments = comments.join("\n");
        if licence::is_notice(&comments) {
            self.replace(item, comments + "\n");
        } else {
            self.remove(item);
        }
    }

    pub fn covers(&self, at: usize) -> bool {
        self.changes.iter().any(|(span, _)| span.contains(&at))
    }

    /// A change inside another one is void.
    pub fn apply(mut self) -> String {
        let order = |span: &Span| (span.start, !span.is_empty(), usize::MAX - span.end);
        self.changes.sort_by_key(|(span, _)| order(span));
        let mut result = String::new();
        let mut done = 0;
        for (span, with) in self.changes {
            if span.start >= done || span.end > done {
                result += &self.text[done..span.start.max(done)];
                result += &with;
                done = span.end;
                let leaves_gap = self.text[done..].starts_with(['\n', '}']);
                if with.is_empty() && leaves_gap && result.ends_with("\n\n") {
                    result.pop();
                }
            }
        }
        result + &self.text[done..]
    }
}

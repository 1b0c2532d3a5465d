//! Reads `problem.xml` with errors that name the line.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow};
use roxmltree::Node;

use crate::load::package::inside;
use crate::model::text::clip;

pub const FILE: &str = "problem.xml";

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub root: &'a Path,
}

impl<'a> Element<'a> {
    /// The elements at a `path` such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.into_iter().flat_map(|parent| parent.node.children());
            children
                .filter(|node| node.has_tag_name(name))
                .map(|node| Self { node, ..self })
                .collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn required(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| {
            self.error(&format!("<{}> has no <{path}>", self.node.tag_name().name()))
        })
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    /// `text`, which stands in this element, as a number in `range`.
    pub fn number<T>(self, text: &str, range: std::ops::RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + std::fmt::Display,
    {
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(&format!(
                "`{}` is not a number from {} to {}",
                clip(text, 40),
                range.start(),
                range.end()
            ))
        })
    }

    pub fn points(self) -> Result<Option<f64>> {
        self.attribute("points").map(|text| self.number(text, 0.0..=1e15)).transpose()
    }

    /// The file of the package that `text`, which stands in this element, names.
    pub fn file(self, text: &str) -> Result<PathBuf> {
        inside(self.root, text).map_err(|error| self.error(&error.to_string()))
    }

    pub fn error(self, what: &str) -> anyhow::Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        anyhow!("{}:{line}: {what}", self.root.join(FILE).display())
    }
}

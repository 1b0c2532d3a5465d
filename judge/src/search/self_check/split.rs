//! Takes apart an input that may hold several tests.

use crate::check::multitest;
use crate::spec::Spec;

pub struct Tests<'a> {
    lines: Vec<&'a str>,
    /// The index of the line at which each test starts, and of the line after the last.
    bounds: Vec<usize>,
}

impl<'a> Tests<'a> {
    /// They may as well be queries that depend on each other: the input cannot tell.
    pub fn of(input: &'a [u8], spec: Option<&Spec>) -> Option<Self> {
        let text = str::from_utf8(input).ok()?;
        let lines = Vec::from_iter(text.lines());
        let bounds = match spec {
            Some(spec) => spec.test_bounds(input)?,
            None => [multitest::input_starts(text)?, vec![lines.len() + 1]].concat(),
        };
        let bounds = bounds.iter().map(|number| lines.len().min(number - 1)).collect();
        Some(Self { lines, bounds })
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn have_several_lines(&self) -> bool {
        self.bounds[self.len()] - self.bounds[0] > self.len()
    }

    /// The input that holds only the tests from `start` up to `end`, counted from 0.
    pub fn only(&self, start: usize, end: usize) -> Vec<u8> {
        let count = (self.bounds[0] > 0).then(|| (end - start).to_string());
        let tests = &self.lines[self.bounds[start]..self.bounds[end]];
        let lines = tests.iter().chain(&self.lines[self.bounds[self.len()]..]).copied();
        Vec::from_iter(count.as_deref().into_iter().chain(lines).chain([""])).join("\n").into()
    }
}

/// Whether the spec starts with what is usually the number of tests.
pub fn are_named_tests(spec: &Spec) -> bool {
    let name = spec.first_name().unwrap_or_default().to_ascii_lowercase();
    matches!(&*name, "t" | "tt" | "tc") || name.contains("test") || name.contains("case")
}

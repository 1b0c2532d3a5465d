//! `input.spec`: a few lines that describe an input, and so check, generate and shrink it.
//!
//! `lex` and `parse` make a `syntax` tree, and `forecast` refuses an impossible one. `walk` takes
//! its steps with values from one of three sources: `read`, `generate`, or `replay` for `shrink`
//! and `vary`.

pub mod arguments;
mod collection;
mod coverage;
mod expr;
mod field;
mod forecast;
mod generate;
mod graph;
mod lex;
mod parse;
mod read;
pub mod reduce;
mod replay;
mod shrink;
mod standalone;
mod syntax;
#[cfg(test)]
mod tests;
mod vary;
mod walk;

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail};

pub use coverage::{Coverage, Gap};
use generate::Style;
pub use generate::{Generated, LARGEST};
pub use graph::Components;
pub use read::is_number;
use reduce::Oracle;
use syntax::{Error, Place, Syntax};
pub use vary::{Constants, ENEMIES, Enemy, Varied};
use walk::Violation;

use crate::model::{Calls, Method, Signature, Site};

pub struct Spec {
    /// What messages call the file.
    name: String,
    source: String,
    syntax: Syntax,
    /// Set if its lines stand for the `arguments` of a class.
    signature: Option<Signature>,
    /// Those that every generated input must have, such as `a descending`.
    shapes: Vec<String>,
}

/// Whether a wish for [`Spec::narrowed`] is a comparison, rather than the name of a shape.
pub fn is_bound(wish: &str) -> bool {
    wish.contains(['<', '>', '=', '≤', '≥', '≠'])
}

impl Spec {
    pub fn parse(name: &str, source: &str) -> Result<Self> {
        Self::with_bounds(name, source.trim_start_matches('\u{feff}').into(), "")
    }

    /// The same spec with further bounds, such as `n <= 100` or `sum n <= 500`, and with shapes.
    pub fn narrowed(&self, wishes: &[String]) -> Result<Self> {
        let (bounds, shapes): (Vec<_>, _) = wishes.iter().cloned().partition(|it| is_bound(it));
        let (sums, bounds): (Vec<_>, Vec<_>) =
            bounds.into_iter().partition(|it| it.starts_with("sum "));
        let source = format!("{}\n{}", self.source, sums.join("\n"));
        let narrowed = Self::with_bounds(&self.name, source, &bounds.join("\n"));
        let signature = self.signature.clone();
        Ok(Self {
            signature,
            shapes,
            ..narrowed.with_context(|| format!("with {}", wishes.join(", ")))?
        })
    }

    fn with_bounds(name: &str, source: String, bounds: &str) -> Result<Self> {
        let bounds = lex::lines(bounds).map_err(|error| anyhow!(error.message))?;
        let parsed = parse::parse(&source, bounds).and_then(|(syntax, unused)| {
            let impossible = |(place, reason): (Place, _)| {
                place.error(format!("no input can meet this: {reason}"))
            };
            forecast::check(&syntax).map_err(impossible).map(|()| (syntax, unused))
        });
        match parsed.map_err(|error| point_at(name, &source, error))? {
            (_, Some(unused)) => Err(anyhow!(unused)),
            (syntax, None) => Ok(Self {
                name: name.to_owned(),
                source,
                syntax,
                signature: None,
                shapes: Vec::new(),
            }),
        }
    }

    /// For a LeetCode class, it then takes and gives inputs in that site's notation.
    pub fn for_class(self, signature: Option<&Signature>) -> Self {
        Self { signature: signature.filter(|it| it.site == Site::LeetCode).cloned(), ..self }
    }

    /// What the spec's lines describe of `input`.
    fn lines_of<'a>(&self, input: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let Some(signature) = &self.signature else { return Ok(input.into()) };
        let calls = Calls::read(&String::from_utf8_lossy(input), signature)?;
        let tables = |it: &Method| it.parameters.iter().filter(|it| it.kind.depth > 1).count();
        let tables = signature.all_methods().map(tables).max().unwrap_or(0).min(4);
        let forms = (0..1 << tables).map(|widths| arguments::to_lines(&calls, widths).into_bytes());
        let reach = |lines: &Vec<u8>| {
            read::check(&self.syntax, lines).err().map_or(usize::MAX, |it| it.line)
        };
        Ok(forms.rev().max_by_key(reach).unwrap_or_default().into())
    }

    /// The input that these lines stand for.
    fn input_of(&self, lines: Vec<u8>) -> Option<Vec<u8>> {
        let Some(signature) = &self.signature else { return Some(lines) };
        arguments::to_input(&lines, signature)
    }

    fn dense_lines(&self, seed: u64, size: u64) -> Option<Vec<u8>> {
        Some(generate::generate(&self.syntax, seed, size, Style::Dense, &[]).ok()?.input)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The programs of `accepted by`, relative to the spec. Running them is left to the caller.
    pub fn filters(&self) -> &[String] {
        &self.syntax.filters
    }

    /// Says which line of `input` breaks which constraint, if any does.
    pub fn check(&self, input: &[u8]) -> Result<(), String> {
        let lines = self.lines_of(input).map_err(|error| format!("{error:#}"))?;
        read::check(&self.syntax, &lines).map_err(|Violation { line, error }| {
            let (name, Error { place, message }) = (&self.name, error);
            let constraint = excerpt(&self.source, place.line);
            // A class's input has other lines than those that the spec has seen.
            let line = self.signature.is_none().then(|| format!("line {line}: "));
            format!(
                "{}{message} ({name}:{}: {})",
                line.unwrap_or_default(),
                place.line,
                constraint.trim()
            )
        })
    }

    /// Adds what a valid `input` reaches to `coverage`.
    pub fn cover(&self, input: &[u8], coverage: &mut Coverage) {
        coverage.add(&self.syntax, input);
    }

    /// The line at which each test starts, if `input` is a repeat of tests after at most their number.
    pub fn test_starts(&self, input: &[u8]) -> Option<Vec<usize>> {
        Some(self.test_bounds(input)?.split_last()?.1.to_vec())
    }

    /// Those lines, and then the line that follows the last test.
    pub fn test_bounds(&self, input: &[u8]) -> Option<Vec<usize>> {
        let entries =
            read::read(&self.syntax, input).ok().filter(|_| self.signature.is_none())?.entries;
        let rounds = entries.iter().take(2).find_map(|entry| match entry {
            read::Entry::Rounds(rounds) => Some(rounds),
            _ => None,
        })?;
        let is_all = rounds.starts.last() == Some(&entries.len()) && rounds.edges.is_empty();
        Some(rounds.lines.clone()).filter(|bounds| is_all && bounds.len() > 2)
    }

    /// A Python program that checks inputs as this does, but for its filters.
    pub fn as_validator(&self, is_strict: bool) -> String {
        standalone::validator(&self.syntax, &self.source, is_strict)
    }

    pub fn first_name(&self) -> Option<&str> {
        self.syntax.fields.first().map(|field| &*field.name)
    }

    /// An input whose counts are at most about `size`. The same arguments give the same input.
    pub fn generate(&self, seed: u64, size: u64) -> Result<Generated> {
        let made = generate::generate(&self.syntax, seed, size, Style::Shaped, &self.shapes)
            .map_err(|error| point_at(&self.name, &self.source, error))?;
        if let Some(shape) = self.shapes.iter().find(|shape| !made.shapes.contains(shape)) {
            bail!("{} has no shape `{shape}`; {}", self.name, generate::known_shapes());
        }
        let input = self.input_of(made.input).with_context(|| {
            format!("{} does not fit the signature; `judge spec` prints one that does", self.name)
        })?;
        Ok(Generated { input, ..made })
    }

    /// One test with evenly drawn values, and several times as many queries or edges as there are
    /// things for them to name.
    pub fn generate_dense(&self, seed: u64, size: u64) -> Option<Vec<u8>> {
        self.input_of(self.dense_lines(seed, size)?)
    }

    /// An input that is a few changes away from `input`. The same arguments give the same one.
    pub fn vary(&self, input: &[u8], seed: u64, constants: &Constants) -> Option<Varied> {
        let varied = vary::vary(&self.syntax, &self.lines_of(input).ok()?, seed, constants)?;
        Some(Varied { input: self.input_of(varied.input)?, ..varied })
    }

    /// One of the largest inputs, built by `enemy`, and its name. `None` if no field is long and wide enough.
    pub fn generate_hostile(
        &self,
        seed: u64,
        size: u64,
        enemy: &Enemy,
    ) -> Option<(Vec<u8>, String)> {
        let (input, fields) = vary::hostile(&self.syntax, &self.dense_lines(seed, size)?, enemy)?;
        Some((self.input_of(input)?, format!("{} {}", fields.join(" and "), enemy.name)))
    }

    /// The smallest input that can be made from `input`, meets the spec, and fails for `oracle`.
    pub fn shrink(&self, input: &[u8], oracle: &mut dyn Oracle) -> Vec<u8> {
        let (Some(signature), Ok(lines)) = (&self.signature, self.lines_of(input)) else {
            return shrink::shrink(&self.syntax, input, oracle);
        };
        let mut oracle = arguments::Translator { signature, oracle };
        self.input_of(shrink::shrink(&self.syntax, &lines, &mut oracle)).unwrap_or(input.into())
    }
}

/// A line of the spec, safe to print and with one column for each character.
fn excerpt(source: &str, line: usize) -> String {
    source.lines().nth(line - 1).unwrap_or_default().replace(char::is_control, " ")
}

fn point_at(name: &str, source: &str, Error { place, message }: Error) -> anyhow::Error {
    let (Place { line, column }, message) = (place, message.replace(char::is_control, " "));
    let (text, indent) = (excerpt(source, line), " ".repeat(column - 1));
    anyhow!("{name}:{line}:{column}: {message}\n    {text}\n    {indent}^")
}

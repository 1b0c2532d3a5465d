//! Reads a solution just well enough to rewrite it: its tokens, its full expressions, its variables.
//!
//! This is no parser. What it does not understand it leaves alone, and where it is wrong, the
//! compiler refuses the rewritten copy.

mod c;
mod outline;
mod python;
mod rust;
mod tokens;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use anyhow::{Context, Result};

pub use outline::{Role, Site, Variable};
pub use tokens::Tokens;

pub use crate::lex::{Dialect, Kind};
use crate::model::{OrUsage, Program, usage};

/// The readers recurse at each bracket.
const DEEPEST: usize = 200;

pub struct Code {
    pub dialect: Dialect,
    pub text: Vec<u8>,
    pub tokens: Tokens,
    /// In the order of the text. No two overlap.
    pub sites: Vec<Site>,
    pub variables: Vec<Variable>,
}

/// Bytes of the source, and what takes their place.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Replacement {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Code {
    /// Fails with a `UsageError` unless the program is one file of C, C++, Rust or Python.
    pub fn read(program: &Program) -> Result<Self> {
        let path = program.path.display();
        let language = program.language.as_deref().filter(|_| program.path.is_file());
        let Some(dialect) = language.and_then(Dialect::of) else {
            return Err(usage!("{path} is not a source file in C, C++, Rust or Python"));
        };
        let text = fs::read(&program.path).with_context(|| format!("cannot read {path}"));
        Ok(Self::new(text.or_usage()?, dialect))
    }

    pub fn new(text: Vec<u8>, dialect: Dialect) -> Self {
        let tokens = Tokens::new(&text, dialect);
        let mut outline = match dialect {
            _ if tokens.depth() > DEEPEST => outline::Outline::new(&tokens),
            Dialect::C => c::outline(&tokens),
            Dialect::Rust => rust::outline(&tokens),
            Dialect::Python => python::outline(&tokens, &text),
        };
        outline.sites.sort_by_key(|site| site.tokens.start);
        outline.sites.dedup_by(|later, earlier| later.tokens.start < earlier.tokens.end);
        let (sites, variables) = (outline.sites, outline.variables);
        Self { dialect, text, tokens, sites, variables }
    }

    /// The whole numbers that are written in it, each once and in rising order. `1e9` is one.
    pub fn numbers(&self) -> Vec<i64> {
        let all: BTreeSet<i64> = (0..self.tokens.len()).filter_map(|at| self.number(at)).collect();
        all.into_iter().collect()
    }

    /// The value of a token, if that is a whole number.
    pub fn number(&self, at: usize) -> Option<i64> {
        let text = (self.tokens.kind(at) == Kind::Number).then(|| &self.tokens[at])?;
        let text = text.replace(['_', '\''], "").to_ascii_lowercase();
        let digits = text.split(['u', 'l', 'i']).next()?;
        if let Some(digits) = digits.strip_prefix("0x") {
            return i64::from_str_radix(digits, 16).ok();
        }
        let real = digits.parse::<f64>().ok().filter(|it| it.fract() == 0.0 && *it < 9e18);
        digits.parse().ok().or(real.map(|real| real as i64))
    }

    /// Of the byte at this offset, from 1.
    pub fn line(&self, offset: usize) -> u32 {
        1 + memchr::memchr_iter(b'\n', &self.text[..offset]).count() as u32
    }

    /// These bytes, after those of the replacements that lie within them. They must be in order.
    pub fn replaced(&self, bytes: Range<usize>, replacements: &[Replacement]) -> Vec<u8> {
        let (mut text, mut at) = (Vec::new(), bytes.start);
        for replacement in replacements {
            if at <= replacement.bytes.start && replacement.bytes.end <= bytes.end {
                text.extend(&self.text[at..replacement.bytes.start]);
                text.extend(replacement.text.bytes());
                at = replacement.bytes.end;
            }
        }
        text.extend(&self.text[at..bytes.end]);
        text
    }

    pub fn edited(&self, replacements: &[Replacement]) -> Vec<u8> {
        self.replaced(0..self.text.len(), replacements)
    }

    /// The index of the site that holds these bytes.
    pub fn site_of(&self, bytes: &Range<usize>) -> Option<usize> {
        let index = self.sites.partition_point(|site| site.bytes.end < bytes.end);
        self.sites.get(index).filter(|site| site.bytes.start <= bytes.start).map(|_| index)
    }
}

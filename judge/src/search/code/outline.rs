//! What is found in a source, whatever its language.

use std::ops::Range;

use super::tokens::Tokens;

/// A full expression or a simple statement: the unit that gets a probe, and that edits change.
#[derive(Debug, Clone)]
pub struct Site {
    pub role: Role,
    pub tokens: Range<usize>,
    pub bytes: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// With its `;`, if the language wants one.
    Statement,
    Condition,
    /// The first or the last part of a `for` in C.
    Step,
    /// An initial value, what a loop goes through, or the result of a block.
    Value,
    /// It must be known at compile time, so it has no probe.
    Constant,
}

#[derive(Debug, Clone)]
pub struct Variable {
    /// The token that declares it. Its scope starts there.
    pub name: usize,
    pub scope_end: usize,
    /// The tokens that name its type. Only C has them.
    pub type_name: Range<usize>,
    /// Whether it is local, and declared with no value.
    pub is_unset: bool,
}

pub struct Outline<'a> {
    pub tokens: &'a Tokens,
    pub sites: Vec<Site>,
    pub variables: Vec<Variable>,
}

impl<'a> Outline<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        Self { tokens, sites: Vec::new(), variables: Vec::new() }
    }

    pub fn add(&mut self, role: Role, tokens: Range<usize>) {
        if !tokens.is_empty() {
            self.sites.push(Site { role, bytes: self.tokens.bytes(tokens.clone()), tokens });
        }
    }

    /// Declares the names in a pattern, such as `(mut a, b): (u8, u8)`.
    pub fn bind(&mut self, pattern: Range<usize>, scope_end: usize) {
        let tokens = self.tokens;
        for part in tokens.split(pattern, ",") {
            for name in part.start..tokens.find(part, ": =") {
                if tokens[name].starts_with(char::is_alphabetic)
                    && !tokens.is(name, "mut ref self")
                    && !tokens.is(name + 1, "( :: . {")
                    && !tokens.follows(name, ". ::")
                {
                    let type_name = name..name;
                    self.variables.push(Variable { name, scope_end, type_name, is_unset: false });
                }
            }
        }
    }
}

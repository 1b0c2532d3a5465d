//! Tracks `#if` and `#define`, to tell code that is on, code that is off, and code that only the
//! online judge's compiler can decide. An answer of `None` always means the last of these.

use std::collections::HashMap;

use super::pieces::is_word;
use crate::bundle::output::Keep;

/// Macros of some compilers or judges whose names are not marked by a leading underscore.
const PLATFORM_MACROS: [&str; 6] = ["ATCODER", "EVAL", "NDEBUG", "WIN32", "linux", "unix"];

#[derive(Default)]
pub struct Branches {
    open: Vec<Conditional>,
    macros: HashMap<String, Macro>,
    branches_seen: usize,
    /// Whether a macro that nothing defines, such as `LOCAL`, is taken to be undefined.
    assumes_undefined: bool,
}

struct Conditional {
    /// Tells the current branch from every other one.
    branch: usize,
    is_on: Option<bool>,
    /// Whether this branch or an earlier one is taken.
    is_taken: Option<bool>,
}

struct Macro {
    /// `None` after `#undef`.
    value: Option<Vec<String>>,
    /// The innermost undecided branch in which it was set. Outside it, the value is unknown.
    branch: Option<usize>,
}

impl Branches {
    pub fn new(keep: Keep) -> Self {
        let mut branches = Self { assumes_undefined: keep == Keep::Used, ..Self::default() };
        if branches.assumes_undefined {
            branches.set("ONLINE_JUDGE", Some(&["1".into()]));
        }
        branches
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_on(&self) -> Option<bool> {
        self.open.iter().map(|conditional| conditional.is_on).fold(Some(true), and)
    }

    pub fn follow(&mut self, directive: &str, rest: &[String]) {
        match (directive, rest) {
            ("if" | "ifdef" | "ifndef", _) => self.enter(Some(false), directive, rest),
            ("elif" | "elifdef" | "elifndef" | "else", _) => {
                let earlier = self.open.pop().and_then(|previous| previous.is_taken);
                self.enter(earlier, &directive[2..], rest);
            }
            ("endif", _) => drop(self.open.pop()),
            ("define", [name, value @ ..]) => self.set(name, Some(value)),
            ("undef", [name, ..]) => self.set(name, None),
            _ => {}
        }
    }

    fn enter(&mut self, earlier: Option<bool>, test: &str, rest: &[String]) {
        let holds = match (test, rest) {
            ("if", _) => self.evaluate(rest).map(|value| value != 0),
            ("ifdef", [name, ..]) => self.is_defined(name),
            ("ifndef", [name, ..]) => not(self.is_defined(name)),
            _ => Some(true),
        };
        self.branches_seen += 1;
        self.open.push(Conditional {
            branch: self.branches_seen,
            is_on: and(not(earlier), holds),
            is_taken: or(earlier, holds),
        });
    }

    pub fn set(&mut self, name: &str, value: Option<&[String]>) {
        if self.is_on() != Some(false) {
            let undecided = self.open.iter().rfind(|each| each.is_on.is_none());
            let branch = undecided.map(|conditional| conditional.branch);
            let value = value.map(<[String]>::to_vec);
            self.macros.insert(name.into(), Macro { value, branch });
        }
    }

    /// An include guard is the header's own, even if its name looks like the compiler's.
    pub fn declare_guard(&mut self, name: &str) {
        self.macros.entry(name.into()).or_insert(Macro { value: None, branch: None });
    }

    pub fn is_defined(&self, name: &str) -> Option<bool> {
        self.value(name).map(|value| value.is_some())
    }

    /// `Some(None)` for a macro that is known to be undefined.
    pub fn value(&self, name: &str) -> Option<Option<&[String]>> {
        let Some(known) = self.macros.get(name) else {
            let may_be_built_in = name.starts_with('_') || PLATFORM_MACROS.contains(&name);
            return (self.assumes_undefined && !may_be_built_in).then_some(None);
        };
        let is_open = |branch| self.open.iter().any(|each| each.branch == branch);
        let holds_here = known.branch.is_none_or(is_open);
        holds_here.then_some(known.value.as_deref())
    }

    /// Knows `defined`, `!`, `&&`, `||`, `==`, brackets and integers. The rest stays undecided.
    fn evaluate(&self, tokens: &[String]) -> Option<i64> {
        const LONGEST: usize = 200;
        let words: Vec<_> = tokens.iter().map(String::as_str).collect();
        if words.len() > LONGEST || words.contains(&"?") {
            return None;
        }
        let truth = |tokens| self.evaluate(tokens).map(|value| value != 0);
        let value = if let Some((left, right)) = split_at_doubled("|", tokens) {
            or(truth(left), truth(right))
        } else if let Some((left, right)) = split_at_doubled("&", tokens) {
            and(truth(left), truth(right))
        } else if let Some((left, right)) = split_at_doubled("=", tokens) {
            Some(self.evaluate(left)? == self.evaluate(right)?)
        } else {
            match words[..] {
                ["defined", name] | ["defined", "(", name, ")"] => self.is_defined(name),
                ["!", ..] => not(truth(&tokens[1..])),
                ["(", .., ")"] => return self.evaluate(&tokens[1..tokens.len() - 1]),
                ["true"] => Some(true),
                [name] if is_word(name) => match self.value(name)? {
                    None => Some(false),
                    Some([value]) => return integer(value),
                    Some(_) => None,
                },
                [number] => return integer(number),
                _ => None,
            }
        };
        value.map(i64::from)
    }
}

fn integer(token: &str) -> Option<i64> {
    let is_octal = token.len() > 1 && token.starts_with('0');
    token.parse().ok().filter(|_| !is_octal)
}

/// Splits at the last operator outside brackets that is written as `mark` twice.
fn split_at_doubled<'a>(mark: &str, tokens: &'a [String]) -> Option<(&'a [String], &'a [String])> {
    let mut depth = 0;
    let at = (1..tokens.len()).rfind(|&at| {
        depth += i32::from(tokens[at] == ")") - i32::from(tokens[at] == "(");
        depth == 0 && tokens[at] == mark && tokens[at - 1] == mark
    })?;
    Some((&tokens[..at - 1], &tokens[at + 1..]))
}

fn not(value: Option<bool>) -> Option<bool> {
    value.map(|value| !value)
}

fn and(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => left.and(right),
    }
}

fn or(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    not(and(not(left), not(right)))
}

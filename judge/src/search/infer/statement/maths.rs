//! Finds the formulas and the comparisons in a line of a statement.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::markup::pattern;
use crate::search::infer::formula::{Formula, Name};

/// Keeps formulas shallow enough for recursion.
const MOST_TOKENS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Formula),
    Word(Name),
    /// `…` stands for any run of dots.
    Sign(char),
    Space,
}

pub fn tokens(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next().filter(|_| tokens.len() < MOST_TOKENS) {
        tokens.push(match first {
            '0'..='9' => Token::Number(number(&mut text)),
            'a'..='z' | 'A'..='Z' => Token::Word(name(&mut text)),
            '…' | '.' if first == '…' || text.starts_with("..") => {
                take(&mut text, |c| matches!(c, '…' | '.'));
                Token::Sign('…')
            }
            _ if !take(&mut text, char::is_whitespace).is_empty() => Token::Space,
            _ => {
                text = &text[first.len_utf8()..];
                Token::Sign(first)
            }
        });
    }
    tokens
}

fn take<'a>(text: &mut &'a str, mut is_part: impl FnMut(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()));
    taken
}

/// `12`, `0.5` or `1e9`. An integer that no `f64` holds is the nearest one and the difference.
fn number(text: &mut &str) -> Formula {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+(\.\d+)?(e[-+]?\d\d?\b)?"));
    let written;
    (written, *text) = text.split_at(NUMBER.find(text).expect("it starts with a digit").end());
    let nearest = written.parse().unwrap_or(f64::INFINITY);
    let rest = written.parse::<i64>().map_or(0, |exact| i128::from(exact) - nearest as i128);
    Formula::Number(nearest).plus(rest as f64)
}

/// `a`, `a_i`, `a_{i, j}`, `a_i_j`, `a1` or `x1_i`
fn name(text: &mut &str) -> Name {
    let base = take(text, |c| c.is_ascii_alphabetic());
    let (digits, mut indices) = (take(text, |c| c.is_ascii_digit()), Vec::new());
    while let Some(rest) = text.strip_prefix('_') {
        *text = rest;
        let (mut depth, mut is_first) = (0, true);
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        let index = take(text, |c| {
            let is_inside = depth > 0 || c == '{' && is_first;
            depth += i32::from(is_inside && c == '{') - i32::from(is_inside && c == '}');
            let is_first = std::mem::take(&mut is_first);
            is_inside
                || if is_number { c.is_ascii_digit() } else { is_first && c.is_ascii_alphabetic() }
        });
        let index = ["{}", "()"].iter().fold(index, |index, ends| {
            index
                .strip_prefix(&ends[..1])
                .and_then(|it| it.strip_suffix(&ends[1..]))
                .unwrap_or(index)
        });
        indices.push(index.replace(' ', ""));
    }
    let (base, index) = match (base.strip_suffix('i'), digits) {
        _ if !indices.is_empty() => (format!("{base}{digits}"), indices.join(",")),
        // A copy from MathJax has lost its levels.
        (Some(letter), "") if letter.len() == 1 => (letter.into(), "i".into()),
        _ => (base.into(), digits.into()),
    };
    Name { base, index }
}

/// As in `1 ≤ l, r ≤ n`. One sign stands between each two lists.
#[derive(Debug)]
pub struct Chain {
    pub lists: Vec<Vec<Formula>>,
    pub signs: Vec<char>,
}

impl Chain {
    /// As `a_1 < a_2` does.
    pub fn orders_a_list(&self) -> bool {
        let bases = Vec::from_iter(self.lists.iter().map(|list| Some(&list[0].name()?.base)));
        let mut pairs = bases.windows(2).zip(&self.signs);
        pairs.any(|(pair, sign)| pair[0].is_some() && pair[0] == pair[1] && "<≤>≥".contains(*sign))
    }
}

pub fn chains(tokens: &[Token]) -> Vec<Chain> {
    let (mut parser, mut chains) = (Parser(tokens), Vec::new());
    while let [_, rest @ ..] = parser.0 {
        match parser.attempt(Parser::chain) {
            Some(chain) => chains.push(chain),
            None => parser.0 = rest,
        }
    }
    chains
}

/// The formula that `text` starts with.
pub fn formula(text: &str) -> Option<Formula> {
    Parser(&tokens(text)).sum()
}

struct Parser<'a>(&'a [Token]);

impl Parser<'_> {
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.0;
        parse(self).or_else(|| {
            self.0 = start;
            None
        })
    }

    fn next(&mut self) -> Option<&Token> {
        self.0 = self.0.strip_prefix(&[Token::Space]).unwrap_or(self.0);
        self.0.split_off_first()
    }

    fn sign(&mut self, any_of: &str) -> Option<char> {
        self.attempt(|parser| match parser.next()? {
            Token::Sign(sign) if any_of.contains(*sign) => Some(*sign),
            _ => None,
        })
    }

    fn chain(&mut self) -> Option<Chain> {
        let mut chain = Chain { lists: vec![self.list(true)?], signs: Vec::new() };
        let step = |parser: &mut Self, is_early| {
            let sign = parser.sign("≤<≥>≠=")?;
            // `a_1 < … < a_n`
            let sign = parser.sign("…").and_then(|_| parser.sign("≤<≥>")).unwrap_or(sign);
            Some((sign, parser.list(is_early && !"≠=".contains(sign))?))
        };
        // Later on, a comma starts another chain: `1 ≤ u, v ≤ n, u ≠ v`.
        while let Some((sign, list)) = self.attempt(|parser| step(parser, chain.lists.len() == 1)) {
            chain.signs.push(sign);
            chain.lists.push(list);
        }
        Some(chain).filter(|chain| !chain.signs.is_empty())
    }

    fn list(&mut self, may_be_long: bool) -> Option<Vec<Formula>> {
        let mut list = vec![self.sum()?];
        let another = |parser: &mut Self| {
            parser.sign(",")?;
            parser.sign("…").and_then(|_| parser.sign(","));
            parser.sum().filter(|next| next.name().is_some_and(|name| name.base.len() < 3))
        };
        while may_be_long && list[0].name().is_some() {
            let Some(next) = self.attempt(another) else { break };
            list.push(next);
        }
        Some(list)
    }

    fn series(&mut self, signs: &str, part: fn(&mut Self) -> Option<Formula>) -> Option<Formula> {
        let mut left = part(self)?;
        while let Some((sign, right)) = self.attempt(|it| Some((it.sign(signs)?, part(it)?))) {
            left = left.apply(sign, right);
        }
        Some(left)
    }

    fn sum(&mut self) -> Option<Formula> {
        self.series("+-", |parser| match parser.sign("-") {
            Some(_) => parser.product().map(Formula::negated),
            None => parser.product(),
        })
    }

    fn product(&mut self) -> Option<Formula> {
        self.series("*/", |parser| {
            let mut left = parser.power()?;
            // `2n` and `n(n-1)` need no sign.
            while let [Token::Word(_) | Token::Sign('('), ..] = parser.0 {
                let Some(right) = parser.attempt(Self::power) else { break };
                left = left.apply('*', right);
            }
            Some(left)
        })
        .map(Formula::without_fraction)
    }

    fn power(&mut self) -> Option<Formula> {
        self.series("^", Self::atom)
    }

    fn atom(&mut self) -> Option<Formula> {
        match self.next()?.clone() {
            Token::Number(number) => Some(number),
            Token::Word(name) if ["min", "max"].contains(&&*name.base) => {
                let operator = if name.base == "min" { '<' } else { '>' };
                let left = self.sign("({").and_then(|_| self.sum())?;
                let right = self.sign(",").and_then(|_| self.sum())?;
                self.sign(")}").map(|_| left.apply(operator, right))
            }
            Token::Word(name) => Some(Formula::Name(name)),
            Token::Sign('(' | '{') => self.sum().filter(|_| self.sign(")}").is_some()),
            Token::Sign('|') => {
                let Token::Word(name) = self.next()?.clone() else { return None };
                self.sign("|").map(|_| Formula::Size(name))
            }
            _ => None,
        }
    }
}

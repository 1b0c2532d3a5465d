//! Reads an input's text, and keeps its structure for the shrinker.
//!
//! Lines must be as the spec has them. Spacing within a line, CRLF, a byte-order mark and blank
//! lines at the end are forgiven.

use super::expr::Interval;
use super::graph::Edge;
use super::lex::MAX_DECIMALS;
use super::syntax::{Field, Graph, Kind, Notation, Repeat, Syntax};
use super::walk::{Request, Size, Source, State, Violation, Walk};

/// One answer that the input gave to the walk.
pub enum Entry {
    Values { field: usize, values: Vec<i64>, rows: usize, range: Interval },
    Kind(usize),
    Rounds(Rounds),
}

#[derive(Default)]
pub struct Rounds {
    /// The entry at which each round starts, and last the entry that follows the repeat.
    pub starts: Vec<usize>,
    /// The line at which each of those starts.
    pub lines: Vec<usize>,
    pub is_open: bool,
    pub vertices: usize,
    pub edges: Vec<Edge>,
}

/// A valid input, taken apart.
pub struct Reading {
    pub entries: Vec<Entry>,
    /// The input in its plain form.
    pub text: Vec<u8>,
}

pub fn read(syntax: &Syntax, input: &[u8]) -> Result<Reading, Violation> {
    walk(syntax, input, true)
}

/// Like [`read`], in much less memory.
pub fn check(syntax: &Syntax, input: &[u8]) -> Result<(), Violation> {
    walk(syntax, input, false).map(drop)
}

fn walk(syntax: &Syntax, input: &[u8], keeps_rounds: bool) -> Result<Reading, Violation> {
    let rest = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    let mut reader = Reader { rest, keeps_rounds, ..Reader::default() };
    reader.advance();
    let mut walk = Walk::new(syntax, reader);
    let outcome = walk.run();
    let mut reader = walk.source;
    match outcome {
        // The walk cannot know in which row of a grid the reader stopped.
        Err(violation) if reader.failed_in_grid => {
            Err(Violation { line: reader.number, ..violation })
        }
        Err(violation) => Err(violation),
        Ok(()) if reader.at_end() => Ok(Reading { entries: reader.entries, text: walk.text }),
        Ok(()) => {
            while reader.peek().is_none() {
                reader.advance();
            }
            let place = syntax.root.steps.last().expect("a spec has a step").0;
            let error = place.error(reader.expected("the end of the input"));
            Err(Violation { line: reader.number, error })
        }
    }
}

#[derive(Default)]
struct Reader<'a> {
    /// What is left of the current line.
    line: &'a [u8],
    /// The lines after it.
    rest: &'a [u8],
    number: usize,
    failed_in_grid: bool,
    keeps_rounds: bool,
    entries: Vec<Entry>,
    /// For each open repeat, its entry and its count.
    repeats: Vec<(usize, Interval)>,
}

impl<'a> Reader<'a> {
    fn advance(&mut self) {
        let end = memchr::memchr(b'\n', self.rest).map_or(self.rest.len(), |end| end + 1);
        (self.line, self.rest) = self.rest.split_at(end);
        self.number += 1;
    }

    fn at_end(&self) -> bool {
        self.peek().is_none() && self.rest.trim_ascii_start().is_empty()
    }

    fn peek(&self) -> Option<&'a [u8]> {
        let line = self.line.trim_ascii_start();
        let end = line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len());
        (end > 0).then(|| &line[..end])
    }

    /// Takes the next token if `parse` understands it.
    fn take<T>(&mut self, parse: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let token = self.peek()?;
        let value = parse(token)?;
        self.line = &self.line.trim_ascii_start()[token.len()..];
        Some(value)
    }

    fn expected(&self, what: &str) -> String {
        let found = match self.peek() {
            Some(token) if token.len() > 30 => format!("`{}...`", token[..30].escape_ascii()),
            Some(token) => format!("`{}`", token.escape_ascii()),
            None if self.at_end() => "the end of the input".to_owned(),
            None => "the end of the line".to_owned(),
        };
        format!("expected {what}, found {found}")
    }

    fn string(
        &mut self,
        name: &str,
        alphabet: &[u8],
        length: Interval,
    ) -> Result<Vec<i64>, String> {
        if length.high == 0 || length.low == 0 && self.peek().is_none() {
            return Ok(Vec::new());
        }
        let token = self.take(Some).ok_or_else(|| self.expected(&format!("the string {name}")))?;
        if length.is_point() && token.len() as i128 != length.low {
            return Err(format!("{name} has {} letters here, not {}", token.len(), length.low));
        }
        let value = |letter: &u8| match memchr::memchr(*letter, alphabet) {
            Some(index) => Ok(index as i64),
            None => Err(format!("{name} may not hold `{}`", letter.escape_ascii())),
        };
        token.iter().map(value).collect()
    }

    fn row(&mut self, field: &Field, length: Interval) -> Result<Vec<i64>, String> {
        if let Notation::Letters { alphabet, .. } = &field.notation {
            return self.string(&field.name, alphabet, length);
        }
        let parse = |token: &[u8]| match &field.notation {
            Notation::Words(words) => {
                Some(words.iter().position(|it| it.as_bytes() == token)? as i64)
            }
            _ => number(token, field.decimals()),
        };
        let (mut values, stated) = (Vec::new(), length.is_point().then_some(length.low as usize));
        while stated.map_or_else(|| self.peek().is_some(), |length| values.len() < length) {
            values.push(self.take(parse).ok_or_else(|| {
                let kind = match (&field.notation, field.decimals()) {
                    (Notation::Words(words), _) => one_of(words),
                    (_, 0) => "a 64-bit integer".to_owned(),
                    (_, decimals) => format!("a number with at most {decimals} decimals"),
                };
                let position = field.length.as_ref().map(|_| format!("[{}]", values.len() + 1));
                self.expected(&format!("{}{} ({kind})", field.name, position.unwrap_or_default()))
            })?);
        }
        Ok(values)
    }

    fn rounds(&mut self) -> &mut Rounds {
        match self.repeats.last().map(|&(entry, _)| &mut self.entries[entry]) {
            Some(Entry::Rounds(rounds)) => rounds,
            _ => unreachable!("the walk enters a repeat before its rounds"),
        }
    }
}

impl Source for Reader<'_> {
    fn values(&mut self, request: Request, _: &mut State) -> Result<Vec<i64>, String> {
        let Request { field, rows, length, range, .. } = request;
        let mut values = Vec::new();
        for _ in 0..rows {
            self.failed_in_grid = field.rows.is_some();
            values.extend(self.row(field, length)?);
            if field.rows.is_some() {
                self.end_line()?;
            }
            self.failed_in_grid = false;
        }
        self.entries.push(Entry::Values { field: field.id, values: values.clone(), rows, range });
        Ok(values)
    }

    fn kind(&mut self, kinds: &[Kind], _: &mut State) -> Result<usize, String> {
        let keys = || kinds.iter().map(|(key, _)| key);
        let kind = keys().position(|key| self.peek() == Some(key.as_bytes()));
        let kind = kind.ok_or_else(|| self.expected(&one_of(keys())))?;
        self.entries.push(Entry::Kind(kind));
        Ok(kind)
    }

    fn enter(&mut self, _: &Repeat, (count, vertices): Size, _: &mut State) -> Result<(), String> {
        self.repeats.push((self.entries.len(), count));
        let is_open = !count.is_point();
        self.entries.push(Entry::Rounds(Rounds { is_open, vertices, ..Rounds::default() }));
        Ok(())
    }

    fn next_round(&mut self, repeat: &Repeat, done: usize) -> bool {
        let (entry, count) = *self.repeats.last().expect("a round is in a repeat");
        if self.keeps_rounds {
            let (start, line) = (self.entries.len(), self.number);
            self.rounds().starts.push(start);
            self.rounds().lines.push(line);
        } else {
            self.entries.truncate(entry + 1);
        }
        let tokens = self.line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let more = if count.is_point() {
            (done as i128) < count.low
        } else {
            !self.at_end()
                && (repeat.until.is_empty() || tokens.ne(repeat.until.iter().map(String::as_bytes)))
        };
        if !more {
            self.repeats.pop();
        }
        more
    }

    fn edge(&mut self, graph: &Graph, index: usize) -> Result<[i64; 2], String> {
        let mut vertex =
            || self.take(|token| number(token, 0)).ok_or_else(|| self.expected("a vertex"));
        let ends =
            [vertex()?, if graph.parents { graph.first + index as i64 + 1 } else { vertex()? }];
        // An end that is out of range stops the walk before anyone looks at it.
        let [u, v] = ends.map(|end| end.wrapping_sub(graph.first) as usize);
        self.rounds().edges.push((u, v));
        Ok(ends)
    }

    fn literal(&mut self, text: &str) -> Result<(), String> {
        self.take(|token| (token == text.as_bytes()).then_some(()))
            .ok_or_else(|| self.expected(&format!("`{text}`")))
    }

    fn end_line(&mut self) -> Result<(), String> {
        if self.peek().is_some() {
            return Err(self.expected("the end of the line"));
        }
        self.advance();
        Ok(())
    }
}

fn one_of<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(words.into_iter().map(|word| format!("`{word}`"))).join(" or ")
}

/// Whether some field of a spec could read the token as a number.
pub fn is_number(token: &str) -> bool {
    let decimals = token.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    decimals <= MAX_DECIMALS as usize && number(token.as_bytes(), decimals as u32).is_some()
}

/// A plain decimal in units of `10^-decimals`: no `+`, no exponent, no leading zeros, no `-0`.
fn number(token: &[u8], decimals: u32) -> Option<i64> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, fraction) = match digits.iter().position(|&byte| byte == b'.') {
        Some(point) if point + 1 < digits.len() => (&digits[..point], &digits[point + 1..]),
        _ => (digits, &[][..]),
    };
    if matches!(whole, [] | [b'0', _, ..]) || whole.len() > 19 || fraction.len() > decimals as usize
    {
        return None;
    }
    let mut units = 0_i128;
    for &digit in whole.iter().chain(fraction) {
        units = units * 10 + i128::from(digit.is_ascii_digit().then(|| digit - b'0')?);
    }
    units *= 10_i128.pow(decimals - fraction.len() as u32);
    match (digits.len() < token.len(), units) {
        (true, 0) => None,
        (true, _) => (-units).try_into().ok(),
        (false, _) => units.try_into().ok(),
    }
}

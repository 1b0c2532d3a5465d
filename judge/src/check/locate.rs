//! Turns an offset into a place that a person can find, with the text around it.

use std::io::{self, BufRead, Read};

use super::walk::is_space;
use crate::model::Line;
use crate::model::text::{clip, visible_line};

/// Bytes shown on each side of the place.
const REACH: usize = 36;

#[derive(Debug)]
pub struct Spot {
    /// The line, the byte in it and the token in it, all counted from 1.
    pub number: u64,
    pub column: u64,
    pub token: u64,
    /// The token here, or the next one on this line; empty if there is none.
    pub word: String,
    /// Whether only white space follows.
    pub at_end: bool,
    pub before: Option<Line>,
    /// `None` past the last line.
    pub line: Option<Line>,
}

impl Spot {
    pub fn find(mut text: impl BufRead, offset: u64) -> io::Result<Self> {
        let mut trail = Trail::default();
        let mut passed = (&mut text).take(offset);
        while let chunk @ [_, ..] = passed.fill_buf()? {
            trail.pass(chunk);
            let length = chunk.len();
            passed.consume(length);
        }
        let mut ahead = Vec::new();
        text.take(4096).read_to_end(&mut ahead)?;
        let rest = ahead.split(|&byte| byte == b'\n').next().unwrap_or_default();

        let Trail { lines, previous, current } = trail;
        let begun = current.tail.rsplit(|&byte| is_space(byte)).next().unwrap_or_default();
        let cut = if begun.len() == current.tail.len() && current.is_cut() { "…" } else { "" };
        let remainder = if begun.is_empty() { rest.trim_ascii_start() } else { rest };
        let remainder = remainder.split(|&byte| is_space(byte)).next().unwrap_or_default();
        let column = current.length + 1;
        Ok(Self {
            number: lines + 1,
            column,
            token: current.tokens + u64::from(begun.is_empty()),
            word: match [begun, remainder].concat() {
                word if cut.is_empty() && word.len() <= REACH => visible_line(word),
                _ => window(begun, remainder, REACH / 3),
            },
            at_end: ahead.trim_ascii().is_empty(),
            before: (lines > 0).then(|| Line {
                number: lines,
                column: None,
                text: previous.shown(&[]),
            }),
            line: (current.length > 0 || !ahead.is_empty()).then(|| Line {
                number: lines + 1,
                column: Some(column),
                text: current.shown(rest),
            }),
        })
    }
}

/// What must be remembered of the text before the place.
#[derive(Default)]
struct Trail {
    lines: u64,
    previous: Stretch,
    current: Stretch,
}

impl Trail {
    fn pass(&mut self, chunk: &[u8]) {
        // Only the last two lines of a chunk can matter.
        let start = memchr::memrchr_iter(b'\n', chunk).nth(1).unwrap_or(0);
        self.lines += memchr::memchr_iter(b'\n', &chunk[..start]).count() as u64;
        for (index, part) in chunk[start..].split(|&byte| byte == b'\n').enumerate() {
            if index > 0 {
                self.lines += 1;
                self.previous = std::mem::take(&mut self.current);
            }
            self.current.extend(part);
        }
    }
}

/// A line, up to some point.
#[derive(Default)]
struct Stretch {
    length: u64,
    tokens: u64,
    tail: Vec<u8>,
}

impl Stretch {
    fn extend(&mut self, part: &[u8]) {
        let mut in_gap = self.tail.last().is_none_or(|&byte| is_space(byte));
        for &byte in part {
            self.tokens += u64::from(in_gap && !is_space(byte));
            in_gap = is_space(byte);
        }
        self.length += part.len() as u64;
        self.tail.extend_from_slice(part);
        self.tail.drain(..self.tail.len().saturating_sub(2 * REACH + 1));
    }

    fn is_cut(&self) -> bool {
        self.length > self.tail.len() as u64
    }

    fn shown(&self, rest: &[u8]) -> String {
        let rest = rest.strip_suffix(b"\r").filter(|rest| !rest.is_empty()).unwrap_or(rest);
        match self.tail.len() + rest.len() <= 2 * REACH {
            true => visible_line([&self.tail, rest].concat()),
            false => window(&self.tail, rest, REACH),
        }
    }
}

/// About `reach` bytes from each side of where `left` meets `right`, cut between characters.
fn window(left: &[u8], right: &[u8], reach: usize) -> String {
    let continues = |byte: &&u8| **byte & 0xc0 == 0x80;
    let mut start = left.len().saturating_sub(reach);
    start += left[start..].iter().take(3).take_while(continues).count();
    let mut end = right.len().min(reach);
    end += right[end..].iter().take(3).take_while(continues).count();
    let dots = |cut| if cut { "…" } else { "" };
    let text = clip(&visible_line([&left[start..], &right[..end]].concat()), 8 * reach);
    format!("{}{text}{}", dots(start > 0), dots(end < right.len()))
}

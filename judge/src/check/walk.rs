//! Walks an answer and an output side by side. Equal stretches are skipped in bulk; the rules of
//! the comparison only come into play where the bytes differ.

use std::io::{self, BufRead};

use crate::model::{Comparison, Spacing};

/// A longer token is never a number.
const LONGEST_NUMBER: usize = 1 << 16;

/// The offset in each text of the first difference that the comparison does not forgive.
#[derive(Debug, Clone, Copy)]
pub struct Mismatch {
    pub answer: u64,
    pub output: u64,
}

pub fn first_mismatch(
    answer: impl BufRead,
    output: impl BufRead,
    comparison: Comparison,
) -> io::Result<Option<Mismatch>> {
    let (answer, output) =
        (Cursor { reader: answer, offset: 0 }, Cursor { reader: output, offset: 0 });
    let mut walk =
        Walk { answer, output, comparison, token: Vec::new(), place: Position::TextStart };
    loop {
        walk.skip_agreement()?;
        let here = Mismatch { answer: walk.answer.offset, output: walk.output.offset };
        let next = [walk.answer.peek()?, walk.output.peek()?];
        let at_gap = next.map(|byte| byte.is_none_or(is_space));
        let forgiven = match (next, at_gap) {
            ([None, None], _) => return Ok(None),
            (_, [true, true]) => walk.forgive_spacing()?,
            (_, [true, _] | [_, true]) if walk.token.is_empty() => walk.forgive_spacing()?,
            _ => walk.forgive_token()?,
        };
        if !forgiven {
            return Ok(Some(here));
        }
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

struct Walk<A, O> {
    answer: Cursor<A>,
    output: Cursor<O>,
    comparison: Comparison,
    /// The part of the current token that both sides have passed, or enough of it.
    token: Vec<u8>,
    place: Position,
}

/// Where the two sides are, blanks aside.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    TextStart,
    LineStart,
    InLine,
}

impl Position {
    fn after(self, passed: &[u8]) -> Self {
        let end = passed.iter().rposition(|&byte| !is_space(byte)).map(|last| last + 1);
        let place = if end.is_some() { Self::InLine } else { self };
        let ends_line = place == Self::InLine && passed[end.unwrap_or(0)..].contains(&b'\n');
        if ends_line { Self::LineStart } else { place }
    }
}

impl<A: BufRead, O: BufRead> Walk<A, O> {
    /// Stops at a difference, or where either side ends.
    fn skip_agreement(&mut self) -> io::Result<()> {
        loop {
            let (answer, output) = (self.answer.reader.fill_buf()?, self.output.reader.fill_buf()?);
            let (in_answer, in_output) =
                agreement(answer, output, self.comparison.spacing == Spacing::Tokens);
            if (in_answer, in_output) == (0, 0) {
                return Ok(());
            }
            let passed = &answer[..in_answer];
            self.place = self.place.after(passed);
            let token_start = passed.iter().rposition(|&byte| is_space(byte)).map(|gap| gap + 1);
            if token_start.is_some() {
                self.token.clear();
            }
            remember(&mut self.token, &passed[token_start.unwrap_or(0)..]);
            self.answer.advance(in_answer);
            self.output.advance(in_output);
        }
    }

    fn forgive_spacing(&mut self) -> io::Result<bool> {
        self.token.clear();
        let indented = match (self.comparison.spacing, self.place) {
            (Spacing::Exact, _) => return Ok(false),
            (Spacing::Tokens, _) | (Spacing::Trimmed, Position::TextStart) => {
                let [answer, output] = self.skip(is_space)?;
                return Ok(answer.is_some() == output.is_some());
            }
            (Spacing::Words, _) => true,
            (spacing, place) => spacing == Spacing::Trimmed && place == Position::LineStart,
        };
        Ok(match self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\r'))? {
            [Some(b'\n'), Some(b'\n')] => true,
            [None, _] | [_, None] => self.skip(|byte| b" \t\r\n".contains(&byte))? == [None, None],
            next => indented && !next.into_iter().flatten().any(is_space),
        })
    }

    fn forgive_token(&mut self) -> io::Result<bool> {
        self.place = Position::InLine;
        let Comparison { caseless, tolerance, .. } = self.comparison;
        let (answer, output) = (self.answer.rest_of_token()?, self.output.rest_of_token()?);
        if caseless && answer.eq_ignore_ascii_case(&output) {
            remember(&mut self.token, &answer);
            return Ok(true);
        }
        let value = |rest: &[u8]| number(&[&self.token, rest].concat());
        Ok(match (tolerance, value(&answer), value(&output)) {
            (Some(tolerance), Some(expected), Some(got)) => tolerance.allows(expected, got),
            _ => false,
        })
    }

    /// Returns the bytes at which the two sides stopped.
    fn skip(&mut self, skipped: impl Fn(u8) -> bool + Copy) -> io::Result<[Option<u8>; 2]> {
        Ok([self.answer.skip(skipped)?, self.output.skip(skipped)?])
    }
}

fn remember(token: &mut Vec<u8>, more: &[u8]) {
    token.extend_from_slice(&more[..more.len().min(LONGEST_NUMBER - token.len())]);
}

/// How far two chunks agree, in each. With `any_spacing`, unequal gaps between tokens agree too.
fn agreement(answer: &[u8], output: &[u8], any_spacing: bool) -> (usize, usize) {
    const BLOCK: usize = 1024;
    // Wide enough to pass most tokens in one step.
    const WORD: usize = size_of::<u128>();
    let blocks = answer.chunks_exact(BLOCK).zip(output.chunks_exact(BLOCK));
    let start = blocks.take_while(|(answer, output)| answer == output).count() * BLOCK;
    let (mut a, mut o) = (start, start);

    let word =
        |bytes: &[u8], at: usize| bytes[at..].first_chunk().copied().map(u128::from_le_bytes);
    while let (Some(left), Some(right)) = (word(answer, a), word(output, o)) {
        let same = (left ^ right).trailing_zeros() as usize / 8;
        (a, o) = (a + same, o + same);
        if same == WORD {
            continue;
        }
        if !any_spacing {
            break;
        }
        let in_gap = || a > 0 && is_space(answer[a - 1]);
        match (is_space(answer[a]), is_space(output[o])) {
            (true, true) => (a, o) = (a + 1, o + 1),
            (true, false) if in_gap() => a += 1,
            (false, true) if in_gap() => o += 1,
            _ => break,
        }
    }
    let same =
        answer[a..].iter().zip(&output[o..]).take_while(|(left, right)| left == right).count();
    (a + same, o + same)
}

/// A finite decimal number. Rust's syntax is the judges', but for `inf` and `nan`.
fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    (value.is_finite() && token.len() < LONGEST_NUMBER).then_some(value)
}

struct Cursor<R> {
    reader: R,
    offset: u64,
}

impl<R: BufRead> Cursor<R> {
    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn advance(&mut self, length: usize) {
        self.reader.consume(length);
        self.offset += length as u64;
    }

    fn skip(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        while self.peek()?.is_some_and(&skipped) {
            let length = self.reader.fill_buf()?.iter().take_while(|&&byte| skipped(byte)).count();
            self.advance(length);
        }
        self.peek()
    }

    /// Or as much of it as a number may have.
    fn rest_of_token(&mut self) -> io::Result<Vec<u8>> {
        let mut rest = Vec::new();
        while let Some(byte) =
            self.peek()?.filter(|&byte| !is_space(byte) && rest.len() < LONGEST_NUMBER)
        {
            rest.push(byte);
            self.advance(1);
        }
        Ok(rest)
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::model::Tolerance;

    /// The rules as the manual states them, with no thought for speed or memory.
    fn reference(answer: &str, output: &str, comparison: Comparison) -> bool {
        let pieces = |text: &str| -> Vec<String> {
            let text = match comparison.spacing {
                Spacing::Exact => text.to_owned(),
                Spacing::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
                Spacing::Words => {
                    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
                    Vec::from_iter(text.split('\n').map(words)).join("\n").trim_end().to_owned()
                }
                Spacing::Trimmed => {
                    text.trim().split('\n').map(str::trim).collect::<Vec<_>>().join("\n")
                }
                Spacing::Lines => {
                    let lines: Vec<_> = text.split('\n').map(str::trim_end).collect();
                    lines.join("\n").trim_end().to_owned()
                }
            };
            let runs = text.as_bytes().chunk_by(|a, b| is_space(*a) == is_space(*b));
            runs.map(|run| String::from_utf8(run.to_vec()).unwrap()).collect()
        };
        let same = |a: &String, b: &String| {
            let close = match (comparison.tolerance, a.parse::<f64>(), b.parse::<f64>()) {
                (Some(_), Ok(a), Ok(b)) if a.is_finite() && b.is_finite() => {
                    (a - b).abs() <= 0.01 * a.abs().max(1.0)
                }
                _ => false,
            };
            close || a == b || (comparison.caseless && a.eq_ignore_ascii_case(b))
        };
        let (answer, output) = (pieces(answer), pieces(output));
        answer.len() == output.len() && answer.iter().zip(&output).all(|(a, b)| same(a, b))
    }

    /// Pairs of pieces that are mostly equal, and otherwise differ in a way that some rule forgives.
    fn texts() -> impl Strategy<Value = (String, String)> {
        let equal = select(vec!["1", "25", "x", "-", ".", " ", " ", "\n", "abcdefghijk", "inf"]);
        let near = select(vec![
            (" ", "  "),
            ("\n", " \n"),
            ("\r\n", "\n"),
            (" ", "\n"),
            ("", "\n"),
            (" ", ""),
            ("\t", " "),
            ("a", "A"),
            ("1e1", "1E1"),
            (".001", ".002"),
            ("5", "5.0"),
            ("7", "8"),
            ("", "0"),
        ]);
        let piece = prop_oneof![12 => equal.prop_map(|text| (text, text)), 1 => near.clone(), 1 => near.prop_map(|(a, b)| (b, a))];
        prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.into_iter().unzip())
    }

    proptest! {
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn agrees_with_the_plain_rules_at_any_chunk_boundary(
            (answer, output) in texts(),
            spacing in select(vec![Spacing::Exact, Spacing::Lines, Spacing::Trimmed, Spacing::Words, Spacing::Tokens]),
            (caseless, floats) in any::<(bool, bool)>(),
            chunks in [1..60usize, 1..60usize],
        ) {
            let comparison = Comparison { spacing, caseless, tolerance: floats.then_some(Tolerance::either(0.01)), ..Comparison::LINES };
            let left = BufReader::with_capacity(chunks[0], answer.as_bytes());
            let right = BufReader::with_capacity(chunks[1], output.as_bytes());
            let accepted = first_mismatch(left, right, comparison).unwrap().is_none();
            prop_assert_eq!(accepted, reference(&answer, &output, comparison));
        }
    }
}

//! Compares an output with its answer, and says where they part.

use std::io::{self, BufRead};
use std::thread;

use super::locate::Spot;
use super::read_ahead::ReadAhead;
use super::walk::{Mismatch, first_mismatch};
use super::{Content, Feedback, Opinion, Tidy, tidy, unordered};
use crate::model::{Comparison, Difference, MIB, Spacing, Tolerance};

/// Shorter texts are compared in a few milliseconds anyway.
const READ_AHEAD_FROM: u64 = 8 * MIB;

/// Unless `verbatim`, the answer is tidied as it is read.
pub fn compare(
    answer: &Content,
    output: &Content,
    comparison: Comparison,
    verbatim: bool,
) -> io::Result<Feedback> {
    let pair = Pair {
        answer,
        output,
        verbatim,
        keeps_mark: verbatim || comparison.spacing == Spacing::Exact,
    };
    if !comparison.order.is_kept() {
        return unordered::compare(pair.answer()?, pair.output()?, comparison.order);
    }
    let Some(strict) = pair.mismatch(comparison)? else {
        return Ok(Feedback::new(Opinion::Right, None));
    };
    let loose = Comparison { spacing: Spacing::Tokens, ..comparison };
    let in_tokens = if loose == comparison { Some(strict) } else { pair.mismatch(loose)? };

    let (mut expected, mut got) = pair.locate(strict)?;
    // Spacing is not what makes an answer wrong, so point at what does.
    if let Some(mismatch) = in_tokens.filter(|_| expected.word == got.word) {
        (expected, got) = pair.locate(mismatch)?;
    }
    let (opinion, hint) = match in_tokens {
        Some(_) => (Opinion::Wrong, pair.forgiving_checker(loose, &expected, &got)?),
        None => (Opinion::WrongLayout, Some(would_accept("the layout", "tokens"))),
    };
    let mut message = describe(&expected, &got);
    if opinion == Opinion::WrongLayout {
        message += " (the tokens are right)";
    }
    let before = expected.before.filter(|line| Some(line) == got.before.as_ref());
    let difference = Some(Difference { before, expected: expected.line, got: got.line });
    Ok(Feedback { hint, difference, ..Feedback::new(opinion, message) })
}

struct Pair<'a> {
    answer: &'a Content,
    output: &'a Content,
    verbatim: bool,
    /// Whether a byte-order mark is part of the output.
    keeps_mark: bool,
}

impl Pair<'_> {
    fn answer(&self) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(match self.verbatim {
            true => Box::new(self.answer.reader()),
            false => Box::new(Tidy::new(self.answer)?),
        })
    }

    fn output(&self) -> io::Result<impl BufRead + '_> {
        let mut output = self.output.reader();
        if !self.keeps_mark && output.fill_buf()?.starts_with(tidy::UTF8_MARK) {
            output.consume(tidy::UTF8_MARK.len());
        }
        Ok(output)
    }

    fn mismatch(&self, comparison: Comparison) -> io::Result<Option<Mismatch>> {
        if self.answer.size().min(self.output.size()) < READ_AHEAD_FROM {
            return first_mismatch(self.answer()?, self.output()?, comparison);
        }
        thread::scope(|scope| {
            let answer = ReadAhead::start(scope, || self.answer())?;
            first_mismatch(answer, ReadAhead::start(scope, || self.output())?, comparison)
        })
    }

    fn locate(&self, mismatch: Mismatch) -> io::Result<(Spot, Spot)> {
        let (answer, output) = (self.answer()?, self.output()?);
        Ok((Spot::find(answer, mismatch.answer)?, Spot::find(output, mismatch.output)?))
    }

    fn forgiving_checker(
        &self,
        loose: Comparison,
        expected: &Spot,
        got: &Spot,
    ) -> io::Result<Option<String>> {
        if !loose.caseless && self.mismatch(Comparison { caseless: true, ..loose })?.is_none() {
            return Ok(Some(would_accept("letter case", "caseless")));
        }
        // Two large integers that are close are simply different.
        if [expected, got].iter().any(|spot| spot.word.contains(['.', 'e', 'E'])) {
            for error in [1e-9, 1e-6, 1e-5, 1e-4] {
                let tolerance = Some(Tolerance::either(error));
                if self.mismatch(Comparison { tolerance, ..loose })?.is_none() {
                    return Ok(Some(would_accept("rounding", &format!("float:{error:e}"))));
                }
            }
        }
        Ok(None)
    }
}

fn would_accept(what: &str, checker: &str) -> String {
    format!("only {what} differs: `--checker {checker}` would accept this")
}

fn describe(expected: &Spot, got: &Spot) -> String {
    let place = format!("line {}", got.number);
    if expected.word == got.word || (expected.word.is_empty() && got.word.is_empty()) {
        return format!("{place}, column {}: the spacing differs", got.column);
    }
    let name = |spot: &Spot| match (spot.word.as_str(), spot.at_end) {
        ("", true) => "the end of the output".to_owned(),
        ("", false) => "the end of the line".to_owned(),
        (word, _) => word.to_owned(),
    };
    let column = if got.column > 80 { format!(" (column {})", got.column) } else { String::new() };
    format!("{place}, token {}{column}: expected {}, got {}", got.token, name(expected), name(got))
}

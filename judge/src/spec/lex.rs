//! Splits a spec into lines of tokens.

use super::syntax::{Error, Place, Result};

/// Keeps expressions shallow enough for recursion.
const MAX_TOKENS_IN_LINE: usize = 200;
pub const MAX_DECIMALS: u32 = 18;

/// Longest first. Signs that are pasted from a statement mean what they look like.
const SYMBOLS: &str = ".. <= >= == != ** ≤  ≥  ≠  · ⋅ × − < > = + - * / % ^ ( ) [ ] , :";
const MEANING: &str = ".. <= >= =  != ^  <= >= != * * * - < > = + - * / % ^ ( ) [ ] , :";

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// A name, a keyword or a symbol.
    Word(&'a str),
    Number {
        units: i128,
        decimals: u32,
    },
    Quoted(&'a str),
    End,
}

/// One line that is not blank, and how far the parser has come in it.
pub struct Line<'a> {
    number: usize,
    text: &'a str,
    pub indent: &'a str,
    /// Each token with the offset at which it starts. The last is `End`.
    tokens: Vec<(usize, Token<'a>)>,
    pub next: usize,
}

pub fn lines(source: &str) -> Result<Vec<Line<'_>>> {
    let lines = source.lines().zip(1..).map(|(text, number)| Line::new(text, number));
    lines.filter(|line| !line.as_ref().is_ok_and(Line::at_end)).collect()
}

impl<'a> Line<'a> {
    fn new(text: &'a str, number: usize) -> Result<Self> {
        let mut rest = text.trim_start();
        let indent = &text[..text.len() - rest.len()];
        let mut line = Self { number, text, indent, tokens: Vec::new(), next: 0 };
        while !rest.is_empty() && !rest.starts_with('#') {
            let offset = text.len() - rest.len();
            let (token, length) = match line.tokens.len() {
                MAX_TOKENS_IN_LINE => {
                    Err(format!("a line holds at most {MAX_TOKENS_IN_LINE} tokens"))
                }
                _ => token(rest),
            }
            .map_err(|message| line.place_of(offset).error(message))?;
            line.tokens.push((offset, token));
            rest = rest[length..].trim_start();
        }
        line.tokens.push((text[..text.len() - rest.len()].trim_end().len(), Token::End));
        Ok(line)
    }

    fn place_of(&self, offset: usize) -> Place {
        Place { line: self.number, column: self.text[..offset].chars().count() + 1 }
    }

    pub fn place(&self) -> Place {
        self.place_of(self.tokens[self.next].0)
    }

    pub fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).map_or(Token::End, |&(_, token)| token)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.tokens.iter().any(|(_, token)| *token == Token::Word(name))
    }

    pub fn at_end(&self) -> bool {
        self.peek(0) == Token::End
    }

    /// The spec's own text from token `start` up to the next token.
    pub fn text_since(&self, start: usize) -> &'a str {
        self.text[self.tokens[start].0..self.tokens[self.next].0].trim_end()
    }

    /// Whether the next token ends a number such as `200,000`.
    pub fn is_at_thousands(&self) -> bool {
        let (before, after) = self.text.split_at(self.tokens[self.next].0);
        matches!(before.as_bytes(), [.., b'0'..=b'9', b','])
            && after.bytes().take_while(u8::is_ascii_digit).count() == 3
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.peek(0) == Token::Word(word);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn name(&mut self) -> Result<&'a str> {
        match self.peek(0) {
            Token::Word(name) if name.starts_with(is_name_part) => {
                self.next += 1;
                Ok(name)
            }
            _ => Err(self.expected("a name")),
        }
    }

    pub fn quoted(&mut self, what: &str) -> Result<&'a str> {
        let Token::Quoted(text) = self.peek(0) else { return Err(self.expected(what)) };
        self.next += 1;
        Ok(text)
    }

    /// A whole number from 0 to `max`, written out.
    pub fn small_number(&mut self, max: u32) -> Result<u32> {
        match self.peek(0) {
            Token::Number { units, decimals: 0 } if units <= max.into() => {
                self.next += 1;
                Ok(units as u32)
            }
            _ => Err(self.expected(&format!("a number from 0 to {max}"))),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.tokens.get(self.next + 1) {
            Some(&(end, _)) => format!("`{}`", self.text[self.tokens[self.next].0..end].trim_end()),
            None => "the end of the line".to_owned(),
        };
        self.place().error(format!("expected {what}, found {found}"))
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The token that `text` starts with, and its length.
fn token(text: &str) -> Result<(Token<'_>, usize), String> {
    let first = text.chars().next().unwrap_or_default();
    let mut symbols = SYMBOLS.split_whitespace().zip(MEANING.split_whitespace());
    if first.is_ascii_digit() {
        number(text)
    } else if is_name_part(first) {
        let length = text.find(|c| !is_name_part(c)).unwrap_or(text.len());
        Ok((Token::Word(&text[..length]), length))
    } else if first == '"' || first == '\'' {
        let length = text[1..].find(first).ok_or("this quote is never closed")?;
        let quoted = &text[1..=length];
        match quoted.chars().find(|&c| c.is_control() || matches!(c, '\u{feff}' | '\u{fffd}')) {
            Some(c) => Err(format!("this text holds {c:?}, which is invisible or not UTF-8")),
            None => Ok((Token::Quoted(quoted), length + 2)),
        }
    } else if let Some((written, meant)) = symbols.find(|(written, _)| text.starts_with(written)) {
        Ok((Token::Word(meant), written.len()))
    } else {
        Err(format!("unexpected {first:?}; text that the input holds goes in quotes"))
    }
}

/// `200000`, `200_000`, `2e5` and `2.5e5` are integers; `2.0` and `1e-3` are reals.
fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let digits_end = |from: usize| {
        from + text[from..].bytes().take_while(|b| b.is_ascii_digit() || *b == b'_').count()
    };
    let part_end = |from: usize, marks: &[&str]| {
        let mut rests = marks.iter().filter_map(|mark| text[from..].strip_prefix(mark));
        let digits = rests.find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        digits.map_or(from, |digits| digits_end(text.len() - digits.len()))
    };
    let whole = digits_end(0);
    let fraction = part_end(whole, &["."]);
    let end = part_end(fraction, &["e", "E", "e-", "E-", "e+", "E+"]);
    if text[end..].starts_with(is_name_part) {
        return Err("a product needs its sign, as in `2*n`".to_owned());
    }
    let value = || {
        let mut units: i128 = text[..fraction].replace(['_', '.'], "").parse().ok()?;
        let exponent: i16 =
            if end == fraction { 0 } else { text[fraction + 1..end].parse().ok()? };
        let decimals = text[whole..fraction].bytes().filter(u8::is_ascii_digit).count() as i64
            - i64::from(exponent);
        if decimals < 0 {
            units = units.checked_mul(10_i128.checked_pow(-decimals as u32)?)?;
        }
        (decimals <= MAX_DECIMALS.into())
            .then_some(Token::Number { units, decimals: decimals.max(0) as u32 })
    };
    Ok((value().ok_or("this number has too many digits")?, end))
}

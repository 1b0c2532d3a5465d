//! Splits C, C++, Rust or Python into tokens. The source has compiled, so nothing is checked.

use std::ops::Range;

use memchr::memmem;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// And C++.
    C,
    Rust,
    Python,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    Character,
    Mark,
    /// The end of a directive, of a logical line of Python, or of the file. It has no text.
    End,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub bytes: Range<usize>,
    /// The index of the matching bracket, or else the token's own.
    pub partner: usize,
}

const LONG_MARKS: &str = "<<= >>= ..= //= **= ... <=> == != <= >= && || << >> += -= *= /= %= &= |= ^= -> ++ -- :: .. => // ** :=";

/// The last token is an `End`.
pub fn tokens(text: &[u8], syntax: Syntax) -> Vec<Token> {
    let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::new());
    let mut at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut in_directive = false;
    while at < text.len() {
        let (rest, index) = (&text[at..], tokens.len());
        let ends_line =
            rest[0] == b'\n' && (in_directive || syntax == Syntax::Python && open.is_empty());
        let (kind, length) = match blank(rest, syntax) {
            _ if ends_line => (Kind::End, 1),
            Some(length) => {
                at += length;
                continue;
            }
            None => token(rest, syntax),
        };
        let mut partner = index;
        match rest[0] {
            b'\n' => in_directive = false,
            b'#' => in_directive = syntax == Syntax::C,
            b'(' | b'[' | b'{' => open.push(index),
            b')' | b']' | b'}' => partner = open.pop().unwrap_or(index),
            _ => {}
        }
        let bytes = at..if ends_line { at } else { at + length };
        let text = String::from_utf8_lossy(&text[bytes.clone()]).into();
        tokens.push(Token { kind, text, bytes, partner });
        tokens[partner].partner = index;
        at += length;
    }
    let (bytes, partner) = (text.len()..text.len(), tokens.len());
    tokens.push(Token { kind: Kind::End, text: String::new(), bytes, partner });
    tokens
}

/// The length of the space or comment at the start of `text`.
fn blank(text: &[u8], syntax: Syntax) -> Option<usize> {
    match (text, syntax) {
        ([byte, ..], _) if byte.is_ascii_whitespace() => Some(1),
        ([b'\\', b'\n', ..], _) => Some(2),
        ([b'\\', b'\r', b'\n', ..], _) => Some(3),
        ([b'#', ..], Syntax::Python) | ([b'/', b'/', ..], Syntax::C | Syntax::Rust) => {
            Some(memchr::memchr(b'\n', text).unwrap_or(text.len()))
        }
        ([b'/', b'*', ..], Syntax::C) => Some(through(text, 2, b"*/")),
        ([b'/', b'*', ..], Syntax::Rust) => {
            let (mut at, mut depth) = (2, 1);
            while depth > 0 && at < text.len() {
                (at, depth) = match text[at..] {
                    [b'/', b'*', ..] => (at + 2, depth + 1),
                    [b'*', b'/', ..] => (at + 2, depth - 1),
                    _ => (at + 1, depth),
                };
            }
            Some(at)
        }
        _ => None,
    }
}

fn token(text: &[u8], syntax: Syntax) -> (Kind, usize) {
    let word = text.iter().take_while(|&&byte| is_in_word(byte)).count();
    let is_prefix = word <= 3 && text[..word].iter().all(|byte| b"bBfFrRuUL8c".contains(byte));
    let may_be_literal = is_prefix && !text[0].is_ascii_digit();
    if let Some(literal) = may_be_literal.then(|| quoted(text, word, syntax)).flatten() {
        return literal;
    }
    match (text, syntax) {
        ([b'0'..=b'9', ..], _) | ([b'.', b'0'..=b'9', ..], Syntax::C | Syntax::Python) => {
            (Kind::Number, number(text, syntax))
        }
        _ if word > 0 => (Kind::Word, word),
        _ => {
            let mut marks = LONG_MARKS.split(' ');
            (Kind::Mark, marks.find(|mark| text.starts_with(mark.as_bytes())).map_or(1, str::len))
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn number(text: &[u8], syntax: Syntax) -> usize {
    let goes_on = |&at: &usize| match text[at] {
        // As in `0..n` and `1.max(n)`.
        b'.' if syntax == Syntax::Rust => {
            text.get(at + 1).is_none_or(|&next| next != b'.' && !next.is_ascii_alphabetic())
        }
        b'.' => true,
        b'\'' => syntax == Syntax::C,
        b'+' | b'-' => matches!(text[..at], [.., b'0'..=b'9' | b'.', b'e' | b'E']),
        byte => is_in_word(byte),
    };
    1 + (1..text.len()).take_while(goes_on).count()
}

/// The literal whose quotation mark follows a prefix of this length.
fn quoted(text: &[u8], prefix: usize, syntax: Syntax) -> Option<(Kind, usize)> {
    let (before, rest) = text.split_at(prefix);
    let escaped = |close: &[u8]| {
        let mut at = prefix + close.len();
        while at < text.len() && !text[at..].starts_with(close) {
            // The mark in `#error don't` opens nothing.
            if text[at] == b'\n' && syntax == Syntax::C {
                return at;
            }
            at += 1 + usize::from(text[at] == b'\\');
        }
        text.len().min(at + close.len())
    };
    let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
    let length = match (syntax, before.last(), &rest[hashes..]) {
        (Syntax::Rust, Some(b'r'), [b'"', ..]) => {
            through(text, prefix + hashes + 1, &[b"\"", &rest[..hashes]].concat())
        }
        _ if hashes > 0 => return None,
        (Syntax::C, Some(b'R'), [b'"', rest @ ..]) => {
            let tag = rest.split(|&byte| byte == b'(').next()?;
            through(text, prefix + 1, &[b")", tag, b"\""].concat())
        }
        (Syntax::Python, _, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            escaped(&rest[..3])
        }
        (_, _, [b'"', ..]) | (Syntax::Python, _, [b'\'', ..]) => escaped(&rest[..1]),
        // A lifetime or a label.
        (Syntax::Rust, _, [b'\'', b'_' | b'a'..=b'z' | b'A'..=b'Z', next, ..])
            if *next != b'\'' =>
        {
            return None;
        }
        (_, _, [b'\'', ..]) => return Some((Kind::Character, escaped(b"'"))),
        _ => return None,
    };
    Some((Kind::String, length))
}

fn through(text: &[u8], from: usize, end: &[u8]) -> usize {
    memmem::find(&text[from..], end).map_or(text.len(), |at| from + at + end.len())
}

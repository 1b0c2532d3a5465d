//! Where a comment or a token of C, C++, Rust or Python ends. Nothing is checked: a compiler does that.

use memchr::memmem;

use crate::model::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// And C++.
    C,
    Rust,
    Python,
}

impl Dialect {
    pub fn of(language: &Language) -> Option<Self> {
        match language {
            it if it.has_extension("c") || it.has_extension("cpp") => Some(Self::C),
            it if it.has_extension("rs") => Some(Self::Rust),
            it => it.is_python().then_some(Self::Python),
        }
    }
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

const LONG_MARKS: &str = "<<= >>= ..= //= ... <=> == != <= >= && || << >> += -= *= /= %= &= |= ^= -> ++ -- :: .. => // :=";
/// Elsewhere these are two marks, as in `int **rows`.
const PYTHON_MARKS: &str = "**= **";

/// The length of the space or comment at the start of `text`.
pub fn blank(text: &[u8], dialect: Dialect) -> Option<usize> {
    match (text, dialect) {
        ([byte, ..], _) if byte.is_ascii_whitespace() || *byte == 0x0b => Some(1),
        ([b'\\', b'\n', ..], _) => Some(2),
        ([b'\\', b'\r', b'\n', ..], _) => Some(3),
        ([b'#', ..], Dialect::Python) | ([b'/', b'/', ..], Dialect::Rust) => {
            Some(memchr::memchr(b'\n', text).unwrap_or(text.len()))
        }
        ([b'/', b'/', ..], Dialect::C) => {
            let is_joined = |at: &usize| matches!(text[..*at], [.., b'\\'] | [.., b'\\', b'\r']);
            Some(memchr::memchr_iter(b'\n', text).find(|at| !is_joined(at)).unwrap_or(text.len()))
        }
        ([b'/', b'*', ..], Dialect::C) => Some(through(text, 2, b"*/")),
        ([b'/', b'*', ..], Dialect::Rust) => {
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

/// The kind and the length of the token at the start of `text`.
pub fn token(text: &[u8], dialect: Dialect) -> (Kind, usize) {
    let word = text.iter().take_while(|&&byte| is_in_word(byte)).count();
    let prefixes = match dialect {
        Dialect::C => "LRUu8",
        Dialect::Rust => "bcr",
        Dialect::Python => "BFRUbfru",
    };
    let is_prefix = word <= 3 && text[..word].iter().all(|it| prefixes.as_bytes().contains(it));
    let may_be_literal = is_prefix && !text[0].is_ascii_digit();
    if let Some(literal) = may_be_literal.then(|| quoted(text, word, dialect)).flatten() {
        return literal;
    }
    match (text, dialect) {
        ([b'0'..=b'9', ..], _) | ([b'.', b'0'..=b'9', ..], Dialect::C | Dialect::Python) => {
            (Kind::Number, number(text, dialect))
        }
        _ if word > 0 => (Kind::Word, word),
        _ => {
            let own = PYTHON_MARKS.split(' ').filter(|_| dialect == Dialect::Python);
            let mut marks = own.chain(LONG_MARKS.split(' '));
            (Kind::Mark, marks.find(|mark| text.starts_with(mark.as_bytes())).map_or(1, str::len))
        }
    }
}

/// The names and the numbers of a source in any language, with those in its comments and strings.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn number(text: &[u8], dialect: Dialect) -> usize {
    let goes_on = |&at: &usize| match text[at] {
        // As in `0..n` and `1.max(n)`.
        b'.' if dialect == Dialect::Rust => {
            text.get(at + 1).is_none_or(|&next| next != b'.' && !next.is_ascii_alphabetic())
        }
        b'.' => true,
        b'\'' => dialect == Dialect::C,
        b'+' | b'-' => matches!(text[..at], [.., b'0'..=b'9' | b'.', b'e' | b'E']),
        byte => is_in_word(byte),
    };
    1 + (1..text.len()).take_while(goes_on).count()
}

/// The literal whose quotation mark follows a prefix of this length.
fn quoted(text: &[u8], prefix: usize, dialect: Dialect) -> Option<(Kind, usize)> {
    let (before, rest) = text.split_at(prefix);
    let escaped = |close: &[u8]| {
        let mut at = prefix + close.len();
        while at < text.len() && !text[at..].starts_with(close) {
            // The mark in `#error don't` opens nothing.
            if text[at] == b'\n' && dialect == Dialect::C {
                return at;
            }
            at += 1 + usize::from(text[at] == b'\\');
        }
        text.len().min(at + close.len())
    };
    let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
    let length = match (dialect, before.last(), &rest[hashes..]) {
        (Dialect::Rust, Some(b'r'), [b'"', ..]) => {
            through(text, prefix + hashes + 1, &[b"\"", &rest[..hashes]].concat())
        }
        _ if hashes > 0 => return None,
        (Dialect::C, Some(b'R'), [b'"', rest @ ..]) => {
            let tag = rest.split(|&byte| byte == b'(').next()?;
            through(text, prefix + 1, &[b")", tag, b"\""].concat())
        }
        (Dialect::Python, _, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            escaped(&rest[..3])
        }
        (_, _, [b'"', ..]) | (Dialect::Python, _, [b'\'', ..]) => escaped(&rest[..1]),
        // A lifetime or a label.
        (Dialect::Rust, _, [b'\'', b'_' | b'a'..=b'z' | b'A'..=b'Z', next, ..])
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

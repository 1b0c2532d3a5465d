//! Splits C or C++ into directives and the code between them, as the preprocessor does.

use std::ops::Range;

use crate::lex::{self, Dialect, Kind, is_in_word};

pub struct Piece {
    /// A directive runs from its `#` to the end of its last token.
    pub span: Range<usize>,
    /// Words, numbers, literals and single punctuation marks. A directive's first is `#`.
    pub tokens: Vec<String>,
}

impl Piece {
    /// The directive's name and the tokens after it, or `None` for code.
    pub fn directive(&self) -> Option<(&str, &[String])> {
        match self.tokens.as_slice() {
            [hash, name, rest @ ..] if hash == "#" => Some((name, rest)),
            _ => None,
        }
    }

    pub fn braces_opened(&self) -> isize {
        let code = self.tokens.iter().filter(|_| self.directive().is_none());
        code.map(|token| isize::from(token == "{") - isize::from(token == "}")).sum()
    }
}

/// Every byte of `text` is in exactly one piece.
pub fn split(text: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut tokens: Vec<String> = Vec::new();
    let (mut start, mut at, mut token_end) = (0, 0, 0);
    let (mut line_is_fresh, mut in_directive) = (true, false);
    let mut close = |tokens: &mut Vec<String>, end: usize| {
        let span = std::mem::replace(&mut start, end)..end;
        let tokens = std::mem::take(tokens);
        pieces.push(Piece { span, tokens });
    };
    while at < text.len() {
        let rest = &text[at..];
        if rest[0] == b'\n' {
            if std::mem::take(&mut in_directive) {
                close(&mut tokens, token_end);
            }
            line_is_fresh = true;
            at += 1;
        } else if let Some(length) = lex::blank(rest, Dialect::C) {
            at += length;
        } else {
            if std::mem::take(&mut line_is_fresh) && rest[0] == b'#' {
                close(&mut tokens, at);
                in_directive = true;
            }
            let length = token_length(rest, in_directive && expects_header(&tokens));
            tokens.push(String::from_utf8_lossy(&rest[..length]).into());
            at += length;
            token_end = at;
        }
    }
    if in_directive {
        close(&mut tokens, token_end);
    }
    close(&mut tokens, text.len());
    pieces
}

pub fn is_word(token: &str) -> bool {
    let mut bytes = token.bytes();
    !token.starts_with(|c: char| c.is_ascii_digit()) && !token.is_empty() && bytes.all(is_in_word)
}

fn expects_header(tokens: &[String]) -> bool {
    match tokens {
        [_, name] => name == "include",
        [.., name, bracket] => name == "__has_include" && bracket == "(",
        _ => false,
    }
}

/// An operator is taken mark by mark, since `>>` may close two templates.
fn token_length(text: &[u8], expects_header: bool) -> usize {
    match (text[0], lex::token(text, Dialect::C)) {
        // A header's name has no escapes and no comments.
        (open @ (b'<' | b'"'), _) if expects_header => {
            let close = if open == b'<' { b'>' } else { open };
            let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
            memchr::memchr(close, &line[1..]).map_or(line.len(), |at| at + 2)
        }
        (_, (Kind::Mark, _)) => 1,
        (_, (_, length)) => length,
    }
}

//! The tokens of a source. An index past either end names the last token, which has no text.

use std::ops::{Index, Range};

use crate::lex::{Dialect, Kind, blank, token};

struct Token {
    kind: Kind,
    text: String,
    bytes: Range<usize>,
    /// The index of the matching bracket, or else the token's own.
    partner: usize,
}

pub struct Tokens(Vec<Token>);

impl Index<usize> for Tokens {
    type Output = str;

    fn index(&self, at: usize) -> &str {
        &self.get(at).text
    }
}

impl Tokens {
    pub fn new(text: &[u8], dialect: Dialect) -> Self {
        Self(split(text, dialect))
    }

    fn get(&self, at: usize) -> &Token {
        &self.0[at.min(self.len())]
    }

    pub fn len(&self) -> usize {
        self.0.len() - 1
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.get(at).kind
    }

    pub fn before(&self, at: usize) -> &str {
        &self[at.wrapping_sub(1)]
    }

    /// Whether the token is one of `list`, which has spaces between its words.
    pub fn is(&self, at: usize, list: &str) -> bool {
        list.split(' ').any(|word| word == &self[at])
    }

    pub fn follows(&self, at: usize, list: &str) -> bool {
        self.is(at.wrapping_sub(1), list)
    }

    pub fn contains(&self, mut range: Range<usize>, list: &str) -> bool {
        range.any(|at| self.is(at, list))
    }

    pub fn partner(&self, at: usize) -> usize {
        self.get(at).partner
    }

    /// What follows the token, or the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    pub fn inside(&self, bracket: usize) -> Range<usize> {
        bracket + 1..self.after(bracket).max(bracket + 2) - 1
    }

    /// The tokens of `range` that stand in none of its brackets, and the opening brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(range.start), |&at| Some(self.after(at)));
        all.take_while(move |&at| at < range.end)
    }

    /// The first outermost token that is one of `list`, or else the end of the range.
    pub fn find(&self, range: Range<usize>, list: &str) -> usize {
        self.outermost(range.clone()).find(|&at| self.is(at, list)).unwrap_or(range.end)
    }

    pub fn split(&self, range: Range<usize>, separators: &str) -> Vec<Range<usize>> {
        let ends = self.outermost(range.clone()).filter(|&at| self.is(at, separators));
        let mut start = range.start;
        ends.chain([range.end]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    /// What follows the arguments of a template or a generic, if this `<` seems to open such.
    pub fn after_generics(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        for at in self.outermost(open..self.len()).take(60) {
            depth += match &self[at] {
                "<" => 1,
                ">" => -1,
                ">>" => -2,
                _ if depth > 0 && self.is(at, ", :: * & ( [ + - / << '") => 0,
                _ if depth > 0 && matches!(self.kind(at), Kind::Word | Kind::Number) => 0,
                _ => return None,
            };
            if depth <= 0 {
                return (depth == 0).then_some(at + 1);
            }
        }
        None
    }

    /// The `|` that ends the parameters of a closure of Rust, if this token starts them.
    pub fn closure_parameters_end(&self, at: usize) -> Option<usize> {
        (&self[at] == "|" && self.follows(at, "( , = move"))
            .then(|| self.find(at + 1..self.len(), "|"))
    }

    /// From the first token's start to the last one's end. An empty range lies before its token.
    pub fn bytes(&self, range: Range<usize>) -> Range<usize> {
        let start = self.get(range.start).bytes.start;
        start..if range.is_empty() { start } else { self.get(range.end - 1).bytes.end }
    }

    /// How deeply its brackets are nested.
    pub fn depth(&self) -> usize {
        let step = |depth: &mut usize, at: usize| {
            *depth = depth.saturating_add_signed(self.partner(at).cmp(&at) as isize);
            Some(*depth)
        };
        (0..self.len()).scan(0, step).max().unwrap_or(0)
    }
}

/// The last token is an `End`.
fn split(text: &[u8], dialect: Dialect) -> Vec<Token> {
    let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::new());
    let mut at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut in_directive = false;
    while at < text.len() {
        let (rest, index) = (&text[at..], tokens.len());
        let ends_line =
            rest[0] == b'\n' && (in_directive || dialect == Dialect::Python && open.is_empty());
        let (kind, length) = match blank(rest, dialect) {
            _ if ends_line => (Kind::End, 1),
            Some(length) => {
                at += length;
                continue;
            }
            None => token(rest, dialect),
        };
        let mut partner = index;
        match rest[0] {
            b'\n' => in_directive = false,
            b'#' => in_directive = dialect == Dialect::C,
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

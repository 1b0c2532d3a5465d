//! Rust as a flat list of tokens. Unlike a syntax tree, it reaches into macros.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parse;

use super::edit::Span;
use super::nesting;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// For an opening bracket, how many tokens further its partner is. Otherwise zero.
    pub reach: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// The syntax tree, and the tokens. These leave out comments, and `::` is one of them.
pub fn parse<Tree: Parse>(text: &str) -> syn::Result<(Tree, Vec<Token<'_>>)> {
    let (stream, mut tokens) = (text.parse::<TokenStream>()?, Vec::new());
    nesting::check(stream.clone(), 0)?;
    flatten(stream.clone(), text, &mut tokens);
    Ok((syn::parse2(stream)?, tokens))
}

fn flatten<'a>(stream: TokenStream, text: &'a str, tokens: &mut Vec<Token<'a>>) {
    let token = |span: Span| Token { start: span.start, text: &text[span], reach: 0 };
    for tree in stream {
        let Span { start, end } = tree.span().byte_range();
        match (tree, tokens.last_mut()) {
            _ if matches!(text.as_bytes()[start..end], [b'/', b'/' | b'*', ..]) => {}
            (TokenTree::Group(group), _) => {
                let open = tokens.len();
                tokens.push(token(start..start + 1));
                flatten(group.stream(), text, tokens);
                tokens[open].reach = tokens.len() - open;
                tokens.push(token(end - 1..end));
            }
            (_, Some(last)) if last.text == ":" && &text[last.start..end] == "::" => {
                *last = token(last.start..end);
            }
            _ => tokens.push(token(start..end)),
        }
    }
}

/// The text of the token `offset` places from `index`, or nothing beyond either end.
pub fn near<'a>(tokens: &[Token<'a>], index: usize, offset: isize) -> &'a str {
    let token = index.checked_add_signed(offset).and_then(|i| tokens.get(i));
    token.map_or("", |token| token.text)
}

pub fn within<'t, 'a>(tokens: &'t [Token<'a>], span: Span) -> &'t [Token<'a>] {
    let place = |at| tokens.partition_point(|token| token.start < at);
    &tokens[place(span.start)..place(span.end)]
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains(['"', '\''])
}

/// Whether the token at `index` is the name in `name!(...)`.
pub fn is_macro_call(tokens: &[Token], index: usize) -> bool {
    near(tokens, index, 1) == "!" && tokens.get(index + 2).is_some_and(|next| next.reach > 0)
}

/// Whether the `::` at `index` opens a path, as in `::std::mem`, or continues one.
pub fn opens_path(tokens: &[Token], index: usize) -> bool {
    const BEFORE_PATHS: [&str; 17] = [
        "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move",
        "mut", "return", "use", "where", "while",
    ];
    match near(tokens, index, -1) {
        ">" => tokens[index - 1].span().end < tokens[index].start,
        _ if near(tokens, index, -2) == "'" => true,
        before => !is_word(before) || BEFORE_PATHS.contains(&before),
    }
}

/// The index of each word that may start a path, and whether it is in a `use`.
pub fn path_starts(tokens: &[Token]) -> Vec<(usize, bool)> {
    let (mut starts, mut in_use) = (Vec::new(), false);
    // Names in `a::{...}` continue a path. This is where the outermost such list ends.
    let mut list_end = 0;
    for (index, token) in tokens.iter().enumerate() {
        let before = near(tokens, index, -1);
        match token.text {
            "use" => in_use = near(tokens, index, 1) != "<",
            ";" => in_use = false,
            "{" if before == "::" => list_end = list_end.max(index + token.reach),
            "crate" if before != "extern" => starts.push((index, in_use)),
            "crate" | "as" => {}
            _ if index < list_end || before == "$" || in_use && before == "as" => {}
            _ if before == "::" && !opens_path(tokens, index - 1) => {}
            word if is_word(word) => starts.push((index, in_use)),
            _ => {}
        }
    }
    starts
}

//! Refuses code that would overflow the parser's stack, before the parser sees it.
//!
//! The parser recurses for each bracket, and also for each step of `1 + 2 + 3`, `--x` or
//! `else if`. So the measure is how many tokens belong to constructs that may still be open.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub const STACK_BYTES: usize = 512 << 20;

const MAX_OPEN_TOKENS: usize = 20_000;
/// A bracket costs far more stack than another token.
const BRACKET_TOKENS: usize = 20;

pub fn check(stream: TokenStream, outer: usize) -> syn::Result<()> {
    // A comma ends all that was opened since the last `<` or `|`, which may have started a list.
    let (mut open, mut at_list_start, mut follows_block) = (outer, outer, false);
    for tree in stream {
        let (text, starts_item) = match &tree {
            TokenTree::Punct(mark) => (Some(mark.as_char()), mark.as_char() == '#'),
            TokenTree::Ident(word) => (None, word != "else" && word != "as" && word != "in"),
            TokenTree::Literal(_) => (None, true),
            TokenTree::Group(_) => (None, false),
        };
        if text == Some(';') || follows_block && starts_item {
            (open, at_list_start) = (outer, outer);
        }
        open += 1;
        if open > MAX_OPEN_TOKENS {
            let reason = "this is nested too deeply, or too long for one expression";
            return Err(syn::Error::new(tree.span(), reason));
        }
        match (text, &tree) {
            (Some(','), _) => open = at_list_start,
            (Some('<' | '|'), _) => at_list_start = open,
            (_, TokenTree::Group(group)) => check(group.stream(), open + BRACKET_TOKENS)?,
            _ => {}
        }
        follows_block = matches!(tree, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
    }
    Ok(())
}

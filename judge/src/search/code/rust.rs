//! The sites and variables of Rust.

use std::ops::Range;

use super::outline::{Outline, Role};
use super::tokens::Tokens;

const ITEMS: &str = "use struct enum const static type impl mod trait fn pub macro_rules extern";
const BLOCK_STARTS: &str = "if while for loop match {";

pub fn outline(tokens: &Tokens) -> Outline<'_> {
    let mut outline = Outline::new(tokens);
    items(&mut outline, 0..tokens.len());
    outline
}

fn items(outline: &mut Outline<'_>, range: Range<usize>) {
    let mut at = range.start;
    while at < range.end {
        at = item(outline, at, range.end);
    }
}

/// Returns what follows it, as do the next functions.
fn item(outline: &mut Outline<'_>, at: usize, limit: usize) -> usize {
    let tokens = outline.tokens;
    let end = tokens.find(at..limit, "; {");
    let keyword = tokens.find(at..end, "const static fn impl mod trait");
    match &tokens[keyword] {
        "const" | "static" if tokens.find(keyword..end, "=") < end => {
            let end = tokens.find(end..limit, ";");
            outline.add(Role::Constant, tokens.find(keyword..end, "=") + 1..end);
            return end + 1;
        }
        "fn" if &tokens[end] == "{" => {
            outline.bind(tokens.inside(tokens.find(keyword..end, "(")), tokens.after(end));
            block(outline, end);
        }
        "impl" | "mod" | "trait" if &tokens[end] == "{" => items(outline, tokens.inside(end)),
        _ => {}
    }
    tokens.after(end)
}

fn block(outline: &mut Outline<'_>, brace: usize) -> usize {
    let tokens = outline.tokens;
    let Range { start: mut at, end: limit } = tokens.inside(brace);
    while at < limit {
        let end = tokens.find(at..limit, ";");
        at = match &tokens[at] {
            ";" | "else" | "unsafe" => at + 1,
            "#" => tokens.after(at + 1),
            "'" => at + 3,
            _ if tokens.is(at, ITEMS) => item(outline, at, limit),
            _ if tokens.is(at, BLOCK_STARTS) => control(outline, at, limit),
            // As in `input! { n: usize }`.
            _ if &tokens[at + 1] == "!" && &tokens[at + 2] == "{" => {
                outline.bind(tokens.inside(at + 2), limit);
                tokens.after(at + 2)
            }
            "let" => {
                let equals = tokens.find(at..end, "=");
                outline.bind(at + 1..tokens.find(at..equals, ":"), limit);
                expression(outline, Role::Value, equals + 1..end);
                end
            }
            _ => {
                let role = if end < limit { Role::Statement } else { Role::Value };
                expression(outline, role, at..limit.min(end + 1));
                end
            }
        };
    }
    tokens.after(brace)
}

/// A block, with the head that stands before it.
fn control(outline: &mut Outline<'_>, at: usize, limit: usize) -> usize {
    let tokens = outline.tokens;
    let body = tokens.find(at..limit, "{");
    match &tokens[at] {
        _ if body == limit => return at + 1,
        "if" | "while" if tokens.contains(at..body, "let") => {
            outline.bind(at + 2..tokens.find(at..body, "="), tokens.after(body));
        }
        "if" | "while" => expression(outline, Role::Condition, at + 1..body),
        "for" => {
            let keyword = tokens.find(at..body, "in");
            outline.bind(at + 1..keyword, tokens.after(body));
            expression(outline, Role::Value, keyword + 1..body);
        }
        "match" => {
            let arms = tokens.inside(body);
            for arrow in tokens.outermost(arms.clone()).filter(|&at| &tokens[at] == "=>") {
                if tokens.is(arrow + 1, BLOCK_STARTS) {
                    let mut at = control(outline, arrow + 1, arms.end);
                    while &tokens[at] == "else" {
                        at = control(outline, at + 1, arms.end);
                    }
                } else {
                    expression(outline, Role::Value, arrow + 1..tokens.find(arrow..arms.end, ","));
                }
            }
            return tokens.after(body);
        }
        _ => {}
    }
    block(outline, body)
}

/// One that holds a block is no site, since the block's statements are.
fn expression(outline: &mut Outline<'_>, role: Role, range: Range<usize>) {
    let (tokens, mut at) = (outline.tokens, range.start);
    // No two closures have one type, and a borrowed temporary would not live long enough.
    let mut is_site = !tokens.is(at, "| || move &");
    while at < range.end {
        if let Some(end) = tokens.closure_parameters_end(at) {
            outline.bind(at + 1..end, range.end);
            if !is_site && at <= range.start + 1 && &tokens[end + 1] != "->" {
                return expression(
                    outline,
                    Role::Value,
                    end + 1..range.end - usize::from(role == Role::Statement),
                );
            }
        }
        let is_struct = &tokens[at] == "{" && tokens.before(at).starts_with(char::is_uppercase);
        if tokens.is(at, BLOCK_STARTS) && !is_struct {
            (at, is_site) = (control(outline, at, range.end), false);
        } else {
            at += 1;
        }
    }
    if is_site {
        outline.add(role, range);
    }
}

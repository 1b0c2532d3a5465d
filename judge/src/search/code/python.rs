//! The sites and variables of Python.

use std::ops::Range;

use super::outline::{Outline, Role};
use super::tokens::Tokens;
use crate::lex::Kind;

const HEADS: &str = "if elif else while for def class try except finally with async match case";

pub fn outline<'a>(tokens: &'a Tokens, text: &[u8]) -> Outline<'a> {
    let (mut outline, mut start) = (Outline::new(tokens), 0);
    let ends = (0..=tokens.len()).filter(|&at| tokens.kind(at) == Kind::End);
    let lines = ends.map(|end| std::mem::replace(&mut start, end + 1)..end);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let indentation = |line: &Range<usize>| {
        let before = text[..tokens.bytes(line.clone()).start].iter().rev();
        before.take_while(|byte| b" \t".contains(byte)).count()
    };
    // Where the functions end that are open, the innermost last.
    let mut scopes = vec![tokens.len()];
    for (index, line) in lines.iter().enumerate() {
        scopes.retain(|&end| end > line.start);
        if &tokens[line.start] == "def" {
            let next = lines[index + 1..].iter().find(|it| indentation(it) <= indentation(line));
            scopes.push(next.map_or(tokens.len(), |next| next.start));
        }
        read_line(&mut outline, line.clone(), scopes[scopes.len() - 1]);
    }
    outline
}

fn read_line(outline: &mut Outline<'_>, mut line: Range<usize>, scope_end: usize) {
    let (tokens, first) = (outline.tokens, line.start);
    let colon = tokens.find(line.clone(), ":");
    if tokens.is(first, HEADS) && colon < line.end {
        match &tokens[first] {
            "if" | "elif" | "while" => outline.add(Role::Condition, first + 1..colon),
            "for" => {
                let keyword = tokens.find(first..colon, "in");
                outline.bind(first + 1..keyword, scope_end);
                outline.add(Role::Value, keyword + 1..colon);
            }
            "def" => outline.bind(tokens.inside(first + 2), scope_end),
            _ => {}
        }
        line.start = colon + 1;
    }
    for statement in tokens.split(line, ";") {
        let is_comment = statement.len() == 1 && tokens.kind(statement.start) == Kind::String;
        if is_comment || tokens.is(statement.start, "import from global nonlocal pass @") {
            continue;
        }
        let parts = tokens.split(statement.clone(), "=");
        for target in parts.into_iter().rev().skip(1) {
            outline.bind(target.start..tokens.find(target, "["), scope_end);
        }
        outline.add(Role::Statement, statement);
    }
}

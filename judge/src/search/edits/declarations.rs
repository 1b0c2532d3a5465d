//! Edits of declarations: wider or narrower types, larger arrays and missing initial values.

use std::collections::BTreeSet;
use std::ops::Range;

use super::editor::Editor;
use crate::search::code::{Dialect, Kind, Replacement, Role, Variable};

/// A type of C, the wider one, and the size that the wider one has in a format.
const WIDER: [(&str, &str, &str); 5] = [
    ("int", "long long", "ll"),
    ("long int", "long long", "ll"),
    ("unsigned int", "unsigned long long", "ll"),
    ("short", "long long", "ll"),
    ("float", "double", "l"),
];

pub fn edit(editor: &mut Editor<'_>) {
    let (code, tokens) = (editor.code, &editor.code.tokens);
    if editor.is(Dialect::Rust) {
        for (narrow, wide) in
            [("i32", "i64"), ("u32", "u64"), ("f32", "f64"), ("i64", "i128"), ("usize", "i64")]
        {
            let all = (0..tokens.len()).filter(|&at| tokens[at].ends_with(narrow));
            let widen =
                |at: usize| editor.replacement(at..at + 1, tokens[at].replace(narrow, wide));
            editor.add(0.6, all.map(widen).collect());
        }
    }
    if !editor.is(Dialect::C) {
        return;
    }
    for (narrow, wide, size) in WIDER {
        let is_narrow = |it: &&Variable| editor.text(it.type_name.clone()) == narrow;
        let variables: Vec<_> = code.variables.iter().filter(is_narrow).collect();
        for declaration in variables.chunk_by(|a, b| a.type_name == b.type_name) {
            if !tokens.follows(declaration[0].type_name.start, "( ,") {
                let type_name = editor.replacement(declaration[0].type_name.clone(), wide);
                editor.add(0.4, [vec![type_name], formats(editor, declaration, size)].concat());
            }
        }
        // Also in templates, casts and results.
        let words = narrow.split(' ').count();
        let is_type = |at: &usize| {
            editor.text(*at..at + words) == narrow
                && !tokens.follows(*at, "long short unsigned signed define")
                && !tokens.is(at + words, "main int argc")
        };
        let all =
            (0..tokens.len()).filter(is_type).map(|at| editor.replacement(at..at + words, wide));
        editor.add(0.35, [all.collect(), formats(editor, &variables, size)].concat());
    }
    for variable in code.variables.iter().filter(|variable| variable.is_unset) {
        initialise(editor, variable);
    }
    let sizes = code
        .sites
        .iter()
        .filter(|it| it.role == Role::Constant && tokens.follows(it.tokens.start, "["));
    let larger = |size: Range<usize>| {
        let value = code.number(size.start).filter(|_| size.len() == 1)?;
        Some(editor.replacement(size, value.saturating_mul(2).saturating_add(5)))
    };
    editor.add(0.5, sizes.filter_map(|site| larger(site.tokens.clone())).collect());
}

/// Gives everything of a wide type a narrower one, as does someone who has overlooked the bounds.
pub fn narrow(editor: &mut Editor<'_>) {
    let tokens = &editor.code.tokens;
    let types: &[_] = match editor.code.dialect {
        Dialect::C => &[("long long", "int"), ("int64_t", "int"), ("double", "float")],
        Dialect::Rust => &[("i64", "i32"), ("u64", "u32"), ("f64", "f32")],
        Dialect::Python => &[],
    };
    for &(wide, narrow) in types {
        let mut replacements = Vec::new();
        for at in 0..tokens.len() {
            let end = at + wide.split(' ').count();
            if tokens.kind(at) == Kind::String && editor.is(Dialect::C) {
                let (long, short) = if narrow == "int" { ("%ll", "%") } else { ("%lf", "%f") };
                replacements.push(editor.replacement(at..at + 1, tokens[at].replace(long, short)));
            } else if end <= tokens.len() && editor.text(at..end) == wide {
                let start = at - usize::from(tokens.follows(at, "long"));
                let end = end + usize::from(tokens.is(end, "int"));
                replacements.push(editor.replacement(start..end, narrow));
            }
        }
        editor.add(1.0, replacements);
    }
}

fn initialise(editor: &mut Editor<'_>, variable: &Variable) {
    let (tokens, name) = (&editor.code.tokens, variable.name);
    let end = tokens.find(name..tokens.len(), ", ; : )");
    let first_use = (end..variable.scope_end).find(|&at| tokens[at] == tokens[name]);
    let Some(first_use) =
        first_use.filter(|&at| !tokens.follows(at, "& >>") && tokens.is(end, ", ;"))
    else {
        return;
    };
    // An assignment may be skipped, but not that in the head of a loop.
    let likelihood = match (tokens.follows(first_use, "( ,"), &tokens[first_use + 1]) {
        (true, "=") => return,
        (_, "=" | "[") => 0.3,
        _ => 1.0,
    };
    let declarator = editor.text(name..end);
    if end > name + 1 {
        return editor.replace(likelihood, name..end, format!("{declarator} = {{0}}"));
    }
    editor.replace(likelihood, name..end, format!("{declarator} = 0"));
    editor.replace(likelihood / 3.0, name..end, format!("{declarator} = 1"));
}

/// Gives this size to each conversion of `scanf` or `printf` whose argument has one of the variables.
fn formats(editor: &Editor<'_>, variables: &[&Variable], size: &str) -> Vec<Replacement> {
    let tokens = &editor.code.tokens;
    let names: BTreeSet<&str> = variables.iter().map(|variable| &tokens[variable.name]).collect();
    let conversions: &[char] = if size == "l" { &['f'] } else { &['d', 'i', 'u'] };
    let is_call =
        |&at: &usize| tokens.is(at, "scanf printf") && tokens.kind(at + 2) == Kind::String;
    let widen = |call: usize| {
        let mut arguments = tokens.split(tokens.inside(call + 1), ",").into_iter().skip(1);
        let mut pieces = tokens[call + 2].split('%');
        let mut format = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (width, rest) = piece.split_at(piece.find(char::is_alphabetic).unwrap_or(0));
            let conversion = rest.trim_start_matches(['l', 'h']);
            // A subscript does not decide the type.
            let is_widened = arguments.next().is_some_and(|argument| {
                let start = argument.start + usize::from(&tokens[argument.start] == "(");
                tokens.outermost(start..argument.end).any(|at| names.contains(&tokens[at]))
            });
            format += &match is_widened && conversion.starts_with(conversions) {
                true => format!("%{width}{size}{conversion}"),
                false => format!("%{piece}"),
            };
        }
        editor.replacement(call + 2..call + 3, format)
    };
    (0..tokens.len()).filter(is_call).map(widen).collect()
}

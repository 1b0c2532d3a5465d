//! Edits of whole statements and conditions: what is missing, needless or out of place.

use std::ops::Range;

use super::editor::Editor;
use super::names::Names;
use crate::search::code::{Dialect, Kind, Replacement, Role};

const PRINTS: &str = "printf puts putchar cout print println freopen";

pub fn edit(editor: &mut Editor<'_>, names: &Names<'_>, index: usize) {
    let site = &editor.code.sites[index];
    match site.role {
        Role::Statement => statement(editor, names, index),
        Role::Condition => condition(editor, names, site.tokens.clone()),
        _ => {}
    }
    head(editor, names, index);
}

fn statement(editor: &mut Editor<'_>, names: &Names<'_>, index: usize) {
    let (code, tokens, is_python) = (editor.code, &editor.code.tokens, editor.is(Dialect::Python));
    let range = code.sites[index].tokens.clone();
    let (text, jumps) =
        (editor.text(range.clone()), tokens.is(range.start, "return break continue"));
    // As in `if (a) b;`, where there is room for just one statement.
    let is_body = editor.is(Dialect::C) && tokens.follows(range.start, ") else do");
    let nothing = match code.dialect {
        Dialect::Python => "pass",
        _ if is_body => "{}",
        _ => "",
    };
    let is_likely = tokens.is(range.start, PRINTS) || jumps;
    editor.replace(if is_likely { 0.5 } else { 0.3 }, range.clone(), nothing);

    let separator = editor.line_start(range.start).filter(|_| !is_body);
    let separator = separator.unwrap_or(if is_python { "; " } else { " " }.into());
    let append = |editor: &mut Editor<'_>, likelihood, more: &str| {
        let both = format!("{text}{separator}{more}{}", if is_python { "" } else { ";" });
        editor.replace(
            likelihood,
            range.clone(),
            if is_body { format!("{{ {both} }}") } else { both },
        );
    };
    let leave = match code.dialect {
        Dialect::C => "return 0",
        Dialect::Rust => "return",
        Dialect::Python => "exit()",
    };
    if jumps {
        editor.replace(0.2, range.clone(), format!("{leave}{}", if is_python { "" } else { ";" }));
        return;
    }
    let ends_block = is_body || is_python || tokens.is(range.end, "} case default");
    if ends_block && is_in_loop(editor, range.start) {
        append(editor, 0.35, "break");
        append(editor, 0.1, "continue");
    }
    if tokens.is(range.start, PRINTS) {
        append(editor, 0.3, leave);
    }
    for (share, name) in names.numbers(range.start).into_iter().take(6) {
        append(editor, 0.04 * share, &format!("{name} = 0"));
        append(editor, 0.02 * share, &format!("{name} = 1"));
        append(editor, 0.02 * share, &format!("{name} += 1"));
    }
    let next = code.sites.get(index + 1).filter(|next| next.role == Role::Statement && !is_body);
    if let Some(next) = next.filter(|next| next.tokens.start <= range.end + usize::from(is_python))
    {
        editor.swap(0.15, range.clone(), next.tokens.clone());
        if is_python {
            reindent(editor, range.start, next.tokens.start);
            reindent(editor, next.tokens.start, range.start);
        }
    }
    // It may belong after the end of its block, or the next statement in it.
    if !is_python && !is_body && &tokens[range.end] == "}" {
        editor.swap(0.1, range.clone(), range.end..range.end + 1);
    }
    if !is_python && tokens.before(range.start) == "}" {
        editor.swap(0.1, range.start - 1..range.start, range);
    }
}

/// Gives a line of Python the indentation of another.
fn reindent(editor: &mut Editor<'_>, at: usize, like: usize) {
    let indentation = |at| Some(editor.line_start(at)?.trim_start_matches(['\r', '\n']).to_owned());
    if let Some((old, text)) = indentation(at).zip(indentation(like)) {
        let start = editor.code.tokens.bytes(at..at).start;
        editor.add(0.3, vec![Replacement { bytes: start - old.len()..start, text }]);
    }
}

/// Whether it lies within what follows the head of a loop or a `switch`.
fn is_in_loop(editor: &Editor<'_>, at: usize) -> bool {
    let tokens = &editor.code.tokens;
    let mut heads = (0..at).filter(|&head| tokens.is(head, "for while do loop switch rep REP FOR"));
    heads.any(|head| at < statement_end(editor, head))
}

/// Of the statement that starts at this token. An `else` starts another.
fn statement_end(editor: &Editor<'_>, start: usize) -> usize {
    let tokens = &editor.code.tokens;
    if !editor.is(Dialect::Python) {
        return tokens.after(tokens.find(start..tokens.len(), "; {"));
    }
    let depth = |at| editor.line_start(at).map(|text| text.len());
    let starts_line =
        |&at: &usize| tokens.kind(at - 1) == Kind::End && tokens.kind(at) != Kind::End;
    let mut lines = (start + 1..tokens.len()).filter(starts_line);
    lines.find(|&at| depth(at) <= depth(start)).unwrap_or(tokens.len())
}

fn condition(editor: &mut Editor<'_>, names: &Names<'_>, range: Range<usize>) {
    let (tokens, text) = (&editor.code.tokens, editor.text(range.clone()));
    let [not, and, or, always, never] = match editor.code.dialect {
        Dialect::C => ["!", "&&", "||", "1", "0"],
        Dialect::Rust => ["!", "&&", "||", "true", "false"],
        Dialect::Python => ["not ", "and", "or", "True", "False"],
    };
    editor.replace(0.1, range.clone(), format!("{not}({text})"));
    editor.replace(0.12, range.clone(), always);
    editor.replace(0.12, range.clone(), never);
    // A forgotten special case.
    let has_or = tokens.find(range.clone(), or) < range.end;
    let factor = if has_or { format!("({text})") } else { text.clone() };
    let variables = names.numbers(range.end);
    for &(share, name) in variables.iter().take(6) {
        for (likelihood, value) in [(0.08, 0), (0.06, 1), (0.02, 2)] {
            editor.replace(
                likelihood * share,
                range.clone(),
                format!("{factor} {and} {name} != {value}"),
            );
            editor.replace(
                likelihood * share,
                range.clone(),
                format!("{text} {or} {name} == {value}"),
            );
        }
        editor.replace(0.05 * share, range.clone(), format!("{factor} {and} {name} > 0"));
        editor.replace(0.03 * share, range.clone(), format!("{factor} {and} {name} >= 0"));
    }
    for (one, other) in
        variables.iter().take(4).flat_map(|a| variables.iter().take(4).map(move |b| (a.1, b.1)))
    {
        if one != other {
            editor.replace(0.02, range.clone(), format!("{one} < {other} {and} {factor}"));
        }
        if one < other {
            editor.replace(0.02, range.clone(), format!("{factor} {and} {one} != {other}"));
            editor.replace(0.02, range.clone(), format!("{text} {or} {one} == {other}"));
        }
    }
}

/// Edits of the `if`, `while` or `for` whose head holds this site.
fn head(editor: &mut Editor<'_>, names: &Names<'_>, index: usize) {
    let (code, tokens, is_python) = (editor.code, &editor.code.tokens, editor.is(Dialect::Python));
    let site = &code.sites[index];
    let mut earlier = (site.tokens.start.saturating_sub(8)..site.tokens.start).rev();
    let keyword =
        earlier.find(|&at| tokens.is(at, "if elif while for ; {") || tokens.kind(at) == Kind::End);
    let Some(at) =
        keyword.filter(|&at| tokens.kind(at) == Kind::Word && site.role != Role::Statement)
    else {
        return;
    };
    let end = statement_end(editor, at);
    if editor.is(Dialect::C) && end == tokens.after(at + 1) + 1 {
        editor.replace_token(1.0, end - 1, "");
    }
    match (tokens.before(at), &tokens[at]) {
        ("else", "if") => editor.replace(0.15, at - 1..at + 1, "if"),
        (_, "elif") => editor.replace_token(0.15, at, "if"),
        (_, "if") => {
            if &tokens[end] != "else" {
                editor.replace_token(0.1, at, "while");
            }
            if &tokens[end] == "if" {
                editor.replace_token(0.3, end, if is_python { "elif" } else { "else if" });
            } else if editor.is(Dialect::C) && !tokens.is(end, "} else return") {
                editor.replace(0.15, end..end, "else ");
            }
        }
        _ => {
            reset_before_loop(editor, names, at..end);
            shift_loop(editor, at, index);
        }
    }
}

/// A total that an inner loop adds to may have to start afresh.
fn reset_before_loop(editor: &mut Editor<'_>, names: &Names<'_>, statement: Range<usize>) {
    let (tokens, start) = (&editor.code.tokens, statement.start);
    let Some(line_start) = editor.line_start(start).filter(|_| !tokens.follows(start, ") else"))
    else {
        return;
    };
    let likelihood = if is_in_loop(editor, start) { 0.3 } else { 0.05 };
    let end = if editor.is(Dialect::Python) { "" } else { ";" };
    let body = tokens.after(start + 1)..statement.end;
    for at in body.filter(|&at| tokens.is(at + 1, "= += *= ++") && names.is_scalar(at)) {
        let value = usize::from(&tokens[at + 1] == "*=");
        editor.replace(
            likelihood,
            start..start,
            format!("{} = {value}{end}{line_start}", &tokens[at]),
        );
    }
}

/// From `i = 0; i < n` to `i = 1; i <= n`, and back.
fn shift_loop(editor: &mut Editor<'_>, keyword: usize, index: usize) {
    let (tokens, first) = (&editor.code.tokens, editor.code.sites[index].tokens.end - 1);
    let (start, comparison) = match [keyword, first, first + 3].map(|at| &tokens[at]) {
        ["for", "0", "<"] => ("1", "<="),
        ["for", "1", "<="] => ("0", "<"),
        _ => return,
    };
    let replacements = [(first, start), (first + 3, comparison)];
    editor.add(0.5, replacements.map(|(at, text)| editor.replacement(at..at + 1, text)).into());
}

//! Edits of numbers, characters and strings.

use std::collections::BTreeSet;
use std::ops::Range;

use super::editor::{Editor, Mismatch};
use super::names::Names;
use crate::search::code::{Dialect, Kind, Role, Site};

/// Of the source's other literals, so many of the nearest are tried.
const MOST_OTHERS: usize = 8;

/// Mistakes in formats and spacing, and what was meant.
const IN_STRINGS: [(f64, &str, &str); 16] = [
    (0.8, "%d", "%lld"),
    (0.8, "%ld", "%lld"),
    (0.8, "%I64d", "%lld"),
    (0.3, "%lld", "%d"),
    (0.3, "%d", "%d "),
    (0.3, "%lld", "%lld "),
    (0.5, "%c", " %c"),
    (0.3, "%f", "%lf"),
    (0.4, "%f", "%.10f"),
    (0.4, "%lf", "%.10lf"),
    (0.1, "%f", "%.0f"),
    (0.1, "%lf", "%.0lf"),
    (0.2, " ", ""),
    (0.2, " ", "\\n"),
    (0.2, "\\n", " "),
    (0.2, "\\n", ""),
];

pub fn edit(editor: &mut Editor<'_>, names: &Names<'_>, site: &Site) {
    for at in site.tokens.clone() {
        match editor.code.tokens.kind(at) {
            Kind::Number => number(editor, names, site, at),
            Kind::String | Kind::Character => quoted(editor, at),
            _ => {}
        }
    }
}

fn number(editor: &mut Editor<'_>, names: &Names<'_>, site: &Site, at: usize) {
    let (code, tokens) = (editor.code, &editor.code.tokens);
    let text = &tokens[at];
    let Some(value) = code.number(at).map(i128::from) else {
        // Probably a tolerance.
        return ["1e-6", "1e-9", "1e-12", "0.5"]
            .iter()
            .for_each(|it| editor.replace_token(0.2, at, it));
    };
    let is_real = text.contains('.') || text.contains('e') && !text.starts_with("0x");
    let suffix = if is_real {
        ".0"
    } else {
        text.find(['u', 'U', 'l', 'L', 'i']).map_or("", |at| &text[at..])
    };
    let is_size = site.role == Role::Constant && tokens.follows(site.tokens.start, "[");
    let is_last = tokens.is(at + 1, "; , )") || tokens.kind(at + 1) == Kind::End;
    let is_alone = site.tokens.len() == 1 || tokens.follows(at, "= return") && is_last;
    let mut values = vec![(0.8, value + 1), (0.8, value - 1), (0.15, value + 2), (0.15, value - 2)];
    if is_size {
        values =
            vec![(0.8, value + 5), (0.7, value * 2 + 5), (0.6, value * 10), (0.2, value * 100)];
    } else if value > 2 {
        values.extend([(0.3, value * 10), (0.2, value * 2), (0.1, value / 10), (0.1, value / 2)]);
        values.extend([(0.15, 0), (0.15, 1), (0.05, value * 1000)]);
    }
    if !is_size && (is_alone || value > 90) {
        let large = [1_000_000_007, 2_000_000_000, 1_000_000_000_000_000_000];
        values.extend(large.map(|large| (if value > 90 { 0.25 } else { 0.05 }, large)));
        values.extend(code.numbers().last().map(|&largest| (0.1, largest.into())));
        values.extend(large[1..].iter().filter(|_| is_alone).map(|large| (0.15, -large)));
    }
    for Mismatch { output, answer } in editor.mismatches {
        if let (Ok(output), Ok(answer)) = (output.parse::<i64>(), answer.parse::<i64>()) {
            values.push((0.1, value + i128::from(answer) - i128::from(output)));
        }
    }
    if !is_size {
        let others = others(editor, at).filter_map(|other| code.number(other));
        values.extend(others.map(|other| (0.12, other.into())));
        for (share, name) in names.numbers(at).into_iter().filter(|_| site.role != Role::Constant) {
            editor.replace_token(0.1 * share, at, name);
        }
    }
    // One mistake may stand wherever its number does; that of a small number, in one site.
    let scope = if value > 9 { 0..tokens.len() } else { site.tokens.clone() };
    let repeats = Vec::from_iter(scope.filter(|&other| &tokens[other] == text));
    let is_unsigned = editor.is(Dialect::Rust) && !is_alone;
    let takes_sign = !tokens.follows(at, "- +") && !is_unsigned;
    for (likelihood, new) in
        values.into_iter().filter(|it| it.1 != value && (it.1 >= 0 || takes_sign))
    {
        editor.replace_token(likelihood, at, format!("{new}{suffix}"));
        if repeats.len() > 1 && repeats[0] == at {
            let each = |&at: &usize| editor.replacement(at..at + 1, format!("{new}{suffix}"));
            editor.add(likelihood / 3.0, repeats.iter().map(each).collect());
        }
    }
}

/// The nearest different literals of this token's kind.
fn others<'a>(editor: &Editor<'a>, at: usize) -> impl Iterator<Item = usize> + use<'a> {
    let tokens = &editor.code.tokens;
    let mut all: Vec<_> =
        (0..tokens.len()).filter(|&it| tokens.kind(it) == tokens.kind(at)).collect();
    all.sort_by_key(|other| other.abs_diff(at));
    let mut seen = BTreeSet::from([&tokens[at]]);
    all.into_iter().filter(move |&other| seen.insert(&tokens[other])).take(MOST_OTHERS)
}

fn quoted(editor: &mut Editor<'_>, at: usize) {
    let (tokens, mismatches) = (&editor.code.tokens, editor.mismatches);
    let text = &tokens[at];
    let Some(start) = text.find(['"', '\'']).map(|quote| quote + 1) else { return };
    let Some(contents) = text.get(start..text.len() - 1) else { return };
    for other in others(editor, at)
        .filter(|&other| tokens[other].contains(['%', '{']) == text.contains(['%', '{']))
    {
        editor.replace_token(0.2, at, &tokens[other]);
    }
    let mut change = |likelihood, part: Range<usize>, new: &str| {
        let (before, after) = (&text[..start + part.start], &text[start + part.end..]);
        editor.replace_token(likelihood, at, format!("{before}{new}{after}"));
    };
    let whole = 0..contents.len();
    if let &[letter] = contents.as_bytes() {
        let near = [letter.wrapping_sub(1), letter + 1, letter ^ 0x20].into_iter();
        for other in near.filter(u8::is_ascii_alphanumeric) {
            change(0.3, whole.clone(), &char::from(other).to_string());
        }
    }
    if tokens.kind(at) == Kind::Character {
        return;
    }
    for Mismatch { output, answer } in mismatches {
        let answer = answer.escape_default().to_string();
        for (index, _) in contents.match_indices(output).filter(|_| !output.is_empty()).take(4) {
            let is_misspelt = strsim::levenshtein(&output.to_lowercase(), &answer.to_lowercase())
                <= 1
                && answer.contains(char::is_alphabetic);
            change(if is_misspelt { 1.0 } else { 0.3 }, index..index + output.len(), &answer);
        }
    }
    for (likelihood, wrong, right) in IN_STRINGS {
        for (index, _) in contents.match_indices(wrong).take(4) {
            change(likelihood, index..index + wrong.len(), right);
        }
        change(likelihood, whole.clone(), &contents.replace(wrong, right));
    }
    for (index, _) in contents.match_indices('.') {
        let digits = contents[index + 1..].bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 && contents[index + 1 + digits..].starts_with(['f', 'l', 'L', '}']) {
            change(0.5, index + 1..index + 1 + digits, "10");
        }
    }
    change(0.2, whole.end..whole.end, "\\n");
}

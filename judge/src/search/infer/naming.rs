//! Gives the fields of a layout their names: the statement's, or else the usual letters.

use super::formula::Name;
use super::layout::{Item, Layout, Seen, number};
use super::statement::{Statement, Variable};

/// Matches fields with the statement's variables, both in their order. Returns how well they fit.
pub fn align(layout: &mut Layout, seen: &[Vec<Seen<'_>>], statement: &Statement) -> i32 {
    let variables = &statement.variables;
    let fit = |id: usize, variable: &Variable| {
        let is_array = layout.fields[id].length.is_some();
        let is_list = is_array || is_repeated(&layout.items, id, false);
        let is_count = layout.is_count(id);
        let mut tokens = seen[id].iter().flat_map(|seen| seen.tokens);
        let is_within = |[low, high]: [f64; 2]| {
            tokens.all(|token| number(token).is_some_and(|value| (low..=high).contains(&value)))
        };
        match variable.range.map(is_within) {
            Some(false) => -1,
            range => {
                let lists = match (is_list, variable.is_list) {
                    (true, true) => 2,
                    (false, true) => -3,
                    _ => -i32::from(is_array),
                };
                let counts = if variable.is_count { 4 * i32::from(is_count) - 1 } else { 0 };
                2 + 2 * i32::from(range.is_some()) + lists + counts
            }
        }
    };
    // The best total for the fields and the variables from each pair on.
    let mut best = vec![vec![0; variables.len() + 1]; seen.len() + 1];
    for id in (0..seen.len()).rev() {
        for (at, variable) in variables.iter().enumerate().rev() {
            let matched = fit(id, variable) + best[id + 1][at + 1];
            best[id][at] = matched.max(best[id + 1][at]).max(best[id][at + 1]);
        }
    }
    let (mut id, mut at, mut pairs) = (0, 0, Vec::new());
    while let Some(variable) = variables.get(at).filter(|_| id < seen.len()) {
        if best[id][at] == fit(id, variable) + best[id + 1][at + 1] {
            pairs.push((id, variable.name.clone()));
            (id, at) = (id + 1, at + 1);
        } else if best[id][at] == best[id + 1][at] {
            id += 1;
        } else {
            at += 1;
        }
    }
    pairs.into_iter().for_each(|(id, name)| layout.fields[id].name = Some(name));
    best[0][0]
}

fn is_repeated(items: &[Item], field: usize, in_repeat: bool) -> bool {
    items.iter().any(|item| match item {
        Item::Line(fields) => in_repeat && fields.contains(&field),
        Item::Either(kinds) => kinds.iter().any(|(_, fields)| fields.contains(&field)),
        Item::Repeat(_, body) => is_repeated(body, field, true),
    })
}

/// Whether the fields belong to different kinds of one line.
fn are_apart(items: &[Item], both: [usize; 2]) -> bool {
    items.iter().any(|item| match item {
        Item::Line(_) => false,
        Item::Either(kinds) => {
            kinds.iter().filter(|(_, own)| both.iter().any(|id| own.contains(id))).count() == 2
        }
        Item::Repeat(_, body) => are_apart(body, both),
    })
}

/// What the spec calls each field.
pub fn names(layout: &Layout, seen: &[Vec<Seen<'_>>]) -> Vec<String> {
    let stated = Vec::from_iter(layout.fields.iter().flat_map(|field| &field.name));
    let mut names = Vec::<String>::new();
    for (id, field) in layout.fields.iter().enumerate() {
        let is_text = seen[id].iter().flat_map(|seen| seen.tokens).any(|it| number(it).is_none());
        let letters = match field.length {
            _ if layout.counts_tests(id) => "t",
            _ if layout.is_count(id) => "nmqk",
            _ if is_text => "str",
            Some(_) => "abcd",
            None => "xyzwpqr",
        };
        let usual = letters.chars().map(String::from);
        let usual = usual.filter(|letter| stated.iter().all(|name| name.base != *letter));
        let mut wishes = Vec::from_iter(usual.chain([letters[..1].to_owned()]));
        if let Some(Name { base, index }) = &field.name {
            let shares_base =
                stated.iter().any(|other| other.base == *base && other.index != *index);
            let index = index.replace(|c: char| !c.is_ascii_alphanumeric() || !shares_base, "");
            wishes = vec![format!("{base}{index}")];
        }
        let numbered = (2..).map(|number| format!("{}{number}", wishes[0]));
        let is_free = |name: &String| {
            (0..id).all(|other| names[other] != *name || are_apart(&layout.items, [other, id]))
        };
        names.extend(wishes.iter().cloned().chain(numbered).find(is_free));
    }
    names
}

//! Which crates a solution seems to use, told without running the compiler.

use std::collections::BTreeSet;

use super::outline::Outline;
use super::tokens::{near, parse, path_starts};

/// Words that start a path without being a crate to fetch. Number types are told by their shape.
const BUILT_IN: [&str; 14] = [
    "alloc",
    "bool",
    "char",
    "clippy",
    "core",
    "crate",
    "diagnostic",
    "isize",
    "rustfmt",
    "self",
    "std",
    "str",
    "super",
    "usize",
];

/// The first words of the paths in `text` that lead to nothing in it.
pub fn outside_names(text: &str) -> syn::Result<BTreeSet<String>> {
    let (file, tokens) = parse(text)?;
    let outline = Outline::of(&file, &tokens);
    let mut names = BTreeSet::new();
    for (index, in_use) in path_starts(&tokens) {
        let (name, before) = (tokens[index].text, near(&tokens, index, -1));
        let is_scope = near(&tokens, index, 1) == "::" && near(&tokens, index, 2) != "<";
        let is_hidden = || outline.module_at(tokens[index].start).hiding.contains(name);
        if before == "crate" || (in_use || is_scope) && (before == "::" || !is_hidden()) {
            names.insert(name);
        }
    }
    Ok(names.into_iter().filter(|name| !is_built_in(name)).map(String::from).collect())
}

fn is_built_in(name: &str) -> bool {
    let bits = name.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
    BUILT_IN.contains(&name) || matches!(bits, "8" | "16" | "32" | "64" | "128")
}

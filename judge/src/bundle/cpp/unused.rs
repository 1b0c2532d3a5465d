//! Finds the headers that declare nothing that the solution mentions, as most of `atcoder/all`.
//!
//! C++ cannot be read without compiling it, so this reads roughly. A header stays if it might matter
//! without being named, or if the reading fails.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::header::{Guard, Header, is_pragma_once};
use super::pieces::is_word;

/// Functions that the language or the standard library calls on the solution's behalf.
const CALLED_UNSEEN: [&str; 6] = ["begin", "end", "get", "main", "malloc", "swap"];

/// The unused headers, each with the namespaces it opens that live code names. A template's
/// `using namespace atcoder;` needs the namespace, though nothing in it.
pub type Unused = BTreeMap<PathBuf, Vec<String>>;

#[derive(Default)]
struct Declared<'a> {
    names: BTreeSet<&'a str>,
    namespaces: Vec<&'a str>,
}

pub fn find(headers: &BTreeMap<PathBuf, Rc<Header>>, kept: &BTreeSet<PathBuf>) -> Unused {
    let mut mentioned = BTreeSet::from(CALLED_UNSEEN);
    let mut unused = Vec::new();
    for (file, header) in headers {
        match declared(header).filter(|_| !kept.contains(file)) {
            Some(declared) => unused.push((file, declared)),
            None => mentioned.extend(words(header)),
        }
    }
    while let Some(index) = (unused.iter()).position(|(_, it)| !it.names.is_disjoint(&mentioned)) {
        mentioned.extend(words(&headers[unused.swap_remove(index).0]));
    }
    let entries = unused.into_iter().map(|(file, declared)| {
        let named = declared.namespaces.into_iter().filter(|n| mentioned.contains(n));
        (file.clone(), named.map(String::from).collect())
    });
    entries.collect()
}

fn words(header: &Header) -> impl Iterator<Item = &str> {
    let tokens = header.pieces.iter().flat_map(|piece| &piece.tokens);
    tokens.map(String::as_str).filter(|token| is_word(token))
}

/// `None` if the header must stay whatever it declares.
fn declared(header: &Header) -> Option<Declared<'_>> {
    let (mut names, mut namespaces) = (BTreeSet::new(), Vec::new());
    let mut code = Vec::new();
    for (piece, counts) in header.pieces_once() {
        match piece.directive() {
            None if !counts => {}
            None => code.extend(piece.tokens.iter().map(String::as_str)),
            Some(("define", [name, ..])) if header.guard == Guard::Macro(name.clone()) => {}
            // A macro such as NDEBUG or _GLIBCXX_DEBUG speaks to the system's headers.
            Some(("define", [name, ..])) if name == "NDEBUG" || name.starts_with('_') => {
                return None;
            }
            Some(("define" | "undef", [name, ..])) => drop(names.insert(name.as_str())),
            Some(("pragma", _)) if !is_pragma_once(piece) => return None,
            Some(_) => {}
        }
    }
    let acts_unnamed = ["__attribute__", "_Pragma", "asm", "__asm__", "constructor"];
    if header.guard == Guard::None || code.iter().any(|word| acts_unnamed.contains(word)) {
        return None;
    }
    let (mut rest, mut depth) = (&code[..], 0);
    while !rest.is_empty() {
        rest = match rest {
            ["namespace", "std", ..] | ["using", "namespace", ..] => return None,
            [";" | "inline", rest @ ..] => rest,
            ["}", rest @ ..] => {
                depth -= 1;
                rest
            }
            ["namespace", name, ..] | ["extern", name @ "\"C\"", "{", ..] => {
                namespaces.extend((depth == 0).then_some(*name));
                depth += 1;
                let end = rest.iter().position(|token| matches!(*token, "{" | "="))?;
                (rest[end] == "{").then_some(&rest[end + 1..])?
            }
            _ => declaration(rest, &mut names)?,
        };
    }
    // A header that only includes others costs little, and may carry their licence.
    if names.is_empty() {
        return None;
    }
    if let Guard::Macro(guard) = &header.guard {
        names.insert(guard);
    }
    Some(Declared { names, namespaces })
}

/// Reads one declaration at namespace scope, and returns what follows it.
fn declaration<'t, 'a>(
    mut rest: &'t [&'a str],
    names: &mut BTreeSet<&'a str>,
) -> Option<&'t [&'a str]> {
    let is_template = rest[0] == "template";
    while let ["template", parameters @ ..] = rest {
        rest = after_group(parameters, "<", ">")?;
    }
    let first = *rest.first()?;
    let is_type = matches!(first, "struct" | "class" | "union" | "enum");
    // The tokens outside brackets, with each bracketed group as its opening mark.
    let mut outer: Vec<&str> = Vec::new();
    let is_function = loop {
        let (token, start) = (*rest.first()?, rest);
        rest = match token {
            "(" => after_group(rest, "(", ")")?,
            "[" => after_group(rest, "[", "]")?,
            "{" => after_group(rest, "{", "}")?,
            "operator" | "}" => return None,
            _ => &rest[1..],
        };
        if matches!(first, "enum" | "typedef") {
            let group = &start[..start.len() - rest.len()];
            names.extend(group.iter().skip(1).filter(|token| is_word(token)));
        }
        outer.push(token);
        match token {
            ";" => break false,
            "{" if !is_type && outer.contains(&"(") && !outer.contains(&"=") => break true,
            _ => {}
        }
    };

    let is_plain_value = outer.contains(&"=") && !outer.contains(&"(");
    let is_constant = outer.contains(&"constexpr") || first == "const" && is_plain_value;
    let is_inert = match outer[..] {
        [_, "std", ..] if is_type => false,
        [_, _, ";"] | [.., "{", ";"] if is_type => true,
        ["using" | "typedef" | "static_assert", ..] => true,
        // What is left is a variable, whose constructor might do anything.
        _ => is_function || is_template || is_constant,
    };
    if is_type {
        names.extend(outer.iter().skip(1).take(2).filter(|token| is_word(token)));
    }
    let mut in_value = false;
    for pair in outer.windows(2) {
        let ends_name = pair[1] == "(" || !is_function && "[{=,;".contains(pair[1]);
        match pair {
            _ if in_value => {}
            // A specialisation, as in `f<int>()`, changes what another header's name means.
            [">", "(" | "="] => return None,
            &[name, _] if ends_name && is_word(name) && name != "static_assert" => {
                names.insert(name);
            }
            _ => {}
        }
        in_value = pair[1] == "=" || in_value && (pair[1] != "," || first == "using");
    }
    is_inert.then_some(rest)
}

/// What follows the group that `tokens` opens.
fn after_group<'t, 'a>(tokens: &'t [&'a str], open: &str, close: &str) -> Option<&'t [&'a str]> {
    let (mut depth, mut round) = (0, 0);
    let end = tokens.iter().position(|&token| {
        // Inside round brackets, `<` and `>` compare.
        if open == "<" {
            round += i32::from(token == "(") - i32::from(token == ")");
        }
        if round == 0 {
            depth += i32::from(token == open) - i32::from(token == close);
        }
        depth == 0
    })?;
    Some(&tokens[end + 1..])
}

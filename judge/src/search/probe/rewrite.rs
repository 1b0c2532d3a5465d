//! Writes the source with a probe at each site, and with the edited copies of that site beside it.

use std::collections::BTreeMap;

use crate::search::code::{Code, Dialect, Kind, Replacement, Role, Site};

/// Tells a run which edit to take and how many steps, each as a `u32`. Then comes a byte for each
/// site, which says whether the edit changes it; for Python, the whole source.
pub const ORDER_FILE: &str = "judge-order";
/// A run with no edit adds a site's number whenever its hits reach a power of two. Unlike a report
/// at the end, this survives a crash.
pub const RECORD_FILE: &str = "judge-record";

/// For each site that has a probe, its edited texts by the numbers of their edits, from 1.
pub type Copies = BTreeMap<usize, BTreeMap<usize, Vec<u8>>>;

/// What a line of the rewritten source belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Edit(usize),
    /// The site as the user wrote it, and what follows up to the next.
    Site(usize),
    Nothing,
}

#[derive(Default)]
pub struct Rewritten {
    pub text: Vec<u8>,
    /// Of each line but the last, which is empty.
    pub owners: Vec<Owner>,
}

impl Rewritten {
    fn add_lines(&mut self, owner: Owner, pieces: &[&[u8]]) {
        let text = [&pieces.concat()[..], b"\n"].concat();
        self.owners.extend(memchr::memchr_iter(b'\n', &text).map(|_| owner));
        self.text.extend(text);
    }

    fn fill_in(&mut self, owner: Owner, form: &str, number: usize, text: &[u8]) {
        let form = form.replace('#', &number.to_string());
        match form.split_once('@') {
            Some((before, after)) => {
                self.add_lines(owner, &[before.as_bytes(), text, after.as_bytes()])
            }
            None => self.add_lines(owner, &[form.as_bytes()]),
        }
    }
}

/// The program to build. That for Python runs whatever [`python`] has put into the order.
pub fn program(code: &Code, copies: &Copies) -> Rewritten {
    let has_edits = copies.values().any(|copies| !copies.is_empty());
    let runtime = match code.dialect {
        Dialect::C => include_str!("runtime.c.in"),
        Dialect::Rust => include_str!("runtime.rs.in"),
        Dialect::Python => include_str!("runtime.py.in"),
    };
    let runtime = (runtime.replace("{order}", ORDER_FILE).replace("{record}", RECORD_FILE))
        .replace("{sites}", &code.sites.len().max(1).to_string())
        .replace("{has_edits}", if has_edits { "1" } else { "0" });
    let (mut program, mut at, mut owner) = (Rewritten::default(), 0, Owner::Nothing);
    if code.dialect == Dialect::Python {
        // The build copies the user's modules that it sees imported.
        let text = String::from_utf8_lossy(&code.text);
        let imports = crate::build::imports(&text).map(|name| format!("#: import {name}\n"));
        program.add_lines(owner, &[runtime.as_bytes(), String::from_iter(imports).as_bytes()]);
        return program;
    }
    if code.dialect == Dialect::C {
        at = start_of_code(code);
        program.add_lines(owner, &[&code.text[..at], b"\n", runtime.as_bytes()]);
    }
    for (&index, copies) in copies {
        let site = &code.sites[index];
        program.add_lines(owner, &[&code.text[at..site.bytes.start]]);
        (at, owner) = (site.bytes.end, Owner::Site(index));
        let [first, each, last] = choice(code.dialect, site.role, copies.is_empty());
        let original = &code.text[site.bytes.clone()];
        program.fill_in(owner, first, index, original);
        for (&edit, copy) in copies {
            program.fill_in(Owner::Edit(edit), each, edit, copy);
        }
        program.fill_in(owner, last, index, original);
    }
    program.add_lines(owner, &[&code.text[at..]]);
    if code.dialect == Dialect::Rust {
        program.add_lines(Owner::Nothing, &[runtime.as_bytes()]);
    }
    program
}

/// The forms of the original, of each copy, and of the end. `#` is a number, and `@` the text.
fn choice(dialect: Dialect, role: Role, is_alone: bool) -> [&'static str; 3] {
    match (dialect, role) {
        (Dialect::C, Role::Statement) => {
            ["{ if (!judge_probe(#)) { @ }", "else if (judge_order.edit == #) { @ }", "}"]
        }
        (Dialect::C, _) if is_alone => ["((void)judge_probe(#), (@))", "", ""],
        (Dialect::C, Role::Condition) => {
            ["(!judge_probe(#) ? !!(@) :", "judge_order.edit == # ? !!(@) :", "0)"]
        }
        (Dialect::C, Role::Step) => {
            ["(!judge_probe(#) ? (void)(@) :", "judge_order.edit == # ? (void)(@) :", "(void)0)"]
        }
        (Dialect::C, _) => ["(!judge_probe(#) ? (@) :", "judge_order.edit == # ? (@) :", "(@))"],
        (_, Role::Statement) => {
            ["match crate::judge_probe::hit(#) { 0 => { @ }", "# => { @ }", "_ => loop {} }"]
        }
        _ if is_alone => ["match crate::judge_probe::hit(#) { _ => @ }", "", ""],
        // Of the arms whose types differ, rustc would name only the first.
        _ => [
            "match crate::judge_probe::typed_hit(#) { (0, judge_type) => judge_type.of(@),",
            "(#, judge_type) => judge_type.of(@),",
            "_ => loop {} }",
        ],
    }
}

/// Before the first definition, and outside any `#if`. GCC takes a precompiled header only if no
/// code comes before it.
fn start_of_code(Code { tokens, .. }: &Code) -> usize {
    let (mut at, mut start, mut depth) = (0, 0, 0);
    while &tokens[at] == "#" {
        depth +=
            i32::from(tokens[at + 1].starts_with("if")) - i32::from(&tokens[at + 1] == "endif");
        at = (at..).find(|&at| tokens.kind(at) == Kind::End).unwrap_or(at) + 1;
        start = if depth == 0 { at } else { start };
    }
    tokens.bytes(start..start).start
}

/// A Python source with its probes. Each line keeps its number.
pub fn python(code: &Code) -> Vec<u8> {
    let probe = |(index, site): (usize, &Site)| {
        let (before, after) = match site.role {
            Role::Statement => (format!("judge_probe({index}); "), ""),
            _ => (format!(" judge_probe({index}) or ("), ")"),
        };
        let insert = |at: usize, text| Replacement { bytes: at..at, text };
        [insert(site.bytes.start, before), insert(site.bytes.end, after.into())]
    };
    code.edited(&Vec::from_iter(code.sites.iter().enumerate().flat_map(probe)))
}

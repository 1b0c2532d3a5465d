//! Finds the edits and the probes that keep a rewritten source from compiling.

use std::collections::{BTreeMap, BTreeSet};

use super::rewrite::{Copies, Owner};
use crate::lex::words;
use crate::search::code::{Code, Dialect, Kind, Replacement, Variable};

/// `owners` are those of the lines of `file`, which the compiler's `errors` are about.
pub fn blame(
    code: &Code,
    edits: &[&[Replacement]],
    owners: &[Owner],
    file: &str,
    errors: &str,
) -> Vec<Owner> {
    let place = format!("{file}:");
    let line = |rest: &str| rest.split(':').next()?.parse::<usize>().ok()?.checked_sub(1);
    let lines = errors.split(&place).skip(1).filter_map(line);
    let mut blamed = Vec::from_iter(lines.filter_map(|line| owners.get(line).copied()));
    let (unknown, untyped) = (unknown_names(code, errors), untyped_variables(code, &blamed));
    let is_cause = |it: &Replacement| {
        words(&it.text).any(|word| unknown.contains(word))
            || untyped.iter().any(|&variable| may_decide_type(code, it, variable))
    };
    let causes = (1..).zip(edits).filter(|(_, edit)| edit.iter().any(is_cause));
    blamed.extend(causes.map(|(number, _)| Owner::Edit(number)));
    blamed
}

/// GCC complains only once of each name that C does not know, however many edits have it.
fn unknown_names<'a>(code: &Code, errors: &'a str) -> BTreeSet<&'a str> {
    let complaints =
        errors.lines().filter(|it| it.contains("undeclared") || it.contains("implicit decl"));
    let names = complaints.filter_map(|it| it.split(['\'', '‘', '’']).nth(1));
    names.filter(|name| !is_variable(code, name)).collect()
}

fn is_variable(code: &Code, name: &str) -> bool {
    code.variables.iter().any(|it| &code.tokens[it.name] == name)
}

/// Rust gives `let mut count = 0` the type of what first meets it. If an edit does so, the error is
/// in the user's own text. Returns such variables of the blamed sites, each with its value's site.
fn untyped_variables<'a>(code: &'a Code, blamed: &[Owner]) -> Vec<(&'a str, usize)> {
    let Code { tokens, sites, .. } = code;
    let is_blamed = |name: &str| {
        let names_it = |site: usize| tokens.contains(sites[site].tokens.clone(), name);
        blamed.iter().any(|owner| matches!(*owner, Owner::Site(site) if names_it(site)))
    };
    let untyped = |&Variable { name, .. }: &Variable| {
        let site = sites.partition_point(|site| site.tokens.start <= name);
        let mut value = sites.get(site)?.tokens.clone();
        let is_bare = !tokens.contains(name..value.start, ": ; {");
        let first = value.find(|&at| tokens.kind(at) != Kind::Mark && &tokens[at] != "vec")?;
        let is_open = tokens.kind(first) == Kind::Number && !tokens[first].contains(['i', 'u']);
        (is_bare && is_open && is_blamed(&tokens[name])).then(|| (&tokens[name], site))
    };
    code.variables.iter().filter(|_| code.dialect == Dialect::Rust).filter_map(untyped).collect()
}

/// Whether the edit changes which variables stand beside this one.
fn may_decide_type(code: &Code, edit: &Replacement, (name, value): (&str, usize)) -> bool {
    let Some(site) = code.site_of(&edit.bytes) else { return false };
    let is_beside = site == value
        || code.tokens.contains(code.sites[site].tokens.clone(), name)
        || words(&edit.text).any(|word| word == name);
    let old = String::from_utf8_lossy(&code.text[edit.bytes.clone()]);
    let variables = |text| BTreeSet::from_iter(words(text).filter(|it| is_variable(code, it)));
    is_beside && variables(&old) != variables(&edit.text)
}

/// All the edits of each site that has a blamed one.
pub fn neighbours(copies: &Copies, blamed: &[Owner]) -> Vec<Owner> {
    let is_blamed = |number: &usize| blamed.contains(&Owner::Edit(*number));
    let sites = copies.values().filter(|own| own.keys().any(is_blamed));
    sites.flat_map(BTreeMap::keys).copied().map(Owner::Edit).collect()
}

/// An error in no edit costs the site before it its edits, and the next time its probe. Returns
/// whether anything was left out.
pub fn leave_out(copies: &mut Copies, blamed: &[Owner]) -> bool {
    let (mut edits, mut sites) = (BTreeSet::new(), BTreeSet::new());
    for owner in blamed {
        match *owner {
            Owner::Edit(number) => edits.insert(number),
            Owner::Site(index) => sites.insert(index),
            Owner::Nothing => false,
        };
    }
    if edits.is_empty() {
        copies.retain(|site, own| !sites.contains(site) || !own.is_empty());
        edits.extend(sites.iter().filter_map(|site| copies.get(site)).flat_map(BTreeMap::keys));
    }
    copies.values_mut().for_each(|own| own.retain(|number, _| !edits.contains(number)));
    !edits.is_empty() || !sites.is_empty()
}

//! Which sites get edits. The time for one grows with the whole source, so a long one needs a choice.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::search::code::{Code, Kind};

/// A longer site is a table, and its edits would crowd out all others.
const LONGEST_SITE: usize = 300;
/// More sites than this that differ only in their literals are a table too.
const MOST_ALIKE: usize = 16;
/// The tokens of the sites times those of the source. This takes about two seconds.
const MOST_WORK: usize = 60_000_000;

/// As many of `sites` as there is time for. The first to go are tables, and then what stands at the
/// top of the source, where a template is.
pub fn affordable(code: &Code, mut sites: Vec<usize>) -> Vec<usize> {
    let (tokens, tokens_of) = (&code.tokens, |site: usize| code.sites[site].tokens.clone());
    let is_literal = |at| !matches!(tokens.kind(at), Kind::Word | Kind::Mark);
    let form =
        |site| Vec::from_iter(tokens_of(site).filter(|&at| !is_literal(at)).map(|at| &tokens[at]));
    sites.retain(|&site| tokens_of(site).len() <= LONGEST_SITE);
    let mut alike = HashMap::<_, usize>::new();
    sites.iter().for_each(|&site| *alike.entry(form(site)).or_default() += 1);
    sites.sort_by_cached_key(|&site| (alike[&form(site)] > MOST_ALIKE, Reverse(site)));
    let mut spent = 0;
    sites.retain(|&site| {
        spent += tokens_of(site).len();
        spent <= MOST_WORK / tokens.len()
    });
    sites.sort_unstable();
    sites
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::Dialect;

    #[test]
    fn a_long_table_gives_way_to_the_code_around_it() {
        let lines_chosen = |rows: usize| {
            let table = String::from_iter((0..rows).map(|row| format!("t[{row}] = 7\n")));
            let code = Code::new(format!("n = 1\n{table}print(t[n])\n").into(), Dialect::Python);
            affordable(&code, (0..code.sites.len()).collect())
        };
        assert_eq!(lines_chosen(100).len(), 102);
        let chosen = lines_chosen(5000);
        assert!(chosen.len() < 500 && chosen.contains(&0) && chosen.contains(&5001));
    }
}

//! The variables that a statement's prose introduces, for an input of which it has no picture.

use super::format::{Row, stands_for_lines};
use super::markup::pattern;
use super::maths::Token;
use super::sentence::{Section, Sentence};
use crate::search::infer::formula::{Formula, Name};

pub struct Variable {
    pub name: Name,
    pub is_list: bool,
    /// As in "the next n lines".
    pub is_count: bool,
    /// Its constant bounds, if it is a number.
    pub range: Option<[f64; 2]>,
}

/// In the order in which the section on the input first names them.
pub fn find(rows: &[&Row], sentences: &[Sentence]) -> Vec<Variable> {
    let prose = || sentences.iter().filter(|it| it.section == Section::Input);
    let counted = pattern(
        r"\b([A-Za-z])(?:_\w|_\{\w\})?(?: ?[-+] ?\d)? (?:[\w-]+ ){0,2}(?:lines|integers|numbers|rows|words|strings|test)|… ?,? ?[A-Za-z]_?\{?([A-Za-z])\b|\b([A-Za-z]) ?\([^(]*number of test",
    );
    let counts = prose().flat_map(|sentence| counted.captures_iter(&sentence.text));
    let counts = counts.flat_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    let counts = Vec::from_iter(counts);

    let rows = || rows.iter().copied().flatten();
    let has_dots = rows().any(Option::is_none);
    let is_placeholder = |name: &&Name| stands_for_lines(name);
    let drawn = rows().flatten().filter(|it| !is_placeholder(it)).map(|name| (name, has_dots));
    let written = prose().flat_map(|sentence| {
        let has_dots = sentence.tokens.contains(&Token::Sign('…'));
        sentence.names().map(move |name| (name, has_dots))
    });
    let mut variables = Vec::<Variable>::new();
    for (name, has_dots) in drawn.chain(written) {
        let range = range(sentences, name);
        let is_letter = name.base.len() == 1 && !"ijI".contains(&name.base);
        let is_list = name.index.contains(['i', 'j']) || has_dots && !name.index.is_empty();
        let is_known = |it: &Variable| {
            it.name == *name
                || it.name.base == name.base && (it.is_list || is_list || name.index.is_empty())
        };
        if (is_letter || range.is_some() || is_list) && !variables.iter().any(is_known) {
            let is_count = counts.contains(&&*name.base) && name.base != "a";
            variables.push(Variable { name: name.clone(), is_list, is_count, range });
        }
    }
    variables.truncate(100);
    variables
}

fn range(sentences: &[Sentence], name: &Name) -> Option<[f64; 2]> {
    let is_it = |term: &Formula| matches!(term, Formula::Name(it) if it.base == name.base);
    let mut chains = sentences.iter().flat_map(|it| &it.chains).map(|(chain, _)| chain);
    let chain =
        chains.find(|it| "<≤".contains(it.signs[0]) && it.lists.iter().flatten().any(is_it))?;
    let end = |list: Option<&Vec<Formula>>| list?[0].constant();
    Some([
        end(chain.lists.first()).unwrap_or(f64::MIN),
        end(chain.lists.last()).unwrap_or(f64::MAX),
    ])
}

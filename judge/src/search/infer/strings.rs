//! Describes a field of strings, letters or words.

use std::collections::BTreeSet;

use super::description::{Description, one_of, quoted, round_up};
use super::evidence::FieldEvidence;
use super::formula::Formula::{self, Length, Number, Value};
use super::layout::Count;
use super::statement::Property;

/// As many as fit on a line of a spec.
const MOST_WORDS: usize = 60;

/// Each class, and how many of its letters suggest all of them.
const CLASSES: [(Property, &str, usize); 3] = [
    (Property::Lowercase, "a-z", 4),
    (Property::Uppercase, "A-Z", 6),
    (Property::Digits, "0-9", 3),
];

pub fn describe(field: FieldEvidence<'_>) -> Description {
    let (mut description, stated) = (Description::default(), field.stated());
    let (name, tokens) = (&field.all.names[field.id], Vec::from_iter(field.tokens()));
    let own = &field.all.layout.fields[field.id];
    let is_joined = field.seen().iter().all(|seen| seen.tokens.len() < 2)
        && matches!(own.length, Some(Count::Stated(_)))
        && own.name.is_some();
    let words = BTreeSet::from_iter(tokens.iter().map(|token| token.to_string()));
    let lengths = BTreeSet::from_iter(tokens.iter().map(|token| token.len()));
    let longest = lengths.last().copied().unwrap_or(1);
    let length = length(field).filter(|_| longest > 1);

    let is_keyword =
        |word: &String| word.len() > 1 && word.bytes().all(|it| it.is_ascii_alphabetic());
    let are_keywords = 2 * words.len() <= tokens.len() && words.iter().all(is_keyword);
    let is_free = !is_joined && length.is_none() && stated.highs.is_empty();
    let codes = codes(&words)
        .filter(|_| is_free || length.as_ref().is_some_and(|it| it.constant().is_some()));
    if field.is_array() && !is_joined || is_free && are_keywords || codes.is_some() {
        description.guesses.push(format!("{name} holds only what the samples have").into());
        description.values = one_of(codes.unwrap_or(words));
        return description;
    }

    let (letters, is_said) = alphabet(field, &tokens);
    description.guesses.extend((!is_said).then(|| format!("the letters of {name}").into()));
    description.values = format!("of {}", quoted(&letters));
    description.length = match length {
        _ if is_joined || longest == 1 && stated.highs.is_empty() => None,
        Some(length) if stated.highs.is_empty() || length.constant().is_none() => {
            description
                .guesses
                .extend(length.constant().map(|it| format!("len({name}) = {it}").into()));
            Some(length.text(field.all.names))
        }
        _ => Some(description.range(
            field,
            stated,
            [Number(1.0), Number(round_up(2.0 * longest as f64))],
        )),
    };
    description
}

/// The formula that gives the length of each string in the samples.
fn length(field: FieldEvidence<'_>) -> Option<Formula> {
    let strings = field.scope.iter().rev().filter(|&&id| !field.all.is_number(id));
    let strings = strings.filter(|_| field.seen().len() > 1).map(|&id| Length(id));
    // Of two equal numbers, the later one is the width of a grid.
    let numbers = Vec::from_iter(field.earlier_integers().map(Value));
    let near = numbers
        .iter()
        .cloned()
        .flat_map(|it| [it.clone().plus(-1.0), Number(2.0).apply('*', it.clone()), it.plus(1.0)]);
    let near = near.filter(|_| field.seen().len() > 1);
    let fixed = field.tokens().nth(2).map(|token| Number(token.len() as f64));
    let mut lengths = numbers.iter().cloned().chain(near).chain(strings).chain(fixed);
    lengths.find(|length| field.always(&Length(field.id), '=', length))
}

/// For short words of one pattern, such as `e4` or `09:30`, each mix of their parts.
fn codes(words: &BTreeSet<String>) -> Option<BTreeSet<String>> {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let parts = words.iter().map(|word| word.as_bytes().chunk_by(|a, b| class(a) == class(b)));
    let parts = Vec::from_iter(parts.map(Vec::from_iter));
    let pattern = |parts: &Vec<&[u8]>| Vec::from_iter(parts.iter().map(|part| class(&part[0])));
    let first = pattern(parts.first()?);
    let is_code = first.len() > 1 && first.len() < 8 && first.contains(&(true, false));
    if !is_code || parts.iter().any(|parts| pattern(parts) != first) {
        return None;
    }
    let mut mixes = BTreeSet::from([String::new()]);
    for place in 0..first.len() {
        let ends = || parts.iter().map(|parts| String::from_utf8_lossy(parts[place]));
        let longer = mixes.iter().flat_map(|start| ends().map(move |end| format!("{start}{end}")));
        mixes = BTreeSet::from_iter(longer).into_iter().take(MOST_WORDS / 2).collect();
    }
    Some(&mixes | words).filter(|all| all.len() <= MOST_WORDS)
}

/// Also whether the statement gives all of it.
fn alphabet(field: FieldEvidence<'_>, tokens: &[&str]) -> (String, bool) {
    let mut left = BTreeSet::from_iter(tokens.iter().flat_map(|token| token.chars()));
    let (mut letters, mut is_said) = (String::new(), true);
    let mut lists = field.sentences().map(|it| BTreeSet::from_iter(it.letters.iter().copied()));
    let listed = lists.find(|list| !list.is_empty() && list.is_superset(&left));
    if let Some(mut listed) = listed.filter(|_| field.is_said(Property::Letters)) {
        let dash = listed.take(&'-');
        return (listed.into_iter().chain(dash).collect(), true);
    }
    for (property, class, enough) in CLASSES {
        let range = char::from(class.as_bytes()[0])..=char::from(class.as_bytes()[2]);
        let seen = left.range(range.clone()).count();
        let enough = if letters.contains("a-z") && class == "A-Z" { 2 } else { enough };
        // A few capitals are more likely to be codes.
        let is_stated = (seen >= enough || seen > 0 && class == "a-z") && field.is_said(property);
        if is_stated || seen >= enough || tokens.is_empty() && class == "a-z" {
            left.retain(|letter| !range.contains(letter));
            letters += class;
            is_said &= is_stated;
        }
    }
    is_said &= left.is_empty();
    // At the end, a dash makes no range.
    let dash = left.take(&'-');
    letters.extend(left.into_iter().chain(dash));
    (letters, is_said)
}

/// The letters that each grid of the samples has exactly once, such as its start.
pub fn single_letters(field: FieldEvidence<'_>, description: &Description) -> String {
    let grids = field.seen().chunk_by(|a, b| a.series == b.series);
    let grids = Vec::from_iter(
        grids.map(|rows| String::from_iter(rows.iter().flat_map(|row| row.tokens).copied())),
    );
    let is_single = |letter: &char| grids.iter().all(|grid| grid.matches(*letter).count() == 1);
    let letters =
        grids.iter().take(1).flat_map(|grid| grid.chars()).filter(char::is_ascii_alphabetic);
    let is_map = description.values.contains(['.', '#']) && grids.iter().all(|grid| grid.len() > 3);
    letters.filter(|_| is_map).filter(is_single).collect()
}

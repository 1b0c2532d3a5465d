//! Describes a field of numbers.

use std::collections::BTreeSet;

use super::description::{Description, one_of, round_up};
use super::evidence::{FieldEvidence, Stated, compare};
use super::formula::Formula::{self, Number, Value};
use super::formula::Name;
use super::layout::{Count, Seen, number};
use super::statement::{Chain, Property};

const PRIMES: [u32; 14] =
    [2, 3, 5, 7, 11, 13, 31, 97, 997, 4999, 65_537, 999_983, 998_244_353, 1_000_000_007];

pub fn describe(field: FieldEvidence<'_>) -> Description {
    let (mut description, stated) = (Description::default(), field.stated());
    if let Some(values) = primes(field, &stated) {
        return Description { values, ..description };
    }
    let (name, is_stated) = (&field.all.names[field.id], !stated.highs.is_empty());
    let is_list = field.is_array() || field.is_column;
    let lists = field.seen().chunk_by(|a, b| field.is_column && a.series == b.series);
    let arrays = Vec::from_iter(lists.map(|list| Vec::from_iter(list.iter().flat_map(values))));
    let neighbours = arrays.iter().map(|array| array.len().saturating_sub(1)).sum::<usize>();
    // Where the statement bounds a field, it would also have said more.
    let mut claim = |holds: bool, is_said: &dyn Fn() -> bool, is_likely: bool, what: &str| {
        let is_said = holds && is_list && is_said();
        let is_guess = holds && is_list && !is_said && is_likely;
        description.guesses.extend(is_guess.then(|| format!("{name} is {what}").into()));
        is_said || is_guess
    };

    let is_stated_length =
        !matches!(field.all.layout.fields[field.id].length, Some(Count::Until(_)));
    for (first, words) in [(1, "permutation"), (0, "permutation from 0")] {
        let is_permutation = |array: &Vec<f64>| {
            let all = BTreeSet::from_iter(array.iter().map(|&value| value as i64));
            all.into_iter().eq(first..first + array.len() as i64)
        };
        let holds = is_stated_length && neighbours > 0 && arrays.iter().all(is_permutation);
        let is_likely = neighbours > 2 && (!is_stated || stated.highs[0].constant().is_none());
        if claim(holds, &|| field.is_said(Property::Permutation), is_likely, "a permutation") {
            return Description { values: words.into(), ..description };
        }
    }
    let mut words = String::new();
    for (sign, word) in [('≤', "sorted"), ('≥', "descending")] {
        let holds = arrays.iter().all(|array| array.is_sorted_by(|a, b| compare(*a, sign, *b)));
        let steps = arrays.iter().flat_map(|array| array.windows(2)).filter(|it| it[0] != it[1]);
        let steps = steps.count();
        let is_said = || field.is_said(Property::Sorted);
        if words.is_empty() && claim(holds, &is_said, !is_stated && steps > 3, word) {
            words = format!(" {word}");
        }
    }
    let is_distinct = |array: &Vec<f64>| {
        BTreeSet::from_iter(array.iter().map(|value| value.to_bits())).len() == array.len()
    };
    let is_said = || field.is_said(Property::Distinct) || stated.is_distinct;
    if claim(
        arrays.iter().all(is_distinct),
        &is_said,
        !is_stated && expected_ties(&arrays) > 2.5,
        "distinct",
    ) {
        words += " distinct";
    }

    let all = arrays.concat();
    for (property, rest) in [(Property::Even, 0.0), (Property::Odd, 1.0)] {
        if all.iter().all(|value| value.rem_euclid(2.0) == rest) && field.is_said_by_name(property)
        {
            description.conditions.push(format!("{name} % 2 = {rest}"));
        }
    }
    let (different, guessed) = (BTreeSet::from_iter(field.tokens()), bounds(field, &all));
    if !is_stated
        && field.is_array()
        && words.is_empty()
        && (2..4).contains(&different.len())
        && all.len() > 4 * different.len()
    {
        description.guesses.push(format!("{name} has no other values").into());
        return Description {
            values: one_of(different.into_iter().map(Into::into)),
            conditions: Vec::new(),
            ..description
        };
    } else if !is_stated {
        relate(field, guessed[1].constant().is_none(), &mut description);
    }
    let range = description.range(field, stated, guessed);
    let decimals = field.tokens().filter_map(|token| Some(token.split_once('.')?.1.len())).max();
    let decimals = decimals.map(|decimals| format!(" decimals {decimals}")).unwrap_or_default();
    Description { values: format!("in {range}{decimals}{words}"), ..description }
}

/// How many pairs would be equal if the values were random.
fn expected_ties(arrays: &[Vec<f64>]) -> f64 {
    let most = arrays.iter().flatten().fold(1.0, |most, value| value.abs().max(most));
    arrays.iter().map(|array| array.len() as f64).map(|n| n * (n - 1.0) / 2.0 / most).sum()
}

pub fn values(seen: &Seen<'_>) -> Vec<f64> {
    seen.tokens.iter().filter_map(|token| number(token)).collect()
}

/// A little beyond the samples, or the range of an index.
fn bounds(field: FieldEvidence<'_>, values: &[f64]) -> [Formula; 2] {
    let least = values.iter().copied().reduce(f64::min).unwrap_or(1.0);
    let most = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
    let (own, is_count) = (Value(field.id), field.is_count(field.id));
    let different = BTreeSet::from_iter(values.iter().map(|value| value.to_bits())).len();
    let is_switch = most - least < 3.0 && values.len() >= 3 * different.max(2);
    // A statement that lists its bounds has something else to say of this field.
    let is_special = field.all.statement.has_constraints();
    let high = round_up(if is_count { 2.0 * most } else { most.max(-least) });
    let low = match least {
        1.0.. => 1.0,
        0.0.. => 0.0,
        -1.0 if most > 1.0 => -1.0,
        _ => -high,
    };
    let sizes = field.earlier_integers().filter(|&id| field.is_count(id) && low >= 0.0);
    let gap = if is_special { -1.0 } else { low - 1.0 };
    let ends = sizes.flat_map(|id| [Value(id), Value(id).plus(gap)]);
    match ends.filter(|end| field.always(&own, '≤', end)).last() {
        _ if is_count => [Number(low), Number(high)],
        Some(end) if !is_switch => [Number(low), end],
        _ if is_switch || is_special && different > 2 => [Number(least), Number(most)],
        _ => [Number(low), Number(high)],
    }
}

/// Some primes and those of the samples, if the statement wants one and no formula needs it.
fn primes(field: FieldEvidence<'_>, stated: &Stated) -> Option<String> {
    let is_own = |name: &Name| field.all.is_called(field.id, name);
    let is_related = |(chain, _): &(Chain, _)| {
        let leaves = chain.lists.iter().flatten().flat_map(Formula::leaves);
        let names = Vec::from_iter(leaves.filter_map(Formula::name));
        names.iter().any(|name| is_own(name)) && names.len() > 1
    };
    let mut chains = field.all.statement.sentences.iter().flat_map(|sentence| &sentence.chains);
    if field.is_count(field.id) || chains.any(is_related) || !field.is_said_by_name(Property::Prime)
    {
        return None;
    }
    let fits = |prime: &f64| {
        stated.lows.iter().all(|low| low.constant() <= Some(*prime))
            && stated.highs.iter().all(|high| high.constant() >= Some(*prime))
    };
    let primes = PRIMES.into_iter().map(f64::from).filter(fits).map(|prime| prime.to_string());
    Some(one_of(primes.chain(field.tokens().take(30).map(Into::into))))
}

/// Keeps the order that the field always has with the one before it, as `r` has with `l`.
fn relate(field: FieldEvidence<'_>, is_index: bool, description: &mut Description) {
    let Some(before) = field.earlier_integers().next().filter(|&id| id + 1 == field.id) else {
        return;
    };
    let (own, other, names) = (Value(field.id), Value(before), field.all.names);
    let rounds = field.seen().len();
    if field.is_array() || field.is_count(before) || rounds != field.all.seen[before].len() {
        return;
    }
    // Each with the number of values that rules chance out.
    let signs: &[_] = match is_index {
        true => &[('>', ">", 3), ('≥', ">=", 3), ('≠', "!=", 6)],
        false => &[('>', ">", 8), ('≥', ">=", 5), ('≤', "<=", 6)],
    };
    let sign =
        signs.iter().find(|(sign, _, least)| rounds >= *least && field.always(&own, *sign, &other));
    if let Some((_, sign, _)) = sign {
        let condition = format!("{} {sign} {}", names[field.id], names[before]);
        description.guesses.push(condition.clone().into());
        description.conditions.push(condition);
    }
}

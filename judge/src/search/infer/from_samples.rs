//! Finds the simplest layouts that describe all samples.
//!
//! A layout grows by a line, by a repeat of one line, or by making its last items the body of a
//! repeat. Each part has a cost, and the cheapest layout so far grows first.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::formula::Formula::{self, Number, Value};
use super::formula::Known;
use super::layout::{Count, Cursor, Field, Item, Layout, Sample, count, measure, number};

const FIELD: u32 = 10;
const ARRAY: u32 = 14;
const REPEAT: u32 = 6;
/// On top of those, for a count that is the same in all samples, or that the input does not state.
const FIXED_COUNT: u32 = 45;
const OPEN_COUNT: u32 = 70;
/// For each line whose length nothing explains.
const UNEXPLAINED: u32 = 2;
const ODD_FORMULA: u32 = 20;
const LAST_LINE: u32 = 26;
/// For a column or an array that holds both numbers and words.
const MIXED: u32 = 30;

const MOST_FIELDS: usize = 40;
/// How many layouts may grow from the same lines of the samples.
const MOST_RIVALS: usize = 30;
/// How many lines may be looked at.
const MOST_WORK: usize = 100_000;

/// The cheapest first, each with its cost.
pub fn layouts(samples: &[Sample<'_>], wanted: usize) -> Vec<(u32, Layout)> {
    let mut search = Search { samples, queue: BTreeMap::new(), work: 0 };
    let (mut found, mut rivals) = (Vec::new(), HashMap::new());
    search.offer(0, Layout::default());
    while let Some(((cost, _), (layout, cursors))) = search.queue.pop_first() {
        let lines = Vec::from_iter(cursors.iter().map(|cursor| cursor.line));
        if lines.iter().zip(samples).all(|(line, sample)| *line >= sample.len()) {
            found.push((cost, layout));
        } else if search.work < MOST_WORK && layout.fields.len() < MOST_FIELDS {
            let rivals = rivals.entry(lines).and_modify(|rivals| *rivals += 1).or_insert(1);
            if *rivals <= MOST_RIVALS {
                search.grow(cost, &layout, &cursors);
            }
        }
        if found.len() == wanted || found.first().is_some_and(|(least, _)| cost > least + 40) {
            break;
        }
    }
    found
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    /// By cost, and then by age.
    queue: BTreeMap<(u32, usize), (Layout, Vec<Cursor>)>,
    work: usize,
}

/// A line of a sample, and what is known where it stands.
type Line<'a> = (&'a [&'a str], &'a Known);

impl Search<'_> {
    fn offer(&mut self, cost: u32, layout: Layout) {
        let cursors = self.samples.iter().map(|sample| layout.advance(sample));
        let cursors: Vec<_> = cursors.map_while(|cursor| cursor).collect();
        self.work += 5 + cursors.iter().map(|cursor| cursor.line).sum::<usize>();
        if cursors.len() == self.samples.len() {
            self.queue.insert((cost, self.work), (layout, cursors));
        }
    }

    fn grow(&mut self, cost: u32, layout: &Layout, cursors: &[Cursor]) {
        let known = Vec::from_iter(cursors.iter().map(|cursor| &cursor.known));
        let left = |(cursor, sample): (&Cursor, &Sample<'_>)| sample.len().checked_sub(cursor.line);
        let left = cursors.iter().zip(self.samples).map(|it| left(it).unwrap_or_default());
        let left = Vec::from_iter(left);
        let samples = self.samples;
        let next = |rounds: &[usize]| {
            let each = cursors.iter().zip(samples).zip(rounds);
            Vec::from_iter(each.flat_map(|((cursor, sample), rounds)| {
                let line = |index| sample.get(index).map_or(&[][..], Vec::as_slice);
                (cursor.line..cursor.line + rounds).map(move |index| (line(index), &cursor.known))
            }))
        };

        for (price, mut grown, item) in lines(layout, &next(&vec![1; left.len()]), false) {
            grown.items.push(item);
            self.offer(cost + price, grown);
        }
        let mut repeats = vec![(OPEN_COUNT, Count::Until(Vec::new()), left.clone())];
        let fixed = (3..=left.iter().copied().min().unwrap_or(0).min(30)).rev().take(4);
        // Numbers on a few lines may each mean something else, but strings are a grid.
        let is_text = next(&[1]).iter().flat_map(|(line, _)| *line).any(|it| number(it).is_none());
        let price = if is_text { FIELD } else { FIXED_COUNT };
        let fixed = fixed.map(|rounds| (price, Number(rounds as f64)));
        for (price, formula) in formulas(layout, &known).into_iter().chain(fixed) {
            let rounds = Vec::from_iter(known.iter().map_while(|known| count(&formula, known)));
            let fits = rounds.len() == left.len() && rounds.iter().zip(&left).all(|(a, b)| a <= b);
            // Some odd formula fits any first lines, so it must account for all that are left.
            if fits && (price < ODD_FORMULA || rounds == left) {
                let doubt = if formula.constant().is_some() { 0 } else { doubt(&rounds) };
                repeats.push((price + doubt, Count::Stated(formula), rounds));
            }
        }
        for (price, count, rounds) in repeats {
            self.work += rounds.iter().sum::<usize>();
            for (line_price, mut grown, item) in lines(layout, &next(&rounds), true) {
                // Any lines of any length: that would fit all, and so it says nothing.
                let is_idle = count.formula().is_none() || price >= FIELD && left.len() == 1;
                if is_idle && grown.open_arrays() > 0 {
                    continue;
                }
                grown.items.push(Item::Repeat(count.clone(), vec![item]));
                self.offer(cost + REPEAT + price + line_price, grown);
            }
        }
        self.wrap(cost, layout, &known);
    }

    /// Takes the last items for the first round of a repeat.
    fn wrap(&mut self, cost: u32, layout: &Layout, known: &[&Known]) {
        let last = self.samples[0].last().filter(|line| line.iter().all(|it| ends_input(it)));
        let last = Vec::from_iter(last.into_iter().flatten().map(|token| token.to_string()));
        let mut counts = vec![(OPEN_COUNT, Count::Until(Vec::new()))];
        counts.extend((!last.is_empty()).then_some((LAST_LINE, Count::Until(last))));
        for (start, item) in layout.items.iter().enumerate() {
            for (price, count) in &counts {
                let is_new = start + 1 < layout.items.len() || *price == LAST_LINE;
                let mut grown = layout.clone();
                let body = grown.items.split_off(start);
                grown.items.push(Item::Repeat(count.clone(), body));
                (is_new && layout.open_arrays() == 0)
                    .then(|| self.offer(cost + REPEAT + price, grown));
            }
            let Item::Line(fields) = item else { continue };
            for field in fields.clone() {
                let rounds = known.iter().map(|known| count(&Value(field), known));
                let rounds: Option<Vec<_>> = rounds.collect();
                counts.extend(rounds.map(|it| (4 + doubt(&it), Count::Stated(Value(field)))));
            }
        }
    }
}

fn ends_input(token: &str) -> bool {
    ["0", "-1", "#", "*", ".", "END", "end"].contains(&token)
}

/// A count that is small and never varies may fit by chance.
fn doubt(counts: &[usize]) -> u32 {
    match Vec::from_iter(BTreeSet::from_iter(counts))[..] {
        [0 | 1] | [0, 1] => 30,
        [2] => 8 * counts.len().min(3) as u32 - 5,
        [_] => 5 * (counts.len().min(4) as u32 - 1),
        _ => 0,
    }
}

/// What a count may be, given the numbers that are `known` in each place.
fn formulas(layout: &Layout, known: &[&Known]) -> Vec<(u32, Formula)> {
    let is_count = |id: &usize| known.iter().all(|known| count(&Value(*id), known).is_some());
    let fields = Vec::from_iter((0..known[0].len()).filter(is_count));
    let (mut formulas, used) = (Vec::new(), layout.counts());
    for (position, &id) in fields.iter().enumerate() {
        // Among equal numbers, the first array belongs to the first, and the second to the second.
        let price = u32::from(used.contains(&&Value(id)));
        // One value bears out some odd formula or other.
        let values = BTreeSet::from_iter(known.iter().map(|known| count(&Value(id), known)));
        let caution = if values.len() == 1 { 2 } else { 1 };
        let times = |factor| Number(factor).apply('*', Value(id));
        let pairs = fields[..position].iter().take(3).flat_map(|&other| {
            ['*', '+'].map(|operator| (18, Value(other).apply(operator, Value(id))))
        });
        let own = [
            (0, Value(id)),
            (3, Value(id).plus(-1.0)),
            (12, Value(id).plus(1.0)),
            (12, times(2.0)),
            (18, times(3.0)),
            (18, Number(2.0).apply('^', Value(id))),
            (22, times(2.0).plus(1.0)),
            (22, times(2.0).plus(-1.0)),
            (22, Value(id).apply('*', Value(id))),
        ];
        formulas.extend(
            own.into_iter().chain(pairs).map(|(own, formula)| (own * caution + price, formula)),
        );
    }
    formulas
}

/// Each item that describes all of `lines`, with its cost and the layout that has its fields.
fn lines(layout: &Layout, lines: &[Line<'_>], is_repeated: bool) -> Vec<(u32, Layout, Item)> {
    let with = |(price, fields): (u32, Vec<Field>)| {
        let mut grown = layout.clone();
        let item = Item::Line(grown.add(fields));
        (price, grown, item)
    };
    let mut items = Vec::from_iter(fields(layout, lines).into_iter().map(with));
    items.extend(is_repeated.then(|| either(layout, lines)).flatten());
    items
}

fn either(layout: &Layout, lines: &[Line<'_>]) -> Option<(u32, Layout, Item)> {
    let mut by_key: BTreeMap<&str, Vec<Line<'_>>> = BTreeMap::new();
    for (tokens, known) in lines {
        let (key, rest) = tokens.split_first()?;
        by_key.entry(key).or_default().push((rest, known));
    }
    let is_key = |key: &str| {
        number(key).is_none_or(|number| (0.0..=by_key.len() as f64 + 3.0).contains(&number))
    };
    let widths = BTreeSet::from_iter(lines.iter().map(|(tokens, _)| tokens.len()));
    let keys = || by_key.keys().copied();
    if widths.len() < 2 || keys().len() > 8 || !keys().all(is_key) || is_mixed(keys()) {
        return None;
    }
    let (mut grown, mut kinds, mut cost) = (layout.clone(), Vec::new(), FIELD + unexplained(lines));
    for (key, lines) in by_key {
        // A few queries fit many a count by chance, so the first way, single values, is the best.
        let mut ways = fields(&grown, &lines).into_iter();
        let first = ways.next()?;
        let is_plain = first.1.len() < 7 && first.1.iter().all(|field| field.length.is_none());
        let (price, fields) =
            if is_plain { first } else { ways.chain([first]).min_by_key(|it| it.0)? };
        cost += 6 + if price < OPEN_COUNT { price / 3 } else { price };
        kinds.push((key.to_owned(), grown.add(fields)));
    }
    Some((cost, grown, Item::Either(kinds)))
}

/// The ways to read all of `lines` as some single values and then at most one array.
fn fields(layout: &Layout, lines: &[Line<'_>]) -> Vec<(u32, Vec<Field>)> {
    let widths = BTreeSet::from_iter(lines.iter().map(|(tokens, _)| tokens.len()));
    let Some(&least) = widths.first() else { return Vec::new() };
    let some = &lines[..lines.len().min(50)];
    let singles = |number: usize| {
        let column = |at: usize| some.iter().map(move |(tokens, _)| tokens[at]);
        let price = |at| FIELD + if is_mixed(column(at)) { MIXED } else { 0 };
        ((0..number).map(price).sum::<u32>(), vec![Field::default(); number])
    };
    let mut ways = Vec::from_iter((widths.len() == 1 && least <= 12).then(|| singles(least)));
    let open = (0, OPEN_COUNT + unexplained(lines), Count::Until(Vec::new()));
    let mut lengths = Vec::from_iter((least > 0 && layout.open_arrays() < 3).then_some(open));
    if widths.len() == 1 && least > 4 {
        lengths.push((0, FIXED_COUNT + 5, Count::Stated(Number(least as f64))));
    }
    let mut known = Vec::from_iter(some.iter().map(|(_, known)| (*known).clone()));
    known.iter_mut().for_each(|known| known.resize(layout.fields.len(), None));
    for before in 0..=least.min(3) {
        let rests = Vec::from_iter(some.iter().map(|(tokens, _)| tokens.len() - before));
        for (price, formula) in formulas(layout, &Vec::from_iter(&known)) {
            let fits =
                known.iter().zip(&rests).all(|(it, rest)| count(&formula, it) == Some(*rest));
            let price = price + if before == 0 { 0 } else { 8 };
            lengths.extend(fits.then(|| (before, price + doubt(&rests), Count::Stated(formula))));
        }
        for ((tokens, _), known) in some.iter().zip(&mut known) {
            known.push(tokens.get(before).and_then(|token| measure(token)));
        }
    }
    ways.extend(lengths.into_iter().map(|(before, price, length)| {
        let (own, mut fields) = singles(before);
        let tokens = some.iter().flat_map(|(tokens, _)| &tokens[before..]);
        let price = price + if is_mixed(tokens.copied()) { MIXED } else { 0 };
        fields.push(Field { name: None, length: Some(length) });
        (own + ARRAY + price, fields)
    }));
    ways
}

fn unexplained(lines: &[Line<'_>]) -> u32 {
    UNEXPLAINED * lines.len().min(12) as u32
}

fn is_mixed<'a>(tokens: impl Iterator<Item = &'a str>) -> bool {
    let is_numeric = |token: &str| token.parse::<f64>().is_ok();
    BTreeSet::from_iter(tokens.take(200).map(is_numeric)).len() > 1
}

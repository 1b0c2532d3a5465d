//! Reads a picture of the input, as AtCoder draws it:
//!
//! ```text
//! N Q
//! A_1 A_2 … A_N
//! l_1 r_1
//! ⋮
//! l_Q r_Q
//! ```

use std::ops::Range;

use super::maths::{Token, formula, tokens};
use crate::search::infer::formula::{Formula, Name};
use crate::search::infer::layout::{Count, Field, Item, Layout};

/// The names of one line. `None` is a run of dots.
pub type Row = Vec<Option<Name>>;
/// A kind of query: its first token, and the rest.
pub type Kind = (String, Row);

/// Its first token if that is a number, and its names. `None` if the line is prose.
pub fn row(line: &str) -> Option<(Option<String>, Row)> {
    const PROSE: [&str; 10] = ["the", "The", "is", "of", "and", "are", "in", "or", "as", "to"];
    let (mut key, mut row) = (None, Row::new());
    if line.chars().all(|c| ":.… |".contains(c)) {
        return (!line.is_empty()).then(|| (None, vec![None]));
    }
    for token in tokens(line) {
        match token {
            Token::Number(number) if row.is_empty() && key.is_none() => {
                key = Some(number.text(&[]))
            }
            Token::Word(name) if !PROSE.contains(&&*name.base) => row.push(Some(name)),
            Token::Sign('…') => row.push(None),
            Token::Space | Token::Sign(',' | '{' | '}') => {}
            _ => return None,
        }
    }
    Some((key, row))
}

pub fn stands_for_lines(name: &Name) -> bool {
    let word = name.base.to_lowercase();
    ["query", "case", "test", "event", "operation"].iter().any(|it| word.contains(it))
}

/// The layout of the first picture. The second may show one test, and `kinds` one query.
pub fn layout(pictures: &[Vec<Row>], kinds: &[Kind]) -> Option<Layout> {
    let mut builder = Builder { layout: Layout::default(), scope: Vec::new(), kinds };
    let items = builder.items(pictures.first()?, &pictures[1..])?;
    Some(Layout { items, ..builder.layout })
}

struct Builder<'a> {
    layout: Layout,
    /// The fields that a count may name.
    scope: Vec<usize>,
    kinds: &'a [Kind],
}

impl Builder<'_> {
    fn items(&mut self, rows: &[Row], later: &[Vec<Row>]) -> Option<Vec<Item>> {
        let (mut items, mut start) = (Vec::new(), 0);
        while start < rows.len() {
            let Some((period, end)) = rounds(&rows[start..]) else {
                items.push(Item::Line(self.line(&rows[start])?));
                start += 1;
                continue;
            };
            let (first, last) = (&rows[start..][..period], &rows[start + end - period..][..period]);
            let names = first.iter().zip(last).flat_map(|(first, last)| {
                [first.first().zip(last.first()), first.last().zip(last.last())]
            });
            let mut counts =
                names.flatten().filter_map(|(a, b)| self.count(a.as_ref()?, b.as_ref()?));
            let count = counts.next().or_else(|| self.unused_count())?;
            let outside = self.scope.len();
            items.push(Item::Repeat(Count::Stated(count), self.body(first, later)?));
            self.scope.truncate(outside);
            start += end;
        }
        Some(items)
    }

    /// A round that is only `query_i` or `case_i` is drawn elsewhere.
    fn body(&mut self, round: &[Row], later: &[Vec<Row>]) -> Option<Vec<Item>> {
        let word = match &round.concat()[..] {
            [Some(name)] if stands_for_lines(name) => name.base.to_lowercase(),
            _ => return self.items(round, later),
        };
        if word.contains("case") || word.contains("test") || self.kinds.is_empty() {
            return self.items(later.first()?, &later[1..]);
        }
        let (kinds, outside) = (self.kinds, self.scope.len());
        let kind = |(key, row): &Kind| {
            self.scope.truncate(outside);
            Some((key.clone(), self.line(row)?))
        };
        Some(vec![Item::Either(kinds.iter().map(kind).collect::<Option<_>>()?)])
    }

    fn line(&mut self, mut row: &[Option<Name>]) -> Option<Range<usize>> {
        let start = self.layout.fields.len();
        while let Some(first) = row.first() {
            let first = first.as_ref()?;
            let (mut field, mut end) = (Field { name: Some(first.clone()), length: None }, 1);
            let bases = Vec::from_iter(row.iter().map(|name| name.as_ref().map(|it| &*it.base)));
            if let Some((period, length)) = run(&bases) {
                let last = row[length - period].as_ref()?;
                let count = self.count(first, last).or_else(|| self.unused_count())?;
                // A spec has no array of pairs.
                let count = match period {
                    1 => count,
                    _ => Formula::Number(period as f64).apply('*', count),
                };
                (field.length, end) = (Some(Count::Stated(count)), length);
            }
            self.scope.extend(self.layout.add([field]));
            row = &row[end..];
        }
        Some(start..self.layout.fields.len())
    }

    /// How many there are from `first` to `last`, by the part of the index in which they differ.
    fn count(&self, first: &Name, last: &Name) -> Option<Formula> {
        let (from, to) = (&first.index, &last.index);
        let mut pairs = Vec::from_iter(from.split(',').zip(to.split(',')));
        if from.len() == 2 && from.bytes().all(|byte| byte.is_ascii_digit()) && to.len() > 1 {
            // `s_{11}` and `s_{H1}`
            let rests = [to.strip_prefix(&from[..1]), to.strip_suffix(&from[1..])];
            pairs = [&from[1..], &from[..1]]
                .into_iter()
                .zip(rests)
                .flat_map(|(a, b)| Some((a, b?)))
                .collect();
        }
        let (from, to) = pairs.into_iter().find(|(from, to)| from != to)?;
        let field = |name: &Name, _| {
            let is_it = |other: &Name| other.base == name.base && other.index == name.index;
            let named = |test: &dyn Fn(&Name) -> bool| {
                self.scope
                    .iter()
                    .rfind(|&&id| self.layout.fields[id].name.as_ref().is_some_and(test))
            };
            let is_like = |other: &Name| other.base.eq_ignore_ascii_case(&name.base);
            named(&is_it).or_else(|| named(&is_like)).map(|&id| Formula::Value(id))
        };
        Some(formula(to)?.resolve(&field)?.plus(1.0 - from.parse::<f64>().ok()?))
    }

    fn unused_count(&self) -> Option<Formula> {
        let (used, fields) = (self.layout.counts(), self.scope.iter().rev());
        let singles = fields.filter(|&&id| self.layout.fields[id].length.is_none());
        singles.map(|&id| Formula::Value(id)).find(|count| !used.contains(&count))
    }
}

/// Whether `rows` start with a repeat: the rows in one round, and in all.
fn rounds(rows: &[Row]) -> Option<(usize, usize)> {
    let bases = |row: &Row| {
        let mut bases = Vec::from_iter(row.iter().flatten().map(|name| name.base.clone()));
        bases.dedup();
        Some(bases).filter(|bases| !bases.is_empty())
    };
    run(&Vec::from_iter(rows.iter().map(bases)))
}

/// Whether `parts` start with rounds of equal parts that have dots (`None`) among them: the parts
/// in one round, and in all.
fn run<T: PartialEq>(parts: &[Option<T>]) -> Option<(usize, usize)> {
    (1..=4).find_map(|period| {
        let round = parts.get(..period).filter(|round| round.iter().all(Option::is_some))?;
        let (mut end, mut last_end, mut dots) = (period, period, None);
        loop {
            match &parts[end..] {
                // Dots after the last round belong to another run.
                [None, ..] if dots.is_none_or(|dots| dots >= last_end) => {
                    dots.get_or_insert(end);
                    end += 1;
                }
                rest if rest.starts_with(round) => (end, last_end) = (end + period, end + period),
                _ => return dots.filter(|&dots| dots < last_end).map(|_| (period, last_end)),
            }
        }
    })
}

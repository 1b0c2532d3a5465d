//! Which tokens stand on which line of an input, and what the samples hold in each place.

use std::ops::Range;

use super::formula::{Formula, Known, Measure, Name};
use crate::spec::is_number;

/// The tokens of each line.
pub type Sample<'a> = Vec<Vec<&'a str>>;

#[derive(Clone, Default)]
pub struct Layout {
    /// In the order of the input.
    pub fields: Vec<Field>,
    pub items: Vec<Item>,
}

#[derive(Clone, Default)]
pub struct Field {
    /// What the statement calls it.
    pub name: Option<Name>,
    /// Set if it is an array.
    pub length: Option<Count>,
}

#[derive(Clone, PartialEq)]
pub enum Count {
    Stated(Formula),
    /// Up to this line if it has tokens, and else to the end of the line or of the input.
    Until(Vec<String>),
}

#[derive(Clone)]
pub enum Item {
    Line(Range<usize>),
    /// Kinds of line, each known by its first token.
    Either(Vec<(String, Range<usize>)>),
    Repeat(Count, Vec<Item>),
}

/// How far a sample has been read.
#[derive(Clone, Default)]
pub struct Cursor {
    pub line: usize,
    pub known: Known,
}

/// One occurrence of a field in a sample.
pub struct Seen<'a> {
    pub tokens: &'a [&'a str],
    /// The field itself included.
    pub known: Known,
    /// The same for all rounds of one repeat, and different for any other.
    pub series: usize,
}

impl Layout {
    pub fn add(&mut self, fields: impl IntoIterator<Item = Field>) -> Range<usize> {
        let start = self.fields.len();
        self.fields.extend(fields);
        start..self.fields.len()
    }

    /// Reads as much of `sample` as the layout describes.
    pub fn advance(&self, sample: &Sample<'_>) -> Option<Cursor> {
        let mut reader = Reader::new(self, sample, None);
        reader.items(&self.items, 0).map(|()| reader.cursor)
    }

    /// The occurrences of each field, if the layout describes all of every sample.
    pub fn observe<'a>(&self, samples: &'a [Sample<'a>]) -> Option<Vec<Vec<Seen<'a>>>> {
        let (mut seen, mut series) = (Vec::from_iter(self.fields.iter().map(|_| Vec::new())), 0);
        for sample in samples {
            let mut reader = Reader { series, ..Reader::new(self, sample, Some(&mut seen)) };
            reader.items(&self.items, series).filter(|()| reader.cursor.line >= sample.len())?;
            series = reader.series + 1;
        }
        Some(seen)
    }

    pub fn open_arrays(&self) -> usize {
        self.fields.iter().filter(|field| matches!(field.length, Some(Count::Until(_)))).count()
    }

    pub fn is_count(&self, field: usize) -> bool {
        self.counts().iter().any(|count| count.uses(field))
    }

    /// Whether the field is the number of tests.
    pub fn counts_tests(&self, field: usize) -> bool {
        let own = Count::Stated(Formula::Value(field));
        let is_it = |item: &Item| matches!(item, Item::Repeat(count, body) if *count == own && body.len() > 1);
        self.items.iter().any(is_it)
    }

    /// The stated lengths of its arrays and counts of its repeats.
    pub fn counts(&self) -> Vec<&Formula> {
        let mut counts = Vec::from_iter(self.fields.iter().flat_map(|field| &field.length));
        let mut items = Vec::from_iter(&self.items);
        while let Some(item) = items.pop() {
            if let Item::Repeat(count, body) = item {
                counts.push(count);
                items.extend(body);
            }
        }
        counts.into_iter().filter_map(Count::formula).collect()
    }
}

impl Count {
    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Stated(formula) = self { Some(formula) } else { None }
    }
}

pub fn count(formula: &Formula, known: &Known) -> Option<usize> {
    formula.evaluate(known).filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as usize)
}

/// Only what a spec reads as a number: no `+`, no exponent and no leading zero.
pub fn number(token: &str) -> Option<f64> {
    is_number(token).then(|| token.parse().ok())?
}

pub fn measure(token: &str) -> Option<Measure> {
    Some(Measure { value: number(token), length: token.len() })
}

struct Reader<'a, 'b> {
    layout: &'b Layout,
    sample: &'a Sample<'a>,
    cursor: Cursor,
    series: usize,
    seen: Option<&'b mut Vec<Vec<Seen<'a>>>>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(
        layout: &'b Layout,
        sample: &'a Sample<'a>,
        seen: Option<&'b mut Vec<Vec<Seen<'a>>>>,
    ) -> Self {
        let cursor = Cursor { line: 0, known: vec![None; layout.fields.len()] };
        Self { layout, sample, cursor, series: 0, seen }
    }

    /// Empty lines at the end may have been left out.
    fn tokens(&self) -> &'a [&'a str] {
        self.sample.get(self.cursor.line).map_or(&[], |line| line)
    }

    fn items(&mut self, items: &[Item], series: usize) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(fields) => self.line(self.tokens(), fields, series),
            Item::Either(kinds) => {
                let (first, rest) = self.tokens().split_first()?;
                self.line(rest, &kinds.iter().find(|(key, _)| key == first)?.1, series)
            }
            Item::Repeat(count, body) => self.repeat(count, body),
        })
    }

    fn repeat(&mut self, rounds: &Count, body: &[Item]) -> Option<()> {
        self.series += 1;
        let (series, outside, lines) = (self.series, self.cursor.known.clone(), self.sample.len());
        match rounds {
            Count::Stated(formula) => {
                let rounds = count(formula, &outside).filter(|&rounds| rounds <= lines)?;
                (0..rounds).try_for_each(|_| self.items(body, series))?;
            }
            Count::Until(last) => {
                while self.cursor.line < lines && (last.is_empty() || self.tokens() != last) {
                    let start = self.cursor.line;
                    self.items(body, series).filter(|()| self.cursor.line > start)?;
                }
                (self.tokens() == last).then(|| self.cursor.line += 1)?;
            }
        }
        self.cursor.known = outside;
        Some(())
    }

    fn line(
        &mut self,
        mut rest: &'a [&'a str],
        fields: &Range<usize>,
        series: usize,
    ) -> Option<()> {
        for id in fields.clone() {
            let (field, known) = (&self.layout.fields[id], &mut self.cursor.known);
            let length = match &field.length {
                None => 1,
                Some(Count::Stated(formula)) => count(formula, known)?,
                Some(Count::Until(_)) => rest.len(),
            };
            // A statement's `c_1 c_2 … c_N` may stand for the letters of one string.
            let is_joined = field.name.is_some() && matches!(rest, [only] if only.len() == length);
            let tokens = rest.split_off(..if is_joined { 1 } else { length })?;
            known[id] = match field.length {
                None => measure(tokens[0]),
                Some(_) => Some(Measure { value: None, length }),
            };
            if let Some(seen) = &mut self.seen {
                seen[id].push(Seen { tokens, known: known.clone(), series });
            }
        }
        rest.is_empty().then(|| self.cursor.line += 1)
    }
}

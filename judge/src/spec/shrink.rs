//! Shrinks an input by its structure, so that every candidate meets the spec.

use std::collections::BTreeSet;

use super::read::{Entry, Reading, read};
use super::reduce::{Oracle, READABLE_BYTES, Smallest, lower, remove_runs};
use super::replay::{Cut, Edit, replay};
use super::syntax::{Field, Notation, Role, Syntax};

/// Returns `input` itself if it does not meet the spec or nothing smaller fails.
pub fn shrink(syntax: &Syntax, input: &[u8], oracle: &mut dyn Oracle) -> Vec<u8> {
    let Ok(Reading { entries, text }) = read(syntax, input) else { return input.to_vec() };
    let mut shrinker =
        Shrinker { syntax, entries, smallest: Smallest::new(text, oracle), steps: 0 };
    loop {
        let before = shrinker.steps;
        shrinker.cut_counts();
        shrinker.simplify_in_bulk();
        if shrinker.smallest.input.len() > READABLE_BYTES {
            // Another pass would cost as much and gain little.
            break;
        }
        shrinker.lower_equal_values();
        shrinker.lower_each_value();
        if shrinker.steps == before || shrinker.smallest.is_spent() {
            break;
        }
    }
    if shrinker.steps == 0 { input.to_vec() } else { shrinker.smallest.input }
}

struct Shrinker<'a> {
    syntax: &'a Syntax,
    /// The smallest input, taken apart. An edit never moves the entries before its own.
    entries: Vec<Entry>,
    smallest: Smallest<'a>,
    steps: usize,
}

impl<'a> Shrinker<'a> {
    fn attempt(&mut self, edit: Edit) -> bool {
        if self.smallest.is_spent() {
            return false;
        }
        let candidate =
            replay(self.syntax, &self.entries, edit).filter(|text| self.smallest.wants(text));
        let Some(reading) = candidate.and_then(|text| read(self.syntax, &text).ok()) else {
            return false;
        };
        let kept = self.smallest.keeps(reading.text);
        if kept {
            self.entries = reading.entries;
            self.steps += 1;
        }
        kept
    }

    /// The field and the values of an entry that holds data rather than a count.
    fn data(&self, entry: usize) -> Option<(&'a Field, &[i64])> {
        let Entry::Values { field, values, .. } = self.entries.get(entry)? else { return None };
        let field = &self.syntax.fields[*field];
        (field.length.is_some() || field.role == Role::Value).then_some((field, values))
    }

    /// The count that an entry holds.
    fn count(&self, entry: usize) -> Option<usize> {
        match self.entries.get(entry)? {
            Entry::Rounds(rounds) if rounds.is_open => Some(rounds.starts.len() - 1),
            Entry::Values { field, values, .. } => match &self.syntax.fields[*field] {
                Field { length: Some(length), .. } => length.is_open().then_some(values.len()),
                field if field.role > Role::Value => values[0].try_into().ok(),
                _ => None,
            },
            _ => None,
        }
    }

    /// Removes tests, elements, rows, queries, vertices and edges, from the outside in.
    fn cut_counts(&mut self) {
        let mut entry = 0;
        while entry < self.entries.len() && !self.smallest.is_spent() {
            if let Some(total) = self.count(entry) {
                remove_runs(total, |gone, total| {
                    [true, false].into_iter().any(|renumber| {
                        let cut = Some(Cut { entry, total, gone: gone.clone(), renumber });
                        self.attempt(Edit { cut, ..Edit::default() })
                    })
                });
            }
            entry += 1;
        }
    }

    /// The values of the fields that `chosen` picks.
    fn values(&self, chosen: impl Fn(&Field) -> bool) -> BTreeSet<i64> {
        let data = (0..self.entries.len()).filter_map(|entry| self.data(entry));
        data.filter(|(field, _)| chosen(field))
            .flat_map(|(_, values)| values.iter().copied())
            .collect()
    }

    /// Tries `change` on all the values of the fields that `chosen` picks.
    fn change_all(&mut self, chosen: impl Fn(&Field) -> bool, change: impl Fn(i64) -> i64) -> bool {
        let changed = |entry| {
            let (field, values) = self.data(entry).filter(|(field, _)| chosen(field))?;
            let stands_once = |value: i64| matches!(field.notation, Notation::Letters { ordinary, .. } if value >= ordinary as i64);
            let changed = |&value: &i64| if stands_once(value) { value } else { change(value) };
            Some((entry, values.iter().map(changed).collect()))
        };
        let values = (0..self.entries.len()).filter_map(changed).collect();
        self.attempt(Edit { values, ..Edit::default() })
    }

    /// Changes that keep the order and the ties among values: for all fields at once, then for each.
    fn simplify_in_bulk(&mut self) {
        for only in [None].into_iter().chain((0..self.syntax.fields.len()).map(Some)) {
            let chosen = |field: &Field| only.is_none_or(|id| field.id == id);
            let values: Vec<i64> = self.values(chosen).into_iter().collect();
            if values.is_empty() || self.change_all(chosen, |_| 0) {
                continue;
            }
            let rank = |value: i64| values.partition_point(|&other| other < value) as i64;
            let zero = rank(0) - i64::from(values.binary_search(&0).is_err());
            self.change_all(chosen, |value| {
                if value < 0 { rank(value) - rank(0) } else { rank(value) - zero }
            });
            for divisor in [1000, 10, 2] {
                while self.change_all(chosen, |value| value / divisor) {}
            }
            let mut least = self.values(chosen).first().map_or(0, |&least| least.max(0));
            lower(least, |target| {
                let shift = least - target;
                let kept = self.change_all(chosen, |value| value.saturating_sub(shift));
                least -= if kept { shift } else { 0 };
                kept
            });
        }
    }

    /// Lowers equal values together, since a failure often needs them to stay equal.
    fn lower_equal_values(&mut self) {
        for mut current in self.values(|_| true) {
            lower(current, |target| {
                let kept = self
                    .change_all(|_| true, |value| if value == current { target } else { value });
                current = if kept { target } else { current };
                kept
            });
        }
    }

    fn lower_each_value(&mut self) {
        for entry in 0..self.entries.len() {
            for index in 0.. {
                let Some(&value) = self.data(entry).and_then(|(_, values)| values.get(index))
                else {
                    break;
                };
                lower(value, |target| {
                    let mut values =
                        self.data(entry).map_or(Vec::new(), |(_, values)| values.to_vec());
                    let Some(value) = values.get_mut(index) else { return false };
                    *value = target;
                    self.attempt(Edit { values: [(entry, values)].into(), ..Edit::default() })
                });
            }
        }
    }
}

//! Picks new values: those that the source or the input holds, their neighbours and their multiples.

use fastrand::Rng;

use crate::spec::expr::Interval;
use crate::spec::generate::{Position, Shape};
use crate::spec::syntax::{Field, Notation};

/// What is written in the source of a solution.
#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<i64>,
    /// Its strings and single characters.
    pub texts: Vec<Vec<u8>>,
}

/// No change makes a count higher than this.
const HIGHEST_COUNT: i128 = 200_001;
/// In a longer series, a change of a few values would not show.
const LONG: usize = 1000;

pub struct Picker<'a> {
    pub constants: &'a Constants,
    /// Some of the input's numbers.
    pub others: Vec<i64>,
    pub rng: &'a mut Rng,
}

impl Picker<'_> {
    /// Changes one of `values`, which are not empty, or a run of them.
    pub fn change(&mut self, field: &Field, values: &mut [i64], range: Interval) {
        let all = values.len();
        let len = match self.rng.u8(..8) {
            0 => all,
            _ if all > LONG => self.rng.usize(all / 8..=all),
            1..4 => self.rng.usize(1..=all),
            _ => 1,
        };
        let (start, from) = (self.start(all - len), self.rng.usize(..=all - len));
        let (run, old) = (start..start + len, values[start]);
        if let Some(text) = self.text(field).filter(|text| text.len() <= all) {
            let start = self.start(all - text.len());
            return values[start..][..text.len()].copy_from_slice(&text);
        }
        let new = match field.notation {
            Notation::Number { .. } => self.number(field.decimals(), old, range),
            _ => self.rng.i128(range.low..=range.high) as i64,
        };
        match self.rng.u8(..10) {
            0 if all > 1 => values.copy_within(from..from + len, start),
            1 if all > 1 => values.swap(start, from),
            _ if len == 1 => values[start] = new,
            2 => values[run].sort_unstable(),
            3 => values[run].reverse(),
            4 if field.once().is_empty() => values[run]
                .iter_mut()
                .for_each(|it| *it = it.saturating_add(new.saturating_sub(old))),
            5 => values.iter_mut().filter(|it| **it == old).for_each(|it| *it = new),
            6 | 7 => values[run].fill(new),
            _ => {
                let between = Interval::new(old.min(new).into(), old.max(new).into());
                let range = if self.rng.bool() { range } else { between };
                let shape = Shape::SERIES[self.rng.usize(..Shape::SERIES.len())];
                let salt = self.rng.u64(..);
                for (index, value) in values[run].iter_mut().enumerate() {
                    *value = shape.draw(range, Position { index, len, salt }, self.rng) as i64;
                }
            }
        }
    }

    /// Changes the length of a string or an array that is free to have any.
    pub fn resize(&mut self, field: &Field, values: &mut Vec<i64>, range: Interval) {
        let (len, at) = (values.len(), self.start(values.len()));
        let new = self.count(len as i64, Interval::new(0, HIGHEST_COUNT)) as usize;
        if let Some(text) = self.text(field) {
            values.splice(at..at, text);
        } else if new < len {
            values.drain(at.min(new)..at.min(new) + len - new);
        } else if !range.is_empty() {
            let fresh = [self.rng.i128(range.low..=range.high) as i64];
            let piece = if at < len && self.rng.bool() { &values[at..] } else { &fresh };
            let more = Vec::from_iter(piece.iter().copied().cycle().take(new - len));
            values.splice(at..at, more);
        }
    }

    pub fn count(&mut self, old: i64, range: Interval) -> i64 {
        let (old, nudge) = (i128::from(old), self.rng.i128(-1..=1));
        let wish = match self.rng.u8(..8) {
            0 | 1 => self.constant().unwrap_or(old) + nudge,
            2 => self.other().min(4 * old) + nudge,
            3 => 2 * old + nudge,
            4 => old / 2,
            5 => old - 1,
            _ => old + 1,
        };
        let wish = range.nearest(wish);
        (if wish > HIGHEST_COUNT { old } else { wish }) as i64
    }

    fn number(&mut self, decimals: u32, old: i64, range: Interval) -> i64 {
        let (unit, old) = (10_i128.pow(decimals), i128::from(old));
        for _ in 0..8 {
            let (other, third, small) = (self.other(), self.other(), self.rng.i128(2..=10));
            let constant = self.constant().unwrap_or(small).saturating_mul(unit);
            let magnitude = 1 << self.rng.u32(..=range.len().max(1).ilog2());
            let wish = match self.rng.u8(..20) {
                0..3 => constant,
                3 => constant.saturating_mul(self.rng.i128(1..=magnitude.min(small * small))),
                4 => old - old.checked_rem(constant).unwrap_or(0),
                5..8 => other,
                8 => other.saturating_mul(if self.rng.bool() { small } else { third }),
                9 => other.checked_div(if self.rng.bool() { small } else { third }).unwrap_or(0),
                10 => other + third,
                11 => other - third,
                12 => old - old.checked_rem(other).unwrap_or(0),
                13 => old + self.rng.i128(-small..=small) * unit,
                14 => old + self.rng.i128(-magnitude..=magnitude),
                15 => [magnitude, 10_i128.pow(magnitude.ilog10()), old.abs().isqrt().pow(2)]
                    [self.rng.usize(..3)],
                16 => [range.low, range.high, 0, -old][self.rng.usize(..4)],
                17 => range.nearest(0) + self.rng.i128(0..=small * small) * unit,
                18 => range.nearest(0) + self.rng.i128(0..=magnitude),
                _ => self.rng.i128(range.low..=range.high),
            };
            let wish = wish.saturating_add([0, 0, -1, 1][self.rng.usize(..4)]);
            let wish = if range.low < 0 && self.rng.u8(..6) == 0 { -wish } else { wish };
            if range.contains(wish) {
                return wish as i64;
            }
        }
        self.rng.i128(range.low..=range.high) as i64
    }

    /// At times, a text of the source in the letters of the field.
    fn text(&mut self, field: &Field) -> Option<Vec<i64>> {
        let spelled = self.constants.texts.iter().filter_map(|text| field.values_of(text));
        self.rng.choice(Vec::from_iter(spelled)).filter(|_| self.rng.u8(..3) == 0)
    }

    /// A place up to `last`. The two ends are where most bugs are.
    fn start(&mut self, last: usize) -> usize {
        [0, last].get(self.rng.usize(..6)).copied().unwrap_or_else(|| self.rng.usize(..=last))
    }

    fn constant(&mut self) -> Option<i128> {
        self.rng.choice(&self.constants.numbers).map(|&it| it.into())
    }

    fn other(&mut self) -> i128 {
        self.rng.choice(&self.others).map_or(1, |&it| it.into())
    }
}

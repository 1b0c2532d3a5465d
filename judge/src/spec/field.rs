//! What makes values right for a field.

use super::expr::{Interval, Values, Variable, decimal};
use super::syntax::{Field, Notation, Order};

impl Field {
    /// Checks `values`, in rows of `width`, and records a single one in `known`.
    /// A fault comes with the index of its value.
    pub fn check(
        &self,
        values: &[i64],
        range: Interval,
        width: usize,
        known: &mut Values,
    ) -> Result<(), (usize, String)> {
        let describe = |index: usize| {
            let position = match (&self.rows, &self.length) {
                (Some(_), _) => format!("[{}][{}]", index / width + 1, index % width + 1),
                (None, Some(_)) => format!("[{}]", index + 1),
                (None, None) => String::new(),
            };
            format!("{}{position} is {}", self.name, self.spell(values[index]))
        };
        let fault = |index: usize, why: &str| Err((index, format!("{}, {why}", describe(index))));
        let allowed = Interval::new(range.low, range.high + self.once().len() as i128);
        if let Some(index) = values.iter().position(|&value| !allowed.contains(value.into())) {
            let [low, high] = [range.low, range.high].map(|end| decimal(end, self.decimals()));
            return fault(index, &format!("outside {low}..{high}"));
        }
        if let Some(order) = self.order {
            let breaks = |pair: &[i64]| match order {
                Order::Ascending => pair[0] > pair[1],
                Order::Descending => pair[0] < pair[1],
            };
            if let Some(at) = values.windows(2).position(breaks) {
                return fault(at + 1, &format!("out of order after {}", self.spell(values[at])));
            }
        }
        if self.distinct {
            let mut sorted: Vec<_> = values.iter().zip(0..).collect();
            sorted.sort_unstable();
            let equal = sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0);
            if let Some(index) = equal.map(|pair| pair[1].1).min() {
                return fault(index, "which came before");
            }
        }
        for (&letter, value) in self.once().iter().zip(range.high + 1..) {
            let times = values.iter().filter(|&&other| value == other.into()).count();
            if times != 1 {
                let (name, letter) = (&self.name, char::from(letter));
                return Err((0, format!("{name} holds {letter} {times} times, not once")));
            }
        }
        if let [value] = *values {
            known.set(Variable::Value(self.id), Interval::point(value.into()));
        }
        for condition in &self.conditions {
            let against = || format!("against {}", condition.text);
            if condition.each || self.length.is_none() {
                let breaks = |&value: &i64| {
                    known.set(Variable::Value(self.id), Interval::point(value.into()));
                    !condition.holds(known)
                };
                if let Some(index) = values.iter().position(breaks) {
                    return fault(index, &against());
                }
            } else if !condition.holds(known) {
                return Err((0, format!("{} has length {width}, {}", self.name, against())));
            }
        }
        Ok(())
    }

    pub fn spell(&self, value: i64) -> String {
        match &self.notation {
            Notation::Number { decimals } => decimal(value.into(), *decimals),
            Notation::Letters { alphabet, .. } => char::from(alphabet[value as usize]).to_string(),
            Notation::Words(words) => words[value as usize].clone(),
        }
    }

    /// The values of `text`, if it holds only letters that may stand any number of times.
    pub fn values_of<'a>(&self, text: impl IntoIterator<Item = &'a u8>) -> Option<Vec<i64>> {
        let Notation::Letters { alphabet, ordinary } = &self.notation else { return None };
        let value = |letter| Some(alphabet[..*ordinary].binary_search(letter).ok()? as i64);
        text.into_iter().map(value).collect()
    }

    /// Moves values that lie in `range` as little as it takes to make them distinct and in order,
    /// where the field asks for that. `rank` decides which of two equal values becomes the lower.
    pub fn arrange(&self, values: &mut [i64], range: Interval, mut rank: impl FnMut(usize) -> u64) {
        if self.distinct {
            let mut order: Vec<_> =
                (0..values.len()).map(|index| (values[index], rank(index), index)).collect();
            order.sort_unstable();
            let mut floor = range.low;
            for (position, &(value, _, index)) in order.iter().enumerate() {
                let ceiling = range.high - (order.len() - 1 - position) as i128;
                let value = Interval::new(floor, ceiling).nearest(value.into());
                values[index] = range.nearest(value) as i64;
                floor = value + 1;
            }
        }
        self.sort(values);
    }

    pub fn sort(&self, values: &mut [i64]) {
        if let Some(order) = self.order {
            values.sort_unstable();
            if order == Order::Descending {
                values.reverse();
            }
        }
    }
}

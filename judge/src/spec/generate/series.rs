//! Fills arrays, strings and grids.

use std::collections::HashSet;

use super::choose::Generator;
use super::shape::{Position, Shape, near_zero};
use crate::spec::expr::{Interval, Variable};
use crate::spec::forecast::search;
use crate::spec::syntax::{Field, Notation};
use crate::spec::walk::{Request, State};

impl Generator<'_> {
    pub(super) fn series(&mut self, request: Request, len: usize, state: &mut State) -> Vec<i64> {
        let field = request.field;
        let is_free = !field.distinct
            && field.order.is_none()
            && field.rows.is_none()
            && self.wanted_shape(field).is_none();
        let special = match field.notation {
            Notation::Letters { .. } if is_free => {
                self.brackets(field, len).or_else(|| self.piece_of_last_string(field, len))
            }
            _ => None,
        };
        let mut values = special.unwrap_or_else(|| self.within_sums(request, len, state));
        if let Notation::Letters { alphabet, .. } = &field.notation {
            self.last_string = values.iter().map(|&value| alphabet[value as usize]).collect();
        }
        let once = field.once().len();
        let mut cells = self.rng.choose_multiple(0..if once == 0 { 0 } else { len }, once);
        self.rng.shuffle(&mut cells);
        if cells.len() == 2 && self.rng.u8(..4) == 0 {
            cells = vec![0, len - 1];
        }
        for (offset, cell) in (1..).zip(cells) {
            values[cell] = request.range.high as i64 + offset;
        }
        values
    }

    /// A quarter of all strings are a piece of the string before, as a pattern is of its text.
    fn piece_of_last_string(&mut self, field: &Field, len: usize) -> Option<Vec<i64>> {
        if self.last_string.is_empty() || self.retrying || self.rng.u8(..4) > 0 {
            return None;
        }
        let start = self.rng.usize(..=self.last_string.len().saturating_sub(len));
        let piece = self.last_string[start..].iter().cycle().take(len);
        let values = field.values_of(piece)?;
        self.name(format!("{} like the string before", field.name));
        Some(values)
    }

    /// Half of all strings that may hold brackets are balanced, or one swap away from it: drawn
    /// letter by letter, they would almost never get past the first check of a solution.
    fn brackets(&mut self, field: &Field, len: usize) -> Option<Vec<i64>> {
        let pair = |pair: &[u8]| field.values_of(pair).map(|both| (both[0], both[1]));
        let pairs: Vec<_> = b"()[]{}<>".chunks(2).filter_map(pair).collect();
        if pairs.is_empty() || self.rng.bool() {
            return None;
        }
        self.name(format!("{} balanced or nearly", field.name));
        // In eighths: flat, mixed, or as deep as can be.
        let urge_to_open = [1, 4, 4, 8][self.rng.usize(..4)];
        let (mut values, mut closers) = (Vec::with_capacity(len), Vec::new());
        for left in (1..=len).rev() {
            let closes = closers.len() + 1 >= left || self.rng.u8(..8) >= urge_to_open;
            match closers.pop_if(|_| closes) {
                Some(closer) => values.push(closer),
                None => {
                    let (opener, closer) = pairs[self.rng.usize(..pairs.len())];
                    values.push(opener);
                    closers.push(closer);
                }
            }
        }
        if self.rng.bool() {
            let at = self.rng.usize(..len);
            values.swap(at, (at + 1) % len);
        }
        Some(values)
    }

    /// Draws again with smaller values each time that they exceed a sum.
    fn within_sums(&mut self, request: Request, len: usize, state: &mut State) -> Vec<i64> {
        let (field, range) = (request.field, allowed(request, state));
        let (shape, mut window) =
            (self.shape(field, Shape::SERIES), self.window(field, range, len));
        let (salt, totals) = (self.rng.u64(..), self.committed(state));
        loop {
            let mut values: Vec<i64> = (0..len)
                .map(|index| self.draw(field, shape, window, Position { index, len, salt }) as i64)
                .collect();
            field.arrange(&mut values, range, |_| self.rng.u64(..));
            self.meet_conditions(request, &mut values, state);
            let mut excess = 1.0_f64;
            for (index, sum) in self.syntax.sums_after(field).filter(|(_, sum)| sum.each) {
                let added = sum.added_by(&values, &mut state.values);
                let room = sum.limit.evaluate(&state.values).low.saturating_sub(totals[index]);
                if added > room {
                    excess = excess.max(added as f64 / room.max(1) as f64).max(1.5);
                }
            }
            if excess == 1.0 || window.is_point() {
                return values;
            }
            window = near_zero(window, ((window.len() / 2) as f64 / excess) as i128);
        }
    }

    /// Replaces each element that breaks a `where` by the nearest that does not.
    fn meet_conditions(&mut self, request: Request, values: &mut [i64], state: &mut State) {
        let Request { field, range, .. } = request;
        if !field.conditions.iter().any(|condition| condition.each) {
            return;
        }
        let mut taken: HashSet<i128> =
            values.iter().filter(|_| field.distinct).map(|&value| value.into()).collect();
        for value in values.iter_mut() {
            let mut allows = |choice: Interval| {
                state.values.set(Variable::Value(field.id), choice);
                let is_taken = choice.is_point()
                    && choice.low != (*value).into()
                    && taken.contains(&choice.low);
                !is_taken
                    && field.conditions.iter().all(|condition| condition.may_hold(&state.values))
            };
            let found = [(*value).into(), self.rng.i128(range.low..=range.high)]
                .into_iter()
                .find_map(|start| {
                    search(range.at_least(start), true, &mut allows)
                        .or_else(|| search(range.at_most(start), false, &mut allows))
                });
            let Some(found) = found else { return };
            taken.extend(field.distinct.then_some(found));
            *value = found as i64;
        }
        field.sort(values);
    }
}

/// The field's range, less the ends that its `where` forbids. Otherwise nearly all values of
/// `a in 1..1e9 where a <= 9` would become 9.
fn allowed(Request { field, range, .. }: Request, state: &mut State) -> Interval {
    if !field.conditions.iter().any(|condition| condition.each) {
        return range;
    }
    let mut allows = |choice: Interval| {
        state.values.set(Variable::Value(field.id), choice);
        field.conditions.iter().all(|condition| condition.may_hold(&state.values))
    };
    let ends = search(range, true, &mut allows).zip(search(range, false, &mut allows));
    ends.map_or(range, |(low, high)| Interval::new(low, high))
}

//! Looks ahead: can the rest of a block still be completed?
//!
//! The steps are run on intervals. An obstacle is certain; its absence is only likely, because an
//! interval forgets how one value depends on another. The same forecast refuses an impossible spec
//! and steers the generator away from dead ends.

use std::iter::zip;

use super::expr::{Expr, Interval, Values, Variable};
use super::syntax::{Block, Field, Kind, Place, Repeat, Rule, Step, Syntax};
use super::walk::MAX_VALUES;

/// The step that cannot be taken, and why.
type Result<T = (), E = (Place, &'static str)> = std::result::Result<T, E>;

pub struct Forecast<'a> {
    syntax: &'a Syntax,
    values: &'a mut Values,
    /// The least that each sum has reached.
    pub totals: Vec<i128>,
    /// Whether a step that an input could avoid must be possible too.
    strict: bool,
}

/// Finds a step that no input can take.
pub fn check(syntax: &Syntax) -> Result {
    let values = &mut Values::new(syntax.fields.len());
    Forecast { syntax, values, totals: vec![0; syntax.sums.len()], strict: true }
        .block(&syntax.root)
}

impl<'a> Forecast<'a> {
    /// A forecast overwrites only the variables of fields that are still to come.
    pub fn new(syntax: &'a Syntax, values: &'a mut Values, totals: Vec<i128>) -> Self {
        Self { syntax, values, totals, strict: false }
    }

    pub fn block(&mut self, block: &Block) -> Result {
        self.steps(&block.steps)?;
        block.sums.iter().for_each(|&sum| self.totals[sum] = 0);
        Ok(())
    }

    /// Runs `steps`, the first of which is a field whose variable is taken to lie in `choice`.
    pub fn assuming(&mut self, choice: Interval, steps: &[(Place, Step)]) -> Result {
        if let [(place, Step::Field(id)), rest @ ..] = steps {
            self.field(*place, &self.syntax.fields[*id], Some(choice))?;
            self.steps(rest)?;
        }
        Ok(())
    }

    fn steps(&mut self, steps: &[(Place, Step)]) -> Result {
        for (place, step) in steps {
            match step {
                Step::Field(id) => self.field(*place, &self.syntax.fields[*id], None)?,
                Step::Repeat(repeat) => self.repeat(*place, repeat)?,
                Step::Either(kinds) => self.either(kinds)?,
                Step::Rule(rule) => self.rule(*place, rule)?,
                Step::Literal(_) | Step::Edge | Step::EndLine => {}
            }
        }
        Ok(())
    }

    fn rule(&mut self, place: Place, rule: &Rule) -> Result {
        match rule {
            Rule::Where(conditions) if conditions.iter().any(|it| !it.may_hold(self.values)) => {
                return Err((place, "its condition never holds"));
            }
            Rule::Where(_) | Rule::Meets(_) => return Ok(()),
            Rule::RemoveOne(collection) => self.needs_member(place, *collection)?,
            Rule::Empty(_) => {}
        }
        self.forget_collections();
        Ok(())
    }

    fn needs_member(&self, place: Place, collection: usize) -> Result {
        let len = self.values.get(Variable::Length(self.syntax.collections[collection].field));
        if len.high > 0 { Ok(()) } else { Err((place, "nothing has been added")) }
    }

    /// The lengths of collections are followed only as far as their next change.
    fn forget_collections(&mut self) {
        for collection in &self.syntax.collections {
            let any = Interval::new(0, MAX_VALUES as i128);
            self.values.set(Variable::Length(collection.field), any);
        }
    }

    fn field(&mut self, place: Place, field: &Field, choice: Option<Interval>) -> Result {
        let (rows, mut length) = field.extent(self.values);
        let mut range = field.range.evaluate(self.values);
        match choice {
            Some(choice) if field.length.is_some() => length = choice,
            Some(choice) => range = choice,
            None => {}
        }
        let count = capacity(field, rows, length, range).map_err(|reason| (place, reason))?;
        let is_beyond = |end: &Expr| {
            let end = end.evaluate(self.values);
            end.low > i64::MAX.into() || end.high < i64::MIN.into()
        };
        if self.strict && (is_beyond(&field.range.low) || is_beyond(&field.range.high)) {
            let reason = "its values, decimals included, must fit in 64 bits; write a longer number as a string";
            return Err((place, reason));
        }
        self.values.set(Variable::Length(field.id), length.at_least(0));
        self.values.set(Variable::Value(field.id), range);
        let applies = |each: bool| !each || count.low > 0 || self.strict;
        if field.conditions.iter().any(|it| applies(it.each) && !it.may_hold(self.values)) {
            return Err((place, "no value meets its condition"));
        }
        if let Some(membership) = field.membership {
            if field.names_member() {
                self.needs_member(place, membership.collection)?;
            }
            self.forget_collections();
        }
        for (index, sum) in self.syntax.sums_after(field) {
            let terms = if sum.each { count } else { Interval::point(1) };
            self.add(index, sum.term.evaluate(self.values).times(terms).low)?;
        }
        Ok(())
    }

    fn add(&mut self, index: usize, least: i128) -> Result {
        let sum = &self.syntax.sums[index];
        self.totals[index] = self.totals[index].saturating_add(least);
        if least >= 0 && self.totals[index] > sum.limit.evaluate(self.values).high {
            return Err((sum.place, "even the smallest values exceed this sum"));
        }
        Ok(())
    }

    fn repeat(&mut self, place: Place, repeat: &Repeat) -> Result {
        let count = repeat.count.evaluate(self.values).at_least(repeat.fewest_rounds());
        self.forget_collections();
        if let Some(graph) = &repeat.graph {
            let vertices = graph.vertices.evaluate(self.values);
            graph.capacity(vertices, count).map_err(|reason| (place, reason))?;
        }
        if count.is_empty() {
            return Err((place, "its count is negative, or its range is empty"));
        }
        if count.low == 0 && !self.strict {
            return Ok(());
        }
        let round = self.round(repeat, count)?;
        if repeat.distinct && self.variety(&repeat.body) < count.low {
            return Err((place, "it needs more distinct lines than there are"));
        }
        for (index, least) in round.into_iter().enumerate().filter(|&(_, least)| least != 0) {
            self.add(index, Interval::point(least).times(count).low)?;
        }
        Ok(())
    }

    /// The least that one round adds to each sum.
    pub fn round(&mut self, repeat: &Repeat, count: Interval) -> Result<Vec<i128>> {
        if let Some(index) = repeat.index {
            self.values.set(Variable::Value(index), Interval::new(1, count.high.max(1)));
        }
        let before = self.totals.clone();
        let outcome = self.block(&repeat.body);
        let after = std::mem::replace(&mut self.totals, before);
        let added = zip(after, &self.totals).map(|(after, &before)| after.saturating_sub(before));
        outcome.map(|()| added.collect())
    }

    /// At most how many different rounds there are of a block that has just been run.
    fn variety(&self, block: &Block) -> i128 {
        let choices = |(_, step): &(Place, Step)| match *step {
            Step::Literal(_) | Step::EndLine | Step::Rule(_) => 1,
            Step::Field(id) if self.syntax.fields[id].once().is_empty() => {
                let (rows, length) = self.syntax.fields[id].extent(self.values);
                let longest = rows.times(length).high.clamp(0, 128) as u32;
                let values = self.values.get(Variable::Value(id)).len().max(1);
                values.saturating_pow(longest).saturating_mul(length.len())
            }
            _ => i128::MAX,
        };
        block.steps.iter().map(choices).fold(1, i128::saturating_mul)
    }

    fn either(&mut self, kinds: &[Kind]) -> Result {
        let before = self.totals.clone();
        let (mut least, mut obstacle) = (None::<Vec<i128>>, None);
        for (_, kind) in kinds {
            match self.block(kind) {
                Ok(()) => {
                    let least = least.get_or_insert_with(|| self.totals.clone());
                    zip(least, &self.totals).for_each(|(least, total)| *least = *total.min(least));
                }
                Err(found) => obstacle = Some(found),
            }
            self.totals.clone_from(&before);
        }
        match (least, obstacle) {
            (least, Some(obstacle)) if self.strict || least.is_none() => return Err(obstacle),
            (least, _) => self.totals = least.unwrap_or(before),
        }
        Ok(())
    }
}

/// How many values a field of this extent holds, or why it cannot be filled from `range`.
pub fn capacity(
    field: &Field,
    rows: Interval,
    length: Interval,
    range: Interval,
) -> Result<Interval, &'static str> {
    let (rows, length) = (rows.at_least(0), length.at_least(0));
    let count = rows.times(length);
    if rows.is_empty() || length.is_empty() {
        Err("its length is negative, or the range of its length is empty")
    } else if range.is_empty() && count.low > 0 {
        Err("its range is empty")
    } else if field.distinct && count.low > range.len() {
        Err("it needs more distinct values than its range has")
    } else if count.high < field.once().len() as i128 {
        Err("it has no room for the letters that stand once")
    } else {
        Ok(count)
    }
}

/// The lowest member of `range` that `allows` lets through, or with `upward` false the highest.
///
/// `allows` is also asked about whole intervals, so that most of a range is ruled out at once.
pub fn search(
    range: Interval,
    upward: bool,
    allows: &mut impl FnMut(Interval) -> bool,
) -> Option<i128> {
    const PATIENCE: usize = 300;
    let end = if upward { range.low } else { range.high };
    if range.is_empty() {
        return None;
    } else if allows(Interval::point(end)) {
        return Some(end);
    }
    let mut pending = vec![range];
    for _ in 0..PATIENCE {
        let part = pending.pop()?;
        if !allows(part) {
            continue;
        } else if part.is_point() {
            return Some(part.low);
        }
        let middle = part.low + (part.high - part.low) / 2;
        let (lower, upper) = (part.at_most(middle), part.at_least(middle + 1));
        pending.extend(if upward { [upper, lower] } else { [lower, upper] });
    }
    None
}

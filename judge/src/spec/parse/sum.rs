//! Parses sums, and works out which fields decide the size of an input.

use super::formula::Formula;
use super::names::{Parser, Reach};
use crate::spec::expr::{Expr, Variable};
use crate::spec::lex::Line;
use crate::spec::syntax::{Block, Place, Result, Role, Step, Sum};

impl Parser<'_> {
    /// `sum TERM <= LIMIT`
    pub(super) fn sum(&mut self, line: &mut Line, place: Place) -> Result<()> {
        let start = line.next;
        let Formula { expr: term, decimals } = self.formula(line, Reach::Inner)?;
        let text = line.text_since(start).to_owned();
        line.expect("<=")?;
        let limit_place = line.place();
        let limit = self.formula(line, Reach::Earlier)?.floor(decimals);
        line.expect_end()?;

        let used = term.variables();
        let last = used.iter().map(|variable| variable.field()).max();
        let after = last.ok_or(place.error("this sum names no field"))?;
        let message =
            "the last name of a sum must be a value of the input, not the number of a round";
        place.ensure(!self.counters.contains(&after), message)?;
        let is_collection =
            |it: &Variable| self.collections.iter().any(|of| of.field == it.field());
        place.ensure(!used.iter().any(is_collection), "a sum cannot use a set or a multiset")?;
        let is_elements = |it: &Variable| *it != self.fields[it.field()].variable();
        let is_apart = |it: &Variable| {
            !self.homes[after].starts_with(&self.homes[it.field()])
                || is_elements(it) && it.field() != after
        };
        let message = "these fields are never known together; give each a sum of its own";
        place.ensure(!used.iter().any(is_apart), message)?;
        let each = used.iter().any(is_elements);
        let (depth, here) = (self.homes[after].len(), self.path.len());
        // Beside a single value, a sum can only mean the repeat around it.
        let around = self.repeats.iter().copied().rfind(|&repeat| repeat < depth);
        let owner = if depth > here || each && depth == here { Some(here) } else { around };
        let message = format!("`{text}` is not repeated; bound it with `where`");
        let owner = owner.ok_or(place.error(message))?;
        let is_known = |it: &Variable| it.field() < after && self.homes[it.field()].len() <= owner;
        let message = "the limit must be known before the sum starts";
        limit_place.ensure(limit.variables().iter().all(is_known), message)?;
        self.unclaimed.push((self.sums.len(), owner));
        self.sums.push(Sum { place, text, term, limit, decimals, after, each });
        Ok(())
    }

    /// Finds the counts that cannot all be at their highest at once. `tests` counts the passes of `block`.
    pub(super) fn mark_shared_counts(&mut self, block: &Block, tests: &[Variable]) {
        for (_, step) in &block.steps {
            match step {
                Step::Repeat(repeat) => {
                    let tests = [tests, &repeat.count.variables()].concat();
                    self.mark_shared_counts(&repeat.body, &tests)
                }
                Step::Either(kinds) => {
                    kinds.iter().for_each(|(_, kind)| self.mark_shared_counts(kind, tests))
                }
                &Step::Field(id) => {
                    let sums = self.sums.iter().filter(|sum| sum.after == id);
                    let summed: Vec<_> = sums.map(|sum| self.counts_in(&sum.term)).collect();
                    let conditions = self.fields[id].conditions.iter();
                    let compared = conditions.map(|it| self.counts_in(&it.difference));
                    let shared = compared.chain(summed.clone()).filter(|counts| counts.len() > 1);
                    self.promote(&Vec::from_iter(shared.flatten()), Role::SharedCount);
                    if summed.iter().any(|counts| !counts.is_empty()) {
                        self.promote(tests, Role::TestCount);
                    }
                }
                Step::Literal(_) | Step::Edge | Step::EndLine | Step::Rule(_) => {}
            }
        }
    }

    fn counts_in(&self, expr: &Expr) -> Vec<Variable> {
        let is_count = |it: &Variable| {
            matches!(it, Variable::Length(_)) || self.fields[it.field()].role > Role::Value
        };
        expr.variables().into_iter().filter(is_count).collect()
    }
}

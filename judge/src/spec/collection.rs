//! The members of each `set` and `multiset`, as the input adds and removes them.

use std::collections::BTreeMap;

use super::expr::{Interval, Values, Variable};
use super::syntax::{Action, Collection, Field, Membership, Notation};

/// One value, the values of a list of names, or the letters of a string.
type Member = Vec<i64>;

pub struct Collections<'a> {
    declared: &'a [Collection],
    /// How often each member is there, and the total.
    contents: Vec<(BTreeMap<Member, usize>, usize)>,
    /// What the current round has added (`true`) and removed, so that it can be taken again.
    changes: Vec<(usize, Member, bool)>,
}

impl<'a> Collections<'a> {
    pub fn new(declared: &'a [Collection]) -> Self {
        Self { declared, contents: vec![Default::default(); declared.len()], changes: Vec::new() }
    }

    /// Makes `len(S)` true again, after a change or a forecast.
    pub fn publish(&self, values: &mut Values) {
        for (collection, &(_, len)) in self.declared.iter().zip(&self.contents) {
            values.set(Variable::Length(collection.field), Interval::point(len as i128));
        }
    }

    pub fn clear(&mut self, index: usize) {
        self.contents[index] = Default::default();
    }

    pub fn start_round(&mut self) {
        self.changes.clear();
    }

    pub fn undo_round(&mut self) {
        for (index, member, was_added) in std::mem::take(&mut self.changes).into_iter().rev() {
            self.change(index, member, !was_added);
        }
        self.changes.clear();
    }

    pub fn remove_one(&mut self, index: usize) -> Result<(), String> {
        let member = self.contents[index].0.keys().next().cloned();
        let member = member.ok_or_else(|| format!("{} is empty", self.declared[index].name))?;
        self.change(index, member, false);
        Ok(())
    }

    /// Does what `field` says, now that it holds `values`.
    pub fn apply(&mut self, field: &Field, values: &[i64], known: &Values) -> Result<(), String> {
        let Some(Membership { collection, action, is_last: true, .. }) = field.membership else {
            return Ok(());
        };
        let is_string = matches!(field.notation, Notation::Letters { .. });
        let parts = if is_string { vec![values] } else { values.chunks(1).collect() };
        for part in parts {
            let member = [&field.earlier_parts(known), part].concat();
            let Collection { name, is_set, .. } = &self.declared[collection];
            let fault = match (action, self.contents[collection].0.contains_key(&member)) {
                (Action::Add, true) if *is_set => format!("is in {name} already"),
                (Action::Remove | Action::Find, false) => format!("is not in {name}"),
                (Action::Find, true) => continue,
                _ => {
                    self.change(collection, member, action == Action::Add);
                    continue;
                }
            };
            let spelled = Vec::from_iter(member.iter().map(|&value| field.spell(value)));
            return Err(format!("{} {fault}", spelled.join(if is_string { "" } else { " " })));
        }
        Ok(())
    }

    /// The values that a field which names a member can start with.
    pub fn span(&self, field: &Field, known: &Values) -> Option<Interval> {
        let first =
            |wish| Some(self.nearest(field, &[wish], known)?.first().map_or(0, |&it| it.into()));
        Some(Interval::new(first(i64::MIN)?, first(i64::MAX)?))
    }

    /// The values nearest to `wish` with which `field` names a member.
    pub fn nearest(&self, field: &Field, wish: &[i64], known: &Values) -> Option<Vec<i64>> {
        let (members, earlier) =
            (&self.contents[field.membership?.collection].0, field.earlier_parts(known));
        let key = [&earlier, wish].concat();
        let around = [members.range(key.clone()..).next(), members.range(..key).next_back()];
        let rest = around.into_iter().flatten().find_map(|(it, _)| it.strip_prefix(&*earlier))?;
        Some(if field.length.is_some() { rest } else { &rest[..1] }.to_vec())
    }

    fn change(&mut self, index: usize, member: Member, adds: bool) {
        let (members, len) = &mut self.contents[index];
        let before = members.remove(&member).unwrap_or(0);
        let after = if adds { before + 1 } else { before.saturating_sub(1) };
        members.extend((after > 0).then(|| (member.clone(), after)));
        *len = *len + after - before;
        self.changes.push((index, member, adds));
    }
}

impl Field {
    /// Whether it can only hold what was added before.
    pub fn names_member(&self) -> bool {
        self.membership.is_some_and(|membership| membership.action != Action::Add)
    }

    /// The values of the names before it in its list.
    fn earlier_parts(&self, known: &Values) -> Member {
        let earlier = self.membership.map_or(0, |membership| membership.earlier);
        (self.id - earlier..self.id).map(|id| known.get(Variable::Value(id)).low as i64).collect()
    }
}

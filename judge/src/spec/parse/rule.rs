//! Parses what relates the lines of an input: collections, `at least one` and `accepted by`.

use super::Steps;
use super::field::integer;
use super::names::{Parser, Reach};
use crate::model::text::stays_inside;
use crate::spec::expr::{Bounds, Expr};
use crate::spec::lex::{Line, Token};
use crate::spec::syntax::{
    Action, Collection, Field, Membership, Notation, Place, Requirement, Result, Rule, Step,
};
use crate::spec::walk::MAX_VALUES;

const UNKNOWN_MEMBERS: &str = "after `remove one` the members are unknown, so it needs a multiset whose members no field names";

impl Parser<'_> {
    /// `set NAME` or `multiset NAME`
    pub(super) fn collection(&mut self, line: &mut Line, is_set: bool) -> Result<Rule> {
        let (place, name) = (line.place(), line.name()?);
        line.expect_end()?;
        // As a field it has a scope, and a length for `len`.
        let field = self.define(place, Field { length: Some(any_length()), ..integer(name) })?;
        self.collections.push(Collection {
            name: name.into(),
            field,
            is_set,
            ..Default::default()
        });
        Ok(Rule::Empty(self.collections.len() - 1))
    }

    /// `remove one from NAME`
    pub(super) fn remove_one(&mut self, line: &mut Line, place: Place) -> Result<Rule> {
        line.expect("one").and_then(|()| line.expect("from"))?;
        let index = self.collection_named(line)?;
        let collection = &mut self.collections[index];
        place.ensure(!collection.is_set && !collection.has_named_members, UNKNOWN_MEMBERS)?;
        collection.has_unknown_members = true;
        line.expect_end().map(|()| Rule::RemoveOne(index))
    }

    /// Takes `removed from NAME` or `in NAME`, which stand in the place of a description.
    pub(super) fn source_of_members(&mut self, line: &mut Line) -> Result<Option<(usize, Action)>> {
        let is_collection = |name| self.collections.iter().any(|it| it.name == name);
        let action = match [0, 1, 2].map(|ahead| line.peek(ahead)) {
            [Token::Word("removed"), ..] => Action::Remove,
            [Token::Word("in"), Token::Word(name), Token::Word("," | "where") | Token::End]
                if is_collection(name) =>
            {
                Action::Find
            }
            _ => return Ok(None),
        };
        line.next += 1;
        if action == Action::Remove {
            line.expect("from")?;
        }
        let (place, index) = (line.place(), self.collection_named(line)?);
        place.ensure(!self.collections[index].has_unknown_members, UNKNOWN_MEMBERS)?;
        self.collections[index].has_named_members = true;
        Ok(Some((index, action)))
    }

    /// Gives a field that names a member the notation of what was added.
    pub(super) fn describe_member(&self, place: Place, field: &mut Field, of: usize) -> Result<()> {
        place.ensure(field.length.is_none(), "a member takes a plain name, with no length")?;
        let [low, high] = [i64::MIN, i64::MAX].map(|end| Expr::Constant(end.into()));
        field.range = Bounds { low, high };
        if let Some((model, _)) = self.collections[of].model {
            let model = &self.fields[model];
            field.notation = model.notation.clone();
            if !matches!(model.notation, Notation::Number { .. }) {
                field.range = model.range.clone();
            }
            field.length = matches!(model.notation, Notation::Letters { .. }).then(any_length);
        }
        Ok(())
    }

    /// Makes the latest `parts` fields one member of a collection.
    pub(super) fn join(&mut self, place: Place, parts: usize, to: (usize, Action)) -> Result<()> {
        let ((index, action), first) = (to, self.fields.len() - parts);
        let (model, width) = *self.collections[index].model.get_or_insert((first, parts));
        let is_alike = width == parts && self.fields[model].notation == self.fields[first].notation;
        let message = "all members must be written alike, and a line that adds them comes first";
        place.ensure(is_alike, message)?;
        for (earlier, field) in self.fields[first..].iter_mut().enumerate() {
            let is_string = matches!(field.notation, Notation::Letters { .. });
            let fits = field.rows.is_none() && (parts == 1 || field.length.is_none());
            place.ensure(fits, "a member is one value, a list of single values, or one string")?;
            field.distinct |=
                self.collections[index].is_set && field.length.is_some() && !is_string;
            let is_last = earlier + 1 == parts;
            field.membership = Some(Membership { collection: index, action, earlier, is_last });
        }
        Ok(())
    }

    pub(super) fn collection_named(&mut self, line: &mut Line) -> Result<usize> {
        let place = line.place();
        let is_declared = |name| self.fields.iter().any(|field| field.name == name);
        let message = "declare this first, with a line such as `set S` or `multiset S`";
        place.ensure(matches!(line.peek(0), Token::Word(name) if is_declared(name)), message)?;
        let field = self.resolve(line, Reach::Earlier)?;
        self.collections.iter().position(|it| it.field == field).ok_or(place.error(message))
    }

    /// `at least one KIND [or KIND]`, below the kinds of line in a repeat.
    pub(super) fn at_least_one(&mut self, line: &mut Line, steps: &mut Steps) -> Result<()> {
        let place = line.place();
        line.expect("least").and_then(|()| line.expect("one"))?;
        let is_in_repeat = self.repeats.last().is_some_and(|depth| depth + 1 == self.path.len());
        let (Some((_, Step::Either(kinds))), true) = (steps.last_mut(), is_in_repeat) else {
            return Err(place.error("this must follow the `either` and `or` lines of a repeat"));
        };
        let start = line.next;
        while line.next == start || line.eat("or") {
            let (place, first) = (line.place(), line.next);
            line.eat("-");
            line.next += usize::from(!line.at_end());
            let key = line.text_since(first).trim_matches(['"', '\'']);
            let kind = kinds.iter_mut().find(|(other, _)| other == key);
            let (_, kind) = kind.ok_or(place.error("no kind of line above starts with this"))?;
            kind.steps.push((place, Step::Rule(Rule::Meets(self.requirements.len()))));
        }
        line.expect_end()?;
        self.unmet.push(self.requirements.len());
        self.requirements.push(Requirement { place, text: line.text_since(start).into() });
        Ok(())
    }

    /// `accepted by "FILE"`
    pub(super) fn accepted_by(&mut self, line: &mut Line, place: Place) -> Result<()> {
        line.expect("by")?;
        let message = "the program reads the whole input, so this stands at the left margin";
        place.ensure(self.path.is_empty(), message)?;
        let (place, file) = (line.place(), line.quoted("a file in quotes, such as \"check.py\"")?);
        let message = "the program must be in the folder of the spec, or below it";
        place.ensure(!file.is_empty() && stays_inside(file), message)?;
        self.filters.push(file.into());
        line.expect_end()
    }
}

fn any_length() -> Bounds {
    Bounds { low: Expr::Constant(0), high: Expr::Constant(MAX_VALUES as i128) }
}

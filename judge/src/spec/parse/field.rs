//! Parses fields: `n in 1..10`, `u, v in 1..n distinct`, `a[n] permutation`, `g[n][m] of ".#"`.

use std::collections::BTreeSet;

use super::names::{Parser, Reach};
use crate::spec::expr::{Bounds, Expr, Operator, Variable};
use crate::spec::lex::{Line, MAX_DECIMALS, Token};
use crate::spec::syntax::{Action, Condition, Field, Notation, Order, Place, Result, Role, Step};

/// The decimals of a real whose spec does not say.
const DEFAULT_DECIMALS: u32 = 6;

impl Parser<'_> {
    /// One or more names and the description that they share.
    pub(super) fn fields(&mut self, line: &mut Line) -> Result<Vec<(Place, Step)>> {
        let mut heads = vec![self.head(line)?];
        while line.eat(",") {
            heads.push(self.head(line)?);
        }
        let source = self.source_of_members(line)?;
        let description = line.next;
        let mut steps = Vec::new();
        for (place, mut field) in heads.iter().cloned() {
            line.next = description;
            match source {
                Some((collection, _)) => self.describe_member(place, &mut field, collection)?,
                None => self.describe(line, &mut field)?,
            }
            if field.length.is_none() && (field.order.is_some() || field.distinct) {
                if heads.len() == 1 || heads.iter().any(|(_, head)| head.length.is_some()) {
                    return Err(place.error("only an array or a list of names, such as `l, r`, has an order or distinct values"));
                }
                self.relate(&mut field, steps.len());
            }
            let id = self.define(place, field)?;
            self.take_bounds(id);
            steps.push((place, Step::Field(id)));
        }
        if line.eat("where") {
            let id = self.fields.len() - 1;
            let conditions = self.conditions(line, Reach::Elements(id))?;
            self.fields[id].conditions.extend(conditions);
        }
        if let Some(source) = source {
            self.join(heads[0].0, heads.len(), source)?;
        } else if line.eat("added") {
            let collection = line.expect("to").and_then(|()| self.collection_named(line))?;
            self.join(heads[0].0, heads.len(), (collection, Action::Add))?;
        }
        Ok(steps)
    }

    /// A bound that also names a later field fails here, and is taken there.
    fn take_bounds(&mut self, id: usize) {
        let mut bounds = std::mem::take(&mut self.bounds);
        for (line, reason) in &mut bounds {
            line.next = 0;
            if !line.mentions(&self.fields[id].name) {
                continue;
            }
            let conditions = self.conditions(line, Reach::Elements(id));
            match conditions.and_then(|it| line.expect_end().map(|()| it)) {
                Ok(conditions) => {
                    self.fields[id].conditions.extend(conditions);
                    *reason = None;
                }
                Err(error) => *reason = reason.take().map(|_| error.message),
            }
        }
        self.bounds = bounds;
    }

    fn head(&mut self, line: &mut Line) -> Result<(Place, Field)> {
        let place = line.place();
        let mut field = integer(line.name()?);
        if line.eat("[") {
            field.length = Some(self.count_bounds(line)?);
            line.expect("]")?;
        }
        if let Some(rows) = field.length.clone().filter(|_| line.eat("[")) {
            let message = "a grid has a stated number of rows; otherwise use `repeat 1..10:`";
            place.ensure(!rows.is_open(), message)?;
            field.rows = Some(rows.low);
            field.length = Some(Bounds::exactly(self.count(line)?));
            line.expect("]")?;
        }
        Ok((place, field))
    }

    fn describe(&mut self, line: &mut Line, field: &mut Field) -> Result<()> {
        let place = line.place();
        if line.eat("permutation") {
            let Some(length) = field.length.as_ref().filter(|length| !length.is_open()) else {
                return Err(place.error("a permutation needs its length, as in `p[n] permutation`"));
            };
            let rows = field.rows.clone().unwrap_or(Expr::Constant(1));
            let first = if line.eat("from") { line.small_number(1)?.into() } else { 1 };
            let high = Expr::binary(Operator::Multiply, rows, length.high.clone()).plus(first - 1);
            field.range = Bounds { low: Expr::Constant(first), high };
            field.distinct = true;
        } else if line.eat("of") {
            field.length.get_or_insert(Bounds::exactly(Expr::Constant(1)));
            letters(line, field)?;
        } else if !line.eat("in") {
            return Err(line.expected("`in 1..10`, `of \"a-z\"` or `permutation`"));
        } else if let Token::Quoted(_) = line.peek(0) {
            words(line, field)?;
        } else {
            self.numbers(line, field)?;
        }
        loop {
            let place = line.place();
            match line.peek(0) {
                Token::Word("distinct") => field.distinct = true,
                Token::Word("sorted") => field.order = Some(Order::Ascending),
                Token::Word("descending") => field.order = Some(Order::Descending),
                Token::Word("," | "where" | "added") | Token::End => return Ok(()),
                _ => {
                    return Err(line.expected(
                        "`,`, `sorted`, `descending`, `distinct`, `where` or `added to`",
                    ));
                }
            }
            let is_column = matches!(field.length, Some(Bounds { high: Expr::Constant(1), .. }));
            let may_have_order = field.rows.is_none() || is_column;
            let fits = field.once().is_empty() && (field.order.is_none() || may_have_order);
            place.ensure(
                fits,
                "a grid has no order unless it is one column, and `once` stands alone",
            )?;
            line.next += 1;
        }
    }

    fn numbers(&mut self, line: &mut Line, field: &mut Field) -> Result<()> {
        let low = self.formula(line, Reach::Earlier)?;
        line.expect("..")?;
        let high = self.formula(line, Reach::Earlier)?;
        let decimals = match low.decimals.max(high.decimals) {
            _ if line.eat("decimals") => line.small_number(MAX_DECIMALS)?,
            0 => 0,
            written => written.clamp(DEFAULT_DECIMALS, MAX_DECIMALS),
        };
        field.notation = Notation::Number { decimals };
        field.range = Bounds { low: low.ceiling(decimals), high: high.floor(decimals) };
        Ok(())
    }

    /// Turns the order of `l, r in 1..n sorted` into conditions on the `earlier` names of the list.
    fn relate(&mut self, field: &mut Field, earlier: usize) {
        let id = self.fields.len();
        let (symbol, signs) = match (field.order.take(), std::mem::take(&mut field.distinct)) {
            (Some(Order::Ascending), false) => ("<=", [true, true, false]),
            (Some(Order::Ascending), true) => ("<", [true, false, false]),
            (Some(Order::Descending), false) => (">=", [false, true, true]),
            (Some(Order::Descending), true) => (">", [false, false, true]),
            (None, _) => ("!=", [true, false, true]),
        };
        for other in &mut self.fields[id - earlier..] {
            other.mentioned = true;
            field.mentioned = true;
            let [left, right] = [other.variable(), Variable::Value(id)].map(Expr::Variable);
            let difference = Expr::binary(Operator::Subtract, left, right);
            let text = format!("{} {symbol} {}", other.name, field.name);
            field.conditions.push(Condition { text, difference, signs, each: false });
        }
    }
}

/// A single integer, still without its range.
pub fn integer(name: &str) -> Field {
    Field {
        id: 0,
        name: name.to_owned(),
        rows: None,
        length: None,
        notation: Notation::Number { decimals: 0 },
        range: indices(1),
        order: None,
        distinct: false,
        conditions: Vec::new(),
        membership: None,
        role: Role::Value,
        mentioned: false,
    }
}

fn indices(count: usize) -> Bounds {
    Bounds { low: Expr::Constant(0), high: Expr::Constant(count as i128 - 1) }
}

/// `"YES" or "NO"`
fn words(line: &mut Line, field: &mut Field) -> Result<()> {
    let mut words = BTreeSet::new();
    while words.is_empty() || line.eat("or") {
        let place = line.place();
        let word = line.quoted("a word in quotes")?;
        let is_word = !word.is_empty() && !word.contains(char::is_whitespace);
        place.ensure(is_word, "a word cannot be empty or hold a space")?;
        words.insert(word.to_owned());
    }
    field.range = indices(words.len());
    field.notation = Notation::Words(Vec::from_iter(words));
    Ok(())
}

/// `".#" once "ST"`
fn letters(line: &mut Line, field: &mut Field) -> Result<()> {
    let place = line.place();
    let mut ordinary = alphabet(line)?;
    let once = if line.eat("once") { alphabet(line)? } else { Vec::new() };
    ordinary.retain(|letter| !once.contains(letter));
    place.ensure(!ordinary.is_empty(), "no letter is left that may stand more than once")?;
    field.range = indices(ordinary.len());
    field.notation =
        Notation::Letters { ordinary: ordinary.len(), alphabet: [ordinary, once].concat() };
    Ok(())
}

/// A dash makes a range only between two digits or two letters of one case, so `"+-*/"` is plain.
fn alphabet(line: &mut Line) -> Result<Vec<u8>> {
    let place = line.place();
    let mut rest = line.quoted("letters in quotes, such as \"a-z\"")?.as_bytes();
    let is_visible = !rest.is_empty() && rest.iter().all(u8::is_ascii_graphic);
    place.ensure(is_visible, "letters must be visible ASCII characters, without spaces")?;
    let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let mut letters = BTreeSet::new();
    while let [first, tail @ ..] = rest {
        let last;
        (last, rest) = match tail {
            [b'-', last, tail @ ..] if classes.iter().any(|is| is(first) && is(last)) => {
                (last, tail)
            }
            _ => (first, tail),
        };
        letters.extend(*first.min(last)..=*first.max(last));
    }
    Ok(Vec::from_iter(letters))
}

//! Parses arithmetic and comparisons, and scales reals to integers.

use super::names::{Parser, Reach};
use crate::spec::expr::{Bounds, Expr, Operator, Variable};
use crate::spec::lex::{Line, MAX_DECIMALS, Token};
use crate::spec::syntax::{Condition, Notation, Place, Result, Role};

/// Each comparison, and whether it lets the left side be less, equal and greater.
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    ("=", [false, true, false]),
    ("!=", [true, false, true]),
    (">=", [false, true, true]),
    (">", [false, false, true]),
];

/// An expression that counts units of `10^-decimals`.
#[derive(Clone)]
pub struct Formula {
    pub expr: Expr,
    pub decimals: u32,
}

impl Formula {
    /// The value in units of `10^-decimals`, rounded down.
    pub fn floor(self, decimals: u32) -> Expr {
        let factor = Expr::Constant(10_i128.saturating_pow(decimals.abs_diff(self.decimals)));
        match decimals.cmp(&self.decimals) {
            std::cmp::Ordering::Equal => self.expr,
            std::cmp::Ordering::Greater => Expr::binary(Operator::Multiply, self.expr, factor),
            std::cmp::Ordering::Less => Expr::binary(Operator::Divide, self.expr, factor),
        }
    }

    pub fn ceiling(self, decimals: u32) -> Expr {
        if decimals >= self.decimals {
            self.floor(decimals)
        } else {
            self.negated().floor(decimals).negated()
        }
    }

    fn negated(self) -> Self {
        Self { expr: self.expr.negated(), ..self }
    }

    fn join(self, operator: Operator, right: Self, place: Place) -> Result<Self> {
        let (widest, refuse) = (self.decimals.max(right.decimals), |why| Err(place.error(why)));
        let (left, right, decimals) = match (operator, &right.expr) {
            (Operator::Divide, Expr::Constant(0)) => return refuse("this divides by zero"),
            (Operator::Remainder, Expr::Constant(..=0)) => {
                return refuse("`%` needs a positive divisor");
            }
            (Operator::Power, Expr::Constant(..0)) => {
                return refuse("a power cannot be negative; write a small real as `1e-6`");
            }
            (Operator::Power, _) if widest > 0 => return refuse("`^` takes integers only"),
            (Operator::Multiply, _) => (self.expr, right.expr, self.decimals + right.decimals),
            (Operator::Divide, _) => (self.floor(widest + right.decimals), right.expr, widest),
            _ => (self.floor(widest), right.floor(widest), widest),
        };
        match Expr::binary(operator, left, right) {
            Expr::Constant(i128::MIN | i128::MAX) => refuse("this number is too large"),
            _ if decimals > 2 * MAX_DECIMALS => refuse("this product has too many decimals"),
            expr => Ok(Self { expr, decimals }),
        }
    }
}

impl Parser<'_> {
    pub(super) fn formula(&mut self, line: &mut Line, reach: Reach) -> Result<Formula> {
        self.operations(line, reach, 0)
    }

    /// Precedence climbing over the operators that bind at least as tightly as `weakest`.
    fn operations(&mut self, line: &mut Line, reach: Reach, weakest: u8) -> Result<Formula> {
        let mut left = if line.eat("-") {
            self.operations(line, reach, 2)?.negated()
        } else {
            self.operand(line, reach)?
        };
        loop {
            let (operator, strength, right_strength) = match line.peek(0) {
                Token::Word("+") => (Operator::Add, 0, 1),
                Token::Word("-") => (Operator::Subtract, 0, 1),
                Token::Word("*") => (Operator::Multiply, 1, 2),
                Token::Word("/") => (Operator::Divide, 1, 2),
                Token::Word("%") => (Operator::Remainder, 1, 2),
                Token::Word("^") => (Operator::Power, 2, 2),
                Token::Word("(") => {
                    return Err(line.place().error("a product needs its sign, as in `n*(n-1)`"));
                }
                _ => return Ok(left),
            };
            if strength < weakest {
                return Ok(left);
            }
            let place = line.place();
            line.next += 1;
            let right = self.operations(line, reach, right_strength)?;
            left = left.join(operator, right, place)?;
        }
    }

    fn operand(&mut self, line: &mut Line, reach: Reach) -> Result<Formula> {
        let place = line.place();
        let formula = match (line.peek(0), line.peek(1)) {
            (Token::Number { units, decimals }, _) => {
                line.next += 1;
                return Ok(Formula { expr: Expr::Constant(units), decimals });
            }
            (Token::Word("("), _) => {
                line.next += 1;
                self.formula(line, reach)?
            }
            (Token::Word(function @ ("min" | "max")), Token::Word("(")) => {
                line.next += 2;
                let operator = if function == "min" { Operator::Min } else { Operator::Max };
                let left = self.formula(line, reach)?;
                line.expect(",")?;
                left.join(operator, self.formula(line, reach)?, place)?
            }
            (Token::Word("len"), Token::Word("(")) => {
                line.next += 2;
                let id = self.resolve(line, reach)?;
                let is_row = self.fields[id].length.is_some() && self.fields[id].rows.is_none();
                place.ensure(is_row, "`len` takes an array or a string")?;
                Formula { expr: Expr::Variable(Variable::Length(id)), decimals: 0 }
            }
            _ => return self.variable(line, reach),
        };
        line.expect(")")?;
        Ok(formula)
    }

    fn variable(&mut self, line: &mut Line, reach: Reach) -> Result<Formula> {
        let place = line.place();
        let id = self.resolve(line, reach)?;
        let (field, name) = (&self.fields[id], &self.fields[id].name);
        let is_element = reach == Reach::Inner || reach == Reach::Elements(id);
        Err(place.error(match field.notation {
            _ if self.collections.iter().any(|collection| collection.field == id) => {
                format!("`{name}` is not a number; `len({name})` counts its members")
            }
            Notation::Words(_) => format!("`{name}` is a word, not a number"),
            Notation::Letters { .. } => {
                format!("`{name}` is a string; its length is `len({name})`")
            }
            _ if field.length.is_some() && !is_element => {
                format!("`{name}` is an array; only its own `where` and a `sum` can use its values")
            }
            Notation::Number { decimals } => {
                return Ok(Formula { expr: Expr::Variable(Variable::Value(id)), decimals });
            }
        }))
    }

    /// How many of something there are.
    pub(super) fn count(&mut self, line: &mut Line) -> Result<Expr> {
        let place = line.place();
        let count = self.formula(line, Reach::Earlier)?;
        place.ensure(count.decimals == 0, "a count must be an integer")?;
        self.promote(&count.expr.variables(), Role::Count);
        Ok(count.expr)
    }

    /// A count, or the range of a count that the input does not state.
    pub(super) fn count_bounds(&mut self, line: &mut Line) -> Result<Bounds> {
        let mut bounds = Bounds::exactly(self.count(line)?);
        if line.eat("..") {
            bounds.high = self.count(line)?;
        }
        self.has_open_counts |= bounds.is_open();
        Ok(bounds)
    }

    /// The comparisons after a `where`, such as `0 < x <= y and x != 5`.
    pub(super) fn conditions(&mut self, line: &mut Line, reach: Reach) -> Result<Vec<Condition>> {
        let mut conditions = Vec::new();
        loop {
            let (before, mut start) = (conditions.len(), line.next);
            let mut left = self.formula(line, reach)?;
            while let Some(&(_, signs)) = COMPARISONS.iter().find(|(symbol, _)| line.eat(symbol)) {
                let (place, right_start) = (line.place(), line.next);
                let right = self.formula(line, reach)?;
                let difference = left.join(Operator::Subtract, right.clone(), place)?.expr;
                let each = matches!(reach, Reach::Elements(id) if self.fields[id].length.is_some()
                    && difference.variables().contains(&Variable::Value(id)));
                let text = line.text_since(start).to_owned();
                conditions.push(Condition { text, difference, signs, each });
                (left, start) = (right, right_start);
            }
            if conditions.len() == before {
                return Err(line.expected("a comparison such as `<=` or `!=`"));
            }
            if !line.eat("and") {
                return Ok(conditions);
            }
        }
    }
}

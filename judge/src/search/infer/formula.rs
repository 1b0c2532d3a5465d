//! Counts and bounds, as a statement writes them and as a spec does.

/// What is known of each field at some point of an input.
pub type Known = Vec<Option<Measure>>;

#[derive(Clone, Copy)]
pub struct Measure {
    /// Only of a single number.
    pub value: Option<f64>,
    pub length: usize,
}

/// A variable of a statement: `a_{i+1}` has the base `a` and the index `i+1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    pub base: String,
    pub index: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(f64),
    Name(Name),
    /// Between bars: a string's length, or a number's magnitude.
    Size(Name),
    Value(usize),
    Length(usize),
    /// One of `+ - * / ^`, or `<` for `min` and `>` for `max`.
    Apply(char, Box<[Formula; 2]>),
}

use Formula::*;

impl Formula {
    pub fn apply(self, operator: char, right: Self) -> Self {
        Apply(operator, Box::new([self, right]))
    }

    pub fn plus(self, step: f64) -> Self {
        match self {
            _ if step == 0.0 => self,
            Number(number) if number.abs() < 1e15 => Number(number + step),
            Apply(operator @ ('+' | '-'), both) if matches!(both[1], Number(_)) => {
                let [left, right] = *both;
                let right = right.constant().unwrap_or_default();
                left.plus(if operator == '+' { step + right } else { step - right })
            }
            _ => self.apply(if step < 0.0 { '-' } else { '+' }, Number(step.abs())),
        }
    }

    pub fn negated(self) -> Self {
        if let Number(number) = self { Number(-number) } else { Number(0.0).apply('-', self) }
    }

    /// Works out `2.5 * 10^5`, which as a bound would make a spec's field a real.
    pub fn without_fraction(self) -> Self {
        let has_fraction = |leaf: &&Self| matches!(leaf, Number(it) if it.fract() != 0.0);
        let whole = self.constant().filter(|it| *it >= 1.0 && (it - it.round()).abs() < 1e-6);
        match whole {
            Some(whole)
                if matches!(self, Apply('*', _)) && self.leaves().iter().any(has_fraction) =>
            {
                Number(whole.round())
            }
            _ => self,
        }
    }

    pub fn constant(&self) -> Option<f64> {
        self.evaluate(&[])
    }

    pub fn evaluate(&self, known: &[Option<Measure>]) -> Option<f64> {
        match self {
            Number(number) => Some(*number),
            Name(_) | Size(_) => None,
            Value(field) => known.get(*field).copied()??.value,
            Length(field) => Some(known.get(*field).copied()??.length as f64),
            Apply(operator, both) => {
                let (left, right) = (both[0].evaluate(known)?, both[1].evaluate(known)?);
                Some(match operator {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    '/' => (left / right).floor(),
                    '^' => left.powf(right),
                    '<' => left.min(right),
                    _ => left.max(right),
                })
            }
        }
    }

    /// Its numbers, names and fields, from left to right.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Apply(_, both) => both.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn uses(&self, field: usize) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Value(id) | Length(id) if *id == field))
    }

    pub fn name(&self) -> Option<&Name> {
        if let Name(name) | Size(name) = self { Some(name) } else { None }
    }

    /// Puts fields in the place of names. `field` is told whether the name stands between bars.
    pub fn resolve(&self, field: &dyn Fn(&Name, bool) -> Option<Self>) -> Option<Self> {
        match self {
            Name(name) => field(name, false).or_else(|| {
                // `NM` is a product.
                let letter = |base: char| Name { base: base.into(), index: String::new() };
                let factors = name.base.chars().map(|base| field(&letter(base), false));
                let factors = factors.collect::<Option<Vec<_>>>().filter(|_| name.index.is_empty());
                factors?.into_iter().reduce(|left, right| left.apply('*', right))
            }),
            Size(name) => field(name, true),
            Apply(operator, both) => {
                Some(both[0].resolve(field)?.apply(*operator, both[1].resolve(field)?))
            }
            other => Some(other.clone()),
        }
    }

    /// As a spec writes it.
    pub fn text(&self, names: &[String]) -> String {
        let rank = |formula: &Self| match formula {
            Apply('+' | '-', _) => 0,
            Number(number) if *number < 0.0 => 0,
            Apply('*' | '/', _) => 1,
            Apply('^', _) => 2,
            _ => 3,
        };
        let part = |formula: &Self, least| match formula.text(names) {
            text if rank(formula) < least => format!("({text})"),
            text => text,
        };
        match self {
            Number(number) => number_text(*number),
            Name(name) | Size(name) => name.base.clone(),
            Value(field) => names[*field].clone(),
            Length(field) => format!("len({})", names[*field]),
            Apply(operator, both) => match (operator, &**both) {
                ('<', [left, right]) => format!("min({}, {})", part(left, 0), part(right, 0)),
                ('>', [left, right]) => format!("max({}, {})", part(left, 0), part(right, 0)),
                ('-', [Number(0.0), right]) => format!("-{}", part(right, 1)),
                ('^', [Number(10.0), _]) if self.constant().is_some_and(|it| it < 1.0) => {
                    number_text(self.constant().unwrap_or_default())
                }
                (_, [left, right]) => {
                    let own = rank(self);
                    let left = part(left, own + usize::from(*operator == '^'));
                    format!("{left}{operator}{}", part(right, own + 1))
                }
            },
        }
    }
}

/// A round number is short: `2e5`.
fn number_text(number: f64) -> String {
    // Without a precision, a long integer would end in zeros instead of its own digits.
    let plain =
        if number.abs() < 1e15 { format!("{}", number + 0.0) } else { format!("{number:.0}") };
    let short = format!("{number:e}");
    if number.abs() >= 1e4 && !short.contains('.') { short } else { plain }
}

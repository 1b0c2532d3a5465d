//! Arithmetic on intervals.
//!
//! One evaluator serves two ends: a value that has been read is an interval of one point, and a
//! value still to come is its whole range. Everything is an integer, because the parser scales a
//! real by a power of ten.

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    /// What an undefined result, such as a division by zero, could be.
    const ANY: Self = Self::new(i128::MIN, i128::MAX);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn len(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    /// The member that is closest to `value`.
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn at_least(self, low: i128) -> Self {
        Self::new(self.low.max(low), self.high)
    }

    pub fn at_most(self, high: i128) -> Self {
        Self::new(self.low, self.high.min(high))
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    /// The range of a function that is monotonic in each argument.
    fn corners(self, other: Self, f: fn(i128, i128) -> i128) -> Self {
        let first = f(self.low, other.low);
        if self.is_point() && other.is_point() {
            return Self::point(first);
        }
        let (b, c, d) =
            (f(self.low, other.high), f(self.high, other.low), f(self.high, other.high));
        Self::new(first.min(b).min(c).min(d), first.max(b).max(c).max(d))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Operator {
    fn apply(self, a: Interval, b: Interval) -> Interval {
        match self {
            Self::Add => Interval::new(a.low.saturating_add(b.low), a.high.saturating_add(b.high)),
            Self::Subtract => {
                Interval::new(a.low.saturating_sub(b.high), a.high.saturating_sub(b.low))
            }
            Self::Multiply => a.times(b),
            Self::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Divide if b.low > 0 => a.corners(b, i128::div_euclid),
            Self::Divide if b.high < 0 => {
                a.corners(b, |a, b| a.saturating_neg().div_euclid(b.saturating_neg()))
            }
            Self::Remainder if b.low > 0 => {
                if b.is_point() && a.low.div_euclid(b.low) == a.high.div_euclid(b.low) {
                    a.corners(b, i128::rem_euclid)
                } else {
                    Interval::new(0, b.high - 1)
                }
            }
            Self::Power if b.low >= 0 && (a.low >= 0 || a.is_point() && b.is_point()) => {
                // Past 128 only the exponent's parity can matter.
                a.corners(b, |a, b| a.saturating_pow(b.min(128 + b % 2) as u32))
            }
            Self::Divide | Self::Remainder | Self::Power => Interval::ANY,
        }
    }
}

/// Where an expression finds a field's value or length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable {
    Value(usize),
    Length(usize),
}

impl Variable {
    pub fn field(self) -> usize {
        let (Self::Value(field) | Self::Length(field)) = self;
        field
    }

    fn index(self) -> usize {
        match self {
            Self::Value(field) => 2 * field,
            Self::Length(field) => 2 * field + 1,
        }
    }
}

/// What is known of every variable.
pub struct Values(Vec<Interval>);

impl Values {
    pub fn new(fields: usize) -> Self {
        Self(vec![Interval::ANY; 2 * fields])
    }

    pub fn get(&self, variable: Variable) -> Interval {
        self.0[variable.index()]
    }

    pub fn set(&mut self, variable: Variable, value: Interval) {
        self.0[variable.index()] = value;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(i128),
    Variable(Variable),
    Binary(Operator, Box<(Expr, Expr)>),
}

impl Expr {
    /// Joins two expressions, and works constants out at once.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        if let (&Self::Constant(a), &Self::Constant(b)) = (&left, &right) {
            let result = operator.apply(Interval::point(a), Interval::point(b));
            if result.is_point() {
                return Self::Constant(result.low);
            }
        }
        Self::Binary(operator, Box::new((left, right)))
    }

    pub fn plus(self, constant: i128) -> Self {
        Self::binary(Operator::Add, self, Self::Constant(constant))
    }

    pub fn negated(self) -> Self {
        Self::binary(Operator::Subtract, Self::Constant(0), self)
    }

    pub fn evaluate(&self, values: &Values) -> Interval {
        match self {
            Self::Constant(value) => Interval::point(*value),
            Self::Variable(variable) => values.get(*variable),
            Self::Binary(operator, sides) => {
                operator.apply(sides.0.evaluate(values), sides.1.evaluate(values))
            }
        }
    }

    /// For when all its variables are known. `None` if it is undefined.
    pub fn value(&self, values: &Values) -> Option<i128> {
        Some(self.evaluate(values)).filter(|it| it.is_point()).map(|it| it.low)
    }

    /// The variables that the expression reads, from left to right.
    pub fn variables(&self) -> Vec<Variable> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable(variable) => vec![*variable],
            Self::Binary(_, sides) => [sides.0.variables(), sides.1.variables()].concat(),
        }
    }
}

/// `low..high`, or one expression that is both ends.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

impl Bounds {
    pub fn exactly(value: Expr) -> Self {
        Self { low: value.clone(), high: value }
    }

    /// Whether the input is free to choose within the bounds.
    pub fn is_open(&self) -> bool {
        self.low != self.high
    }

    pub fn evaluate(&self, values: &Values) -> Interval {
        Interval::new(self.low.evaluate(values).low, self.high.evaluate(values).high)
    }

    /// Like [`Expr::value`].
    pub fn value(&self, values: &Values) -> Option<Interval> {
        Some(Interval::new(self.low.value(values)?, self.high.value(values)?))
    }

    pub fn variables(&self) -> Vec<Variable> {
        [self.low.variables(), self.high.variables()].concat()
    }
}

/// Writes `units / 10^decimals` with all its decimals.
pub fn decimal(units: i128, decimals: u32) -> String {
    if decimals == 0 {
        return units.to_string();
    }
    let digits = format!("{:0width$}", units.unsigned_abs(), width = decimals as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals as usize);
    format!("{}{whole}.{fraction}", if units < 0 { "-" } else { "" })
}

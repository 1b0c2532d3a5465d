//! A parsed spec: the steps that an input takes, with every name resolved.

use super::expr::{Bounds, Expr, Interval, Values, Variable};

/// A position in the spec, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { place: self, message: message.into() }
    }

    pub fn ensure(self, holds: bool, message: impl Into<String>) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(message)) }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and the part of the spec that says so.
#[derive(Debug)]
pub struct Error {
    pub place: Place,
    pub message: String,
}

pub struct Syntax {
    pub root: Block,
    pub fields: Vec<Field>,
    pub sums: Vec<Sum>,
    pub collections: Vec<Collection>,
    pub requirements: Vec<Requirement>,
    /// The files that `accepted by` names.
    pub filters: Vec<String>,
    /// Whether some count is not written in the input, so that a reader must work it out.
    pub has_open_counts: bool,
}

impl Syntax {
    /// The sums that get a term when `field` is complete, each with its index.
    pub fn sums_after(&self, field: &Field) -> impl Iterator<Item = (usize, &Sum)> {
        self.sums.iter().enumerate().filter(|(_, sum)| sum.after == field.id)
    }
}

pub struct Block {
    pub steps: Vec<(Place, Step)>,
    /// The sums that run over one pass of this block.
    pub sums: Vec<usize>,
}

impl Block {
    pub fn has_text(&self) -> bool {
        self.steps.iter().any(|(_, step)| !matches!(step, Step::Rule(_)))
    }

    /// Whether the block holds no repeat and no edge, so that it is quick and safe to take again.
    pub fn is_plain(&self) -> bool {
        self.steps.iter().all(|(_, step)| match step {
            Step::Repeat(_) | Step::Edge => false,
            Step::Either(kinds) => kinds.iter().all(|(_, kind)| kind.is_plain()),
            Step::Literal(_) | Step::Field(_) | Step::EndLine | Step::Rule(_) => true,
        })
    }
}

pub enum Step {
    Literal(String),
    Field(usize),
    /// The next edge of the graph whose repeat this step stands in.
    Edge,
    EndLine,
    Repeat(Box<Repeat>),
    Either(Vec<Kind>),
    Rule(Rule),
}

/// A step for which the input holds nothing.
pub enum Rule {
    /// Starts a collection afresh.
    Empty(usize),
    RemoveOne(usize),
    /// A `where` after a fixed word.
    Where(Vec<Condition>),
    /// Ends each kind of line that a requirement asks for.
    Meets(usize),
}

/// An `at least one`.
pub struct Requirement {
    pub place: Place,
    pub text: String,
}

/// A `set` or a `multiset`.
#[derive(Default)]
pub struct Collection {
    pub name: String,
    /// The field whose length is the number of members. It is never a step.
    pub field: usize,
    pub is_set: bool,
    /// The first field that holds a member, and how many fields a member has.
    pub model: Option<(usize, usize)>,
    pub has_named_members: bool,
    pub has_unknown_members: bool,
}

/// What a field does with a collection. The names of a list make one member together.
#[derive(Clone, Copy)]
pub struct Membership {
    pub collection: usize,
    pub action: Action,
    /// How many names come before it in its list.
    pub earlier: usize,
    pub is_last: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Add,
    Remove,
    Find,
}

/// A kind of line, known by the literal that it starts with.
pub type Kind = (String, Block);

/// A named part of the input: one value, an array, a string or a grid.
#[derive(Clone)]
pub struct Field {
    pub id: usize,
    pub name: String,
    pub rows: Option<Expr>,
    pub length: Option<Bounds>,
    pub notation: Notation,
    pub range: Bounds,
    pub order: Option<Order>,
    pub distinct: bool,
    pub conditions: Vec<Condition>,
    pub membership: Option<Membership>,
    pub role: Role,
    /// Whether anything depends on the field, so that its choice can lead to a dead end.
    pub mentioned: bool,
}

impl Field {
    /// The variable that later steps can read: a single value, or else a length.
    pub fn variable(&self) -> Variable {
        if self.length.is_some() { Variable::Length(self.id) } else { Variable::Value(self.id) }
    }

    pub fn decimals(&self) -> u32 {
        if let Notation::Number { decimals } = self.notation { decimals } else { 0 }
    }

    /// The letters that stand exactly once. Their values follow the field's range.
    pub fn once(&self) -> &[u8] {
        match &self.notation {
            Notation::Letters { alphabet, ordinary } => &alphabet[*ordinary..],
            _ => &[],
        }
    }

    /// The rows and the values in each, as far as they are known.
    pub fn extent(&self, values: &Values) -> (Interval, Interval) {
        let one = Interval::point(1);
        let rows = self.rows.as_ref().map_or(one, |rows| rows.evaluate(values));
        (rows, self.length.as_ref().map_or(one, |length| length.evaluate(values)))
    }
}

/// How a value is written. Letters and words are held as their index.
#[derive(Clone, PartialEq)]
pub enum Notation {
    Number { decimals: u32 },
    Letters { alphabet: Vec<u8>, ordinary: usize },
    Words(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

/// What a field's variable does to the size of the input.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Role {
    Value,
    Count,
    /// A count that shares a bound with others, as in `where n*m <= 1e6`.
    SharedCount,
    /// The number of tests that share a sum: the fewer, the larger each can be.
    TestCount,
}

/// One comparison of a `where`.
#[derive(Clone)]
pub struct Condition {
    pub text: String,
    /// The left side minus the right.
    pub difference: Expr,
    /// Whether the difference may be negative, zero and positive.
    pub signs: [bool; 3],
    /// Whether it speaks of each element of an array.
    pub each: bool,
}

impl Condition {
    pub fn may_hold(&self, values: &Values) -> bool {
        let difference = self.difference.evaluate(values);
        let [negative, zero, positive] = self.signs;
        negative && difference.low < 0
            || zero && difference.contains(0)
            || positive && difference.high > 0
    }

    pub fn holds(&self, values: &Values) -> bool {
        self.difference.evaluate(values).is_point() && self.may_hold(values)
    }
}

pub struct Sum {
    pub place: Place,
    pub text: String,
    pub term: Expr,
    pub limit: Expr,
    pub decimals: u32,
    /// The last field that the term needs: the term is added when that field is complete.
    pub after: usize,
    /// Whether each element of that field gives a term.
    pub each: bool,
}

impl Sum {
    /// What the field `after` adds when it holds `elements`.
    pub fn added_by(&self, elements: &[i64], values: &mut Values) -> i128 {
        if !self.each {
            return self.term.evaluate(values).high;
        }
        let terms = elements.iter().map(|&element| {
            values.set(Variable::Value(self.after), Interval::point(element.into()));
            self.term.evaluate(values).high
        });
        terms.fold(0, i128::saturating_add)
    }
}

pub struct Repeat {
    pub count: Bounds,
    pub index: Option<usize>,
    pub distinct: bool,
    /// The tokens of the line that ends an open repeat; none if the input's end does.
    pub until: Vec<String>,
    pub graph: Option<Graph>,
    /// The requirements that some round must meet.
    pub requires: Vec<usize>,
    pub body: Block,
}

impl Repeat {
    pub fn fewest_rounds(&self) -> i128 {
        (!self.requires.is_empty()).into()
    }

    pub fn new(count: Bounds, body: Block) -> Self {
        let (index, distinct, until, graph, requires) = Default::default();
        Self { count, index, distinct, until, graph, requires, body }
    }
}

/// What the edges of a repeat form. A tree is a connected graph with one edge fewer than vertices.
pub struct Graph {
    pub vertices: Expr,
    /// The number of the first vertex.
    pub first: i64,
    pub simple: bool,
    pub connected: bool,
    pub acyclic: bool,
    pub directed: bool,
    /// Whether each edge names its lower vertex first.
    pub sorted: bool,
    /// Whether the input lists only the parent of each vertex after the first.
    pub parents: bool,
}

//! Takes the steps of a spec, asks a [`Source`] for each value, and checks it.
//!
//! Reading, generating and shrinking are three sources under this one walk, so they cannot
//! disagree about what is valid.

use std::collections::HashSet;
use std::io::Write;
use std::mem;

use super::collection::Collections;
use super::expr::{Interval, Values, Variable, decimal};
use super::graph::EdgeCheck;
use super::syntax::{
    Block, Error, Field, Graph, Kind, Notation, Place, Repeat, Requirement, Rule, Step, Syntax,
};

/// The most values, letters and lines in one input.
pub const MAX_VALUES: usize = 30_000_000;
const MAX_MEGABYTES: usize = 256;
const UNDEFINED: &str = "a formula has no value here; it may divide by zero";

/// What the walk knows so far.
pub struct State<'a> {
    pub values: Values,
    pub totals: Vec<i128>,
    pub collections: Collections<'a>,
    /// For each requirement, whether a round of its repeat has met it.
    pub met: Vec<bool>,
}

/// What a field must hold, now that the values before it are known.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub field: &'a Field,
    pub rows: usize,
    pub length: Interval,
    pub range: Interval,
    /// The field's own step and the rest of its block.
    pub steps: &'a [(Place, Step)],
}

/// How many rounds a repeat may have, and how many vertices if it is a graph.
pub type Size = (Interval, usize);

/// Where the values of an input come from. An error is a message for the current step.
pub trait Source {
    /// The field's values, row by row.
    fn values(&mut self, request: Request, state: &mut State) -> Result<Vec<i64>, String>;
    fn kind(&mut self, kinds: &[Kind], state: &mut State) -> Result<usize, String>;
    /// Starts a repeat.
    fn enter(&mut self, repeat: &Repeat, size: Size, state: &mut State) -> Result<(), String>;
    /// Starts the innermost repeat's next round, or ends that repeat.
    fn next_round(&mut self, repeat: &Repeat, done: usize) -> bool;
    /// The ends of the current graph's edge number `index`, as the input numbers them.
    fn edge(&mut self, graph: &Graph, index: usize) -> Result<[i64; 2], String>;

    fn literal(&mut self, _text: &str) -> Result<(), String> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// Whether the source would like another try at a round that has failed `failures` times.
    fn retry(&mut self, _failures: usize) -> bool {
        false
    }
}

/// A broken constraint, and the line of the input that breaks it.
#[derive(Debug)]
pub struct Violation {
    pub line: usize,
    pub error: Error,
}

pub struct Walk<'a, S> {
    syntax: &'a Syntax,
    pub source: S,
    state: State<'a>,
    /// The input in its plain form.
    pub text: Vec<u8>,
    /// How many values have been taken.
    pub work: usize,
    line: usize,
    graph: Option<EdgeCheck<'a>>,
    /// For each sum that is over its limit, the line that took it there.
    excess: Vec<Option<usize>>,
}

impl<'a, S: Source> Walk<'a, S> {
    pub fn new(syntax: &'a Syntax, source: S) -> Self {
        let (sums, values) = (syntax.sums.len(), Values::new(syntax.fields.len()));
        let (collections, met) =
            (Collections::new(&syntax.collections), vec![false; syntax.requirements.len()]);
        let state = State { values, totals: vec![0; sums], collections, met };
        let excess = vec![None; sums];
        Self { syntax, source, state, text: Vec::new(), work: 0, line: 1, graph: None, excess }
    }

    pub fn run(&mut self) -> Result<(), Violation> {
        self.block(&self.syntax.root)
    }

    fn fault(&self, place: Place, message: String) -> Violation {
        Violation { line: self.line, error: place.error(message) }
    }

    fn block(&mut self, block: &'a Block) -> Result<(), Violation> {
        for (position, (place, step)) in block.steps.iter().enumerate() {
            self.state.collections.publish(&mut self.state.values);
            let outcome = match step {
                Step::Rule(rule) => self.rule(rule),
                Step::Literal(text) => self.literal(text),
                Step::EndLine => self.source.end_line().map(|()| self.end_line()),
                Step::Edge => self.edge(),
                Step::Field(id) => self.field(&self.syntax.fields[*id], &block.steps[position..]),
                Step::Repeat(repeat) => Ok(self.repeat(*place, repeat)?),
                Step::Either(kinds) => match self.source.kind(kinds, &mut self.state) {
                    Ok(kind) => Ok(self.block(&kinds[kind].1)?),
                    Err(message) => Err(message),
                },
            };
            let outcome = outcome.and_then(|()| self.check_size());
            outcome.map_err(|message| {
                // A rule on a line of its own speaks of the line before it.
                let is_late = matches!(step, Step::Rule(_)) && self.text.ends_with(b"\n");
                Violation { line: self.line - usize::from(is_late), error: place.error(message) }
            })?;
        }
        for &index in &block.sums {
            let (sum, total) = (&self.syntax.sums[index], mem::take(&mut self.state.totals[index]));
            let limit = sum.limit.evaluate(&self.state.values).low;
            let line = self.excess[index].take().unwrap_or(self.line);
            if total > limit {
                let [total, limit] = [total, limit].map(|value| decimal(value, sum.decimals));
                let message =
                    format!("the sum of {} comes to {total}, more than {limit}", sum.text);
                return Err(Violation { line, error: sum.place.error(message) });
            }
        }
        Ok(())
    }

    fn rule(&mut self, rule: &Rule) -> Result<(), String> {
        match *rule {
            Rule::Empty(collection) => self.state.collections.clear(collection),
            Rule::RemoveOne(collection) => self.state.collections.remove_one(collection)?,
            Rule::Meets(requirement) => self.state.met[requirement] = true,
            Rule::Where(ref conditions) => {
                if let Some(broken) = conditions.iter().find(|it| !it.holds(&self.state.values)) {
                    return Err(format!("this line is against {}", broken.text));
                }
            }
        }
        Ok(())
    }

    /// The text, ready for another token.
    fn token(&mut self) -> &mut Vec<u8> {
        if self.text.last().is_some_and(|&last| last != b'\n') {
            self.text.push(b' ');
        }
        &mut self.text
    }

    fn end_line(&mut self) {
        self.text.push(b'\n');
        self.line += 1;
    }

    /// Counts values before they are made, so that a huge input is refused at once.
    fn spend(&mut self, values: i128) -> Result<(), String> {
        self.work = self.work.saturating_add(usize::try_from(values).unwrap_or(usize::MAX));
        if self.work > MAX_VALUES {
            return Err(format!(
                "the input has more than {MAX_VALUES} values, the most that a spec handles"
            ));
        }
        Ok(())
    }

    /// Whether the input has passed one of the limits on its size.
    pub fn is_too_large(&self) -> bool {
        self.work > MAX_VALUES || self.check_size().is_err()
    }

    fn check_size(&self) -> Result<(), String> {
        if self.text.len() > MAX_MEGABYTES << 20 {
            return Err(format!(
                "the input has more than {MAX_MEGABYTES} MB, the most that a spec handles"
            ));
        }
        Ok(())
    }

    fn literal(&mut self, text: &str) -> Result<(), String> {
        self.spend(text.len() as i128)?;
        self.source.literal(text)?;
        self.token().extend(text.bytes());
        Ok(())
    }

    fn field(&mut self, field: &Field, steps: &[(Place, Step)]) -> Result<(), String> {
        let known = &self.state.values;
        let rows = field.rows.as_ref().map_or(Some(1), |rows| rows.value(known));
        let length = field.length.as_ref().map_or(Some(Interval::point(1)), |it| it.value(known));
        let (rows, length) = rows.zip(length).ok_or(UNDEFINED)?;
        if rows < 0 || length.high < 0 || length.is_empty() {
            return Err(format!("{} has no possible length", field.name));
        }
        // With no values, as in `a[n] in 0..100/n`, it needs no bounds.
        let unused = (rows == 0 || length.high == 0).then_some(Interval::point(0));
        let range = field.range.value(known).or(unused).ok_or(UNDEFINED)?;
        let range = range.at_least(i64::MIN.into()).at_most(i64::MAX.into());
        let length = length.at_least(0);
        self.spend(rows.saturating_mul(length.low.max(1)))?;
        let request = Request { field, rows: rows as usize, length, range, steps };
        let values = self.source.values(request, &mut self.state)?;
        self.state.collections.publish(&mut self.state.values);

        let width = if field.rows.is_some() { length.low } else { values.len() as i128 };
        if !length.contains(width) || rows.saturating_mul(width) != values.len() as i128 {
            return Err(format!("{} has length {width}, not {}", field.name, count_span(length)));
        }
        self.spend(width - length.low)?;
        self.state.values.set(Variable::Length(field.id), Interval::point(width));
        if let Err((index, message)) =
            field.check(&values, range, width as usize, &mut self.state.values)
        {
            self.line += if field.rows.is_some() { index / (width as usize).max(1) } else { 0 };
            return Err(message);
        }
        self.state.collections.apply(field, &values, &self.state.values)?;
        self.add_to_sums(field, &values);
        for row in 0..request.rows {
            self.write(field, &values[row * width as usize..][..width as usize])?;
            if field.rows.is_some() {
                self.end_line();
            }
        }
        Ok(())
    }

    fn add_to_sums(&mut self, field: &Field, values: &[i64]) {
        let State { values: known, totals, .. } = &mut self.state;
        for (index, sum) in self.syntax.sums_after(field) {
            totals[index] = totals[index].saturating_add(sum.added_by(values, known));
            let over = totals[index] > sum.limit.evaluate(known).low;
            self.excess[index] = self.excess[index].or(Some(self.line)).filter(|_| over);
        }
    }

    fn write(&mut self, field: &Field, row: &[i64]) -> Result<(), String> {
        if let (Notation::Letters { alphabet, .. }, [_, ..]) = (&field.notation, row) {
            self.token().extend(row.iter().map(|&value| alphabet[value as usize]));
            return Ok(());
        }
        row.iter().try_for_each(|&value| {
            match field.notation {
                Notation::Number { decimals: 0 } => self.write_integer(value),
                _ => self.token().extend(field.spell(value).bytes()),
            }
            self.check_size()
        })
    }

    fn write_integer(&mut self, value: i64) {
        write!(self.token(), "{value}").expect("a Vec takes any write");
    }

    fn edge(&mut self) -> Result<(), String> {
        let check = self.graph.as_mut().expect("an edge stands only in a graph");
        let ends = self.source.edge(check.graph, check.edges.len())?;
        check.add(ends)?;
        let written = if check.graph.parents { 1 } else { 2 };
        ends[..written].iter().for_each(|&end| self.write_integer(end));
        Ok(())
    }

    fn repeat(&mut self, place: Place, repeat: &'a Repeat) -> Result<(), Violation> {
        let count = repeat.count.value(&self.state.values);
        let count = count.ok_or_else(|| self.fault(place, UNDEFINED.into()))?;
        self.enter(repeat, count).map_err(|message| self.fault(place, message))?;
        let mut seen = HashSet::new();
        let mut done = 0;
        while self.source.next_round(repeat, done) {
            done += 1;
            if done as i128 > count.high {
                let message = format!("this is repeated more than {} times", count.high);
                return Err(self.fault(place, message));
            } else if done as i128 > count.low {
                self.spend(1).map_err(|message| self.fault(place, message))?;
            }
            if let Some(index) = repeat.index {
                self.state.values.set(Variable::Value(index), Interval::point(done as i128));
            }
            self.round(place, repeat, &mut seen)?;
        }
        if (done as i128) < count.low {
            let message = format!("this is repeated {done} times, not {}", count_span(count));
            return Err(self.fault(place, message));
        }
        // These faults are in the rounds as a whole: name their last line.
        let line = (self.line - 1).max(1);
        if let Some(&index) =
            repeat.requires.iter().find(|&&it| !mem::take(&mut self.state.met[it]))
        {
            let Requirement { place, text } = &self.syntax.requirements[index];
            return Err(Violation {
                line,
                error: place.error(format!("no line starts with {text}")),
            });
        }
        if let Some(check) = self.graph.take_if(|_| repeat.graph.is_some()) {
            check.finish().map_err(|message| Violation { line, error: place.error(message) })?;
        }
        Ok(())
    }

    fn enter(&mut self, repeat: &'a Repeat, count: Interval) -> Result<(), String> {
        let mut vertices = 0;
        if let Some(graph) = &repeat.graph {
            let n = graph.vertices.value(&self.state.values).ok_or(UNDEFINED)?;
            if n < 0 {
                return Err(format!("a graph cannot have {n} vertices"));
            }
            self.spend(n)?;
            vertices = n as usize;
            self.graph = Some(EdgeCheck::new(graph, vertices));
        }
        let count = count.at_least(0);
        if count.is_empty() {
            return Err("the count of this repeat is negative, or its range is empty".to_owned());
        }
        self.spend(count.low)?;
        self.source.enter(repeat, (count, vertices), &mut self.state)
    }

    fn round(
        &mut self,
        place: Place,
        repeat: &'a Repeat,
        seen: &mut HashSet<Vec<u8>>,
    ) -> Result<(), Violation> {
        let (start, line, totals) = (self.text.len(), self.line, self.state.totals.clone());
        let (met, mut failures) = (self.state.met.clone(), 0);
        self.state.collections.start_round();
        loop {
            let violation = match self.block(&repeat.body) {
                Ok(()) if !repeat.distinct || seen.insert(self.text[start..].to_vec()) => {
                    return Ok(());
                }
                Ok(()) => Violation { line, error: place.error("the same values came before") },
                Err(violation) => violation,
            };
            failures += 1;
            if !repeat.body.is_plain() || !self.source.retry(failures) {
                return Err(violation);
            }
            self.text.truncate(start);
            self.line = line;
            self.state.totals.clone_from(&totals);
            self.state.met.clone_from(&met);
            self.state.collections.undo_round();
        }
    }
}

fn count_span(count: Interval) -> String {
    if count.is_point() { count.low.to_string() } else { format!("{}..{}", count.low, count.high) }
}

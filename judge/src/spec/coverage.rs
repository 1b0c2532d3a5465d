//! Which of a spec's bounds some inputs reach, and which shapes they have.

use std::collections::{BTreeMap, HashSet};
use std::slice;

use super::expr::{Interval, Values, Variable, decimal};
use super::graph::Components;
use super::read::{self, Entry, Rounds};
use super::syntax::{Block, Field, Notation, Repeat, Step, Syntax};

/// A shorter series has most shapes by chance.
const SHORTEST: usize = 4;
/// A shape counts if it has this part of the size of the largest series.
const LARGE_ENOUGH: i128 = 10;
/// A sum of many terms is at its limit within this part of it.
const NEARLY: i128 = 20;
/// With more letters or words than this, only the first and the last must occur.
const FEW_CHOICES: i128 = 10;

/// The best that any input has done at each feature.
#[derive(Default)]
pub struct Coverage(BTreeMap<(Subject, Feature), Best>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Field(usize),
    Length(usize),
    Sum(usize),
    /// A repeat or an `either`, by its line in the spec.
    Line(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Lowest,
    Highest,
    /// A letter, a word or a kind of line.
    Choice(usize),
    /// A series or a graph of any shape.
    Size,
    Shape(&'static str),
}

struct Best {
    /// The size of a shape. For a bound it is zero, less the distance that is left.
    score: i128,
    /// What would be lacking, in words: all of them, but for a shape.
    text: String,
}

/// What one input has, and some others lack.
#[derive(PartialEq)]
pub struct Gap {
    pub is_shape: bool,
    pub text: String,
}

impl Coverage {
    /// An invalid input adds nothing.
    pub(super) fn add(&mut self, syntax: &Syntax, input: &[u8]) {
        let Ok(reading) = read::read(syntax, input) else { return };
        let (entries, values) = (reading.entries.iter(), Values::new(syntax.fields.len()));
        let (totals, columns) = (vec![0; syntax.sums.len()], BTreeMap::new());
        Survey { syntax, coverage: self, entries, values, totals, columns }.block(&syntax.root);
    }

    pub fn misses_a_bound(&self) -> bool {
        self.0.values().any(|best| best.score < 0)
    }

    /// Only what `other` has can be a gap, so no input is asked for that the spec rules out.
    pub fn gaps(&self, other: &Self) -> Vec<Gap> {
        let gap = |(&(subject, feature), theirs): (&(Subject, Feature), &Best)| {
            let ours = self.0.get(&(subject, feature));
            let text = match feature {
                Feature::Lowest | Feature::Highest => {
                    ours.filter(|ours| ours.score < 0 && theirs.score == 0)?.text.clone()
                }
                Feature::Choice(_) if ours.is_none() => theirs.text.clone(),
                Feature::Choice(_) | Feature::Size => return None,
                Feature::Shape(shape) => {
                    let (name, most) = (&theirs.text, self.0.get(&(subject, Feature::Size))?.score);
                    match ours.map(|ours| ours.score) {
                        None => format!("{name} is never {shape}"),
                        Some(size) if size * LARGE_ENOUGH >= most => return None,
                        Some(size) => {
                            format!("{name} is {shape} only up to size {size}, of {most}")
                        }
                    }
                }
            };
            Some(Gap { is_shape: matches!(feature, Feature::Shape(_)), text })
        };
        other.0.iter().filter_map(gap).collect()
    }

    fn note(&mut self, key: (Subject, Feature), score: i128, text: &dyn Fn() -> String) {
        if self.0.get(&key).is_none_or(|best| score > best.score) {
            self.0.insert(key, Best { score, text: text() });
        }
    }

    /// `seen` spans the values, and `range` those that were allowed.
    fn bounds(
        &mut self,
        subject: Subject,
        name: &str,
        [seen, range]: [Interval; 2],
        decimals: u32,
    ) {
        let ends = [
            (Feature::Lowest, "lower", seen.low, range.low),
            (Feature::Highest, "upper", seen.high, range.high),
        ];
        // A value that had no choice has reached nothing.
        for (feature, end, value, bound) in ends.into_iter().filter(|_| !range.is_point()) {
            self.note((subject, feature), -value.saturating_sub(bound).saturating_abs(), &|| {
                let [value, bound] = [value, bound].map(|it| decimal(it, decimals));
                format!(
                    "{name} is never at its {end} bound: at best {value}, where {bound} is allowed"
                )
            });
        }
    }

    fn shapes(
        &mut self,
        subject: Subject,
        name: &str,
        size: usize,
        shapes: &[(&'static str, bool)],
    ) {
        let present = shapes.iter().filter(|(_, has)| *has).map(|(shape, _)| Feature::Shape(shape));
        for feature in present.chain([Feature::Size]).filter(|_| size >= SHORTEST) {
            self.note((subject, feature), size as i128, &|| name.into());
        }
    }
}

/// Takes the steps of a spec beside the entries of a valid input.
struct Survey<'a> {
    syntax: &'a Syntax,
    coverage: &'a mut Coverage,
    entries: slice::Iter<'a, Entry>,
    values: Values,
    totals: Vec<i128>,
    /// The values that each single field has had in the innermost repeat.
    columns: BTreeMap<usize, Vec<i64>>,
}

impl Survey<'_> {
    fn block(&mut self, block: &Block) {
        for (place, step) in &block.steps {
            let has_entry = matches!(step, Step::Field(_) | Step::Either(_) | Step::Repeat(_));
            match (step, has_entry.then(|| self.entries.next()).flatten()) {
                (Step::Field(id), Some(Entry::Values { values, rows, range, .. })) => {
                    self.field(&self.syntax.fields[*id], values, *rows, *range)
                }
                (Step::Either(kinds), Some(&Entry::Kind(kind))) => {
                    let (key, (word, block)) =
                        ((Subject::Line(place.line), Feature::Choice(kind)), &kinds[kind]);
                    self.coverage.note(key, 0, &|| format!("no line is of the kind `{word}`"));
                    self.block(block);
                }
                (Step::Repeat(repeat), Some(Entry::Rounds(rounds))) => {
                    self.repeat(place.line, repeat, rounds)
                }
                _ => {}
            }
        }
        for &index in &block.sums {
            let (sum, total) = (&self.syntax.sums[index], std::mem::take(&mut self.totals[index]));
            let limit = sum.limit.evaluate(&self.values).low;
            let left = Some(limit.saturating_sub(total)).filter(|&left| left > limit / NEARLY);
            self.coverage.note(
                (Subject::Sum(index), Feature::Highest),
                -left.unwrap_or(0),
                &|| {
                    let [total, limit] = [total, limit].map(|it| decimal(it, sum.decimals));
                    format!("the sum of {} is at best {total}, where {limit} is allowed", sum.text)
                },
            );
        }
    }

    fn field(&mut self, field: &Field, values: &[i64], rows: usize, range: Interval) {
        let (id, name, subject) = (field.id, &field.name, Subject::Field(field.id));
        let length = Interval::point((values.len() / rows.max(1)) as i128);
        if let Some(allowed) = field.length.as_ref().filter(|allowed| allowed.is_open()) {
            let spans = [length, allowed.evaluate(&self.values)];
            self.coverage.bounds(Subject::Length(id), &format!("len({name})"), spans, 0);
        }
        self.values.set(Variable::Length(id), length);
        if let (&[value], None) = (values, &field.length) {
            self.values.set(Variable::Value(id), Interval::point(value.into()));
            self.columns.entry(id).or_default().push(value);
        }
        for (index, sum) in self.syntax.sums_after(field) {
            let added = sum.added_by(values, &mut self.values);
            self.totals[index] = self.totals[index].saturating_add(added);
        }
        let (Some(&low), Some(&high)) = (values.iter().min(), values.iter().max()) else { return };
        if field.names_member() {
            return;
        } else if let Notation::Number { decimals } = field.notation {
            let seen = Interval::new(low.into(), high.into());
            self.coverage.bounds(subject, name, [seen, range], decimals);
        } else {
            let counts = |value: i128| {
                range.len() <= FEW_CHOICES || [range.low, range.high].contains(&value)
            };
            for value in HashSet::<i64>::from_iter(values.iter().copied()) {
                if counts(value.into()) {
                    let text = || format!("{name} never holds `{}`", field.spell(value));
                    self.coverage.note((subject, Feature::Choice(value as usize)), 0, &text);
                }
            }
        }
        let is_free = low < high && field.order.is_none() && field.rows.is_none();
        let is_string = matches!(field.notation, Notation::Letters { .. });
        let shapes = [
            ("all equal", low == high),
            ("ascending", is_free && !is_string && values.is_sorted()),
            ("descending", is_free && !is_string && values.iter().rev().is_sorted()),
            (
                "a palindrome",
                is_string && field.rows.is_none() && values.iter().eq(values.iter().rev()),
            ),
        ];
        self.coverage.shapes(subject, name, values.len(), &shapes);
    }

    fn repeat(&mut self, line: usize, repeat: &Repeat, rounds: &Rounds) {
        let (subject, count) = (Subject::Line(line), rounds.starts.len() - 1);
        if repeat.count.is_open() {
            let spans = [Interval::point(count as i128), repeat.count.evaluate(&self.values)];
            self.coverage.bounds(subject, &format!("the repeat of line {line}"), spans, 0);
        }
        if repeat.graph.is_some() {
            let name = format!("the graph of line {line}");
            self.coverage.shapes(subject, &name, rounds.vertices, &graph_shapes(rounds));
        }
        self.columns.clear();
        for round in 1..=count {
            if let Some(index) = repeat.index {
                self.values.set(Variable::Value(index), Interval::point(round as i128));
            }
            self.block(&repeat.body);
        }
        // Only the rounds of a list are a series. Those of more lines are tests.
        let lines = repeat.body.steps.iter().filter(|(_, step)| matches!(step, Step::EndLine));
        let is_list = lines.count() == 1 && repeat.body.is_plain();
        for (id, column) in std::mem::take(&mut self.columns).into_iter().filter(|_| is_list) {
            let shapes = [("all equal", column.iter().all(|value| *value == column[0]))];
            let name = &self.syntax.fields[id].name;
            self.coverage.shapes(Subject::Field(id), name, column.len(), &shapes);
        }
    }
}

fn graph_shapes(&Rounds { vertices, ref edges, .. }: &Rounds) -> [(&'static str, bool); 5] {
    let (mut degrees, mut components) = (vec![0; vertices], Components::new(vertices));
    edges.iter().flat_map(|&(u, v)| [u, v]).for_each(|end| degrees[end] += 1);
    let is_connected =
        edges.iter().filter(|&&(u, v)| components.join(u, v)).count() + 1 >= vertices;
    let (is_tree, widest) =
        (is_connected && edges.len() + 1 == vertices, degrees.into_iter().max());
    [
        ("a path", is_tree && widest <= Some(2)),
        ("a star", is_tree && widest == Some(edges.len())),
        ("disconnected", !is_connected),
        ("one with a loop", edges.iter().any(|(u, v)| u == v)),
        ("one with a repeated edge", HashSet::<_>::from_iter(edges).len() < edges.len()),
    ]
}

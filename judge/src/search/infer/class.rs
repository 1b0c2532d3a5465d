//! Infers a spec for a LeetCode class: the lines from its signature, and the bounds from its cases.

use std::collections::BTreeSet;

use super::description::{one_of, quoted};
use crate::model::{Calls, Element, Method, Parameter, Signature, Type, Value};
use crate::spec::Spec;
use crate::spec::arguments::{SPACE, has_rows, in_order, is_single};

/// Long enough for most bugs, and short enough for a brute force.
const LONGEST: usize = 50;
/// So many values must be in order before that is taken for a rule.
const EVIDENCE: usize = 6;

/// The text of a spec. Unless it `guesses_rules`, no argument depends on another, and none is sorted.
pub fn spec_of(
    signature: &Signature,
    samples: &[Calls<'_>],
    guesses_rules: bool,
) -> Option<String> {
    let mut text = String::new();
    let lines_of = |method: &Method, indent: &str| {
        let calls = samples.iter().flat_map(|sample| &sample.list);
        let calls = Vec::from_iter(calls.filter(|call| std::ptr::eq(call.method, method)));
        let seen = |index: usize| calls.iter().map(|call| &call.arguments[index]).collect();
        let all = method
            .parameters
            .iter()
            .enumerate()
            .map(|(index, it)| Argument::new(it, index, seen(index)));
        let all = Vec::from_iter(all);
        let (mut singles, mut lines) = (String::new(), String::new());
        for (index, argument) in all.iter().enumerate() {
            let may_depend = guesses_rules && indent.is_empty();
            let own =
                argument.lines(if may_depend { &all[..index] } else { &[] }, guesses_rules)?;
            match is_single(argument.kind) && !indent.is_empty() {
                true => singles += &format!(", {own}"),
                false => lines.extend(own.lines().map(|line| format!("{indent}{line}\n"))),
            }
        }
        Some((singles, lines, !calls.is_empty()))
    };
    text += &lines_of(signature.all_methods().next()?, "")?.1;
    if signature.constructor.is_some() {
        let longest = samples.iter().map(|it| it.list.len()).fold(LONGEST, usize::max);
        text += &format!("repeat 1..{longest}:\n");
        let mut keyword = "either";
        for method in &signature.methods {
            // A method that no case calls may be a helper.
            let (singles, lines, is_called) = lines_of(method, "        ")?;
            if is_called || samples.is_empty() {
                text += &format!("    {keyword} \"{}\"{singles}\n{lines}", method.name);
                keyword = "or";
            }
        }
        if !text.contains("\n    or \"") {
            text = text.replace("    either ", "    ").replace("\n        ", "\n    ");
        }
    }
    Some(text)
}

struct Argument<'a> {
    name: String,
    kind: Type,
    /// Its value in each call.
    seen: Vec<&'a Value>,
}

impl<'a> Argument<'a> {
    fn new(parameter: &Parameter, index: usize, seen: Vec<&'a Value>) -> Self {
        // A word of the spec's own language cannot be a name.
        let is_usable = Spec::parse("", &format!("{} in 1..2", parameter.name)).is_ok();
        let name = if is_usable {
            parameter.name.clone()
        } else {
            format!(
                "{}{}",
                if parameter.name.is_empty() { "x" } else { &parameter.name },
                index + 1
            )
        };
        Self { name, kind: parameter.kind, seen }
    }

    /// `None` if a spec cannot describe it.
    fn lines(&self, earlier: &[Self], guesses_rules: bool) -> Option<String> {
        let Self { name, kind, seen } = self;
        if kind.depth + usize::from(kind.is_node()) > 2 || kind.element == Element::Any {
            return None;
        } else if is_single(*kind) {
            let range = self.as_length(earlier).map(|range| format!("{name} in {range}"));
            return Some(range.unwrap_or_else(|| field(name, *kind, seen, earlier)));
        } else if !has_rows(*kind) {
            let length = self.same_length(earlier).unwrap_or_else(|| lengths(seen));
            return Some(self.row(name, &length, seen, earlier, guesses_rules));
        }
        let (rows, count) = (items(seen), format!("{name}_count"));
        let counts =
            self.same_length(earlier).map_or_else(|| lengths(seen), |it| format!("{it}..{it}"));
        let widths = BTreeSet::from_iter(rows.iter().map(|row| row.items().len()));
        let is_grid = |table: &&Value| {
            table.items().windows(2).all(|it| it[0].items().len() == it[1].items().len())
        };
        let graph = self.as_graph(earlier, &count);
        if graph.is_some() && widths.len() == 1 && matches!(widths.first(), Some(2..=3)) {
            return graph;
        }
        let (mut head, mut width) = (format!("{count} in {counts}"), lengths(&rows));
        match widths.first() {
            _ if kind.depth == 1 && !kind.is_node() => {
                return Some(format!(
                    "{head}\nrepeat {count}: {}",
                    field(name, *kind, &rows, earlier)
                ));
            }
            _ if kind.is_node() || !seen.iter().all(is_grid) => {}
            Some(only @ 2..=4) if widths.len() == 1 && kind.element != Element::Char => {
                width = only.to_string()
            }
            _ if seen
                .iter()
                .all(|it| it.items().iter().all(|row| row.items().len() == it.items().len()))
                && seen.len() > 1 =>
            {
                width = count.clone()
            }
            _ => {
                head += &format!(", {name}_width in {width}");
                width = format!("{name}_width");
            }
        }
        let row = self.row(name, &width, &rows, earlier, guesses_rules).replace('\n', "\n    ");
        Some(format!("{head}\nrepeat {count}:\n    {row}"))
    }

    /// The line of an array or a list, or the two lines of a tree.
    fn row(
        &self,
        name: &str,
        length: &str,
        seen: &[&Value],
        earlier: &[Self],
        guesses_rules: bool,
    ) -> String {
        let is_tree = self.kind.element == Element::TreeNode;
        let rows = Vec::from_iter(seen.iter().map(|row| match is_tree {
            true => in_order(row.items()).into_iter().map(|(value, _)| value).collect(),
            false => row.items().to_vec(),
        }));
        let all = Vec::from_iter(rows.iter().flatten());
        let mut text = match self.kind.element {
            // An array of letters is written as a string is.
            Element::Char => format!("{name}[{length}] of {}", letters(&all)),
            Element::String => format!("{name}[{length}] {}", choices(&all)),
            _ => field(&format!("{name}[{length}]"), self.kind, &all, earlier),
        };
        let pairs = || rows.iter().flat_map(|row| row.windows(2));
        if guesses_rules
            && matches!(all.first(), Some(Value::Integer(_)))
            && pairs().count() >= EVIDENCE
            && pairs().all(|it| it[0] <= it[1])
        {
            text += if pairs().all(|it| it[0] < it[1]) { " sorted distinct" } else { " sorted" };
        }
        if is_tree {
            text + &format!("\n{name}_depths[len({name})] in 0..len({name})")
        } else {
            text
        }
    }

    /// How a spec names its length.
    fn length_name(&self) -> Option<String> {
        match self.kind {
            kind if has_rows(kind) => Some(format!("{}_count", self.name)),
            kind if is_single(kind) && kind.element != Element::String => None,
            _ => Some(format!("len({})", self.name)),
        }
    }

    /// Whether `holds` of each of its values and that of `other` in the same call.
    fn always(&self, other: &Self, holds: impl Fn(&Value, &Value) -> bool) -> bool {
        !self.seen.is_empty()
            && self.seen.iter().zip(&other.seen).all(|(own, other)| holds(own, other))
    }

    fn same_length(&self, earlier: &[Self]) -> Option<String> {
        earlier.iter().find_map(|other| {
            // Short ones are often as long by chance.
            let is_same = self.seen.iter().any(|own| length(own) > 2)
                && self.always(other, |own, other| length(own) == length(other));
            is_same.then(|| other.length_name().unwrap_or(other.name.clone()))
        })
    }

    /// The range of a number that is the length of an earlier argument, or a `k` that is within it.
    fn as_length(&self, earlier: &[Self]) -> Option<String> {
        let mut others =
            earlier.iter().filter(|_| matches!(self.seen.first(), Some(Value::Integer(_))));
        others.find_map(|other| {
            let name = other.length_name()?;
            let is_within = |own: &Value, other: &Value| (1..=length(other)).contains(&length(own));
            match self.name.as_str() {
                "n" | "m" if self.always(other, |own, other| length(own) == length(other)) => {
                    Some(format!("{name}..{name}"))
                }
                "k" | "n" if self.always(other, is_within) => Some(format!("1..{name}")),
                _ => None,
            }
        })
    }

    /// Edges between the vertices that an earlier argument counts.
    fn as_graph(&self, earlier: &[Self], count: &str) -> Option<String> {
        let edges = items(&self.seen);
        let ends = Vec::from_iter(edges.iter().flat_map(|edge| edge.items().iter().take(2)));
        let vertices = earlier.iter().find(|it| {
            it.is_count()
                && self.always(it, |table, n| {
                    table
                        .items()
                        .iter()
                        .flat_map(|edge| edge.items().iter().take(2))
                        .all(|end| (0..=length(n)).contains(&length(end)))
                })
        });
        let (n, name) = (&vertices.filter(|_| self.is_edges())?.name, &self.name);
        let from = if ends.contains(&&Value::Integer(0)) { " from 0" } else { "" };
        let weights = Vec::from_iter(edges.iter().filter_map(|edge| edge.items().get(2)));
        let weight = (!weights.is_empty())
            .then(|| format!(", {}", field(&format!("{name}_weight"), self.kind, &weights, &[])));
        let weight = weight.unwrap_or_default();
        Some(match self.always(vertices?, |table, n| length(table) == length(n) - 1) {
            true => format!("{count} in {n}-1..{n}-1\ntree({n}){from}{weight}"),
            false => format!(
                "{count} in {}\ngraph({n}, {count}) simple directed{from}{weight}",
                lengths(&self.seen)
            ),
        })
    }

    fn is_edges(&self) -> bool {
        ["edge", "road", "connection", "prerequisite", "flight", "relation", "times"]
            .iter()
            .any(|it| self.name.to_lowercase().contains(it))
    }

    /// Whether it looks like a number of things that later arguments refer to.
    fn is_count(&self) -> bool {
        is_single(self.kind)
            && self.length_name().is_none()
            && (self.name == "n"
                || self.name.starts_with("num") && self.name.contains(char::is_uppercase))
    }
}

fn items<'a>(arrays: &[&'a Value]) -> Vec<&'a Value> {
    arrays.iter().flat_map(|array| array.items()).collect()
}

/// Of an array or a string. That of a number is the number.
fn length(value: &Value) -> i64 {
    match value {
        Value::Integer(number) => *number,
        Value::String(text) => text.len() as i64,
        _ => value.items().iter().filter(|item| **item != Value::Null).count() as i64,
    }
}

fn lengths(seen: &[&Value]) -> String {
    let all = || seen.iter().map(|value| length(value));
    format!("{}..{}", all().min().map_or(1, |it| it.min(2)), all().fold(LONGEST as i64, i64::max))
}

/// A single value, or an array if the name has a length.
fn field(name: &str, kind: Type, seen: &[&Value], earlier: &[Argument<'_>]) -> String {
    let numbers = seen.iter().filter_map(|value| match value {
        Value::Integer(number) => Some(i128::from(*number)),
        Value::Double(number) => Some((number.abs().ceil() * number.signum()) as i128),
        _ => None,
    });
    let (least, most) =
        (numbers.clone().min().unwrap_or(0), numbers.map(i128::abs).max().unwrap_or(100));
    let is_bits = most <= 1 && seen.len() >= EVIDENCE;
    let most = if is_bits { most } else { most.clamp(9, i64::MAX.into()) };
    let low = if least < 0 {
        least.min(-most)
    } else {
        i128::from(least > 0 && kind.element != Element::Double)
    };
    let is_vertex = |count: &&Argument<'_>| {
        let largest = count.seen.iter().map(|it| length(it)).max().unwrap_or(0);
        count.is_count() && least >= 0 && seen.iter().all(|it| length(it) <= largest)
    };
    match (kind.element, earlier.iter().find(is_vertex)) {
        (Element::Boolean, _) => format!("{name} in \"true\" or \"false\""),
        (Element::Char, _) => format!("{name} of {}", letters(seen)),
        (Element::String, _) => format!("{name}[{}] of {}", lengths(seen), letters(seen)),
        (Element::Double, _) => format!("{name} in {low}..{most} decimals 5"),
        (_, Some(count)) if least == 0 => format!("{name} in 0..{}-1", count.name),
        (_, Some(count)) => format!("{name} in 1..{}", count.name),
        _ => format!("{name} in {low}..{most}"),
    }
}

fn texts(seen: &[&Value]) -> BTreeSet<String> {
    let text = |value: &&Value| {
        if let Value::String(text) = value { Some(text.replace(' ', SPACE)) } else { None }
    };
    seen.iter().filter_map(text).collect()
}

/// Those of the cases. A dash comes last, where it is no range.
fn letters(seen: &[&Value]) -> String {
    let mut letters =
        Vec::from_iter(BTreeSet::from_iter(texts(seen).iter().flat_map(|it| it.chars())));
    letters.sort_by_key(|&letter| letter == '-');
    quoted(&if letters.is_empty() { "abc".into() } else { String::from_iter(letters) })
}

fn choices(seen: &[&Value]) -> String {
    let words =
        Some(texts(seen)).filter(|it| !it.is_empty()).unwrap_or(["a".into(), "b".into()].into());
    one_of(words)
}

//! Writes the lines of a spec, each with its guesses in a comment.

use std::collections::BTreeSet;
use std::ops::Range;

use super::description::{Description, Guess, quoted, round_up};
use super::evidence::{Evidence, FieldEvidence};
use super::layout::{Count, Item, number};
use super::statement::Property;
use super::{graphs, numbers, strings};

#[derive(Clone, Default)]
pub struct Line {
    depth: usize,
    text: String,
    pub guesses: Vec<Guess>,
}

pub fn lines(evidence: &Evidence<'_>) -> Vec<Line> {
    let mut writer = Writer { evidence, scope: Vec::new(), lines: Vec::new() };
    writer.items(&evidence.layout.items, 0);
    writer.lines
}

pub fn text(lines: &[Line]) -> String {
    let code = |line: &Line| format!("{}{}", "    ".repeat(line.depth), line.text);
    let width = lines.iter().map(|line| code(line).len()).filter(|&it| it < 50).max().unwrap_or(0);
    let full = |line: &Line| match Vec::from_iter(line.guesses.iter().map(|it| &*it.text)) {
        guesses if guesses.is_empty() => code(line) + "\n",
        guesses => format!("{:width$}  # guess: {}\n", code(line), guesses.join(", ")),
    };
    lines.iter().map(full).collect()
}

struct Writer<'a> {
    evidence: &'a Evidence<'a>,
    scope: Vec<usize>,
    lines: Vec<Line>,
}

impl Writer<'_> {
    fn field(&self, id: usize) -> FieldEvidence<'_> {
        FieldEvidence { all: self.evidence, id, scope: &self.scope, is_column: false }
    }

    fn items(&mut self, items: &[Item], depth: usize) {
        let outside = self.scope.len();
        for item in items {
            match item {
                Item::Line(fields) => {
                    let line =
                        self.parents(fields).unwrap_or_else(|| self.line(None, fields.clone()));
                    self.lines.push(Line { depth, ..line });
                }
                Item::Either(kinds) => {
                    for (index, (key, fields)) in kinds.iter().enumerate() {
                        let (word, outside) =
                            (if index == 0 { "either" } else { "or" }, self.scope.len());
                        let key = number(key).map_or_else(|| quoted(key), |_| key.clone());
                        let line = self.line(Some(format!("{word} {key}")), fields.clone());
                        self.lines.push(Line { depth, ..line });
                        self.scope.truncate(outside);
                    }
                }
                Item::Repeat(count, body) => self.repeat(count, body, depth),
            }
        }
        self.scope.truncate(outside);
    }

    fn repeat(&mut self, count: &Count, body: &[Item], depth: usize) {
        let rounds = count.formula().map_or("1..20".into(), |it| it.text(self.evidence.names));
        let outside = self.scope.len();
        if let [Item::Line(fields)] = body {
            let line = self.graph(count, fields).or_else(|| self.grid(count, fields));
            let line = line.or_else(|| self.column(count, fields));
            let line = line.unwrap_or_else(|| {
                let distinct = if self.are_distinct(fields) { " distinct" } else { "" };
                let line = self.line(None, fields.clone());
                Line { text: format!("repeat {rounds}{distinct}: {}", line.text), ..line }
            });
            self.lines.push(Line { depth, ..line });
        } else {
            self.lines.push(Line { depth, text: format!("repeat {rounds}:"), guesses: Vec::new() });
            self.items(body, depth + 1);
        }
        self.scope.truncate(outside);
        if let Count::Until(last) = count
            && !last.is_empty()
        {
            let text = quoted(&last.join(" "));
            self.lines.push(Line { depth, text, guesses: Vec::new() });
        }
    }

    fn describe(&self, id: usize) -> Description {
        let field = self.field(id);
        let describe =
            if self.evidence.is_number(id) { numbers::describe } else { strings::describe };
        let mut description = describe(field);
        match &self.evidence.layout.fields[id].length {
            Some(Count::Stated(length)) => {
                description.length = Some(length.text(self.evidence.names))
            }
            Some(Count::Until(_)) => {
                let lengths = BTreeSet::from_iter(field.seen().iter().map(|it| it.tokens.len()));
                let low = lengths.first().map_or(1, |&least| least.min(1));
                let high = round_up(lengths.last().map_or(1.0, |&most| most as f64));
                description.length = Some(format!("{low}..{high}"));
                description
                    .guesses
                    .push(format!("{} has any length", self.evidence.names[id]).into());
            }
            None => {}
        }
        description
    }

    /// Neighbours that have the same description share it: `l, r in 1..n`.
    fn line(&mut self, start: Option<String>, fields: Range<usize>) -> Line {
        let (mut parts, mut guesses) = (Vec::from_iter(start), Vec::new());
        let mut before: Option<String> = None;
        for id in fields {
            let (mut description, name) = (self.describe(id), &self.evidence.names[id]);
            if let Some(Count::Stated(length)) = &self.evidence.layout.fields[id].length
                && description.values.starts_with("in")
                && description.values.split(' ').count() == 2
                && let Some(first) = self.field(id).first_element()
            {
                parts.push(first.to_string());
                description.length = Some(length.clone().plus(-1.0).text(self.evidence.names));
            }
            let is_plain = description.length.is_none() && description.conditions.is_empty();
            let values = Some(description.values.clone()).filter(|_| is_plain);
            if values.is_some() && before == values {
                parts.pop();
                parts.push(self.evidence.names[id - 1].clone());
            }
            parts.push(description.text(name));
            guesses.extend(description.guesses);
            before = values;
            self.scope.push(id);
        }
        let text = if parts.is_empty() { "\"\"".into() } else { parts.join(", ") };
        Line { depth: 0, text, guesses }
    }

    fn parents(&self, fields: &Range<usize>) -> Option<Line> {
        let [field] = &self.evidence.layout.fields[fields.clone()] else { return None };
        let length = field.length.as_ref()?.formula()?;
        let (text, is_guess) = graphs::parents(self.field(fields.start), length)?;
        let guess = is_guess.then(|| Guess::from("the numbers are parents in a tree".to_owned()));
        Some(Line { depth: 0, text, guesses: Vec::from_iter(guess) })
    }

    fn graph(&mut self, count: &Count, fields: &Range<usize>) -> Option<Line> {
        let (u, scope) = (fields.start, [&self.scope[..], &[fields.start]].concat());
        let v = FieldEvidence { scope: &scope, ..self.field(fields.clone().nth(1)?) };
        let (text, is_guess) = graphs::describe([self.field(u), v], count.formula()?)?;
        let guess = is_guess.then(|| format!("the pairs are a {text}").into());
        let mut line = self.line(Some(text), u + 2..fields.end);
        line.guesses.splice(..0, guess);
        Some(line)
    }

    /// A map, which only a grid can give one start and one goal.
    fn grid(&self, count: &Count, fields: &Range<usize>) -> Option<Line> {
        let (id, names) =
            (fields.clone().next().filter(|_| fields.len() == 1)?, self.evidence.names);
        let mut description = self.describe(id);
        let width = description.length.take().filter(|it| !it.contains(".."))?;
        let once = strings::single_letters(self.field(id), &description);
        if once.is_empty() || !description.values.starts_with("of") {
            return None;
        }
        description.length = Some(format!("{}][{width}", count.formula()?.text(names)));
        description.values += &format!(" once \"{once}\"");
        description.guesses.push(format!("each of {once} stands once").into());
        Some(Line { depth: 0, text: description.text(&names[id]), guesses: description.guesses })
    }

    /// Numbers that stand below each other, if they have an order or are distinct.
    fn column(&self, count: &Count, fields: &Range<usize>) -> Option<Line> {
        let (id, names) =
            (fields.clone().next().filter(|_| fields.len() == 1)?, self.evidence.names);
        let (field, rows) = (self.field(id), count.formula()?.text(names));
        if field.is_array() || !self.evidence.is_number(id) {
            return None;
        }
        let column = numbers::describe(FieldEvidence { is_column: true, ..field });
        let column = Description { length: Some(format!("{rows}][1")), ..column };
        (column.values != self.describe(id).values).then(|| Line {
            depth: 0,
            text: column.text(&names[id]),
            guesses: column.guesses,
        })
    }

    /// Whether the statement says that no two of these lines are alike.
    fn are_distinct(&self, fields: &Range<usize>) -> bool {
        let seen = &self.evidence.seen[fields.clone()];
        let Some(first) = seen.first() else { return false };
        let line =
            |at: usize| (first[at].series, Vec::from_iter(seen.iter().map(|it| it[at].tokens)));
        let field = self.field(fields.start);
        BTreeSet::from_iter((0..first.len()).map(line)).len() == first.len()
            && !field.is_array()
            && ([Property::Distinct, Property::Simple].into_iter().any(|it| field.is_said(it))
                || field.stated().is_distinct)
    }
}

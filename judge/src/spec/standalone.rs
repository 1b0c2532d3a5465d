//! Writes a spec as a validator in Python, for a system that does not have the judge.

use std::fmt::Write;

use super::expr::{Bounds, Expr, Operator, Variable};
use super::syntax::{Action, Block, Condition, Field, Notation, Order, Repeat, Rule, Step, Syntax};

/// It exits with 42 on a valid input. If it `is_strict`, it forgives no spacing.
pub fn validator(syntax: &Syntax, source: &str, is_strict: bool) -> String {
    let mut writer = Writer { syntax, text: String::new(), depth: 1 };
    writer.block(&syntax.root);
    let quoted = String::from_iter(
        source.lines().map(|line| format!("#     {}\n", line.replace(char::is_control, " "))),
    );
    let (runtime, steps) = (include_str!("validator.py.in"), writer.text);
    format!(
        "#!/usr/bin/env python3\n# Written by `judge export` from this input.spec:\n#\n{quoted}\n{runtime}\n\n\
         def validate(text: Input) -> None:\n{steps}\n\nmain(validate, is_strict={})\n",
        truth(is_strict)
    )
}

struct Writer<'a> {
    syntax: &'a Syntax,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, code: &str) {
        _ = writeln!(self.text, "{}{code}", "    ".repeat(self.depth));
    }

    fn nested(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn block(&mut self, block: &Block) {
        block.sums.iter().for_each(|index| self.line(&format!("sum{index} = 0")));
        for (_, step) in &block.steps {
            match step {
                Step::Literal(text) => self.line(&format!("text.literal({})", string(text))),
                Step::EndLine => self.line("text.end_line()"),
                Step::Edge => self.line("graph.read_edge(text)"),
                Step::Field(id) => self.field(&self.syntax.fields[*id]),
                Step::Repeat(repeat) => self.repeat(repeat),
                Step::Rule(rule) => self.rule(rule),
                Step::Either(kinds) => {
                    for (index, (key, kind)) in kinds.iter().enumerate() {
                        let keyword = if index == 0 { "if" } else { "elif" };
                        self.nested(&format!("{keyword} text.peek() == {}:", string(key)), |it| {
                            it.block(kind)
                        });
                    }
                    self.nested("else:", |it| {
                        it.line("need(False, \"this kind of line is unknown\")")
                    });
                }
            }
        }
        for &index in &block.sums {
            let sum = &self.syntax.sums[index];
            let check = format!("sum{index} <= {}", self.expr(&sum.limit));
            self.need(&check, &format!("the sum of {} is too large", sum.text));
        }
    }

    fn rule(&mut self, rule: &Rule) {
        match rule {
            Rule::Empty(index) => {
                let is_set = truth(self.syntax.collections[*index].is_set);
                self.line(&format!("members{index} = Members(is_set={is_set})"));
            }
            Rule::RemoveOne(index) => self.line(&format!("members{index}.remove_any()")),
            Rule::Where(conditions) => conditions.iter().for_each(|it| self.condition(it)),
            Rule::Meets(index) => self.line(&format!("met{index} = True")),
        }
    }

    fn field(&mut self, field: &Field) {
        let (id, name) = (field.id, string(&field.name));
        let kind = match &field.notation {
            Notation::Number { decimals } => format!("decimals={decimals}"),
            Notation::Words(words) => format!("words={}", serde_json::json!(words)),
            Notation::Letters { alphabet, .. } => {
                format!(
                    "letters={}, once={}",
                    string(&String::from_utf8_lossy(alphabet)),
                    field.once().len()
                )
            }
        };
        let length = field.length.as_ref().map_or("(1, 1)".into(), |it| self.bounds(it));
        let rows = field.rows.as_ref().map_or("None".into(), |it| self.expr(it));
        let (value, width) =
            (self.variable(Variable::Value(id)), self.variable(Variable::Length(id)));
        self.line(&format!(
            "values, {width} = text.field({name}, {}, {length}, {rows}, {kind})",
            self.bounds(&field.range)
        ));
        if let Some(order) = field.order {
            let check =
                format!("values == sorted(values, reverse={})", truth(order == Order::Descending));
            self.need(&check, &format!("{} is out of order", field.name));
        }
        if field.distinct {
            self.need(
                "len(set(values)) == len(values)",
                &format!("{} has a value twice", field.name),
            );
        }
        let is_single = field.length.is_none() && field.rows.is_none();
        if is_single {
            self.line(&format!("{value} = values[0]"));
        }
        let each = format!("for {value} in values:");
        for condition in &field.conditions {
            match condition.each && !is_single {
                true => self.nested(&each, |it| it.condition(condition)),
                false => self.condition(condition),
            }
        }
        if let Some(membership) = field.membership.filter(|it| it.is_last) {
            let earlier =
                (id - membership.earlier..id).map(|it| self.variable(Variable::Value(it)) + ", ");
            let (earlier, index) = (String::from_iter(earlier), membership.collection);
            let action = match membership.action {
                Action::Add => "add",
                Action::Remove => "remove",
                Action::Find => "find",
            };
            match field.notation {
                Notation::Letters { .. } => {
                    self.line(&format!("members{index}.{action}(({earlier}*values,))"))
                }
                _ => self.nested(&each, |it| {
                    it.line(&format!("members{index}.{action}(({earlier}{value},))"))
                }),
            }
        }
        for (index, sum) in self.syntax.sums_after(field) {
            let add = format!("sum{index} += {}", self.expr(&sum.term));
            if sum.each { self.nested(&each, |it| it.line(&add)) } else { self.line(&add) }
        }
    }

    fn repeat(&mut self, repeat: &Repeat) {
        if let Some(graph) = &repeat.graph {
            let kinds = [
                ("simple", graph.simple),
                ("connected", graph.connected),
                ("acyclic", graph.acyclic),
                ("directed", graph.directed),
                ("sorted", graph.sorted),
                ("parents", graph.parents),
            ];
            let kinds = Vec::from_iter(kinds.iter().filter(|it| it.1).map(|it| it.0));
            self.line(&format!(
                "graph = Graph({}, {}, {})",
                self.expr(&graph.vertices),
                graph.first,
                serde_json::json!(kinds)
            ));
        }
        repeat.requires.iter().for_each(|index| self.line(&format!("met{index} = False")));
        let index = repeat.index.map_or("_".into(), |id| self.variable(Variable::Value(id)));
        let (count, until) = (self.bounds(&repeat.count), serde_json::json!(repeat.until));
        let head = format!(
            "for {index} in text.rounds({count}, {until}, distinct={}):",
            truth(repeat.distinct)
        );
        self.nested(&head, |it| it.block(&repeat.body));
        for &index in &repeat.requires {
            self.need(
                &format!("met{index}"),
                &format!("no line starts with {}", self.syntax.requirements[index].text),
            );
        }
        if repeat.graph.is_some() {
            self.line("graph.finish()");
        }
    }

    fn condition(&mut self, condition: &Condition) {
        let sign = match condition.signs {
            [true, false, false] => "<",
            [true, true, false] => "<=",
            [false, true, false] => "==",
            [true, false, true] => "!=",
            [false, true, true] => ">=",
            _ => ">",
        };
        self.need(
            &format!("{} {sign} 0", self.expr(&condition.difference)),
            &format!("against {}", condition.text),
        );
    }

    fn need(&mut self, check: &str, fault: &str) {
        self.line(&format!("need({check}, {})", string(fault)));
    }

    fn bounds(&self, Bounds { low, high }: &Bounds) -> String {
        format!("({}, {})", self.expr(low), self.expr(high))
    }

    fn expr(&self, expr: &Expr) -> String {
        let (operator, sides) = match expr {
            Expr::Constant(value) if *value < 0 => return format!("({value})"),
            Expr::Constant(value) => return value.to_string(),
            Expr::Variable(variable) => return self.variable(*variable),
            Expr::Binary(operator, sides) => (operator, sides),
        };
        let (a, b) = (self.expr(&sides.0), self.expr(&sides.1));
        match operator {
            Operator::Add => format!("({a} + {b})"),
            Operator::Subtract => format!("({a} - {b})"),
            Operator::Multiply => format!("({a} * {b})"),
            Operator::Divide => format!("({a} // {b})"),
            Operator::Remainder => format!("({a} % {b})"),
            Operator::Power => format!("power({a}, {b})"),
            Operator::Min => format!("min({a}, {b})"),
            Operator::Max => format!("max({a}, {b})"),
        }
    }

    /// The number keeps it apart from Python's words, and from another field of the same name.
    fn variable(&self, variable: Variable) -> String {
        let id = variable.field();
        let name = self.syntax.fields[id].name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        match (variable, self.syntax.collections.iter().position(|it| it.field == id)) {
            (_, Some(index)) => format!("members{index}.size"),
            (Variable::Value(_), _) => format!("{name}_{id}"),
            (Variable::Length(_), _) => format!("len_{name}_{id}"),
        }
    }
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn truth(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

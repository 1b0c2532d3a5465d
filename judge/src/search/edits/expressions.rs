//! Edits of operators, operands and arguments. An expression is split at its weakest operator.

use std::ops::Range;

use super::editor::Editor;
use super::names::{self, Names};
use super::precedence::Strength::{self, *};
use super::precedence::weakest;
use crate::search::code::{Dialect, Kind, Role, Site};

/// Operators that may stand for each other, and how likely that is.
const EXCHANGES: [(f64, &str); 18] = [
    (1.0, "< <="),
    (1.0, "> >="),
    (0.5, "< >"),
    (0.5, "<= >="),
    (0.5, "== !="),
    (0.4, "== <= >="),
    (0.2, "< <= > >= == !="),
    (0.7, "&& ||"),
    (0.7, "and or"),
    (0.5, "+ -"),
    (0.3, "/ % //"),
    (0.1, "+ - * / // %"),
    (0.4, "= +="),
    (0.4, "+= -="),
    (0.1, "= += -= *= /= |= ^="),
    (0.3, "| ^ &"),
    (0.1, "<< >>"),
    (0.4, "++ --"),
];

pub fn edit(editor: &mut Editor<'_>, names: &Names<'_>, site: &Site) {
    let (tokens, mut range) = (&editor.code.tokens, site.tokens.clone());
    range.end -= usize::from(&tokens[range.end - 1] == ";");
    let is_returned = &tokens[range.start] == "return";
    range.start += usize::from(is_returned);
    let is_number = is_returned || matches!(site.role, Role::Value | Role::Constant);
    Expression { editor, names, role: site.role }.edit(range, List, is_number);
}

struct Expression<'a, 'b> {
    editor: &'a mut Editor<'b>,
    names: &'a Names<'a>,
    role: Role,
}

impl Expression<'_, '_> {
    /// `outer` is the operator beside it. `is_number` tells that it may be off by one as a whole.
    fn edit(&mut self, range: Range<usize>, outer: Strength, is_number: bool) {
        if range.is_empty() {
            return;
        }
        let (strength, at) = weakest(&self.names.code.tokens, range.clone());
        if strength == Closure {
            return self.edit(at + 1..range.end, List, false);
        }
        if is_number && strength >= Sum {
            self.value(range.clone(), outer, strength);
        }
        if strength == Operand {
            return self.operand(range);
        }
        let (left, right) = (range.start..at, at + 1..range.end);
        self.operator(at, strength);
        if !right.is_empty() {
            self.pair(left.clone(), right.clone(), strength);
        }
        let tokens = &self.editor.code.tokens;
        let (is_left_number, is_right_number) = match strength {
            Or | And | Sum => (false, false),
            Assignment => (false, true),
            List => (is_number, is_number),
            Choice => (&tokens[at] != "?" && is_number, is_number),
            _ => (true, !tokens.is(range.start, "cin")),
        };
        self.edit(left, strength, is_left_number);
        self.edit(right, strength, is_right_number);
    }

    fn operator(&mut self, at: usize, strength: Strength) {
        let (editor, tokens) = (&mut *self.editor, &self.names.code.tokens);
        let is_stream = strength == Shift && tokens.contains(at.saturating_sub(40)..at, "cin cout");
        for (likelihood, group) in EXCHANGES.iter().filter(|it| tokens.is(at, it.1) && !is_stream) {
            for other in group.split(' ') {
                if other != "//" || editor.is(Dialect::Python) {
                    editor.replace_token(*likelihood, at, other);
                }
            }
        }
        match (&tokens[at], self.role) {
            ("=", Role::Condition) => editor.replace_token(1.0, at, "=="),
            ("==", Role::Statement) if tokens.follows(at - 1, "; { } ) else") => {
                editor.replace_token(1.0, at, "=");
            }
            ("..", _) => editor.retype(1.0, at..at + 1, "..="),
            ("..=", _) => editor.retype(1.0, at..at + 1, ".."),
            _ => {}
        }
    }

    fn pair(&mut self, left: Range<usize>, right: Range<usize>, strength: Strength) {
        let (at, whole, (inner, inner_at)) =
            (left.end, left.start..right.end, weakest(&self.names.code.tokens, left.clone()));
        let (right_strength, right_at) = weakest(&self.names.code.tokens, right.clone());
        let (is_c, editor) = (self.editor.is(Dialect::C), &mut *self.editor);
        let (tokens, a, b) =
            (&editor.code.tokens, editor.text(left.clone()), editor.text(right.clone()));
        // The last of a chain such as `a + b + c`.
        let neighbour = if inner == strength { inner_at + 1..at } else { left.clone() };
        if matches!(strength, Or | And | Sum | Product) {
            editor.replace(0.4, whole.clone(), &a);
            editor.replace(0.3, neighbour.start..right.end, &b);
        }
        let is_format = tokens.kind(neighbour.start) == Kind::String && strength == List;
        if tokens.is(at, ", - / // % :") && !is_format
            || strength == Assignment && right.len() == left.len()
        {
            editor.swap(0.25, neighbour.clone(), right.clone());
        }
        // Forgotten brackets, around the operator and the nearest operand on one side.
        if matches!(strength, Or | Comparison | Shift | Sum) {
            if right_strength > strength && right_strength != Operand {
                let text = editor.text(neighbour.start..right_at);
                editor.replace(0.2, neighbour.start..right_at, format!("({text})"));
            }
            if inner >= strength && inner != Operand {
                let text = editor.text(inner_at + 1..right.end);
                editor.replace(0.2, inner_at + 1..right.end, format!("({text})"));
            }
        }
        let widened = match &tokens[at] {
            "*" if is_c && inner != Product => Some(format!("1LL * {a}")),
            "<<" if is_c && a == "1" => Some("1LL".into()),
            "/" if is_c => Some(format!("{a} * 1.0")),
            _ => None,
        };
        match widened {
            Some(text) if self.role == Role::Value => editor.retype(0.6, left.clone(), text),
            Some(text) => editor.replace(0.6, left.clone(), text),
            None => {}
        }
        if tokens.is(at, "/ //") {
            let divisor = editor.code.number(right.start).filter(|_| right.len() == 1);
            let excess = divisor.map_or(format!("{b} - 1"), |divisor| (divisor - 1).to_string());
            editor.replace(0.4, left.clone(), format!("({a} + {excess})"));
        }
        if inner == Product && strength == Product {
            editor.swap(0.2, inner_at..at, at..right.end);
        }
        if &tokens[at] == "%" && !editor.is(Dialect::Python) {
            editor.replace(0.2, whole, format!("({a} % {b} + {b}) % {b}"));
        }
        if strength == Assignment {
            self.assigned(left, right);
        }
    }

    fn assigned(&mut self, target: Range<usize>, value: Range<usize>) {
        let editor = &mut *self.editor;
        let (tokens, a, b) =
            (&editor.code.tokens, editor.text(target.clone()), editor.text(value.clone()));
        let is_modulus = |&at: &usize| {
            tokens.follows(at, "% %=") && (tokens[at].len() > 2 || tokens.is(at, "M P m p"))
        };
        for modulus in (0..tokens.len()).filter(is_modulus).take(2).map(|at| &tokens[at]) {
            let text = match &tokens[target.end] {
                "=" => format!("= ({b}) % {modulus}"),
                operator => format!("= ({a} {} {b}) % {modulus}", operator.trim_end_matches('=')),
            };
            editor.replace(0.3, target.end..value.end, text);
        }
        for function in ["min", "max"].iter().filter(|_| &tokens[target.end] == "=") {
            match editor.code.dialect {
                Dialect::Rust => editor.replace(0.1, value.clone(), format!("{a}.{function}({b})")),
                _ if tokens.contains(0..tokens.len(), "min max") => {
                    editor.replace(0.1, value.clone(), format!("{function}({a}, {b})"));
                }
                _ => {}
            }
        }
    }

    /// Edits of a whole number.
    fn value(&mut self, range: Range<usize>, outer: Strength, strength: Strength) {
        let (editor, tokens) = (&mut *self.editor, &self.names.code.tokens);
        let is_literal = range.len() == 1 && tokens.kind(range.start) != Kind::Word;
        if is_literal || tokens.is(range.start, "& cout cin endl true false True False") {
            return;
        }
        let (text, is_tight) = (editor.text(range.clone()), outer > Sum);
        let factor = if strength == Sum { format!("({text})") } else { text.clone() };
        let mut add = |likelihood, sum: String| match is_tight {
            true => editor.replace(likelihood * 0.6, range.clone(), format!("({sum})")),
            false => editor.replace(likelihood, range.clone(), sum),
        };
        add(0.5, format!("{text} + 1"));
        add(0.5, format!("{text} - 1"));
        if is_tight {
            return;
        }
        add(0.05, format!("{text} + 2"));
        add(0.05, format!("{factor} * 2"));
        add(0.05, format!("{factor} / 2"));
        for (share, name) in self.names.numbers(range.start).into_iter().take(5) {
            add(0.03 * share, format!("{text} + {name}"));
            add(0.03 * share, format!("{text} - {name}"));
            if range.len() > 1 {
                add(0.04 * share, name.into());
            }
        }
        add(0.08, "0".into());
        add(0.06, "1".into());
        if editor.is(Dialect::Rust) {
            let receiver = if strength == Operand { text } else { format!("({text})") };
            editor.replace(0.1, range, format!("{receiver}.abs()"));
        } else {
            editor.replace(0.04, range.clone(), format!("-{factor}"));
            editor.replace(if strength == Sum { 0.2 } else { 0.05 }, range, format!("abs({text})"));
        }
    }

    fn operand(&mut self, range: Range<usize>) {
        let tokens = &self.names.code.tokens;
        if tokens.is(range.start, "! not - & *")
            && range.len() > 1
            && &tokens[range.start + 1] != "mut"
        {
            self.editor.replace(0.2, range.clone(), self.editor.text(range.start + 1..range.end));
        }
        for at in tokens.outermost(range.clone()) {
            let (inside, after) = (tokens.inside(at), tokens.after(at));
            match &tokens[at] {
                "[" => {
                    if &tokens[after] == "[" {
                        self.editor.swap(0.3, inside.clone(), tokens.inside(after));
                    }
                    self.edit(inside, List, true);
                }
                "(" | "{" => {
                    let is_call = at > range.start && !tokens.follows(at, "not");
                    let has_result = is_call && self.role != Role::Statement
                        || tokens.follows(at, "abs min max");
                    // An argument can take the place of a function's call, but not of a method's.
                    if has_result && !tokens.follows(at - 1, ". ->") {
                        let arguments = tokens.split(inside.clone(), ",").into_iter();
                        for argument in arguments.filter(|it| !it.is_empty()) {
                            let text = self.editor.text(argument.clone());
                            let text = if argument.len() > 1 { format!("({text})") } else { text };
                            self.editor.replace(0.1, at - 1..after, text);
                        }
                    }
                    self.edit(inside, List, is_call);
                }
                "++" | "--" => self.operator(at, Operand),
                word => {
                    for other in names::alike(word).filter(|_| !self.names.is_scalar(at)) {
                        self.editor.replace_token(0.5, at, other);
                    }
                    for (share, other) in self.names.others(at) {
                        self.editor.replace_token(0.3 * share, at, other);
                    }
                }
            }
        }
    }
}

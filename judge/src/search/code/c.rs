//! The sites and variables of C and C++.

use std::collections::BTreeMap;
use std::ops::Range;

use super::outline::{Outline, Role, Variable};
use super::tokens::Tokens;
use crate::lex::Kind;

const QUALIFIERS: &str = "const static constexpr register volatile inline extern struct enum";
const BASIC_TYPES: &str = "unsigned signed long short int char double float bool";

pub fn outline(tokens: &Tokens) -> Outline<'_> {
    let (loop_macros, declaring_macros) = Default::default();
    let mut reader =
        Reader { tokens, outline: Outline::new(tokens), loop_macros, declaring_macros };
    reader.definitions(0..tokens.len());
    reader.outline
}

struct Reader<'a> {
    tokens: &'a Tokens,
    outline: Outline<'a>,
    /// Such as `rep`, in `rep(i, n) sum += i;`.
    loop_macros: Vec<&'a str>,
    /// Such as `READ`, in `READ(n, m);`, each with the places of the arguments that it declares.
    declaring_macros: BTreeMap<&'a str, Range<usize>>,
}

impl Reader<'_> {
    /// The contents of a file, a namespace or a class.
    fn definitions(&mut self, range: Range<usize>) {
        let (tokens, mut at) = (self.tokens, range.start);
        while at < range.end {
            if &tokens[at] == "#" {
                at = self.directive(at);
                continue;
            }
            let mut end = tokens.find(at..range.end, "; { #");
            let parameters = tokens.find(at..end, "(");
            let is_assigned = tokens.find(at..parameters, "=") < parameters
                && !tokens.contains(at..parameters, "operator template");
            if is_assigned || &tokens[end] != "{" {
                end = tokens.find(end..range.end, "; #");
                self.declaration(at..end, range.end, false);
            } else if parameters == end {
                self.definitions(tokens.inside(end));
            } else {
                // Braces may also give the members of a constructor their values.
                while tokens.is(tokens.after(end), ", {") && end < range.end {
                    end = tokens.find(tokens.after(end)..range.end, "{");
                }
                if !tokens.contains(at..parameters, "constexpr consteval") {
                    self.function(parameters, end);
                }
            }
            at = if &tokens[end] == "#" { end } else { tokens.after(end) };
        }
    }

    fn function(&mut self, parameters: usize, body: usize) {
        let tokens = self.tokens;
        for parameter in tokens.split(tokens.inside(parameters), ",") {
            self.declaration(parameter, tokens.after(body), false);
        }
        self.block(tokens.inside(body));
    }

    /// Returns what follows it.
    fn directive(&mut self, start: usize) -> usize {
        let tokens = self.tokens;
        let end = (start..).find(|&at| tokens.kind(at) == Kind::End).unwrap_or(start);
        let (name, body) = (start + 2, start + 3..end);
        if &tokens[start + 1] == "define" {
            if tokens.contains(body.clone(), "for while") {
                self.loop_macros.push(&tokens[name]);
            }
            let has_parameters =
                tokens.bytes(name..name + 1).end == tokens.bytes(body.clone()).start;
            if has_parameters {
                let declared = self.declared_parameters(body.clone());
                self.declaring_macros.extend(declared.map(|places| (&tokens[name], places)));
                self.outline.add(Role::Constant, tokens.after(body.start)..end);
            } else if body.clone().any(|at| tokens.kind(at) == Kind::Number) {
                self.outline.add(Role::Constant, body);
            }
        }
        end + 1
    }

    /// `definition` is what follows the name of a macro that has parameters.
    fn declared_parameters(&self, definition: Range<usize>) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let name = &tokens[self.type_name(tokens.after(definition.start)..definition.end)?.end];
        let parameters = tokens.split(tokens.inside(definition.start), ",");
        if name == "__VA_ARGS__" {
            return Some(parameters.len() - 1..usize::MAX);
        }
        parameters.iter().position(|it| &tokens[it.start] == name).map(|place| place..place + 1)
    }

    fn block(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            at = self.statement(at, range.end);
        }
    }

    /// Reads a simple statement, or the head of another. Returns what follows that.
    fn statement(&mut self, at: usize, limit: usize) -> usize {
        let tokens = self.tokens;
        let (head, after_head) = (tokens.inside(at + 1), tokens.after(at + 1));
        let has_head = &tokens[at + 1] == "(";
        match &tokens[at] {
            "#" => return self.directive(at),
            ";" | "else" | "do" | "try" => return at + 1,
            "{" => {
                self.block(tokens.inside(at));
                return tokens.after(at);
            }
            "case" | "default" => return tokens.find(at..limit, ":") + 1,
            _ if &tokens[at + 1] == ":" => return at + 2,
            "if" if !has_head => return tokens.after(at + 2),
            "if" | "while" if tokens.find(head.clone(), ";") == head.end => {
                self.clause(Role::Condition, head, limit);
            }
            "switch" => self.clause(Role::Value, head, limit),
            "for" => {
                let scope_end = tokens.after(tokens.find(after_head..limit, "; {"));
                let parts = tokens.split(head.clone(), ";");
                if parts.len() == 1 {
                    self.declaration(head.start..tokens.find(head, ":"), scope_end, false);
                } else {
                    for (part, role) in
                        parts.into_iter().zip([Role::Step, Role::Condition, Role::Step])
                    {
                        self.clause(role, part, scope_end);
                    }
                }
            }
            "if" | "while" | "catch" => {}
            name if has_head && self.declaring_macros.contains_key(name) => {
                for (place, argument) in tokens.split(head, ",").into_iter().enumerate() {
                    if self.declaring_macros[name].contains(&place) {
                        self.outline.bind(argument, limit);
                    }
                }
            }
            name if has_head
                && (self.loop_macros.contains(&name) || &tokens[after_head] == "{") =>
            {
                let scope_end = tokens.after(tokens.find(after_head..limit, "; {"));
                let arguments = tokens.split(head, ",");
                self.outline.bind(arguments[0].clone(), scope_end);
                arguments.into_iter().skip(1).for_each(|it| self.expression(Role::Value, it));
            }
            word => {
                let end = tokens.find(at..limit, "; #");
                let body = tokens.find(at..end, "{");
                match word {
                    "struct" | "class" if body < end => self.definitions(tokens.inside(body)),
                    "typedef" | "using" | "static_assert" | "enum" | "union" => {}
                    _ if self.declaration(at..end, limit, true) => {}
                    _ if &tokens[end] == ";" => self.expression(Role::Statement, at..end + 1),
                    _ => {}
                }
                return end;
            }
        }
        after_head
    }

    fn clause(&mut self, role: Role, range: Range<usize>, scope_end: usize) {
        if role == Role::Condition || !self.declaration(range.clone(), scope_end, true) {
            self.expression(role, range);
        }
    }

    /// One that holds a lambda is no site, since the lambda's statements are.
    fn expression(&mut self, role: Role, range: Range<usize>) {
        let (tokens, mut at, mut is_site) = (self.tokens, range.start, true);
        while at < range.end {
            let is_subscript = tokens.follows(at, ") ]")
                || tokens.kind(at.wrapping_sub(1)) == Kind::Word && tokens.before(at) != "return";
            if &tokens[at] == "[" && !is_subscript && tokens.is(tokens.after(at), "( {") {
                let body = tokens.find(at..range.end, "{");
                if body < range.end {
                    match tokens.after(at) {
                        parameters if parameters < body => self.function(parameters, body),
                        _ => self.block(tokens.inside(body)),
                    }
                    (at, is_site) = (tokens.partner(body).max(body), false);
                }
            }
            is_site &= &tokens[at] != "#";
            at += 1;
        }
        if is_site {
            self.outline.add(role, range);
        }
    }

    /// Returns whether it is one.
    fn declaration(&mut self, range: Range<usize>, scope_end: usize, is_local: bool) -> bool {
        let tokens = self.tokens;
        let Some(type_name) = self.type_name(range.clone()) else { return false };
        let is_fixed = tokens.contains(range.start..type_name.start, "static constexpr");
        let is_const = tokens.contains(range.start..type_name.start, "const");
        for part in tokens.split(type_name.end..range.end, ",") {
            let Some(name) = part.clone().find(|&at| !tokens.is(at, "* & && const")) else {
                continue;
            };
            let equals = tokens.find(part.clone(), "=");
            for size in tokens.outermost(name + 1..equals).filter(|&at| &tokens[at] == "[") {
                self.outline.add(Role::Constant, tokens.inside(size));
            }
            let value = equals + 1..part.end;
            let is_called = &tokens[name + 1] == "(";
            if is_called && is_local {
                let arguments = tokens.split(tokens.inside(name + 1), ",");
                arguments.into_iter().for_each(|it| self.expression(Role::Value, it));
            }
            let may_be_size =
                is_const && !value.clone().any(|at| tokens[at].starts_with(char::is_lowercase));
            let is_constant = !is_local || is_fixed || may_be_size || &tokens[value.start] == "{";
            self.expression(if is_constant { Role::Constant } else { Role::Value }, value);
            if &tokens[name] == "[" {
                self.outline.bind(tokens.inside(name), scope_end);
            } else if tokens.kind(name) == Kind::Word && (is_local || !is_called) {
                let is_unset = is_local && !is_fixed && !is_called && equals == part.end;
                let type_name = type_name.clone();
                self.outline.variables.push(Variable { name, scope_end, type_name, is_unset });
            }
        }
        true
    }

    /// The type at the start of `range` without its qualifiers, if a name is declared after it.
    fn type_name(&self, range: Range<usize>) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let start = range.clone().find(|&at| !tokens.is(at, QUALIFIERS))?;
        let mut end = (start..).find(|&at| !tokens.is(at, BASIC_TYPES))?;
        while end == start || &tokens[end] == "::" {
            end += usize::from(end > start);
            if tokens.kind(end) != Kind::Word || tokens.is(end, "return goto delete throw new") {
                return None;
            }
            end = tokens.after_generics(end + 1).unwrap_or(end + 1);
        }
        let name = (end..range.end).find(|&at| !tokens.is(at, "* & const"))?;
        let is_named = tokens.kind(name) == Kind::Word && !tokens.is(name, "and or");
        // As in `auto [a, b]` and `int (*rows)[3]`.
        let is_type = &tokens[start] == "auto" || tokens.is(start, BASIC_TYPES);
        (is_named || is_type).then_some(start..end)
    }
}

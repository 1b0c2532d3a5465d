//! A case of a class: the calls that its input asks for, and what they give.
//!
//! A driver reads one array: the arguments of the constructor, and then for each call the index of
//! the method, the arguments, and whether the changed argument is wanted. It writes a line for each
//! result, and one for each wanted argument.

use anyhow::{Context, Result, bail, ensure};
use heck::ToLowerCamelCase;

use super::signature::{Element, Method, Signature, Site, Type, is_same_name};
use super::text::{count, suggestion, visible_line};
use super::value::{Notation, Parser, Value};

#[derive(Debug, Clone)]
pub struct Call<'a> {
    pub method: &'a Method,
    pub arguments: Vec<Value>,
}

/// Those of one case. For a design class, the first is that of the constructor.
#[derive(Debug, Clone)]
pub struct Calls<'a> {
    pub signature: &'a Signature,
    pub list: Vec<Call<'a>>,
    /// The result is a length, and the answer also has so much of the changed argument.
    pub wants_prefix: bool,
}

/// What a case's calls gave, or should give.
#[derive(Debug, Clone, PartialEq)]
pub struct Returned {
    pub result: Value,
    /// The name and the start of the changed argument, as in `2, nums = [1,2,_]`.
    pub prefix: Option<(String, Value)>,
}

impl<'a> Calls<'a> {
    pub fn new(signature: &'a Signature, list: Vec<Call<'a>>) -> Self {
        Self { signature, list, wants_prefix: false }
    }

    /// Reads an input, as a site's test case or its statement gives it.
    pub fn read(text: &str, signature: &'a Signature) -> Result<Self> {
        signature.ensure_callable()?;
        let list = Parser::new(text, Notation::Of(signature.site)).whole(|parser| {
            if let Some((label, rest)) = parser.rest.split_once(')')
                && label.trim().parse::<u32>().is_ok()
            {
                parser.rest = rest;
            }
            _ = parser.eat("Input:");
            match &signature.constructor {
                Some(constructor) => read_design(parser, constructor, signature),
                None => Ok(vec![read_call(parser, &signature.methods[0])?]),
            }
        });
        Ok(Self::new(signature, list?))
    }

    /// The input in the site's notation, one value on a line.
    pub fn text(&self) -> String {
        let column = |part: fn(&Call) -> Value| Value::Array(self.list.iter().map(part).collect());
        let values = match self.signature.constructor {
            Some(_) => &vec![
                column(|call| Value::String(name_on_site(&call.method.name))),
                column(|call| Value::Array(call.arguments.clone())),
            ],
            None => &self.list[0].arguments,
        };
        values.iter().map(|value| value.text(Notation::Of(self.signature.site)) + "\n").collect()
    }

    pub fn to_driver(&self) -> String {
        let mut values = Vec::new();
        for Call { method, arguments } in &self.list {
            let index = self.signature.methods.iter().position(|it| std::ptr::eq(it, *method));
            values.extend(index.map(|index| Value::Integer(index as i64)));
            values.extend_from_slice(arguments);
            // A driver takes the start of a cycle as an array at the end of the list.
            if let [.., Value::Array(list), start] = &mut values[..]
                && arguments.len() > method.parameters.len()
            {
                list.push(Value::Array(vec![start.clone()]));
                values.pop();
            }
            values.extend(index.map(|_| Value::Boolean(self.wanted_argument().is_some())));
        }
        Value::Array(values).text(Notation::Driver) + "\n"
    }

    /// Reads what the driver wrote. A value of the wrong type is kept, and equals no answer.
    pub fn outcome(&self, text: &str) -> Result<Returned> {
        let (mut parser, Call { method, arguments }) =
            (Parser::new(text, Notation::Driver), &self.list[0]);
        let mut next = |kind: Option<Type>| {
            let mut value = parser.value().context("it returned something that is no value")?;
            _ = kind.map(|kind| value.fit(kind));
            ensure!(value != Value::Word("cycle".into()), "it returned nodes that form a cycle");
            Ok(value)
        };
        if self.signature.constructor.is_some() {
            let results = self.list[1..].iter().map(|call| next(call.method.returns));
            let results = [Ok(Value::Null)].into_iter().chain(results);
            return Ok(Returned::of(Value::Array(results.collect::<Result<_>>()?)));
        }
        let result = next(method.returns)?;
        let Some(changed) = self.wanted_argument().map(|index| &method.parameters[index]) else {
            let mut kinds = arguments.iter().zip(&method.parameters);
            let takes_node = kinds.any(|(value, it)| is_node_of_tree(value, it.kind));
            let gives_node = takes_node && method.returns == Some(Type::of(Element::TreeNode));
            let root = result.items().first().filter(|_| gives_node).cloned();
            return Ok(Returned::of(root.unwrap_or(result)));
        };
        let argument = next(Some(changed.kind))?;
        Ok(match method.returns {
            Some(_) => Returned::with_prefix(result, &changed.name, &argument),
            None => Returned::of(argument),
        })
    }

    /// Reads an answer, with or without `Returns:` or `Output:`.
    pub fn read_answer(&self, text: &str) -> Result<Returned> {
        Parser::new(text, Notation::Of(self.signature.site)).whole(|parser| {
            _ = parser.eat("Returns:") || parser.eat("Output:");
            self.read_outcome(parser)
        })
    }

    pub fn read_outcome(&self, parser: &mut Parser<'_>) -> Result<Returned> {
        let method = self.list[0].method;
        if self.signature.constructor.is_some() {
            let Value::Array(mut results) = parser.value()? else { bail!("expected an array") };
            let (calls, found) = (count(self.list.len(), "call"), count(results.len(), "result"));
            ensure!(
                results.len() == self.list.len(),
                "the input has {calls}, and this has {found}"
            );
            for (result, call) in results.iter_mut().zip(&self.list) {
                call.method.returns.map_or(Ok(()), |kind| result.fit(kind))?;
            }
            return Ok(Returned::of(Value::Array(results)));
        }
        let changed = method.changed().map(|index| &method.parameters[index]);
        let kind = method.returns.or(changed.map(|it| it.kind));
        let result = read_value(parser, kind.context("the method has no result to check")?)?;
        match changed {
            Some(changed) if matches!(result, Value::Integer(_)) && parser.eat(",") => {
                parser.name();
                Ok(Returned::with_prefix(result, &changed.name, &parser.value()?))
            }
            _ => Ok(Returned::of(result)),
        }
    }

    fn wanted_argument(&self) -> Option<usize> {
        let method = self.list.first().filter(|_| self.signature.constructor.is_none())?.method;
        method.changed().filter(|_| method.returns.is_none() || self.wants_prefix)
    }
}

impl Returned {
    pub fn of(result: Value) -> Self {
        Self { result, prefix: None }
    }

    fn with_prefix(result: Value, name: &str, argument: &Value) -> Self {
        let length = if let Value::Integer(length) = result { length.max(0) as usize } else { 0 };
        let start = Value::Array(argument.items().iter().take(length).cloned().collect());
        Self { result, prefix: Some((name.into(), start)) }
    }

    pub fn text(&self, site: Site) -> String {
        let text = |value: &Value| value.text(Notation::Of(site));
        let prefix =
            self.prefix.as_ref().map(|(name, start)| format!(", {name} = {}", text(start)));
        text(&self.result) + &prefix.unwrap_or_default() + "\n"
    }
}

/// The site's name of a method, which Rust's differs from.
fn name_on_site(name: &str) -> String {
    if name.contains('_') { name.to_lower_camel_case() } else { name.into() }
}

/// A single number in the place of a tree is the node of the first tree that has that value.
fn is_node_of_tree(value: &Value, kind: Type) -> bool {
    matches!(value, Value::Integer(_)) && kind == Type::of(Element::TreeNode)
}

fn read_value(parser: &mut Parser<'_>, kind: Type) -> Result<Value> {
    let start = parser.rest;
    if kind.is_node()
        && let Some(node) = parser.value().ok().filter(|it| is_node_of_tree(it, kind))
    {
        return Ok(node);
    }
    parser.rest = start;
    parser.value_of(kind)
}

/// Values that are named after the parameters may come in any order.
fn read_call<'a>(parser: &mut Parser<'_>, method: &'a Method) -> Result<Call<'a>> {
    let (parameters, start) = (&method.parameters, parser.rest);
    let place = |name| parameters.iter().position(|it| is_same_name(&it.name, name));
    let mut order = Vec::new();
    while let Some(index) = parser.name().and_then(place).filter(|it| !order.contains(it)) {
        order.push(index);
        _ = parser.value().is_ok() && parser.eat(",");
    }
    if order.len() < parameters.len() {
        order = Vec::from_iter(0..parameters.len());
    }
    parser.rest = start;

    let mut arguments = vec![Value::Null; parameters.len()];
    for index in order {
        parser.name();
        arguments[index] = read_value(parser, parameters[index].kind)?;
        parser.eat(",");
    }
    let tree = parameters.iter().position(|it| it.kind == Type::of(Element::TreeNode));
    for (value, parameter) in arguments.iter().zip(parameters) {
        let is_there = || tree.is_some_and(|tree| arguments[tree].items().contains(value));
        let name = &parameter.name;
        ensure!(!is_node_of_tree(value, parameter.kind) || is_there(), "{name} is not in the tree");
    }
    let asks_for_cycle = method.types().eq([Element::ListNode, Element::Boolean].map(Type::of));
    if asks_for_cycle && !parser.is_done() {
        parser.name();
        let (start, length) = (parser.value()?, arguments[0].items().len() as i64);
        let is_inside = matches!(start, Value::Integer(index) if (-1..length).contains(&index));
        ensure!(is_inside, "a cycle starts at an index of the list, or at -1 if there is none");
        arguments.push(start);
    }
    Ok(Call { method, arguments })
}

/// Reads the array of the names that are called, and the array of their arguments.
fn read_design<'a>(
    parser: &mut Parser<'_>,
    constructor: &'a Method,
    Signature { class, methods, .. }: &'a Signature,
) -> Result<Vec<Call<'a>>> {
    let (start, shape) = (parser.rest, || format!("expected the calls, as in [\"{class}\",…]"));
    parser.name();
    let names = parser.value().ok();
    let names = names.filter(|it| it.items().first() == Some(&Value::String(class.clone())));
    let names = names.with_context(shape).inspect_err(|_| parser.rest = start)?;
    _ = (parser.eat(","), parser.name());
    let Value::Array(lists) = parser.value()? else { bail!("expected an array of arguments") };
    let (calls, found) = (count(names.items().len(), "call"), count(lists.len(), "list"));
    ensure!(names.items().len() == lists.len(), "there are {calls}, but {found} of arguments");

    let call = |(index, (name, list)): (usize, (&Value, Value))| {
        let (Value::String(name), Value::Array(mut arguments)) = (name, list) else {
            bail!("call {index} needs a name in quotes, and an array of arguments");
        };
        // Some statements give `[null]` for no arguments.
        arguments.pop_if(|only| *only == Value::Null);
        let named = methods.iter().filter(|it| is_same_name(&it.name, name));
        let method = named.min_by_key(|it| it.parameters.len() != arguments.len());
        let method = if index == 0 { Some(constructor) } else { method }.with_context(|| {
            let nearest = suggestion(name, methods.iter().map(|it| &*it.name));
            format!("{class} has no public method `{}`{nearest}", visible_line(name))
        })?;
        let found = count(arguments.len(), "argument");
        ensure!(method.parameters.len() == arguments.len(), "call {index} gives {method} {found}");
        for (value, parameter) in arguments.iter_mut().zip(&method.parameters) {
            value.fit(parameter.kind).with_context(|| format!("call {index}, {method}"))?;
        }
        Ok(Call { method, arguments })
    };
    names.items().iter().zip(lists).enumerate().map(call).collect()
}

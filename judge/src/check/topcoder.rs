//! TopCoder's notation for values, and the plainer one that generated drivers read and write.
//!
//! A driver's notation has one scalar a line, strings unquoted, and an array's length before it.

use std::fmt::{self, Write};

use anyhow::{Context, Result, bail, ensure};

use super::{Feedback, Opinion};
use crate::model::text::{clip, visible_line};
use crate::model::{Scalar, Tolerance, Type};

const TOLERANCE: Tolerance = Tolerance::either(1e-9);

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Integer(i64),
    Double(f64),
    Boolean(bool),
    String(String),
    Array(Vec<Value>),
}

/// Reads one value of each type, as a statement's example lists them.
pub fn read_arguments(text: &str, types: &[Type]) -> Result<Vec<Value>> {
    let mut parser = Parser { text, rest: text.trim_start() };
    if let Some((label, rest)) = parser.rest.split_once(')')
        && label.parse::<u32>().is_ok()
    {
        parser.rest = rest;
    }
    let values = types.iter().map(|&kind| parser.value(kind).inspect(|_| _ = parser.eat(",")));
    let values = values.collect::<Result<_>>();
    parser.finish(values)
}

/// Reads an answer, with or without `Returns:`.
pub fn read_answer(text: &str, kind: Type) -> Result<Value> {
    let mut parser = Parser { text, rest: text };
    parser.eat("Returns:");
    let value = parser.value(kind);
    parser.finish(value)
}

pub fn to_driver(values: &[Value]) -> String {
    values.iter().fold(String::new(), |mut text, value| {
        _ = match value {
            Value::Array(items) => write!(text, "{}\n{}", items.len(), to_driver(items)),
            Value::String(string) => writeln!(text, "{string}"),
            scalar => writeln!(text, "{scalar}"),
        };
        text
    })
}

/// `None` if the driver did not write one whole value.
pub fn from_driver(text: &str, kind: Type) -> Option<Value> {
    let mut lines = text.strip_suffix('\n')?.split('\n');
    let length: usize = if kind.array { lines.next()?.parse().ok()? } else { 1 };
    let scalar = |line: &str| match kind.scalar {
        Scalar::String => Some(Value::String(line.to_owned())),
        Scalar::Double => line.parse().ok().map(Value::Double),
        // A Python method can return more than an `int` holds, which is then simply wrong.
        Scalar::Int => word(line, Scalar::Long),
        scalar => word(line, scalar),
    };
    let mut items =
        lines.map(scalar).collect::<Option<Vec<_>>>().filter(|items| items.len() == length)?;
    if kind.array { Some(Value::Array(items)) } else { items.pop() }
}

pub fn compare(expected: &Value, got: &Value) -> Feedback {
    let message = difference(expected, got);
    Feedback::new(if message.is_some() { Opinion::Wrong } else { Opinion::Right }, message)
}

fn difference(expected: &Value, got: &Value) -> Option<String> {
    let shown = |value: &Value| clip(&visible_line(value.to_string()), 60);
    match (expected, got) {
        (Value::Array(expected), Value::Array(got)) if expected.len() != got.len() => {
            Some(format!(
                "expected an array of length {}, got one of length {}",
                expected.len(),
                got.len()
            ))
        }
        (Value::Array(expected), Value::Array(got)) => (expected.iter().zip(got).enumerate())
            .find_map(|(index, (expected, got))| {
                Some(format!("element {index}: {}", difference(expected, got)?))
            }),
        (Value::Double(expected), Value::Double(got)) if TOLERANCE.allows(*expected, *got) => None,
        _ => (expected != got).then(|| format!("expected {}, got {}", shown(expected), shown(got))),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(formatter, "{value}"),
            Self::Double(value) => write!(formatter, "{value:?}"),
            Self::Boolean(value) => write!(formatter, "{value}"),
            Self::String(text) => {
                write!(formatter, "\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
            }
            Self::Array(items) => {
                write!(
                    formatter,
                    "{{{}}}",
                    items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Parser<'_> {
    fn value(&mut self, kind: Type) -> Result<Value> {
        if !kind.array {
            return self.scalar(kind.scalar);
        }
        ensure!(self.eat("{"), "expected `{{` to open the {kind}");
        let mut items = Vec::new();
        while !self.eat("}") {
            ensure!(items.is_empty() || self.eat(","), "expected `,` or `}}`");
            items.push(self.scalar(kind.scalar)?);
        }
        Ok(Value::Array(items))
    }

    fn scalar(&mut self, scalar: Scalar) -> Result<Value> {
        if scalar == Scalar::String {
            ensure!(self.eat("\""), "expected a string in double quotes");
            return self.string();
        }
        self.rest = self.rest.trim_start();
        let end = self.rest.find(|c: char| c.is_whitespace() || ",}".contains(c));
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let value = word(text, scalar);
        let value = value.with_context(|| {
            format!("expected a value of type {}", Type { scalar, array: false })
        })?;
        self.rest = rest;
        Ok(value)
    }

    /// A backslash escapes a quote or a backslash, and is itself before anything else.
    fn string(&mut self) -> Result<Value> {
        let (mut string, mut chars) = (String::new(), self.rest.chars());
        loop {
            match chars.next() {
                None | Some('\n') => bail!("the string has no closing quote on its line"),
                Some('"') => break,
                Some('\\') if chars.as_str().starts_with(['"', '\\']) => {
                    string.extend(chars.next())
                }
                Some(c) => string.push(c),
            }
        }
        self.rest = chars.as_str();
        Ok(Value::String(string))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Refuses leftovers, and puts the line in front of any error.
    fn finish<T>(mut self, parsed: Result<T>) -> Result<T> {
        self.rest = self.rest.trim_start();
        let parsed = parsed.and_then(|parsed| {
            ensure!(self.rest.is_empty(), "there is more here than the signature asks for");
            Ok(parsed)
        });
        let passed = self.text[..self.text.len() - self.rest.len()].matches('\n').count();
        parsed
            .with_context(|| format!("line {}", (passed + 1).min(self.text.lines().count().max(1))))
    }
}

fn word(text: &str, scalar: Scalar) -> Option<Value> {
    match scalar {
        Scalar::Int => text.parse::<i32>().ok().map(|value| Value::Integer(value.into())),
        Scalar::Long => text.trim_end_matches('L').parse().ok().map(Value::Integer),
        Scalar::Double => {
            text.parse().ok().filter(|value: &f64| value.is_finite()).map(Value::Double)
        }
        Scalar::Boolean => text.to_ascii_lowercase().parse().ok().map(Value::Boolean),
        Scalar::String => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn typed_value() -> impl Strategy<Value = (Type, Value)> {
        let of = |scalar, value: BoxedStrategy<Value>| {
            let array = prop::collection::vec(value.clone(), 0..4).prop_map(Value::Array);
            prop_oneof![value, array].prop_map(move |value| {
                (Type { scalar, array: matches!(value, Value::Array(_)) }, value)
            })
        };
        prop_oneof![
            of(Scalar::Int, any::<i32>().prop_map(|value| Value::Integer(value.into())).boxed()),
            of(Scalar::Long, any::<i64>().prop_map(Value::Integer).boxed()),
            of(Scalar::Double, prop::num::f64::NORMAL.prop_map(Value::Double).boxed()),
            of(Scalar::Boolean, any::<bool>().prop_map(Value::Boolean).boxed()),
            of(Scalar::String, r#"[ a1,{}")\\é]{0,6}"#.prop_map(Value::String).boxed()),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn values_survive_both_notations(arguments in prop::collection::vec(typed_value(), 1..4), gap in "[ \n]|,\n") {
            let (types, values): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
            let text = values.iter().map(Value::to_string).collect::<Vec<_>>().join(&gap);
            prop_assert_eq!(&read_arguments(&text, &types).unwrap(), &values);
            prop_assert_eq!(&from_driver(&to_driver(&values[..1]), types[0]).unwrap(), &values[0]);
        }

        #[test]
        fn any_text_is_read_or_refused_with_its_line(text in r#"[ \n{}",1\\é)-]{0,12}"#, (kind, _) in typed_value()) {
            match read_answer(&text, kind) {
                Ok(value) => prop_assert_eq!(read_answer(&value.to_string(), kind).unwrap(), value),
                Err(error) => prop_assert!(error.to_string().starts_with("line ")),
            }
        }
    }
}

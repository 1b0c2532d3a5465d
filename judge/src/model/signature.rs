//! The method of a TopCoder class.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Signature {
    pub class: String,
    pub method: String,
    pub parameters: Vec<Type>,
    pub returns: Type,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Type {
    pub scalar: Scalar,
    pub array: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Scalar {
    Int,
    Long,
    Double,
    Boolean,
    String,
}

/// Reads `int Class.method(String[] a, long b)`, with the types in Java's or C++'s spelling.
impl FromStr for Signature {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let shape =
            || format!("`{text}` does not look like `int Class.method(String[] a, long b)`");
        let (head, list) = text.trim().split_once('(').with_context(shape)?;
        let list = list.strip_suffix(')').with_context(shape)?;
        let (head, method) =
            head.rsplit_once('.').or(head.rsplit_once("::")).with_context(shape)?;
        let (returns, class) = split_name(head).with_context(shape)?;
        let ("", method) = split_name(method).with_context(shape)? else { bail!(shape()) };
        let parameters = (list.split(',').filter(|_| !list.trim().is_empty()))
            .map(|text| text.parse().or_else(|error| split_name(text).ok_or(error)?.0.parse()))
            .collect::<Result<_>>()?;
        Ok(Self {
            class: class.into(),
            method: method.into(),
            parameters,
            returns: returns.parse()?,
        })
    }
}

/// Splits off the identifier that `text` ends in.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let rest = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = &text[rest.len()..];
    name.starts_with(|c: char| !c.is_ascii_digit()).then_some((rest, name))
}

impl FromStr for Type {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let element = (compact.strip_suffix("[]"))
            .or_else(|| compact.strip_prefix("vector<")?.strip_suffix('>'));
        let scalar = match element.unwrap_or(&compact) {
            "int" => Scalar::Int,
            "long" | "longlong" => Scalar::Long,
            "double" => Scalar::Double,
            "boolean" | "bool" => Scalar::Boolean,
            "String" | "string" => Scalar::String,
            _ => bail!(
                "`{}` is not int, long, double, boolean, String or an array of one of them",
                text.trim()
            ),
        };
        Ok(Self { scalar, array: element.is_some() })
    }
}

/// Java's spelling.
impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = match self.scalar {
            Scalar::Int => "int",
            Scalar::Long => "long",
            Scalar::Double => "double",
            Scalar::Boolean => "boolean",
            Scalar::String => "String",
        };
        write!(formatter, "{scalar}{}", if self.array { "[]" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_and_cpp_spellings_mean_the_same() {
        let java: Signature = "long[] A.go(String[] names, long n, boolean)".parse().unwrap();
        let cpp = "vector<long long> A::go(vector <string> names, long long, bool b)";
        assert_eq!(java, cpp.parse().unwrap());
        let types: Vec<_> = java.parameters.iter().map(Type::to_string).collect();
        assert_eq!(types, ["String[]", "long", "boolean"]);
    }

    #[test]
    fn malformed_signatures_are_refused() {
        for text in ["", "int go(int a)", "A.go()", "int A.go(float x)", "int A.go(int[][] a)"] {
            assert!(text.parse::<Signature>().is_err(), "{text}");
        }
    }
}

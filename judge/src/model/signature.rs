//! What a driver calls, in a solution that is a class and no program.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Signature {
    pub site: Site,
    pub class: String,
    /// Only a design class has one. A case of it is a list of calls, and not one list of arguments.
    pub constructor: Option<Method>,
    /// Just one, unless it is a design class.
    pub methods: Vec<Method>,
}

/// It decides the notation, the tolerance, and what the source may take for granted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Site {
    TopCoder,
    LeetCode,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Method {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// `None` is `void`.
    pub returns: Option<Type>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    /// Its type as the source has it, if it was read from there.
    pub spelling: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Type {
    pub element: Element,
    /// How many arrays are around the element.
    pub depth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Element {
    Int,
    Long,
    Double,
    Boolean,
    Char,
    String,
    ListNode,
    TreeNode,
    /// Python need not say.
    Any,
    /// No driver can read or write it.
    Unknown,
}

impl Signature {
    /// The class that LeetCode's problems have, unless they are design problems.
    pub const USUAL_CLASS: &str = "Solution";

    /// The constructor of a design class, and then the methods.
    pub fn all_methods(&self) -> impl Iterator<Item = &Method> {
        self.constructor.iter().chain(&self.methods)
    }

    pub fn ensure_callable(&self) -> Result<()> {
        let is_unknown = |kind: Type| kind.element == Element::Unknown;
        let Some(method) = self.all_methods().find(|it| it.types().any(is_unknown)) else {
            return Ok(());
        };
        let parameter = method.parameters.iter().find(|it| is_unknown(it.kind));
        let part = parameter.map_or("its result".into(), |it| format!("`{}`", it.name));
        bail!(
            "cannot call {}, because of the type of {part}; a case can hold numbers, booleans, characters, strings, ListNode, TreeNode and arrays of them",
            method.name
        )
    }
}

impl Method {
    /// The index of the argument that may hold the result after the call.
    pub fn changed(&self) -> Option<usize> {
        self.parameters.iter().position(|it| it.kind.depth > 0 || it.kind.is_node())
    }

    /// Of the parameters and the result.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.parameters.iter().map(|it| it.kind).chain(self.returns)
    }
}

/// Rust spells `twoSum` as `two_sum`.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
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
        let ("", name) = split_name(method).with_context(shape)? else { bail!(shape()) };
        let parameter = |text: &str| {
            let named = split_name(text).filter(|(kind, _)| !kind.is_empty());
            let (kind, name) = match text.parse() {
                Ok(kind) => (kind, ""),
                Err(error) => named.map_or(Err(error), |(kind, name)| Ok((kind.parse()?, name)))?,
            };
            Ok(Parameter { name: name.into(), kind, spelling: None })
        };
        let parameters = list.split(',').filter(|_| !list.trim().is_empty()).map(parameter);
        let method = Method {
            name: name.into(),
            parameters: parameters.collect::<Result<_>>()?,
            returns: (returns.trim() != "void").then(|| returns.parse()).transpose()?,
        };
        let site = if class == Self::USUAL_CLASS { Site::LeetCode } else { Site::TopCoder };
        Ok(Self { site, class: class.into(), constructor: None, methods: vec![method] })
    }
}

/// Splits off the identifier that `text` ends in.
pub fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let rest = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = &text[rest.len()..];
    name.starts_with(|c: char| !c.is_ascii_digit()).then_some((rest, name))
}

impl Type {
    pub const UNKNOWN: Self = Self::of(Element::Unknown);

    pub const fn of(element: Element) -> Self {
        Self { element, depth: 0 }
    }

    /// Reads the spelling of C++, Java, Python or Rust.
    pub fn read(text: &str) -> Self {
        let (mut elements, mut depth) = (Vec::new(), text.replace(' ', "").matches("[]").count());
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            match word {
                "" | "const" | "final" | "mut" | "std" | "struct" | "typing" | "None" => {}
                "Optional" | "Option" | "Box" | "Rc" | "RefCell" => {}
                "vector" | "List" | "list" | "ArrayList" | "Vec" => depth += 1,
                word => elements.push(Element::named(word)),
            }
        }
        let is_integer = |it: &Element| matches!(it, Element::Int | Element::Long);
        match elements[..] {
            [element] => Self { element, depth },
            [_, ..] if elements.iter().all(is_integer) => Self { element: Element::Long, depth },
            _ => Self::UNKNOWN,
        }
    }

    /// What an array of this type holds.
    pub fn item(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    pub fn is_node(self) -> bool {
        matches!(self.element, Element::ListNode | Element::TreeNode)
    }
}

impl Element {
    fn named(word: &str) -> Self {
        match word {
            "int" | "Integer" | "i32" | "int32_t" | "signed" => Self::Int,
            "long" | "Long" | "i64" | "int64_t" | "unsigned" | "uint32_t" | "u32" => Self::Long,
            "double" | "Double" | "f64" | "float" => Self::Double,
            "boolean" | "Boolean" | "bool" => Self::Boolean,
            "char" | "Character" => Self::Char,
            "String" | "string" | "str" => Self::String,
            "ListNode" => Self::ListNode,
            "TreeNode" => Self::TreeNode,
            _ => Self::Unknown,
        }
    }
}

impl FromStr for Type {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let kind = Self::read(text);
        ensure!(
            kind.element != Element::Unknown && !text.contains("float"),
            "`{}` is not int, long, double, boolean, char, String, ListNode, TreeNode or an array of them",
            text.trim()
        );
        Ok(kind)
    }
}

/// Java's spelling.
impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut element = format!("{:?}", self.element);
        if !self.is_node() && self.element != Element::String {
            element.make_ascii_lowercase();
        }
        write!(formatter, "{element}{}", "[]".repeat(self.depth))
    }
}

/// As the setting `signature` spells it.
impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.parameters.iter().map(|it| format!("{} {}", it.kind, it.name));
        let list = Vec::from_iter(each.map(|it| it.trim().to_owned())).join(", ");
        write!(formatter, "{}({list})", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_and_cpp_spellings_mean_the_same() {
        let java: Signature = "long[] A.go(String[][] names, long, boolean b)".parse().unwrap();
        let cpp = "vector<long long> A::go(vector <vector<string>>& names, long long, bool b)";
        assert_eq!(java, cpp.parse().unwrap());
        assert_eq!(java.methods[0].to_string(), "go(String[][] names, long, boolean b)");
    }

    #[test]
    fn malformed_signatures_are_refused() {
        for text in ["", "int go(int a)", "A.go()", "int A.go(float x)", "int A.go(Node* a)"] {
            assert!(text.parse::<Signature>().is_err(), "{text}");
        }
    }
}

//! The outline of a source in Python.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::outline::{Class, Function, Outline, split_at_close, split_list};
use crate::model::{Element, Method, Parameter, Type, split_name};

static NO_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*"#;
    Regex::new(pattern).expect("a constant")
});

/// `None` if it is a program.
pub fn read(text: &str) -> Option<Outline> {
    if !text.contains("class") {
        return None;
    }
    let code = NO_CODE.replace_all(text, |found: &Captures| types_in(&found[0]));
    let calls = |name: &str| {
        let mut places = code.match_indices(name).map(|(at, _)| &code[..at]);
        places.any(|before| !before.ends_with(|c| is_name(c) || c == '.'))
    };
    if names(&code).any(|name| name == "stdin")
        || ["input(", "raw_input(", "open(0", "os.read("].into_iter().any(calls)
    {
        return None;
    }
    let mut outline = Outline::default();
    for block in blocks(&code, "") {
        let Some(name) = block.strip_prefix("class ").and_then(|rest| names(rest).next()) else {
            outline.other_words.extend(names(block).map(Into::into));
            continue;
        };
        let body = block.split_once('\n').map_or("", |(_, body)| body);
        let first = body.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let indent = &first[..first.len() - first.trim_start().len()];
        outline.classes.push(Class {
            name: name.into(),
            functions: blocks(body, indent).filter_map(|it| function(it, name)).collect(),
            words: names(block).map(Into::into).collect(),
        });
    }
    outline.may_be_design = !["print", "stdout"].iter().any(|it| outline.other_words.contains(*it));
    Some(outline)
}

/// What is kept of a comment or a string: a type in quotes, and those that a docstring states.
fn types_in(literal: &str) -> String {
    let is_type = |line: &&str| line.starts_with(":type ") || line.starts_with(":rtype:");
    let stated: String =
        literal.lines().map(str::trim).filter(is_type).map(|it| format!("{it};")).collect();
    match literal.starts_with('#') {
        true => String::new(),
        false if Type::read(literal).element != Element::Unknown => literal.replace('\n', " "),
        false => format!("'{stated}?'"),
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_name(c)).filter(|name| !name.is_empty())
}

/// Each statement that has this indentation, with the lines below it.
fn blocks<'a>(code: &'a str, indent: &str) -> impl Iterator<Item = &'a str> {
    let lines = [0].into_iter().chain(code.match_indices('\n').map(|(at, _)| at + 1));
    let is_start =
        |at: &usize| code[*at..].strip_prefix(indent).is_some_and(|it| it.starts_with(is_name));
    let starts = Vec::from_iter(lines.filter(is_start).chain([code.len()]));
    (1..starts.len()).map(move |next| code[starts[next - 1]..starts[next]].trim_start())
}

fn function(block: &str, class: &str) -> Option<Function> {
    let (head, rest) = block.strip_prefix("def ")?.split_once('(')?;
    let ((_, name), (list, rest)) = (split_name(head)?, split_at_close(rest)?);
    let (arrow, body) = rest.split_once(':').unwrap_or(("", rest));
    let in_docstring = |label: &str| body.split_once(label)?.1.split(';').next();
    let parameter = |text: &str| {
        let text = text.split('=').next().unwrap_or_default();
        let (name, spelling) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let spelling = spelling.or_else(|| in_docstring(&format!(":type {name}:")));
        Parameter { name: name.trim().into(), kind: kind(spelling), spelling: None }
    };
    let returns = arrow.trim().strip_prefix("->").or_else(|| in_docstring(":rtype:"));
    let is_void = match returns {
        Some(spelling) => {
            matches!(names(spelling).next(), Some("None" | "void")) && !spelling.contains('|')
        }
        None => body
            .split("return")
            .skip(1)
            .all(|rest| rest.lines().next().is_none_or(|it| it.trim().is_empty())),
    };
    let mut parameters = split_list(list).peekable();
    parameters.next_if(|first| ["self", "cls"].contains(first));
    let method = Method {
        name: if name == "__init__" { class } else { name }.into(),
        parameters: parameters.map(parameter).collect(),
        returns: (!is_void).then(|| kind(returns)),
    };
    let owners = ["self.".to_owned(), format!("{class}.")];
    let used = owners.iter().flat_map(|owner| body.split(owner).skip(1));
    Some(Function {
        is_public: !method.name.starts_with('_'),
        is_member: true,
        method,
        uses: used.filter_map(|rest| Some((names(rest).next()?.into(), true))).collect(),
    })
}

fn kind(spelling: Option<&str>) -> Type {
    match spelling.map_or(Type::of(Element::Any), Type::read) {
        Type { element: Element::Int, depth } => Type { element: Element::Long, depth },
        kind => kind,
    }
}

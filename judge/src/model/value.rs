//! An argument or a result of a class's method, and the sites' notations for it.

use std::cmp::Ordering;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};

use super::signature::{Element, Site, Type};
use super::text::{clip, visible_line};

const DEEPEST: usize = 32;

/// A list is the array of its values. So is a tree, level by level, with `null` for a missing child.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub enum Value {
    Null,
    Integer(i64),
    Double(f64),
    Boolean(bool),
    String(String),
    Array(Vec<Value>),
    /// Any other run of letters, such as `nan`. It is of no type.
    Word(String),
}

/// How values are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Of(Site),
    /// JSON in which only quotes and backslashes are escaped, which takes a driver few lines.
    Driver,
}

impl Value {
    pub fn of_word(word: &str) -> Self {
        let is_finite = |number: &f64| number.is_finite() && word.contains(['.', 'e', 'E']);
        // A word of 32 digits is a pattern of bits, even if most are leading zeros.
        let integer = word.trim_end_matches('L').parse().ok().filter(|_| word.len() <= 21);
        (integer.map(Self::Integer))
            .or_else(|| word.parse().ok().filter(is_finite).map(Self::Double))
            .or_else(|| word.to_ascii_lowercase().parse().ok().map(Self::Boolean))
            .unwrap_or_else(|| if word == "null" { Self::Null } else { Self::Word(word.into()) })
    }

    /// Empty if it is no array.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// Checks that it is of this type, and gives it the one form that such a value has.
    pub fn fit(&mut self, kind: Type) -> Result<()> {
        let int = Type::of(Element::Int);
        match (&mut *self, kind.depth, kind.element) {
            (Self::Array(items), 1.., _) => {
                items.iter_mut().try_for_each(|item| item.fit(kind.item()))?
            }
            (Self::Array(items), 0, Element::ListNode) => {
                items.iter_mut().try_for_each(|item| item.fit(int))?
            }
            (Self::Array(items), 0, Element::TreeNode) => {
                while items.pop_if(|last| *last == Self::Null).is_some() {}
                let mut places = 1;
                for item in items {
                    ensure!(places > 0, "the tree has a value below a `null`");
                    places += if *item == Self::Null { -1 } else { item.fit(int).map(|()| 1)? };
                }
            }
            (Self::Null, 0, _) if kind.is_node() => *self = Self::Array(Vec::new()),
            (Self::Integer(value), 0, Element::Double) => *self = Self::Double(*value as f64),
            (Self::Word(word), 0, Element::Double) if word.parse().is_ok_and(f64::is_finite) => {
                *self = Self::Double(word.parse()?)
            }
            (Self::Integer(value), 0, Element::Int) if i32::try_from(*value).is_ok() => {}
            (Self::String(text), 0, Element::Char) if text.len() == 1 => {}
            (Self::Integer(_), 0, Element::Long)
            | (Self::Double(_), 0, Element::Double)
            | (Self::Boolean(_), 0, Element::Boolean)
            | (Self::String(_), 0, Element::String) => {}
            (Self::Array(items), 0, Element::Any) => {
                items.iter_mut().try_for_each(|item| item.fit(kind))?
            }
            (value, 0, Element::Any) if !matches!(value, Self::Word(_)) => {}
            _ => bail!("expected a value of type {kind}, not {}", self.brief(Site::LeetCode)),
        }
        Ok(())
    }

    /// Sorts the arrays of the first `levels` levels.
    pub fn sort(&mut self, levels: usize) {
        if let (Self::Array(items), 1..) = (self, levels) {
            items.iter_mut().for_each(|item| item.sort(levels - 1));
            items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        }
    }

    /// For a message.
    pub fn brief(&self, site: Site) -> String {
        clip(&visible_line(self.text(Notation::Of(site))), 60)
    }

    pub fn text(&self, notation: Notation) -> String {
        let mut text = String::new();
        self.write(notation, &mut text);
        text
    }

    fn write(&self, notation: Notation, text: &mut String) {
        _ = match self {
            Self::Null => write!(text, "null"),
            Self::Integer(value) => write!(text, "{value}"),
            Self::Double(value) => write!(text, "{value:?}"),
            Self::Boolean(value) => write!(text, "{value}"),
            Self::Word(word) => write!(text, "{word}"),
            Self::String(string) if notation == Notation::Of(Site::LeetCode) => {
                write!(text, "{}", serde_json::Value::from(&**string))
            }
            Self::String(string) => {
                write!(text, "\"{}\"", string.replace('\\', r"\\").replace('"', "\\\""))
            }
            Self::Array(items) => {
                let is_topcoder = notation == Notation::Of(Site::TopCoder);
                let [open, gap, close] =
                    if is_topcoder { ["{", ", ", "}"] } else { ["[", ",", "]"] };
                *text += open;
                for (index, item) in items.iter().enumerate() {
                    *text += if index > 0 { gap } else { "" };
                    item.write(notation, text);
                }
                write!(text, "{close}")
            }
        };
    }
}

/// Reads values one after another.
pub struct Parser<'a> {
    text: &'a str,
    pub rest: &'a str,
    notation: Notation,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, notation: Notation) -> Self {
        Self { text, rest: text, notation }
    }

    pub fn value(&mut self) -> Result<Value> {
        self.nested(0)
    }

    /// After an error it stands at the start of the value.
    pub fn value_of(&mut self, kind: Type) -> Result<Value> {
        ensure!(!self.is_done(), "a value of type {kind} is missing");
        let (start, mut value) = (self.rest, self.value()?);
        value.fit(kind).inspect_err(|_| self.rest = start).map(|()| value)
    }

    /// Passes over `nums =`, and returns the name.
    pub fn name(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let after = self.rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = &self.rest[..self.rest.len() - after.len()];
        self.rest = after.trim_start().strip_prefix('=')?;
        Some(name)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn is_done(&mut self) -> bool {
        self.skip_blanks();
        self.rest.is_empty()
    }

    /// Refuses what `read` leaves over, and puts the line in front of any error.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let read = read(&mut self).and_then(|read| {
            ensure!(self.is_done(), "there is more here than the signature asks for");
            Ok(read)
        });
        self.skip_blanks();
        let passed = self.text[..self.text.len() - self.rest.len()].matches('\n').count();
        read.with_context(|| format!("line {}", (passed + 1).min(self.text.lines().count().max(1))))
    }

    /// Text that was copied from a web page may hold spaces of no width.
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
    }

    fn nested(&mut self, depth: usize) -> Result<Value> {
        if let Some([_, close]) = [["[", "]"], ["{", "}"]].iter().find(|[open, _]| self.eat(open)) {
            ensure!(depth < DEEPEST, "there are more than {DEEPEST} levels of arrays");
            let mut items = Vec::new();
            while !self.eat(close) {
                ensure!(items.is_empty() || self.eat(","), "expected `,` or `{close}`");
                items.push(self.nested(depth + 1)?);
            }
            return Ok(Value::Array(items));
        } else if let Some(quote) = ["\"", "'"].iter().find(|quote| self.eat(quote)) {
            return self.string(quote).map(Value::String);
        }
        let end = self.rest.find(|c: char| c.is_whitespace() || ",]}\u{200b}".contains(c));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        ensure!(!word.is_empty(), "expected a value");
        Ok(Value::of_word(word))
    }

    /// A backslash escapes a quote or a backslash. Only LeetCode has JSON's other escapes.
    fn string(&mut self, quote: &str) -> Result<String> {
        let (mut string, mut chars) = (String::new(), self.rest.chars());
        loop {
            match chars.next().filter(|&c| c != '\n' || self.notation == Notation::Driver) {
                None => bail!("the string has no closing quote on its line"),
                Some(c) if quote.starts_with(c) => break,
                Some('\\') if chars.as_str().starts_with(['"', '\\']) => {
                    string.extend(chars.next())
                }
                Some(c) => string.push(c),
            }
        }
        let written = &self.rest[..self.rest.len() - chars.as_str().len()];
        self.rest = chars.as_str();
        let is_json = self.notation == Notation::Of(Site::LeetCode) && written.contains('\\');
        let as_json = is_json.then(|| serde_json::from_str(&format!("{quote}{written}")).ok());
        Ok(as_json.flatten().unwrap_or(string))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NOTATIONS: [Notation; 3] =
        [Notation::Of(Site::TopCoder), Notation::Of(Site::LeetCode), Notation::Driver];

    fn value() -> impl Strategy<Value = Value> {
        let single = prop_oneof![
            Just(Value::Null),
            any::<i64>().prop_map(Value::Integer),
            prop::num::f64::NORMAL.prop_map(Value::Double),
            any::<bool>().prop_map(Value::Boolean),
            r#"[ an1,{}\]"')\\é\t]{0,6}"#.prop_map(Value::String),
        ];
        single.prop_recursive(3, 12, 4, |it| prop::collection::vec(it, 0..4).prop_map(Value::Array))
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn values_survive_every_notation(value in value()) {
            for notation in NOTATIONS {
                let text = value.text(notation);
                prop_assert_eq!(&Parser::new(&text, notation).whole(Parser::value).unwrap(), &value);
            }
        }

        #[test]
        fn any_text_is_read_or_refused_with_its_line(text in r#"[ \n{}\[\]",1\\é)-]{0,12}"#) {
            for notation in NOTATIONS {
                if let Err(error) = Parser::new(&text, notation).whole(Parser::value) {
                    prop_assert!(error.to_string().starts_with("line "));
                }
            }
        }
    }
}

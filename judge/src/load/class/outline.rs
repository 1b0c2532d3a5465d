//! The classes of a source that is no program, in any language.

use std::collections::HashSet;

use crate::model::{Element, Method};

#[derive(Default)]
pub struct Outline {
    pub classes: Vec<Class>,
    /// Those outside the classes.
    pub other_words: HashSet<String>,
    /// Not if the file shows signs of having its `main` elsewhere.
    pub may_be_design: bool,
}

#[derive(Default)]
pub struct Class {
    pub name: String,
    /// A constructor has the name of the class.
    pub functions: Vec<Function>,
    pub words: HashSet<String>,
}

pub struct Function {
    pub method: Method,
    pub is_public: bool,
    /// Whether it can be called on an object.
    pub is_member: bool,
    /// The names in its body that may be methods of its class, and whether each is called there.
    pub uses: HashSet<(String, bool)>,
}

impl Class {
    pub fn methods(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|it| it.method.name != self.name)
    }

    pub fn constructor(&self) -> Option<&Method> {
        let all = self.functions.iter().filter(|it| it.method.name == self.name);
        all.min_by_key(|it| (!it.is_public, !it.is_callable())).map(|it| &it.method)
    }

    /// Whether a function of another name calls `function`.
    pub fn calls(&self, function: &Function) -> bool {
        self.uses(function, true)
    }

    /// Whether one names it without calling it, as a comparison for sorting is named.
    pub fn mentions(&self, function: &Function) -> bool {
        self.uses(function, false)
    }

    fn uses(&self, function: &Function, is_call: bool) -> bool {
        let wanted = (function.method.name.clone(), is_call);
        self.functions.iter().any(|it| it.method.name != wanted.0 && it.uses.contains(&wanted))
    }
}

impl Function {
    pub fn is_callable(&self) -> bool {
        self.method.types().all(|it| it.element != Element::Unknown)
    }
}

/// Splits at the commas that are in no brackets.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = text.split(move |c| {
        depth += i32::from("([{<".contains(c)) - i32::from(")]}>".contains(c));
        c == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

/// The text up to the bracket that closes one that is open, and the text after that bracket.
pub fn split_at_close(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    text.split_once(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })
}

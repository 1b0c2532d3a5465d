//! Which names could stand in the place of which.

use std::collections::BTreeMap;

use crate::search::code::{Code, Dialect, Kind, Site, Variable};

const MOST_CANDIDATES: usize = 10;

/// Names that people mix up.
const ALIKE: [&str; 22] = [
    "min max",
    "fmin fmax",
    "MIN MAX",
    "min_element max_element",
    "floor ceil round",
    "lower_bound upper_bound",
    "bisect_left bisect_right",
    "first second",
    "first last",
    "front back",
    "push_back push_front",
    "pop_back pop_front",
    "pop popleft",
    "any all",
    "true false",
    "True False",
    "tolower toupper",
    "lower upper",
    "abs llabs fabs",
    "sqrt sqrtl",
    "less greater",
    "break continue",
];

pub fn alike(name: &str) -> impl Iterator<Item = &'static str> {
    let groups = ALIKE.iter().filter(move |group| group.split(' ').any(|it| it == name));
    groups.flat_map(|group| group.split(' ')).filter(move |&other| other != name)
}

/// What little is known of a type: its family, and how many subscripts it takes.
type Shape<'a> = (&'a str, usize);

const WHOLE_NUMBER: Shape = ("int", 0);

pub struct Names<'a> {
    pub code: &'a Code,
    /// Where each word stands.
    mentions: BTreeMap<&'a str, Vec<usize>>,
    variables: Vec<(&'a Variable, Shape<'a>)>,
}

impl<'a> Names<'a> {
    pub fn new(code: &'a Code) -> Self {
        let (tokens, mut mentions) = (&code.tokens, BTreeMap::<_, Vec<_>>::new());
        for at in (0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Word) {
            mentions.entry(&tokens[at]).or_default().push(at);
        }
        let subscripts = |&at: &usize| {
            let brackets =
                tokens.outermost(at + 1..tokens.len()).take_while(|&at| &tokens[at] == "[");
            let is_collection = &tokens[at + 1] == "."
                && tokens.is(at + 2, "len iter push append sort split")
                || tokens.before(at) == "(" && tokens.follows(at - 1, "len strlen sorted");
            brackets.count().max(is_collection.into())
        };
        let most_subscripts: BTreeMap<_, _> =
            mentions.iter().map(|(&name, all)| (name, all.iter().map(subscripts).max())).collect();
        let shape = |variable: &'a Variable| {
            let family = match variable.type_name.clone().last().map(|at| &tokens[at]) {
                Some("float" | "double" | "ld") => "double",
                Some(family @ ("char" | "string" | ">" | ">>")) => family,
                _ => WHOLE_NUMBER.0,
            };
            let subscripts = most_subscripts.get(&tokens[variable.name]).copied().flatten();
            (variable, (family, subscripts.unwrap_or(0)))
        };
        Self { code, variables: code.variables.iter().map(shape).collect(), mentions }
    }

    fn visible(&self, at: usize) -> impl DoubleEndedIterator<Item = (&'a str, Shape<'a>)> {
        let Code { tokens, dialect, .. } = self.code;
        let visible = self.variables.iter().filter(move |(variable, _)| {
            let is_global = *dialect == Dialect::Python && variable.scope_end == tokens.len();
            let is_ready =
                || *dialect != Dialect::Rust || tokens.contains(variable.name..at, "; { |");
            (variable.name < at || is_global) && at < variable.scope_end && is_ready()
        });
        visible.map(|(variable, shape)| (&tokens[variable.name], *shape))
    }

    fn shape(&self, at: usize) -> Option<Shape<'a>> {
        let tokens = &self.code.tokens;
        let found = self.visible(at).rfind(|(name, _)| *name == &tokens[at]);
        found.filter(|_| !tokens.follows(at, ". -> ::")).map(|(_, shape)| shape)
    }

    /// Whether the name that this constant belongs to is mentioned again. In a template, many are not.
    pub fn is_used(&self, constant: &Site) -> bool {
        let tokens = &self.code.tokens;
        let back = |&at: &usize| at.checked_sub(1).map(|at| tokens.partner(at).min(at));
        let mut earlier = std::iter::successors(Some(constant.tokens.start), back).skip(1);
        earlier.find_map(|at| self.mentions.get(&tokens[at])).is_none_or(|all| all.len() > 1)
    }

    pub fn is_scalar(&self, at: usize) -> bool {
        self.shape(at).is_some_and(|(family, subscripts)| subscripts == 0 && !family.contains('>'))
    }

    /// The variables that hold one whole number at this token, each with a share of the likelihood.
    pub fn numbers(&self, at: usize) -> Vec<(f64, &'a str)> {
        self.nearest(at, self.visible(at).filter(|it| it.1 == WHOLE_NUMBER).map(|it| it.0))
    }

    /// The variables or the fields that could stand for this one.
    pub fn others(&self, at: usize) -> Vec<(f64, &'a str)> {
        let tokens = &self.code.tokens;
        let is_field = |&at: &usize| tokens.follows(at, ". ->") && &tokens[at + 1] != "(";
        let Some((family, subscripts)) = self.shape(at) else {
            let fields =
                self.mentions.iter().filter(|it| is_field(&at) && it.1.iter().any(is_field));
            return self.nearest(at, fields.map(|(&name, _)| name));
        };
        let fits = |(_, other): &(_, Shape)| {
            *other == (family, subscripts) || family == "double" && *other == ("int", subscripts)
        };
        self.nearest(at, self.visible(at).filter(fits).map(|it| it.0))
    }

    /// A name that is used close by is likelier to be meant.
    fn nearest(&self, at: usize, names: impl Iterator<Item = &'a str>) -> Vec<(f64, &'a str)> {
        let distance = |name: &'a str| {
            let mentions = self.mentions.get(name).filter(|all| all.len() > 1)?;
            Some((mentions.iter().map(|other| other.abs_diff(at)).min()?, name))
        };
        let mut names: Vec<_> = names.filter_map(distance).filter(|it| it.0 > 0).collect();
        names.sort();
        names.dedup();
        let ranked = names.into_iter().take(MOST_CANDIDATES).zip(0..);
        ranked.map(|((_, name), rank)| (4.0 / f64::from(4 + rank), name)).collect()
    }
}

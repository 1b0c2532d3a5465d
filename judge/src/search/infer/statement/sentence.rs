//! What one sentence says of the input.

use std::cell::Cell;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::markup::{Rewrites, pattern};
use super::maths::{self, Chain, Token};
use crate::search::infer::formula::{Formula, Name};

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Story,
    Input,
    Constraints,
    /// The output, the examples and their notes.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Graph,
    Tree,
    Connected,
    Simple,
    Acyclic,
    Directed,
    Permutation,
    Distinct,
    Sorted,
    Even,
    Odd,
    Prime,
    Lowercase,
    Uppercase,
    Digits,
    /// It lists the letters.
    Letters,
}

const PROPERTIES: [(Property, &str); 15] = [
    (Property::Graph, r"graph|edges?\b|roads?\b|vertices|グラフ"),
    (Property::Tree, r"\btree|木"),
    (Property::Connected, r"\bconnected\b|reach(able)? .*(any|every|all|each)|reachable|連結"),
    (
        Property::Simple,
        r"\bsimple|\b(no|not|neither|without)\b.*(loop|multi|itself|twice|same pair)|at most (one|once)|\) ?≠ ?\(|\} ?≠ ?\{|単純",
    ),
    (Property::Acyclic, r"acyclic|\bdag\b|forest|\b(no|not)\b.*cycle"),
    (Property::Directed, r"\bdirected|one-way|有向"),
    (Property::Permutation, r"permutation|順列"),
    (
        Property::Distinct,
        r"distinct|different|unique|\bno (two|pair)|strictly (in|de)creas|\) ?≠ ?\(|異な",
    ),
    (Property::Sorted, r"(in|de)creasing|(a|de)scending|sorted|昇順"),
    (Property::Even, r"(is|an|be) even|偶数"),
    (Property::Odd, r"(is|an|be) odd|奇数"),
    (Property::Prime, r"\bprime|素数"),
    (Property::Lowercase, r"lower.?case|small (latin|english)|英小文字"),
    (Property::Uppercase, r"upper.?case|capital|英大文字"),
    (Property::Digits, r"digits|数字"),
];

/// The name under which a sentence speaks of a string that has none.
const ANY_STRING: &str = "string";

/// Bounds in words, as comparisons.
static BOUNDS: LazyLock<Rewrites> = LazyLock::new(|| {
    let (number, name) = (r"(-?\d[\d^{}]*(?: ?\* ?[\d^{}]+)?)", r"\b([A-Za-z](?:_\w|_\{.*?\})?)\b");
    let most = "(?:at most|(?:not|n't) exceed|(?:no|not) (?:more|greater|longer) than|up to)";
    let range = format!("(?:between|from) {number} (?:and|to) {number}");
    Rewrites::new(&[
        (&format!(r"{name} ?∈ ?[{{\[] ?(-?\d+)[^}}\]]*, ?([^,}}\]]+)[}}\]]"), "$2 ≤ $1 ≤ $3"),
        (&format!(r"length of (?:the string )?{name}"), "|$1|"),
        (&format!(r"(\|\w+\|) .{{0,9}}{range}"), "$2 ≤ $1 ≤ $3"),
        (&format!(r"(\|\w+\|) .{{0,9}}{most} {number}"), "$1 ≤ $2"),
        (
            &format!(r"length\b[^≤]{{0,40}}{range}|{range} (?:\w+ ){{0,3}}(?:letter|char)"),
            "; $1$3 ≤ |string| ≤ $2$4",
        ),
        (
            &format!(
                r"length\b[^≤]{{0,40}}{most} {number}|{most} {number} (?:\w+ ){{0,3}}(?:letter|char)"
            ),
            "; |string| ≤ $1$2",
        ),
        (&format!(r"{name} (?:is |are )(?:an )?(?:integers? )?{range}"), "$2 ≤ $1 ≤ $3"),
        (&format!(r"positive integer {name} ?≤"), "integer 1 ≤ $1 ≤"),
    ])
});

static PATTERNS: LazyLock<(Vec<Regex>, [Regex; 4])> = LazyLock::new(|| {
    let sum = r"(?:[Ss]um of|[Tt]otal) (?:the |all |values? (?:of )?|lengths? (?:of )?)*(.*?)(?: (?:over|across|for|in|among) .*?)? (?:does not exceed|doesn't exceed|(?:is|be) at most|(?:will|wo|do) ?n[o']t exceed|is no more than|≤) (.*)|∑ ?([^≤_]*)≤(.*)";
    let promise = r"guarantee|at (least|most)|exactly|\bno\b|never|always|exceed|distinct|unique";
    let properties = PROPERTIES.iter().map(|(_, words)| pattern(words)).collect();
    let letter = r#"[`'"“”]*[!-~][`'"“”]*"#;
    let letters = format!(
        r"\b(?:of|is|are|either|letters|characters) ({letter}(?:(?:,? (?:and|or)|,) {letter})+)(?:[.,]| |$)"
    );
    (properties, [sum, &letters, promise, r"\b(if|or|when|unless|implies)\b"].map(pattern))
});

/// Each claim comes with whether the spec has taken it up.
pub struct Sentence {
    pub text: String,
    pub section: Section,
    pub tokens: Vec<Token>,
    pub chains: Vec<(Chain, Cell<bool>)>,
    pub properties: Vec<(Property, Cell<bool>)>,
    pub letters: Vec<char>,
    /// What is added up over all tests, and its limit.
    pub sum: Option<([Formula; 2], Cell<bool>)>,
    promises: bool,
    is_conditional: bool,
}

impl Sentence {
    pub fn read(text: &str, section: Section) -> Self {
        let (properties, [sum, letters, promise, condition]) = &*PATTERNS;
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let small = text.to_lowercase();
        let properties = PROPERTIES.iter().zip(properties).filter(|(_, it)| it.is_match(&small));
        let properties = properties.map(|((property, _), _)| *property);
        let mut properties = Vec::from_iter(properties);
        let listed =
            letters.captures(&text).map_or("", |found| found.get(1).map_or("", |it| it.as_str()));
        let listed = listed.split(' ').filter(|word| !["and", "or"].contains(word));
        let letters =
            listed.filter_map(|word| word.trim_start_matches(['`', '\'', '"', '“']).chars().next());
        let letters = Vec::from_iter(letters);
        properties.extend((!letters.is_empty()).then_some(Property::Letters));
        let is_read = section != Section::Story || small.contains("guaranteed");
        let sum = sum.captures(if is_read { &text } else { "" }).and_then(|found| {
            let mut parts = found.iter().skip(1).flatten().map(|it| maths::formula(it.as_str()));
            Some(([parts.next()??, parts.next()??], Cell::default()))
        });
        let tokens = if is_read { maths::tokens(&BOUNDS.apply(text.clone())) } else { Vec::new() };
        // "If t = 1, …" bounds nothing.
        let is_claim = |chain: &Chain| {
            let explains = section != Section::Constraints && chain.signs.contains(&'=');
            sum.is_none() && !explains && (chain.signs.len() > 1 || !small.starts_with("if "))
        };
        let chains = maths::chains(&tokens).into_iter().filter(is_claim);
        let chains = Vec::from_iter(chains.map(|chain| (chain, Cell::default())));
        let is_series =
            tokens.contains(&Token::Sign('…')) || text.contains("i+1") || text.contains("i-1");
        properties.extend(
            (is_series && chains.iter().any(|(it, _)| it.orders_a_list()))
                .then_some(Property::Sorted),
        );
        let properties = properties.into_iter().map(|it| (it, Cell::default())).collect();
        let (promises, is_conditional) = (promise.is_match(&small), condition.is_match(&small));
        Self { text, section, tokens, chains, properties, letters, sum, promises, is_conditional }
    }

    pub fn is_any_string(name: &Name) -> bool {
        name.base.trim_end_matches('s') == ANY_STRING
    }

    /// Its variables, without the article "a".
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        (0..self.tokens.len()).filter_map(|at| match &self.tokens[at..] {
            [Token::Word(word), Token::Space, Token::Word(next), ..]
                if word.base.eq_ignore_ascii_case("a")
                    && word.index.is_empty()
                    && !["and", "is", "of", "lines", "integers"].contains(&&*next.base) =>
            {
                None
            }
            [Token::Word(word), ..] if at == 0 || self.tokens[at - 1] != Token::Sign('\'') => {
                Some(word)
            }
            _ => None,
        })
    }

    /// Whether it constrains the input in a way that the spec has not taken up.
    pub fn is_unused(&self) -> bool {
        let used_chains = self.chains.iter().filter(|(_, used)| used.get()).count();
        // `1 ≤ i ≤ n` only says where another claim holds.
        let is_index = |term: &Formula| term.name().is_some_and(|it| "ij".contains(&it.base));
        let is_lost = |(chain, used): &(Chain, Cell<bool>)| {
            !used.get() && (used_chains == 0 || !chain.lists.iter().flatten().any(is_index))
        };
        let is_used = self.properties.iter().any(|(_, used)| used.get())
            || self.sum.as_ref().is_some_and(|(_, used)| used.get());
        let is_plain =
            ["integ", "整数"].iter().any(|word| self.text.contains(word)) && !self.promises;
        let is_dropped =
            |(it, used): &(Property, Cell<bool>)| *it == Property::Sorted && !used.get();
        match self.section {
            _ if self.properties.iter().any(is_dropped) => true,
            _ if self.chains.iter().any(is_lost) && !is_used => true,
            Section::Constraints if used_chains > 0 => self.is_conditional,
            Section::Constraints => !is_used && !is_plain && !self.text.is_empty(),
            _ => self.promises && !is_used && used_chains == 0,
        }
    }
}

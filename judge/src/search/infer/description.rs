//! A field as the spec writes it.

use std::collections::BTreeSet;

use super::evidence::{FieldEvidence, Stated};
use super::formula::Formula;

#[derive(Default)]
pub struct Description {
    /// Of an array or a string.
    pub length: Option<String>,
    /// Such as `in 1..n distinct`.
    pub values: String,
    pub conditions: Vec<String>,
    pub guesses: Vec<Guess>,
}

#[derive(Clone)]
pub struct Guess {
    /// A few words, such as `n <= 100`.
    pub text: String,
    /// For a bound: its field, and whether it is the upper one.
    pub bound: Option<(usize, bool)>,
}

impl From<String> for Guess {
    fn from(text: String) -> Self {
        Self { text, bound: None }
    }
}

impl Description {
    /// `low..high` for the field's value or length. An end that is not stated is guessed.
    pub fn range(
        &mut self,
        field: FieldEvidence<'_>,
        stated: Stated,
        guesses: [Formula; 2],
    ) -> String {
        let names = field.all.names;
        let term = field.all.term(field.id).text(names);
        let [low_guess, high_guess] = guesses;
        let ends = [(stated.lows, '>', low_guess), (stated.highs, '<', high_guess)];
        let [low, high] = ends.map(|(bounds, sign, guess)| match tightest(bounds, sign) {
            Some(bound) => bound.text(names),
            None => {
                let text = format!("{term} {sign}= {}", guess.text(names));
                self.guesses.push(Guess { text, bound: Some((field.id, sign == '<')) });
                guess.text(names)
            }
        });
        self.conditions.extend(stated.conditions);
        format!("{low}..{high}")
    }

    pub fn text(&self, name: &str) -> String {
        let length = self.length.as_ref().map(|length| format!("[{length}]")).unwrap_or_default();
        let text = format!("{name}{length} {}", self.values);
        match self.conditions.is_empty() {
            true => text,
            false => format!("{text} where {}", self.conditions.join(" and ")),
        }
    }
}

/// The greatest of `bounds` for `>`, and the least for `<`.
fn tightest(bounds: Vec<Formula>, sign: char) -> Option<Formula> {
    let (constants, mut others): (Vec<_>, Vec<_>) =
        bounds.into_iter().partition(|bound| bound.constant().is_some());
    others.dedup();
    let tighter =
        |a: Formula, b: Formula| if (a.constant() < b.constant()) == (sign == '<') { a } else { b };
    let constant = constants.into_iter().reduce(tighter);
    constant.into_iter().chain(others).reduce(|left, right| left.apply(sign, right))
}

/// The least of 10, 100 and so on that is at least `number`.
pub fn round_up(number: f64) -> f64 {
    (1..19).map(|power| 10_f64.powi(power)).find(|round| *round >= number).unwrap_or(9.2e18)
}

pub fn quoted(text: &str) -> String {
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

pub fn one_of(words: impl IntoIterator<Item = String>) -> String {
    let words = BTreeSet::from_iter(words);
    format!("in {}", Vec::from_iter(words.iter().map(|word| quoted(word))).join(" or "))
}

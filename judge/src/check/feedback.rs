//! What a comparison, a checker or an interactor says of an output.

use super::Content;
use crate::model::{Claim, Difference};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opinion {
    Right,
    PartlyRight,
    Wrong,
    /// The tokens are right, or could not be read at all.
    WrongLayout,
    /// A class's method never returned.
    NoResult,
    /// The checker or the interactor itself failed.
    Broken,
}

#[derive(Debug)]
pub struct Feedback {
    pub opinion: Opinion,
    pub message: Option<String>,
    pub hint: Option<String>,
    pub difference: Option<Difference>,
    pub claim: Option<Claim>,
    /// The input of a further pass.
    pub next_pass: Option<Content>,
    /// A checker's stdout.
    pub printed: Option<Content>,
}

impl Feedback {
    pub fn new(opinion: Opinion, message: impl Into<Option<String>>) -> Self {
        let (hint, difference, claim, next_pass, printed) = Default::default();
        Self { opinion, message: message.into(), hint, difference, claim, next_pass, printed }
    }

    /// There is nothing to say yet, until the solution has run on this input too.
    pub fn asking_for_pass(input: Content) -> Self {
        Self { next_pass: Some(input), ..Self::new(Opinion::Right, None) }
    }

    /// In full or in part.
    pub fn accepts(&self) -> bool {
        matches!(self.opinion, Opinion::Right | Opinion::PartlyRight)
    }
}

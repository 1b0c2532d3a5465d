//! How strongly operators bind. One table is close enough for all the languages.

use std::ops::Range;

use self::Strength::*;
use crate::search::code::{Kind, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Strength {
    List,
    /// The end of its parameters.
    Closure,
    Assignment,
    Choice,
    Span,
    Or,
    And,
    Comparison,
    Bits,
    Shift,
    Sum,
    Product,
    Power,
    Operand,
}

const OPERATORS: [(Strength, &str); 12] = [
    (List, ", ; for"),
    (Assignment, "= += -= *= /= //= %= |= &= ^= <<= >>= :="),
    (Choice, "? : if else"),
    (Span, ".. ..="),
    (Or, "|| or"),
    (And, "&& and"),
    (Comparison, "< <= > >= == != in"),
    (Bits, "| ^ &"),
    (Shift, "<< >>"),
    (Sum, "+ -"),
    (Product, "* / % //"),
    (Power, "**"),
];

const KEYWORDS: &str = "return if else in and or not for lambda yield case";

/// The operator that is applied last, and where it stands.
pub fn weakest(tokens: &Tokens, range: Range<usize>) -> (Strength, usize) {
    let (mut weakest, mut resumes_at) = ((Operand, range.end), 0);
    for at in tokens.outermost(range.clone()) {
        if let Some(end) = tokens.closure_parameters_end(at).filter(|&end| end < range.end) {
            resumes_at = end + 1;
            weakest = if weakest.0 > Closure { (Closure, end) } else { weakest };
        }
        if at == range.start {
            continue;
        }
        let end = tokens.after_generics(at).filter(|&end| tokens.is(end, "( { ::"));
        resumes_at = resumes_at.max(end.unwrap_or(0));
        let follows_operand = match tokens.kind(at - 1) {
            Kind::Mark => tokens.follows(at, ") ] } ++ --"),
            _ => !tokens.follows(at, KEYWORDS),
        };
        let found = OPERATORS.iter().find(|(_, list)| tokens.is(at, list));
        if let Some(&(strength, _)) = found.filter(|_| follows_operand && at >= resumes_at)
            && strength <= weakest.0
        {
            weakest = (strength, at);
        }
    }
    weakest
}

//! The folders of `data/` whose cases test the validators, and no solution.

use crate::model::{Case, CasePart, Data, JuryTest};

/// Older packages have these names in the plural, or keep invalid inputs and answers in `bad`.
pub fn is_folder(name: &str) -> bool {
    let singular = name.strip_suffix('s').unwrap_or(name);
    ["invalid_input", "invalid_answer", "invalid_output", "valid_output", "bad"].contains(&singular)
}

/// `case` is named from `data/`, and `output` is its `.out` file.
pub fn new(case: Case, output: Option<Data>) -> JuryTest {
    let folder = case.name.split('/').next().unwrap_or_default();
    let invalid = match folder.trim_end_matches('s') {
        "valid_output" => None,
        "invalid_output" => Some(CasePart::Output),
        "invalid_answer" => Some(CasePart::Answer),
        "bad" if case.answer.is_some() => Some(CasePart::Answer),
        _ => Some(CasePart::Input),
    };
    JuryTest { case, output, invalid }
}

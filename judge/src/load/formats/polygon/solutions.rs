//! The solutions, and what their tags expect of them.

use anyhow::Result;

use super::programs::ProgramReader;
use super::xml::Element;
use crate::model::Verdict::{
    self, Accepted, MemoryLimit, PartlyCorrect, PresentationError, TimeLimit, WrongAnswer,
};
use crate::model::{Bound, Expectation, Label, Problem, Program, Rule};

/// Returns the main one.
pub fn add(
    top: Element<'_>,
    reader: &mut ProgramReader<'_>,
    problem: &mut Problem,
) -> Result<Option<Program>> {
    let mut main = None;
    for element in top.all("assets/solutions/solution") {
        let tag = element.attribute("tag").unwrap_or_default();
        let (path, program) = reader.read(element)?;
        main = main.or(program.clone().ok().filter(|_| tag == "main"));
        let expectation = expectation(tag).ok_or_else(|| format!("tagged `{tag}`"));
        reader.package.add_solution(&path, program.and_then(|it| Ok((it, expectation?))), problem);
    }
    Ok(main)
}

/// A failing tag needs its verdict on some test, and tolerates other failures on other tests.
fn expectation(tag: &str) -> Option<Expectation> {
    let some = |verdicts: &[Verdict]| Rule { required: verdicts.into(), ..Rule::default() };
    let rule = match tag {
        "main" | "accepted" => return Some(Expectation::ACCEPTED),
        // Converters read `failed` as a crash, and one description as a failure of the checker.
        "rejected" | "failed" => return Some(Expectation::Rejected),
        // testlib calls a short output a presentation error, where most would say wrong.
        "wrong-answer" => some(&[WrongAnswer, PresentationError, PartlyCorrect]),
        "presentation-error" => some(&[PresentationError]),
        "time-limit-exceeded" => Rule { bound: Some(Bound::Upper), ..some(&[TimeLimit]) },
        "memory-limit-exceeded" => some(&[MemoryLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => some(&[TimeLimit, MemoryLimit]),
        "time-limit-exceeded-or-accepted" => {
            Rule { permitted: vec![Accepted, TimeLimit], ..Rule::default() }
        }
        _ => return None,
    };
    Some(Expectation::Label(Label { rules: vec![rule], ..Label::default() }))
}

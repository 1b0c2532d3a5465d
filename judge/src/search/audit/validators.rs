//! Whether the validators refuse inputs that are spoilt.

use anyhow::Result;

use super::auditor::{Auditor, Conclusion, conclude, plain};
use super::damage::{self, Damaged, HUGE};
use crate::check::Content;
use crate::model::AuditOutcome::{Skipped, Warning};
use crate::model::text::count;
use crate::model::{Case, Data, InputSources};
use crate::search::validate::Validators;

const CASES: usize = 6;

/// A spoilt input may be valid by chance, as a longer string of digits is. So a kind of damage
/// counts only if it is accepted in every case where it can be done.
pub fn on_damaged_inputs(audit: &Auditor<'_>) -> Result<Conclusion> {
    let (engine, sources) =
        (audit.engine.silent(), InputSources { inferred: None, ..audit.inputs.clone() });
    match (&sources.validators[..], &sources.spec) {
        ([], None) => return Ok(plain(Warning, "no validator checks the inputs")),
        ([], Some(_)) => return Ok(None),
        _ => {}
    }
    let (validators, mut trials) =
        (Validators::build(&engine, audit.problem, &sources)?, Vec::new());
    let chosen = damage::chosen(&audit.setup.cases, |case| Some(&case.input), CASES)?;
    let large = too_large(&audit.setup.cases)?;
    let negative = format!("-{}", large.unwrap_or(HUGE));
    let values = Vec::from_iter([&*negative].into_iter().chain(large));
    let mut validation = validators.start();
    for (case, text) in &chosen {
        // Damage to an input that is refused anyway would show nothing.
        if validation.check(case)?.is_none() {
            let damaged = [
                vec![("an empty input".into(), Vec::new())],
                damage::garbage(),
                damage::cut_and_extended(text),
                damage::with_numbers(text, &values),
                // Elsewhere the spacing is mended before any program sees it.
                if case.rules.verbatim { badly_spaced(text) } else { Vec::new() },
            ];
            trials.extend(
                damaged.concat().into_iter().filter(|it| it.1 != *text).map(|it| (*case, it)),
            );
        }
    }
    if trials.is_empty() {
        return Ok(plain(Skipped, "there is no small valid input to damage"));
    }
    let mut kinds = Vec::<Vec<_>>::new();
    for trial @ (_, (name, _)) in &trials {
        match kinds.iter_mut().find(|kind: &&mut Vec<&(&Case, Damaged)>| kind[0].1.0 == *name) {
            Some(kind) => kind.push(trial),
            None => kinds.push(vec![trial]),
        }
    }
    let worker = || {
        let (mut validation, kinds) = (validators.start(), &kinds);
        move |index: usize| {
            for (case, (_, text)) in &kinds[index] {
                let input = Data::Bytes(text[..].into());
                if validation.check(&Case { input, ..Case::clone(case) })?.is_some() {
                    return Ok(None);
                }
            }
            let (case, (name, _)) = kinds[index][0];
            Ok(Some(format!("{name}, in {}", case.name)))
        }
    };
    let accepted = Vec::from_iter(audit.each(kinds.len(), worker)?.into_iter().flatten());
    let all = format!("{} of damage", count(kinds.len(), "kind"));
    let summary = format!("it accepts inputs with {} of {all}", accepted.len());
    Ok(conclude(format!("it refuses inputs with each of {all}"), Warning, summary, accepted))
}

/// A number with more digits than any near the start of an input. If it can, it fits in 64 bits:
/// a validator that knows no bound may still refuse what does not.
fn too_large(cases: &[Case]) -> Result<Option<&'static str>> {
    let mut longest = 0;
    for case in cases {
        let start = Content::open(&case.input)?.head(16 * 1024)?;
        longest =
            start.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).fold(longest, usize::max);
    }
    Ok(["999999999999999", HUGE].into_iter().find(|number| number.len() > longest))
}

fn badly_spaced(text: &[u8]) -> Vec<Damaged> {
    let Some(end) = text.iter().position(|&byte| byte == b'\n') else { return Vec::new() };
    let (first, rest) = text.split_at(end);
    vec![
        ("a space at the end of line 1".into(), [first, b" ", rest].concat()),
        ("a Windows line end".into(), [first, b"\r", rest].concat()),
        ("no line end after the last line".into(), text.trim_ascii_end().into()),
        ("an empty line after the end".into(), [text, b"\n"].concat()),
    ]
}

//! The bounds that no case reaches, and the shapes that none has.

use std::collections::BTreeMap;

use anyhow::Result;

use super::auditor::{Auditor, Conclusion, conclude, plain};
use crate::engine::Executable;
use crate::model::AuditOutcome::{Note, Skipped, Warning};
use crate::model::text::count;
use crate::model::{Case, Data, Validator};
use crate::search::validate::{MAX_INPUT, Validators, read_text};
use crate::spec::{Coverage, Gap, LARGEST, Spec};

/// Enough seeds to deal each field every shape, at sizes from the least to one with any value.
const SMALL_SEEDS: u64 = 120;
const SMALL_SIZES: [u64; 3] = [1, 8, 20];
const LARGE_SEEDS: u64 = 8;

/// With one of these and a file's name, a validator tells which bounds an input reaches. The first
/// is that of BAPCtools' validation.h and of pyctd, and the second is testlib's.
const FLAGS: [&str; 2] = ["--constraints_file", "--testOverviewLogFileName"];
const LOG: &str = "bounds.log";

pub fn and_shapes(audit: &Auditor<'_>) -> Result<[Conclusion; 2]> {
    let validators = Validators::build(&audit.engine.silent(), audit.problem, audit.inputs)?;
    let Some(spec) = validators.spec.as_ref().filter(|_| audit.inputs.spec.is_some()) else {
        return Ok([of_validators(audit)?, None]);
    };
    let gaps = gaps(audit, spec, &validators)?;
    let found = |shapes: bool| {
        let gaps = gaps.iter().filter(|(gap, _)| gap.is_shape == shapes);
        Vec::from_iter(gaps.map(|(gap, flags)| format!("{} ({flags})", gap.text)))
    };
    let (bounds, shapes, command) =
        (found(false), found(true), format!("`judge gen {}`", spec.name()));
    let (missed, lacking) = (count(bounds.len(), "bound"), count(shapes.len(), "shape"));
    Ok([
        conclude(
            "the cases reach every bound of the spec".into(),
            Warning,
            format!("no case reaches {missed}; {command} does, with these flags"),
            bounds,
        ),
        conclude(
            "the cases have all the usual shapes".into(),
            Note,
            format!("the cases lack {lacking}; {command} shows each, with these flags"),
            shapes,
        ),
    ])
}

/// Each gap has the flags that make a valid input without it, which proves that there is one.
fn gaps(
    audit: &Auditor<'_>,
    spec: &Spec,
    validators: &Validators<'_>,
) -> Result<Vec<(Gap, String)>> {
    let (mut stored, mut gaps) = (Coverage::default(), Vec::<(Gap, String)>::new());
    for case in audit.setup.cases.iter() {
        read_text(&case.input, MAX_INPUT)?.inspect(|input| spec.cover(input, &mut stored));
    }
    let small = (1..=SMALL_SEEDS).zip(SMALL_SIZES.into_iter().cycle());
    let large = (1..=LARGE_SEEDS).map(|seed| (seed, LARGEST)).filter(|_| stored.misses_a_bound());
    let (mut validation, rules) = (validators.start(), audit.problem.rules_for_other_cases());
    for (seed, size) in small.chain(large) {
        let (Ok(made), mut coverage) = (spec.generate(seed, size), Coverage::default()) else {
            continue;
        };
        spec.cover(&made.input, &mut coverage);
        let mut new = stored.gaps(&coverage);
        new.retain(|gap| gaps.iter().all(|(known, _)| known != gap));
        let input = Data::Bytes(made.input.into());
        let case = Case { rules: rules.clone(), ..Case::new(String::new(), input, None) };
        if !new.is_empty() && validation.ask_programs(&case)?.is_none() {
            let size = if size == LARGEST { "--max".into() } else { format!("--size {size}") };
            gaps.extend(new.into_iter().map(|gap| (gap, format!("--seed {seed} {size}"))));
        }
    }
    Ok(gaps)
}

/// One end of a variable's range, over all cases.
#[derive(Default)]
struct End {
    is_reached: bool,
    /// The value that came nearest and its bound, as the validator wrote them.
    nearest: Option<[String; 2]>,
}

/// Without a spec, only a validator knows the bounds.
fn of_validators(audit: &Auditor<'_>) -> Result<Conclusion> {
    let (engine, cases) = (&audit.engine.silent(), &audit.setup.cases);
    for validator in &audit.inputs.validators {
        let executable =
            Executable::of_jury(engine, audit.problem, "validator", &validator.program)?;
        let logger = |flag: &'static str| {
            let mut session = executable.session();
            move |index: usize| {
                let arguments =
                    [arguments(validator, &cases[index]), vec![flag.into(), LOG.into()]];
                session.run(&arguments.concat(), Some(&cases[index]))?;
                let log = session.written(LOG)?.map(|log| log.head(1 << 20)).transpose()?;
                anyhow::Ok(String::from_utf8_lossy(&log.unwrap_or_default()).into_owned())
            }
        };
        let writes = |flag: &&'static str| {
            logger(flag)(0).is_ok_and(|log| log.lines().any(|it| read(it).is_some()))
        };
        let Some(flag) = FLAGS.into_iter().find(writes) else { continue };
        let mut ends = BTreeMap::<(String, &str), End>::new();
        for log in audit.each(cases.len(), || logger(flag))? {
            for (name, both) in log.lines().filter_map(read) {
                for (side, end) in ["lower", "upper"].into_iter().zip(both) {
                    ends.entry((name.clone(), side)).or_default().add(end);
                }
            }
        }
        let missed = ends.iter().filter(|(_, end)| !end.is_reached).map(|((name, side), end)| {
            let nearest = (end.nearest.as_ref())
                .map(|[value, bound]| format!(": at best {value}, where {bound} is allowed"));
            format!("{name} is never at its {side} bound{}", nearest.unwrap_or_default())
        });
        let missed = Vec::from_iter(missed);
        let passed = format!("the cases reach all {} of the validator", count(ends.len(), "bound"));
        let summary = format!(
            "no case reaches {} of the validator's {}",
            missed.len(),
            count(ends.len(), "bound")
        );
        return Ok(conclude(passed, Warning, summary, missed));
    }
    Ok(plain(Skipped, "there is no input.spec, and no validator that tells its bounds"))
}

fn arguments(validator: &Validator, case: &Case) -> Vec<String> {
    match validator.is_grammar() {
        true => Vec::new(),
        false => case.rules.runs_of(&validator.program.path).pop().unwrap_or_default(),
    }
}

impl End {
    fn add(&mut self, other: Self) {
        let distance = |end: &Self| {
            let [value, bound] = end.nearest.as_ref()?.each_ref().map(|it| it.parse::<f64>().ok());
            Some((value? - bound?).abs())
        };
        self.is_reached |= other.is_reached;
        if distance(self).is_none_or(|ours| distance(&other) < Some(ours)) {
            self.nearest = other.nearest;
        }
    }
}

/// A variable's name and its two ends, from a line of either kind of log.
fn read(line: &str) -> Option<(String, [End; 2])> {
    if let Some((name, hits)) = line.strip_prefix('"').and_then(|rest| rest.rsplit_once("\":")) {
        let end = |word| End { is_reached: hits.contains(word), nearest: None };
        return Some((name.into(), ["min-value-hit", "max-value-hit"].map(end)));
    }
    let [_, name, has_low, has_high, least, most, low, high] =
        Vec::from_iter(line.split_whitespace())[..]
    else {
        return None;
    };
    let end = |(has, texts): (&str, [&str; 2])| End {
        is_reached: has == "1",
        nearest: Some(texts.map(Into::into)),
    };
    Some((name.into(), [(has_low, [least, low]), (has_high, [most, high])].map(end)))
}

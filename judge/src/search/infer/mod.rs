//! Infers an `input.spec` from the samples, and from the statement if there is one.
//!
//! First comes the `layout`: from the statement's picture of the input, or else `from_samples`.
//! Then each field is described from its `evidence`. Nothing is taken from the statement that a
//! sample contradicts, and the result must accept every sample and generate an input.

mod class;
mod description;
mod evidence;
mod formula;
mod from_samples;
mod graphs;
mod layout;
mod naming;
mod numbers;
mod statement;
mod strings;
mod write;

use std::iter;

use description::Guess;
use evidence::Evidence;
use formula::Name;
use layout::{Layout, Sample, Seen, number};
use statement::Statement;

use crate::model::text::{clip, visible_line};
use crate::model::{Calls, Judgement, Signature};
use crate::spec::Spec;

/// The search for a layout reads this many samples. The others only test what it finds.
const SEARCHED_SAMPLES: usize = 10;
const LAYOUTS: usize = 12;
/// What one point of agreement with the statement is worth, against the cost of a layout.
const AGREEMENT: i32 = 6;

pub struct Inference {
    pub text: String,
    layout: Layout,
    guesses: Vec<Guess>,
    /// Whether each is a number, and its extent in the samples.
    fields: Vec<(bool, [f64; 2])>,
}

/// `inputs` are not empty, and the shortest come first.
pub fn infer(inputs: &[String], statement: Option<&str>) -> Option<Inference> {
    let samples = Vec::from_iter(inputs.iter().map(|input| tokens(input)));
    let read = || statement.map(Statement::read).unwrap_or_default();
    let statement = read();
    let drawn = statement.layouts().filter(|layout| layout.observe(&samples).is_some());
    let searched = iter::once_with(|| searched(&samples, &statement)).flatten();
    let mut layouts = drawn.map(|it| (it, true)).chain(searched.map(|it| (it, false))).take(4);
    layouts.find_map(|(layout, is_drawn)| {
        // A statement remembers what was taken from it, so each try gets its own.
        describe(&layout, is_drawn, &samples, inputs, &read()).or_else(|| {
            let mut guessed = describe(&layout, is_drawn, &samples, inputs, &Statement::default())?;
            if statement.sentences.iter().any(|sentence| !sentence.chains.is_empty()) {
                guessed.text += "# not understood: the bounds in the statement\n";
            }
            Some(guessed)
        })
    })
}

/// The class's cases may be in any number, even none.
pub fn infer_for_class(signature: &Signature, inputs: &[String]) -> Option<Inference> {
    let samples = Vec::from_iter(inputs.iter().flat_map(|input| Calls::read(input, signature)));
    let inputs = Vec::from_iter(samples.iter().map(Calls::text));
    let mut texts = [true, false]
        .into_iter()
        .flat_map(|guesses_rules| class::spec_of(signature, &samples, guesses_rules));
    let text = texts.find(|text| works(text, Some(signature), &inputs))?;
    let text = format!("# guess: every bound\n{text}");
    let guesses = vec!["the problem allows all that its cases suggest".to_owned().into()];
    Some(Inference { text, layout: Layout::default(), guesses, fields: Vec::new() })
}

/// Whether `text` is a spec that accepts all `inputs`, and can generate one.
fn works(text: &str, signature: Option<&Signature>, inputs: &[String]) -> bool {
    Spec::parse("", text).map(|spec| spec.for_class(signature)).is_ok_and(|spec| {
        inputs.iter().all(|it| spec.check(it.as_bytes()).is_ok()) && spec.generate(1, 4).is_ok()
    })
}

fn tokens(input: &str) -> Sample<'_> {
    input.trim_end().lines().map(|line| line.split_ascii_whitespace().collect()).collect()
}

/// The layouts that fit all samples, the likeliest first.
fn searched(samples: &[Sample<'_>], statement: &Statement) -> Vec<Layout> {
    // Samples of all sizes tell more than the smallest alone.
    let spread = samples.iter().step_by(samples.len().div_ceil(SEARCHED_SAMPLES)).cloned();
    let layouts = from_samples::layouts(&Vec::from_iter(spread), LAYOUTS).into_iter();
    let mut layouts = Vec::from_iter(layouts.filter_map(|(cost, mut layout)| {
        let seen = layout.observe(samples)?;
        Some((cost as i32 - AGREEMENT * naming::align(&mut layout, &seen, statement), layout))
    }));
    layouts.sort_by_key(|(cost, _)| *cost);
    layouts.into_iter().map(|(_, layout)| layout).collect()
}

fn describe(
    layout: &Layout,
    is_drawn: bool,
    samples: &[Sample<'_>],
    inputs: &[String],
    statement: &Statement,
) -> Option<Inference> {
    let seen = layout.observe(samples)?;
    let names = naming::names(layout, &seen);
    let evidence = Evidence { layout, seen: &seen, names: &names, statement };
    let lines = write::lines(&evidence);
    let mut text = Some(write::text(&lines)).filter(|text| works(text, None, inputs))?;
    for ([term, limit], used) in statement.sentences.iter().flat_map(|sentence| &sentence.sum) {
        let field = |name: &Name, _| (0..seen.len()).find(|&id| evidence.is_called(id, name));
        let term = term.resolve(&|name, barred| field(name, barred).map(|id| evidence.term(id)));
        let Some(term) = term.filter(|_| limit.constant().is_some()) else { continue };
        let line = format!("sum {} <= {}\n", term.text(&names), limit.text(&names));
        used.set(text.contains(&line) || works(&format!("{text}{line}"), None, inputs));
        text += if used.get() && !text.contains(&line) { &line } else { "" };
    }
    let mut general = Vec::new();
    if !is_drawn {
        text.insert_str(0, "# guess: which values are on each line\n");
        general.push("which values are on each line".to_owned().into());
    }
    for sentence in statement.sentences.iter().filter(|sentence| sentence.is_unused()).take(40) {
        let quoted = clip(&visible_line(&sentence.text), 300);
        text += &format!("# not understood: {quoted}\n");
        general.push(format!("it meets \"{quoted}\"").into());
    }
    let guesses = lines.into_iter().flat_map(|line| line.guesses).chain(general).collect();
    let fields = (0..seen.len()).map(|id| (evidence.is_number(id), &seen[id]));
    let fields = fields.map(|(is_number, seen)| (is_number, extent(seen, is_number)));
    Some(Inference { text, layout: layout.clone(), guesses, fields: fields.collect() })
}

/// The least and the greatest value, or length.
fn extent(seen: &[Seen<'_>], is_number: bool) -> [f64; 2] {
    let size = |token: &&str| number(token).filter(|_| is_number).unwrap_or(token.len() as f64);
    let sizes = seen.iter().flat_map(|seen| seen.tokens).map(size);
    sizes.fold([f64::MAX, f64::MIN], |[low, high], size| [low.min(size), high.max(size)])
}

impl Inference {
    pub fn accepts(&self, input: &[u8], signature: Option<&Signature>) -> bool {
        Spec::parse("", &self.text).is_ok_and(|spec| spec.for_class(signature).check(input).is_ok())
    }

    /// The upper bounds that are guesses, such as `n <= 100`.
    pub fn guessed_limits(&self) -> Vec<&str> {
        let limits = self.guesses.iter().filter(|guess| matches!(guess.bound, Some((_, true))));
        limits.map(|guess| &*guess.text).collect()
    }

    /// Tells a failure which guesses it rests on. A bound is one only if the input goes beyond
    /// the samples.
    pub fn add_guesses(&self, judgement: &mut Judgement) {
        let Some(found) = judgement.stress.as_mut().and_then(|it| it.found.as_mut()) else {
            return;
        };
        let samples = found.input.as_deref().map(|input| [tokens(input)]);
        let seen = samples.as_ref().and_then(|samples| self.layout.observe(samples));
        let is_needed = |guess: &&Guess| {
            let Some(((id, is_upper), seen)) = guess.bound.zip(seen.as_ref()) else { return true };
            let (is_number, [least, most]) = self.fields[id];
            let [low, high] = extent(&seen[id], is_number);
            if is_upper { high > most } else { low < least }
        };
        found.guesses = self.guesses.iter().filter(is_needed).map(|it| it.text.clone()).collect();
    }
}

/// A start for the user's own spec: the first lines of a sample, token by token.
pub fn skeleton(input: &str) -> String {
    let mut names = (1..).map(|number| format!("x{number}"));
    let mut field = |token: &&str| {
        let values = if number(token).is_some() { "in 1..100" } else { "[1..100] of \"a-z\"" };
        format!("{} {values}", names.next().unwrap_or_default()).replace(" [", "[")
    };
    let mut line =
        |line: &Vec<&str>| Vec::from_iter(line.iter().take(6).map(&mut field)).join(", ");
    tokens(input).iter().filter(|line| !line.is_empty()).take(6).map(|it| line(it) + "\n").collect()
}

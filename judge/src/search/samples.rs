//! The cases that edits are tried on, and which sites each of them reaches.

use std::time::Duration;

use anyhow::Result;

use super::edits::Mismatch;
use crate::check::Content;
use crate::engine::{Engine, Programs, Task, Worker, map_in_order};
use crate::model::{Case, CaseResult, Line, Verdict};
use crate::search::probe::{Hits, Probed};

/// Of the failing cases, and again of the passing ones. The smallest are taken.
const MOST_CASES: usize = 50;
const MOST_CPU_MS: f64 = 300.0;

/// About a tenth of a second. A run that is cut short has still shown what it reaches.
const MOST_STEPS: u32 = 30_000_000;

/// A case, with what the ordinary build of the solution made of it.
#[derive(Clone)]
pub struct Judged {
    pub case: Case,
    pub result: CaseResult,
}

impl Judged {
    pub fn fails(&self) -> bool {
        self.result.verdict.is_failure()
    }

    fn exceeds_limit(&self) -> bool {
        matches!(
            self.result.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        )
    }

    pub fn mismatch(&self) -> Option<Mismatch> {
        let difference = self.result.evidence.as_ref()?.difference.as_ref()?;
        let words = |line: &Option<Line>| {
            let words = line.iter().flat_map(|line| line.text.split_whitespace());
            Vec::from_iter(words.map(String::from))
        };
        let mut pairs = words(&difference.got).into_iter().zip(words(&difference.expected));
        pairs
            .find(|(output, answer)| output != answer)
            .map(|(output, answer)| Mismatch { output, answer })
    }
}

/// The failing cases and then the passing ones, as far as each kind is quick to run.
pub fn smallest(mut all: Vec<Judged>) -> Vec<Judged> {
    all.retain(|it| it.fails() || it.result.verdict == Verdict::Accepted);
    let size = |case: &Case| Content::open(&case.input).map_or(u64::MAX, |input| input.size());
    all.sort_by_cached_key(|it| (!it.fails(), it.exceeds_limit(), size(&it.case)));
    let quick = |kind: &[Judged]| {
        let mut spent = 0.0;
        let is_affordable = |it: &&Judged| {
            let before = spent;
            spent += it.result.cpu_ms;
            before < MOST_CPU_MS
        };
        Vec::from_iter(kind.iter().take(MOST_CASES).take_while(is_affordable).cloned())
    };
    all.chunk_by(|a, b| a.fails() == b.fails()).flat_map(quick).collect()
}

/// The task with a time limit that suits these cases, since many edits make a loop endless.
pub fn hurried(task: &Task, cases: &[Judged]) -> Task {
    let ended = cases.iter().filter(|it| !it.exceeds_limit());
    let slowest_ms = ended.map(|it| it.result.cpu_ms).fold(0.0, f64::max);
    let mut task = task.on([]);
    let limit = &mut task.setup.limits.time;
    *limit = Duration::from_secs_f64(0.15 + slowest_ms * 0.01).min(*limit);
    task
}

pub struct Sample {
    pub case: Case,
    pub fails: bool,
    /// Empty if that is not known.
    pub hits: Hits,
    /// With undefined behaviour, the build with probes may pass where the ordinary one fails.
    pub is_repeatable: bool,
    /// How many an edited solution may take.
    pub steps: u32,
}

impl Sample {
    pub fn unprobed(judged: &Judged) -> Self {
        let (case, fails) = (judged.case.clone(), judged.fails());
        Self { case, fails, hits: Hits::new(), is_repeatable: false, steps: MOST_STEPS }
    }

    pub fn reaches(&self, site: usize) -> bool {
        self.hits.get(site).is_none_or(|&hits| hits > 0)
    }

    /// `sites` are those of the edit. One that has none may matter anywhere.
    pub fn reaches_edit(&self, sites: &[usize]) -> bool {
        sites.is_empty() || sites.iter().any(|&site| self.reaches(site))
    }
}

/// Runs each case with probes and no edit.
pub fn survey(engine: &Engine, probed: &Probed<'_>, cases: &[Judged]) -> Result<Vec<Sample>> {
    let (engine, cancel) = engine.cancellable();
    let programs = Programs::build(&engine, probed.task())?;
    let worker = || {
        let mut worker = Worker::new(&programs);
        move |index: usize| {
            let judged = &cases[index];
            let (result, hits) = probed.count_hits(&mut worker, &judged.case, MOST_STEPS)?;
            let is_repeatable = result.verdict.is_failure() == judged.fails();
            let steps = hits.iter().copied().fold(0, u32::saturating_add);
            let steps = if judged.exceeds_limit() { 0 } else { steps };
            Ok(Sample { hits, is_repeatable, steps, ..Sample::unprobed(judged) })
        }
    };
    let mut samples = map_in_order(engine.jobs, cases.len(), &cancel, worker)?;
    // A mended solution may have much more to do than one that left early.
    let usual = samples.iter().map(|it| it.steps).max().unwrap_or(0).clamp(25_000, 500_000);
    for sample in &mut samples {
        sample.steps = sample.steps.saturating_mul(16).saturating_add(4 * usual);
    }
    Ok(samples)
}

/// Ochiai's measure of how well reaching the site foretells a failure, from 0 to 1.
pub fn suspicion(samples: &[Sample], site: usize) -> f64 {
    let count =
        |wanted: &dyn Fn(&Sample) -> bool| samples.iter().filter(|it| wanted(it)).count() as f64;
    let both = count(&|it| it.fails && it.reaches(site));
    both / (count(&|it| it.fails) * count(&|it| it.reaches(site))).sqrt().max(1.0)
}

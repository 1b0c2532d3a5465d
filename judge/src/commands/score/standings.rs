//! Sets scores beside the best that are known for their inputs.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::history::{History, Scores, StoredRun, scores};
use super::paired::paired;
use crate::model::{CaseResult, Judgement, Objective, Paired, PastRun, Standing};

/// The best score of each input.
pub struct Bests {
    objective: Objective,
    scores: HashMap<String, f64>,
}

impl Bests {
    pub fn new<'a>(objective: Objective, runs: impl IntoIterator<Item = &'a Scores>) -> Self {
        let mut scores = HashMap::<String, f64>::new();
        for (input, score) in
            runs.into_iter().flatten().filter_map(|(input, score)| Some((input, (*score)?)))
        {
            if scores.get(input).is_none_or(|&best| objective.prefers(score, best)) {
                scores.insert(input.clone(), score);
            }
        }
        Self { objective, scores }
    }

    fn relative(&self, input: &str, scores: &Scores) -> f64 {
        self.objective
            .relative(scores.get(input).copied().flatten(), self.scores.get(input).copied())
    }

    /// The mean relative score on the inputs of `cases`.
    fn mean(&self, cases: &Scores, scores: &Scores) -> f64 {
        mean(cases.keys().map(|input| self.relative(input, scores))).unwrap_or(0.0)
    }

    fn compare(&self, own: &Scores, other: &Scores, name: &str, run: Option<u32>) -> Paired {
        let shared =
            own.iter().filter_map(|(input, score)| Some((input, *score, *other.get(input)?)));
        let beats = |one: Option<f64>, other: Option<f64>| {
            one.is_some_and(|one| other.is_none_or(|other| self.objective.prefers(one, other)))
        };
        let wins = shared.clone().filter(|&(_, own, other)| beats(own, other)).count();
        let losses = shared.clone().filter(|&(_, own, other)| beats(other, own)).count();
        let differences =
            shared.map(|(input, ..)| self.relative(input, own) - self.relative(input, other));
        Paired { run, ..paired(name, &Vec::from_iter(differences), wins, losses) }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// Gives each result its total and its standing. `numbers` are theirs in the history.
///
/// Several solutions are compared with the first. One alone is compared with its run before, and
/// with the best of the earlier runs.
pub fn rank(
    results: &mut [Judgement],
    numbers: &[Option<u32>],
    history: &[StoredRun],
    objective: Objective,
) -> Bests {
    let all = Vec::from_iter(results.iter().map(scores));
    let bests = Bests::new(objective, all.iter().chain(history.iter().map(|run| &run.scores)));
    let first = results.first().map(|result| result.solution.clone()).unwrap_or_default();
    for (index, result) in results.iter_mut().enumerate() {
        let (own, run) = (&all[index], numbers.get(index).copied().flatten());
        let has_score = |scores: &Scores| scores.values().any(Option::is_some);
        let comparisons = match (index, all.len()) {
            _ if !has_score(own) || !has_score(&all[0]) => Vec::new(),
            (0, 1) => {
                let earlier =
                    rivals(&bests, own, &first, history.iter().filter(|it| Some(it.number) != run));
                let compare =
                    |it: &StoredRun| bests.compare(own, &it.scores, &it.solution, Some(it.number));
                earlier.into_iter().map(compare).collect()
            }
            (0, _) => Vec::new(),
            _ => vec![bests.compare(own, &all[0], &first, None)],
        };
        result.cases.iter_mut().filter(|it| it.verdict.is_failure()).for_each(|it| it.score = None);
        let earned = || result.cases.iter().filter_map(|case| case.score);
        result.score = earned().reduce(|a, b| a + b);
        let (mean_score, failures) = (mean(earned()), result.cases.len() - earned().count());
        let Some(heuristic) = &mut result.heuristic else { continue };
        let relative = |(input, case): (&String, &CaseResult)| {
            objective.relative(case.score, bests.scores.get(input).copied())
        };
        let relatives = Vec::from_iter(heuristic.inputs.iter().zip(&result.cases).map(relative));
        heuristic.standing = Some(Standing {
            mean: mean_score,
            failures,
            relative: mean(relatives.iter().copied()).unwrap_or(0.0),
            bests: relatives.iter().filter(|&&relative| relative == 1.0).count(),
            relatives,
            run,
            comparisons,
        });
    }
    bests
}

/// The latest run, of this solution if it has one, and the run that leads it by most.
fn rivals<'a>(
    bests: &Bests,
    own: &Scores,
    solution: &str,
    earlier: impl Iterator<Item = &'a StoredRun>,
) -> Vec<&'a StoredRun> {
    // A run on a few cases, made to look at a failure, is no measure.
    let is_comparable = |run: &&StoredRun| {
        let shared = own.keys().filter(|input| run.scores.contains_key(*input)).count();
        shared >= own.len().div_ceil(2).min(20)
    };
    let earlier = Vec::from_iter(earlier.filter(is_comparable));
    let latest = earlier.iter().rfind(|run| run.solution == solution).or(earlier.last());
    let lead = |run: &StoredRun| bests.compare(&run.scores, own, "", None).difference;
    let best = earlier.iter().max_by(|a, b| lead(a).total_cmp(&lead(b)));
    let mut rivals = Vec::from_iter(latest.into_iter().chain(best).copied());
    rivals.dedup_by_key(|run| run.number);
    rivals
}

pub fn past_runs(history: &History, bests: &Bests) -> Vec<PastRun> {
    let best = best_run(&history.runs, bests);
    let describe = |run: &StoredRun| PastRun {
        run: run.number,
        time: run.time.clone(),
        solution: run.solution.clone(),
        cases: run.scores.len(),
        failures: run.scores.values().filter(|score| score.is_none()).count(),
        mean: mean(run.scores.values().flatten().copied()),
        relative: bests.mean(&run.scores, &run.scores),
        is_best: best == Some(run.number),
        source: history.main_source(run),
    };
    history.runs.iter().map(describe).collect()
}

/// Runs are ranked on the largest set of inputs that two of them have had. On inputs that it alone
/// has had, any run would seem perfect.
fn best_run(runs: &[StoredRun], bests: &Bests) -> Option<u32> {
    let covers =
        |run: &StoredRun, cases: &Scores| cases.keys().all(|it| run.scores.contains_key(it));
    let mut sets = Vec::from_iter(runs.iter().rev().map(|run| &run.scores));
    sets.sort_by_key(|cases| Reverse(cases.len()));
    let shared = sets.iter().find(|cases| runs.iter().filter(|run| covers(run, cases)).count() > 1);
    let cases = shared.or(sets.first())?;
    let ranked = runs.iter().filter(|run| covers(run, cases));
    let ranked = ranked.map(|run| (bests.mean(cases, &run.scores), run.number));
    ranked.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number)| number)
}

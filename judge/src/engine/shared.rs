//! Runs a solution once on an input that several cases share.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::Station;
use crate::model::{Case, CaseResult, Problem};

/// One solution's results, on their way from the worker that ran an input to those that need it.
pub struct SharedRuns<'a> {
    cases: &'a [Case],
    /// For each case, its place in `families`. Empty if nothing is shared.
    family_of: Vec<usize>,
    families: Vec<Mutex<Family>>,
}

/// Cases that one run can answer.
#[derive(Default)]
struct Family {
    waiting: Vec<usize>,
    results: HashMap<usize, CaseResult>,
}

impl<'a> SharedRuns<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        // A referee that talks to the solution is part of the run.
        let talks = problem.rules.interactor.is_some() || problem.rules.passes > 1;
        let (mut places, mut families) = (HashMap::new(), Vec::<Family>::new());
        let place = |(index, Case { input, answer, rules, .. }): (usize, &'a Case)| {
            let referee = talks.then_some((answer, &rules.checker_arguments));
            let run = (input, &rules.arguments, &rules.files, referee);
            let place = *places.entry(run).or_insert(families.len());
            families.resize_with(places.len(), Family::default);
            families[place].waiting.push(index);
            place
        };
        let shared = if !problem.trust.is_trusted() { &problem.cases[..] } else { &[] };
        let family_of = shared.iter().enumerate().map(place).collect();
        let families = families.into_iter().map(Mutex::new).collect();
        Self { cases: &problem.cases, family_of, families }
    }

    pub fn judge(&self, station: &mut Station<'_>, index: usize) -> Result<CaseResult> {
        let case = &self.cases[index];
        let Some(&place) = self.family_of.get(index) else { return station.judge(case) };
        let mut family = self.families[place].lock().unwrap_or_else(PoisonError::into_inner);
        if !family.results.contains_key(&index) {
            let others: Vec<usize> =
                family.waiting.iter().copied().filter(|&other| other != index).collect();
            let twins: Vec<&Case> = others.iter().map(|&other| &self.cases[other]).collect();
            let results = station.judge_twins(case, &twins)?;
            family.results = [index].into_iter().chain(others).zip(results).collect();
        }
        family.results.remove(&index).context("a shared run gave no result")
    }
}

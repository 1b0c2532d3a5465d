//! Finds weak tests: small edits of accepted solutions that pass every case, and are wrong.
//!
//! Most edits fail a stored case at once, and most of the others change nothing. So `rounds` tries
//! hundreds in one build, on a few stored cases and on the new inputs of a `pool`. Only an edit that
//! passes the former and fails one of the latter gets an ordinary build, and `proof` decides by that.

mod pool;
mod proof;
mod rounds;
mod vary;

use std::time::{Duration, Instant};

use anyhow::Result;

use self::pool::Pool;
pub use self::proof::Accepted;
use self::proof::{OnSurvivor, Prover};
use self::rounds::try_mutants;
use super::code::Code;
use super::trial::Stress;
use crate::engine::Engine;
use crate::model::{InputSources, MutantSearch};

/// In less time, a solution would get little more than its builds.
const LEAST_SHARE: Duration = Duration::from_secs(20);

/// Edits the quickest solutions first. An input that is reported counts as a case from then on, so
/// each one rejects an edit that the earlier ones do not.
pub fn find_survivors(
    engine: &Engine,
    accepted: &[Accepted],
    sources: &InputSources,
    budget: Duration,
    report: OnSurvivor<'_>,
) -> Result<MutantSearch> {
    let (deadline, mut search) = (Instant::now() + budget, MutantSearch::default());
    let editable = accepted.iter().filter(|it| !it.is_brute_force());
    let mut editable = Vec::from_iter(
        editable.filter_map(|it| Some((it, Code::read(&it.task.solution.program).ok()?))),
    );
    editable.sort_by(|a, b| a.0.cpu_ms().total_cmp(&b.0.cpu_ms()));
    let Some((quickest, its_code)) = editable.first() else {
        let why = "because no solution in C, C++, Rust or Python is accepted";
        return Ok(MutantSearch { obstacle: Some(why.into()), ..search });
    };
    let (silent, mut prover) = (engine.silent(), Prover::new(engine, accepted, sources, report));
    let answering = Stress::new(&silent, &quickest.task, sources);
    let mut pool = Pool::new(&answering, its_code)?;
    for (index, (solution, code)) in editable.iter().enumerate() {
        let left = deadline.saturating_duration_since(Instant::now());
        if index > 0 && left < LEAST_SHARE / 2 {
            search.was_cut_short = true;
            break;
        }
        let shares = left.div_duration_f64(LEAST_SHARE).round() as usize;
        let share = left / shares.clamp(1, editable.len() - index) as u32;
        try_mutants(solution, code, &mut pool, &mut prover, (share, deadline), &mut search)?;
    }
    (search.inputs, search.survivors) = (pool.len(), prover.found.len());
    search.obstacle = match (search.edits, search.inputs) {
        (1.., 1..) => None,
        _ if search.was_cut_short => Some("because --budget ran out too soon".into()),
        (0, _) => Some("because no edit could be built".into()),
        _ => Some("because no new valid input could be made; write an input.spec".into()),
    };
    Ok(search)
}

//! Joins the shares of a `judge score`, each of which has some cases of every solution.

use anyhow::Result;

use super::standings::rank;
use crate::model::text::natural_order;
use crate::model::{Heuristic, Judgement, Share};

/// One result for each solution. `None` unless all are from `judge score`, on the same inputs. They
/// state the `faults`, so that a run that lacks a share never passes for a whole one.
pub fn join_shares(
    parts: impl Iterator<Item = Result<Judgement>>,
    faults: &[String],
    has_several_files: bool,
) -> Result<Option<Vec<Judgement>>> {
    let (mut results, mut was_split) = (Vec::<Judgement>::new(), false);
    for part in parts {
        let mut part = part?;
        was_split |= part.share.take().is_some();
        let Some(heuristic) = &mut part.heuristic else { return Ok(None) };
        let is_same =
            |it: &&mut Judgement| (&it.problem, &it.solution) == (&part.problem, &part.solution);
        match results.iter_mut().find(is_same) {
            Some(whole) => {
                whole.cases.append(&mut part.cases);
                whole.heuristic.iter_mut().for_each(|it| it.inputs.append(&mut heuristic.inputs));
            }
            None => results.push(part),
        }
    }
    if was_split {
        results.iter_mut().for_each(put_in_order);
    }
    let mut heuristics = results.iter().filter_map(|result| result.heuristic.as_deref());
    let Some(&Heuristic { objective, ref inputs, .. }) = heuristics.next() else { return Ok(None) };
    if heuristics.any(|other| (other.objective, &other.inputs) != (objective, inputs)) {
        return Ok(None);
    }
    // Each was ranked without the others.
    if was_split || has_several_files {
        rank(&mut results, &[], &[], objective);
    }
    let sizes = vec![results.len()];
    let whole =
        Share { run: "joined".into(), number: 1, sizes, position: 0, faults: faults.into() };
    for (position, result) in (1..).zip(&mut results) {
        result.share = (!faults.is_empty()).then(|| Share { position, ..whole.clone() });
    }
    Ok(Some(results))
}

fn put_in_order(result: &mut Judgement) {
    let Some(heuristic) = &mut result.heuristic else { return };
    let mut cases = Vec::from_iter(result.cases.drain(..).zip(heuristic.inputs.drain(..)));
    cases.sort_by(|a, b| natural_order(&a.0.name, &b.0.name));
    cases.dedup_by(|a, b| a.0.name == b.0.name);
    (result.cases, heuristic.inputs) = cases.into_iter().unzip();
    let failure = result.first_failure().map(|case| case.verdict);
    result.verdict = failure.unwrap_or(result.verdict);
}

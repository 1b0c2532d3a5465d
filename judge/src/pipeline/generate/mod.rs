//! Makes the inputs and answers that a problem leaves to its generators and solutions.
//!
//! Each text is stored under a key of all that decides it, so an edit makes only what it touched.

mod answers;
mod inputs;
mod maker;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

pub use maker::TextMaker;

use crate::engine::Engine;
use crate::model::{Case, MissingTexts, Problem};

/// `cases`, which are the problem's own, with every text that they lack.
pub fn complete(engine: &Engine, problem: &Arc<Problem>, cases: &[Case]) -> Result<Arc<[Case]>> {
    make(engine, problem, cases, &problem.missing)
}

pub fn make(
    engine: &Engine,
    problem: &Arc<Problem>,
    cases: &[Case],
    missing: &BTreeMap<String, MissingTexts>,
) -> Result<Arc<[Case]>> {
    let mut cases = cases.to_vec();
    if cases.iter().any(|case| missing.contains_key(&case.name)) {
        let maker = TextMaker::new(engine, problem, missing)?;
        maker.make_inputs(&mut cases)?;
        maker.make_answers(&mut cases)?;
        // Other cases, such as those that test the validators, do not tell which texts are in use.
        if cases.iter().map(|it| &it.name).eq(problem.cases.iter().map(|it| &it.name)) {
            maker.store.keep_only(&cases);
        }
    }
    Ok(cases.into())
}

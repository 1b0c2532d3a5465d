//! An edit, and what has become known about it.

use super::effect::Effect;
use crate::model::{Confirmation, Diagnostic};
use crate::search::code::Code;
use crate::search::edits::Edit;
use crate::search::samples::{Sample, suspicion};

pub struct Candidate {
    pub edit: Edit,
    sites: Vec<usize>,
    /// The higher, the sooner it is tried.
    pub priority: f64,
    pub effect: Effect,
    pub confirmation: Option<Confirmation>,
}

impl Candidate {
    pub fn new(edit: Edit, code: &Code, samples: &[Sample]) -> Self {
        let sites = edit.sites(code);
        let suspicion = sites.iter().map(|&site| suspicion(samples, site)).reduce(f64::max);
        let priority = edit.likelihood * (0.2 + suspicion.unwrap_or(0.4));
        let mut candidate =
            Self { edit, sites, priority, effect: Effect::default(), confirmation: None };
        if samples.iter().any(|sample| sample.fails && !candidate.is_reached_by(sample)) {
            candidate.priority /= 4.0;
        }
        candidate
    }

    pub fn is_reached_by(&self, sample: &Sample) -> bool {
        sample.reaches_edit(&self.sites)
    }
}

/// Templates are full of things that are never used.
pub fn is_clue(diagnostic: &Diagnostic) -> bool {
    !diagnostic.message.contains("unused")
}

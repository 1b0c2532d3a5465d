//! An edit, and what has become known about it.

use super::edits::Edit;
use super::effect::Effect;
use super::samples::{Sample, suspicion};
use crate::model::{Confirmation, Diagnostic};
use crate::search::code::{Code, Role};

pub struct Candidate {
    pub edit: Edit,
    /// A case reaches the edit if it reaches one of these, or if there are none.
    sites: Vec<usize>,
    /// The higher, the sooner it is tried.
    pub priority: f64,
    pub effect: Effect,
    pub confirmation: Option<Confirmation>,
}

impl Candidate {
    pub fn new(edit: Edit, code: &Code, samples: &[Sample]) -> Self {
        let has_probe = |&site: &usize| code.sites[site].role != Role::Constant;
        let sites = edit.replacements.iter().map(|it| code.site_of(&it.bytes).filter(has_probe));
        let sites: Vec<usize> = sites.collect::<Option<_>>().unwrap_or_default();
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
        self.sites.is_empty() || self.sites.iter().any(|&site| sample.reaches(site))
    }

    pub fn line(&self, code: &Code) -> u32 {
        code.line(self.edit.replacements[0].bytes.start)
    }
}

/// Templates are full of things that are never used.
pub fn is_clue(diagnostic: &Diagnostic) -> bool {
    !diagnostic.message.contains("unused")
}

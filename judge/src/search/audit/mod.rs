//! Checks a problem itself: its cases, its validators, its checker and its accepted solutions.
//!
//! Every finding is something that was seen to happen. Where the setter may have meant it, it is a
//! warning, and only a plain mistake fails.

mod auditor;
mod bounds;
mod cases;
mod checker;
mod damage;
mod jury_tests;
mod solutions;
mod validators;

use anyhow::Result;
pub use auditor::Auditor;
use auditor::Conclusion;

use crate::model::text::excerpt;
use crate::model::{AuditCheck, AuditOutcome};

type Check = fn(&Auditor<'_>) -> Result<Conclusion>;

impl Auditor<'_> {
    pub fn checks(&self) -> Vec<AuditCheck> {
        let mut checks = Vec::new();
        let mut add = |topic, conclusion: Result<Conclusion>| {
            let conclusion = conclusion.unwrap_or_else(|error| {
                let why = excerpt(&format!("{error:#}"), 8, 0, 200);
                Some((AuditOutcome::Skipped, "this could not be checked".into(), vec![why]))
            });
            checks.extend(conclusion.map(|(outcome, summary, details)| AuditCheck {
                topic,
                outcome,
                summary,
                details,
            }));
        };
        self.tell("bounds");
        match bounds::and_shapes(self) {
            Ok([bounds, shapes]) => [("bounds", bounds), ("shapes", shapes)]
                .into_iter()
                .for_each(|(topic, conclusion)| add(topic, Ok(conclusion))),
            Err(error) => add("bounds", Err(error)),
        }
        let others: [(_, Check); 9] = [
            ("duplicates", cases::duplicates),
            ("answers", cases::alike_answers),
            ("rejections", cases::rejections),
            ("validator", validators::on_damaged_inputs),
            ("checker", checker::on_answers),
            ("checker", checker::on_damaged_outputs),
            ("self-tests", jury_tests::run),
            ("sanitizers", solutions::under_sanitizers),
            ("agreement", solutions::on_generated_inputs),
        ];
        for (topic, check) in others {
            self.tell(topic);
            add(topic, check(self));
        }
        checks
    }
}

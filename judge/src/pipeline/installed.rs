//! A package may be in any number of languages, and the user need not have them all.

use super::Pipeline;
use crate::load::{Target, TargetKind};
use crate::model::{Omission, Problem, Program, Solution, UsageError};

impl Pipeline<'_> {
    /// The labelled solutions that can run here, and all that cannot be checked.
    pub fn labelled(
        &self,
        Target { problem, kind, .. }: &Target,
    ) -> (Vec<Solution>, Vec<Omission>) {
        let (mut labelled, mut omissions) = (problem.solutions.clone(), problem.omissions.clone());
        if *kind == TargetKind::Problem || problem.timing.is_some() {
            labelled
                .retain(|solution| self.is_installed(problem, &solution.program, &mut omissions));
        }
        (labelled, omissions)
    }

    /// If not, it is added to the `omissions`. For the user's own program, that is an error later.
    pub fn is_installed(
        &self,
        problem: &Problem,
        program: &Program,
        omissions: &mut Vec<Omission>,
    ) -> bool {
        if let Some(language) = program.language.as_ref().filter(|_| !program.trust.is_trusted())
            && self.engine.builder.toolchain(language).is_err_and(|error| error.is::<UsageError>())
        {
            let path = program.path.strip_prefix(&problem.folder).unwrap_or(&program.path);
            let reason = format!("{} is not installed", language.name);
            omissions.push(Omission { part: path.display().to_string(), reason });
            return false;
        }
        true
    }
}

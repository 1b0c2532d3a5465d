//! From a loaded problem to the setup of its run: chooses the cases, makes those that a package
//! lacks, and derives its time limit. What is made is cached.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Pipeline, Request, generate, timing};
use crate::engine::{KeptWhole, Mode, Setup, Task};
use crate::load::{self, Target, TargetKind};
use crate::model::text::count;
use crate::model::{Case, Derivation, Omission, Problem, Solution, Timing, usage};

/// About what sanitizers and the lack of optimisation cost.
const DEBUG_SLOWDOWN: u32 = 5;

pub struct Prepared {
    /// Without the solutions that cannot run here.
    pub target: Target,
    pub setup: Setup,
    /// Every labelled solution that can run here.
    pub labelled: Vec<Solution>,
    pub omissions: Vec<Omission>,
    pub derivation: Option<Derivation>,
}

impl Prepared {
    /// Those of the solutions that were asked for.
    pub fn tasks(&self) -> Vec<Task> {
        let task = |solution| Task::new(&self.target.problem, solution, self.setup.clone());
        self.target.solutions.iter().map(task).collect()
    }

    /// For the commands that work on one solution.
    pub fn first_task(&self) -> Result<Task> {
        let Problem { name, folder, .. } = &*self.target.problem;
        let task = self.tasks().into_iter().next();
        task.ok_or_else(|| {
            usage!("{name} has no accepted solution; put one in {}", folder.display())
        })
    }
}

impl Pipeline<'_> {
    /// Every target that has something to judge. One that has not is reported and left out, so
    /// that it does not hold up the others.
    pub fn prepare_all(&self) -> Result<Vec<Prepared>> {
        let prepare = |target: Result<Target>| {
            let prepared = self.prepare(target?)?;
            require_work(&prepared.target.problem, &prepared.target.solutions).map(|()| prepared)
        };
        let targets = self.loader.targets(&self.request.targets)?.into_iter();
        Ok(targets.filter_map(|target| self.engine.events.recover(prepare(target))).collect())
    }

    pub fn prepare(&self, target: Target) -> Result<Prepared> {
        let mut prepared = self.choose(target)?;
        let problem = &prepared.target.problem.clone();
        prepared.setup.cases = generate::complete(&self.engine, problem, &prepared.setup.cases)?;
        if let Some(rule) = &problem.timing {
            self.derive_time_limit(&mut prepared, rule)?;
        }
        Ok(self.with_debugging(prepared))
    }

    /// For a solution that is only built, or run by hand. No time limit is derived, and there are no
    /// cases but those that were named.
    pub fn prepare_untimed(&self, target: Target) -> Result<Prepared> {
        let mut prepared = self.choose(target)?;
        let named = if self.request.cases.is_empty() { &[] } else { &prepared.setup.cases[..] };
        prepared.setup.cases = generate::complete(&self.engine, &prepared.target.problem, named)?;
        Ok(self.with_debugging(prepared))
    }

    /// The solutions and the cases. Nothing runs yet, so some cases may lack their texts.
    fn choose(&self, mut target: Target) -> Result<Prepared> {
        let problem = &target.problem.clone();
        problem.warnings.iter().for_each(|warning| self.engine.events.warn(warning));
        let (labelled, omissions) = self.labelled(&target);
        if target.kind == TargetKind::Problem {
            target.solutions.retain(|chosen| labelled.iter().any(|left| left.name == chosen.name));
        }
        let globs = if problem.cases.is_empty() { &[] } else { &self.request.cases[..] };
        let cases: Arc<[Case]> = load::select(problem, globs)?.into();
        let &Request { stderr, verbose, stop_after, .. } = self.request;
        let stderr = stderr || self.is_debug(target.kind) || (verbose && cases.len() == 1);
        let keep = KeptWhole { stderr, dialogue: verbose };
        let setup = Setup { cases, limits: problem.limits, stop_after, mode: Mode::Judge, keep };
        Ok(Prepared { target, setup, labelled, omissions, derivation: None })
    }

    /// It rests on all of the package's own cases, whichever were chosen.
    fn derive_time_limit(&self, prepared: &mut Prepared, rule: &Timing) -> Result<()> {
        let Prepared { target: Target { problem, .. }, setup, labelled, derivation, .. } = prepared;
        let engine = &self.engine;
        let cases = match &rule.cases {
            Some((cases, missing)) => generate::make(engine, problem, cases, missing)?,
            None if setup.cases.len() == problem.cases.len() => setup.cases.clone(),
            None => generate::complete(engine, problem, &problem.cases)?,
        };
        match timing::slowest(engine, problem, &cases, labelled)? {
            Some(slowest_ms) => {
                setup.limits.time = rule.limit(slowest_ms);
                *derivation = Some(Derivation { multiplier: rule.multiplier, slowest_ms });
            }
            None => engine.events.warn(&format!(
                "{} states no time limit, and has no accepted solution that runs here to derive one from; using {} s (-t sets another)",
                problem.name,
                problem.limits.time.as_secs_f64()
            )),
        }
        Ok(())
    }

    /// Under `--debug`, the solutions get the local build, and the limits room for it.
    fn with_debugging(&self, mut prepared: Prepared) -> Prepared {
        let Prepared { target, setup, .. } = &mut prepared;
        if self.is_debug(target.kind) {
            setup.limits = setup.limits.for_checked_build(DEBUG_SLOWDOWN);
            for language in target.solutions.iter_mut().flat_map(|it| &mut it.program.language) {
                *language = Arc::new(language.for_debugging());
            }
        }
        prepared
    }

    /// A user's own habit must not change the verdicts of a class, so a batch heeds only the flag.
    fn is_debug(&self, kind: TargetKind) -> bool {
        let settings =
            if kind == TargetKind::Batch { &self.request.settings } else { &self.loader.settings };
        settings.debug == Some(true)
    }

    /// What gives the answers for generated inputs. `named` is from `--brute`.
    pub fn reference(&self, task: &Task, named: Option<&Path>) -> Result<Option<Task>> {
        let solution = match (task.problem.rules.interactor_decides(), named) {
            (true, Some(_)) => {
                return Err(usage!("an interactor judges by itself; leave --brute out"));
            }
            (true, None) => None,
            (false, _) => load::reference(&task.problem, &task.solution, named)?,
        };
        let setup = Setup { mode: Mode::ByAnswer, ..task.setup.clone() };
        Ok(solution.map(|solution| Task::new(&task.problem, &solution, setup)))
    }

    /// For the commands that take one `--case`, or none.
    pub fn named_case<'a>(&self, task: &'a Task) -> Result<Option<&'a Case>> {
        match (&self.request.cases[..], &task.setup.cases[..]) {
            ([], _) => Ok(None),
            (_, [case]) => Ok(Some(case)),
            ([name, ..], many) => Err(usage!("`{name}` matches {} cases; name one", many.len())),
        }
    }

    /// For the commands that do not list them.
    pub fn mention_omissions(&self, Prepared { target, omissions, .. }: &Prepared) {
        if target.kind == TargetKind::Problem && !omissions.is_empty() {
            let (name, parts) = (&target.problem.name, count(omissions.len(), "part"));
            self.engine.events.warn(&format!(
                "{name} has {parts} that cannot be checked; `judge verify` names them"
            ));
        }
    }
}

/// Fails unless there is a case to run, and a solution to run on it.
pub fn require_work(problem: &Problem, chosen: &[Solution]) -> Result<()> {
    let Problem { name, tests, .. } = problem;
    Err(match (&problem.cases[..], &problem.rules.interactor) {
        ([], _) if load::TestPlan::read(problem).is_ok_and(|plan| plan.is_some()) => {
            usage!("{name} has no cases yet; `judge gen --plan` makes those of its tests.plan")
        }
        ([], Some(interactor)) => usage!(
            "{name} is interactive and has no cases; it takes the interactor {} and an input for that, such as {}; `judge exec` lets you type its part",
            interactor.program.path.display(),
            tests.join("1.in").display()
        ),
        ([], None) => usage!(
            "{name} has no cases; put 1.in and 1.out in {}, or point --tests at them",
            tests.display()
        ),
        _ if chosen.is_empty() && problem.solutions.is_empty() && problem.trust.is_trusted() => {
            problem.lacks_solution()
        }
        _ => return Ok(()),
    })
}

//! Keeps what `verify` found on each case, so that the next run does only what an edit touched.
//!
//! A result is stored under all that it rests on: this judge, the builds of the solution and the
//! jury, the rules, and the files of the case. The label, the groups and the scores are not among
//! those, because they are worked out afresh from the cases.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::dependencies;
use crate::build::CompileError;
use crate::cache::{Dependencies, Key};
use crate::engine::{Engine, Programs, Task};
use crate::model::{Case, CaseResult, InvalidInput, Judgement, Limits, Problem, Verdict};
use crate::search::Validators;
use crate::sys::Isolation;

/// Tells the runs of this command, such as those that derived the time limit, from earlier ones.
static THIS_COMMAND: LazyLock<u64> = LazyLock::new(|| fastrand::u64(..));

/// The stored results of one problem.
pub struct Reuse<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// By name: the files of each case as they were before anything ran, and their key.
    cases: HashMap<String, (Dependencies, String)>,
    /// `None` if the jury does not build.
    rules: OnceLock<Option<Dependencies>>,
    takes_earlier: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    /// The key of the case.
    case: String,
    command: u64,
    /// The limit that gave the verdict, and the one at which the run would have been stopped.
    limits_ms: [f64; 2],
    result: CaseResult,
    credit: Option<f64>,
}

impl StoredResult {
    /// Under the same limit, it seldom matters when a run would have been stopped.
    fn answers_for(&self, [limit, stop]: [f64; 2]) -> bool {
        let ([own_limit, own_stop], result) = (self.limits_ms, &self.result);
        let has_shown_enough = match result.verdict {
            Verdict::TimeLimit => own_stop >= stop,
            _ => own_stop == stop || result.cpu_ms <= limit,
        };
        own_limit == limit && has_shown_enough
    }
}

impl<'a> Reuse<'a> {
    /// Unless it `takes_earlier` commands' results, it only stores new ones.
    pub fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        cases: &[Case],
        takes_earlier: bool,
    ) -> Self {
        let cases = cases.iter().map(|case| {
            let files = dependencies::of_files(std::slice::from_ref(case), []);
            let key = files.key("case").name();
            (case.name.clone(), (files, key))
        });
        Self { engine, problem, cases: cases.collect(), rules: OnceLock::new(), takes_earlier }
    }

    /// Gives `judge` the task with the results that still hold, and stores those that it adds.
    pub fn judge(
        &self,
        task: &Task,
        judge: impl FnOnce(Task) -> Result<Judgement>,
    ) -> Result<Judgement> {
        let (own, rules) = match (self.solution(task), self.rules()) {
            (Ok(own), Some(rules)) => (own, rules),
            (own, _) => {
                // The compiler need not find its errors a second time.
                let (mut task, error) = (task.clone(), own.err().and_then(|it| it.downcast().ok()));
                task.solution.program.refusal = error.map(|CompileError(text)| text.into());
                return judge(task);
            }
        };
        let (cache, limits) = (&self.engine.builder.cache, &task.setup.limits);
        let key = own.key("results").with(rules.key("rules").name());
        let limits_ms = [limits.time_ms(), task.stopping_limits().time_ms()];
        let mut stored: BTreeMap<String, StoredResult> = self.find(&key);
        let holds = |run: &StoredResult| {
            self.cases.get(&run.result.name).is_some_and(|(_, key)| *key == run.case)
                && (run.answers_for(limits_ms) || is_far_from(limits, &run.result))
                && (self.takes_earlier || run.command == *THIS_COMMAND)
        };
        let known = stored.iter().filter(|(_, run)| holds(run)).map(|(name, run)| {
            (name.clone(), CaseResult { credit: run.credit, ..run.result.clone() })
        });
        let judgement = judge(Task { known: known.collect(), ..task.clone() })?;

        let is_surprise = judgement.as_expected == Some(false);
        let (mut reused, mut has_news) = (0, false);
        for result in judgement.judged_cases() {
            let (files, case) = &self.cases[&result.name];
            let earlier = stored.get(&result.name).filter(|run| holds(run));
            reused += usize::from(earlier.is_some_and(|it| it.command != *THIS_COMMAND));
            // A busy machine may be the cause of a missed label, and must not be so for ever.
            let is_doubtful = result.verdict == Verdict::JudgeError
                || is_surprise && (result.verdict.is_failure() || !is_far_from(limits, result));
            if is_doubtful {
                has_news |= stored.remove(&result.name).is_some();
            } else if earlier.is_none() && files.hold() {
                let (case, command, credit) = (case.clone(), *THIS_COMMAND, result.credit);
                let run = StoredResult { case, command, limits_ms, result: result.clone(), credit };
                stored.insert(result.name.clone(), run);
                has_news = true;
            }
        }
        if has_news && rules.hold() && own.hold() {
            // A cache that cannot be written to is no reason to withhold a verdict.
            _ = cache.replace(&key, stored);
        }
        Ok(Judgement { reused, ..judgement })
    }

    /// Asks the validators about those `cases` that they have not accepted before.
    pub fn invalid(
        &self,
        validators: &Validators<'_>,
        cases: &[Case],
    ) -> Result<Vec<InvalidInput>> {
        let mut basis = self.surroundings();
        validators.add_to(&mut basis);
        basis.add_setting(&(&self.problem.name, self.problem.rules.jury_limits));
        let key = basis.key("valid");
        let question = |Case { name, rules, .. }: &Case| {
            let mut question = Dependencies::default();
            question.add_setting(&(&self.cases[name].1, rules.for_validators()));
            question.key("question").name()
        };
        let mut valid: BTreeMap<String, String> = self.find(&key);
        valid.retain(|_, _| self.takes_earlier);
        let is_new = |case: &&Case| valid.get(&case.name) != Some(&question(case));
        let new: Vec<&Case> = cases.iter().filter(is_new).collect();
        let invalid = validators.invalid(&new)?;
        // Of the cases that share an input, only the first is named.
        let named = |case: &&&Case| invalid.iter().any(|it| it.case == case.name);
        let refused: Vec<_> = new.iter().filter(named).map(|case| &case.input).collect();
        let lasts =
            |case: &&&Case| !refused.contains(&&case.input) && self.cases[&case.name].0.hold();
        valid.extend(new.iter().filter(lasts).map(|case| (case.name.clone(), question(case))));
        if !new.is_empty() && basis.hold() {
            _ = self.engine.builder.cache.replace(&key, valid);
        }
        Ok(invalid)
    }

    fn find<T: serde::de::DeserializeOwned + Default>(&self, key: &Key) -> T {
        self.engine.builder.cache.find(key).map(|entry| entry.record).unwrap_or_default()
    }

    fn surroundings(&self) -> Dependencies {
        let mut found = Dependencies::default();
        env::current_exe().iter().for_each(|judge| found.add_file(judge));
        found.add_setting(&(self.engine.builder.isolation == Isolation::Off));
        found
    }

    fn rules(&self) -> Option<&Dependencies> {
        let list = || {
            let (mut found, rules) = (self.surroundings(), &self.problem.rules);
            // The groups list every case, and a new case must not outdate the others.
            let mut settings = serde_json::to_value(rules).ok()?;
            settings.as_object_mut()?.remove("grading");
            found.add_setting(&(&self.problem.name, settings));
            for program in rules.jury() {
                self.engine.silent().build(program).ok()?.add_to(&mut found);
            }
            Some(found)
        };
        self.rules.get_or_init(list).as_ref()
    }

    fn solution(&self, task: &Task) -> Result<Dependencies> {
        let (mut found, Task { solution, setup, .. }) = (Dependencies::default(), task);
        let but_time = Limits { time: Default::default(), ..setup.limits };
        found.add_setting(&(&solution.name, &solution.program, but_time, setup.keep));
        for (case, output) in solution.program.outputs.iter().flat_map(|outputs| &**outputs) {
            found.add_setting(case);
            found.add_file(output);
        }
        self.engine.events.progress(&format!("building {}", solution.name));
        Programs::build_solution(&self.engine.silent(), task)?.add_to(&mut found);
        Ok(found)
    }
}

/// Whether the run would have gone the same way under this time limit as under its own.
fn is_far_from(limits: &Limits, result: &CaseResult) -> bool {
    let was_close_call = result.verdict == Verdict::Accepted && result.hint.is_some();
    result.verdict != Verdict::TimeLimit
        && !was_close_call
        && 2.0 * result.cpu_ms <= limits.time_ms()
        && result.wall_ms <= limits.patience().as_secs_f64() * 1e3
}

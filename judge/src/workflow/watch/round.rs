//! One judging of what was saved, and what it passes on to the next.

use std::collections::{BTreeSet, HashMap};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::engine::{Engine, Event, Task};
use crate::load::{self, Loader, Target, visible_entries};
use crate::model::{CaseResult, Judgement, Problem, Program};
use crate::sys::Cancel;

const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tpp"];

#[derive(Default)]
pub struct Memory {
    /// The case that failed last, by solution.
    failures: HashMap<String, String>,
    /// What each program of the round in hand was built from.
    included: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

fn open(memory: &Mutex<Memory>) -> MutexGuard<'_, Memory> {
    memory.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the builds have read.
pub fn included(memory: &Mutex<Memory>) -> BTreeSet<PathBuf> {
    open(memory).included.values().flatten().cloned().collect()
}

/// Ends a round that is out of date.
#[derive(Clone)]
pub struct Lifeline {
    cancel: Cancel,
    is_cut: Arc<AtomicBool>,
}

impl Lifeline {
    pub fn new(engine: &Engine) -> (Engine, Self) {
        let (engine, cancel) = engine.cancellable();
        (engine, Self { cancel, is_cut: Arc::default() })
    }

    pub fn cut(&self) {
        self.is_cut.store(true, SeqCst);
        self.cancel.cancel();
    }
}

pub struct Round<'a> {
    pub engine: Engine,
    pub loader: Loader,
    pub target: Target,
    lifeline: Lifeline,
    memory: &'a Mutex<Memory>,
    cord: SyncSender<()>,
}

impl<'a> Round<'a> {
    pub(super) fn new(
        engine: Engine,
        loader: Loader,
        target: Target,
        lifeline: Lifeline,
        memory: &'a Mutex<Memory>,
        cord: SyncSender<()>,
    ) -> Self {
        let solutions = target.solutions.iter().map(|solution| &solution.program);
        let programs: Vec<_> = solutions.chain(target.problem.rules.jury()).collect();
        open(memory)
            .included
            .retain(|path, _| programs.iter().any(|program| program.path == *path));
        Self { engine, loader, target, lifeline, memory, cord }
    }

    /// From then on, whatever comes of the round means nothing.
    pub fn is_outdated(&self) -> bool {
        self.lifeline.is_cut.load(SeqCst)
    }

    /// The case that failed last is tried alone first, and `retried` hears of it at once. Then all
    /// run in their usual order, so the judgement is the one that `judge run` gives.
    pub fn judge(
        &self,
        task: &Task,
        observe: &(dyn Fn(Event<'_>) + Sync),
        retried: impl FnOnce(&CaseResult) -> Result<()>,
    ) -> Result<Judgement> {
        let solution = &task.solution;
        if let Some(trial) = self.trial(task) {
            let tried = self.run(&trial, &|event| match event {
                Event::Advanced(_) => {}
                event => observe(event),
            })?;
            if let Some(message) = tried.message {
                return Ok(task.unjudged(tried.verdict, message));
            }
            tried.cases.first().map(retried).transpose()?;
        }
        let judgement = self.run(task, observe)?;
        if judgement.message.is_none() {
            let failures = &mut open(self.memory).failures;
            match judgement.first_failure() {
                Some(case) => failures.insert(solution.name.clone(), case.name.clone()),
                None => failures.remove(&solution.name),
            };
        }
        Ok(judgement)
    }

    /// `task` with only the last failure, unless that is gone or comes first anyway.
    fn trial(&self, task: &Task) -> Option<Task> {
        let failure = open(self.memory).failures.get(&task.solution.name)?.clone();
        task.problem.cases.iter().skip(1).find(|case| case.name == failure)?;
        let mut problem = Problem::clone(&task.problem);
        problem.cases = load::select(&problem, &[failure]).ok()?;
        Some(Task { problem: Arc::new(problem), ..task.clone() })
    }

    /// Judges, and learns what the programs are made of as soon as they are built.
    fn run(&self, task: &Task, observe: &(dyn Fn(Event<'_>) + Sync)) -> Result<Judgement> {
        let programs = || task.problem.rules.jury().into_iter().chain([&task.solution.program]);
        let judgement = self.engine.judge(task, &|event| {
            if let Event::Running(_) = event {
                // This only asks the cache, unless a file has just been saved.
                for program in programs() {
                    match self.engine.build(program) {
                        Ok(artifact) => self
                            .learn(program, |known| *known = artifact.inputs.into_iter().collect()),
                        Err(error) => self.suspect(program, &error.to_string()),
                    }
                }
            }
            observe(event)
        })?;
        if let Some(message) = &judgement.message {
            programs().for_each(|program| self.suspect(program, message));
        }
        Ok(judgement)
    }

    fn suspect(&self, program: &Program, message: &str) {
        self.learn(program, |known| known.extend(suspects(program, message)));
    }

    fn learn(&self, program: &Program, update: impl FnOnce(&mut BTreeSet<PathBuf>)) {
        update(open(self.memory).included.entry(program.path.clone()).or_default());
        _ = self.cord.try_send(());
    }
}

/// A build that failed does not tell what it read. The mending may happen in a file that the
/// compiler names, be it missing, or in a header beside one.
fn suspects(program: &Program, message: &str) -> BTreeSet<PathBuf> {
    let Some(language) = &program.language else { return BTreeSet::new() };
    let has_extension = |path: &Path, known: &[&str]| {
        path.extension().is_some_and(|extension| known.iter().any(|known| extension == *known))
    };
    let own: Vec<&str> = language.extensions.iter().map(String::as_str).chain(HEADERS).collect();
    let folder = program.path.parent().unwrap_or(Path::new("."));
    let folders = || program.include.iter().map(PathBuf::as_path).chain([folder]);

    let phrases = message.split([':', '"', '`', '\'', '\n']);
    let named = phrases
        .map(|phrase| Path::new(phrase.find(" /").map_or(phrase, |at| &phrase[at..]).trim()))
        .filter(|path| has_extension(path, &own))
        .flat_map(|path| folders().map(move |folder| folder.join(path)));
    let beside = folders().flat_map(path::absolute).flat_map(|folder| visible_entries(&folder));
    (named.chain(beside.flatten().filter(|path| has_extension(path, &HEADERS))))
        .flat_map(path::absolute)
        .filter(|path| !path.starts_with("/usr"))
        .collect()
}

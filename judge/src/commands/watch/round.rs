//! One judging of what was saved, and what it passes on to the next.

use std::collections::{BTreeSet, HashMap};
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::engine::Task;
use crate::load::{Target, visible_entries};
use crate::model::text::visible_line;
use crate::model::{Event, Events, Program, RunKind, Verdict};
use crate::pipeline::{Pipeline, require_work};
use crate::sys::Cancel;

const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tpp"];

#[derive(Clone, Default)]
pub struct Rounds(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The case that failed last, by solution.
    failures: HashMap<String, String>,
    /// What each program of the round in hand was built from.
    included: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Rounds {
    /// What the builds have read.
    pub fn included(&self) -> BTreeSet<PathBuf> {
        self.lock().included.values().flatten().cloned().collect()
    }

    /// The events of a round. They tell what its programs are made of as soon as they are built,
    /// and they end when the round is cancelled: whatever comes of it then means nothing.
    pub fn start_round(
        &self,
        target: Option<&Target>,
        events: &Events,
        cancel: Cancel,
        waker: SyncSender<()>,
    ) -> Events {
        let solutions =
            target.iter().flat_map(|target| &target.solutions).map(|solution| &solution.program);
        let jury = target.iter().flat_map(|target| target.problem.rules.jury());
        let programs: Vec<Program> = solutions.chain(jury).cloned().collect();
        self.lock()
            .included
            .retain(|path, _| target.is_none() || programs.iter().any(|it| it.path == *path));
        let (rounds, events) = (self.clone(), events.clone());
        Events::new(move |event| {
            if cancel.is_cancelled() {
                return Ok(());
            }
            if let Event::BuildEnded { program, succeeded, messages, inputs, .. } = event
                && let Some(program) = programs.iter().find(|it| it.path == Path::new(program))
            {
                let mut state = rounds.lock();
                let known = state.included.entry(program.path.clone()).or_default();
                match succeeded {
                    true => *known = inputs.iter().cloned().collect(),
                    false => known.extend(possible_inputs(program, messages)),
                }
                _ = waker.try_send(());
            }
            events.send(event)
        })
    }

    /// The case that failed last is tried alone first. Then all run in their usual order, so the
    /// result is the one that `judge run` gives.
    pub fn judge(&self, pipeline: &Pipeline<'_>, target: Target) -> Result<()> {
        let (prepared, engine) = (pipeline.prepare(target)?, &pipeline.engine);
        pipeline.mention_omissions(&prepared);
        engine.events.recover(require_work(&prepared.target.problem, &prepared.target.solutions));
        for mut task in prepared.tasks() {
            let name = &task.solution.name.clone();
            if let Some(trial) = self.trial(&task) {
                let tried = engine.without_cases().judge(&trial)?;
                match (tried.message, tried.cases.first()) {
                    // The compiler need not find its errors a second time.
                    (Some(errors), _) if tried.verdict == Verdict::CompileError => {
                        task.solution.program.refusal = Some(errors.into())
                    }
                    (Some(_), _) => {}
                    (None, Some(case)) => engine.events.send(Event::Retried { case })?,
                    (None, None) => {
                        engine.events.note(&format!("{} compiles", visible_line(name)));
                        continue;
                    }
                }
            }
            pipeline.judge(RunKind::Run, &[&prepared.target], vec![task], &mut |_, judged| {
                match judged.first_failure() {
                    _ if judged.message.is_some() => {}
                    Some(case) => _ = self.lock().failures.insert(name.clone(), case.name.clone()),
                    None => _ = self.lock().failures.remove(name),
                }
            })?;
        }
        Ok(())
    }

    /// `task` with only the last failure, unless that is gone or comes first anyway. With nothing
    /// to run, a compile error is still news.
    fn trial(&self, task: &Task) -> Option<Task> {
        let failure = self.lock().failures.get(&task.solution.name).cloned();
        let case =
            task.setup.cases.iter().skip(1).find(|case| Some(&case.name) == failure.as_ref());
        (case.is_some() || task.setup.cases.is_empty())
            .then(|| task.on(Vec::from_iter(case.cloned())))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A build that failed does not tell what it read. The mending may happen in a file that the
/// compiler names, be it missing, or in a header beside one.
fn possible_inputs(program: &Program, message: &str) -> BTreeSet<PathBuf> {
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

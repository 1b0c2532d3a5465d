//! Runs a communication task as CMS does: a manager talks to each process of the solution through
//! two FIFOs, and has the input on its stdin.
//!
//! A solution that takes the FIFOs as arguments is connected directly. For one that uses its
//! standard streams, a thread for each FIFO relays the bytes, and so there is a transcript.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::JURY_OUTPUT;
use super::interact::{Dialogue, Side, Terms};
use super::transcript::Transcript;
use crate::model::{Ending, Execution, Stop};
use crate::sys::files::NULL_DEVICE;
use crate::sys::{Activity, Runner, Scratch, TICK, fifo, pipes};

/// The two FIFOs of one process. They lie where no program can replace them, and are linked into
/// the folders of those that use them.
struct Fifos {
    to_manager: PathBuf,
    from_manager: PathBuf,
}

/// What the relaying threads have seen.
struct Log {
    transcript: Mutex<Transcript>,
    /// Who first closed a stream: `<` for the manager, and `>` for the solution.
    first_to_close: OnceLock<char>,
}

/// `streams` are the manager's stdin and stdout. The solution's run is that of all its processes.
pub fn communicate(
    processes: Vec<&mut Runner>,
    manager: &mut Runner,
    streams: [&File; 2],
    takes_fifos: bool,
    terms: &Terms<'_>,
) -> Result<Dialogue> {
    let folder = Scratch::new()?;
    let all = (0..processes.len()).map(|index| Fifos::new(folder.path(), index));
    let all: Vec<Fifos> = all.collect::<io::Result<_>>().context("cannot make a FIFO")?;
    let transcript = Mutex::new(Transcript::new(terms.whole_dialogue));
    let log = Log { transcript, first_to_close: OnceLock::new() };

    let names = all.iter().map(|fifos| fifos.link_for(manager)).collect::<io::Result<Vec<_>>>()?;
    manager.start(&names.concat(), streams, JURY_OUTPUT)?;
    let mut sides = vec![Side::new(manager)];
    thread::scope(|scope| {
        let mut relays = Vec::new();
        let run = || {
            for (index, (process, fifos)) in processes.into_iter().zip(&all).enumerate() {
                let mut arguments = Vec::new();
                let [stdin, stdout] = if takes_fifos {
                    arguments.extend(fifos.link_for(process)?.into_iter().rev());
                    [File::open(NULL_DEVICE)?, File::create(NULL_DEVICE)?]
                } else {
                    fifos.relay(scope, &log, &mut relays)?
                };
                arguments.extend((all.len() > 1).then(|| index.to_string()));
                process.start(&arguments, [&stdin, &stdout], terms.output_limit)?;
                sides.push(Side::new(process));
            }
            watch(&mut sides, &all, takes_fifos, &log, terms)
        };
        let outcome = run();
        // After an error some may still run, and keep the threads waiting.
        sides.iter_mut().for_each(|side| _ = side.stop(Stop::Needless));
        while !relays.iter().all(ScopedJoinHandle::is_finished) {
            all.iter().for_each(Fifos::release);
            thread::sleep(Duration::from_micros(100));
        }
        outcome
    })?;

    let mut runs = Vec::from_iter(sides.into_iter().filter_map(|side| side.ended));
    let (interactor, transcript) = (runs.remove(0), log.transcript.into_inner());
    let mut solution = together(runs, terms);
    // The solution was left without its input through no fault of its own.
    if log.first_to_close.get() == Some(&'<') && has_failed(&interactor) {
        solution.ending = Ending::Stopped(Stop::Needless);
    }
    let transcript = transcript.unwrap_or_else(PoisonError::into_inner).into_text();
    Ok(Dialogue { solution, interactor, written: 0, transcript })
}

/// Returns when all have ended. The first of `sides` is the manager.
fn watch(
    sides: &mut [Side<'_>],
    all: &[Fifos],
    takes_fifos: bool,
    log: &Log,
    terms: &Terms<'_>,
) -> Result<()> {
    let (mut looked, mut idle) = (Instant::now(), Duration::ZERO);
    for turn in 0.. {
        let running = Vec::from_iter((1..sides.len()).filter(|&at| sides[at].ended.is_none()));
        let process = running.get(turn % running.len().max(1)).copied();
        let pair = [sides[0].ended.is_none().then_some(0), process];
        if pair == [None, None] {
            break;
        }
        let runners = pair.map(|at| at.map(|at| &*sides[at].runner));
        let [ended, _] = pipes::wait(runners, [None; 2], [None; 2]);
        for (at, ended) in pair.into_iter().zip(ended).filter_map(|(at, it)| Some((at?, it))) {
            if sides[at].collect(ended)?.is_some_and(|run| at > 0 && (terms.solution_failed)(run)) {
                // A manager that left first is about to end by itself, and its words are wanted.
                let has_left = log.first_to_close.get() == Some(&'<');
                sides[has_left.into()..].iter_mut().try_for_each(|it| it.stop(Stop::Needless))?;
            }
        }
        for (fifos, process) in all.iter().zip(&sides[1..]) {
            if sides[0].ended.is_some() || (takes_fifos && process.ended.is_some()) {
                fifos.release();
            }
        }
        if looked.elapsed() < TICK {
            continue;
        }
        // While they talk, a look may find each waiting for the other, so work makes up for that.
        let elapsed = std::mem::replace(&mut looked, Instant::now()).elapsed().min(5 * TICK);
        let doing = Vec::from_iter(sides.iter().map(Side::activity));
        idle = match doing.contains(&Some(Activity::Busy)) {
            true => idle.saturating_sub(4 * elapsed),
            false => idle + elapsed,
        };
        let is_managers = doing[0] == Some(Activity::Sleeping) || process.is_none();
        if is_managers && idle > terms.interactor_time {
            sides[0].stop(Stop::Idle)?;
        } else if !is_managers && idle > terms.limits.patience() {
            let is_alone = doing[0].is_none() || doing.contains(&Some(Activity::Sleeping));
            let reason = if is_alone { Stop::Idle } else { Stop::Deadlock };
            sides[1..].iter_mut().try_for_each(|side| side.stop(reason))?;
        }
    }
    Ok(())
}

/// Whether it ended badly, and not because its part was over.
pub fn has_failed(run: &Execution) -> bool {
    !run.succeeded() && run.ending != Ending::Stopped(Stop::Needless)
}

/// The time limit is for the sum, and the memory limit for each. The first that failed decides.
fn together(mut runs: Vec<Execution>, terms: &Terms<'_>) -> Execution {
    let (cpu, wall) = (runs.iter().map(|it| it.cpu).sum(), runs.iter().map(|it| it.wall).max());
    let memory = runs.iter().map(|run| run.memory).max().unwrap_or_default();
    let failed = runs.iter().position(terms.solution_failed);
    let stderr = runs.iter().map(|run| &*run.stderr).collect();
    let deciding = runs.swap_remove(failed.unwrap_or(0));
    let all = Execution { cpu, wall: wall.unwrap_or_default(), memory, ..deciding };
    if failed.is_some() { all } else { Execution { stderr, raw_stderr: None, ..all } }
}

impl Fifos {
    fn new(folder: &Path, index: usize) -> io::Result<Self> {
        let path = |name| folder.join(format!("{name}{index}"));
        let (to_manager, from_manager) = (path("to_manager"), path("from_manager"));
        fifo::make(&to_manager).and_then(|()| fifo::make(&from_manager))?;
        Ok(Self { to_manager, from_manager })
    }

    /// Their paths for that program, in the manager's order.
    fn link_for(&self, program: &Runner) -> io::Result<Vec<String>> {
        let link = |path: &PathBuf| {
            let link = program.scratch.path().join(path.file_name().unwrap_or_default());
            fs::hard_link(path, &link).map(|()| link.display().to_string())
        };
        [&self.to_manager, &self.from_manager].into_iter().map(link).collect()
    }

    fn release(&self) {
        fifo::release(&self.to_manager);
        fifo::release(&self.from_manager);
    }

    /// Returns the stdin and the stdout of the process.
    fn relay<'a>(
        &'a self,
        scope: &'a Scope<'a, '_>,
        log: &'a Log,
        relays: &mut Vec<ScopedJoinHandle<'a, ()>>,
    ) -> io::Result<[File; 2]> {
        let ([stdin, replies], [queries, stdout]) = (fifo::unnamed()?, fifo::unnamed()?);
        relays.push(scope.spawn(move || {
            _ = File::open(&self.from_manager).map(|fifo| log.copy('<', fifo, replies));
        }));
        relays.push(scope.spawn(move || {
            let fifo = File::options().write(true).open(&self.to_manager);
            _ = fifo.map(|fifo| log.copy('>', queries, fifo));
        }));
        Ok([stdin, stdout])
    }
}

impl Log {
    /// When nobody listens any more, that is no reason to disturb the speaker.
    fn copy(&self, speaker: char, mut source: File, mut sink: File) {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let bytes = match source.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
                Ok(length) => &buffer[..length],
            };
            self.transcript.lock().unwrap_or_else(PoisonError::into_inner).record(speaker, bytes);
            _ = sink.write_all(bytes);
        }
        _ = self.first_to_close.set(speaker);
    }
}

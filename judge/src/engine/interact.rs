//! Relays between a solution and its interactor.
//!
//! Standing in the middle gives a transcript, and spares both from full or broken pipes. It also
//! makes "who failed first" a matter of cause and not of timing: when the solution fails, the
//! interactor gets all that it wrote but no end of input. If it rejects that, the wrong answer
//! came first. If it asks for more, the solution's own failure did.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::JURY_OUTPUT;
use super::transcript::Transcript;
use crate::model::{Ending, Execution, Limits, Stop};
use crate::sys::pipes::{self, Sink, Source};
use crate::sys::{Activity, Runner, TICK};

/// How much one side may write ahead of the other's reading, before it has to wait.
const BACKLOG: usize = 16 << 20;

/// How long both must be seen waiting before it counts as a deadlock.
const DEADLOCK: Duration = Duration::from_millis(200);
/// Two programs that never pause exchange many more bytes than this between two looks.
const TRICKLE: u64 = 64;

pub struct Dialogue {
    pub solution: Execution,
    pub interactor: Execution,
    /// Bytes from the solution.
    pub written: u64,
    pub transcript: String,
}

/// What the relay needs to know of the rules.
pub struct Terms<'a> {
    /// The solution's.
    pub arguments: &'a [String],
    pub limits: &'a Limits,
    pub output_limit: u64,
    /// How long the interactor may work, and how long it may sleep.
    pub interactor_time: Duration,
    pub whole_dialogue: bool,
    pub solution_failed: &'a dyn Fn(&Execution) -> bool,
}

pub fn converse(
    solution: &mut Runner,
    interactor: &mut Runner,
    arguments: &[String],
    interactor_accepted: &dyn Fn(&Execution) -> bool,
    terms: &Terms<'_>,
) -> Result<Dialogue> {
    let (mut queries, solution_out, interactor_in) = Channel::new('>')?;
    let (mut replies, interactor_out, solution_in) = Channel::new('<')?;
    interactor.start(arguments, [&interactor_in, &interactor_out], JURY_OUTPUT)?;
    solution.start(terms.arguments, [&solution_in, &solution_out], terms.output_limit)?;
    drop((solution_in, solution_out, interactor_in, interactor_out));
    // The solution may see the end of the replies at any time: its verdict waits for the interactor's.
    replies.may_end = true;

    let (mut solution, mut interactor) = (Side::new(solution), Side::new(interactor));
    let (mut transcript, mut stall) = (Transcript::new(terms.whole_dialogue), Stall::new());
    let mut buffer = vec![0; 1 << 16];
    loop {
        let [ended, readable] = pipes::wait(
            [&solution, &interactor].map(|party| party.ended.is_none().then_some(&*party.runner)),
            [&queries, &replies]
                .map(|it| it.source.as_ref().filter(|_| it.backlog.len() < BACKLOG)),
            [&queries, &replies].map(|it| it.sink.as_ref().filter(|_| !it.backlog.is_empty())),
        );
        for (channel, readable) in [&mut queries, &mut replies].into_iter().zip(readable) {
            channel.pump(readable, &mut buffer, &mut transcript);
        }
        if let Some(run) = solution.collect(ended[0])? {
            queries.may_end |= !(terms.solution_failed)(run);
            queries.pump(false, &mut buffer, &mut transcript);
        }
        if interactor.collect(ended[1])?.is_some_and(|run| !interactor_accepted(run)) {
            solution.stop(Stop::Needless)?;
        }
        if queries.total > terms.output_limit {
            solution.stop(Stop::Output)?;
        }
        if let (Some(solution), Some(interactor)) = (&solution.ended, &interactor.ended) {
            for channel in [&mut queries, &mut replies] {
                channel.pump(true, &mut buffer, &mut transcript);
            }
            let (mut solution, mut interactor) = (solution.clone(), interactor.clone());
            if stall.last_traffic.elapsed() < terms.interactor_time / 4 {
                excuse_slow_interactor(&mut interactor, &mut solution, terms);
            }
            return Ok(Dialogue {
                solution,
                interactor,
                written: queries.total,
                transcript: transcript.into_text(),
            });
        }
        if stall.is_due() {
            stall.watch(&mut solution, &mut interactor, &mut queries, replies.total, terms)?;
        }
    }
}

/// An interactor that ran out of time while it was still answering has not hung.
fn excuse_slow_interactor(interactor: &mut Execution, solution: &mut Execution, terms: &Terms<'_>) {
    if !matches!(interactor.ending, Ending::Stopped(Stop::Time | Stop::Idle)) {
        return;
    }
    // It was still running. What it did and said when the replies ended means nothing.
    if solution.wall + terms.interactor_time / 10 > interactor.wall {
        if !matches!(solution.ending, Ending::Stopped(_)) {
            (solution.stderr, solution.raw_stderr) = Default::default();
        }
        solution.ending = Ending::Stopped(Stop::Endless);
    }
    if (terms.solution_failed)(solution) {
        interactor.ending = Ending::Stopped(Stop::Needless);
    }
}

pub struct Side<'a> {
    pub runner: &'a mut Runner,
    pub ended: Option<Execution>,
    stopping: bool,
}

impl<'a> Side<'a> {
    pub fn new(runner: &'a mut Runner) -> Self {
        Self { runner, ended: None, stopping: false }
    }

    /// The run, if it has ended just now.
    pub fn collect(&mut self, ready: bool) -> Result<Option<&Execution>> {
        Ok(if ready { Some(self.ended.insert(self.runner.wait()?)) } else { None })
    }

    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        if self.ended.is_none() && !std::mem::replace(&mut self.stopping, true) {
            self.runner.stop(reason)?;
        }
        Ok(())
    }

    pub fn activity(&self) -> Option<Activity> {
        self.ended.is_none().then(|| self.runner.activity())
    }
}

/// One direction of the dialogue.
struct Channel {
    speaker: char,
    /// `None` once the speaker has closed it.
    source: Option<Source>,
    /// `None` once either end has closed it.
    sink: Option<Sink>,
    backlog: VecDeque<u8>,
    /// Whether the listener may learn that the speaker has finished.
    may_end: bool,
    total: u64,
}

impl Channel {
    /// Also returns the speaker's stdout and the listener's stdin.
    fn new(speaker: char) -> io::Result<(Self, File, File)> {
        let ((source, stdout), (sink, stdin)) = (pipes::from_program()?, pipes::to_program()?);
        let (source, sink) = (Some(source), Some(sink));
        Ok((
            Self { speaker, source, sink, backlog: VecDeque::new(), may_end: false, total: 0 },
            stdout,
            stdin,
        ))
    }

    fn pump(&mut self, readable: bool, buffer: &mut [u8], transcript: &mut Transcript) {
        match self.source.as_mut().filter(|_| readable).map(|source| source.read(buffer)) {
            Some(Ok(0)) => self.source = None,
            Some(Ok(length)) => {
                self.total += length as u64;
                self.backlog.extend(&buffer[..length]);
                transcript.record(self.speaker, &buffer[..length]);
            }
            Some(Err(_)) | None => {}
        }
        while !self.backlog.is_empty() {
            match self.sink.as_mut().map(|sink| sink.write(self.backlog.as_slices().0)) {
                Some(Ok(length)) => drop(self.backlog.drain(..length)),
                Some(Err(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    return;
                }
                // Nobody listens any more, which is no reason to disturb the speaker.
                _ => (self.sink, self.backlog) = (None, VecDeque::new()),
            }
        }
        if self.source.is_none() && self.may_end {
            self.sink = None;
        }
    }
}

/// Notices when the dialogue has come to a halt.
struct Stall {
    checked: Instant,
    /// Bytes that had passed by then, in both directions.
    traffic: u64,
    last_traffic: Instant,
    /// For how long nothing at all has happened.
    silence: Duration,
    /// For how long neither has worked, over the whole run, through the solution's fault.
    idle: Duration,
    /// The same, through the interactor's.
    slept: Duration,
}

impl Stall {
    fn new() -> Self {
        let (now, [silence, idle, slept]) = (Instant::now(), [Duration::ZERO; 3]);
        Self { checked: now, traffic: 0, last_traffic: now, silence, idle, slept }
    }

    fn is_due(&self) -> bool {
        self.checked.elapsed() >= TICK
    }

    fn watch(
        &mut self,
        solution: &mut Side<'_>,
        interactor: &mut Side<'_>,
        queries: &mut Channel,
        replied: u64,
        terms: &Terms<'_>,
    ) -> Result<()> {
        use Activity::{Blocked, Busy, Reading, Sleeping};
        // If we were kept from looking, we do not know what they did meanwhile.
        let elapsed = self.checked.elapsed().min(5 * TICK);
        let doing = (solution.activity(), interactor.activity());
        let before = std::mem::replace(&mut self.traffic, queries.total + replied);
        let quiet = self.traffic == before;
        // Where a look takes longer than a nap, no look finds the pipes quiet.
        let trickles = doing == (Some(Blocked), Some(Blocked)) && self.traffic - before < TRICKLE;
        self.checked = Instant::now();
        if !quiet {
            self.last_traffic = self.checked;
        }
        let working = doing.0 == Some(Busy) || doing.1 == Some(Busy);
        let sleeping = doing.0 == Some(Sleeping) || doing.1 == Some(Sleeping);
        self.silence =
            if quiet && !working && !sleeping { self.silence + elapsed } else { Duration::ZERO };
        let (flooded, failed) =
            (!queries.backlog.is_empty(), solution.ended.is_some() && !queries.may_end);
        // Only Linux tells reading from other waits. A pause that is nobody's for sure is the interactor's.
        let is_solutions =
            failed || doing.0 == Some(Sleeping) || matches!(doing.1, None | Some(Reading));
        if !working && (quiet || trickles || flooded || sleeping) {
            *if is_solutions { &mut self.idle } else { &mut self.slept } += elapsed;
        }

        let has_closed = queries.source.is_none() && !solution.stopping;
        let (silent, hung) =
            (self.silence >= DEADLOCK, self.idle.max(self.silence) > terms.limits.patience());
        match doing {
            // The interactor has heard all that the failed solution said, and wants more.
            (None, Some(Reading)) if failed && self.silence >= 2 * TICK => {
                interactor.stop(Stop::Needless)
            }
            (None, _) if failed && (silent || hung) => interactor.stop(Stop::Needless),
            // The solution closed its output on purpose, and waits for a last word.
            (Some(_), Some(_)) if silent && has_closed && !queries.may_end => {
                (queries.may_end, self.silence) = (true, Duration::ZERO);
                Ok(())
            }
            (Some(Reading), Some(Reading)) if silent => solution.stop(Stop::Deadlock),
            (_, Some(_)) if self.slept > terms.interactor_time && !hung => {
                interactor.stop(Stop::Idle)
            }
            (None, _) if hung => interactor.stop(Stop::Idle),
            (Some(Reading | Blocked), Some(_)) if hung && !flooded => solution.stop(Stop::Deadlock),
            _ if hung => solution.stop(Stop::Idle),
            _ => Ok(()),
        }
    }
}

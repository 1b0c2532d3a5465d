//! Decides which runs are forked from a loaded copy of the program, instead of started anew.
//!
//! Starting takes most of a tiny run's time, and a search makes thousands of them. A forked run is
//! isolated like any other, but it counts only if it ends by itself, far within the limits.
//! Otherwise the run is made again in the ordinary way, so that no limit is ever judged on a fork.

use std::fs::File;
use std::io::{Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::excerpt::Excerpt;
use super::os::ForkServer;
use super::{Cancel, Plan, Scratch};
use crate::model::{Execution, Limits, MIB};

/// So many runs are ordinary ones, because most searches that find something end here.
const FIRST_ORDINARY: u32 = 4;
/// A run with more to say than this is made again.
const LONGEST_STDERR: u64 = MIB;

/// Allows forked runs, until one of its clones is turned off. The default is off.
#[derive(Debug, Clone, Default)]
pub struct ForkSwitch {
    is_on: Arc<AtomicBool>,
    forked: Arc<AtomicUsize>,
}

impl ForkSwitch {
    pub fn new(is_on: bool) -> Self {
        Self { is_on: Arc::new(is_on.into()), forked: Arc::default() }
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn turn_off(&self) {
        self.is_on.store(false, Relaxed);
    }

    /// How many runs have been forked so far.
    pub fn forked(&self) -> usize {
        self.forked.load(Relaxed)
    }
}

/// No run that took longer than this was forked.
pub fn longest_forked_run(limits: &Limits) -> Duration {
    (limits.time / 8).min(Duration::from_millis(250))
}

/// One runner's forked runs.
#[derive(Debug)]
pub struct Forks {
    plan: Plan,
    /// Those of each run.
    limits: Limits,
    switch: ForkSwitch,
    cancel: Cancel,
    server: Option<ForkServer>,
    is_unsuitable: bool,
    runs: u32,
    misses: u32,
    /// Whether the latest run was forked, and did not count.
    has_missed: bool,
    /// The wall time of the quickest ordinary run, which bounds the time to start the server.
    quickest: Duration,
}

impl Forks {
    pub fn new(server: &Plan, switch: &ForkSwitch, cancel: &Cancel) -> Self {
        let limits = Limits { time: Duration::from_secs(24 * 3600), ..server.limits };
        Self {
            plan: Plan { limits, interactive: true, is_server: true, ..server.clone() },
            limits: server.limits,
            switch: switch.clone(),
            cancel: cancel.clone(),
            server: None,
            is_unsuitable: false,
            runs: 0,
            misses: 0,
            has_missed: false,
            quickest: server.limits.time,
        }
    }

    /// The next run and its stdout, unless it has to be an ordinary one.
    pub fn run(
        &mut self,
        arguments: &[String],
        stdin: &File,
        output_limit: u64,
        scratch: &Scratch,
    ) -> Option<(Execution, File)> {
        self.runs = self.runs.saturating_add(1);
        if !self.switch.is_on() || self.is_unsuitable || self.runs <= FIRST_ORDINARY {
            return None;
        }
        let forked = self.fork(arguments, stdin, output_limit, scratch);
        self.switch.forked.fetch_add(forked.is_some().into(), Relaxed);
        self.has_missed = forked.is_none();
        self.misses += u32::from(self.has_missed);
        // Each miss wastes a run and a start, and the very first says that it cannot fork.
        self.is_unsuitable = self.misses > (self.runs - FIRST_ORDINARY + 14) / 16;
        forked
    }

    /// Whether the latest run is made in both ways: the first that is forked, and then ever fewer.
    pub fn wants_comparison(&self) -> bool {
        let forked = self.runs - FIRST_ORDINARY;
        forked.is_power_of_two() && forked.ilog2().is_multiple_of(2)
    }

    /// Takes note of an ordinary run, and of whether a forked one had another result.
    pub fn learn(&mut self, ordinary: &Execution, fork_differs: bool) {
        self.quickest = self.quickest.min(ordinary.wall);
        // A program that hangs only now and then would get a second chance every time.
        let is_light = self.is_light(ordinary, longest_forked_run(&self.limits) / 2);
        self.is_unsuitable |= fork_differs || (std::mem::take(&mut self.has_missed) && is_light);
    }

    fn is_light(&self, run: &Execution, longest: Duration) -> bool {
        run.cpu <= longest && run.memory <= self.limits.memory / 2
    }

    fn fork(
        &mut self,
        arguments: &[String],
        stdin: &File,
        output_limit: u64,
        scratch: &Scratch,
    ) -> Option<(Execution, File)> {
        if self.server.is_none() {
            self.server = ForkServer::new(&self.plan, scratch.path(), &self.cancel);
        }
        let (server, longest) = (self.server.as_mut()?, longest_forked_run(&self.limits));
        let mut patience = longest;
        if !server.is_running() {
            server.start(arguments, &scratch.spool(0).ok()?, output_limit)?;
            patience += 4 * self.quickest;
        }
        let (stdout, stderr) = (scratch.spool(output_limit).ok()?, scratch.spool(0).ok()?);
        let mut run = server.run(arguments, [stdin, &stdout, &stderr], patience)?;
        let mut excerpt = Excerpt::new(self.plan.stderr_kept);
        excerpt.push(&whole(&stderr, LONGEST_STDERR)?);
        (run.stderr, run.raw_stderr) = excerpt.into_texts();
        self.is_light(&run, longest).then_some((run, stdout))
    }
}

/// Whether two runs ended alike and printed the same. Outputs too long to hold count as unlike.
pub fn agree([one, other]: [&(Execution, File); 2]) -> bool {
    let printed = whole(&one.1, 16 * MIB);
    one.0.ending == other.0.ending && printed.is_some() && printed == whole(&other.1, 16 * MIB)
}

fn whole(mut file: &File, most: u64) -> Option<Vec<u8>> {
    let size = Some(file.metadata().ok()?.len()).filter(|&size| size <= most)?;
    let mut bytes = vec![0; size as usize];
    if size > 0 {
        file.rewind().and_then(|()| file.read_exact(&mut bytes)).ok()?;
    }
    Some(bytes)
}

//! Adds up the samples of a run, and tells when it has broken a limit.

use std::collections::HashMap;
use std::fs::File;
use std::time::{Duration, Instant};

use super::Plan;
use super::sample::Sample;
use crate::model::{MIB, Stop};

/// The least that a full pipe holds, on any system.
const FULL_PIPE: usize = 4096;

pub struct Meter {
    tick: Duration,
    started: Instant,
    sampled: Instant,
    pub due: Instant,
    last: Sample,
    /// The CPU time of each process that was ever seen. The system forgets that of a child whose
    /// parent does not wait for it.
    seen: HashMap<u32, Duration>,
    pub cpu: Duration,
    pub peak: u64,
    idle: Duration,
    /// Bytes read from its stderr since the last sample.
    pub stderr: usize,
}

impl Meter {
    pub fn new(started: Instant, tick: Duration) -> Self {
        let (last, seen, cpu, idle) = Default::default();
        Self {
            tick,
            started,
            sampled: started,
            due: started + tick,
            last,
            seen,
            cpu,
            peak: 0,
            idle,
            stderr: 0,
        }
    }

    /// Takes a sample, and returns the limit that the run has broken. `output` is the program's
    /// stdout and the size that it may reach.
    pub fn check(
        &mut self,
        sample: impl FnOnce() -> Sample,
        plan: &Plan,
        output: Option<(&File, u64)>,
    ) -> Option<Stop> {
        let (limits, now) = (&plan.limits, Instant::now());
        let sample = sample();
        self.seen.extend(sample.processes.iter().copied());
        self.cpu = sample.cpu.max(self.seen.values().sum());
        // Memory counts once it is seen twice: a child that has yet to exec shows its parent's too.
        self.peak = self.peak.max(sample.memory.min(self.last.memory));
        // A program that waits for us to read its stderr is not idle.
        let is_flooding = std::mem::take(&mut self.stderr) >= FULL_PIPE;
        if !sample.busy && !is_flooding && !plan.interactive {
            // If we were kept from looking, we do not know what it did meanwhile.
            self.idle += (now - self.sampled).min(6 * self.tick);
        }
        // An ending program has let go of its stack; the sample before tells how deep it went.
        let stack = sample.stack.or(self.last.stack);
        self.last = Sample { stack, ..sample };
        self.sampled = now;
        // Large trees are slow to sample, and the watcher should not compete with them.
        self.due = Instant::now() + (20 * now.elapsed()).clamp(self.tick, 5 * self.tick);

        // Runtimes that ignore SIGXFSZ go on printing into a full file.
        let overflows =
            |(file, limit): (&File, u64)| file.metadata().is_ok_and(|file| file.len() > limit);
        // The last resort, for a run that is stuck in the kernel and so never looks idle.
        let stuck = now - self.started > 50 * limits.patience();
        let breaches = [
            (output.is_some_and(overflows), Stop::Output),
            (self.peak > limits.memory_cutoff(), Stop::Memory),
            (self.cpu > limits.time_cutoff(), Stop::Time),
            (self.idle > limits.patience() || stuck, Stop::Idle),
        ];
        breaches.into_iter().find_map(|(broken, reason)| broken.then_some(reason))
    }

    /// The last sample is up to a tick old, and a runaway recursion has gone on since.
    #[cfg_attr(windows, expect(dead_code, reason = "an overflow has a status of its own"))]
    pub fn final_stack(&self, peak: u64) -> Option<u64> {
        let was_mostly_stack = |stack| stack > MIB && 2 * stack >= self.peak.max(self.last.memory);
        self.last.stack.map(|stack| if was_mostly_stack(stack) { stack.max(peak) } else { stack })
    }
}

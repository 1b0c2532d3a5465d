//! Adds up the samples of a run, and tells when it has broken a limit.

use std::fs::File;
use std::time::{Duration, Instant};

use super::Plan;
use super::sample::Sample;
use crate::model::{MIB, Stop};

pub struct Meter {
    tick: Duration,
    started: Instant,
    sampled: Instant,
    pub due: Instant,
    pub last: Sample,
    pub peak: u64,
    idle: Duration,
}

impl Meter {
    pub fn new(started: Instant, tick: Duration) -> Self {
        let (last, idle) = Default::default();
        Self { tick, started, sampled: started, due: started + tick, last, peak: 0, idle }
    }

    /// Takes a sample, and returns the limit that the run has broken. `output` is the program's
    /// stdout and the size that it may reach.
    pub fn check(
        &mut self,
        sample: impl FnOnce() -> Sample,
        plan: &Plan,
        output: Option<&(File, u64)>,
    ) -> Option<Stop> {
        let (limits, now) = (&plan.limits, Instant::now());
        let sample = sample();
        // Memory counts once it is seen twice: a child that has yet to exec shows its parent's too.
        self.peak = self.peak.max(sample.memory.min(self.last.memory));
        if !sample.busy && !plan.interactive {
            self.idle += now - self.sampled;
        }
        // An ending program has let go of its stack; the sample before tells how deep it went.
        let stack = sample.stack.or(self.last.stack);
        self.last = Sample { stack, ..sample };
        self.sampled = now;
        // Large trees are slow to sample, and the watcher should not compete with them.
        self.due = now + (20 * now.elapsed()).clamp(self.tick, 5 * self.tick);

        // Runtimes that ignore SIGXFSZ go on printing into a full file.
        let overflows =
            |(file, limit): &(File, u64)| file.metadata().is_ok_and(|file| file.len() > *limit);
        // The last resort, for a run that is stuck in the kernel and so never looks idle.
        let stuck = now - self.started > 50 * limits.patience();
        let breaches = [
            (output.is_some_and(overflows), Stop::Output),
            (self.peak > limits.memory_cutoff(), Stop::Memory),
            (self.last.cpu > limits.time_cutoff(), Stop::Time),
            (self.idle > limits.patience() || stuck, Stop::Idle),
        ];
        breaches.into_iter().find_map(|(broken, reason)| broken.then_some(reason))
    }

    /// The last sample is up to a tick old, and a runaway recursion has gone on since.
    pub fn final_stack(&self, peak: u64) -> Option<u64> {
        let was_mostly_stack = |stack| stack > MIB && 2 * stack >= self.peak.max(self.last.memory);
        self.last.stack.map(|stack| if was_mostly_stack(stack) { stack.max(peak) } else { stack })
    }
}

//! Watches one run from its start until the last of its processes is gone.

use std::io::PipeReader;
use std::mem::{self, MaybeUninit};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, getpid, kill_process_group};

use super::Plan;
use super::excerpt::Excerpt;
use super::os::{self, Child, Sample};
use super::wire::{self, Request};
use crate::model::{Ending, Execution, MIB, Stop};

/// `output` is the program's stdout and the size that it may reach.
pub fn supervise(
    child: &Child,
    plan: &Plan,
    judge: &UnixStream,
    stderr: PipeReader,
    output: Option<(OwnedFd, u64)>,
) -> Execution {
    let mut meter = Meter::new(child.started);
    let mut stderr = Stderr { pipe: Some(stderr), excerpt: Excerpt::default() };
    let stop = loop {
        let mut sources =
            vec![PollFd::new(&child.exit, PollFlags::IN), PollFd::new(judge, PollFlags::IN)];
        sources.extend(stderr.pipe.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        let timeout = Timespec::try_from(meter.due.saturating_duration_since(Instant::now()));
        _ = poll(&mut sources, timeout.ok().as_ref());
        let [exited, asked, wrote] =
            [0, 1, 2].map(|index| sources.get(index).is_some_and(|fd| !fd.revents().is_empty()));
        if exited {
            break None;
        }
        if asked {
            break Some(match wire::receive(judge) {
                Ok((Request::Stop(reason), _)) => reason,
                _ => Stop::Needless,
            });
        }
        if wrote {
            stderr.read();
        }
        if Instant::now() >= meter.due
            && let Some(breach) = meter.tick(plan, output.as_ref())
        {
            break Some(breach);
        }
    };
    let wall = child.started.elapsed();
    let (status, cpu, peak) = finish(child.id, stop.is_some());
    stderr.drain();
    Execution {
        ending: match stop {
            Some(reason) => Ending::Stopped(reason),
            None if libc::WIFSIGNALED(status) => Ending::Signalled(libc::WTERMSIG(status)),
            None => Ending::Exited(libc::WEXITSTATUS(status)),
        },
        cpu: cpu.max(meter.last.cpu),
        wall,
        memory: peak.max(meter.peak),
        stack: meter.final_stack(peak),
        stderr: stderr.excerpt.into_text(),
    }
}

/// What the samples of a run add up to.
struct Meter {
    started: Instant,
    sampled: Instant,
    due: Instant,
    last: Sample,
    peak: u64,
    idle: Duration,
}

impl Meter {
    fn new(started: Instant) -> Self {
        let (last, idle) = Default::default();
        Self { started, sampled: started, due: started + os::TICK, last, peak: 0, idle }
    }

    /// Takes a sample, and returns the limit that the run has broken.
    fn tick(&mut self, plan: &Plan, output: Option<&(OwnedFd, u64)>) -> Option<Stop> {
        let (limits, now) = (&plan.limits, Instant::now());
        let sample = os::sample(getpid());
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
        self.due = now + (20 * now.elapsed()).clamp(os::TICK, 5 * os::TICK);

        // Runtimes that ignore SIGXFSZ go on printing into a full file.
        let overflows = |(file, limit): &(OwnedFd, u64)| {
            rustix::fs::fstat(file).is_ok_and(|stat| stat.st_size as u64 > *limit)
        };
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
    fn final_stack(&self, peak: u64) -> Option<u64> {
        let was_mostly_stack = |stack| stack > MIB && 2 * stack >= self.peak.max(self.last.memory);
        self.last.stack.map(|stack| if was_mostly_stack(stack) { stack.max(peak) } else { stack })
    }
}

struct Stderr {
    /// `None` once it has ended.
    pipe: Option<PipeReader>,
    excerpt: Excerpt,
}

impl Stderr {
    fn read(&mut self) {
        let mut buffer = [MaybeUninit::uninit(); 1 << 16];
        match self.pipe.as_ref().map(|pipe| rustix::io::read(pipe, &mut buffer)) {
            Some(Ok((bytes, _))) if !bytes.is_empty() => self.excerpt.push(bytes),
            _ => self.pipe = None,
        }
    }

    /// Takes what the pipe holds now, without waiting for a process that escaped.
    fn drain(&mut self) {
        for _ in 0..16 {
            match self.pipe.as_ref().map(rustix::io::ioctl_fionread) {
                Some(Ok(1..)) => self.read(),
                _ => break,
            }
        }
    }
}

/// Kills and reaps the whole tree. Returns the wait status of `main`, the CPU time of all and
/// the peak memory of the largest.
fn finish(main: Pid, still_running: bool) -> (i32, Duration, u64) {
    if still_running {
        os::kill_children();
    }
    // Until `main` is reaped, its id cannot name anyone else's group.
    _ = kill_process_group(main, Signal::KILL);
    let (mut main_status, mut cpu, mut peak) = (0, Duration::ZERO, 0);
    let mut flags = 0;
    loop {
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
        let (reaped, usage) = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            (libc::wait4(-1, &mut status, flags, &mut usage), usage)
        };
        flags = match reaped {
            ..0 => return (main_status, cpu, peak),
            // Some have left the group. Each death hands us their children in turn.
            0 => {
                os::kill_children();
                0
            }
            _ => {
                if reaped == main.as_raw_pid() {
                    main_status = status;
                }
                cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
                peak = peak.max(usage.ru_maxrss as u64 * os::MAX_RSS_UNIT);
                libc::WNOHANG
            }
        };
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

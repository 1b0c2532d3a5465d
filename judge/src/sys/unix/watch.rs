//! Watches one run from its start until the last of its processes is gone.

use std::fs::File;
use std::io::{self, PipeReader};
use std::mem::{self, MaybeUninit};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, getpid, kill_process_group};

use super::child::Child;
use super::wire::{self, Request};
use crate::model::{Ending, Execution, Stop};
use crate::sys::excerpt::Excerpt;
use crate::sys::meter::Meter;
use crate::sys::{Plan, kernel};

/// Bytes per unit of `ru_maxrss`.
pub const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn watch(
    child: Child<'_>,
    plan: &Plan,
    judge: &UnixStream,
    stderr: &PipeReader,
    output: Option<(&File, u64)>,
) -> io::Result<Execution> {
    let tick = if plan.is_server { 10 * kernel::TICK } else { kernel::TICK };
    let mut meter = Meter::new(child.started, tick);
    let mut stderr = Stderr { pipe: stderr, excerpt: Excerpt::new(plan.stderr_kept) };
    let stop = loop {
        let sources = [child.exit.as_fd(), judge.as_fd(), stderr.pipe.as_fd()];
        let mut sources = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let timeout = Timespec::try_from(meter.due.saturating_duration_since(Instant::now()));
        _ = poll(&mut sources, timeout.ok().as_ref());
        let [exited, asked, wrote] = sources.map(|fd| !fd.revents().is_empty());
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
            meter.stderr += stderr.read();
        }
        if Instant::now() >= meter.due
            && let Some(breach) = meter.check(|| kernel::sample(getpid()), plan, output)
        {
            break Some(breach);
        }
    };
    let wall = child.started.elapsed();
    let (status, cpu, peak) = finish((child.id)()?, stop.is_some());
    stderr.drain();
    let (stderr, raw_stderr) = stderr.excerpt.into_texts();
    Ok(Execution {
        ending: match stop {
            Some(reason) => Ending::Stopped(reason),
            None if libc::WIFSIGNALED(status) => Ending::Exited(-libc::WTERMSIG(status)),
            None => Ending::Exited(libc::WEXITSTATUS(status)),
        },
        cpu: cpu.max(meter.cpu),
        wall,
        memory: peak.max(meter.peak),
        stack: meter.final_stack(peak),
        stderr,
        raw_stderr,
    })
}

/// The pipe serves all runs, and so never ends.
struct Stderr<'a> {
    pipe: &'a PipeReader,
    excerpt: Excerpt,
}

impl Stderr<'_> {
    fn read(&mut self) -> usize {
        let mut buffer = [MaybeUninit::uninit(); 1 << 16];
        let Ok((bytes, _)) = rustix::io::read(self.pipe, &mut buffer) else { return 0 };
        self.excerpt.push(bytes);
        bytes.len()
    }

    /// Takes what the pipe holds now, without waiting for a process that escaped.
    fn drain(&mut self) {
        let mut left = rustix::io::ioctl_fionread(self.pipe).unwrap_or(0) as usize;
        while left > 0 {
            left = left.saturating_sub(self.read().max(1));
        }
    }
}

/// Kills and reaps the whole tree. Returns the wait status of `main`, the CPU time of all and
/// the peak memory of the largest.
fn finish(main: Pid, still_running: bool) -> (i32, Duration, u64) {
    if still_running {
        kernel::kill_children();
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
                kernel::kill_children();
                0
            }
            _ => {
                if reaped == main.as_raw_pid() {
                    main_status = status;
                }
                cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
                peak = peak.max(usage.ru_maxrss as u64 * MAX_RSS_UNIT);
                libc::WNOHANG
            }
        };
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

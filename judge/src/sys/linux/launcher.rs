//! Starts a program, in as few steps as its true measurement allows.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Instant;
use std::{io, ptr};

use anyhow::{Context, Result};
use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, waitpid};

use super::landlock::FileRules;
use super::seccomp;
use super::tree::peak_memory;
use crate::sys::Plan;
use crate::sys::os::child::Child;
use crate::sys::os::signals;

const CHILD_STACK: usize = 64 * 1024;

pub struct Launcher {
    command: Vec<CString>,
    environment: Vec<CString>,
    rules: Option<FileRules>,
    /// Of `u128`, for the alignment that a stack needs.
    stack: Vec<u128>,
    /// `CLONE_VM`, or nothing.
    sharing: c_int,
    /// Where a child that cannot start leaves its `errno`.
    failure: &'static AtomicI32,
}

/// What the child needs between `clone` and `execve`.
struct Start {
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    streams: [RawFd; 3],
    ruleset: Option<RawFd>,
    failure: &'static AtomicI32,
}

impl Launcher {
    pub fn new(plan: &Plan) -> Result<Self> {
        set_child_subreaper(Some(getpid())).context("cannot adopt orphans")?;
        let isolate = |sandbox| -> Result<Option<FileRules>> {
            seccomp::restrict(sandbox)?;
            FileRules::new(sandbox)
        };
        let rules = plan.sandbox.as_ref().map(isolate).transpose();
        let environment = plan.environment.iter().map(|(name, value)| format!("{name}={value}"));
        Ok(Self {
            command: c_strings(plan.command.iter().cloned())?,
            environment: c_strings(environment)?,
            rules: rules
                .context("cannot isolate programs; `--isolation off` does without")?
                .flatten(),
            stack: vec![0; CHILD_STACK / size_of::<u128>()],
            sharing: if is_negligible_beside(plan.limits.memory) { libc::CLONE_VM } else { 0 },
            failure: shared_word()?,
        })
    }

    pub fn spawn(&mut self, arguments: &[String], streams: [OwnedFd; 3]) -> io::Result<Child> {
        let arguments = c_strings(arguments.iter().cloned())?;
        if let Some(rules) = &mut self.rules {
            rules.allow_reopening(&streams[0])?;
        }
        let mut start = Start {
            arguments: pointers(self.command.iter().chain(&arguments)),
            environment: pointers(&self.environment),
            streams: streams.each_ref().map(AsRawFd::as_raw_fd),
            ruleset: self.rules.as_ref().map(AsRawFd::as_raw_fd),
            failure: self.failure,
        };
        let flags = self.sharing | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end;
        let mut pidfd: c_int = -1;
        let started = Instant::now();
        // SAFETY: CLONE_VFORK suspends this single-threaded process until the child has called
        // `execve` or exited, so the child has `start` and the stack to itself. All signals are
        // blocked and have no handlers.
        let id = unsafe {
            libc::clone(enter, stack_top.cast(), flags, (&raw mut start).cast(), &raw mut pidfd)
        };
        let id = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
        if pidfd < 0 {
            return Err(io::Error::other("the judge needs Linux 5.3 or later"));
        }
        // SAFETY: CLONE_PIDFD stored a new descriptor here, which nothing else owns.
        let exit = unsafe { OwnedFd::from_raw_fd(pidfd) };
        match self.failure.swap(0, Relaxed) {
            0 => Ok(Child { id, started, exit }),
            errno => {
                waitpid(Some(id), WaitOptions::empty())?;
                Err(io::Error::from_raw_os_error(errno))
            }
        }
    }
}

/// A child that borrows the helper's memory starts sooner, but never shows a lower peak than the
/// helper's. A copy costs more time, and leaves out the helper's code, which is most of it.
fn is_negligible_beside(memory_limit: u64) -> bool {
    peak_memory(getpid()).is_some_and(|peak| peak <= memory_limit / 20)
}

/// A word that stays shared with children, even with those that get a copy of all else.
fn shared_word() -> io::Result<&'static AtomicI32> {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
    // SAFETY: a new mapping is zeroed and aligned, and this one is never unmapped.
    unsafe {
        match libc::mmap(ptr::null_mut(), size_of::<AtomicI32>(), access, kind, -1, 0) {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            word => Ok(AtomicI32::from_ptr(word.cast())),
        }
    }
}

/// The child's first and only function.
extern "C" fn enter(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passed its `Start`, whose arrays are null-terminated and point at live
    // strings. Only system calls follow: nothing allocates, locks or unwinds.
    unsafe {
        let start = &mut *start.cast::<Start>();
        let ready = libc::setpgid(0, 0) == 0
            && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0
            && (0..)
                .zip(start.streams)
                .all(|(number, stream)| libc::dup2(stream, number) == number)
            && start
                .ruleset
                .is_none_or(|fd| libc::syscall(libc::SYS_landlock_restrict_self, fd, 0) == 0);
        if ready {
            signals::unblock();
            libc::execve(start.arguments[0], start.arguments.as_ptr(), start.environment.as_ptr());
        }
        start.failure.store(*libc::__errno_location(), Relaxed);
        libc::_exit(127)
    }
}

fn c_strings(texts: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    Ok(texts.map(CString::new).collect::<Result<_, _>>()?)
}

fn pointers<'a>(texts: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    texts.into_iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect()
}

//! The process whose memory a program borrows between `clone` and `execve`.
//!
//! Borrowing is quicker than copying, but the kernel counts the borrowed memory into the program's
//! peak. A spawner is a copy of the helper that runs only a few lines, so that it holds
//! about as little as any program does. It shares the helper's descriptors, and the programs that
//! it starts are the helper's children.

use std::ffi::{c_char, c_int};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use rustix::event::{PollFd, PollFlags, epoll, poll};
use rustix::process::Pid;

use super::spawner_code::{self as code, Reply, Service};
use crate::sys::os::child::Child;

/// Of `u128`, for the alignment that a stack needs. Only the pages in use take memory.
const STACK: usize = 256 * 1024 / size_of::<u128>();

/// What a program needs between `clone` and `execve`. The arrays end in a null pointer.
pub struct Start {
    pub arguments: Vec<*const c_char>,
    pub environment: Vec<*const c_char>,
    pub ruleset: Option<RawFd>,
}

/// How far the latest program has come. The helper and all its copies share this.
struct Progress {
    is_borrowing: AtomicI32,
    failure: AtomicI32,
}

fn progress() -> io::Result<&'static Progress> {
    static SHARED: OnceLock<&Progress> = OnceLock::new();
    if let Some(shared) = SHARED.get() {
        return Ok(shared);
    }
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
    // SAFETY: a new mapping is zeroed and aligned, and this one is never unmapped.
    unsafe {
        match libc::mmap(ptr::null_mut(), size_of::<Progress>(), access, kind, -1, 0) {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            page => Ok(SHARED.get_or_init(|| &*page.cast())),
        }
    }
}

pub struct Spawner {
    id: Pid,
    exit: OwnedFd,
    requests: (PipeReader, PipeWriter),
    replies: (PipeReader, PipeWriter),
    /// An epoll set, readable once the spawner or its latest program has ended.
    endings: OwnedFd,
    /// Whether it has started all that it was asked to.
    pub is_sound: bool,
}

impl Spawner {
    /// Its programs get the limits that the helper has now.
    ///
    /// # Safety
    /// The pointers of `start` lead to live strings, and this process has one thread.
    pub unsafe fn new(start: &Start) -> io::Result<Self> {
        code::set_apart();
        let (requests, replies) = (io::pipe()?, io::pipe()?);
        let endings = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        let mut stacks = [vec![0_u128; STACK], vec![0; STACK]];
        let [own_top, stack_top] = stacks.each_mut().map(|it| it.as_mut_ptr_range().end.cast());
        let progress = progress()?;
        let mut service = Service {
            arguments: start.arguments.as_ptr(),
            environment: start.environment.as_ptr(),
            ruleset: start.ruleset.unwrap_or(-1),
            // SAFETY: the set is a plain bit mask, which is empty with no bit set.
            no_signals: unsafe { std::mem::zeroed() },
            helper: rustix::process::getpid().as_raw_pid(),
            requests: requests.0.as_raw_fd(),
            replies: replies.1.as_raw_fd(),
            endings: endings.as_raw_fd(),
            stack_top,
            streams: [0; 3],
            is_borrowing: progress.is_borrowing.as_ptr(),
            failure: progress.failure.as_ptr(),
        };
        // It asks for no SIGCHLD, and so `wait` for any child passes it over.
        // SAFETY: without CLONE_VM it has its own copy of all that `service` refers to.
        let reply = unsafe { code::clone(code::serve, own_top, libc::CLONE_FILES, &mut service) };
        let (id, exit) = adopt(reply)?;
        let spawner = Self { id, exit, requests, replies, endings, is_sound: true };
        let data = epoll::EventData::new_u64(0);
        epoll::add(&spawner.endings, &spawner.exit, data, epoll::EventFlags::IN)?;
        Ok(spawner)
    }

    /// Does not wait, so that the helper is next woken when the program ends.
    pub fn spawn(&mut self, streams: [OwnedFd; 3]) -> io::Result<Child<'_>> {
        let (exit, started) = (self.endings.try_clone()?, Instant::now());
        let request = streams.map(|stream| stream.into_raw_fd().to_ne_bytes());
        self.is_sound = false;
        progress()?.is_borrowing.store(1, SeqCst);
        rustix::io::write(&self.requests.1, request.as_flattened())?;
        Ok(Child { id: Box::new(|| self.reply()), started, exit })
    }

    fn reply(&mut self) -> io::Result<Pid> {
        let ends = [self.replies.0.as_fd(), self.exit.as_fd()];
        let mut ends = ends.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        rustix::io::retry_on_intr(|| poll(&mut ends, None))?;
        if ends[0].revents().is_empty() {
            return Err(io::Error::other("the process that starts it was killed"));
        }
        let mut reply = [[0; size_of::<c_int>()]; 3];
        rustix::io::read(&self.replies.0, reply.as_flattened_mut())?;
        let ([id, pidfd, errno], progress) = (reply.map(c_int::from_ne_bytes), progress()?);
        // Only a run that is stopped at once has not come so far.
        while errno == 0 && progress.is_borrowing.load(SeqCst) != 0 {
            thread::sleep(Duration::from_micros(100));
        }
        // Closing its pidfd takes the program out of `endings`.
        let (id, _) = adopt([id, pidfd, errno.max(progress.failure.swap(0, SeqCst))])?;
        self.is_sound = true;
        Ok(id)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        end(self.id);
    }
}

fn adopt([id, pidfd, errno]: Reply) -> io::Result<(Pid, OwnedFd)> {
    // SAFETY: CLONE_PIDFD made this descriptor, and nothing else owns it.
    let exit = (pidfd >= 0).then(|| unsafe { OwnedFd::from_raw_fd(pidfd) });
    match (Pid::from_raw(id.max(0)), exit, errno) {
        (Some(id), Some(exit), 0) => Ok((id, exit)),
        (id, _, errno) => {
            id.into_iter().for_each(end);
            Err(match errno {
                0 => io::Error::other("the judge needs Linux 5.3 or later"),
                errno => io::Error::from_raw_os_error(errno),
            })
        }
    }
}

/// Kills and reaps a child that has not called `execve`.
fn end(child: Pid) {
    // SAFETY: neither call takes a pointer to anything, and the id is ours until it is reaped.
    unsafe {
        libc::kill(child.as_raw_pid(), libc::SIGKILL);
        libc::waitpid(child.as_raw_pid(), ptr::null_mut(), libc::__WALL);
    }
}

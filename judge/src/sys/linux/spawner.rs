//! The process whose memory a program borrows between `clone` and `execve`.
//!
//! Borrowing is quicker than copying, but the kernel counts the borrowed memory into the program's
//! peak. A spawner is a copy of the helper that runs only the few lines below, so that it holds
//! about as little as any program does. It shares the helper's descriptors, and the programs that
//! it starts are the helper's children.

use std::ffi::{c_char, c_int, c_void};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use rustix::event::{PollFd, PollFlags, epoll, poll};
use rustix::process::Pid;

use crate::sys::os::child::Child;
use crate::sys::os::signals;

/// Of `u128`, for the alignment that a stack needs. Only the pages in use take memory.
const STACK: usize = 256 * 1024 / size_of::<u128>();

/// What a program needs between `clone` and `execve`. The arrays end in a null pointer.
pub struct Start {
    pub arguments: Vec<*const c_char>,
    pub environment: Vec<*const c_char>,
    pub ruleset: Option<RawFd>,
}

/// The state of the spawner's process.
struct Service<'a> {
    start: &'a Start,
    helper: libc::pid_t,
    requests: RawFd,
    replies: RawFd,
    endings: RawFd,
    stack_top: *mut c_void,
    streams: [RawFd; 3],
    progress: &'static Progress,
}

/// How far the latest program has come. The helper and all its copies share this.
struct Progress {
    /// The kernel clears it when the program gives the spawner's memory back.
    is_borrowing: AtomicI32,
    /// The `errno` of a program that could not start.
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

/// A process's id or -1, its pidfd, and the `errno` of what went wrong or 0.
type Reply = [c_int; 3];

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
        let (requests, replies) = (io::pipe()?, io::pipe()?);
        let endings = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        let mut stacks = [vec![0_u128; STACK], vec![0; STACK]];
        let [own_top, stack_top] = stacks.each_mut().map(|it| it.as_mut_ptr_range().end.cast());
        let mut service = Service {
            start,
            helper: rustix::process::getpid().as_raw_pid(),
            requests: requests.0.as_raw_fd(),
            replies: replies.1.as_raw_fd(),
            endings: endings.as_raw_fd(),
            stack_top,
            streams: [0; 3],
            progress: progress()?,
        };
        // It asks for no SIGCHLD, and so `wait` for any child passes it over.
        // SAFETY: without CLONE_VM it has its own copy of all that `service` refers to.
        let reply = unsafe { clone(serve, own_top, libc::CLONE_FILES, &mut service) };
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

/// # Safety
/// The new process may use `stack_top` and `service` for as long as it runs `function`.
unsafe fn clone(
    function: extern "C" fn(*mut c_void) -> c_int,
    stack_top: *mut c_void,
    flags: c_int,
    service: *mut Service<'_>,
) -> Reply {
    let (mut pidfd, flags) = (-1, flags | libc::CLONE_PIDFD);
    // SAFETY: the caller vouches for the pointers. All signals are blocked and have no handlers.
    unsafe {
        let (no_tls, cleared) = (ptr::null::<c_void>(), (*service).progress.is_borrowing.as_ptr());
        let id = libc::clone(
            function,
            stack_top,
            flags,
            service.cast(),
            &raw mut pidfd,
            no_tls,
            cleared,
        );
        [id, pidfd, if id < 0 { *libc::__errno_location() } else { 0 }]
    }
}

/// The spawner's first and only function.
extern "C" fn serve(service: *mut c_void) -> c_int {
    const FLAGS: c_int = libc::CLONE_VM | libc::CLONE_PARENT | libc::CLONE_CHILD_CLEARTID;
    const SIZE: usize = size_of::<Reply>();
    let service = service.cast::<Service<'_>>();
    // SAFETY: `Spawner::new` passed its `Service`, and both messages are three integers.
    // The next request comes only after the child is done with the service and the stack.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        let (requests, streams) = ((*service).requests, (&raw mut (*service).streams).cast());
        let mut is_heard = libc::getppid() == (*service).helper;
        while is_heard && libc::read(requests, streams, SIZE) == SIZE as isize {
            let reply = clone(enter, (*service).stack_top, FLAGS, service);
            for stream in (*service).streams {
                libc::close(stream);
            }
            let mut event = libc::epoll_event { events: libc::EPOLLIN as u32, u64: 0 };
            // The reply comes last, because the helper closes the pidfd when it has read it.
            let added =
                libc::epoll_ctl((*service).endings, libc::EPOLL_CTL_ADD, reply[1], &mut event);
            is_heard =
                libc::write((*service).replies, reply.as_ptr().cast(), SIZE) > 0 && added == 0;
        }
        libc::_exit(1)
    }
}

/// The child's first and only function.
extern "C" fn enter(service: *mut c_void) -> c_int {
    // SAFETY: `serve` passed its `Service`, whose arrays are null-terminated and point at live
    // strings. Only system calls follow: nothing allocates, locks or unwinds.
    unsafe {
        let Service { start, streams, progress, .. } = &*service.cast::<Service<'_>>();
        let ready = libc::setpgid(0, 0) == 0
            && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0
            && libc::dup2(streams[0], 0) == 0
            && libc::dup2(streams[1], 1) == 1
            && libc::dup2(streams[2], 2) == 2
            && (start.ruleset)
                .is_none_or(|fd| libc::syscall(libc::SYS_landlock_restrict_self, fd, 0) == 0);
        if ready {
            signals::unblock();
            libc::execve(start.arguments[0], start.arguments.as_ptr(), start.environment.as_ptr());
        }
        progress.failure.store(*libc::__errno_location(), SeqCst);
        libc::_exit(127)
    }
}

//! All the code that a spawner runs, and that its programs run until `execve`.
//!
//! It calls nothing but the C library, even in a debug build. Any other function of the judge would
//! add the megabytes of code around it to the peak of each program.

use std::ffi::{c_char, c_int, c_void};
use std::os::fd::RawFd;
use std::ptr;

/// The state of a spawner. Its arrays end in a null pointer.
pub struct Service {
    pub arguments: *const *const c_char,
    pub environment: *const *const c_char,
    /// Landlock's rules, or -1.
    pub ruleset: RawFd,
    pub no_signals: libc::sigset_t,
    pub helper: libc::pid_t,
    /// Each request is a program's three streams, which the spawner closes.
    pub requests: RawFd,
    pub replies: RawFd,
    /// The epoll set that gets each program's pidfd.
    pub endings: RawFd,
    pub stack_top: *mut c_void,
    pub streams: [RawFd; 3],
    /// The kernel clears this shared word when a program gives the spawner's memory back.
    pub is_borrowing: *mut c_int,
    /// A program that cannot start leaves its `errno` in this one.
    pub failure: *mut c_int,
}

/// A process's id or -1, its pidfd, and the `errno` of what went wrong or 0.
pub type Reply = [c_int; 3];

/// The kernel maps a file's pages in large batches, but never past the end of a mapping. Any advice
/// makes a mapping of its own.
pub fn set_apart() {
    let page = rustix::param::page_size();
    for function in [clone as *mut c_void, serve as *mut c_void, enter as *mut c_void] {
        let start = function.map_addr(|address| address / page * page);
        // SAFETY: this advice changes no contents.
        unsafe { libc::madvise(start, 2 * page, libc::MADV_RANDOM) };
    }
}

/// # Safety
/// The new process may use `stack_top` and `service` for as long as it runs `function`.
#[inline(never)]
pub unsafe fn clone(
    function: extern "C" fn(*mut c_void) -> c_int,
    stack_top: *mut c_void,
    flags: c_int,
    service: *mut Service,
) -> Reply {
    let (mut pidfd, flags, no_tls) = (-1, flags | libc::CLONE_PIDFD, ptr::null::<c_void>());
    // SAFETY: the caller vouches for the pointers. All signals are blocked and have no handlers.
    unsafe {
        let (argument, cleared) = (service.cast(), (*service).is_borrowing);
        let id = libc::clone(function, stack_top, flags, argument, &raw mut pidfd, no_tls, cleared);
        [id, pidfd, if id < 0 { *libc::__errno_location() } else { 0 }]
    }
}

/// The spawner's first and only function.
pub extern "C" fn serve(service: *mut c_void) -> c_int {
    const FLAGS: c_int = libc::CLONE_VM | libc::CLONE_PARENT | libc::CLONE_CHILD_CLEARTID;
    const SIZE: usize = size_of::<Reply>();
    let service = service.cast::<Service>();
    // SAFETY: `Spawner::new` passed its `Service`, and both messages are three integers. The next
    // request comes only after the child is done with the service and the stack.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        let Service { helper, requests, replies, endings, stack_top, .. } = *service;
        let streams = &raw mut (*service).streams;
        let mut goes_on = libc::getppid() == helper;
        while goes_on && libc::read(requests, streams.cast(), SIZE) == SIZE as isize {
            let reply = clone(enter, stack_top, FLAGS, service);
            libc::close((*streams)[0]);
            libc::close((*streams)[1]);
            libc::close((*streams)[2]);
            let mut event = libc::epoll_event { events: libc::EPOLLIN as u32, u64: 0 };
            let added = libc::epoll_ctl(endings, libc::EPOLL_CTL_ADD, reply[1], &mut event);
            // The reply comes last, because the helper closes the pidfd when it has read it.
            goes_on = libc::write(replies, (&raw const reply).cast(), SIZE) > 0 && added == 0;
        }
        libc::_exit(1)
    }
}

/// The child's first and only function.
extern "C" fn enter(service: *mut c_void) -> c_int {
    // SAFETY: `serve` passed its `Service`, whose arrays are null-terminated and point at live
    // strings. Only system calls follow: nothing allocates, locks or unwinds.
    unsafe {
        let Service { arguments, environment, ruleset, no_signals, streams, failure, .. } =
            *service.cast::<Service>();
        if libc::setpgid(0, 0) == 0
            && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0
            && libc::dup2(streams[0], 0) == 0
            && libc::dup2(streams[1], 1) == 1
            && libc::dup2(streams[2], 2) == 2
            && (ruleset < 0 || libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) == 0)
            && libc::sigprocmask(libc::SIG_SETMASK, &no_signals, ptr::null_mut()) == 0
        {
            libc::execve(*arguments, arguments, environment);
        }
        *failure = *libc::__errno_location();
        libc::_exit(127)
    }
}

//! Keeps signals from the helper, and says in words which one ended a program.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;
use std::{array, mem, ptr};

use crate::model::{Crash, Ending};

pub fn ending_of(status: ExitStatus) -> Ending {
    status.signal().map_or(Ending::Exited(status.code().unwrap_or(0)), ending)
}

pub fn ending(signal: i32) -> Ending {
    static OTHERS: LazyLock<[String; 128]> =
        LazyLock::new(|| array::from_fn(|number| format!("ended by signal {number}")));
    let description = match signal {
        libc::SIGSEGV => "segmentation fault (SIGSEGV)",
        libc::SIGABRT => "aborted (SIGABRT)",
        libc::SIGFPE => "arithmetic error such as division by zero (SIGFPE)",
        libc::SIGILL => "illegal instruction (SIGILL)",
        libc::SIGBUS => "bus error (SIGBUS)",
        libc::SIGTRAP => "hit a trap (SIGTRAP)",
        libc::SIGPIPE => "wrote to a closed pipe (SIGPIPE)",
        libc::SIGKILL => "killed (SIGKILL)",
        libc::SIGTERM => "terminated (SIGTERM)",
        libc::SIGXFSZ => "wrote too much",
        _ => &OTHERS[signal as usize % OTHERS.len()],
    };
    let memory_fault = matches!(signal, libc::SIGSEGV | libc::SIGBUS);
    Ending::Crashed(Crash { description, memory_fault, exit_code: 128 + signal })
}

/// Leaves every signal blocked and with its default action. The helper then ends only with the
/// judge, and a child that unblocks them starts afresh, whatever the judge inherited.
pub fn block() {
    // SAFETY: the set is a plain bit mask that is filled before use, and nothing in the helper
    // relies on a handler. The kernel refuses the numbers that cannot be reset.
    unsafe {
        let mut all = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        (1..32).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
    }
}

pub fn prepare() {
    // SAFETY: the default action needs no handler, and a handler that does nothing is safe.
    unsafe {
        // While it is ignored, waiting for one child waits for all.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        // A write past `ulimit -f` then fails with an error, instead of ending the judge.
        _ = signal_hook::low_level::register(libc::SIGXFSZ, || ());
    }
}

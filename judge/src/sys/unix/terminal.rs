//! The user's terminal.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
pub use signal_hook::low_level::exit as exit_now;

/// In columns. `None` if stdout is no terminal.
pub fn width() -> Option<usize> {
    let size = rustix::termios::tcgetwinsize(rustix::stdio::stdout()).ok()?;
    (size.ws_col > 0).then_some(size.ws_col.into())
}

/// Whether stdin is a pipe that holds something, or a file that nobody has begun to read.
pub fn has_unread_input() -> bool {
    let stdin = rustix::stdio::stdin();
    !rustix::termios::isatty(stdin)
        && !rustix::fs::tell(stdin).is_ok_and(|position| position > 0)
        && rustix::io::ioctl_fionread(stdin).is_ok_and(|bytes| bytes > 0)
}

/// Whether stdout is a pipe or a terminal whose other end is gone.
pub fn has_lost_reader() -> bool {
    let mut stdout = [PollFd::from_borrowed_fd(rustix::stdio::stdout(), PollFlags::OUT)];
    _ = poll(&mut stdout, Some(&Timespec::default()));
    stdout[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// `handler` may only use atomics and [`exit_now`].
pub fn on_interrupt(handler: fn()) -> io::Result<()> {
    // SAFETY: the handler keeps to calls that are safe in a signal handler.
    unsafe { signal_hook::low_level::register(libc::SIGINT, handler) }.map(drop)
}

/// Every terminal obeys escape sequences.
pub fn enable_colours() -> bool {
    true
}

/// Every terminal has lines and spinners in its font.
pub fn has_symbols() -> bool {
    true
}

pub fn quote(word: &str) -> String {
    // Only a NUL cannot be quoted, and no argument or file name has one.
    shlex::try_quote(word).unwrap_or_default().into()
}

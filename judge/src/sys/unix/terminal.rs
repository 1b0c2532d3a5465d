//! The user's terminal.

use std::io;
use std::sync::Arc;

/// In columns. `None` if stdout is no terminal.
pub fn width() -> Option<usize> {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
    (size.ws_col > 0).then_some(size.ws_col.into())
}

/// Makes Ctrl-C end the judge at once. There is nothing to unwind: runners clean up when the judge
/// is gone, and results are written as they come.
pub fn exit_on_interrupt(code: i32) -> io::Result<()> {
    signal_hook::flag::register_conditional_shutdown(libc::SIGINT, code, Arc::new(true.into()))
        .map(drop)
}

//! The user's terminal, and what Ctrl-C does.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicU32};

pub use super::os::terminal::{
    enable_colours, has_lost_reader, has_symbols, has_unread_input, width,
};
use super::os::terminal::{exit_now, on_interrupt};

/// The number of holds times [`HOLD`], plus [`PENDING`] once Ctrl-C was pressed.
static STATE: AtomicU32 = AtomicU32::new(0);
const PENDING: u32 = 1;
const HOLD: u32 = 2;
static EXIT_CODE: AtomicI32 = AtomicI32::new(0);

/// Makes Ctrl-C end the judge at once. There is nothing to unwind: runners clean up when the judge
/// is gone, and results are written as they come.
pub fn exit_on_interrupt(code: i32) -> io::Result<()> {
    EXIT_CODE.store(code, SeqCst);
    on_interrupt(|| exit_if_due(STATE.fetch_or(PENDING, SeqCst) | PENDING))
}

/// Ctrl-C waits until the last of these is dropped.
pub struct Hold(());

pub fn hold_interrupts() -> Hold {
    exit_if_due(STATE.fetch_add(HOLD, SeqCst));
    Hold(())
}

impl Hold {
    /// Forgets a Ctrl-C that was meant for another program.
    pub(super) fn discard(self) {
        STATE.fetch_and(!PENDING, SeqCst);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        exit_if_due(STATE.fetch_sub(HOLD, SeqCst) - HOLD);
    }
}

fn exit_if_due(state: u32) {
    if state == PENDING {
        exit_now(EXIT_CODE.load(SeqCst));
    }
}

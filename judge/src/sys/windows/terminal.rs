//! The user's console.

use std::io;
pub use std::process::exit as exit_now;
use std::ptr::null_mut;
use std::sync::OnceLock;

use windows_sys::Win32::Storage::FileSystem::GetFileSizeEx;
use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, CTRL_BREAK_EVENT, CTRL_C_EVENT, ENABLE_PROCESSED_OUTPUT,
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetConsoleScreenBufferInfo,
    STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetConsoleCtrlHandler, SetConsoleMode,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;

use super::call::{check, stream};

/// In columns. `None` if stdout is no console.
pub fn width() -> Option<usize> {
    let mut screen = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the pointer is to a live value of the type that the call fills in.
    check(unsafe { GetConsoleScreenBufferInfo(stream(STD_OUTPUT_HANDLE), &mut screen) }).ok()?;
    usize::try_from(screen.srWindow.Right - screen.srWindow.Left + 1).ok()
}

/// Whether stdin is a pipe that holds something, or a file that does.
pub fn has_unread_input() -> bool {
    let (stdin, mut waiting, mut size) = (stream(STD_INPUT_HANDLE), 0, 0);
    // SAFETY: the pointers are to live integers, or null where that is allowed. Each call fails on
    // the other kind of handle, and leaves its integer alone.
    unsafe {
        PeekNamedPipe(stdin, null_mut(), 0, null_mut(), &mut waiting, null_mut());
        GetFileSizeEx(stdin, &mut size);
    }
    waiting > 0 || size > 0
}

/// Never known here: the writing end of a pipe cannot be peeked at.
pub fn has_lost_reader() -> bool {
    false
}

/// Asks the console to obey escape sequences, which the old one does not by itself. False if it
/// would print them.
pub fn enable_colours() -> bool {
    let wanted = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(stream).into_iter().all(|stream| {
        let mut mode = 0;
        // SAFETY: the pointer is to a live integer. The first call fails on what is no console.
        unsafe {
            GetConsoleMode(stream, &mut mode) == 0 || SetConsoleMode(stream, mode | wanted) != 0
        }
    })
}

/// The old console's fonts lack the characters of lines and spinners. Newer terminals name themselves.
pub fn has_symbols() -> bool {
    ["WT_SESSION", "TERM_PROGRAM"].iter().any(|name| std::env::var_os(name).is_some())
}

/// Double quotes suit both PowerShell and cmd. PowerShell, the usual shell, gets single ones for
/// the few words that it would change inside double ones.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"_-./\:+".contains(c);
    // PowerShell cuts `-a.b` in two.
    let is_cut = word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !is_cut {
        word.into()
    } else if word.contains(['$', '`', '“', '”', '„']) {
        let doubled = |c| if "'‘’‚‛".contains(c) { vec![c, c] } else { vec![c] };
        format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
    } else {
        // One backslash would escape the closing quote.
        let last = &word[word.trim_end_matches('\\').len()..];
        format!("\"{}{last}\"", word.replace('"', "\"\""))
    }
}

/// Windows calls `handler` on a thread of its own.
pub fn on_interrupt(handler: fn()) -> io::Result<()> {
    static HANDLER: OnceLock<fn()> = OnceLock::new();
    extern "system" fn handle(event: u32) -> i32 {
        let handler = HANDLER.get().filter(|_| matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT));
        handler.inspect(|handler| handler()).is_some().into()
    }
    HANDLER.get_or_init(|| handler);
    // SAFETY: `handle` has the signature of a handler, and lives as long as the process.
    check(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
}

//! A second judge, which may outlive this one.

use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::{env, io};

use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
};

/// Starts it on a hidden console of its own, and does not wait for it.
pub fn start(arguments: &[&str]) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments).creation_flags(CREATE_NO_WINDOW);
    // A working folder cannot be removed or renamed.
    command.current_dir(env::temp_dir());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}

/// Lets all other work go before this process and those that it starts.
pub fn lower_priority() {
    // SAFETY: the handle stands for this process, and is always valid.
    unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) };
}

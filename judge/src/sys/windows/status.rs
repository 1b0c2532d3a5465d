//! What an exit code means. A crash leaves its NTSTATUS there.

use std::io;
use std::process::Command;

use anyhow::{Result, bail};
use windows_sys::Win32::Foundation as nt;

use crate::model::{Crash, Ending};

/// The old C runtime's `abort` exits with 3, as any program may. These tell the two apart.
const ABORT_MESSAGES: [&str; 3] =
    ["terminate called", "Assertion failed", "requested the Runtime to terminate it"];

pub fn ending(code: i32, stderr: &str) -> Ending {
    let description = match code {
        nt::STATUS_ACCESS_VIOLATION | nt::STATUS_IN_PAGE_ERROR => "access violation",
        nt::STATUS_STACK_OVERFLOW => "stack overflow",
        nt::STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
        nt::STATUS_INTEGER_OVERFLOW => "overflow in a division",
        nt::STATUS_FLOAT_DENORMAL_OPERAND..=nt::STATUS_FLOAT_UNDERFLOW => "floating-point error",
        nt::STATUS_ILLEGAL_INSTRUCTION | nt::STATUS_PRIVILEGED_INSTRUCTION => {
            "illegal instruction, which in a debug build marks an overflow or a bad index"
        }
        nt::STATUS_BREAKPOINT => "hit a trap",
        nt::STATUS_HEAP_CORRUPTION => "corrupted the heap, as a write out of bounds does",
        // Whatever its name, this is the status of every "fail fast", and `abort` is one.
        nt::STATUS_STACK_BUFFER_OVERRUN | nt::STATUS_FATAL_APP_EXIT => "aborted",
        3 if ABORT_MESSAGES.iter().any(|message| stderr.contains(message)) => "aborted",
        nt::STATUS_CONTROL_C_EXIT => "was interrupted",
        _ => return Ending::Exited(code),
    };
    let memory_fault = matches!(code, nt::STATUS_ACCESS_VIOLATION | nt::STATUS_STACK_OVERFLOW);
    Ending::Crashed(Crash { description, memory_fault, exit_code: code })
}

/// Fails on a code that is none of the program's doing.
pub fn check(code: i32) -> Result<()> {
    match code {
        nt::STATUS_DLL_NOT_FOUND
        | nt::STATUS_ENTRYPOINT_NOT_FOUND
        | nt::STATUS_INVALID_IMAGE_FORMAT => {
            bail!("a DLL that it needs is missing, or another version comes first on PATH")
        }
        nt::STATUS_CONTROL_C_EXIT => bail!("it was interrupted from the console"),
        _ => Ok(()),
    }
}

/// The size of the stack is in the executable.
pub fn run_with_stack(mut command: Command, _stack: u64) -> io::Result<Ending> {
    Ok(ending(command.status()?.code().unwrap_or(1), ""))
}

//! The system's list of processes: the only place that tells why a thread is not running.

use std::ptr;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::accounting::Process;

pub fn processes(wanted: &[u32]) -> Vec<Process> {
    let Some(list) = list() else { return Vec::new() };
    let (mut found, mut next) = (Vec::new(), list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>());
    loop {
        // SAFETY: the list is a chain of such entries. Wine does not align them.
        let process = unsafe { next.read_unaligned() };
        let id = process.UniqueProcessId as u32;
        if wanted.contains(&id) {
            // The times are not documented, and are used only where a job has none.
            let (fields, _) = process.Reserved1.as_chunks();
            let times = [fields[4], fields[5]].map(i64::from_ne_bytes);
            let first = next.wrapping_add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            // SAFETY: the entry of a process is followed by one for each of its threads.
            let thread = |index| unsafe { first.add(index).read_unaligned() };
            let threads = (0..process.NumberOfThreads as usize).map(thread);
            let threads = threads.map(|it| (it.ThreadState, it.WaitReason)).collect();
            found.push(Process { id, times, threads });
        }
        match process.NextEntryOffset {
            0 => return found,
            offset => next = next.wrapping_byte_add(offset as usize),
        }
    }
}

/// Of `u64`, for the alignment of its entries.
fn list() -> Option<Vec<u64>> {
    let mut size = 1u32 << 19;
    loop {
        let mut list = vec![0u64; size as usize / size_of::<u64>()];
        // SAFETY: the buffer has `size` bytes, and the last pointer may be null.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                list.as_mut_ptr().cast(),
                size,
                ptr::null_mut(),
            )
        };
        match status {
            STATUS_INFO_LENGTH_MISMATCH => size = size.checked_mul(2)?,
            status => return (status >= 0).then_some(list),
        }
    }
}

//! A program and all that it starts, as one job object.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, WAIT_TIMEOUT};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, GetExitCodeProcess, OpenProcess,
    PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, WaitForSingleObject,
};

use super::accounting::{Counters, Process};
use super::call::{check, own};
use super::listing;
use crate::sys::terminal::hold_interrupts;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library does not give out the first thread, which `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// How long killed processes may take to go. One that is stuck in a driver never does.
const TIME_TO_END: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Job {
    job: OwnedHandle,
    main: OwnedHandle,
    /// Every process that was seen in it, by id. A handle keeps the counters of one that has ended.
    seen: Mutex<HashMap<u32, OwnedHandle>>,
    pub started: Instant,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; 1024],
}

impl Job {
    pub fn start(mut command: Command) -> io::Result<Self> {
        // SAFETY: null pointers ask for a job with no name, which no program inherits.
        let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the pointer and the size are those of the structure that this class takes.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;

        // SAFETY: the call takes nothing. It fails in a process without a console.
        let has_console = unsafe { GetConsoleCP() } != 0;
        // A console of its own would cost each run a process. In a new group, Ctrl-C misses it.
        let console = if has_console { CREATE_NEW_PROCESS_GROUP } else { CREATE_NO_WINDOW };
        // Until it has joined the job, nothing would end it with the judge.
        let _hold = hold_interrupts();
        let mut child = command.creation_flags(CREATE_SUSPENDED | console).spawn()?;
        // An antivirus scans the executable while the process is created, so the clock starts here.
        let started = Instant::now();
        let process = child.as_raw_handle();
        // SAFETY: both handles are open, and have all rights.
        let resumed = unsafe {
            check(AssignProcessToJobObject(job.as_raw_handle(), process)).and_then(|()| {
                match NtResumeProcess(process) {
                    0.. => Ok(()),
                    status => Err(io::Error::other(format!("it cannot be resumed: {status:#X}"))),
                }
            })
        };
        resumed.inspect_err(|_| _ = child.kill())?;
        let (id, main) = (child.id(), OwnedHandle::from(child));
        Ok(Self { seen: Mutex::new([(id, main.try_clone()?)].into()), job, main, started })
    }

    /// The exit code of the first process, if it ends within `time`.
    pub fn wait(&self, time: Duration) -> Option<i32> {
        has_ended(&self.main, time).then(|| {
            let mut code = 1;
            // SAFETY: the handle is open, and the pointer is to a live integer.
            unsafe { GetExitCodeProcess(self.main.as_raw_handle(), &mut code) };
            code as i32
        })
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// Kills what is left, and waits for it: until then, its files cannot be removed.
    pub fn finish(&self) {
        let deadline = Instant::now() + TIME_TO_END;
        self.each_process(|_| ());
        self.kill();
        // The job's count of active processes may not fall while these handles are open.
        self.each_process(|it| has_ended(it, deadline.saturating_duration_since(Instant::now())));
    }

    fn totals(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: the structure is the one of this class.
        unsafe { self.query(JobObjectBasicAccountingInformation, Default::default()) }
    }

    fn members(&self) -> Vec<u32> {
        let empty = Members { assigned: 0, listed: 0, ids: [0; _] };
        // SAFETY: the structure is the one of this class. A longer list is cut short.
        let members = unsafe { self.query(JobObjectBasicProcessIdList, empty) };
        members.ids.iter().take(members.listed as usize).map(|&id| id as u32).collect()
    }

    /// # Safety
    /// `T` must be the structure that `class` fills in.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut value: T) -> T {
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the pointer and the size are those of a live `T`.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut value).cast(), size, ptr::null_mut())
        };
        value
    }

    /// Looks for new processes, and then visits all that were ever seen.
    fn each_process<T>(&self, visit: impl FnMut(&OwnedHandle) -> T) -> Vec<T> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        for id in self.members() {
            if !seen.contains_key(&id) {
                seen.extend(self.open(id).map(|process| (id, process)));
            }
        }
        seen.values().map(visit).collect()
    }

    fn open(&self, id: u32) -> Option<OwnedHandle> {
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        let mut is_ours = 0;
        // SAFETY: the new handle is ours alone, and the pointer is to a live integer.
        unsafe {
            let process = own(OpenProcess(rights, 0, id)).ok()?;
            // The id may have passed to another process since it was listed.
            IsProcessInJob(process.as_raw_handle(), self.job.as_raw_handle(), &mut is_ours);
            (is_ours != 0).then_some(process)
        }
    }
}

impl Counters for Job {
    fn times(&self) -> Option<[i64; 2]> {
        let totals = self.totals();
        // No process starts without a page fault.
        (totals.TotalPageFaultCount > 0).then_some([totals.TotalUserTime, totals.TotalKernelTime])
    }

    fn has_done_io(&self) -> bool {
        let empty = JOBOBJECT_BASIC_AND_IO_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure is the one of this class.
        let io = unsafe { self.query(JobObjectBasicAndIoAccountingInformation, empty) }.IoInfo;
        self.times().is_none() || io.ReadOperationCount + io.WriteOperationCount > 0
    }

    fn memory(&self) -> Vec<[usize; 2]> {
        self.each_process(|process| {
            let mut memory = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&memory) as u32;
            // SAFETY: the handle is open, and the pointer and the size are those of `memory`.
            unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut memory, size) };
            let now = if has_ended(process, Duration::ZERO) { 0 } else { memory.WorkingSetSize };
            [now, memory.PeakWorkingSetSize]
        })
    }

    fn processes(&self) -> Vec<Process> {
        listing::processes(&self.members())
    }
}

fn has_ended(process: &OwnedHandle, within: Duration) -> bool {
    let milliseconds = within.as_micros().div_ceil(1000) as u32;
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), milliseconds) != WAIT_TIMEOUT }
}

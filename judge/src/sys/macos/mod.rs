//! Any Unix, macOS above all: the standard library starts programs, and `ps` samples them.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::Result;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::RecvFlags;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, waitid};

use super::Plan;
use super::os::child::Child;
pub use super::os::child::close_listed_files as close_inherited_files;
use super::sample::{Activity, Sample};

pub const TICK: Duration = Duration::from_millis(40);
pub const PRELOADS: bool = false;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();
pub const FULL_ISOLATION: &str = "";

pub fn limit_gaps() -> Vec<&'static str> {
    vec![
        "a child that leaves its process group and its parent is neither counted nor killed",
        "the stack is 512 MB for C, C++ and Rust whatever the limit, and up to 64 MB for the rest",
    ]
}

pub fn isolation_gaps() -> Vec<&'static str> {
    vec!["only Linux can keep programs from your files, your processes and the network"]
}

pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn memory_file() -> Option<File> {
    None
}

pub struct Launcher(Plan);

impl Launcher {
    pub fn new(plan: &Plan) -> Result<Self> {
        Ok(Self(plan.clone()))
    }

    pub fn spawn(&mut self, arguments: &[String], streams: [OwnedFd; 3]) -> io::Result<Child<'_>> {
        streams.iter().try_for_each(|stream| fcntl_setfd(stream, FdFlags::CLOEXEC))?;
        let [stdin, stdout, stderr] = streams;
        let mut command = Command::new(&self.0.command[0]);
        command.args(&self.0.command[1..]).args(arguments).env_clear().envs(&self.0.environment);
        command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
        // SAFETY: the closure makes only async-signal-safe calls, which undo the helper's mask.
        unsafe {
            command.pre_exec(|| {
                let mut none = std::mem::zeroed();
                libc::sigemptyset(&mut none);
                libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
                Ok(())
            })
        };
        let (exit, notice) = io::pipe()?;
        let started = Instant::now();
        let id = Pid::from_child(&command.spawn()?);
        thread::spawn(move || {
            _ = waitid(WaitId::Pid(id), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            drop(notice);
        });
        Ok(Child { id: Box::new(move || Ok(id)), started, exit: exit.into() })
    }
}

pub fn sample(helper: Pid) -> Sample {
    let all = descendants(helper);
    Sample {
        processes: all.iter().map(|process| (process.id as u32, process.cpu)).collect(),
        memory: all.iter().map(|process| process.memory).sum(),
        busy: all.iter().any(|process| process.busy),
        ..Sample::default()
    }
}

pub fn activity(helper: Pid) -> Activity {
    let processes = descendants(helper);
    // With none, the program is about to start or has just ended.
    let busy = processes.is_empty() || processes.iter().any(|process| process.busy);
    if busy { Activity::Busy } else { Activity::Blocked }
}

pub fn kill_children() {
    for id in descendants(getpid()).iter().filter_map(|process| Pid::from_raw(process.id)) {
        _ = kill_process(id, Signal::KILL);
    }
}

#[derive(Clone, Copy)]
struct Process {
    id: i32,
    parent: i32,
    group: i32,
    cpu: Duration,
    memory: u64,
    busy: bool,
}

fn descendants(root: Pid) -> Vec<Process> {
    let mut all = list_processes().unwrap_or_default();
    // The helper's own `ps` is in its group, and a program never is.
    all.retain(|process| process.group != root.as_raw_pid());
    let (mut found, mut parents) = (Vec::new(), vec![root.as_raw_pid()]);
    while let Some(parent) = parents.pop() {
        for process in all.extract_if(.., |process| process.parent == parent) {
            parents.push(process.id);
            found.push(process);
        }
    }
    found
}

fn list_processes() -> io::Result<Vec<Process>> {
    let mut ps = Command::new("/bin/ps");
    ps.arg("-A")
        .args(["pid=", "ppid=", "pgid=", "stat=", "rss=", "time="].map(|it| ["-o", it]).concat());
    // Linux gives the state of the main thread alone, where macOS sums up all threads.
    let busy_threads = match cfg!(target_os = "linux") {
        true => {
            Command::new("/bin/ps").args(["-AL", "-o", "pid=", "-o", "state="]).output()?.stdout
        }
        false => Vec::new(),
    };
    let busy_threads = String::from_utf8_lossy(&busy_threads);
    let listing = ps.output()?.stdout;
    let parse = |line: &str| {
        let [id, parent, group, state, kib, time] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        // `[hh:]mm:ss[.cc]`
        let seconds =
            time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
        let has_busy_thread =
            || busy_threads.lines().any(|line| line.split_whitespace().eq([id, "R"]));
        Some(Process {
            id: id.parse().ok()?,
            parent: parent.parse().ok()?,
            group: group.parse().ok()?,
            cpu: Duration::try_from_secs_f64(seconds?).ok()?,
            memory: kib.parse::<u64>().ok()? * 1024,
            busy: state.starts_with(['R', 'D', 'U']) || (state.contains('l') && has_busy_thread()),
        })
    };
    Ok(String::from_utf8_lossy(&listing).lines().filter_map(parse).collect())
}

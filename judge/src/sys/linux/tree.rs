//! The processes below a helper, as `/proc` shows them. Any of them may vanish while we look.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::param::clock_ticks_per_second;
use rustix::process::{Pid, Signal, getpid, kill_process};

use crate::sys::sample::{Activity, Sample};

pub fn sample(helper: Pid) -> Sample {
    let processes = descendants(helper);
    let mut sample = Sample::default();
    for &id in &processes {
        let folder = folder(id);
        // User and system time, of the process and of the children that it has reaped.
        let times = stat(&folder).into_iter().skip(11).take(4);
        let ticks: u64 = times.flat_map(|field| field.parse::<u64>()).sum();
        sample.cpu += Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
        sample.processes.extend(own_time(id).map(|time| (id.as_raw_pid() as u32, time)));
        let status = read(&folder, "status");
        // Forked processes share pages. Their proportional sizes count each page once.
        let share = (processes.len() > 1).then(|| bytes(&read(&folder, "smaps_rollup"), "Pss:"));
        sample.memory += share.flatten().or_else(|| bytes(&status, "VmRSS:")).unwrap_or(0);
        sample.stack = sample.stack.max(bytes(&status, "VmStk:"));
        sample.busy = sample.busy || threads(id).any(|thread| is_busy(&thread));
    }
    sample
}

/// To the nanosecond: whole ticks would lose most of a short-lived child's time.
fn own_time(id: Pid) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: `timespec` is plain integers, and both pointers are to live locals.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let is_read = libc::clock_getcpuclockid(id.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

pub fn activity(helper: Pid) -> Activity {
    let of_thread = |thread: PathBuf| {
        if is_busy(&thread) {
            return Activity::Busy;
        }
        let call = read(&thread, "syscall");
        let mut fields = call.split(' ');
        match (fields.next().and_then(|number| number.parse().ok()), fields.next()) {
            (Some(libc::SYS_read | libc::SYS_readv), Some("0x0")) => Activity::Reading,
            (Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep), _) => Activity::Sleeping,
            _ => Activity::Blocked,
        }
    };
    // With no threads, the program is about to start or has just ended.
    descendants(helper).into_iter().flat_map(threads).map(of_thread).max().unwrap_or(Activity::Busy)
}

/// Only our own children: until we reap them, their ids cannot pass to other processes.
pub fn kill_children() {
    programs(getpid()).into_iter().for_each(|child| _ = kill_process(child, Signal::KILL));
}

/// A helper's children without its spawner, which alone has no exit signal.
fn programs(helper: Pid) -> Vec<Pid> {
    const EXIT_SIGNAL: usize = 35;
    let is_spawner = |id| stat(&folder(id)).get(EXIT_SIGNAL).is_some_and(|signal| signal == "0");
    children(helper).into_iter().filter(|&id| !is_spawner(id)).collect()
}

fn descendants(helper: Pid) -> Vec<Pid> {
    let (mut found, mut unvisited) = (Vec::new(), programs(helper));
    while let Some(id) = unvisited.pop() {
        found.push(id);
        unvisited.extend(children(id));
    }
    found
}

fn children(parent: Pid) -> Vec<Pid> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let parse = |id: &str| Pid::from_raw(id.parse().ok()?);
    if *LISTED {
        let lists: String = threads(parent).map(|thread| read(&thread, "children")).collect();
        return lists.split_whitespace().filter_map(parse).collect();
    }
    let everyone = fs::read_dir("/proc").into_iter().flatten().flatten();
    everyone
        .filter_map(|entry| parse(entry.file_name().to_str()?))
        .filter(|&id| stat(&folder(id)).get(1).and_then(|id| parse(id)) == Some(parent))
        .collect()
}

fn threads(id: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder(id).join("task")).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Waiting for the disk is no more idle than waiting for a core.
fn is_busy(thread: &Path) -> bool {
    stat(thread).first().is_some_and(|state| state == "R" || state == "D")
}

fn folder(id: Pid) -> PathBuf {
    format!("/proc/{}", id.as_raw_pid()).into()
}

fn read(folder: &Path, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
}

/// The fields of `stat` from the state on. The name before them may hold anything.
fn stat(folder: &Path) -> Vec<String> {
    let text = read(folder, "stat");
    let fields = text.rsplit_once(')').map_or("", |(_, fields)| fields);
    fields.split_whitespace().map(str::to_owned).collect()
}

/// The value of a line such as `VmRSS:   1900 kB`.
fn bytes(table: &str, key: &str) -> Option<u64> {
    let value = table.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

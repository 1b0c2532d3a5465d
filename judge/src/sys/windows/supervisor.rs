//! Starts runs, and watches each on a thread until the last of its processes is gone.

use std::env;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use windows_sys::Win32::Foundation::STATUS_STACK_OVERFLOW;

use super::accounting::{Account, Counters};
use super::job::Job;
use super::status;
use crate::model::{Ending, Execution, Stop};
use crate::sys::cancel::Cancellable;
use crate::sys::excerpt::Excerpt;
use crate::sys::meter::Meter;
use crate::sys::{Activity, Cancel, Plan};

/// Windows counts CPU time in steps of 15.6 ms, so a shorter tick could miss a busy program.
pub const TICK: Duration = Duration::from_millis(30);
pub const FULL_ISOLATION: &str = "";

/// A pipe ends with the job, unless the program has given a copy to a process outside it.
pub const LAST_OUTPUT: Duration = Duration::from_secs(5);

pub fn isolation_gaps() -> Vec<&'static str> {
    vec!["only Linux can keep programs from your files, your processes and the network"]
}

pub fn limit_gaps() -> Vec<&'static str> {
    let has_accounting = || {
        let mut command = Command::new(env::current_exe().ok()?);
        command.arg("--version").stdout(Stdio::null());
        let job = Job::start(command).ok()?;
        job.wait(LAST_OUTPUT).and(job.times())
    };
    let sampled = "this system keeps no account of a job, so time and memory are only sampled";
    let stack = "an interpreter keeps the stack that it was built with";
    has_accounting().map_or(vec![sampled, stack], |_| vec![stack])
}

#[derive(Debug)]
pub struct Supervisor {
    shared: Arc<Shared>,
    watcher: Option<JoinHandle<Result<Execution>>>,
}

#[derive(Debug)]
struct Shared {
    plan: Plan,
    scratch: PathBuf,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    cancelled: bool,
    /// The rest is of the latest run.
    job: Option<Arc<Job>>,
    stop: Option<Stop>,
    activity: Option<Activity>,
    ended: Option<Instant>,
}

impl Supervisor {
    pub fn new(plan: &Plan, scratch: &Path, cancel: &Cancel) -> Result<Self> {
        let mut plan = plan.clone();
        for name in ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"] {
            plan.environment.entry(name.into()).or_insert_with(|| scratch.display().to_string());
        }
        // MinGW's `g++` starts programs in other folders that need the DLLs beside it.
        let beside = Path::new(&plan.command[0]).with_file_name("");
        plan.environment
            .entry("PATH".into())
            .or_default()
            .insert_str(0, &format!("{};", beside.display()));
        let shared = Arc::new(Shared { plan, scratch: scratch.into(), state: Mutex::default() });
        cancel.register(&(shared.clone() as _));
        Ok(Self { shared, watcher: None })
    }

    pub fn start(
        &mut self,
        arguments: &[String],
        [stdin, stdout]: [&File; 2],
        output_limit: u64,
    ) -> Result<()> {
        let Shared { plan, scratch, .. } = &*self.shared;
        let (stderr, stderr_writer) = io::pipe()?;
        let mut command = Command::new(&plan.command[0]);
        command.args(&plan.command[1..]).args(arguments).env_clear().envs(&plan.environment);
        command.current_dir(plan.folder.as_ref().unwrap_or(scratch));
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr_writer);
        // A copy of a pipe would hide from its reader that the program has closed it.
        let measured = (!plan.interactive).then(|| stdout.try_clone()).transpose()?;

        let mut state = self.shared.state();
        ensure!(!state.cancelled, "the run was cancelled");
        let job = Arc::new(Job::start(command).with_context(|| self.shared.failure())?);
        *state = State { job: Some(job.clone()), ..State::default() };
        let (shared, caller) = (self.shared.clone(), thread::current());
        self.watcher = Some(thread::Builder::new().spawn(move || {
            let run = shared.watch(&job, stderr, measured, output_limit);
            shared.state().ended = Some(Instant::now());
            caller.unpark();
            run.with_context(|| shared.failure())
        })?);
        Ok(())
    }

    pub fn wait(&mut self) -> Result<Execution> {
        let run = self.watcher.take().context("nothing is running")?.join();
        ensure!(!self.shared.state().cancelled, "the run was cancelled");
        run.map_err(|_| anyhow!("the thread that watched the program failed"))?
    }

    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        self.shared.stop(reason);
        Ok(())
    }

    /// As of the latest sample.
    pub fn activity(&self) -> Activity {
        self.shared.state().activity.unwrap_or(Activity::Busy)
    }

    /// Since when [`Supervisor::wait`] would not block.
    pub(super) fn ended(&self) -> Option<Instant> {
        self.shared.state().ended
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.shared.cancel();
        _ = self.watcher.take().map(JoinHandle::join);
    }
}

impl Cancellable for Shared {
    fn cancel(&self) {
        self.state().cancelled = true;
        self.stop(Stop::Needless);
    }
}

impl Shared {
    fn watch(
        &self,
        job: &Job,
        stderr: PipeReader,
        stdout: Option<File>,
        limit: u64,
    ) -> Result<Execution> {
        let read = Arc::new(AtomicUsize::new(0));
        let excerpt =
            collect(stderr, self.plan.stderr_kept, read.clone()).inspect_err(|_| job.finish())?;
        let (mut meter, mut account) = (Meter::new(job.started, TICK), Account::default());
        let code = loop {
            if let Some(code) = job.wait(meter.due.saturating_duration_since(Instant::now())) {
                break code;
            }
            let sample = || {
                let (sample, activity) = account.sample(job, job.started.elapsed());
                self.state().activity = Some(activity);
                sample
            };
            meter.stderr = read.swap(0, Relaxed);
            let breach = meter.check(sample, &self.plan, stdout.as_ref().map(|file| (file, limit)));
            if let Some(reason) = breach.or(self.has_file_above(limit).then_some(Stop::Output)) {
                self.stop(reason);
            }
        };
        let wall = job.started.elapsed();
        // Its pipes have closed, and until it is reported that must not look like a choice.
        self.state().activity = None;
        job.finish();
        status::check(code)?;
        let (cpu, peak) = account.close(job);
        let excerpt = excerpt.recv_timeout(LAST_OUTPUT).unwrap_or(Excerpt::new(0));
        let (stderr, raw_stderr) = excerpt.into_texts();
        let stop = self.state().stop;
        Ok(Execution {
            ending: stop.map_or_else(|| status::ending(code, &stderr), Ending::Stopped),
            cpu: cpu.max(meter.cpu),
            wall,
            memory: peak.max(meter.peak),
            stack: Some(if code == STATUS_STACK_OVERFLOW { self.plan.limits.stack() } else { 0 }),
            stderr,
            raw_stderr,
        })
    }

    /// Means nothing if the run has ended meanwhile.
    fn stop(&self, reason: Stop) {
        let state = &mut *self.state();
        if let Some(job) = state.job.as_ref().filter(|job| job.wait(Duration::ZERO).is_none()) {
            state.stop.get_or_insert(reason);
            job.kill();
        }
    }

    /// Windows has no limit on a file's size. A folder's listing shows old sizes for open files.
    fn has_file_above(&self, limit: u64) -> bool {
        let mut files = self.scratch.read_dir().into_iter().flatten().flatten();
        files.any(|file| file.path().metadata().is_ok_and(|file| file.len() > limit))
    }

    fn failure(&self) -> String {
        format!("cannot run {}", self.plan.command[0])
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads a pipe to its end on another thread, and counts the bytes in `read`.
fn collect(
    mut pipe: PipeReader,
    kept: usize,
    read: Arc<AtomicUsize>,
) -> io::Result<mpsc::Receiver<Excerpt>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let (mut excerpt, mut buffer) = (Excerpt::new(kept), vec![0; 1 << 16]);
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            excerpt.push(&buffer[..length]);
            read.fetch_add(length, Relaxed);
        }
        _ = sender.send(excerpt);
    })?;
    Ok(receiver)
}

//! The user's own `ulimit`s, which are no part of any problem.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::text::size;
use crate::model::{Ending, Execution, Limits};

/// Fewer files or processes than this are too few for a compiler or a virtual machine.
const FEW: u64 = 256;

pub fn lift_soft_limits() {
    use Resource::{As, Cpu, Data, Fsize, Nofile, Nproc};
    for resource in [Fsize, Cpu, As, Data, Nproc, Nofile] {
        let Rlimit { current, maximum } = getrlimit(resource);
        // Some programs close every descriptor that they could have.
        let wanted = if resource == Nofile { 4 * FEW } else { u64::MAX };
        if current.is_some_and(|current| current < wanted) {
            let current = maximum.into_iter().chain((wanted < u64::MAX).then_some(wanted)).min();
            _ = setrlimit(resource, Rlimit { current, maximum });
        }
    }
}

/// Fails if a hard limit, which we may not lift, has cut the run short before our own could.
pub fn check(
    run: &Execution,
    limits: &Limits,
    output_limit: u64,
    stdout: Option<&File>,
    scratch: &Path,
) -> Result<()> {
    let below = |resource, ours| getrlimit(resource).maximum.filter(|&most| most < ours);
    let ended_by = |signal: i32| run.ending == Ending::Exited(-signal);
    if let Some(most) = below(Resource::Fsize, output_limit) {
        let own = fs::read_dir(scratch).into_iter().flatten().flatten().map(|file| file.metadata());
        let mut files = stdout.map(File::metadata).into_iter().chain(own).flatten();
        if ended_by(libc::SIGXFSZ)
            || files.any(|file| file.is_file() && file.len() == most)
            || says(run, &["file size limit exceeded", "file too large", "sigxfsz"])
        {
            bail!("`ulimit -f` allows no file above {}; raise it", size(most));
        }
    }
    if run.succeeded() {
        return Ok(());
    }
    if let Some(most) = below(Resource::Cpu, limits.time.as_secs() + 1)
        && (ended_by(libc::SIGKILL) || ended_by(libc::SIGXCPU) || says(run, &["killed signal"]))
    {
        bail!("`ulimit -t` allows only {most} s of CPU time; raise it");
    }
    if let Some(most) = below(Resource::Stack, limits.stack())
        && ended_by(libc::SIGSEGV)
        && run.memory >= most / 2
        && !cfg!(target_os = "macos")
    {
        bail!("`ulimit -s` allows only {} of stack; raise it", size(most));
    }
    for (resource, flag) in [(Resource::As, 'v'), (Resource::Data, 'd')] {
        // These count addresses, of which programs reserve far more than they use.
        let Some(most) = below(resource, u64::MAX) else { continue };
        let could_not_start =
            ["could not reserve", "failed to reserve", "could not allocate", "failed to map"];
        let ran_out = [
            "bad_alloc",
            "memoryerror",
            "memory allocation of",
            "out of memory",
            "memory exhausted",
        ];
        let is_tight = most < limits.memory.saturating_mul(2);
        if says(run, &could_not_start)
            || (is_tight && (ended_by(libc::SIGSEGV) || says(run, &ran_out)))
        {
            bail!("`ulimit -{flag}` allows only {} of memory; raise it", size(most));
        }
    }
    let no_thread = ["resource temporarily unavailable", "can't start new thread", "native thread"];
    let counts = [
        (Resource::Nofile, 'n', "open files", &["too many open files"][..]),
        (Resource::Nproc, 'u', "processes", &no_thread),
    ];
    for (resource, flag, things, phrases) in counts {
        if let Some(most) = below(resource, FEW).filter(|_| says(run, phrases)) {
            bail!("`ulimit -{flag}` allows only {most} {things}; raise it");
        }
    }
    Ok(())
}

/// A compiler reports what happened to its linker, and Python what happened to its write.
fn says(run: &Execution, phrases: &[&str]) -> bool {
    let text = run.stderr.to_lowercase();
    !run.succeeded() && phrases.iter().any(|phrase| text.contains(phrase))
}

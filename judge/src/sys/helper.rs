//! The helper process: set up once, then serve requests until the judge hangs up.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::{env, mem, ptr};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::os::Launcher;
use super::supervise::supervise;
use super::wire::{self, Reply, Request};
use super::{Plan, os, remove_tree};
use crate::model::Execution;

/// `judge --helper SCRATCH`, with a socket as its stdin, is a helper.
pub const HELPER_FLAG: &str = "--helper";

pub fn serve(scratch: &Path) {
    // Leaving the terminal's session keeps Ctrl-C from ending us before we have cleaned up.
    _ = rustix::process::setsid();
    block_signals();
    os::close_inherited_files();
    // A plan proves that a judge made this folder for us; a mistyped command line removes nothing.
    if let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from)
        && let Ok((plan, _)) = wire::receive(&socket)
    {
        _ = answer_requests(&socket, plan, scratch);
        _ = remove_tree(scratch);
    }
}

fn answer_requests(socket: &UnixStream, mut plan: Plan, scratch: &Path) -> io::Result<()> {
    let mut launcher = prepare(&mut plan, scratch).map_err(|error| format!("{error:#}"));
    loop {
        let (Request::Start { arguments, output_limit }, streams) = wire::receive(socket)? else {
            continue;
        };
        let reply: Reply =
            launcher.as_mut().map_err(|reason| reason.clone()).and_then(|launcher| {
                run(socket, &plan, launcher, &arguments, streams, output_limit)
                    .map_err(|error| format!("cannot run {}: {error:#}", plan.command[0]))
            });
        wire::send(socket, &reply, &[])?;
    }
}

/// Sets whatever a child inherits on the helper itself, so that no run pays for it.
fn prepare(plan: &mut Plan, scratch: &Path) -> Result<Launcher> {
    for name in ["HOME", "TMPDIR"] {
        plan.environment.entry(name.into()).or_insert_with(|| scratch.display().to_string());
    }
    plan.sandbox.iter_mut().for_each(|sandbox| sandbox.write.push(scratch.into()));
    let folder = plan.folder.as_deref().unwrap_or(scratch);
    env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    set_limit(Resource::Stack, plan.limits.stack()).context("cannot set the stack limit")?;
    // Linux ignores a limit of 0 when it pipes core dumps to a crash reporter, but not one of 1.
    set_limit(Resource::Core, 1).context("cannot turn core dumps off")?;
    Launcher::new(plan)
}

fn run(
    socket: &UnixStream,
    plan: &Plan,
    launcher: &mut Launcher,
    arguments: &[String],
    streams: Vec<OwnedFd>,
    output_limit: u64,
) -> Result<Execution> {
    let [stdin, stdout] = streams.try_into().map_err(|_| anyhow!("too many open files"))?;
    set_limit(Resource::Fsize, output_limit.saturating_add(1))?;
    let (stderr, stderr_writer) = io::pipe()?;
    // A copy of a pipe would hide from its reader that the program has closed it.
    let measured = (!plan.interactive).then(|| stdout.try_clone()).transpose()?;
    let child =
        launcher.spawn(arguments, [stdin, stdout, stderr_writer.into()]).map_err(|error| {
            match error.kind() {
                io::ErrorKind::NotFound if Path::new(&plan.command[0]).exists() => {
                    anyhow!("its #! line names no interpreter here, or ends in CRLF")
                }
                _ => error.into(),
            }
        })?;
    Ok(supervise(&child, plan, socket, stderr, measured.map(|file| (file, output_limit))))
}

/// Sets a soft limit, as far as the hard one allows.
fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

/// Leaves every signal blocked and with its default action. The helper then ends only with the
/// judge, and a child that unblocks them starts afresh, whatever the judge inherited.
fn block_signals() {
    // SAFETY: the set is a plain bit mask that is filled before use, and nothing in the helper
    // relies on a handler. The kernel refuses the numbers that cannot be reset.
    unsafe {
        let mut all = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        (1..32).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
    }
}

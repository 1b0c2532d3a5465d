//! The helper process: set up once, then serve requests until the judge hangs up.

use std::env;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rustix::process::Resource;

use super::files::reset_flags;
use super::limits::set_limit;
use super::watch::watch;
use super::wire::{self, Reply, Request};
use super::{inherited, signals};
use crate::model::Execution;
use crate::sys::Plan;
use crate::sys::files::remove_tree;
use crate::sys::kernel::{self, Launcher};

/// `judge --helper SCRATCH`, with a socket as its stdin, is a helper.
pub const HELPER_FLAG: &str = "--helper";

pub fn serve(scratch: &Path) {
    // Leaving the terminal's session keeps Ctrl-C from ending us before we have cleaned up.
    _ = rustix::process::setsid();
    signals::block();
    kernel::close_inherited_files();
    // A plan proves that a judge made this folder for us; a mistyped command line removes nothing.
    if let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from)
        && let Ok((plan, _)) = wire::receive(&socket)
    {
        _ = answer_requests(&socket, plan, scratch);
        _ = remove_tree(scratch);
    }
}

fn answer_requests(socket: &UnixStream, mut plan: Plan, scratch: &Path) -> io::Result<()> {
    let launcher = prepare(&mut plan, scratch).and_then(|launcher| Ok((launcher, io::pipe()?)));
    let helper = launcher.map(|(launcher, stderr)| Helper {
        socket,
        plan: &plan,
        scratch,
        launcher,
        stderr,
    });
    let mut helper = helper.map_err(|error| format!("{error:#}"));
    loop {
        let (Request::Start { arguments, output_limit }, streams) = wire::receive(socket)? else {
            continue;
        };
        let reply: Reply = helper.as_mut().map_err(|reason| reason.clone()).and_then(|helper| {
            (helper.run(&arguments, streams, output_limit))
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

struct Helper<'a> {
    socket: &'a UnixStream,
    plan: &'a Plan,
    scratch: &'a Path,
    launcher: Launcher,
    stderr: (PipeReader, PipeWriter),
}

impl Helper<'_> {
    fn run(
        &mut self,
        arguments: &[String],
        streams: Vec<OwnedFd>,
        output_limit: u64,
    ) -> Result<Execution> {
        let Self { socket, plan, scratch, launcher, stderr } = self;
        let [stdin, stdout] = streams.try_into().map_err(|_| anyhow!("too many open files"))?;
        set_limit(Resource::Fsize, output_limit.saturating_add(1))?;
        reset_flags(&stderr.1)?;
        // A copy of a pipe would hide from its reader that the program has closed it.
        let measured =
            (!plan.interactive).then(|| stdout.try_clone().map(File::from)).transpose()?;
        let output = measured.as_ref().map(|file| (file, output_limit));
        let child = launcher.spawn(arguments, [stdin, stdout, stderr.1.try_clone()?.into()]);
        let run = child.and_then(|child| watch(child, plan, socket, &stderr.0, output));
        let run = run.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if Path::new(&plan.command[0]).exists() => {
                anyhow!("its #! line names no interpreter here, or ends in CRLF")
            }
            _ => error.into(),
        })?;
        inherited::check(&run, &plan.limits, output_limit, measured.as_ref(), scratch)?;
        Ok(run)
    }
}

//! Isolates a program and starts it, in as few steps as its true measurement allows.

use std::ffi::{CString, c_char};
use std::os::fd::{AsRawFd, OwnedFd};
use std::{io, ptr};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getpid, getrlimit, set_child_subreaper};

use super::landlock::FileRules;
use super::seccomp;
use super::spawner::{Spawner, Start};
use crate::sys::Plan;
use crate::sys::os::child::Child;

pub struct Launcher {
    command: Vec<CString>,
    environment: Vec<CString>,
    rules: Option<FileRules>,
    /// With the arguments and the limit on files that it was made for.
    spawner: Option<(Spawner, (Vec<String>, Rlimit))>,
}

impl Launcher {
    pub fn new(plan: &Plan) -> Result<Self> {
        set_child_subreaper(Some(getpid())).context("cannot adopt orphans")?;
        let isolate = |sandbox| -> Result<Option<FileRules>> {
            seccomp::restrict(sandbox)?;
            FileRules::new(sandbox)
        };
        let rules = plan.sandbox.as_ref().map(isolate).transpose();
        let environment = plan.environment.iter().map(|(name, value)| format!("{name}={value}"));
        Ok(Self {
            command: c_strings(plan.command.iter().cloned())?,
            environment: c_strings(environment)?,
            rules: rules
                .context("cannot isolate programs; `--isolation off` does without")?
                .flatten(),
            spawner: None,
        })
    }

    pub fn spawn(&mut self, arguments: &[String], streams: [OwnedFd; 3]) -> io::Result<Child<'_>> {
        if let Some(rules) = &mut self.rules {
            rules.allow_reopening(&streams[0])?;
        }
        let wanted = (arguments.to_vec(), getrlimit(Resource::Fsize));
        let spawner = match self.spawner.take().filter(|it| it.0.is_sound && it.1 == wanted) {
            Some((spawner, _)) => spawner,
            None => self.new_spawner(arguments)?,
        };
        self.spawner.insert((spawner, wanted)).0.spawn(streams)
    }

    fn new_spawner(&self, arguments: &[String]) -> io::Result<Spawner> {
        let arguments = c_strings(arguments.iter().cloned())?;
        let start = Start {
            arguments: pointers(self.command.iter().chain(&arguments)),
            environment: pointers(&self.environment),
            ruleset: self.rules.as_ref().map(AsRawFd::as_raw_fd),
        };
        // SAFETY: the strings outlive the call, and on Linux a helper starts no threads.
        unsafe { Spawner::new(&start) }
    }
}

fn c_strings(texts: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    Ok(texts.map(CString::new).collect::<Result<_, _>>()?)
}

fn pointers<'a>(texts: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    texts.into_iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect()
}

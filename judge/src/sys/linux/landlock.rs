//! Landlock: which files a program may use, and that it may signal only its own processes.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;
use std::{io, ptr};

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use rustix::fs::{FileType, Mode, OFlags};

use crate::sys::Sandbox;

/// The newest interface whose rights are used. An older kernel gets those that it knows.
const INTERFACE: ABI = ABI::V6;

/// Built once. Each child applies it to itself, which leaves the helper free to kill and measure.
pub struct FileRules {
    ruleset: RulesetCreated,
    /// The same ruleset, for the raw call that a child can afford.
    descriptor: OwnedFd,
    /// A rule is tied to an inode, and 9p, which serves WSL's `/mnt/c`, makes a new inode for a
    /// path that nobody holds open.
    _held: Vec<OwnedFd>,
}

impl FileRules {
    /// `None` if the kernel has no Landlock.
    pub fn new(sandbox: &Sandbox) -> Result<Option<Self>> {
        let _held = sandbox.read.iter().chain(&sandbox.write).filter_map(hold_on_9p).collect();
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(INTERFACE))?
            .scope(Scope::from_all(INTERFACE))?
            .create()?
            .add_rules(path_beneath_rules(&sandbox.read, AccessFs::from_read(INTERFACE)))?
            .add_rules(path_beneath_rules(&sandbox.write, AccessFs::from_all(INTERFACE)))?;
        let descriptor: Option<OwnedFd> = ruleset.try_clone()?.into();
        Ok(descriptor.map(|descriptor| Self { ruleset, descriptor, _held }))
    }

    /// Opening `/dev/stdin` opens the file behind it anew. Pipes and nameless files need no rule.
    pub fn allow_reopening(&mut self, stdin: &OwnedFd) -> io::Result<()> {
        let stat = rustix::fs::fstat(stdin)?;
        if FileType::from_raw_mode(stat.st_mode).is_file() && stat.st_nlink > 0 {
            let rule = PathBeneath::new(stdin, AccessFs::ReadFile);
            (&mut self.ruleset).add_rule(rule).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

fn hold_on_9p(path: &PathBuf) -> Option<OwnedFd> {
    const V9FS_MAGIC: rustix::fs::FsWord = 0x0102_1997;
    (rustix::fs::statfs(path).ok()?.f_type == V9FS_MAGIC).then_some(())?;
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}

impl AsRawFd for FileRules {
    fn as_raw_fd(&self) -> RawFd {
        self.descriptor.as_raw_fd()
    }
}

/// Negative if the kernel has no Landlock.
pub fn landlock_version() -> libc::c_long {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes a null pointer and creates nothing.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0usize, ASK_FOR_VERSION)
    }
}

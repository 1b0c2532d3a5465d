//! Files, modes and links.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustix::fs::{Mode, OFlags};

pub const NULL_DEVICE: &str = "/dev/null";

/// Opens a file that a program made. A link could lead out of its isolation, and a pipe could
/// block us, so only a plain file will do.
pub fn open_plain(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata().ok()?.is_file().then_some(file)
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Undoes what a program has set on an open file that it shared with us, such as `O_APPEND`.
pub fn reset_flags(file: impl AsFd) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(file, OFlags::empty())?)
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Whether the shell has redirected stdout to this file.
pub fn is_stdout(path: &Path) -> bool {
    let stdout =
        rustix::stdio::stdout().try_clone_to_owned().and_then(|fd| File::from(fd).metadata());
    let (Ok(stdout), Ok(file)) = (stdout, path.metadata()) else { return false };
    file.is_file() && (stdout.dev(), stdout.ino()) == (file.dev(), file.ino())
}

/// `None` where the file system does not tell.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// A path as a tool printed it.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// The spelling of a path that every compiler can open.
pub fn for_tools(path: PathBuf) -> PathBuf {
    path
}

/// Programs end their lines here as they do on an online judge.
pub fn restore_line_feeds(_output: &File) -> io::Result<()> {
    Ok(())
}

pub fn plain_newlines(bytes: Vec<u8>) -> Vec<u8> {
    bytes
}

/// Where this user's programs keep their caches.
pub fn cache_folder() -> Option<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    Some(std::env::home_dir()?.join(usual))
}

/// Where this user's programs keep their settings.
pub fn settings_folder() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".config"))
}

/// A file's number, its size and its change time.
pub fn identity(path: &Path) -> Option<(u64, u64, SystemTime)> {
    let file = path.metadata().ok()?;
    let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    Some((file.ino(), file.len(), UNIX_EPOCH + changed))
}

pub fn private_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir()
}

pub fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// An open file is no obstacle here, so once is enough.
pub fn patiently<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    action()
}

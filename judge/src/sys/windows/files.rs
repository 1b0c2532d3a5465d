//! Files, names and the user's folders.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, io, process, ptr, thread};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION, HANDLE,
};
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_DELETE_ON_CLOSE, FILE_FLAG_OPEN_REPARSE_POINT, FileBasicInfo, GetDiskFreeSpaceExW,
    GetFileInformationByHandle, GetFileInformationByHandleEx, GetShortPathNameW,
};
use windows_sys::Win32::System::Console::STD_OUTPUT_HANDLE;

use super::call::{check, stream, wide};

pub const NULL_DEVICE: &str = "NUL";

/// Opens a file that a program made, and not a link to another.
pub fn open_plain(path: &Path) -> Option<File> {
    let open = || File::options().read(true).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).open(path);
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    patiently(open).ok()
}

/// Moves the file's own position too.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_write(&bytes[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            length => done += length,
        }
    }
    Ok(())
}

/// `PATHEXT` also lists kinds of file that only a shell can open.
pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["exe", "com", "bat", "cmd"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        && path.is_file()
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// A real link takes an administrator, so this writes the target as text, as git does.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    io::Write::write_all(
        &mut File::create_new(link)?,
        target.as_ref().as_os_str().as_encoded_bytes(),
    )
}

/// Whether the shell has redirected stdout to this file.
pub fn is_stdout(path: &Path) -> bool {
    let number = |file: BY_HANDLE_FILE_INFORMATION| {
        (file.dwVolumeSerialNumber, file.nFileIndexHigh, file.nFileIndexLow)
    };
    let file = inspect(path).and_then(|file| information(file.as_raw_handle())).map(number);
    path.is_file() && file.is_some() && file == information(stream(STD_OUTPUT_HANDLE)).map(number)
}

/// `None` where the file system does not tell.
pub fn free_space(folder: &Path) -> Option<u64> {
    // A network share is only accepted with its last backslash.
    let (name, mut free) = (wide(&folder.join("")), 0);
    // SAFETY: the name ends in zero, and the other two results may be null.
    check(unsafe {
        GetDiskFreeSpaceExW(name.as_ptr(), &mut free, ptr::null_mut(), ptr::null_mut())
    })
    .ok()?;
    Some(free)
}

/// A path as a tool printed it: rustc and Clang use UTF-8, and GCC the system's code page.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8(bytes).map(PathBuf::from).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let (mut text, size) = (vec![0; bytes.len()], bytes.len() as i32);
        // SAFETY: both buffers have `size` elements.
        let length = unsafe {
            MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), size, text.as_mut_ptr(), size)
        };
        OsString::from_wide(&text[..length as usize]).into()
    })
}

/// Where this user's programs keep their caches.
pub fn cache_folder() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(|folder| for_tools(folder.into()))
}

/// Where this user's programs keep their settings.
pub fn settings_folder() -> Option<PathBuf> {
    env::var_os("APPDATA").map(PathBuf::from)
}

/// MinGW cannot open a path with letters that the system's code page lacks, as a user's name may
/// have. The short form of a folder's name has none.
pub fn for_tools(folder: PathBuf) -> PathBuf {
    if folder.as_os_str().is_ascii() {
        return folder;
    }
    let mut short = [0; 1024];
    // SAFETY: the name ends in zero, and the buffer has the length that is given.
    let length = unsafe {
        GetShortPathNameW(wide(&folder).as_ptr(), short.as_mut_ptr(), short.len() as u32)
    };
    let short = short.get(..length as usize).filter(|short| !short.is_empty());
    short.map_or(folder, |short| OsString::from_wide(short).into())
}

/// Takes out the carriage returns that C's and Python's text mode adds. An online judge would not
/// see them, and a strict checker or validator would refuse them.
pub fn restore_line_feeds(output: &File) -> io::Result<()> {
    let (mut buffer, mut read, mut written) = (vec![0; 1 << 16], 0, 0);
    while let length @ 1.. = read_at(output, &mut buffer, read)? {
        // The next piece may begin with the line feed that belongs to it.
        let length = length - usize::from(length > 1 && buffer[length - 1] == b'\r');
        let piece = plain_newlines(buffer[..length].into());
        if (written, piece.len()) != (read, length) {
            write_all_at(output, &piece, written)?;
        }
        (read, written) = (read + length as u64, written + piece.len() as u64);
    }
    output.set_len(written)
}

pub fn plain_newlines(bytes: Vec<u8>) -> Vec<u8> {
    let (mut plain, mut start) = (Vec::with_capacity(bytes.len()), 0);
    for end in memchr::memmem::find_iter(&bytes, "\r\n").chain([bytes.len()]) {
        plain.extend_from_slice(&bytes[start..end]);
        start = end + 1;
    }
    plain
}

/// A file's number, its size and its change time.
pub fn identity(path: &Path) -> Option<(u64, u64, SystemTime)> {
    /// From 1601 to 1970, in units of 100 ns.
    const EPOCH: i64 = 116_444_736_000_000_000;
    let (file, mut times) = (inspect(path)?, FILE_BASIC_INFO::default());
    let size = size_of_val(&times) as u32;
    // SAFETY: the pointer and the size are those of the structure that this class fills in.
    check(unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            size,
        )
    })
    .ok()?;
    // FAT has no change time.
    let changed = if times.ChangeTime == 0 { times.LastWriteTime } else { times.ChangeTime };
    let changed = Duration::from_nanos(((changed - EPOCH).max(0) as u64).saturating_mul(100));
    let (file, join) =
        (information(file.as_raw_handle())?, |high, low| u64::from(high) << 32 | u64::from(low));
    let id = join(file.nFileIndexHigh, file.nFileIndexLow);
    Some((id, join(file.nFileSizeHigh, file.nFileSizeLow), UNIX_EPOCH + changed))
}

/// Opens a file or a folder without the right to read it, which no other user of it can refuse.
fn inspect(path: &Path) -> Option<File> {
    File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()
}

fn information(file: HANDLE) -> Option<BY_HANDLE_FILE_INFORMATION> {
    let mut found = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the pointer is to a live value of the type that the call fills in.
    check(unsafe { GetFileInformationByHandle(file, &mut found) }).ok()?;
    Some(found)
}

/// Every temporary file stays in memory for as long as there is room.
pub fn memory_file() -> Option<File> {
    None
}

/// Nothing outlives the judge to clean up after Ctrl-C, so the next judge does. Each has a file
/// that Windows removes when it ends, and a folder is abandoned once its maker's file is gone.
pub fn private_folder(prefix: &str) -> io::Result<tempfile::TempDir> {
    static HOME: LazyLock<(PathBuf, io::Result<File>)> = LazyLock::new(|| {
        let home = for_tools(env::temp_dir()).join("judge-scratch");
        _ = fs::create_dir_all(&home);
        for entry in home.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.split_once('-').is_some_and(|(maker, _)| !home.join(maker).exists()) {
                _ = fs::remove_dir_all(entry.path());
            }
        }
        let mut options = File::options();
        options.write(true).create(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let alive = options.open(home.join(process::id().to_string()));
        (home, alive)
    });
    tempfile::Builder::new().prefix(&format!("{}-{prefix}", process::id())).tempdir_in(&HOME.0)
}

/// Lets what is directly in `folder` be removed.
pub fn unlock(folder: &Path) -> io::Result<()> {
    folder.read_dir()?.try_for_each(|entry| {
        let entry = entry?;
        let mut permissions = entry.metadata()?.permissions();
        #[expect(clippy::permissions_set_readonly_false, reason = "here it is only an attribute")]
        permissions.set_readonly(false);
        fs::set_permissions(entry.path(), permissions)
    })
}

/// Tries again for a second. A file cannot be replaced or removed while an antivirus or an indexer
/// has it open, and they open every new one.
pub fn patiently<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_held = |error: &io::Error| {
        let code = error.raw_os_error().unwrap_or(0) as u32;
        matches!(code, ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_DIR_NOT_EMPTY)
    };
    for pause in (0..10).map(|power| Duration::from_millis(1 << power)) {
        match action() {
            Err(error) if is_held(&error) => thread::sleep(pause),
            outcome => return outcome,
        }
    }
    action()
}

/// A program cannot change how a file that it shares with us is open.
pub fn reset_flags(_file: &File) -> io::Result<()> {
    Ok(())
}

//! Where programs are found, and what they are given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::files::{is_executable, patiently};

pub const EXECUTABLE: &str = "main.exe";
pub const GCC_HAS_SANITIZERS: bool = false;
pub const LANGUAGES: &str = include_str!("languages.toml");

/// Without these, DLLs do not load and rustc does not find Microsoft's linker.
const NEEDED: [&str; 14] = [
    "PATH",
    "PATHEXT",
    "COMSPEC",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    "NUMBER_OF_PROCESSORS",
    "PROCESSOR_ARCHITECTURE",
    "LIB",
    "VCINSTALLDIR",
    "VSCMD_ARG_TGT_ARCH",
];

/// Where installers leave tools that they do not put on `PATH`, or not in terminals that are open
/// already: a variable, and a pattern below it.
const USUAL_FOLDERS: [(&str, &str); 12] = [
    ("LOCALAPPDATA", "Microsoft/WinGet/Packages/BrechtSanders.WinLibs*/mingw64/bin"),
    ("SYSTEMDRIVE", "msys64/ucrt64/bin"),
    ("SYSTEMDRIVE", "msys64/mingw64/bin"),
    ("SYSTEMDRIVE", "msys64/clang64/bin"),
    ("SYSTEMDRIVE", "mingw64/bin"),
    ("SYSTEMDRIVE", "winlibs*/mingw64/bin"),
    ("SYSTEMDRIVE", "MinGW/bin"),
    ("PROGRAMFILES", "CodeBlocks/MinGW/bin"),
    ("LOCALAPPDATA", "Programs/Python/Launcher"),
    ("USERPROFILE", ".cargo/bin"),
    ("JAVA_HOME", "bin"),
    ("PROGRAMFILES", "Go/bin"),
];

/// What a program needs in order to start.
pub fn clean_environment() -> BTreeMap<String, String> {
    let inherited = NEEDED.iter().filter_map(|&name| Some((name.into(), env::var(name).ok()?)));
    // Python reads and writes UTF-8 on online judges, and the system's code page here.
    inherited.chain([("PYTHONUTF8".into(), "1".into())]).collect()
}

pub fn variable_name(name: String) -> String {
    name.to_ascii_uppercase()
}

pub fn find(name: &str, path: &[PathBuf]) -> Option<PathBuf> {
    let extensions =
        env::var("PATHEXT").unwrap_or(".com;.exe;.bat;.cmd".into()).to_ascii_lowercase();
    let usual = USUAL_FOLDERS.iter().filter_map(|(variable, below)| {
        glob::glob(&format!("{}/{below}", glob::Pattern::escape(&env::var(variable).ok()?))).ok()
    });
    path.iter().cloned().chain(usual.flatten().flatten()).find_map(|folder| {
        let names = [""].into_iter().chain(extensions.split(';')).map(|it| format!("{name}{it}"));
        let found = names.map(|name| folder.join(name)).find(|file| is_executable(file));
        found.filter(|_| !(name.starts_with("python") && only_opens_the_store(&folder)))
    })
}

/// Windows comes with a `python.exe` that offers to install Python. The real one from the Store
/// takes its place, and has a folder beside it.
fn only_opens_the_store(folder: &Path) -> bool {
    let mut names = folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
    folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("WindowsApps"))
        && !names.any(|name| name.as_encoded_bytes().starts_with(b"PythonSoftwareFoundation."))
}

pub fn adapt_flags(language: &str, flags: &[String]) -> Vec<String> {
    let mut added = Vec::new();
    if matches!(language, "c" | "cpp") {
        // Or testlib's validators would insist on CRLF.
        added.push("-DFOR_LINUX".into());
        // Linked statically, a program needs none of MinGW's DLLs, of which `PATH` often has the
        // wrong version first. AddressSanitizer cannot be linked so.
        if !flags.iter().any(|flag| flag.starts_with("-fsanitize=") && flag.contains("address")) {
            added.push("-static".into());
        }
    }
    [&added, flags].concat()
}

/// The linker writes the stack's size into the executable. A copy with that one number changed
/// serves every compiler, and another limit needs no new build.
pub fn with_stack(executable: &Path, size: u64) -> io::Result<PathBuf> {
    let copy = executable.with_extension(format!("{size}.exe"));
    if !copy.exists() {
        let mut image = fs::read(executable)?;
        if set_stack(&mut image, size).is_none() {
            return Ok(executable.into());
        }
        let draft = tempfile::NamedTempFile::new_in(copy.with_file_name(""))?.into_temp_path();
        fs::write(&draft, image)?;
        // Another judge may have made the same copy meanwhile, and be running it.
        patiently(|| if copy.exists() { Ok(()) } else { fs::rename(&draft, &copy) })?;
    }
    Ok(copy)
}

/// Sets `SizeOfStackReserve`, in the optional header of Microsoft's "PE Format".
fn set_stack(image: &mut [u8], size: u64) -> Option<()> {
    let signature = u32::from_le_bytes(*image.get(0x3C..)?.first_chunk()?) as usize;
    let headers = image.get_mut(signature..).filter(|headers| headers.starts_with(b"PE\0\0"))?;
    let optional = headers.get_mut(24..24 + 80)?;
    let size = size.next_multiple_of(1 << 16);
    match optional[..2] {
        [0x0B, 0x02] => optional[72..80].copy_from_slice(&size.to_le_bytes()),
        // A 32-bit program has 2 GB of addresses for the stacks of all threads, and for its heap.
        [0x0B, 0x01] => optional[72..76].copy_from_slice(&size.min(256 << 20).to_le_bytes()[..4]),
        _ => return None,
    }
    Some(())
}

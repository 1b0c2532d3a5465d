//! Where programs are found, and what they are given.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::files::is_executable;

/// What a program needs in order to start, and nothing of the user's.
pub fn clean_environment() -> BTreeMap<String, String> {
    let variables = [("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LANG", "C.UTF-8")];
    variables.map(|(name, value)| (name.into(), value.into())).into()
}

pub fn variable_name(name: String) -> String {
    name
}

pub fn find(name: &str, path: &[PathBuf]) -> Option<PathBuf> {
    let plain = || path.iter().map(|folder| folder.join(name)).find(|file| is_executable(file));
    let is_apples = cfg!(target_os = "macos") && ["gcc", "g++"].contains(&name);
    is_apples.then(|| newest_numbered(name, path)).flatten().or_else(plain)
}

/// Apple's `g++` is Clang. Online judges use GCC, which Homebrew installs as `g++-15`.
fn newest_numbered(name: &str, path: &[PathBuf]) -> Option<PathBuf> {
    let files = path.iter().rev().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let numbered = files.filter_map(|file| {
        let number =
            file.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse::<u32>();
        Some((number.ok()?, file.path())).filter(|(_, file)| is_executable(file))
    });
    numbered.max_by_key(|(number, _)| *number).map(|(_, file)| file)
}

/// The limit is set for each run, so any executable will do as it is.
pub fn with_stack(executable: &Path, _size: u64) -> io::Result<PathBuf> {
    Ok(executable.into())
}

pub const EXECUTABLE: &str = "main";

pub const GCC_HAS_SANITIZERS: bool = !cfg!(all(target_os = "macos", target_arch = "aarch64"));
pub const LANGUAGES: &str =
    if cfg!(target_os = "macos") { include_str!("../macos/languages.toml") } else { "" };

pub fn adapt_flags(language: &str, flags: &[String]) -> Vec<String> {
    if cfg!(target_os = "macos") { apple_flags(language, flags) } else { flags.into() }
}

/// macOS has no static C library. It lets a process raise its stack to 64 MB only, and the linker
/// to 512 MB.
fn apple_flags(language: &str, flags: &[String]) -> Vec<String> {
    let stack = match language {
        "c" | "cpp" => Some("-Wl,-stack_size,0x20000000"),
        "rust" => Some("-Clink-arg=-Wl,-stack_size,0x20000000"),
        _ => None,
    };
    let own = flags.iter().filter(|flag| *flag != "-static").cloned();
    stack.map(String::from).into_iter().chain(own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_gcc_of_homebrew_is_preferred() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["g++", "g++-9", "g++-15", "g++-14", "g++-mp", "gcc-16"] {
            std::fs::write(folder.path().join(name), "").unwrap();
            crate::sys::files::make_executable(&folder.path().join(name)).unwrap();
        }
        let path = [folder.path().into()];
        assert_eq!(newest_numbered("g++", &path), Some(folder.path().join("g++-15")));
        assert_eq!(newest_numbered("clang++", &path), None);
    }

    #[test]
    fn apple_links_with_a_large_stack_and_never_statically() {
        let flags = ["-O2", "-static", "-static-libstdc++"].map(String::from);
        assert_eq!(
            apple_flags("cpp", &flags),
            ["-Wl,-stack_size,0x20000000", "-O2", "-static-libstdc++"]
        );
        assert_eq!(apple_flags("java", &[]), [""; 0]);
    }
}

//! What finding, building and starting a program takes on this system.

use std::collections::BTreeMap;
use std::env;
use std::path::{self, PathBuf};

use super::os::programs as os;
/// Those for native programs, the preferred one first.
pub const DEBUGGERS: [&str; 2] =
    if cfg!(target_os = "macos") { ["lldb", "gdb"] } else { ["gdb", "lldb"] };

/// The name for a compiler's product.
pub use os::EXECUTABLE;
/// TOML that overrides keys of the built-in languages.
pub use os::LANGUAGES;

/// The executable to run for a stack of so many bytes. It may be a new file beside the given one.
pub use os::with_stack;

/// The program that this name stands for: on `PATH`, or where its installer usually puts it.
pub fn find(name: &str) -> Option<PathBuf> {
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    path::absolute(os::find(name, &path)?).ok()
}

/// A language's flags, as this system's compilers and linker need them.
pub fn adapt_flags(language: &str, is_clang: bool, mut flags: Vec<String>) -> Vec<String> {
    let is_sanitizer = |flag: &String| flag.starts_with("-fsanitize=");
    if !is_clang && !os::GCC_HAS_SANITIZERS && flags.iter().any(is_sanitizer) {
        // These checks need no library: they stop the program, and print nothing.
        flags.retain(|flag| !is_sanitizer(flag));
        flags
            .extend(["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"].map(Into::into));
    }
    os::adapt_flags(language, &flags)
}

/// The judge's own environment. Where letter case does not count, the names are in capitals.
pub fn variables() -> BTreeMap<String, String> {
    let texts = env::vars_os().map(|(name, value)| (name.into_string(), value.into_string()));
    texts.filter_map(|(name, value)| Some((os::variable_name(name.ok()?), value.ok()?))).collect()
}

//! What must hold on every system, with nothing but g++ and Python. `.ci/wine` runs these on a
//! Windows build.

#[allow(dead_code)]
#[path = "../cli/background.rs"]
mod background;
#[allow(dead_code, unused_imports, unused_macros)]
#[path = "../cli/kit.rs"]
mod kit;

mod commands;
mod processes;
#[cfg(windows)]
mod windows;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Both print twice the number that they read.
const DOUBLE_CPP: &str =
    "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
const DOUBLE_PY: &str = "print(2 * int(input()))";

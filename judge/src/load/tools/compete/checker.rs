//! `match: Checker`: a command for Bash, which finds its files in three variables.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{Cache, Key, Made};
use crate::load::files::{named_in, shorten};
use crate::sys::files::make_executable;

/// A program that does what `command` does in `folder`, and is called as a testlib checker is.
pub fn program(command: &str, folder: &Path, cache: &Cache) -> Result<PathBuf> {
    if let Some(path) = called_program(command, folder) {
        return Ok(path);
    }
    // Any failure rejects, except Bash's own two for a command that cannot be started.
    let script = format!(
        "#!/usr/bin/env bash\nexport INPUT=$1 ACTUAL_OUTPUT=$2 EXPECTED_OUTPUT=$3\nbash -c {}\n\
         case $? in 0) ;; 126 | 127) exit 3 ;; *) exit 1 ;; esac\n",
        shlex::try_quote(command)?
    );
    let entry = cache.obtain(&Key::new("command").with(&script), |folder| {
        fs::write(folder.join("cmd"), &script)?;
        make_executable(&folder.join("cmd"))?;
        Ok(Made { record: (), inputs: Vec::new() })
    });
    Ok(entry?.keep().join("cmd"))
}

/// The file, if the command only hands it testlib's arguments. Isolation would hide it from a script.
fn called_program(command: &str, folder: &Path) -> Option<PathBuf> {
    let words = shlex::split(command)?;
    let (call, arguments) = words.split_at(words.iter().position(|word| word == "$INPUT")?);
    let file = match call {
        [file] => Path::new(file),
        [python, file] if python.starts_with("python") => Path::new(file),
        _ => return None,
    };
    let path = named_in(folder, file);
    let is_testlibs = matches!(
        &arguments.join(" ")[..],
        "$INPUT $ACTUAL_OUTPUT" | "$INPUT $ACTUAL_OUTPUT $EXPECTED_OUTPUT"
    );
    (is_testlibs && path.is_file()).then(|| shorten(&path))
}

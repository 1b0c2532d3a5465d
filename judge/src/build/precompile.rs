//! Precompiles `bits/stdc++.h`, which is most of the time that a contest solution takes to build.
//!
//! That takes longer than a whole run, so no run waits for it. A build that could have used the
//! header notes that, and once the verdicts are out, a background process makes it. That
//! process is the one thing that may outlive the judge; it runs only the compiler, under the
//! limits of any build and at the lowest priority.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::template::word;
use super::toolchain::Toolchain;
use super::{command, deps, outline};
use crate::cache::{Cache, Entry, Key, Made};
use crate::model::{Language, MIB};
use crate::sys::{Cancel, Runner, background};

/// `judge --precompile JOB` is the background process.
pub const PRECOMPILE_FLAG: &str = "--precompile";

/// In a smaller cache, a header would only push the builds out.
const SMALLEST_CACHE: u64 = 512 * MIB;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Header {
    name: String,
    /// The compiler and its flags. GCC ignores a header that was made with others.
    command: Vec<String>,
    identity: String,
}

impl Header {
    fn key(&self) -> Result<Key> {
        Ok(Key::new("header").with(serde_json::to_vec(&(self, command::build_variables()))?))
    }
}

/// Those that would have made a build faster.
#[derive(Debug, Default)]
pub struct Headers(Mutex<Vec<Header>>);

impl Headers {
    /// A folder to search first, if the header is ready and `source` can use it.
    pub fn find(
        &self,
        cache: &Cache,
        language: &Language,
        toolchain: &Toolchain,
        source: &Path,
    ) -> Option<Entry<()>> {
        let name = &language.precompile;
        // Clang does not look for precompiled headers by itself.
        if name.is_empty() || toolchain.is_clang() || cache.limit() < SMALLEST_CACHE {
            return None;
        }
        // A macro or a pragma in front could change what the header means.
        let text = String::from_utf8_lossy(&fs::read(source).ok()?).into_owned();
        let opening: String =
            outline::words(text.trim_start_matches('\u{feff}')).take(name.len()).collect();
        opening.starts_with(&format!("#include<{name}>")).then_some(())?;

        let tool = [word(&toolchain.tool).ok()?, "-pthread".into()];
        let command = [&tool, toolchain.standard.as_slice(), &language.flags.0].concat();
        let header = Header { name: name.clone(), command, identity: toolchain.identity.clone() };
        let entry = cache.find(&header.key().ok()?);
        let mut missing = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entry.is_none() && !missing.contains(&header) {
            missing.push(header);
        }
        entry
    }

    pub fn start_missing(&self, cache: &Cache) {
        let missing = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if !missing.is_empty()
            && let Ok(job) = serde_json::to_string(&(cache, &missing))
        {
            // Without it builds are slower, and nothing else.
            _ = background::start(&[PRECOMPILE_FLAG, &job]);
        }
    }
}

/// The work of the background process.
pub fn precompile(job: &str) -> Result<()> {
    let (cache, headers): (Cache, Vec<Header>) = serde_json::from_str(job)?;
    background::lower_priority();
    for header in headers {
        cache.obtain(&header.key()?, |folder| {
            Ok(Made { record: (), inputs: make(&header, folder)? })
        })?;
    }
    Ok(())
}

fn make(header: &Header, folder: &Path) -> Result<Vec<PathBuf>> {
    let product = folder.join(format!("{}.gch", header.name));
    fs::create_dir_all(product.parent().unwrap_or(folder))?;
    // A second include of the header, as in `bits/extc++.h`, opens this path as text.
    fs::write(folder.join(&header.name), format!("#include_next <{}>\n", header.name))?;
    let mut runner = Runner::new(&command::plan(header.command.clone())?, &Cancel::default())?;
    let scratch = runner.scratch.path().to_owned();
    fs::write(scratch.join("all.h"), format!("#include <{}>\n", header.name))?;
    let arguments = ["-x", "c++-header", "all.h", "-MD", "-MF", "deps", "-o", &word(&product)?];
    let (run, text) = command::output(&mut runner, &arguments.map(String::from))?;
    ensure!(run.succeeded(), text);
    let read = deps::read(&fs::read(scratch.join("deps"))?, &scratch);
    Ok(read.into_iter().filter(|path| !path.starts_with(&scratch)).collect())
}

//! Precompiles `bits/stdc++.h`, which is most of the time that a contest solution takes to build.
//!
//! That takes longer than a whole run, so no run waits for it. A build that could have used the
//! header notes that, and once the verdicts are out, a background process makes it. That process
//! is the one thing that may outlive the judge; it runs only the compiler, under the limits of any
//! build and at the lowest priority.
//!
//! GCC finds the bare header on the search path, and checks by itself that it fits. It refuses it
//! after a pragma, or after a macro such as `_GLIBCXX_DEBUG`. Such a preamble is therefore
//! precompiled together with the header, and forced in front of the source with `-include`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::preamble::Preamble;
use super::template::word;
use super::{command, deps};
use crate::cache::{Cache, Entry, Key, Made};
use crate::model::MIB;
use crate::sys::{Cancel, Runner, background};

/// `judge --precompile JOB` is the background process.
pub const PRECOMPILE_FLAG: &str = "--precompile";

/// In a smaller cache, a header would only push the builds out.
const SMALLEST_CACHE: u64 = 512 * MIB;

/// Each takes seconds and some 100 MB, and a library's tests may all have different preambles.
const MOST_AT_ONCE: usize = 3;

const PREAMBLE_FILE: &str = "preamble.h";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub preamble: Preamble,
    /// The compiler and its flags. GCC ignores a header that was made with others.
    pub command: Vec<String>,
    pub identity: String,
}

impl Header {
    /// The header without its preamble, if GCC may take that instead.
    pub fn bare(&self) -> Option<Self> {
        let bare = || Self { preamble: Preamble::bare(&self.name), ..self.clone() };
        self.preamble.has_only_macros().then(bare)
    }

    fn key(&self) -> Result<Key> {
        Ok(Key::new("header").with(serde_json::to_vec(&(self, command::build_variables()))?))
    }

    /// The record says whether there is a product, so that no attempt is repeated after every build.
    fn obtain(&self, cache: &Cache) -> Result<Entry<bool>> {
        cache.obtain(&self.key()?, |folder| {
            let mut runner =
                Runner::new(&command::plan(self.command.clone())?, &Cancel::default())?;
            let is_needed = self.preamble.is_bare()
                || !self.bare_will_do(&mut runner, cache)? && self.can_be_repeated(&mut runner)?;
            let record = is_needed && self.make(&mut runner, folder)?;
            let scratch = runner.scratch.path();
            let mut inputs =
                deps::read(&fs::read(scratch.join("deps")).unwrap_or_default(), scratch);
            inputs.retain(|path| !path.starts_with(scratch));
            Ok(Made { record, inputs })
        })
    }

    /// It will if the library never mentions the preamble's macros. GCC knows, and lists it after `!`.
    fn bare_will_do(&self, runner: &mut Runner, cache: &Cache) -> Result<bool> {
        let Some(bare) = self.bare() else { return Ok(false) };
        let entry = bare.obtain(cache)?;
        let arguments = ["-fsyntax-only", "-H", "-I", &word(&entry.folder)?];
        let listing = compile(runner, &self.preamble.text(false), &arguments)?;
        Ok(listing.is_some_and(|text| text.lines().any(|line| line.starts_with("! "))))
    }

    /// The source goes through its preamble a second time, which must change nothing. It does when
    /// there is an include guard, or a macro that the library takes back, such as `max`.
    fn can_be_repeated(&self, runner: &mut Runner) -> Result<bool> {
        let mut macros_after = |text: &str| -> Result<BTreeSet<String>> {
            compile(runner, text, &["-E", "-dM", "-o", "macros"])?;
            let list = fs::read(runner.scratch.path().join("macros")).unwrap_or_default();
            // The system's headers pass these among themselves, and may leave one behind.
            let is_lasting = |line: &&str| !line.starts_with("#define __need_");
            Ok(String::from_utf8_lossy(&list).lines().filter(is_lasting).map(Into::into).collect())
        };
        let (first, second) = (self.preamble.text(false), self.preamble.text(true));
        let once = macros_after(&second)?;
        Ok(!once.is_empty() && once == macros_after(&(first + &second))?)
    }

    fn make(&self, runner: &mut Runner, folder: &Path) -> Result<bool> {
        let (text, is_bare) = (self.preamble.text(false), self.preamble.is_bare());
        let file = folder.join(if is_bare { &self.name } else { PREAMBLE_FILE });
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        // A second include of the header, as in `bits/extc++.h`, opens this path as text.
        fs::write(
            &file,
            if is_bare { text.replace("#include", "#include_next") } else { text.clone() },
        )?;
        let product = format!("{}.gch", word(&file)?);
        let made = compile(runner, &text, &["-c", "-MD", "-MF", "deps", "-o", &product])?.is_some();
        // Only a preamble can be at fault. Anything else, such as a full disk, may pass.
        ensure!(made || !is_bare, "cannot precompile {}", self.name);
        Ok(made)
    }
}

/// What the compiler said about a header with this text, unless it failed.
fn compile(runner: &mut Runner, text: &str, arguments: &[&str]) -> Result<Option<String>> {
    fs::write(runner.scratch.path().join("all.h"), text)?;
    let arguments = ["-x", "c++-header", "all.h"].iter().chain(arguments).map(|&it| it.into());
    let (run, said) = command::output(runner, &Vec::from_iter(arguments))?;
    Ok(run.succeeded().then_some(said))
}

/// Those that would have made a build faster.
#[derive(Debug, Default)]
pub struct Headers(Mutex<Vec<Header>>);

impl Headers {
    /// The entry that serves `header` by now, and the flags that make GCC use it.
    pub fn find(&self, header: Header, cache: &Cache) -> Option<(Entry<bool>, Vec<String>)> {
        let entry = cache.find::<bool>(&header.key().ok()?);
        if entry.is_none() && cache.limit() >= SMALLEST_CACHE {
            let mut missing = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if missing.len() < MOST_AT_ONCE && !missing.contains(&header) {
                missing.push(header.clone());
            }
        }
        let Some(entry) = entry.filter(|entry| entry.record) else {
            return self.find(header.bare().filter(|bare| *bare != header)?, cache);
        };
        let flags = match header.preamble.is_bare() {
            true => vec![format!("-I{}", word(&entry.folder).ok()?)],
            false => vec!["-include".into(), word(&entry.folder.join(PREAMBLE_FILE)).ok()?],
        };
        Some((entry, flags))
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
    headers.iter().try_for_each(|header| header.obtain(&cache).map(drop))
}

//! Reads what the user types or pipes in.

use std::io::{self, IsTerminal, Read, stdin};

use anyhow::{Context, Result};

use crate::check::Content;
use crate::model::text::size;
use crate::model::{Events, MIB, usage};

const LARGEST_CASE: u64 = 1024 * MIB;

pub fn read_stdin(events: &Events, prompt: &str) -> Result<Content> {
    if stdin().is_terminal() {
        events.note(prompt);
    }
    spool(stdin().lock())
}

/// Keeps a stream of any length on disk.
pub fn spool(stream: impl Read) -> Result<Content> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    if io::copy(&mut stream.take(LARGEST_CASE + 1), &mut file)? > LARGEST_CASE {
        return Err(usage!("that is more than {}; nothing was stored", size(LARGEST_CASE)));
    }
    Ok(Content::of_file(file)?)
}

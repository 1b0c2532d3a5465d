//! Files of results: one [`Judgement`] on each line, as `--json` prints them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::model::{Judgement, MIB, OrUsage};
use crate::sys::files::{read_at, write_all_at};

const LONGEST_LINE: u64 = 256 * MIB;
/// How every line that we write begins.
const OPENING: &[u8] = br#"{"version":"#;

/// Where a line lies in its file.
#[derive(Debug, Clone, Copy)]
pub struct LineSpan {
    start: u64,
    length: usize,
}

/// Hands `each` the results in `source`, one at a time. If the writer died in the middle of the
/// last line, this returns where that line starts.
pub fn read(
    source: impl Read,
    name: &str,
    mut each: impl FnMut(Judgement, LineSpan) -> Result<()>,
) -> Result<Option<u64>> {
    let (mut source, mut line, mut start) = (BufReader::new(source), Vec::new(), 0);
    for number in 1u64.. {
        line.clear();
        let length = (&mut source).take(LONGEST_LINE + 1).read_until(b'\n', &mut line);
        let length = length.with_context(|| format!("cannot read {name}")).or_usage()?;
        match parse(&line) {
            _ if length == 0 => break,
            _ if line.trim_ascii().is_empty() => {}
            Ok(judgement) => each(judgement, LineSpan { start, length })?,
            Err(_) if is_torn(&line, number) => return Ok(Some(start)),
            Err(error) => return Err(error.context(format!("{name}:{number}"))).or_usage(),
        }
        start += length as u64;
    }
    Ok(None)
}

fn is_torn(line: &[u8], number: u64) -> bool {
    // After a power cut, a file may end in zeros.
    let written = line.split(|&byte| byte == 0 && number > 1).next().unwrap_or_default();
    serde_json::from_slice::<Versioned>(written)
        .map_or_else(|error| error.is_eof(), |_| written != line)
        && !line.ends_with(b"\n")
        && line.len() as u64 <= LONGEST_LINE
        && written.iter().zip(OPENING).all(|(a, b)| a == b)
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

fn parse(line: &[u8]) -> Result<Judgement> {
    const FOREIGN: &str = "this is not a result as `judge --json` prints it, one on each line";
    ensure!(line.len() as u64 <= LONGEST_LINE, "the line is longer than {} MB", LONGEST_LINE / MIB);
    let Versioned { version } = serde_json::from_slice(line).context(FOREIGN)?;
    if version > Judgement::VERSION {
        bail!("this result has version {version} of the format; a newer judge can read it");
    }
    let judgement: Judgement = serde_json::from_slice(line).context(FOREIGN)?;
    if let Some(share) = &judgement.share {
        let size = share.number.checked_sub(1).and_then(|index| share.sizes.get(index));
        ensure!(size > Some(&0), "its `share` has a `number` that does not fit its `sizes`");
    }
    Ok(judgement)
}

/// Results kept on disk, so that memory does not grow with their number.
pub struct Spool {
    file: File,
    end: Mutex<u64>,
}

impl Spool {
    pub fn temporary() -> Result<Self> {
        let file = tempfile::tempfile().context("cannot make a temporary file; check TMPDIR")?;
        Ok(Self { file, end: Mutex::new(0) })
    }

    /// Reads `file`, and prepares to add to it. A half-written last line is dropped.
    pub fn reopen(
        file: File,
        name: &str,
        mut each: impl FnMut(Judgement, LineSpan),
    ) -> Result<Self> {
        let torn = read(&file, name, |judgement, span| {
            each(judgement, span);
            Ok(())
        })?;
        if let Some(start) = torn {
            file.set_len(start)?;
        }
        let (mut end, mut last) = (file.metadata()?.len(), [b'\n']);
        read_at(&file, &mut last, end.saturating_sub(1))?;
        if last != [b'\n'] {
            write_all_at(&file, b"\n", end)?;
            end += 1;
        }
        Ok(Self { file, end: Mutex::new(end) })
    }

    pub fn push(&self, judgement: &Judgement) -> Result<LineSpan> {
        let line = serde_json::to_string(judgement)? + "\n";
        let mut end = self.end.lock().unwrap_or_else(PoisonError::into_inner);
        let span = LineSpan { start: *end, length: line.len() };
        (write_all_at(&self.file, line.as_bytes(), span.start))
            .inspect_err(|_| _ = self.file.set_len(span.start))
            .context("cannot store a result")?;
        *end += line.len() as u64;
        Ok(span)
    }

    pub fn get(&self, span: LineSpan) -> Result<Judgement> {
        let mut line = vec![0; span.length];
        let read = read_at(&self.file, &mut line, span.start).map_err(Into::into);
        read.and_then(|length| parse(&line[..length]))
            .context("a stored result has changed during the run")
    }
}

//! Gives a program its copy of a text.

use std::fs::File;
use std::io::{self, BufRead, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::check::{Content, Tidy};
use crate::model::MIB;
use crate::sys::Runner;

/// Up to this size, a copy is cheaper than letting an isolated program reopen the original.
const ALWAYS_COPIED: u64 = MIB;

/// A file rather than a pipe: the program can seek in it, and need not read it.
pub fn stdin(content: &Content, verbatim: bool, runner: &Runner) -> Result<File> {
    let mut file = match content {
        Content::File { file, size }
            if *size > ALWAYS_COPIED && (verbatim || Tidy::is_needless(content)?) =>
        {
            file.try_clone()?
        }
        _ => {
            let mut copy = match content.size() {
                ..=ALWAYS_COPIED => runner.scratch.input()?,
                size => runner.scratch.spool(size)?,
            };
            write(content, verbatim, &mut copy).with_context(|| {
                format!("cannot copy an input to {}", runner.scratch.path().display())
            })?;
            let length = copy.stream_position()?;
            copy.set_len(length)?;
            copy
        }
    };
    file.rewind()?;
    Ok(file)
}

pub fn file(content: &Content, verbatim: bool, path: &Path) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| write(content, verbatim, &mut file));
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub fn write(content: &Content, verbatim: bool, target: &mut impl Write) -> io::Result<()> {
    let mut source: Box<dyn BufRead> =
        if verbatim { Box::new(content.reader()) } else { Box::new(Tidy::new(content)?) };
    while let chunk @ [_, ..] = source.fill_buf()? {
        target.write_all(chunk)?;
        let length = chunk.len();
        source.consume(length);
    }
    Ok(())
}

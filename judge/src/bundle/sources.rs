//! Reads the files of one bundle, up to a limit: files that include each other multiply.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::sys::files::RealPath;

const MAX_MIB: usize = 16;

#[derive(Default)]
pub struct Sources {
    /// Real paths, in the order of reading.
    pub files: Vec<PathBuf>,
    bytes: usize,
}

impl Sources {
    pub fn read(&mut self, file: &Path) -> Result<Vec<u8>> {
        let failed = || format!("cannot read {}", file.display());
        self.count(fs::metadata(file).with_context(failed)?.len() as usize, file)?;
        self.files.push(file.real_path().with_context(failed)?);
        fs::read(file).with_context(failed)
    }

    /// With no byte-order mark, and with Unix line ends.
    pub fn read_source(&mut self, file: &Path) -> Result<Vec<u8>> {
        let bytes = self.read(file)?;
        ensure!(
            !matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]),
            "{} is UTF-16; save it as UTF-8",
            file.display()
        );
        let mut text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).iter().peekable();
        let mut clean = Vec::with_capacity(bytes.len());
        while let Some(&byte) = text.next() {
            clean.extend(Some(byte).filter(|_| byte != b'\r' || text.peek() != Some(&&b'\n')));
        }
        Ok(clean)
    }

    pub fn read_utf8_source(&mut self, file: &Path) -> Result<String> {
        let text = String::from_utf8(self.read_source(file)?).ok();
        text.with_context(|| format!("{} is not UTF-8; save it as UTF-8", file.display()))
    }

    /// Even an empty file counts, so that a multiplying include is refused quickly.
    pub fn count(&mut self, bytes: usize, file: &Path) -> Result<()> {
        self.bytes += bytes.max(512);
        ensure!(
            self.bytes <= MAX_MIB << 20,
            "{}: the bundle grows past {MAX_MIB} MiB here, which no online judge takes",
            file.display()
        );
        Ok(())
    }
}

//! The name of a cache entry: a hash of all that decides its contents.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::model::text::hex;
use crate::sys::files::stamp;

#[derive(Debug, Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(Sha256::new()).with(env!("CARGO_PKG_VERSION")).with(kind)
    }

    /// The length goes in too, so that `ab`, `c` differs from `a`, `bc`.
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(part.as_ref().len().to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_encoded_bytes())
    }

    pub fn with_stamp(self, path: &Path) -> Self {
        self.with(stamp(path).map(|stamp| stamp.to_string()).unwrap_or_default())
    }

    pub fn with_contents(mut self, path: &Path) -> io::Result<Self> {
        let (file, mut chunk) = (File::open(path)?, Vec::new());
        loop {
            chunk.clear();
            let length = (&file).take(1 << 16).read_to_end(&mut chunk)?;
            self = self.with(&chunk);
            if length == 0 {
                return Ok(self);
            }
        }
    }

    pub fn name(&self) -> String {
        hex(&self.0.clone().finalize()[..16])
    }
}

/// The plain hash of a text, in hexadecimal, as other tools compute it.
pub fn sha256(mut text: impl BufRead) -> io::Result<String> {
    let mut hash = Sha256::new();
    while let chunk @ [_, ..] = text.fill_buf()? {
        let length = chunk.len();
        hash.update(chunk);
        text.consume(length);
    }
    Ok(hex(&hash.finalize()))
}

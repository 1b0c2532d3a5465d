//! The one file that a bundler makes.

use std::path::PathBuf;

/// Ends every bundle, so that one can be told from a source. Being last, it shifts no line.
const SIGNATURE: &str = "/* Made by `judge bundle`. Edit the sources, not this file. */\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Used,
    Everything,
}

pub struct Bundle {
    /// Not always UTF-8: C and C++ sources come in any encoding.
    pub text: Vec<u8>,
    /// The real path of every file that was read, the solution first.
    pub sources: Vec<PathBuf>,
}

impl Bundle {
    pub(super) fn new(mut text: Vec<u8>, sources: Vec<PathBuf>) -> Self {
        if !is_bundle(&text) {
            text = [text.trim_ascii_end(), b"\n\n", SIGNATURE.as_bytes()].concat();
        }
        Self { text, sources }
    }
}

pub fn is_bundle(text: &[u8]) -> bool {
    text.ends_with(SIGNATURE.as_bytes())
}

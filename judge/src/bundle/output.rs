//! The one file that a bundler makes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::sources::Sources;

/// Ends every bundle, so that one can be told from a source. Being last, it shifts no line.
const SIGNATURE: &str = "Made by `judge bundle`. Edit the sources, not this file.";

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Used,
    Everything,
}

/// What opens a comment in some language, and what closes it.
#[derive(Clone, Copy, PartialEq)]
pub struct Comment(pub &'static str, pub &'static str);

impl Comment {
    pub const C: Self = Self("/* ", " */");
    pub const SCRIPT: Self = Self("# ", "");
}

pub struct Bundle {
    /// Not always UTF-8: C and C++ sources come in any encoding.
    pub text: Vec<u8>,
    /// The real path of every file that was read, the solution first.
    pub sources: Vec<PathBuf>,
    /// What may keep it from compiling although its sources do.
    pub obstacles: Vec<Obstacle>,
}

pub struct Obstacle {
    pub reason: String,
    /// The lines in which it would cause an error, if they are known.
    pub lines: Option<Range<usize>>,
}

impl Bundle {
    pub(super) fn new(mut text: Vec<u8>, sources: Vec<PathBuf>, comment: Comment) -> Self {
        if !is_bundle(&text) {
            let signature = format!("\n\n{}{SIGNATURE}{}\n", comment.0, comment.1);
            text = [text.trim_ascii_end(), signature.as_bytes()].concat();
        }
        Self { text, sources, obstacles: Vec::new() }
    }

    /// For a solution that needs no other file.
    pub fn of_one_file(solution: &Path, comment: Comment) -> Result<Self> {
        let mut sources = Sources::default();
        Ok(Self::new(sources.read_source(solution)?, sources.files, comment))
    }
}

pub fn is_bundle(text: &[u8]) -> bool {
    let last_line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    String::from_utf8_lossy(last_line).trim_matches(|c: char| "/*#-() ".contains(c)) == SIGNATURE
}

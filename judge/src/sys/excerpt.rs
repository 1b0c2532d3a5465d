//! Keeps the start and the end of a stream of any length.

use crate::model::text;

/// Bytes kept at each end: enough for a compiler's first errors or a stack trace's last lines.
const KEPT: usize = 4096;

#[derive(Debug, Default)]
pub struct Excerpt {
    bytes: Vec<u8>,
    cut: bool,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * KEPT {
            self.bytes.drain(KEPT..self.bytes.len() - KEPT);
            self.cut = true;
        }
    }

    pub fn into_text(self) -> String {
        if !self.cut {
            return text::visible(&self.bytes);
        }
        let (head, tail) = self.bytes.split_at(KEPT);
        format!("{}\n…\n{}", text::visible(head), text::visible(tail))
    }
}

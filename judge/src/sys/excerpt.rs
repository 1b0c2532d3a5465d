//! Keeps the start and the end of a stream of any length.

use std::collections::VecDeque;

use super::files::plain_newlines;
use crate::model::text;

#[derive(Debug)]
pub struct Excerpt {
    /// Bytes at each end.
    kept: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: bool,
}

impl Excerpt {
    pub fn new(kept: usize) -> Self {
        Self { kept, head: Vec::new(), tail: VecDeque::new(), cut: false }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.kept - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.cut |= self.tail.len() > self.kept;
        self.tail.drain(..self.tail.len().saturating_sub(self.kept));
    }

    /// The text that is safe to print, and the raw one if it has escape sequences.
    pub fn into_texts(self) -> (String, Option<String>) {
        let gap = if self.cut { "\n…\n" } else { "" };
        let bytes = plain_newlines([self.head, gap.into(), self.tail.into()].concat());
        let raw = bytes.contains(&0x1b).then(|| String::from_utf8_lossy(&bytes).into_owned());
        (text::visible(&bytes), raw)
    }
}

//! The end of a dialogue between a solution and its interactor.

use std::collections::VecDeque;

use crate::model::text::{clip, visible_line};
use crate::sys::files::plain_newlines;

/// How many lines are kept: usually, and when the whole dialogue is asked for.
const LINES: [usize; 2] = [10, 200];
const WIDTH: usize = 100;

#[derive(Debug, Default)]
pub struct Transcript {
    most: usize,
    /// Each line's speaker, and its start.
    lines: VecDeque<(char, Vec<u8>)>,
    /// Whether the last line has yet to end.
    open: bool,
    cut: bool,
}

impl Transcript {
    pub fn new(whole: bool) -> Self {
        Self { most: LINES[usize::from(whole)], ..Self::default() }
    }

    pub fn record(&mut self, speaker: char, bytes: &[u8]) {
        let start = memchr::memrchr_iter(b'\n', bytes).nth(self.most + 1).unwrap_or(0);
        for piece in bytes[start..].split_inclusive(|&byte| byte == b'\n') {
            if !(self.open && self.lines.back().is_some_and(|(last, _)| *last == speaker)) {
                self.lines.push_back((speaker, Vec::new()));
            }
            self.open = !piece.ends_with(b"\n");
            if let Some((_, line)) = self.lines.back_mut() {
                let room = (4 * WIDTH).saturating_sub(line.len());
                line.extend(piece.strip_suffix(b"\n").unwrap_or(piece).iter().take(room));
            }
            if self.lines.len() > self.most {
                self.lines.pop_front();
                self.cut = true;
            }
        }
    }

    pub fn into_text(self) -> String {
        let lines = self.lines.iter().map(|(speaker, line)| {
            let mut line = plain_newlines([line, &b"\n"[..]].concat());
            line.pop();
            format!("{speaker} {}", clip(&visible_line(line), WIDTH))
        });
        self.cut.then(|| "…".to_owned()).into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }
}

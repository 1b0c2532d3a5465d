//! Text as people read it: printable, bounded and in natural order.

use std::cmp::Ordering;
use std::fmt::Write;

/// Spells out whatever a terminal would hide or obey. Only line feeds and tabs stay as they are.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            _ = match c {
                ' ' | '\n' | '\t' => text.write_char(c),
                '\r' => text.write_str("\\r"),
                _ if c.is_ascii_control() => write!(text, "\\x{:02x}", c as u8),
                _ if is_invisible(c) => write!(text, "{}", c.escape_unicode()),
                _ => text.write_char(c),
            };
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\x{byte:02x}"));
    }
    text
}

/// [`visible`], for what must stay on one line.
pub fn visible_line(bytes: impl AsRef<[u8]>) -> String {
    visible(bytes).replace('\n', "\\n").replace('\t', "\\t")
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// At most `width` characters, the last being `…` if some were cut.
pub fn clip(text: &str, width: usize) -> String {
    match text.chars().nth(width) {
        Some(_) => text.chars().take(width.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The first `head` and the last `tail` lines, each clipped to `width`.
pub fn excerpt(text: &str, head: usize, tail: usize, width: usize) -> String {
    let mut lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() > head + tail + 1 {
        lines.splice(head..lines.len() - tail, ["…"]);
    }
    lines.iter().map(|line| clip(line, width)).collect::<Vec<_>>().join("\n")
}

/// Orders runs of digits by their value, so that 2 comes before 10.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0].to_ascii_lowercase(), 0, &[][..]);
            }
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// `; did you mean …?` if one of `known` is close to `typed`, and nothing otherwise.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(typed, known) {
        Some((name, likeness)) if likeness > 0.75 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// The most similar of `known`, and how similar it is, from 0 to 1.
pub fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, f64)> {
    let typed = clip(&typed.to_lowercase(), 100);
    let scored =
        known.into_iter().map(|name| (name, strsim::jaro_winkler(&typed, &name.to_lowercase())));
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `0.6 ms`, `35 ms`, `2 s`, `2.41 s`.
pub fn time(millis: f64) -> String {
    match millis {
        ..9.95 => format!("{} ms", (millis * 10.0).round() / 10.0),
        ..999.5 => format!("{millis:.0} ms"),
        _ => format!("{} s", (millis / 10.0).round() / 100.0),
    }
}

/// `2.1 MB`, `256 MB`.
pub fn size(bytes: u64) -> String {
    format!("{} MB", (bytes as f64 / super::MIB as f64 * 10.0).round() / 10.0)
}

/// A path as the name of a case or a solution, which has `/` on every system.
pub fn slashed(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a path, as it is written, cannot lead out of the folder that it starts from.
pub fn stays_inside(path: impl AsRef<std::path::Path>) -> bool {
    use std::path::Component::{CurDir, Normal};
    path.as_ref().components().all(|part| matches!(part, Normal(_) | CurDir))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["01", "1", "2", "10", "99999999999999999999999", "a2", "A10", "a10/1", "b"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }

    #[test]
    fn hidden_characters_are_spelled_out_once() {
        let shown = visible_line(b"\x1b[2J\xff\xc2\xa0\xe2\x80\x8b\t\xc3\xa9\r\n");
        assert_eq!(shown, r"\x1b[2J\xff\u{a0}\u{200b}\té\r\n");
        assert_eq!(visible_line(&shown), shown);
    }
}

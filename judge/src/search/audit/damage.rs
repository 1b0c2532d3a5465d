//! Ways to spoil a text, for the validator or the checker that should refuse it.

use std::ops::Range;

use anyhow::Result;

use crate::check::Content;
use crate::model::{Case, Data};
use crate::search::validate::read_text;

/// Too large for 64 bits.
pub const HUGE: &str = "99999999999999999999";
/// Each text is tried some fifty times, so neither it nor its case's input may be longer.
const LONGEST: u64 = 256 * 1024;

/// What was done to a text, in words, and what became of it.
pub type Damaged = (String, Vec<u8>);

/// Up to `most` cases whose `part` is worth spoiling, each with that text. They range from the
/// shortest to long ones, and no two texts are the same.
pub fn chosen(
    cases: &[Case],
    part: fn(&Case) -> Option<&Data>,
    most: usize,
) -> Result<Vec<(&Case, Vec<u8>)>> {
    let mut sized = Vec::new();
    for (case, data) in cases.iter().filter_map(|case| Some((case, part(case)?))) {
        sized.push((Content::open(data)?.size(), case, data));
    }
    let is_short = |data| Content::open(data).is_ok_and(|text| text.size() <= LONGEST);
    sized.retain(|(size, case, _)| *size <= LONGEST && is_short(&case.input));
    sized.sort_by_key(|(size, ..)| *size);
    // One of each length comes first, or a rare long answer would be lost among the short ones.
    let by_size = Vec::from_iter(sized.chunk_by(|a, b| a.0 == b.0).map(|same| &same[0]));
    let spread = by_size.iter().copied().step_by(by_size.len().div_ceil(most).max(1));
    let mut chosen = Vec::<(&Case, Vec<u8>)>::new();
    for &(_, case, data) in spread.chain(sized.iter().take(10 * most)) {
        let text = read_text(data, LONGEST)?.unwrap_or_default();
        if chosen.len() < most && chosen.iter().all(|(_, other)| *other != text) {
            chosen.push((case, text));
        }
    }
    Ok(chosen)
}

/// Texts that no format allows.
pub fn garbage() -> Vec<Damaged> {
    vec![
        ("garbage".into(), b"x?#q ~zz!\n".into()),
        ("bytes that are no text".into(), b"\xff\x00\x80\x01\n".into()),
    ]
}

/// `text` with too little or too much in it.
pub fn cut_and_extended(text: &[u8]) -> Vec<Damaged> {
    let (text, mut damaged) = (text.trim_ascii_end(), Vec::new());
    let mut add = |name: &str, parts: &[&[u8]]| damaged.push((name.into(), parts.concat()));
    add("a word after the end", &[text, b"\nx?#q\n"]);
    if let Some(end) = text.iter().rposition(|&byte| byte == b'\n') {
        add("the last line cut off", &[&text[..=end]]);
    }
    if let Some(end) =
        text.iter().rposition(u8::is_ascii_whitespace).filter(|&end| text[end] == b' ')
    {
        add("the last word cut off", &[&text[..end], b"\n"]);
    }
    damaged
}

/// `text` with each of `values` in the place of one number: those at the start of its first lines,
/// and of its last. Those are the fields of most formats.
pub fn with_numbers(text: &[u8], values: &[&str]) -> Vec<Damaged> {
    let lines = Vec::from_iter(text.trim_ascii_end().split(|&byte| byte == b'\n'));
    let place = |part: &[u8]| -> Range<usize> {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let mut damaged = Vec::new();
    for (row, line) in (1..).zip(&lines).filter(|&(row, _)| row <= 3 || row == lines.len()) {
        let line_name = if row <= 3 { format!("line {row}") } else { "the last line".into() };
        let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        for (column, word) in (1..).zip(words).take(3).filter(|(_, word)| is_number(word)) {
            let Range { start, end } = place(word);
            damaged.extend(values.iter().map(|value| {
                let name = format!("`{value}` as word {column} of {line_name}");
                (name, [&text[..start], value.as_bytes(), &text[end..]].concat())
            }));
        }
    }
    damaged
}

fn is_number(word: &[u8]) -> bool {
    let is_plain = word.iter().all(|byte| b"0123456789.-".contains(byte));
    is_plain && str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

//! Changes an input whose structure is unknown. A validator throws out the changes that break it.

use std::ops::Range;

use fastrand::Rng;

/// One change or a few. `constants` are the numbers in the solution's source.
pub fn vary(input: &[u8], constants: &[i64], rng: &mut Rng) -> Vec<u8> {
    let mut text = input.to_vec();
    for _ in 0..[1, 1, 1, 2, 2, 4][rng.usize(..6)] {
        // A change that this text has no place for gives way to another.
        (0..8).find_map(|_| match rng.u8(..8) {
            0..4 => change_number(&mut text, constants, rng),
            4 | 5 => change_letter(&mut text, rng),
            _ => change_line(&mut text, rng),
        });
    }
    text
}

/// Where each run of digits is, and its value.
fn numbers(text: &[u8]) -> Vec<(Range<usize>, i64)> {
    let mut end = 0;
    let runs = text.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).filter_map(|run| {
        end += run.len();
        Some((end - run.len()..end, str::from_utf8(run).ok()?.parse().ok()?))
    });
    runs.collect()
}

fn change_number(text: &mut Vec<u8>, constants: &[i64], rng: &mut Rng) -> Option<()> {
    let numbers = numbers(text);
    let (place, old) = rng.choice(&numbers)?.clone();
    let near = match rng.u8(..6) {
        0 => 1,
        1 => old,
        2 => *rng.choice(constants)?,
        3 => rng.i64(0..=old.saturating_mul(2)),
        _ => rng.choice(&numbers)?.1,
    };
    let new = near.saturating_add([-1, 0, 0, 1][rng.usize(..4)]).max(0);
    text.splice(place, new.to_string().into_bytes());
    (new != old).then_some(())
}

/// Replaces, removes or repeats a character that is no digit and no space.
fn change_letter(text: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let is_letter = |&at: &usize| text[at].is_ascii_graphic() && !text[at].is_ascii_digit();
    let letters = Vec::from_iter((0..text.len()).filter(is_letter));
    let (at, other) = (*rng.choice(&letters)?, text[*rng.choice(&letters)?]);
    match rng.u8(..4) {
        0 => _ = text.remove(at),
        1 => text.insert(at, other),
        _ => text[at] = other,
    }
    Some(())
}

/// Swaps or copies lines, or adds or removes one and mends the number that may count them.
fn change_line(text: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let mut lines = Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n'));
    let (one, other) = (rng.choice(1..lines.len())?, rng.choice(1..lines.len())?);
    let before = lines.len() as i64;
    match rng.u8(..4) {
        0 => lines.swap(one, other),
        1 => lines[one] = lines[other],
        2 => lines.insert(one, lines[other]),
        _ => _ = lines.remove(one),
    }
    let (added, count) = (lines.len() as i64 - before, rng.choice(numbers(lines[0])));
    *text = lines.concat();
    if let Some((place, count)) = count {
        text.splice(place, count.saturating_add(added).to_string().into_bytes());
    }
    Some(())
}

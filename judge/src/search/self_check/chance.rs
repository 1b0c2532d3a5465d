//! Tells whether a solution means to depend on chance or on the clock.

use std::fs;
use std::path::PathBuf;

use crate::lex::words;

/// In lower case. A word of the source may start with one of these.
const SIGNS: &str = "rand srand drand lrand urandom getrandom threadlocalrandom splittablerandom \
    mt19937 minstd default_random rng shuffle xorshift seed chrono clock instant nanotime \
    currenttimemillis gettimeofday perf_counter __rdtsc";

/// The first word of the sources that says so.
pub fn sign_of_chance(files: &[PathBuf]) -> Option<String> {
    let texts = files.iter().filter_map(|file| fs::read(file).ok());
    let source = String::from_utf8_lossy(&Vec::from_iter(texts.flatten())).into_owned();
    // Templates are full of headers and generators that nothing uses.
    let is_used = |line: &&str| match words(line).take(2).collect::<Vec<_>>()[..] {
        ["include", ..] => false,
        ["mt19937" | "mt19937_64", name] => words(&source).filter(|&it| it == name).count() > 1,
        _ => true,
    };
    let code = source.lines().map(|line| line.split("//").next().unwrap_or(line));
    code.filter(is_used).find_map(|line| {
        let is_sign = |word: &&str| {
            let lower = word.to_ascii_lowercase();
            SIGNS.split(' ').any(|sign| lower.starts_with(sign))
                || lower == "time" && (line.contains("time(") || line.contains("import"))
        };
        words(line).find(is_sign).map(String::from)
    })
}

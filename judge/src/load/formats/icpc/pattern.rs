//! The globs of `submissions.yaml`: `*` within a name, and `{a,b}`.
//!
//! Braces are never multiplied out. A match reads the pattern once, and keeps every place in the
//! path that it may have reached.

use anyhow::{Result, ensure};

use crate::model::text::clip;

/// In bytes.
const LONGEST: usize = 10_000;

pub struct Pattern(Vec<Token>);

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Byte(u8),
    Star,
    Open,
    Comma,
    Close,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        let shown = clip(text, 60);
        ensure!(text.len() <= LONGEST, "the pattern `{shown}` is longer than {LONGEST} bytes");
        ensure!(
            !text.contains("**") && !text.contains('['),
            "the pattern `{shown}` has `**` or `[`, which the format does not allow"
        );
        let mut tokens: Vec<Token> = text.trim_end_matches('/').bytes().map(Token::Byte).collect();
        // Each open brace with its commas. They stay plain text unless the brace is closed.
        let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
        for index in 0..tokens.len() {
            match (tokens[index], open.last_mut()) {
                (Token::Byte(b'*'), _) => tokens[index] = Token::Star,
                (Token::Byte(b'{'), _) => open.push((index, Vec::new())),
                (Token::Byte(b','), Some((_, commas))) => commas.push(index),
                (Token::Byte(b'}'), Some((start, commas))) => {
                    (tokens[*start], tokens[index]) = (Token::Open, Token::Close);
                    commas.iter().for_each(|&comma| tokens[comma] = Token::Comma);
                    open.pop();
                }
                _ => {}
            }
        }
        Ok(Self(without_padding(&tokens)))
    }

    /// Those of `path` and the folders above it that match.
    pub fn matches<'a>(&self, path: &'a str) -> Vec<&'a str> {
        let bytes = path.as_bytes();
        let nowhere = vec![false; bytes.len() + 1];
        let mut reached = nowhere.clone();
        reached[0] = true;
        // For each open brace: where it began, and where its finished choices ended.
        let mut braces: Vec<[Vec<bool>; 2]> = Vec::new();
        for &token in &self.0 {
            match (token, braces.last_mut()) {
                (Token::Byte(wanted), _) => {
                    reached.rotate_right(1);
                    reached[0] = false;
                    reached[1..]
                        .iter_mut()
                        .zip(bytes)
                        .for_each(|(it, &byte)| *it &= byte == wanted);
                }
                (Token::Star, _) => {
                    for (place, &byte) in bytes.iter().enumerate() {
                        reached[place + 1] |= reached[place] && byte != b'/';
                    }
                }
                (Token::Comma | Token::Close, Some([began, ended])) => {
                    ended.iter_mut().zip(&reached).for_each(|(ended, now)| *ended |= now);
                    reached.clone_from(if token == Token::Comma { began } else { ended });
                    braces.truncate(braces.len() - usize::from(token == Token::Close));
                }
                _ => braces.push([reached.clone(), nowhere.clone()]),
            }
        }
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.filter(|&end| reached[end]).map(|end| &path[..end]).collect()
    }
}

/// `{a, b}` means `{a,b}`.
fn without_padding(tokens: &[Token]) -> Vec<Token> {
    const SPACE: Token = Token::Byte(b' ');
    let mut kept = Vec::new();
    for &token in tokens {
        while matches!(token, Token::Comma | Token::Close) && kept.last() == Some(&SPACE) {
            kept.pop();
        }
        if token != SPACE || !matches!(kept.last(), Some(Token::Open | Token::Comma)) {
            kept.push(token);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Multiplies the braces out, and asks another implementation about each result.
    fn reference(pattern: &str, path: &str) -> bool {
        let braces = pattern.find('}').and_then(|end| Some((pattern[..end].rfind('{')?, end)));
        if let Some((start, end)) = braces {
            let with = |choice| format!("{}{choice}{}", &pattern[..start], &pattern[end + 1..]);
            return pattern[start + 1..end].split(',').any(|choice| reference(&with(choice), path));
        }
        let mut plain: Vec<char> = pattern.chars().collect();
        plain.dedup_by(|a, b| [*a, *b] == ['*'; 2]);
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        glob::Pattern::new(&String::from_iter(plain)).unwrap().matches_with(path, options)
    }

    fn balanced() -> impl Strategy<Value = String> {
        "[aé/*]{0,2}".prop_recursive(3, 10, 3, |inner| {
            let choices = prop::collection::vec(inner.clone(), 1..4);
            (inner.clone(), choices, inner).prop_map(|(before, choices, after)| {
                format!("{before}{{{}}}{after}", choices.join(","))
            })
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn matches_what_the_multiplied_braces_match(text in balanced(), path in "[aé/]{0,5}") {
            if let Ok(pattern) = Pattern::new(&text) {
                let whole = pattern.matches(&path).last() == Some(&&*path);
                prop_assert_eq!(whole, reference(text.trim_end_matches('/'), &path));
            }
        }

        #[test]
        fn any_text_names_only_the_path_and_its_folders(text in "[aé/*{}, ]{0,12}", path in "[aé/{},]{0,6}") {
            for found in Pattern::new(&text).iter().flat_map(|pattern| pattern.matches(&path)) {
                prop_assert!(found == path || path[found.len()..].starts_with('/'));
            }
        }
    }

    #[test]
    fn padding_is_dropped_and_a_lone_brace_is_text() {
        let matches = |pattern: &str, path| Pattern::new(pattern).unwrap().matches(path);
        assert_eq!(matches("{ a , b c }", "b c/d"), ["b c"]);
        assert_eq!(matches("}{a,{b,c}", "}{a,c"), ["}{a,c"]);
    }

    #[test]
    fn braces_that_multiply_or_nest_cost_only_their_length() {
        let path = "a".repeat(200);
        for text in ["{a,*}".repeat(2000), "{".repeat(4000) + "*" + &"}".repeat(4000)] {
            assert_eq!(Pattern::new(&text).unwrap().matches(&path), [&path]);
        }
    }
}

//! From a title in any script to names that are safe in a path and short to type.

use deunicode::deunicode_with_tofu;

const LONGEST: usize = 20;
/// Contests may differ only in their last word, such as the division.
const LONGEST_CONTEST: usize = 80;

/// `a` for `A. Watermelon`, `c2` for `Problem C2: Trees` and `1098` for `#1098. Questions`.
pub fn label(title: &str) -> Option<String> {
    let title = plain(title);
    let end = title.find(|c: char| !c.is_ascii_alphanumeric())?;
    let (label, rest) = title.split_at(end);
    let letters = label.trim_end_matches(|c: char| c.is_ascii_digit());
    // `A - B` is a title and `A-B` a sum, and the dot of `3.14` sets nothing apart.
    let is_set_apart = [". ", ":", ") ", " - "].iter().any(|mark| rest.starts_with(mark))
        || rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_label = (1..=6).contains(&label.len()) && (letters.len() <= 1 || label == "ex");
    (is_set_apart && is_label).then(|| label.to_owned())
}

/// The first words, with dashes between them.
pub fn slug(title: &str) -> String {
    first_words(title, LONGEST).unwrap_or_else(|| "problem".into())
}

/// The extension's `group` is `Judge - Contest`, or only the judge.
pub fn judge(group: &str, url: &str) -> String {
    let host = url.split('/').nth(2).unwrap_or_default().trim_start_matches("www.");
    let names = [group.split(" - ").next(), host.split('.').next()];
    names.into_iter().find_map(|name| first_words(name?, LONGEST)).unwrap_or_else(|| "other".into())
}

/// `abc300` or `1878` from the address, because a contest's title is long to type.
pub fn contest(group: &str, url: &str) -> String {
    let parts: Vec<&str> = url.split(['/', '?', '#']).skip(3).collect();
    let id = (0..parts.len()).find_map(|start| match parts[start..] {
        ["contest" | "contests" | "gym", id, ..]
        | ["problemset", "problem" | "gymProblem", id, _, ..] => Some(id),
        _ => None,
    });
    let names = [id, group.split_once(" - ").map(|(_, contest)| contest)];
    names
        .into_iter()
        .find_map(|name| first_words(name?, LONGEST_CONTEST))
        .unwrap_or_else(|| "practice".into())
}

fn first_words(title: &str, longest: usize) -> Option<String> {
    let title = plain(title).replace('\'', "").replace('+', " plus ");
    let mut words =
        title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug: String = words.next()?.chars().take(longest).collect();
    for word in words {
        if slug.len() + 1 + word.len() > longest {
            break;
        }
        slug = format!("{slug}-{word}");
    }
    Some(slug)
}

/// In small ASCII letters, and without what some judges put before every title.
fn plain(title: &str) -> String {
    let title = deunicode_with_tofu(title, " ").trim().to_ascii_lowercase();
    let bare = title.strip_prefix("problem ").unwrap_or(&title);
    bare.trim_start_matches(['#', ' ']).to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn titles_give_the_names_that_people_would_choose() {
        for (title, short, long) in [
            ("A. Two Towers", Some("a"), "a-two-towers"),
            ("Ex - Last Train", Some("ex"), "ex-last-train"),
            ("Problem C2: Trees (hard version)", Some("c2"), "c2-trees-hard"),
            ("#1098. Questions", Some("1098"), "1098-questions"),
            ("1000.A+B", Some("1000"), "1000-a-plus-b"),
            ("A/B", None, "a-b"),
            ("A Walk", None, "a-walk"),
            ("Mr. O'Neil's Café", None, "mr-oneils-cafe"),
            ("3.14 Pies", None, "3-14-pies"),
            ("Сумма чисел", None, "summa-chisel"),
            ("../..", None, "problem"),
        ] {
            assert_eq!((label(title).as_deref(), &*slug(title)), (short, long), "{title}");
        }
    }

    #[test]
    fn a_contest_is_named_by_its_address_or_else_by_its_title() {
        for (group, url, expected) in [
            (
                "Codeforces - Round 900",
                "https://codeforces.com/contest/1878/problem/A",
                "codeforces/1878",
            ),
            (
                "Codeforces - Round 900",
                "https://codeforces.com/problemset/problem/1878/A",
                "codeforces/1878",
            ),
            (
                "AtCoder - ABC 300",
                "https://atcoder.jp/contests/abc300/tasks/abc300_a",
                "atcoder/abc300",
            ),
            (
                "CSES - CSES Problem Set",
                "https://cses.fi/problemset/task/1068",
                "cses/cses-problem-set",
            ),
            ("", "https://www.spoj.com/problems/TEST/", "spoj/practice"),
            (".. - ..", "https://../contest/../..", "other/practice"),
        ] {
            assert_eq!(format!("{}/{}", judge(group, url), contest(group, url)), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn every_title_gives_plain_short_names(title in "(?s).{0,40}|[A-C1#. :/-]{0,8}") {
            for name in label(&title).into_iter().chain([slug(&title)]) {
                prop_assert!((1..=LONGEST).contains(&name.len()) && !name.starts_with('-'));
                prop_assert!(name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')));
            }
        }
    }
}

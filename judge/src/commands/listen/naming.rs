//! From a title in any script to names that are safe in a path and short to type.

use deunicode::deunicode_with_tofu;

const LONGEST: usize = 20;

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
    let title = plain(title).replace('\'', "").replace('+', " plus ");
    let mut words =
        title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug: String = words.next().unwrap_or("problem").chars().take(LONGEST).collect();
    for word in words {
        if slug.len() + 1 + word.len() > LONGEST {
            break;
        }
        slug = format!("{slug}-{word}");
    }
    slug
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

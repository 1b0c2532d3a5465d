//! Command lines for the user to paste into a shell.

pub use super::os::terminal::quote;

pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

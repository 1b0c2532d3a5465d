//! Fills in the `{placeholders}` of a language's commands.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::model::{Language, usage};

#[derive(Debug, Clone, Default)]
pub struct Values(BTreeMap<&'static str, Vec<String>>);

impl Values {
    pub fn set(&mut self, name: &'static str, value: impl ToString) -> &mut Self {
        self.set_list(name, [value.to_string()])
    }

    pub fn set_list(
        &mut self,
        name: &'static str,
        values: impl IntoIterator<Item = String>,
    ) -> &mut Self {
        self.0.insert(name, values.into_iter().collect());
        self
    }

    /// A word that is just one placeholder becomes as many words as that has values.
    pub fn expand(&self, words: &[String]) -> Vec<String> {
        let expand = |word: &String| {
            let list = word.strip_prefix('{').and_then(|rest| self.0.get(rest.strip_suffix('}')?));
            list.cloned().unwrap_or_else(|| vec![self.fill(word)])
        };
        words.iter().flat_map(expand).collect()
    }

    pub fn environment(&self, language: &Language) -> BTreeMap<String, String> {
        language.environment.iter().map(|(name, value)| (name.clone(), self.fill(value))).collect()
    }

    /// One pass, so that braces in a file's name stay as they are. So do unknown placeholders.
    pub fn fill(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |filled, piece| {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.0.get(name)?, rest))) {
                Some((values, rest)) => filled + &values.join(" ") + rest,
                None => filled + "{" + piece,
            }
        })
    }
}

/// A path as a word of a command.
pub fn word(path: &Path) -> Result<String> {
    let text = path.to_str().map(str::to_owned);
    text.ok_or_else(|| usage!("the path {} is not UTF-8; rename it", path.display()))
}

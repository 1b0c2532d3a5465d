//! Fills in the `{placeholders}` of a language's commands.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::model::{Language, Limits, MIB, PLACEHOLDERS, usage};

#[derive(Debug, Clone, Default)]
pub struct Values(BTreeMap<&'static str, Vec<String>>);

impl Values {
    /// With every placeholder of a command, each standing for nothing.
    pub fn blank() -> Self {
        Self(PLACEHOLDERS.into_iter().map(|name| (name, Vec::new())).collect())
    }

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

    pub fn set_limits(&mut self, language: &Language, limits: Limits) {
        // The JVM refuses more than 1 GB, and Node needs some room beyond what it is told.
        let stack = limits.stack().min(1024 * MIB) / 16 * 15;
        // The JVM itself takes about 40 MB, and garbage alone must not carry it past the limit.
        let (memory, margin) = (limits.memory / MIB, language.heap_margin.unwrap_or(44));
        let heap = memory.saturating_sub(margin.into()).max(memory / 2);
        self.set("memory_mb", memory).set("heap_mb", heap).set("stack_kb", stack / 1024);
        self.set_list("run_flags", self.expand(&language.run_flags.0));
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

    /// One pass, so that braces in a file's name stay as they are. So do all other braces.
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

//! The built-in languages with the user's changes.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::Settings;
use crate::model::text::suggestion;
use crate::model::{Language, Languages};
use crate::sys::programs;

const BUILT_IN: &str = include_str!("languages.toml");

/// Settings that were written for a release without these define them whole, and get none of our keys.
const REPLACEABLE: [&str; 7] = ["csharp", "dotnet", "haskell", "ruby", "d", "pascal", "ocaml"];

impl Settings {
    pub fn languages(&self) -> Result<Languages> {
        // Every problem asks, and few change anything.
        static UNCHANGED: OnceLock<Vec<Arc<Language>>> = OnceLock::new();
        let is_unchanged = self.languages.is_empty() && self.language.is_none();
        let all = match UNCHANGED.get() {
            Some(all) if is_unchanged => all.clone(),
            _ => self.read_languages()?,
        };
        if is_unchanged {
            UNCHANGED.get_or_init(|| all.clone());
        }
        Ok(Languages { all, include: self.include.clone() })
    }

    fn read_languages(&self) -> Result<Vec<Arc<Language>>> {
        let mut tables: BTreeMap<String, toml::Table> = toml::from_str(BUILT_IN)?;
        for (id, changes) in toml::from_str::<BTreeMap<_, toml::Table>>(programs::LANGUAGES)? {
            tables.entry(id).or_default().extend(changes);
        }
        let profile = Self::merge(&[&Self { profile: self.profile.clone(), ..Self::default() }])?;
        let mut unchanged = BTreeMap::new();
        for (id, changes) in &self.languages {
            let is_whole = changes.contains_key("extensions") && changes.contains_key("run");
            if is_whole && REPLACEABLE.contains(&&**id) {
                tables.remove(id);
            }
            let of_profile = profile.languages.get(id);
            if let Some(mut table) = tables.get(id).filter(|_| of_profile != Some(changes)).cloned()
            {
                table.extend(of_profile.cloned().unwrap_or_default());
                unchanged.insert(id, Box::new(table.try_into()?));
            }
            tables.entry(id.clone()).or_default().extend(changes.clone());
        }
        let known = |id: &String| {
            ensure!(
                tables.contains_key(id),
                "there is no language `{id}`{}",
                suggestion(id, tables.keys().map(String::as_str))
            );
            let mut language = Language { id: id.clone(), ..tables[id].clone().try_into()? };
            ensure!(
                !language.extensions.is_empty() && !language.run.0.is_empty(),
                "the new language `{id}` needs `extensions` and `run`; the built-in ones are listed by `judge doctor`"
            );
            if language.name.is_empty() {
                language.name = id.clone();
            }
            Ok(language)
        };
        self.language.as_ref().map(known).transpose()?;
        let mut all = Vec::new();
        for id in tables.keys() {
            let language = known(id)?;
            all.push(Arc::new(Language {
                host: language.runtime.as_ref().map(known).transpose()?.map(Box::new),
                unchanged: unchanged.remove(id),
                ..language
            }));
        }
        // The chosen language, then the user's own, then ours in their order. Few people have both
        // compilers of C#, so there the one that is installed comes first.
        all.sort_by_cached_key(|language| {
            (
                self.language.as_ref() != Some(&language.id),
                language.id == "csharp" && lacks_tool(language),
                BUILT_IN.find(&format!("\n[{}]", language.id)),
            )
        });
        Ok(all)
    }
}

fn lacks_tool(language: &Language) -> bool {
    !language.tools.is_empty() && language.tools.iter().all(|tool| programs::find(tool).is_none())
}

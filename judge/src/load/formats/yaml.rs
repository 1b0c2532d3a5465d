//! Reads packages' YAML files leniently in form, since real ones vary, but never wrongly.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

use crate::load::package::read_text;
use crate::model::text::{clip, suggestion};

/// A mapping that knows where it stands. A null value counts as absent.
#[derive(Debug, Clone, Default)]
pub struct Yaml {
    /// The file, and the keys that lead here.
    pub place: String,
    entries: Map<String, Value>,
}

impl Yaml {
    /// A missing file is an empty one. `prepare` sees the text first.
    pub fn read(path: &Path, prepare: impl Fn(String) -> String) -> Result<Self> {
        Self::parse(path.display().to_string(), &prepare(read_text(path)?.unwrap_or_default()))
    }

    pub fn parse(place: String, text: &str) -> Result<Self> {
        let value = parse_value(&place, text)?;
        Self::of(place, &value)
    }

    fn of(place: String, value: &Value) -> Result<Self> {
        let mut entries = match value {
            Value::Null => Map::new(),
            Value::Object(entries) => entries.clone(),
            _ => bail!("{place} should hold lines of `key: value`"),
        };
        entries.retain(|_, value| !value.is_null());
        Ok(Self { place, entries })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.entries.get(key)
    }

    pub fn is_map(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(Value::is_object)
    }

    /// With the `keys` of `parent` that it does not set itself.
    pub fn inheriting(mut self, parent: &Self, keys: &str) -> Self {
        for (key, value) in
            parent.entries.iter().filter(|(key, _)| keys.split_whitespace().any(|it| it == *key))
        {
            self.entries.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn map(&self, key: &str) -> Result<Self> {
        Self::of(format!("{}: `{key}`", self.place), self.entries.get(key).unwrap_or_default())
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        let read = |value| scalar(value).ok_or_else(|| self.wrong(key, "a single value"));
        self.entries.get(key).map(read).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let read = |text: String| {
            let number =
                text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| self.wrong(key, "a number"))
        };
        self.text(key)?.map(read).transpose()
    }

    pub fn between(&self, key: &str, least: f64, most: f64) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if !(least..=most).contains(&number) => {
                Err(self.wrong(key, &format!("a number from {least} to {most}")))
            }
            number => Ok(number),
        }
    }

    /// A list, or one string that is split at spaces.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let read = |value: &Value| match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            _ => Some(scalar(value)?.split_whitespace().map(Into::into).collect()),
        };
        let read = |value| read(value).ok_or_else(|| self.wrong(key, "a list of strings"));
        self.entries.get(key).map(read).transpose()
    }

    /// The legacy form `{name: PROGRAM, flags: FLAGS}`, if `key` has it.
    pub fn named_flags(&self, key: &str) -> Result<Option<(String, Vec<String>)>> {
        let map = if self.is_map(key) { self.map(key)? } else { Self::default() };
        let is_named = map.keys().all(|key| ["name", "flags"].contains(&key));
        let Some(name) = map.text("name").ok().flatten().filter(|_| is_named) else {
            return Ok(None);
        };
        Ok(Some((name, map.words("flags")?.unwrap_or_default())))
    }

    /// The least and the most: two numbers, or one that is both.
    pub fn range(&self, key: &str) -> Result<Option<(f64, f64)>> {
        let Some(words) = self.words(key)? else { return Ok(None) };
        let numbers: Vec<f64> = words.iter().map(|word| word.parse().unwrap_or(f64::NAN)).collect();
        match numbers[..] {
            [least @ most] | [least, most] if least <= most => Ok(Some((least, most))),
            _ => Err(self.wrong(key, "a number, or two numbers with the lesser first")),
        }
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let read = |text: String| {
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            let found = choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1);
            found.ok_or_else(|| self.wrong(key, &format!("one of {}", names.join(", "))))
        };
        self.text(key)?.map(read).transpose()
    }

    pub fn wrong(&self, key: &str, wanted: &str) -> anyhow::Error {
        let found = self.entries.get(key).unwrap_or_default().to_string();
        anyhow!("{}: `{key}` should be {wanted}, not {}", self.place, clip(&found, 80))
    }

    /// A warning for each key that is not among the `known`, which spaces separate.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let known = || known.split_whitespace();
        let warn = |key| {
            format!(
                "{}: the key `{}` is ignored{}",
                self.place,
                clip(key, 60),
                suggestion(key, known())
            )
        };
        self.keys().filter(|key| !known().any(|known| known == *key)).map(warn).collect()
    }
}

pub fn parse_value(place: &str, text: &str) -> Result<Value> {
    // Constants and arguments such as `n`, `YES`, `007` and `1_000` must stay as they are.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
    };
    let value =
        serde_saphyr::from_str_with_options::<Option<Value>>(text, options).map_err(|error| {
            let reason = error.without_snippet().to_string();
            anyhow!("{place}: {}", clip(reason.lines().next().unwrap_or_default(), 300))
        })?;
    Ok(value.unwrap_or_default())
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

//! How a language is built and run. `load/languages.toml` has the values; docs/reference/languages.md the keys.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::text::suggestion;

/// What may stand between braces in a command. `workshop` is an earlier name of `tool_cache`.
pub const PLACEHOLDERS: [&str; 20] = [
    "tool",
    "home",
    "runtime",
    "standard",
    "flags",
    "run_flags",
    "source",
    "sources",
    "folder",
    "binary",
    "classes",
    "main_class",
    "deps",
    "include",
    "crates",
    "tool_cache",
    "workshop",
    "memory_mb",
    "heap_mb",
    "stack_kb",
];

/// Leaks are no bug here, and looking for them needs ptrace, which isolation forbids.
const CHECKING_ENVIRONMENT: [(&str, &str); 3] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:allocator_may_return_null=1",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
    ("RUST_BACKTRACE", "1"),
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The name of its table in the settings.
    #[serde(skip_deserializing)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub tools: Vec<String>,
    pub install: String,
    pub version: Words,
    pub locate: Words,
    pub locate_after: String,
    /// What the tool must read outside its home, when it is isolated.
    pub tool_folders: Vec<PathBuf>,
    pub runtime: Option<String>,
    /// The language that `runtime` names.
    #[serde(skip_deserializing)]
    pub host: Option<Box<Language>>,
    pub standards: Vec<String>,
    pub fallback_standards: Vec<String>,
    pub optional_flags: Vec<String>,
    pub try_standard: Words,
    pub source_name: String,
    /// What the tools need beside the copies of the sources: the text of each file, by its path.
    pub files: BTreeMap<PathBuf, String>,
    pub flags: Words,
    pub warning_flags: Words,
    pub debug_flags: Option<Words>,
    pub diagnose_flags: Words,
    pub precompile: String,
    /// The crates that the online judge has, as in the `[dependencies]` of a `Cargo.toml`.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, serde_json::Value>"))]
    pub crates: toml::Table,
    pub compile: Words,
    pub run: Words,
    pub run_flags: Words,
    pub debug_run_flags: Option<Words>,
    pub main_class: String,
    pub heap_margin: Option<u32>,
    #[serde(deserialize_with = "templates")]
    pub environment: BTreeMap<String, String>,
    pub out_of_memory: Vec<String>,
    pub stack_overflow: Vec<String>,
    #[serde(skip_deserializing)]
    #[cfg_attr(test, schemars(skip))]
    pub purpose: Purpose,
    /// The built-in language under the profile alone, if the user has changed it.
    #[serde(skip)]
    pub unchanged: Option<Box<Language>>,
}

/// What a program is built for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Purpose {
    #[default]
    Judging,
    /// `LOCAL` is set in its environment, and `ONLINE_JUDGE` is not.
    Debugging,
    /// It finds none of the user's libraries.
    Submission,
}

impl Language {
    /// The local build of `--debug`.
    pub fn for_debugging(&self) -> Self {
        let run_flags = self.debug_run_flags.as_ref().unwrap_or(&self.run_flags).clone();
        let checked = self.checked(self.debug_flags.as_ref().unwrap_or(&self.flags));
        Self { purpose: Purpose::Debugging, run_flags, ..checked }
    }

    /// The build that looks for the cause of a failure, if the language has one.
    pub fn for_diagnosis(&self) -> Option<Self> {
        (!self.diagnose_flags.0.is_empty()).then(|| self.checked(&self.diagnose_flags))
    }

    /// As the online judge builds it: the user's compiler, but none of their flags or libraries.
    pub fn for_submission(&self) -> Self {
        let Self { flags, compile, run, run_flags, environment, .. } =
            self.unchanged.as_deref().unwrap_or(self).clone();
        let purpose = Purpose::Submission;
        Self { flags, compile, run, run_flags, environment, purpose, ..self.clone() }
    }

    fn checked(&self, flags: &Words) -> Self {
        let ours = CHECKING_ENVIRONMENT.map(|(name, value)| (name.into(), value.into()));
        let environment = ours.into_iter().chain(self.environment.clone()).collect();
        Self { flags: flags.clone(), environment, ..self.clone() }
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|known| known == extension)
    }

    pub fn is_python(&self) -> bool {
        self.has_extension("py") || self.has_extension("py2")
    }

    /// The extension of `path` as this language spells it. Letter case tells only `.c` from `.C`.
    pub fn extension_of(&self, path: &Path) -> Option<&str> {
        let found = path.extension()?.to_str()?;
        let fits = |known: &&String| match found {
            "c" | "C" => *known == found,
            _ => known.eq_ignore_ascii_case(found),
        };
        self.extensions.iter().find(fits).map(String::as_str)
    }
}

/// An argument list. Settings write it as one string, quoted as in a shell, but no shell sees it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Words(pub Vec<String>);

impl Words {
    pub fn mentions(&self, text: &str) -> bool {
        self.0.iter().any(|word| word.contains(text))
    }
}

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        check_placeholders(&text)?;
        // Where paths have backslashes, these escape nothing.
        let words = shlex::split(&text.replace(MAIN_SEPARATOR, "\0"));
        let words = words.ok_or_else(|| format!("`{text}` has an unclosed quote"))?;
        Ok(Self(words.iter().map(|word| word.replace('\0', MAIN_SEPARATOR_STR)).collect()))
    }
}

fn templates<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, String>, D::Error> {
    let map = BTreeMap::<String, String>::deserialize(from)?;
    map.values().try_for_each(|text| check_placeholders(text)).map_err(D::Error::custom)?;
    Ok(map)
}

/// Only a single word in braces is taken for one, and a shell's `${name}` is not.
fn check_placeholders(text: &str) -> Result<(), String> {
    for (start, _) in text.match_indices('{').filter(|(start, _)| !text[..*start].ends_with('$')) {
        let rest = &text[start + 1..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
        let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
        if name.starts_with(char::is_alphabetic)
            && after.starts_with('}')
            && !PLACEHOLDERS.contains(&name)
        {
            let nearest = suggestion(name, PLACEHOLDERS);
            return Err(format!(
                "`{{{name}}}` is not a placeholder{nearest} (for plain braces, write `{{ {name} }}`)"
            ));
        }
    }
    Ok(())
}

/// The languages in force for a problem, the preferred ones first.
#[derive(Debug, Clone, Default)]
pub struct Languages {
    pub all: Vec<Arc<Language>>,
    /// Folders of the user's own headers and crates.
    pub include: Vec<PathBuf>,
}

impl Languages {
    pub fn named(&self, id: &str) -> Option<&Arc<Language>> {
        self.all.iter().find(|language| language.id == id)
    }

    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        self.all.iter().find(|language| language.extension_of(path).is_some())
    }
}

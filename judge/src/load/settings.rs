//! `judge.toml`, `problem.toml` and the flags: layers of the same settings.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::files::{named_in, read_tidy, spellings};
use super::program::program;
use super::subtasks::{self, Subtask};
use crate::model::text::{clip, nearest, suggestion, visible_line};
use crate::model::{
    Comparison, JuryProgram, Language, Problem, Protocol, Signature, parse_size, parse_time,
};
use crate::sys::Isolation;
use crate::sys::files::settings_folder;

pub const PROFILES: [&str; 4] = ["codeforces", "atcoder", "kattis", "domjudge"];

/// An editor shows the comment of each key, through the JSON schemas.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Seconds of CPU time for each case, or "500ms".
    #[serde(deserialize_with = "time")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::amount"))]
    pub time_limit: Option<Duration>,
    /// MB for each case, or "1G".
    #[serde(deserialize_with = "size")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::amount"))]
    pub memory_limit: Option<u64>,
    /// MB of stack. By default it is the memory limit.
    #[serde(deserialize_with = "size")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::amount"))]
    pub stack_limit: Option<u64>,
    /// MB of output for each case.
    #[serde(deserialize_with = "size")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::amount"))]
    pub output_limit: Option<u64>,
    /// Seconds for a checker, an interactor, a validator or a generator.
    #[serde(deserialize_with = "time")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::amount"))]
    pub checker_time_limit: Option<Duration>,
    /// A built-in comparison, or the path of a program.
    #[serde(deserialize_with = "parsed")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::checker"))]
    pub checker: Option<CheckerChoice>,
    /// The program that the solution talks to.
    pub interactor: Option<PathBuf>,
    /// How the checker or the interactor is called.
    pub protocol: Option<Protocol>,
    /// The file that the solution reads instead of stdin.
    #[serde(deserialize_with = "file_name")]
    pub input_file: Option<String>,
    /// The file that the solution writes instead of stdout.
    #[serde(deserialize_with = "file_name")]
    pub output_file: Option<String>,
    /// The method of a TopCoder class, or the one to call of a LeetCode class.
    #[serde(deserialize_with = "parsed")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub signature: Option<Signature>,
    /// Groups of cases that are worth points.
    #[serde(deserialize_with = "subtask_list")]
    pub subtasks: Option<Vec<Subtask>>,
    /// Other names of the problem.
    pub aliases: Vec<String>,
    /// Where to submit.
    pub url: Option<String>,
    /// Where `judge listen` files problems, such as "{judge}/{contest}/{problem}".
    pub listen_pattern: Option<String>,
    /// Folders of your own headers, crates and modules.
    pub include: Vec<PathBuf>,
    /// The language to prefer where there is a choice, such as "cpp" or "pypy".
    pub language: Option<String>,
    /// Changes to the built-in languages, and new ones.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Language>"))]
    pub languages: BTreeMap<String, toml::Table>,
    /// The online judge whose flags and stack to use.
    #[serde(deserialize_with = "profile")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::profile"))]
    pub profile: Option<String>,
    /// Whether programs are kept from your files and the network. Only in `judge.toml`.
    pub isolation: Option<Isolation>,
    /// Whether to look for the cause of RE and WA. Only in `judge.toml`.
    pub diagnose: Option<bool>,
    /// Whether to use the local build, as `--debug` does. Only in `judge.toml`.
    pub debug: Option<bool>,
    /// MB of builds to keep. Only in `judge.toml`.
    #[serde(deserialize_with = "size")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::amount"))]
    pub cache_limit: Option<u64>,
    /// A clone of Library Checker's problems, for the tests of your library. Only in `judge.toml`.
    pub library_checker: Option<PathBuf>,
    /// The files that these settings are from, present or not.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum CheckerChoice {
    Builtin(Comparison),
    Program(PathBuf),
    Nothing,
}

impl FromStr for CheckerChoice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_path = !text.starts_with("float:")
            && (text.contains(['.', '/', std::path::MAIN_SEPARATOR]) || Path::new(text).is_file());
        match text.parse() {
            Ok(comparison) => Ok(Self::Builtin(comparison)),
            Err(_) if is_path => Ok(Self::Program(text.into())),
            Err(_) if text == "none" => Ok(Self::Nothing),
            Err(error) if text.starts_with("float:") => Err(error),
            Err(error) => bail!("{error}{}", suggestion(text, Comparison::NAMES)),
        }
    }
}

impl Settings {
    /// The user's own `judge.toml`.
    pub fn user_file() -> Option<PathBuf> {
        let chosen =
            env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Some(chosen.or_else(settings_folder)?.join("judge/judge.toml"))
    }

    /// A missing file sets nothing. Paths in it start from its folder.
    pub fn read(path: &Path) -> Result<Self> {
        let saved = spellings(path);
        let path = saved.first().map_or(path, PathBuf::as_path);
        let text = String::from_utf8(read_tidy(path, 1)?.unwrap_or_default())
            .with_context(|| format!("cannot read {}; save it as UTF-8", path.display()))?;

        /// Languages are merged as plain tables, so their keys are checked apart.
        #[derive(Deserialize)]
        struct Typed {
            #[serde(rename = "languages")]
            _languages: Option<BTreeMap<String, Language>>,
        }
        let mut settings = Self { files: vec![path.into()], ..parse(&text, path)? };
        parse::<Typed>(&text, path)?;
        for other in saved.iter().skip(1) {
            settings.warnings.push(format!(
                "{} is not read, because {} is there",
                other.display(),
                path.display()
            ));
        }
        let folder = path.parent().unwrap_or(path);
        let checker = settings.checker.iter_mut().filter_map(|checker| match checker {
            CheckerChoice::Program(path) => Some(path),
            CheckerChoice::Builtin(_) | CheckerChoice::Nothing => None,
        });
        let others = settings.interactor.iter_mut().chain(&mut settings.library_checker);
        for path in checker.chain(others).chain(&mut settings.include) {
            *path = named_in(folder, path);
        }
        Ok(settings)
    }

    /// `layers` come strongest first. A profile gives defaults to the layer that names it.
    pub fn merge(layers: &[&Self]) -> Result<Self> {
        let mut merged = Self::default();
        for layer in layers {
            let chosen = layer.profile.as_ref().filter(|_| merged.profile.is_none());
            merged.fill_from(layer);
            if let Some(name) = chosen {
                merged.fill_from(
                    &toml::from_str::<BTreeMap<String, Self>>(include_str!("profiles.toml"))?[name],
                );
            }
        }
        Ok(merged)
    }

    fn fill_from(&mut self, weaker: &Self) {
        macro_rules! fill {
            ($($key:ident)*) => {
                // Naming every field makes the compiler notice a new one.
                let Self { $($key,)* aliases, include, languages, files, warnings } = weaker.clone();
                $(self.$key = self.$key.take().or($key);)*
                self.aliases.extend(aliases);
                self.include.extend(include);
                self.files.extend(files);
                self.warnings.extend(warnings);
                for (id, mut table) in languages {
                    table.extend(self.languages.remove(&id).unwrap_or_default());
                    self.languages.insert(id, table);
                }
            };
        }
        fill! {
            time_limit memory_limit stack_limit output_limit checker_time_limit checker interactor protocol
            input_file output_file signature subtasks url listen_pattern language profile isolation diagnose debug cache_limit
            library_checker
        }
    }

    /// Overrides whatever these settings mention.
    pub fn apply_to(&self, problem: &mut Problem) -> Result<()> {
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.stack = self.stack_limit.or(limits.stack);
        limits.output = self.output_limit.or(limits.output);
        problem.rules.jury_limits.time =
            self.checker_time_limit.unwrap_or(problem.rules.jury_limits.time);

        let jury_program = |problem: &Problem, path: &Path| -> Result<JuryProgram> {
            let protocol = self.protocol.unwrap_or_default();
            Ok(JuryProgram { program: program(problem, path)?, protocol })
        };
        match &self.checker {
            Some(CheckerChoice::Builtin(comparison)) => {
                (problem.rules.comparison, problem.rules.checkers) = (*comparison, Vec::new())
            }
            Some(CheckerChoice::Program(path)) => {
                problem.rules.checkers = vec![jury_program(problem, path)?]
            }
            Some(CheckerChoice::Nothing) => {
                (problem.rules.is_unchecked, problem.rules.checkers) = (true, Vec::new())
            }
            None => {}
        }
        if let Some(path) = &self.interactor {
            problem.rules.interactor = Some(jury_program(problem, path)?);
        }
        problem.rules.input_file = self.input_file.clone().or(problem.rules.input_file.take());
        problem.rules.output_file = self.output_file.clone().or(problem.rules.output_file.take());
        problem.rules.signature = self.signature.clone().or(problem.rules.signature.take());
        problem.url = self.url.clone().or(problem.url.take());
        problem.aliases.extend_from_slice(&self.aliases);
        problem.read_from.extend_from_slice(&self.files);
        problem.warnings.extend_from_slice(&self.warnings);
        Ok(())
    }
}

/// Errors start with `file:line`, and an unknown key gets the nearest known one.
fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start.min(text.len()));
        let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count();
        // serde writes: unknown field `typed`, expected one of `a`, `b`
        let unknown = error
            .message()
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.rsplit_once("`, expected "));
        let advice = unknown.and_then(|(typed, known)| {
            let (known, _) = nearest(typed, known.split('`').skip(1).step_by(2))?;
            Some(format!("unknown key `{}`; the nearest known key is `{known}`", clip(typed, 60)))
        });
        anyhow!(
            "{}:{line}: {}",
            path.display(),
            visible_line(clip(&advice.unwrap_or_else(|| error.message().into()), 300))
        )
    })
}

/// Reads a string, or a number as if it were one, with `read`.
fn read_with<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        number @ (toml::Value::Integer(_) | toml::Value::Float(_)) => number.to_string(),
        other => {
            return Err(D::Error::custom(format!(
                "expected a string or a number, not this {}",
                other.type_str()
            )));
        }
    };
    read(&text).map(Some).map_err(|error| D::Error::custom(format!("{error:#}")))
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    read_with(deserializer, parse_time)
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    read_with(deserializer, parse_size)
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = anyhow::Error>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    read_with(deserializer, str::parse)
}

fn file_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    read_with(deserializer, Problem::stream_file_name)
}

fn subtask_list<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<Subtask>>, D::Error> {
    let list = Vec::deserialize(deserializer)?;
    subtasks::check(&list).map(|()| Some(list)).map_err(D::Error::custom)
}

fn profile<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    read_with(deserializer, |name| {
        ensure!(PROFILES.contains(&name), "`{name}` is not one of {}", PROFILES.join(", "));
        Ok(name.to_owned())
    })
}

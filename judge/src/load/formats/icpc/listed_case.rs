//! One case of `generators.yaml`: its command with BAPCtools' seed, its copies and its own texts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex_lite::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use super::config::Config;
use crate::load::formats::yaml::{self, Yaml};
use crate::load::package::Package;
use crate::load::package::programs::PackagePrograms;
use crate::model::text::stays_inside;
use crate::model::{
    Data, Generation, Language, Languages, MissingTexts, Program, Words, with_constants,
};
use crate::sys::files::RealPath;
use crate::sys::programs::EXECUTABLE;

const SEEDS: u32 = 1 << 31;
const MOST_RETRIES: u64 = 10_000;

#[derive(Clone, Default)]
pub struct ListedCase {
    pub input: Option<Data>,
    pub answer: Option<Data>,
    /// Only tests of the validators have one.
    pub output: Option<Data>,
    pub settings: Option<Yaml>,
    pub missing: MissingTexts,
}

/// What a folder passes on to all that it holds.
#[derive(Clone)]
pub struct Inherited {
    /// From the root of the package.
    solution: Option<String>,
    salt: String,
    retries: u32,
}

impl Inherited {
    pub fn under(&self, entry: &Value) -> Result<Self> {
        let retries = entry.get("retries").map(|value| {
            let retries = value.as_u64().filter(|it| (1..=MOST_RETRIES).contains(it));
            retries.with_context(|| format!("`retries` should be from 1 to {MOST_RETRIES}"))
        });
        Ok(Self {
            solution: entry.get("solution").map_or(self.solution.clone(), yaml::scalar),
            salt: yaml::scalar(&entry["random_salt"]).unwrap_or_else(|| self.salt.clone()),
            retries: retries.transpose()?.map_or(self.retries, |it| it as u32),
        })
    }
}

pub struct CaseReader<'a> {
    package: &'a Package,
    config: &'a Config,
    programs: &'a mut PackagePrograms,
    /// Those for solutions, which may differ from those for generators.
    languages: &'a Languages,
    /// The generators that go by a name, each with the file that starts it.
    named: BTreeMap<String, String>,
    known: BTreeMap<PathBuf, Arc<Program>>,
    seed: Regex,
}

impl<'a> CaseReader<'a> {
    pub fn new(
        package: &'a Package,
        config: &'a Config,
        programs: &'a mut PackagePrograms,
        languages: &'a Languages,
    ) -> Result<Self> {
        let ((named, known), seed) = (Default::default(), Regex::new(r"\{seed(:[0-9]+)?\}")?);
        Ok(Self { package, config, programs, languages, named, known, seed })
    }

    /// Takes in what only the `top` of the file may say, and returns the defaults.
    pub fn start(&mut self, top: &Value) -> Result<Inherited> {
        self.programs.check_links_in(self.package, "generators")?;
        let named = top["generators"].as_object().into_iter().flatten();
        let entry =
            |(name, files): (&String, &Value)| Some((name.clone(), yaml::scalar(&files[0])?));
        self.named.extend(named.filter_map(entry));
        let accepted = PackagePrograms::among(&self.package.root.join("submissions/accepted"))?;
        let runnable = accepted.iter().filter_map(|path| self.programs.source(path).ok());
        let first = runnable.min_by_key(|it| it.language.as_ref().is_none_or(|it| it.id != "cpp"));
        let solution = first.map(|program| self.package.relative(&program.path));
        Ok(Inherited { solution, salt: String::new(), retries: 1 })
    }

    /// A `test_group.yaml` or a case's `yaml`, which may be written as a map or as a text.
    pub fn settings(&self, owner: &Path, value: &Value) -> Result<Yaml> {
        let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
        let place = format!("the settings of {} in generators.yaml", self.package.relative(owner));
        Yaml::parse(place, &with_constants(&text, &self.config.constants))
    }

    /// A text in the entry wins over a copy, and a copy wins over what a generator makes.
    pub fn read(
        &mut self,
        path: &Path,
        entry: &Value,
        count: Option<i64>,
        above: &Inherited,
    ) -> Result<ListedCase> {
        let entry = &match entry.as_str().map(|text| (text, text.strip_suffix(".in"))) {
            Some((_, Some(stem))) => json!({ "copy": stem }),
            Some((command, None)) => json!({ "generate": command }),
            None => entry.clone(),
        };
        let (inherited, copy) = (above.under(entry)?, yaml::scalar(&entry["copy"]));
        let copied = |kind: &str| {
            let file = copy.as_ref().map(|stem| self.inside(&format!("generators/{stem}.{kind}")));
            anyhow::Ok(file.transpose()?.filter(|file| file.is_file()))
        };
        let text = |kind: &str| match &entry[kind] {
            Value::Null => Ok(copied(kind)?.map(|it| Data::File(self.programs.links.follow(&it)))),
            Value::String(text) if text.is_empty() || text.ends_with('\n') => {
                Ok(Some(Data::Bytes(text.as_bytes().into())))
            }
            value if value.is_string() || value.is_i64() => {
                let text = yaml::scalar(value).unwrap_or_default() + "\n";
                Ok(Some(Data::Bytes(text.as_bytes().into())))
            }
            _ => bail!("`{kind}` should be a text; put it in quotes"),
        };
        let mut case = ListedCase {
            input: text("in")?,
            answer: text("ans")?,
            output: text("out")?,
            settings: match (entry.get("yaml"), copied("yaml")?) {
                (Some(value), _) => Some(self.settings(path, value)?),
                (None, file) => file
                    .map(|it| Yaml::read(&it, |text| with_constants(&text, &self.config.constants)))
                    .transpose()?,
            },
            missing: MissingTexts::default(),
        };
        if let (None, Some(command)) = (&case.input, yaml::scalar(&entry["generate"])) {
            let answer_file = case.answer.is_none().then(|| "testcase.ans".into());
            let generation = self.generation(&command, count, &inherited)?;
            case.missing.input = Some(Generation { answer_file, ..generation });
        } else if let (None, Some(stem)) = (&case.input, &copy) {
            ensure!(copied("interaction")?.is_some(), "generators/{stem}.in is missing");
        }
        if self.config.interactive || self.config.multi_pass {
            case.answer.get_or_insert(Data::Bytes([].into()));
        } else if let (None, Some(name)) = (&case.answer, &inherited.solution) {
            case.missing.answer = Some(self.program(name.trim_start_matches('/'), false)?);
        }
        Ok(case)
    }

    fn generation(
        &mut self,
        command: &str,
        count: Option<i64>,
        inherited: &Inherited,
    ) -> Result<Generation> {
        let mut command = with_constants(command, &self.config.constants);
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        let earlier = count.filter(|&it| it != 1).map(|it| format!(":{}", i128::from(it) - 1));
        let hash = Sha512::digest(
            [&inherited.salt, &earlier.unwrap_or_default(), command.trim()].concat(),
        );
        let seed = hash.iter().fold(0, |seed: u32, &byte| seed << 8 | u32::from(byte));

        // Python's splitter knows no comments, and a `#` is often a cell of a grid.
        let words = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
        let [name, arguments @ ..] = &words[..] else { bail!("`{command}` is not a command") };
        let attempt = |retry: u32| {
            let seed = (seed.wrapping_add(retry) % SEEDS).to_string();
            let fill = |word: &String| {
                self.seed.replace(word, &seed).replace("{name}", "testcase").replace('\0', "#")
            };
            arguments.iter().map(fill).collect()
        };
        let attempts = (0..inherited.retries).map(attempt).collect();
        let file = format!("generators/{}", self.named.get(name).unwrap_or(name));
        let plain = Generation::new(self.program(&file, true)?, Vec::new());
        Ok(Generation { attempts, input_files: vec!["testcase.in".into()], ..plain })
    }

    fn program(&mut self, name: &str, is_generator: bool) -> Result<Arc<Program>> {
        let path = self.inside(name)?;
        if let Some(program) = self.known.get(&path) {
            return Ok(program.clone());
        }
        ensure!(path.exists(), "{name} is missing");
        let mut program = self
            .programs
            .source_or_scripts(&path)
            .map_err(|reason| anyhow!("{name} cannot be run: {reason}"))?;
        if is_generator {
            // For the headers and modules beside it.
            program.include.extend(path.parent().map(Into::into));
            program.language.iter_mut().filter(|it| it.id == "cpp").for_each(run_as_generator);
        } else if program.language.as_ref().is_some_and(|it| it.id == "python") {
            program.language = self.languages.of(&path).cloned().or(program.language);
        }
        Ok(self.known.entry(path).or_insert(program.into()).clone())
    }

    fn inside(&self, name: &str) -> Result<PathBuf> {
        let (root, path) = (&self.package.root, self.package.root.join(name));
        let is_inside = stays_inside(name)
            || !path.exists()
            || path.real_path()?.starts_with(root.real_path()?);
        ensure!(is_inside, "{name} is outside the package");
        Ok(path)
    }
}

/// An input validator that uses BAPCtools' `validation.h` writes an input instead of reading one if
/// the path that starts it holds the word "generator". So the path leads through such a folder.
fn run_as_generator(language: &mut Arc<Language>) {
    let language = Arc::make_mut(language);
    language.files.insert("generator/.keep".into(), String::new());
    language.run = Words(vec![format!("{{folder}}/generator/../../{EXECUTABLE}")]);
}

//! The tree below `data/`: its cases, and the settings that reach each of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::generators::Listing;
use super::{flags, jury_tests};
use crate::load::files::{as_saved, stem};
use crate::load::formats::yaml::Yaml;
use crate::load::package::{Package, TextLinks};
use crate::load::visible_entries;
use crate::model::text::count;
use crate::model::{Case, CaseRules, Data, Problem, ValidatorArguments, with_constants};

/// A group passes these two kinds of keys on to the groups and cases in it.
pub const GRADER_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range";
const ARGUMENT_KEYS: &str = "args input_validator_args input_validator_flags answer_validator_args
    output_validator_args output_validator_flags";
const OTHER_KEYS: &str = "max_score score_aggregation require_pass scoring static_validation_score
    static_validator_args input_visualizer_args output_visualizer_args full_feedback hint description";

/// A folder of `data/`.
pub struct Folder {
    /// From `data/`, whose own is empty.
    pub name: String,
    /// With what it inherits.
    pub settings: Yaml,
    pub has_own_settings: bool,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    /// By its place in the problem's cases.
    Case(usize),
    Folder(Folder),
}

struct Reader<'a> {
    package: &'a Package,
    config: &'a Config,
    links: &'a TextLinks,
    /// It counts wherever there is no file.
    listing: &'a Listing,
    problem: &'a mut Problem,
    /// What was left out, by the reason.
    left_out: BTreeMap<&'static str, Vec<String>>,
}

/// Adds the cases to `problem`, whose checker must be set.
pub fn read(
    package: &Package,
    config: &Config,
    links: &TextLinks,
    listing: &Listing,
    problem: &mut Problem,
) -> Result<Folder> {
    let mut reader = Reader { package, config, links, listing, problem, left_out: BTreeMap::new() };
    let root = reader.folder(&package.root.join("data"), String::new(), &Yaml::default())?;
    for (reason, paths) in reader.left_out {
        let (number, first) = (count(paths.len(), "file"), &paths[0]);
        let warning = format!("{}: {reason}: {number}, such as {first}", reader.problem.name);
        reader.problem.warnings.push(warning);
    }
    Ok(root)
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, name: String, parent: &Yaml) -> Result<Folder> {
        let files = ["test_group.yaml", "testdata.yaml"].map(|file| as_saved(&path.join(file)));
        let stored = files.iter().find(|file| file.exists()).map(|file| self.read_settings(file));
        let own = stored.transpose()?.or(self.listing.folders.get(path).cloned().flatten());
        let has_own_settings = own.is_some();
        let own = own.map_or_else(|| self.read_settings(&files[0]), Ok)?;
        let settings = self.settings(own, parent);
        let rules = Arc::new(self.rules(&settings)?);

        let listing = self.listing;
        let is_folder = |path: &Path| path.is_dir() || listing.folders.contains_key(path);
        let mut paths = visible_entries(path)?;
        paths.extend(listing.entries_of(path).filter(|it| it.symlink_metadata().is_err()).cloned());
        // By the case's name, so that `a` comes before `a-b` although `.` comes after `-`.
        paths.sort_by_cached_key(|path| {
            (if is_folder(path) { path.file_name() } else { path.file_stem() })
                .map(ToOwned::to_owned)
        });
        let mut entries = Vec::new();
        for path in paths {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let inner =
                |own: &str| if name.is_empty() { own.into() } else { format!("{name}/{own}") };
            let is_case_part = file.ends_with(".in") || file.ends_with(".ans");
            let is_folder = is_folder(&path) && !file.ends_with(".files");
            if name.is_empty() && is_folder && jury_tests::is_folder(&file) {
                self.jury_tests(&path, file, &settings)?;
            } else if name.is_empty() && !matches!(&*file, "sample" | "secret") {
                self.note_stray(&path, &file);
            } else if name.is_empty() && file == "sample" && self.problem.rules.takes_outputs {
                // Nobody hands in the outputs of the samples.
            } else if (is_folder || is_case_part) && !is_valid_name(&file) {
                self.leave_out(&path, "left out for a name that the format forbids");
            } else if is_folder {
                let folder = self.folder(&path, inner(&file), &settings)?;
                entries.extend((!folder.entries.is_empty()).then_some(Entry::Folder(folder)));
            } else if let Some(stem) = file.strip_suffix(".in").filter(|_| self.has_input(&path)) {
                let case = self.case(&path, inner(stem), &settings, &rules)?;
                entries.push(Entry::Case(self.problem.cases.len()));
                self.problem.cases.push(case);
            } else if listing.cases.contains_key(&path.with_extension("in")) {
                // An answer whose input is made, or a sample that is only shown.
            } else if is_case_part && !path.is_file() {
                self.leave_out(&path, "left out for being a broken link");
            } else if is_case_part && path.with_extension("in").symlink_metadata().is_err() {
                self.leave_out(&path, "left out for want of an input");
            }
        }
        Ok(Folder { name, settings, has_own_settings, entries })
    }

    /// Reads a folder like any other, and then takes its cases out of those that are judged.
    fn jury_tests(&mut self, path: &Path, name: String, parent: &Yaml) -> Result<()> {
        let judged = self.problem.cases.len();
        self.folder(path, name, parent)?;
        for case in self.problem.cases.split_off(judged) {
            let output = path.with_file_name(format!("{}.out", case.name));
            let listed = self.listing.cases.get(&output.with_extension("in"));
            let output = self.stored(&output).or_else(|| listed?.output.clone());
            // These texts are wrong on purpose, so no solution may fill in the answer.
            self.problem.missing.entry(case.name.clone()).and_modify(|it| it.answer = None);
            self.problem.jury_tests.push(jury_tests::new(case, output));
        }
        Ok(())
    }

    fn stored(&self, path: &Path) -> Option<Data> {
        path.is_file().then(|| Data::File(self.links.follow(path)))
    }

    fn has_input(&self, path: &Path) -> bool {
        let listed = self.listing.cases.get(path);
        path.is_file() || listed.is_some_and(|it| it.input.is_some() || it.missing.input.is_some())
    }

    fn case(
        &mut self,
        input: &Path,
        name: String,
        group: &Yaml,
        shared: &Arc<CaseRules>,
    ) -> Result<Case> {
        let beside = |extension| Some(input.with_extension(extension)).filter(|path| path.exists());
        let modern = |extension| beside(extension).filter(|_| !self.config.legacy);
        let (own, files) = (modern("yaml"), modern("files"));
        let mut listed = self.listing.cases.get(input).cloned().unwrap_or_default();
        let own = own.map(|path| self.read_settings(&path)).transpose()?;
        let mut rules = match own.or(listed.settings) {
            Some(own) => {
                let settings = self.settings(own, group);
                Arc::new(self.rules(&settings)?)
            }
            None => shared.clone(),
        };
        if files.is_some() {
            Arc::make_mut(&mut rules).files = files;
        }
        let stored = self.stored(input);
        listed.missing.input.take_if(|_| stored.is_some());
        let answer = self.stored(&input.with_extension("ans")).or(listed.answer);
        listed.missing.answer.take_if(|_| answer.is_some());
        let is_made = listed.missing.input.is_some() || listed.missing.answer.is_some();
        let is_judged = !name.split('/').next().is_some_and(jury_tests::is_folder);
        if answer.is_none() && !is_made && is_judged && self.problem.rules.interactor.is_none() {
            self.leave_out(input, "run but not checked, for want of an answer");
        }
        self.problem.missing.extend(is_made.then(|| (name.clone(), listed.missing)));
        let input = stored.or(listed.input).unwrap_or(Data::File(input.into()));
        Ok(Case { name, input, answer, rules })
    }

    fn read_settings(&self, path: &Path) -> Result<Yaml> {
        Yaml::read(&self.links.follow(path), |text| with_constants(&text, &self.config.constants))
    }

    fn settings(&mut self, own: Yaml, parent: &Yaml) -> Yaml {
        let inherited = format!("{GRADER_KEYS} {ARGUMENT_KEYS}");
        self.problem.warnings.extend(own.unknown_keys(&format!("{inherited} {OTHER_KEYS}")));
        own.inheriting(parent, &inherited)
    }

    fn rules(&self, settings: &Yaml) -> Result<CaseRules> {
        let either = |new: &'static str, old| if settings.has(new) { new } else { old };
        let (only_checker, own) =
            self.checker(settings, either("output_validator_args", "output_validator_flags"))?;
        let flags = [self.config.validator_flags.clone(), own].concat();
        let mut rules = CaseRules {
            verbatim: true,
            only_checker,
            arguments: settings.words("args")?.unwrap_or_default(),
            ..CaseRules::default()
        };
        match (&self.problem.rules.checkers[..], &self.problem.rules.interactor) {
            ([], None) => {
                let package = self.package.shown.display();
                let comparison = flags::comparison(&flags, self.config.legacy)
                    .with_context(|| format!("{package}: the flags `{}`", flags.join(" ")))?;
                rules.comparison = Some(comparison);
            }
            _ => rules.checker_arguments = flags,
        }

        let key = either("input_validator_args", "input_validator_flags");
        rules.validator_arguments = validator_arguments(settings, key)?;
        rules.answer_validator_arguments = validator_arguments(settings, "answer_validator_args")?;
        let all =
            (rules.validator_arguments.values().chain(rules.answer_validator_arguments.values()))
                .chain([&rules.arguments, &rules.checker_arguments]);
        ensure!(
            !all.flatten().any(|word| word.contains('\0')),
            "{}: an argument holds a NUL",
            settings.place
        );
        Ok(rules)
    }

    /// The validator that `key` chooses among several, and the flags that it gives.
    fn checker(&self, settings: &Yaml, key: &str) -> Result<(Option<String>, Vec<String>)> {
        let checkers = &self.problem.rules.checkers;
        let called = |name: &str| {
            let mut paths = checkers.iter().map(|checker| &checker.program.path);
            let path = paths.find(|path| path.ends_with(name) || stem(path) == name)?;
            Some(path.file_name()?.to_string_lossy().into_owned())
        };
        let Some((name, flags)) = settings.named_flags(key)? else {
            // The legacy text reads a string as a name, and its tools read it as flags.
            let flags = settings.words(key)?.unwrap_or_default();
            let named = called(&flags.join(" ")).filter(|_| checkers.len() > 1 && flags.len() == 1);
            return Ok(named.map_or((None, flags), |name| (Some(name), Vec::new())));
        };
        ensure!(
            checkers.is_empty() || called(&name).is_some(),
            "{}: `{key}` names `{name}`, which is not among the output validators",
            settings.place
        );
        Ok((called(&name), flags))
    }

    /// Something in `data/` itself, other than the two folders of cases.
    fn note_stray(&mut self, path: &Path, name: &str) {
        if path.is_dir() {
            self.problem.omit(self.package.relative(path), "not in sample or secret");
        } else if name.ends_with(".in") {
            self.leave_out(path, "left out for lying in neither sample nor secret");
        }
    }

    fn leave_out(&mut self, path: &Path, reason: &'static str) {
        self.left_out.entry(reason).or_default().push(self.package.relative(path));
    }
}

fn validator_arguments(settings: &Yaml, key: &str) -> Result<ValidatorArguments> {
    if let Some((name, flags)) = settings.named_flags(key)? {
        Ok([(Some(name), flags)].into())
    } else if settings.is_map(key) {
        let by_name = settings.map(key)?;
        let flags = |name: &str| Ok((Some(name.into()), by_name.words(name)?.unwrap_or_default()));
        by_name.keys().map(flags).collect()
    } else {
        Ok(settings.words(key)?.map(|words| (None, words)).into_iter().collect())
    }
}

fn is_valid_name(name: &str) -> bool {
    !name.starts_with('-') && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

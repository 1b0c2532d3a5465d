//! A package in the making: its files, and the list of what it lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::check::{Content, Tidy};
use crate::engine::{Engine, Setup};
use crate::load::{is_litter, visible_entries};
use crate::model::text::{count, visible_line};
use crate::model::{Case, Data, Problem, usage};
use crate::pipeline::{Pipeline, Prepared};
use crate::sys::files::{RealPath, make_executable};
use crate::sys::store::{self, Replace};

const CASE_EXTENSIONS: [&str; 6] = ["in", "out", "ans", "a", "txt", "yaml"];

pub struct Export<'a> {
    pub engine: &'a Engine,
    pub prepared: &'a Prepared,
    pub problem: &'a Problem,
    pub setup: &'a Setup,
    /// Those that can be judged, in their order.
    pub cases: Vec<&'a Case>,
    files: BTreeMap<String, Entry>,
    /// The problem's own files that have been carried over, or named already.
    covered: BTreeSet<PathBuf>,
    omitted: Vec<String>,
}

#[derive(PartialEq)]
struct Entry {
    data: Data,
    /// Otherwise it is written as the judge reads it: UTF-8, with plain line ends.
    is_verbatim: bool,
}

impl<'a> Export<'a> {
    pub fn new(pipeline: &'a Pipeline<'_>, prepared: &'a Prepared) -> Result<Self> {
        let (problem, setup) = (&*prepared.target.problem, &prepared.setup);
        let (rules, (files, covered, omitted)) = (&problem.rules, Default::default());
        let needs_answers = rules.checkers.is_empty() && rules.interactor.is_none();
        let (cases, unanswered): (Vec<_>, Vec<_>) =
            setup.cases.iter().partition(|case| case.answer.is_some() || !needs_answers);
        if cases.is_empty() {
            return Err(usage!("{} has no case with an answer to export", problem.name));
        }
        let engine = &pipeline.engine;
        let mut this = Self { engine, prepared, problem, setup, cases, files, covered, omitted };
        if let Some(Case { name, .. }) = unanswered.first() {
            this.omit(&format!(
                "{} with no answer, such as {name}",
                count(unanswered.len(), "case")
            ));
        }
        for omission in &problem.omissions {
            this.cover(&problem.folder.join(&omission.part));
            this.omit(&format!("{}: {}", omission.part, omission.reason));
        }
        let has_extras =
            |case: &&Case| !case.rules.arguments.is_empty() || case.rules.files.is_some();
        for (is_there, what) in [
            (
                this.cases.iter().any(has_extras),
                "the arguments and files that cases give a solution",
            ),
            (!problem.answer_validators.is_empty(), "the answer validators"),
            (!problem.jury_tests.is_empty(), "the cases that test the validators and the checker"),
            (rules.sources.languages.is_some(), "the list of allowed languages"),
            (rules.sources.most_bytes.is_some(), "the limit on the size of a source"),
            (setup.limits.stack.is_some(), "the stack limit"),
        ] {
            is_there.then(|| this.omit(what));
        }
        Ok(this)
    }

    pub fn omit(&mut self, what: &str) {
        let what = visible_line(what);
        if !self.omitted.contains(&what) {
            self.omitted.push(what);
        }
    }

    /// Notes that this file or folder of the problem needs no further mention.
    pub fn cover(&mut self, path: &Path) {
        self.covered.extend(std::path::absolute(path).into_iter().chain(path.real_path()));
    }

    /// The path as a message shows it.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.problem.folder).unwrap_or(path).display().to_string()
    }

    /// A file that starts with `#!` becomes executable.
    pub fn add(&mut self, name: &str, text: impl Into<Vec<u8>>) -> Result<()> {
        self.insert(name, Entry { data: Data::Bytes(text.into().into()), is_verbatim: true })
    }

    pub fn add_case(&mut self, case: &Case, [input, answer]: [&str; 2]) -> Result<()> {
        let answer_data = case.answer.clone().unwrap_or(Data::Bytes([].into()));
        for (name, data) in [(input, case.input.clone()), (answer, answer_data)] {
            data.path().inspect(|path| self.cover(path));
            self.insert(name, Entry { data, is_verbatim: case.rules.verbatim })?;
        }
        Ok(())
    }

    /// `stem.extension`, or the same with a number if that path is taken in any letter case.
    pub fn free_name(&self, stem: &str, extension: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
        let is_free = |name: &String| {
            let mut taken = self.files.keys().map(|it| it.get(..name.len()).unwrap_or_default());
            !taken.any(|it| it.eq_ignore_ascii_case(name))
        };
        [format!("{stem}{extension}")].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    fn insert(&mut self, name: &str, entry: Entry) -> Result<()> {
        if self.files.get(name).is_some_and(|other| *other != entry) {
            return Err(usage!("two different files would both be {name}; rename one"));
        }
        self.files.insert(name.into(), entry);
        Ok(())
    }

    /// With the problem's files that were not used.
    pub fn omissions(&self) -> Vec<String> {
        let Problem { folder, tests, solutions, .. } = self.problem;
        let mut left = Vec::new();
        // The folder of a loose source holds other problems too.
        if !solutions.is_empty() {
            self.find_unused(folder, &mut left);
        }
        // Equal texts share one path, so a case's own files cannot be told by whether they were used.
        let is_extra = |path: &Path| {
            path.extension().is_some_and(|found| {
                !CASE_EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it))
            }) && !self.covered.contains(&path.real_path().unwrap_or_default())
        };
        let beside_cases =
            WalkDir::new(tests).min_depth(1).sort_by_file_name().into_iter().flatten();
        let beside_cases = beside_cases
            .filter(|it| tests != folder && !it.file_type().is_dir() && !is_litter(it.file_name()));
        left.extend(beside_cases.map(|it| it.into_path()).filter(|path| is_extra(path)));
        let names = Vec::from_iter(left.iter().map(|path| visible_line(self.shown(path))));
        self.omitted.iter().cloned().chain((!names.is_empty()).then(|| names.join(", "))).collect()
    }

    /// A folder of which nothing was used counts as one.
    fn find_unused(&self, folder: &Path, left: &mut Vec<PathBuf>) {
        let Problem { read_from, tests, .. } = self.problem;
        for path in visible_entries(folder).unwrap_or_default() {
            let real = path.real_path().unwrap_or_default();
            let is_setting = path.is_file()
                && (path.ends_with("submissions.yaml")
                    || read_from.iter().any(|it| it.file_name() == path.file_name()));
            match self.covered.range(real.clone()..).next().filter(|it| it.starts_with(&real)) {
                _ if is_setting || path == *tests => {}
                None => left.push(path),
                Some(used) if *used != real && !path.is_symlink() => self.find_unused(&path, left),
                Some(_) => {}
            }
        }
    }

    pub fn save(&self, path: &Path, is_zip: bool) -> Result<()> {
        if !is_zip {
            return store::write_folder(path, |folder| {
                self.each_file(|name, text, is_script| {
                    let file = folder.join(name);
                    fs::create_dir_all(file.with_file_name(""))?;
                    io::copy(text, &mut File::create_new(&file)?)?;
                    Ok(if is_script { make_executable(&file) } else { Ok(()) }?)
                })
            });
        }
        let mut zip = ZipWriter::new(tempfile::tempfile()?);
        self.each_file(|name, text, is_script| {
            let options = SimpleFileOptions::default().compression_level(Some(3));
            zip.start_file(name, options.unix_permissions(if is_script { 0o755 } else { 0o644 }))?;
            Ok(io::copy(text, &mut zip).map(drop)?)
        })?;
        let mut file = zip.finish()?;
        file.rewind()?;
        store::write(&mut [(path, &mut file)], Replace::Nothing)
    }

    fn each_file(
        &self,
        mut write: impl FnMut(&str, &mut dyn Read, bool) -> Result<()>,
    ) -> Result<()> {
        for (name, Entry { data, is_verbatim }) in &self.files {
            let content = Content::open(data)?;
            let is_script = matches!(data, Data::Bytes(bytes) if bytes.starts_with(b"#!"));
            match is_verbatim {
                true => write(name, &mut content.reader(), is_script)?,
                false => write(name, &mut Tidy::new(&content)?, false)?,
            }
        }
        Ok(())
    }
}

/// A name that every format and system takes.
pub fn plain(name: &str) -> String {
    let name = deunicode::deunicode(name);
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c), "_");
    let name = name.trim_start_matches('-');
    if name.is_empty() { "_".into() } else { name.chars().take(100).collect() }
}

pub fn is_sample(case: &Case) -> bool {
    let starts =
        |part: &str| ["sample", "example"].iter().any(|it| part.to_lowercase().starts_with(it));
    !case.name.starts_with("secret/") && case.name.split('/').any(starts)
}

//! Adds cases to a folder, under free names and never twice.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{Cache, sha256};
use crate::check::{Content, Tidy};
use crate::load::visible_entries;
use crate::model::{Case, Data, Problem, usage};
use crate::sys::store::{self, Replace};

pub struct CaseFolder {
    folder: PathBuf,
    pub answer_extension: &'static str,
    /// The cases that its files could be part of, in small letters: `1.IN.txt` takes `1`.
    taken: HashSet<String>,
    /// No lower number is free.
    next_number: usize,
    /// By the start of their input. They are read whole once another input starts alike.
    unread: HashMap<Vec<u8>, Vec<Case>>,
    /// By the hash of their input.
    read: HashMap<String, Case>,
}

impl CaseFolder {
    /// Fails now, rather than after the work, if nothing can be saved there. `known` are the cases
    /// whose inputs it should not get again.
    pub fn open(folder: &Path, known: &[Case]) -> Result<Self> {
        let mut this = Self {
            folder: folder.into(),
            answer_extension: "out",
            taken: HashSet::new(),
            next_number: 1,
            unread: HashMap::new(),
            read: HashMap::new(),
        };
        for path in visible_entries(folder)? {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase() + ".";
            this.taken.extend(file.match_indices('.').map(|(end, _)| file[..end].to_owned()));
        }
        store::check(&folder.join(this.free_name("test")).with_extension("in"), Replace::Nothing)?;
        this.next_number = 1;
        known.iter().try_for_each(|case| this.remember(case)).map(|()| this)
    }

    /// For a folder that may belong to no problem. It knows its `NAME.in` files.
    pub fn open_alone(folder: &Path) -> Result<Self> {
        let case = |input: PathBuf| {
            let name = input.file_stem().unwrap_or_default().to_string_lossy().into();
            let answers = ["out", "ans"].map(|side| input.with_extension(side));
            let answer = answers.into_iter().find(|it| it.is_file());
            Case::new(name, Data::File(input), answer.map(Data::File))
        };
        let inputs =
            visible_entries(folder)?.into_iter().filter(|path| is_input(path) && path.is_file());
        Self::open(folder, &inputs.map(case).collect::<Vec<_>>())
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(&name.to_lowercase())
    }

    /// `STEM-1`, or the first after it that no file bears.
    pub fn free_name(&mut self, stem: &str) -> String {
        while self.is_taken(&format!("{stem}-{}", self.next_number)) {
            self.next_number += 1;
        }
        format!("{stem}-{}", self.next_number)
    }

    /// The case that has this input already, encodings and line ends aside.
    pub fn find(&mut self, input: &Content) -> Result<Option<&Case>> {
        for case in self.unread.remove(&start(input)?).unwrap_or_default() {
            self.read.entry(hash(&Content::open(&case.input)?)?).or_insert(case);
        }
        Ok(self.read.get(&hash(input)?))
    }

    /// Stores the texts cleanly, as `NAME.in` and its answer.
    pub fn add(&mut self, name: &str, input: &Content, answer: Option<&Content>) -> Result<Case> {
        let paths =
            ["in", self.answer_extension].map(|side| self.folder.join(format!("{name}.{side}")));
        let mut texts =
            [input].into_iter().chain(answer).map(Tidy::new).collect::<Result<Vec<_>, _>>()?;
        let files =
            paths.iter().zip(&mut texts).map(|(path, text)| (&**path, text as &mut dyn Read));
        store::write(&mut files.collect::<Vec<_>>(), Replace::Nothing)?;
        let [input, answer_file] = paths.map(Data::File);
        let case = Case::new(name.into(), input, answer.map(|_| answer_file));
        self.taken.insert(name.to_lowercase());
        self.remember(&case).map(|()| case)
    }

    /// Adds the case under a free name, unless it is there already. Tells whether it is new.
    pub fn keep(
        &mut self,
        stem: &str,
        input: &Content,
        answer: Option<&Content>,
    ) -> Result<(Case, bool)> {
        if let Some(case) = self.find(input)?
            && answer.is_none_or(|answer| add_answer(case, answer).is_ok())
        {
            return Ok((case.clone(), false));
        }
        let name = self.free_name(stem);
        Ok((self.add(&name, input, answer)?, true))
    }

    /// Keeps a case that a search has found. Returns the path of its input.
    pub fn keep_found(&mut self, stem: &str, case: &Case) -> Result<String> {
        let answer = case.answer.as_ref().map(Content::open).transpose()?;
        let (case, _) = self.keep(stem, &Content::open(&case.input)?, answer.as_ref())?;
        Ok(case.input.path().unwrap_or(&self.folder).display().to_string())
    }

    fn remember(&mut self, case: &Case) -> Result<()> {
        self.unread.entry(start(&Content::open(&case.input)?)?).or_default().push(case.clone());
        Ok(())
    }
}

pub fn ensure_takes_cases(problem: &Problem, cache: &Cache) -> Result<()> {
    if !problem.trust.is_trusted() {
        return Err(usage!(
            "{} is a package; keep cases of your own in a folder, and judge them with --tests",
            problem.name
        ));
    } else if problem.tests.is_file() || cache.contains(&problem.tests) {
        return Err(usage!("the cases of {} are in a zip; unpack it to add one", problem.name));
    }
    Ok(())
}

/// Stores the answer of `case`, and returns its path unless it was there already.
pub fn add_answer(case: &Case, answer: &Content) -> Result<Option<PathBuf>> {
    let name = &case.name;
    match (&case.answer, case.input.path().filter(|path| is_input(path))) {
        (Some(stored), _) if hash(&Content::open(stored)?)? == hash(answer)? => Ok(None),
        (Some(_), _) => Err(usage!("case {name} has another answer; edit it, or remove it first")),
        (None, Some(input)) => {
            let path = input.with_extension("out");
            store::write(&mut [(&path, &mut Tidy::new(answer)?)], Replace::Nothing)
                .map(|()| Some(path))
        }
        (None, None) => {
            Err(usage!("case {name} is not stored as NAME.in; add its answer yourself"))
        }
    }
}

fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
}

fn start(content: &Content) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    Tidy::new(content)?.take(1024).read_to_end(&mut start)?;
    Ok(start)
}

pub fn hash(content: &Content) -> Result<String> {
    Ok(sha256(Tidy::new(content)?)?)
}

//! Hashes all that a result rests on, so that a stale one is never taken for a new one.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::cache::Key;
use crate::engine::{Engine, Task};
use crate::model::{Case, CaseRules, Data, Problem, Program};
use crate::sys::Isolation;
use crate::sys::files::{Stamp, stamp};

/// A hash of settings and files, which can tell whether the files have changed since.
#[derive(Clone)]
pub struct Fingerprint {
    key: Key,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

impl Fingerprint {
    /// The part that all solutions of a problem share. `None` if its own programs do not build.
    pub fn of_problem(engine: &Engine, problem: &Problem) -> Option<Self> {
        let mut this = Self::of_contents(problem, []);
        // Everything counts unless it is named here, so that a new setting cannot be forgotten.
        let (cases, solutions, warnings, omissions, known) = Default::default();
        let rest = Problem { cases, solutions, warnings, omissions, known, ..problem.clone() };
        this.add(&(rest, engine.builder.isolation));
        for program in problem.rules.jury() {
            this.add_program(engine, program)?;
        }
        Some(this)
    }

    /// The cases and the sources alone: the same on any machine, wherever they are stored.
    pub fn of_contents<'a>(
        problem: &Problem,
        programs: impl IntoIterator<Item = &'a Program>,
    ) -> Self {
        let mut this = Self { key: Key::new("result"), stamps: Vec::new() };
        for Case { name, input, answer, rules } in &problem.cases {
            this.add(&(
                name,
                answer.is_some(),
                CaseRules { files: None, ..CaseRules::clone(rules) },
            ));
            for data in [input].into_iter().chain(answer) {
                match data {
                    Data::File(path) => this.add_file(path),
                    Data::Bytes(bytes) => this.key = this.key.with(bytes),
                }
            }
            rules.files.iter().for_each(|folder| this.add_tree(folder));
        }
        for program in programs.into_iter().filter(|program| program.refusal.is_none()) {
            this.add_tree(&program.path);
        }
        this
    }

    /// `None` if the solution does not build, and there is no telling which files are to blame.
    pub fn with_task(mut self, engine: &Engine, task: &Task, command: &str) -> Option<Self> {
        self.add(&(command, &task.solution, task.stop_after));
        self.add_program(engine, &task.solution.program)?;
        Some(self)
    }

    pub fn name(&self) -> String {
        self.key.name()
    }

    /// Whether no file has been written since it was hashed.
    pub fn holds(&self) -> bool {
        self.stamps.iter().all(|(path, then)| stamp(path) == *then)
    }

    fn add(&mut self, value: &impl std::fmt::Debug) {
        self.key = self.key.clone().with(format!("{value:?}"));
    }

    fn add_file(&mut self, path: &Path) {
        self.stamps.push((path.into(), stamp(path)));
        // Opening a pipe would wait for ever.
        let read = path.is_file().then(|| self.key.clone().with_contents(path).ok());
        self.key = read.flatten().unwrap_or_else(|| self.key.clone().with("unreadable"));
    }

    /// A file, or all in a folder.
    fn add_tree(&mut self, root: &Path) {
        let entries =
            WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().flatten();
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            self.add(&file.path().strip_prefix(root));
            self.add_file(file.path());
        }
    }

    fn add_program(&mut self, engine: &Engine, program: &Program) -> Option<()> {
        if program.refusal.is_some() {
            return Some(());
        }
        if let Some(language) = &program.language {
            // Not which copy of the tool it is: a share may be resumed on another node.
            let toolchain = engine.builder.toolchain(language).ok()?;
            self.add(&(&toolchain.version, &toolchain.standard));
        }
        match program.trust.readable().filter(|_| engine.builder.isolation != Isolation::Off) {
            // What it may read is known beforehand, so resuming need not compile anything again.
            Some(allowed) => ([&program.path].into_iter().chain(&program.overlay))
                .chain(&program.include)
                .chain(allowed)
                .for_each(|root| self.add_tree(root)),
            None => engine.build(program).ok()?.inputs.iter().for_each(|file| self.add_file(file)),
        }
        Some(())
    }
}

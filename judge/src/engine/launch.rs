//! A solution that is ready to run on the user's own terminal, where nothing judges it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use super::checker::Texts;
use super::{Engine, Programs, Task, class, feed};
use crate::build::{Artifact, RESULT_FILE};
use crate::model::{Case, SecondRun, usage};
use crate::sys::Plan;

pub struct Launch {
    pub artifact: Artifact,
    pub plan: Plan,
    /// For its stdin. Without one, the user gives the input.
    pub input: Option<PathBuf>,
    /// What it writes instead of stdout.
    output: Option<PathBuf>,
    /// The one whose calls a class makes.
    case: Option<Case>,
    folder: TempDir,
}

impl Launch {
    /// Fails with a `CompileError` if the solution does not compile.
    pub fn new(engine: &Engine, task: &Task) -> Result<Self> {
        if task.solution.program.outputs.is_some() {
            return Err(usage!("{} holds outputs, and is no program to run", task.solution.name));
        }
        let artifact = Programs::build_solution(engine, task)?;
        let (plan, _) = artifact.plan(task.setup.limits)?;
        Ok(Self { artifact, plan, input: None, output: None, case: None, folder: TempDir::new()? })
    }

    /// Gives it the case's input, as a judged run would get it.
    pub fn feed(&mut self, task: &Task, case: &Case) -> Result<()> {
        let (rules, texts, folder) = (&task.problem.rules, Texts::open(case)?, self.folder.path());
        if rules.interactor.is_some() {
            return Err(usage!(
                "a case's input is the interactor's; leave --case out, and type its part"
            ));
        }
        if rules.second_run == Some(SecondRun::ThroughFile) {
            return Err(usage!("this task runs in two steps, which only judging can connect"));
        }
        let (input, [input_file, output_file]) = match &self.artifact.signature {
            Some(signature) => {
                self.case = Some(case.clone());
                (
                    class::driver_input(&class::read_calls(&texts, signature)?.0),
                    [None, Some(RESULT_FILE)],
                )
            }
            None => (texts.input, [&rules.input_file, &rules.output_file].map(Option::as_deref)),
        };
        let path = folder.join(input_file.unwrap_or("case.in"));
        feed::file(&input, case.rules.verbatim, &path)?;
        // The user's own folder may hold files of these names.
        self.plan.folder = input_file.or(output_file).map(|_| folder.into());
        self.plan.command.extend_from_slice(&case.rules.arguments);
        (self.input, self.output) = (Some(path), output_file.map(|name| folder.join(name)));
        Ok(())
    }

    pub fn stdin(&self) -> Result<Option<File>> {
        Ok(self.input.as_ref().map(File::open).transpose()?)
    }

    /// After the run: its output, if that went to a file.
    pub fn written(&self) -> Option<Vec<u8>> {
        let bytes = fs::read(self.output.as_ref()?).ok()?;
        let Some(signature) = &self.artifact.signature else { return Some(bytes) };
        let (calls, _) =
            class::read_calls(&Texts::open(self.case.as_ref()?).ok()?, signature).ok()?;
        class::output(&calls, &bytes).ok()
    }

    /// A sanitizer would exit before a debugger could stop it.
    pub fn environment_for_debugger(&self) -> BTreeMap<String, String> {
        let mut environment = self.plan.environment.clone();
        for (_, options) in environment.iter_mut().filter(|(name, _)| name.ends_with("SAN_OPTIONS"))
        {
            *options += ":abort_on_error=1:handle_abort=0:print_stacktrace=0";
        }
        environment.remove("RUST_BACKTRACE");
        environment
    }

    /// A file that lasts as long as this does.
    pub fn add_file(&self, name: &str, text: &str) -> Result<String> {
        let path = self.folder.path().join(name);
        fs::write(&path, text)?;
        Ok(path.display().to_string())
    }
}

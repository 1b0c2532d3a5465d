//! Everything that is built to judge one solution on one problem.

use anyhow::Result;
use walkdir::WalkDir;

use super::checker::CALL_FILES;
use super::files::WorkingFiles;
use super::stderr::{StderrBudget, WHOLE_STDERR};
use super::{Engine, Executable, Mode, Task, side_by_side, testing_tool};
use crate::build::{Artifact, CompileError};
use crate::model::{JuryProgram, Program, Protocol, SecondRun, SourceRules};

pub struct Programs<'a> {
    pub(super) engine: &'a Engine,
    pub(super) task: &'a Task,
    pub solution: Executable,
    /// The same for a second run that talks to nobody, and so must not be left to sleep.
    pub(super) solution_alone: Option<Executable>,
    pub(super) checkers: Vec<Executable>,
    pub(super) interactor: Option<Executable>,
    pub(super) stderr_budget: StderrBudget,
}

impl<'a> Programs<'a> {
    /// Fails with a `CompileError` if it is the solution that does not compile.
    pub fn build(engine: &'a Engine, task: &'a Task) -> Result<Self> {
        let (rules, program) = (&task.problem.rules, &task.solution.program);
        let limits = task.jury_limits();
        let build = |role, jury: &JuryProgram| {
            Executable::new(engine, &task.problem, engine.build_jury(role, &jury.program)?, limits)
        };
        let checks = !matches!(task.setup.mode, Mode::RunOnly)
            || rules.second_run == Some(SecondRun::AfterChecker);
        let checkers = rules.checkers.iter().filter(|_| checks);
        let jury = || {
            let (checkers, interactor) = side_by_side(
                || checkers.map(|checker| build("checker", checker)).collect::<Result<Vec<_>>>(),
                || rules.interactor.as_ref().map(|it| build("interactor", it)).transpose(),
            );
            anyhow::Ok((checkers?, interactor?))
        };
        let (solution, jury) = side_by_side(|| Self::build_solution(engine, task), jury);
        let (mut checkers, mut interactor) = jury?;
        let is_packaged = !task.problem.trust.is_trusted() && program.language.is_some();
        let executable = |artifact| {
            let mut it = Executable::new(engine, &task.problem, artifact, task.stopping_limits())?;
            if task.setup.keep.stderr || task.output_folder.is_some() {
                it.plan.stderr_kept = WHOLE_STDERR / 2;
            }
            if is_packaged {
                it.files = WorkingFiles::of_program(&as_submitted(program, &rules.sources)?)?;
            }
            anyhow::Ok(it)
        };
        let mut solution = executable(solution?)?;
        let runs_alone =
            rules.second_run == Some(SecondRun::AfterInteractor { is_interactive: false });
        let solution_alone = runs_alone.then(|| executable(Self::build_solution(engine, task)?));
        if let Some((interactor, jury)) = interactor.as_mut().zip(rules.interactor.as_ref()) {
            testing_tool::adapt(engine, jury, interactor)?;
            (solution.plan.interactive, interactor.plan.interactive) = (true, true);
        }
        if is_packaged {
            // A submission must not bring its own feedback along.
            let shown = solution.files.without(&CALL_FILES);
            let jury = checkers.iter_mut().zip(&rules.checkers);
            for (executable, jury) in jury.chain(interactor.iter_mut().zip(&rules.interactor)) {
                if jury.protocol == Protocol::Kattis {
                    executable.files = shown.clone();
                }
            }
        }
        Ok(Self {
            engine,
            task,
            solution,
            solution_alone: solution_alone.transpose()?,
            checkers,
            interactor,
            stderr_budget: StderrBudget::default(),
        })
    }

    pub fn build_solution(engine: &Engine, task: &Task) -> Result<Artifact> {
        engine.build(&as_submitted(&task.solution.program, &task.problem.rules.sources)?)
    }
}

/// The program with the problem's driver. One that the judge would refuse is a compile error.
fn as_submitted(program: &Program, rules: &SourceRules) -> Result<Program> {
    let mut program = program.clone();
    let Some(language) = program.language.clone() else { return Ok(program) };
    if let Some(allowed) = rules.languages.as_ref().filter(|ids| !ids.contains(&language.id)) {
        let (name, allowed) = (&language.name, allowed.join(", "));
        return Err(
            CompileError(format!("this problem does not take {name}, only {allowed}")).into()
        );
    }
    if let Some(most) = rules.most_bytes {
        let files = WalkDir::new(&program.path).follow_links(true).into_iter().flatten();
        let files = files.flat_map(|file| file.metadata()).filter(|file| file.is_file());
        let size: u64 = files.map(|file| file.len()).sum();
        if size > most {
            let message = format!("the source has {size} bytes; this problem takes at most {most}");
            return Err(CompileError(message).into());
        }
    }
    if let Some(driver) = rules.drivers.get(&language.id) {
        driver.add_to(&mut program);
        if !driver.has_entry && program.entry.is_none() && program.path.is_file() {
            program.entry = program.path.file_name().map(|name| name.to_string_lossy().into());
        }
    }
    Ok(program)
}

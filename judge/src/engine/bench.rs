//! Everything that is built to judge one solution on one problem.

use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use walkdir::WalkDir;

use super::{Engine, Station, Tool};
use crate::build::CompileError;
use crate::model::{JuryProgram, Limits, Problem, Program, Protocol, SourceRules};

pub struct Bench<'a> {
    pub(super) engine: &'a Engine,
    pub problem: &'a Problem,
    pub solution: Tool,
    pub(super) checkers: Vec<(Tool, Protocol)>,
    pub(super) interactor: Option<Tool>,
    /// Folders whose files the solution finds in its working folder, as packages expect.
    pub(super) belongings: Vec<PathBuf>,
}

impl<'a> Bench<'a> {
    /// Fails with a `CompileError` if it is the solution that does not compile.
    pub fn new(engine: &'a Engine, problem: &'a Problem, solution: &Program) -> Result<Self> {
        let language = solution.language.as_ref();
        let driver = language.and_then(|language| problem.rules.sources.drivers.get(&language.id));
        let own = Some(&solution.path).filter(|path| !problem.trust.is_trusted() && path.is_dir());
        let belongings =
            own.into_iter().chain(driver.map(|driver| &driver.folder)).cloned().collect();
        let referee = |role, referee: &JuryProgram| -> Result<(Tool, Protocol)> {
            let mut limits = problem.rules.jury_limits;
            limits.time = limits.time.max(problem.limits.time);
            let artifact = engine.build_tool(role, &referee.program)?;
            Ok((Tool::new(engine, problem, artifact, limits)?, referee.protocol))
        };
        let (solution, referees) = thread::scope(|scope| {
            let roles = (problem.rules.checkers.iter().map(|checker| ("checker", checker))).chain(
                problem.rules.interactor.iter().map(|interactor| ("interactor", interactor)),
            );
            let builds: Vec<_> =
                roles.map(|(role, program)| scope.spawn(move || referee(role, program))).collect();
            let solution = as_submitted(solution, &problem.rules.sources)
                .and_then(|program| engine.build(&program));
            let joined = builds
                .into_iter()
                .map(|build| build.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            (solution, joined.collect::<Result<Vec<_>>>())
        });
        let mut checkers = referees?;
        let mut interactor =
            problem.rules.interactor.as_ref().and_then(|_| Some(checkers.pop()?.0));
        let mut solution = Tool::new(engine, problem, solution?, stretched(problem))?;
        if let Some(interactor) = &mut interactor {
            (solution.plan.interactive, interactor.plan.interactive) = (true, true);
        }
        Ok(Self { engine, problem, solution, checkers, interactor, belongings })
    }

    /// One for each worker. It starts no process until its first case.
    pub fn station(&self) -> Station<'_> {
        Station::new(self)
    }
}

/// The limits at which a run is stopped. Verdicts go by the problem's own.
fn stretched(Problem { limits, overrun, .. }: &Problem) -> Limits {
    let usual = limits.time_cutoff().div_duration_f64(limits.time);
    Limits { time: limits.time.mul_f64((overrun / usual).max(1.0)), ..*limits }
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
        program.overlay = Some(driver.folder.clone());
        program.constants.extend(driver.constants.clone());
        if !driver.has_entry && program.entry.is_none() && program.path.is_file() {
            program.entry = program.path.file_name().map(|name| name.to_string_lossy().into());
        }
    }
    Ok(program)
}

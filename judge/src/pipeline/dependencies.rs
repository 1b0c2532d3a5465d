//! Lists all that a result rests on, so that a stale one is never taken for a new one.

use std::path::Path;

use crate::cache::Dependencies;
use crate::engine::{Engine, Setup};
use crate::load::is_litter;
use crate::model::{Case, Data, Problem, Program};
use crate::sys::Isolation;

/// The cases and the sources alone, which are the same on any machine.
pub fn of_files<'a>(
    cases: &[Case],
    programs: impl IntoIterator<Item = &'a Program>,
) -> Dependencies {
    let mut found = Dependencies::default();
    for Case { name, input, answer, rules } in cases {
        found.add_setting(&(name, answer.is_some(), rules));
        for data in [input].into_iter().chain(answer) {
            match data {
                Data::File(path) => found.add_file(path),
                Data::Bytes(bytes) => found.add_bytes(bytes),
            }
        }
        rules.files.iter().for_each(|folder| add_tree(&mut found, folder));
    }
    let built = programs.into_iter().filter(|program| program.refusal.is_none());
    built.for_each(|program| add_tree(&mut found, &program.path));
    found
}

/// The part that all solutions of a problem share.
pub fn of_setup(engine: &Engine, problem: &Problem, setup: &Setup) -> Dependencies {
    let mut found = of_files(&setup.cases, []);
    found.add_setting(&(
        &problem.name,
        &problem.rules,
        setup,
        engine.builder.isolation == Isolation::Off,
    ));
    let drivers = problem.rules.sources.drivers.values().flat_map(|driver| &driver.files);
    drivers.for_each(|root| add_tree(&mut found, root));
    problem.rules.jury().into_iter().for_each(|program| add_program(&mut found, engine, program));
    found
}

/// The same, with whatever else the jury's builds read. `None` if the jury does not build.
pub fn of_built_setup(engine: &Engine, problem: &Problem, setup: &Setup) -> Option<Dependencies> {
    let mut found = of_setup(engine, problem, setup);
    problem.rules.jury().into_iter().try_for_each(|it| add_includes(&mut found, engine, it))?;
    Some(found)
}

/// What is known of a program without building it.
pub fn add_program(found: &mut Dependencies, engine: &Engine, program: &Program) {
    add_toolchain(found, engine, program);
    // The user's own library may be large, and `add_includes` tells which of it counts.
    let include = program.include.iter().filter(|_| !program.trust.is_trusted());
    let sources = [&program.path].into_iter().chain(&program.overlay).chain(include);
    sources.filter(|_| program.refusal.is_none()).for_each(|root| add_tree(found, root));
}

/// How a program is built, but not which copy of the compiler does it: a share may be resumed on
/// another node.
pub fn add_toolchain(found: &mut Dependencies, engine: &Engine, program: &Program) {
    let toolchain = program.language.as_ref().and_then(|it| engine.builder.toolchain(it).ok());
    found.add_setting(&(program, toolchain.as_ref().map(|it| (&it.version, &it.standard))));
}

/// Whatever else its build reads. `None` if it does not build, and there is no telling.
pub fn add_includes(found: &mut Dependencies, engine: &Engine, program: &Program) -> Option<()> {
    match program.trust.readable().filter(|_| engine.builder.isolation != Isolation::Off) {
        // What it may read is known beforehand, so resuming need not compile anything again.
        Some(allowed) => allowed.iter().for_each(|root| add_tree(found, root)),
        None => {
            engine.silent().build(program).ok()?.inputs.iter().for_each(|file| found.add_file(file))
        }
    }
    Some(())
}

pub fn add_tree(found: &mut Dependencies, root: &Path) {
    found.add_tree(root, |file| !is_litter(file.file_name().unwrap_or_default()));
}

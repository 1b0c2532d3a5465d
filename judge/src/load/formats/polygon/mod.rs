//! Polygon's packages, standard and full. Programs are built from source: the binaries and
//! scripts that a package brings are for Windows.

mod programs;
mod solutions;
mod testset;
mod xml;

use std::sync::Arc;

use anyhow::{Context, Result};
use roxmltree::Document;

use crate::load::files::stem;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Holds, Package, read_text};
use crate::load::{Settings, graders};
use crate::model::{Comparison, JuryProgram, Problem, Protocol, SafetyMargin, SecondRun};
use programs::ProgramReader;
use xml::{Element, FILE};

pub fn recognises(holds: Holds<'_>) -> bool {
    holds(FILE)
}

pub fn read(package: &Package, _: &Settings, problem: &mut Problem) -> Result<()> {
    let (root, path) = (&package.root, package.root.join(FILE));
    let programs = PackagePrograms::new(
        package,
        problem.languages.clone(),
        &[FILE, "files", "solutions"],
        "tests",
    )?;
    let text = read_text(&path)?.unwrap_or_default();
    let document = Document::parse(&text).with_context(|| path.display().to_string())?;
    let top = Element { node: document.root_element(), root };
    problem.trust = programs.trust();
    let mut reader = ProgramReader { package, programs };
    if let Some(name) = top.attribute("short-name") {
        problem.name = Problem::stream_file_name(name)
            .map_err(|_| top.error("`short-name` should be a word"))?;
    }
    problem.url = top.attribute("url").map(Into::into);
    problem.tests = root.join("tests");
    problem.read_from.extend([path, root.join("tests")]);
    problem.safety_margin = Some(SafetyMargin { factor: 2.0, binding: false });

    let judging = top.required("judging")?;
    let file = |key, stream| {
        let name = judging.attribute(key).filter(|name| *name != stream);
        name.map(Problem::stream_file_name)
            .transpose()
            .map_err(|error| judging.error(&error.to_string()))
    };
    (problem.rules.input_file, problem.rules.output_file) =
        (file("input-file", "stdin")?, file("output-file", "stdout")?);

    add_jury(top, &mut reader, problem)?;
    add_second_run(top, judging, problem)?;
    add_graders(top, &mut reader, problem)?;
    let main = solutions::add(top, &mut reader, problem)?;
    let mut generators = testset::Generators::new();
    for executable in top.all("files/executables/executable") {
        let (path, program) = reader.read(executable)?;
        generators.insert(stem(&path).into(), program.map(Arc::new));
    }
    let testsets = judging.all("testset");
    let chosen =
        testsets.iter().position(|testset| testset.attribute("name") == Some("tests")).unwrap_or(0);
    for (_, other) in testsets.iter().enumerate().filter(|(place, _)| *place != chosen) {
        problem.omit(
            format!("the testset `{}`", other.attribute("name").unwrap_or_default()),
            "only one testset is run",
        );
    }
    let testset = testsets.get(chosen).copied().map_or_else(|| judging.required("testset"), Ok)?;
    let percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let stored = testset::read(testset, percent, &generators, main, problem)?;
    reader.programs.check_links_to(package, &stored)?;
    tell_checker_the_group(problem)
}

/// A checker gets `--testset` and `--group` as a validator does. An older testlib would fail on them.
fn tell_checker_the_group(problem: &mut Problem) -> Result<()> {
    let Some(checker) = problem.rules.checkers.first() else { return Ok(()) };
    let header = read_text(&checker.program.path.with_file_name("testlib.h"))?;
    let header = header
        .map_or_else(|| read_text(&problem.folder.join("files/testlib.h")), |it| Ok(Some(it)))?;
    if header.is_none_or(|text| text.contains("checker.setTestset")) {
        for case in &mut problem.cases {
            let rules = Arc::make_mut(&mut case.rules);
            rules.checker_arguments = rules.arguments_for(&checker.program.path);
        }
    }
    Ok(())
}

fn add_jury(top: Element<'_>, reader: &mut ProgramReader<'_>, problem: &mut Problem) -> Result<()> {
    let mut jury_program = |element: Element<'_>| -> Result<JuryProgram> {
        let (path, program) = reader.read(element)?;
        let program = program.map_err(|reason| {
            element.error(&format!("{} cannot be run: {reason}", path.display()))
        })?;
        Ok(JuryProgram { program, protocol: Protocol::Testlib })
    };
    let checker = top.first("assets/checker").map(&mut jury_program).transpose()?;
    (problem.rules.checkers, problem.rules.comparison) =
        (Vec::from_iter(checker), Comparison::TOKENS);
    problem.rules.interactor = top.first("assets/interactor").map(jury_program).transpose()?;
    for validator in [top.all("assets/validators/validator"), top.all("assets/validator")].concat()
    {
        let (path, program) = reader.read(validator)?;
        reader.package.add_validator(&path, program, problem);
    }
    for (role, path) in
        [("checker", "assets/checker"), ("validator", "assets/validators/validator")]
    {
        if top.first(&format!("{path}/testset/tests/test")).is_some() {
            problem.omit(
                format!("the {role}'s own tests"),
                "tests of the jury's programs are not run",
            );
        }
    }
    Ok(())
}

/// Older packages say it with a tag.
fn add_second_run(top: Element<'_>, judging: Element<'_>, problem: &mut Problem) -> Result<()> {
    let is_tagged = top.all("tags/tag").iter().any(|it| it.attribute("value") == Some("run-twice"));
    let is_interactive = match judging.attribute("run-count") {
        None if is_tagged => true,
        None | Some("1") => return Ok(()),
        Some("2") => top.all("assets/interactor/runs/run").iter().any(|run| run.text() == "2"),
        Some(_) => return Err(judging.error("`run-count` should be 1 or 2")),
    };
    let runs = top.all("assets/interactor/runs/run");
    if let Some(run) = runs.first().filter(|_| runs.iter().all(|run| run.text() != "1")) {
        return Err(run.error("an interactor that is not in the first run is not supported"));
    }
    let rules = &mut problem.rules;
    rules.passes = 2;
    rules.second_run = Some(match rules.interactor {
        Some(_) => SecondRun::AfterInteractor { is_interactive },
        None => SecondRun::AfterChecker,
    });
    Ok(())
}

/// The resources that are built with each solution of some types, such as `cpp.*`.
fn add_graders(
    top: Element<'_>,
    reader: &mut ProgramReader<'_>,
    problem: &mut Problem,
) -> Result<()> {
    for file in top.all("files/resources/file") {
        if !file.all("assets/asset").iter().any(|it| it.attribute("name") == Some("solution")) {
            continue;
        }
        let path = file.file(file.attribute("path").unwrap_or_default())?;
        if !path.is_file() {
            return Err(file.error(&format!("{} is missing", path.display())));
        }
        reader.programs.check_links_to(reader.package, std::slice::from_ref(&path))?;
        let types = file.attribute("for-types").unwrap_or("*").split([';', ',']);
        let families = Vec::from_iter(types.filter_map(|it| it.trim().split('.').next()));
        for language in &problem.languages.all {
            let family = if language.is_python() { "python" } else { &language.id };
            // As in `java*`, `java8` and `pas`.
            let fits = |it: &&str| {
                let it = it.trim_end_matches(|c: char| c == '*' || c.is_ascii_digit());
                it.is_empty() || it == family || (it, family) == ("pas", "pascal")
            };
            if !families.iter().any(fits) {
                continue;
            }
            let driver = problem.rules.sources.drivers.entry(language.id.clone()).or_default();
            let is_first = driver.entry.is_none() || graders::has_main(&path, language);
            if language.extension_of(&path).is_some() && is_first {
                driver.entry = path.file_name().map(|name| name.to_string_lossy().into_owned());
                (driver.has_entry, driver.solution_name) = (true, Some("solution".into()));
            }
            driver.files.push(path.clone());
        }
    }
    Ok(())
}

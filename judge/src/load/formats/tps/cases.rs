//! A task's cases: those in `tests/`, how to make the others, and how each is validated.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::config::Subtasks;
use super::data::PlannedCase;
use crate::load::formats::olympiad;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Package, add_case, inside, read_text};
use crate::model::{Case, CaseRules, Data, Generation, MissingTexts, Problem};

/// `main` makes the answers that are missing.
pub fn add(
    package: &Package,
    tests: &[PlannedCase],
    subtasks: &Subtasks,
    main: Option<&Path>,
    programs: &mut PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    let root = &package.root;
    let runs = tests.iter().map(|test| validator_runs(root, test, subtasks));
    let runs = runs.collect::<Result<Vec<_>>>()?;
    let validators = BTreeSet::from_iter(runs.iter().flat_map(BTreeMap::keys).cloned());
    for path in &validators {
        let program = olympiad::program(programs, path).map_err(|error| error.to_string());
        package.add_validator(path, program, problem);
    }
    let main = main.and_then(|path| programs.source(path).ok());
    let main = main.map(Arc::new);

    for (test, mut validator_runs) in tests.iter().zip(runs) {
        let [input, answer] =
            ["in", "out"].map(|it| inside(root, &format!("tests/{}.{it}", test.name)));
        let (input, answer, mut missing) = (input?, answer?, MissingTexts::default());
        let (is_stored, mut text) = (input.is_file(), Data::File(input.clone()));
        if !is_stored {
            let unmade = || format!("{} is missing, and cannot be made", input.display());
            match input_of(package, &test.command, programs).with_context(unmade)? {
                PlannedInput::Stored(data) => text = data,
                PlannedInput::Generated(generation) => missing.input = Some(generation),
            }
        }
        let answer = Some(answer).filter(|answer| is_stored && answer.is_file()).map(Data::File);
        if answer.is_none() && !problem.rules.interactor_decides() {
            missing.answer = Some(main.clone().with_context(|| {
                format!("{} lacks answers, and a model solution that can be run", root.display())
            })?);
        }
        validators.iter().for_each(|path| _ = validator_runs.entry(path.clone()).or_default());
        let rules = Arc::new(CaseRules { validator_runs, ..CaseRules::default() });
        add_case(Case { name: test.name.clone(), input: text, answer, rules }, missing, problem);
    }
    Ok(())
}

enum PlannedInput {
    Stored(Data),
    Generated(Generation),
}

fn input_of(
    package: &Package,
    command: &[String],
    programs: &mut PackagePrograms,
) -> Result<PlannedInput> {
    let folder = package.root.join("gen");
    let [header, footer] =
        ["input.header", "input.footer"].map(|name| read_text(&folder.join(name)));
    let frame = [header?, footer?].map(Option::unwrap_or_default);
    let path = match command {
        [] => bail!("no gen/data says how"),
        [kind, file] if kind == "manual" => inside(&package.root, &format!("gen/manual/{file}"))?,
        [kind, file] if kind == "copy" => match file.strip_prefix("../") {
            Some(file) => inside(&package.root, file)?,
            None => inside(&folder, file)?,
        },
        [name, arguments @ ..] => {
            let named = inside(&folder, name)?;
            let found = olympiad::find(programs, &folder, &[name.trim_end_matches(".exe")])?;
            let generator = olympiad::program(programs, &found.unwrap_or(named))?;
            let generation = Generation::new(Arc::new(generator), arguments.into());
            return Ok(PlannedInput::Generated(Generation { frame, ..generation }));
        }
    };
    programs.check_links_to(package, std::slice::from_ref(&path))?;
    let path = programs.links.follow(&path);
    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(PlannedInput::Stored(match frame.iter().all(String::is_empty) {
        true => Data::File(path),
        false => Data::Bytes([frame[0].as_bytes(), &bytes, frame[1].as_bytes()].concat().into()),
    }))
}

fn validator_runs(
    root: &Path,
    test: &PlannedCase,
    all: &Subtasks,
) -> Result<BTreeMap<PathBuf, Vec<Vec<String>>>> {
    let mut commands = BTreeSet::from_iter(all.global_validators.iter().cloned());
    for (name, subtask) in all.subtasks.iter().filter(|(name, _)| test.sets.contains(*name)) {
        let sensitive = all.subtask_sensitive_validators.iter();
        commands.extend(sensitive.map(|command| command.replace("{subtask}", name)));
        commands.extend(subtask.validators.iter().cloned());
    }
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for command in commands {
        if let Some((file, arguments)) = shlex::split(&command).unwrap_or_default().split_first() {
            runs.entry(inside(&root.join("validator"), file)?).or_default().push(arguments.into());
        }
    }
    Ok(runs)
}

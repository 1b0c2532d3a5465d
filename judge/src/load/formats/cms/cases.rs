//! A task's cases: those in `input/` and `output/`, and how to make the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::plan::{Command, Plan, PlannedInput};
use super::working_files;
use crate::load::formats::olympiad;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Package, add_case};
use crate::model::{Case, CaseRules, Data, Generation, MissingTexts, Problem, Program};

/// `main` makes the answers that are missing.
pub fn add(
    package: &Package,
    plan: &Plan,
    main: Option<&Path>,
    programs: &mut PackagePrograms,
    problem: &mut Problem,
) -> Result<()> {
    let root = &package.root;
    let validators = plan.cases.iter().filter_map(|case| Some(&case.validator.as_ref()?.program));
    let validators = BTreeSet::from_iter(validators.cloned());
    programs.check_links_to(package, &Vec::from_iter(validators.iter().cloned()))?;
    let bounds = working_files::bounds(root);
    programs.check_links_to(package, &bounds)?;
    let with_bounds = |programs: &PackagePrograms, path: &Path| {
        olympiad::program(programs, path)
            .map(|program| Program { overlay: bounds.clone(), ..program })
    };
    for path in &validators {
        let program = with_bounds(programs, path).map_err(|error| error.to_string());
        package.add_validator(path, program, problem);
    }
    let main = main.and_then(|path| programs.source(path).ok()).map(Arc::new);
    let mut generators = BTreeMap::new();

    for (index, planned) in plan.cases.iter().enumerate() {
        let [mut input, answer] =
            ["input", "output"].map(|kind| root.join(format!("{kind}/{kind}{index}.txt")));
        let mut missing = MissingTexts::default();
        match &planned.source {
            _ if input.is_file() => {}
            Some(PlannedInput::Copy(path)) => {
                ensure!(path.is_file(), "{} is to be a case, and is missing", path.display());
                programs.check_links_to(package, std::slice::from_ref(path))?;
                input = programs.links.follow(path);
            }
            Some(PlannedInput::Generator(Command { program, arguments })) => {
                if !generators.contains_key(program) {
                    programs.check_links_to(package, std::slice::from_ref(program))?;
                    let files = working_files::named_in_sources(package, program, programs)?;
                    problem.read_from.extend(files.values().cloned());
                    generators.insert(program, (Arc::new(with_bounds(programs, program)?), files));
                }
                let (generator, mut files) = generators[program].clone();
                let named = working_files::named_in_arguments(package, arguments, programs)?;
                problem.read_from.extend(named.values().cloned());
                files.extend(named);
                missing.input =
                    Some(Generation { files, ..Generation::new(generator, arguments.clone()) });
            }
            None => bail!("{} is missing, and there is no generator", input.display()),
        }
        let answer = match &main {
            _ if answer.is_file() && missing.input.is_none() => Some(Data::File(answer)),
            _ if problem.rules.interactor.is_some() => None,
            Some(main) => {
                missing.answer = Some(main.clone());
                None
            }
            None if !problem.rules.checkers.is_empty() => Some(Data::Bytes([].into())),
            None => bail!("{} is missing, and so is sol/solution.*", answer.display()),
        };

        let mut validator_runs =
            BTreeMap::from_iter(validators.iter().map(|it| (it.clone(), vec![])));
        if let Some(Command { program, arguments }) = planned.validator.clone() {
            validator_runs.insert(program, vec![arguments]);
        }
        let rules = Arc::new(CaseRules { validator_runs, ..CaseRules::default() });
        let name = name_of(index, plan);
        add_case(Case { name, input: Data::File(input), answer, rules }, missing, problem);
    }
    Ok(())
}

/// CMS's own name for it, after that of the smallest subtask that has it.
fn name_of(index: usize, Plan { subtasks, .. }: &Plan) -> String {
    let own = subtasks.iter().filter(|subtask| subtask.cases.contains(&index));
    match own.min_by_key(|subtask| subtask.cases.len()).filter(|_| subtasks.len() > 1) {
        Some(subtask) => format!("{}/{index:03}", subtask.name),
        None => format!("{index:03}"),
    }
}

//! `judge gen --plan`: makes a problem's whole test set.

mod draw;
mod folder;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::load::{self, CaseSource, PlannedCase, TestPlan};
use crate::model::text::count;
use crate::model::{
    Case, Data, Events, Expectation, Generation, InvalidInput, MissingTexts, OrUsage, Problem,
    usage,
};
use crate::pipeline::{Pipeline, Request, TextMaker, complete};
use crate::search::invalid_inputs;

/// Of a plan whose generator is broken, the first few say enough.
const MOST_SHOWN: usize = 5;

pub fn make_tests(save: Option<PathBuf>, request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let problem = &pipeline.target()?.problem;
    let Problem { name, folder, tests, .. } = &**problem;
    let (cases, place) = match problem.trust.is_trusted() {
        true => {
            let lack =
                || usage!("{name} has no plan; write {}", folder.join("tests.plan").display());
            let plan = TestPlan::read(problem).or_usage()?.ok_or_else(lack)?;
            let usual = if tests == folder { folder.join("tests") } else { tests.clone() };
            (of_plan(&pipeline, problem, &plan)?, Some(save.unwrap_or(usual)))
        }
        false => (of_package(&pipeline, problem)?, save),
    };
    let total = count(cases.len(), "case");
    let Some(place) = place else {
        events.note(&format!("{name} has {total}; `--save DIR` copies them out of the cache"));
        return Ok(());
    };
    let extension = if problem.trust.is_trusted() { "out" } else { "ans" };
    let generated = pipeline.engine.builder.cache.texts(folder)?;
    let changes = folder::update(&place, &cases, extension, &generated, events)?;
    events.note(&format!("{name} has {total} in {}: {changes}", place.display()));
    Ok(())
}

fn of_package(pipeline: &Pipeline<'_>, problem: &Arc<Problem>) -> Result<Vec<Case>> {
    let cases = complete(&pipeline.engine, problem, &problem.cases)?;
    validate(pipeline, problem, &cases, &str::to_owned).map(|()| cases.to_vec())
}

fn of_plan(pipeline: &Pipeline<'_>, problem: &Arc<Problem>, plan: &TestPlan) -> Result<Vec<Case>> {
    let line = |planned: &PlannedCase| format!("{}:{}", plan.path.display(), planned.line);
    if plan.cases.is_empty() {
        return Err(usage!("{} lists no test", plan.path.display()));
    }
    let (mut cases, mut missing) = (Vec::new(), BTreeMap::new());
    let mut generators = BTreeMap::new();
    let accepted = problem.solutions.iter().find(|it| it.expectation == Expectation::ACCEPTED);
    let main = accepted.map(|solution| Arc::new(solution.program.clone()));
    for planned in &plan.cases {
        let mut case = Case::new(planned.name.clone(), Data::Bytes([].into()), None);
        let mut texts = MissingTexts::default();
        let mut fill_in = || {
            match &planned.source {
                CaseSource::Generator { name, arguments } => {
                    if !generators.contains_key(name) {
                        let path = load::find_generator(problem, name)?;
                        generators.insert(name, Arc::new(load::program(problem, &path)?));
                    }
                    texts.input =
                        Some(Generation::new(generators[name].clone(), arguments.clone()));
                }
                CaseSource::File(path) => {
                    ensure!(path.is_file(), "there is no file {}", path.display());
                    let answers = ["out", "ans"].map(|side| path.with_extension(side));
                    let answer = answers.into_iter().find(|it| it != path && it.is_file());
                    (case.input, case.answer) = (Data::File(path.clone()), answer.map(Data::File));
                }
                CaseSource::Draw { .. } => {}
            }
            // An interactor judges by itself.
            if case.answer.is_none() && problem.rules.interactor.is_none() {
                texts.answer =
                    Some(main.clone().context("no solution is there to give the answer")?);
            }
            Ok(())
        };
        fill_in().with_context(|| line(planned)).or_usage()?;
        case.rules = plan.rules(&case.name, &case.rules);
        missing.insert(case.name.clone(), texts);
        cases.push(case);
    }

    let maker = TextMaker::new(&pipeline.engine, problem, &missing)?;
    let drawn =
        maker.for_each(&Vec::from_iter(plan.cases.iter().zip(&cases)), |(planned, case)| {
            let CaseSource::Draw { wishes, seed } = &planned.source else { return Ok(None) };
            let input = draw::input(&pipeline.engine, problem, &maker, case, wishes, *seed);
            input.map(Some).with_context(|| line(planned))
        })?;
    for (case, input) in cases.iter_mut().zip(drawn) {
        input.into_iter().for_each(|path| case.input = Data::File(path));
    }
    maker.make_inputs(&mut cases)?;
    let place = |name: &str| {
        let planned = plan.cases.iter().find(|planned| planned.name == name);
        format!("{name} ({})", planned.map(line).unwrap_or_default())
    };
    validate(pipeline, problem, &cases, &place)?;
    maker.make_answers(&mut cases)?;
    maker.store.keep_only(&cases);
    Ok(cases)
}

/// `place` tells the user where a case comes from.
fn validate(
    pipeline: &Pipeline<'_>,
    problem: &Problem,
    cases: &[Case],
    place: &dyn Fn(&str) -> String,
) -> Result<()> {
    let (engine, mut sources) = (&pipeline.engine, problem.inputs.clone());
    sources.validators.retain(|it| pipeline.is_installed(problem, &it.program, &mut Vec::new()));
    engine.events.progress(&format!("checking the inputs of {}", problem.name));
    let Some(invalid) = invalid_inputs(engine, problem, &sources, cases)? else {
        engine.events.warn("nothing has checked the inputs; write an input.spec or a validator");
        return Ok(());
    };
    let describe = |InvalidInput { case, reason }: &_| format!("\n{}: {reason}", place(case));
    let shown: String = invalid.iter().take(MOST_SHOWN).map(describe).collect();
    match invalid.len() {
        0 => Ok(()),
        number => Err(usage!("{}, so nothing was written{shown}", count(number, "invalid input"))),
    }
}

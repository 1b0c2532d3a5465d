//! Checks inputs against a problem's `input.spec` and its validators, and answers against theirs.

use std::collections::HashSet;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result};

use crate::cache::Dependencies;
use crate::check::{Content, Tidy};
use crate::engine::{Engine, Executable, Session, in_order};
use crate::load;
use crate::model::text::{excerpt, size, visible};
use crate::model::{
    Case, CaseRules, Data, Ending, InputSources, InvalidInput, MIB, OrUsage, Problem, Validator,
    usage,
};
use crate::spec::Spec;
use crate::sys::Cancel;

/// What messages call a spec that has no file.
pub const INFERRED: &str = "the inferred spec";
/// In a validator's folder, where it needs a text besides stdin.
const CASE_FILE: &str = CaseRules::INPUT_FILE;
const MAX_SPEC: u64 = 64 * 1024;
/// The longest input that is held in memory, to be checked against a spec or shrunk.
pub const MAX_INPUT: u64 = 256 * MIB;

/// `None` if there is nothing to check the inputs with.
pub fn invalid_inputs(
    engine: &Engine,
    problem: &Problem,
    sources: &InputSources,
    cases: &[Case],
) -> Result<Option<Vec<InvalidInput>>> {
    let validators = Validators::build(engine, problem, sources)?;
    (!validators.names().is_empty()).then(|| validators.invalid(&Vec::from_iter(cases))).transpose()
}

/// A text as its editor meant it, or `None` if it is longer than `limit`.
pub fn read_text(data: &Data, limit: u64) -> Result<Option<Vec<u8>>> {
    let (content, mut text) = (Content::open(data)?, Vec::new());
    if content.size() > limit {
        return Ok(None);
    }
    Tidy::new(&content)?.read_to_end(&mut text)?;
    Ok(Some(text))
}

pub fn read_spec(path: &Path) -> Result<Spec> {
    let name = path.display().to_string();
    let source = read_text(&Data::File(path.into()), MAX_SPEC)
        .with_context(|| format!("cannot use the spec {name}"))?;
    let source = source.ok_or_else(|| usage!("{name} is over 64 KiB, too long for a spec"))?;
    Spec::parse(&name, &String::from_utf8_lossy(&source))
}

/// All that can tell whether an input is valid. Each worker starts its own [`Validation`].
pub struct Validators<'a> {
    jobs: usize,
    reads_answers: bool,
    sources: &'a InputSources,
    pub spec: Option<Spec>,
    /// The programs of the spec's `accepted by`, and then the problem's own.
    programs: Vec<(Validator, Executable)>,
}

impl<'a> Validators<'a> {
    pub fn build(engine: &Engine, problem: &Problem, sources: &'a InputSources) -> Result<Self> {
        let spec = sources.spec.as_deref().map(read_spec).transpose().or_usage()?;
        let inferred = sources.inferred.as_ref().map(|text| Spec::parse(INFERRED, text));
        let spec = spec.or(inferred.transpose()?);
        let spec = spec.map(|spec| spec.for_class(problem.rules.signature.as_ref()));
        let mut validators = spec.as_ref().map_or(Ok(Vec::new()), |spec| filters(problem, spec))?;
        validators.extend(sources.validators.iter().cloned());
        let programs = validators.into_iter().map(|validator| {
            let executable = Executable::of_jury(engine, problem, "validator", &validator.program)?;
            Ok((validator, executable))
        });
        Ok(Self {
            jobs: engine.jobs,
            reads_answers: false,
            sources,
            spec,
            programs: programs.collect::<Result<_>>()?,
        })
    }

    /// The same programs, as validators of answers.
    pub fn of_answers(self) -> Self {
        Self { reads_answers: true, ..self }
    }

    /// The files that have accepted an input that has passed.
    pub fn names(&self) -> Vec<String> {
        let programs = self.programs.iter().map(|(validator, _)| &validator.program.path);
        let spec = self.spec.iter().map(|spec| spec.name().to_owned());
        spec.chain(programs.map(|path| path.display().to_string())).collect()
    }

    /// Lists all that their opinion rests on, besides the case.
    pub fn add_to(&self, found: &mut Dependencies) {
        found.add_setting(&(self.reads_answers, self.spec.as_ref().map(Spec::source)));
        for (Validator { program, valid_exit_code }, executable) in &self.programs {
            found.add_setting(&(program, valid_exit_code));
            executable.artifact.add_to(found);
        }
    }

    pub fn invalid(&self, cases: &[&Case]) -> Result<Vec<InvalidInput>> {
        // Some cases would put the same question to the validators again.
        let mut seen = HashSet::new();
        let cases = Vec::from_iter(cases.iter().filter(|Case { input, answer, rules, .. }| {
            let answer = answer.as_ref().filter(|_| self.reads_answers);
            seen.insert((input, answer, rules.for_validators(), &rules.files))
        }));
        let worker = || {
            let (mut validation, cases) = (self.start(), &cases);
            move |index: usize| Ok((&cases[index].name, validation.check(cases[index])?))
        };
        let mut invalid = Vec::new();
        in_order(self.jobs, cases.len(), &Cancel::default(), worker, |(case, fault)| {
            invalid.extend(fault.map(|it| InvalidInput { case: case.clone(), reason: it.reason }));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(invalid)
    }

    pub fn start(&self) -> Validation<'_> {
        Validation {
            validators: self,
            sessions: self.programs.iter().map(|(_, executable)| executable.session()).collect(),
        }
    }
}

fn filters(problem: &Problem, spec: &Spec) -> Result<Vec<Validator>> {
    let filter = |file: &String| {
        let path = Path::new(spec.name()).with_file_name(file);
        if !path.exists() {
            return Err(usage!("{} names {}, which does not exist", spec.name(), path.display()));
        }
        Ok(Validator { program: load::program(problem, &path).or_usage()?, valid_exit_code: 0 })
    };
    spec.filters().iter().map(filter).collect()
}

/// Why an input is invalid, and which file says so.
pub struct Fault {
    pub validator: String,
    pub reason: String,
    /// A program of `accepted by` has said no, as it may to any generated input.
    pub is_filtered: bool,
}

pub struct Validation<'a> {
    validators: &'a Validators<'a>,
    sessions: Vec<Session<'a>>,
}

impl Validation<'_> {
    pub fn check(&mut self, case: &Case) -> Result<Option<Fault>> {
        if let Some(spec) = &self.validators.spec {
            let bounds = case.rules.input_bounds();
            let narrowed = (!bounds.is_empty()).then(|| spec.narrowed(bounds)).transpose();
            let narrowed = narrowed.or_usage()?;
            let spec = narrowed.as_ref().unwrap_or(spec);
            let too_long =
                || Err(format!("it is over {}, more than a spec can check", size(MAX_INPUT)));
            if let Err(reason) =
                read_text(&case.input, MAX_INPUT)?.map_or_else(too_long, |text| spec.check(&text))
            {
                return Ok(Some(Fault {
                    validator: spec.name().to_owned(),
                    reason,
                    is_filtered: false,
                }));
            }
        }
        self.ask_programs(case)
    }

    /// For an input that is known to meet the spec.
    pub fn ask_programs(&mut self, case: &Case) -> Result<Option<Fault>> {
        let Validators { spec, programs, reads_answers, .. } = self.validators;
        let filters = spec.as_ref().map_or(0, |spec| spec.filters().len());
        let read = match (reads_answers, &case.answer) {
            (false, _) => case,
            (true, Some(answer)) => &Case { input: answer.clone(), ..case.clone() },
            (true, None) => return Ok(None),
        };
        for (index, ((validator, _), session)) in
            programs.iter().zip(&mut self.sessions).enumerate()
        {
            let path = &validator.program.path;
            let (runs, file) = match reads_answers {
                // VIVA does not read stdin.
                _ if validator.is_grammar() => (vec![Vec::new()], Some((CASE_FILE, &read.input))),
                true => {
                    let own = case.rules.answer_arguments_for(path);
                    (vec![[&[CASE_FILE.into()], own].concat()], Some((CASE_FILE, &case.input)))
                }
                false => {
                    let runs = case.rules.runs_of(path);
                    let is_named = runs.iter().flatten().any(|it| it == CASE_FILE);
                    (runs, is_named.then_some((CASE_FILE, &case.input)))
                }
            };
            session.files.clear();
            file.into_iter().for_each(|(name, text)| session.files.insert(name, text.clone()));
            for arguments in runs {
                let (run, printed) = session.run(&arguments, Some(read))?;
                if run.ending == Ending::Exited(validator.valid_exit_code) {
                    continue;
                }
                let printed = visible(printed.head(4096)?);
                let said = if run.stderr.trim().is_empty() { &printed } else { &run.stderr };
                let (validator, said) =
                    (path.display().to_string(), excerpt(said.trim(), 3, 1, 200));
                let reason =
                    if said.is_empty() { format!("{validator}: {}", run.ending) } else { said };
                let is_filtered = index < filters && matches!(run.ending, Ending::Exited(_))
                    || self.validators.sources.inferred.is_some();
                return Ok(Some(Fault { validator, reason, is_filtered }));
            }
        }
        Ok(None)
    }
}

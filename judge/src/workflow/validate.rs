//! Checks inputs against a problem's `input.spec` and its validators.

use std::io::Read;
use std::ops::ControlFlow;

use anyhow::{Context, Result};

use crate::check::{Content, Tidy};
use crate::engine::{Engine, Session, Tool, in_order};
use crate::model::text::{excerpt, size};
use crate::model::{Case, Data, Ending, MIB, OrUsage, Problem, usage};
use crate::spec::Spec;

const MAX_SPEC: u64 = 64 * 1024;
/// The longest input that is held in memory, to be checked against a spec or shrunk.
pub const MAX_INPUT: u64 = 256 * MIB;

/// A case whose input breaks the problem's rules.
#[derive(Debug)]
pub struct Invalid {
    pub case: String,
    pub reason: String,
}

/// `None` if the problem has nothing to check its inputs with.
pub fn validate_cases(engine: &Engine, problem: &Problem) -> Result<Option<Vec<Invalid>>> {
    let (engine, cancel) = engine.cancellable();
    let rules = Rules::new(&engine, problem)?;
    if rules.names().is_empty() {
        return Ok(None);
    }
    let worker = || {
        let mut inspector = rules.inspector();
        move |index: usize| {
            let case = &problem.cases[index];
            let fault = inspector.fault_in(case)?;
            Ok(fault.map(|fault| Invalid { case: case.name.clone(), reason: fault.reason }))
        }
    };
    let mut invalid = Vec::new();
    in_order(engine.jobs, problem.cases.len(), &cancel, worker, |found| {
        invalid.extend(found);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(Some(invalid))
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

/// All that can tell whether an input is valid. Each worker has its own [`Inspector`].
pub struct Rules<'a> {
    problem: &'a Problem,
    pub spec: Option<Spec>,
    validators: Vec<Tool>,
}

impl<'a> Rules<'a> {
    pub fn new(engine: &Engine, problem: &'a Problem) -> Result<Self> {
        let spec = problem.inputs.spec.as_ref().map(|path| {
            let name = path.display().to_string();
            let source = read_text(&Data::File(path.clone()), MAX_SPEC)
                .with_context(|| format!("cannot use the spec {name}"))?;
            let source =
                source.ok_or_else(|| usage!("{name} is over 64 KiB, too long for a spec"))?;
            Spec::parse(&name, &String::from_utf8_lossy(&source))
        });
        let spec = spec.transpose().or_usage()?;
        let validators = problem.inputs.validators.iter().map(|validator| {
            Tool::new(
                engine,
                problem,
                engine.build_tool("validator", &validator.program)?,
                problem.rules.jury_limits,
            )
        });
        Ok(Self { problem, spec, validators: validators.collect::<Result<_>>()? })
    }

    /// The files that vouch for an input that has passed.
    pub fn names(&self) -> Vec<String> {
        let validators =
            self.problem.inputs.validators.iter().map(|validator| &validator.program.path);
        self.problem
            .inputs
            .spec
            .iter()
            .chain(validators)
            .map(|path| path.display().to_string())
            .collect()
    }

    pub fn inspector(&self) -> Inspector<'_> {
        Inspector { rules: self, sessions: self.validators.iter().map(Tool::session).collect() }
    }
}

/// Why an input is invalid, and which file says so.
pub struct Fault {
    pub judge: String,
    pub reason: String,
}

pub struct Inspector<'a> {
    rules: &'a Rules<'a>,
    sessions: Vec<Session<'a>>,
}

impl Inspector<'_> {
    pub fn fault(&mut self, input: &Data) -> Result<Option<Fault>> {
        self.fault_in(&unnamed(input))
    }

    /// A stored case may have arguments for the validators.
    fn fault_in(&mut self, case: &Case) -> Result<Option<Fault>> {
        if let Some(spec) = &self.rules.spec {
            let too_long =
                || Err(format!("it is over {}, more than a spec can check", size(MAX_INPUT)));
            if let Err(reason) =
                read_text(&case.input, MAX_INPUT)?.map_or_else(too_long, |text| spec.check(&text))
            {
                return Ok(Some(Fault { judge: spec.name().to_owned(), reason }));
            }
        }
        self.ask_programs(case)
    }

    /// For an input that is known to meet the spec.
    pub fn fault_by_programs(&mut self, input: &Data) -> Result<Option<Fault>> {
        self.ask_programs(&unnamed(input))
    }

    fn ask_programs(&mut self, case: &Case) -> Result<Option<Fault>> {
        let problem = self.rules.problem;
        for (validator, session) in problem.inputs.validators.iter().zip(&mut self.sessions) {
            let run = session.validate(validator, case)?;
            if run.ending != Ending::Exited(validator.valid_exit_code) {
                let judge = validator.program.path.display().to_string();
                let said = excerpt(run.stderr.trim(), 3, 1, 200);
                let reason =
                    if said.is_empty() { format!("{judge}: {}", run.ending) } else { said };
                return Ok(Some(Fault { judge, reason }));
            }
        }
        Ok(None)
    }
}

fn unnamed(input: &Data) -> Case {
    Case::new(String::new(), input.clone(), None)
}

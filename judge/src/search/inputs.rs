//! Valid inputs, from a generator or a spec.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::validate::{Fault, INFERRED, Validation, Validators};
use crate::engine::{Engine, Executable, Session};
use crate::model::text::{excerpt, visible};
use crate::model::{Case, CaseRules, Data, InputSources, OrUsage, Problem};
use crate::spec::{LARGEST, Spec};

/// What a generator gets for "as large as you can": more than most limits, and within 32 bits.
const LARGEST_FOR_PROGRAMS: u64 = 1_000_000;

/// How many inputs are drawn for one that the programs of `accepted by` let through.
const DRAWS: u64 = 300;

/// What makes one input again.
#[derive(Debug, Clone, Copy)]
pub struct InputId {
    pub seed: u64,
    pub size: u64,
}

impl fmt::Display for InputId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            LARGEST => write!(formatter, "seed {}", self.seed),
            size => write!(formatter, "seed {}, size {size}", self.seed),
        }
    }
}

impl InputId {
    /// What stands in for this input when a filter has refused `draws`. If many of this size are
    /// refused, smaller ones have the better chance.
    fn redrawn(self, draws: u64) -> Self {
        let size = match draws {
            ..24 => self.size,
            _ => (self.size.min(1 << 16) >> ((draws - 24) / 4).min(16)).max(1 + draws % 16),
        };
        Self { seed: self.seed.wrapping_add(draws.wrapping_mul(0x9e37_79b9_7f4a_7c15)), size }
    }
}

#[derive(Clone)]
pub struct Input {
    pub id: InputId,
    pub text: Arc<[u8]>,
    /// What a spec put into it.
    pub shapes: Vec<String>,
    /// Only an input that `judge gen` does not make has one.
    pub own_name: Option<String>,
}

impl Input {
    pub fn named(name: String, id: InputId, text: impl Into<Arc<[u8]>>) -> Self {
        Self { id, text: text.into(), shapes: Vec::new(), own_name: Some(name) }
    }

    pub fn name(&self) -> String {
        self.own_name.clone().unwrap_or_else(|| self.id.to_string())
    }

    /// Shows the start of an input that broke a program, and tells the user how to see all of it.
    pub fn evidence(&self) -> String {
        let start = excerpt(&visible(&self.text[..self.text.len().min(4096)]), 6, 0, 100);
        let InputId { seed, size } = self.id;
        let size = if size == LARGEST { "--max".into() } else { format!("--size {size}") };
        match self.own_name {
            Some(_) => format!("the input:\n{start}"),
            None => format!("the input, from `judge gen` with `--seed {seed} {size}`:\n{start}"),
        }
    }
}

/// The file that makes the inputs.
pub fn generator_name(sources: &InputSources) -> String {
    let path = sources.generator.as_ref().map(|program| &program.path).or(sources.spec.as_ref());
    path.map_or(INFERRED.into(), |path| path.display().to_string())
}

/// The program if there is one, else the spec. Each worker starts its own [`InputMaker`].
pub struct Generator<'a> {
    sources: &'a InputSources,
    rules: Arc<CaseRules>,
    program: Option<Executable>,
    pub validators: Validators<'a>,
}

impl<'a> Generator<'a> {
    /// `rules` are those of the cases that it makes.
    pub fn build(
        engine: &Engine,
        problem: &'a Problem,
        sources: &'a InputSources,
        rules: Arc<CaseRules>,
    ) -> Result<Self> {
        let validators = Validators::build(engine, problem, sources)?;
        let program = sources
            .generator
            .as_ref()
            .map(|it| Executable::of_jury(engine, problem, "generator", it));
        Ok(Self { sources, rules, program: program.transpose()?, validators })
    }

    pub fn start(&self) -> InputMaker<'_> {
        let session = self.program.as_ref().map(Executable::session);
        InputMaker { generator: self, session, validation: self.validators.start() }
    }
}

pub struct InputMaker<'a> {
    generator: &'a Generator<'a>,
    session: Option<Session<'a>>,
    pub validation: Validation<'a>,
}

impl<'a> InputMaker<'a> {
    pub fn spec(&self) -> Option<&'a Spec> {
        self.generator.validators.spec.as_ref()
    }

    /// The one way from texts to a case, so that none loses the problem's rules.
    pub fn case(&self, name: &str, input: &Arc<[u8]>, answer: &Option<Arc<[u8]>>) -> Case {
        let (input, answer) = (Data::Bytes(input.clone()), answer.clone().map(Data::Bytes));
        Case { name: name.into(), input, answer, rules: self.generator.rules.clone() }
    }

    /// An invalid input is an error: no solution may be blamed for it.
    pub fn make(&mut self, id: InputId) -> Result<Input> {
        let name = generator_name(self.generator.sources);
        let mut draws = 0;
        loop {
            let (input, fault) = self.draw(&name, id.redrawn(draws))?;
            draws += 1;
            match fault {
                None => return Ok(Input { id, ..input }),
                Some(Fault { is_filtered: true, .. }) if draws < DRAWS => {}
                Some(Fault { is_filtered: true, validator, reason }) => bail!(
                    "{validator} accepts none of {DRAWS} inputs that {name} made for {id}; narrow the spec, or write a generator\nof the last it says: {reason}"
                ),
                Some(Fault { validator, reason, .. }) => bail!(
                    "the validator {validator} rejects what the generator {name} made at {id}: {reason}\n{}",
                    Input { id, ..input }.evidence()
                ),
            }
        }
    }

    fn draw(&mut self, name: &str, id: InputId) -> Result<(Input, Option<Fault>)> {
        let (text, shapes) = match (&mut self.session, &self.generator.validators.spec) {
            (Some(session), _) => (run(session, name, id)?, Vec::new()),
            (None, Some(spec)) => {
                // Nobody can mend an inferred spec whose largest inputs are impossible.
                let lower =
                    [1000, 4].into_iter().filter(|_| self.generator.sources.inferred.is_some());
                let retry = |made: Result<_>, size: u64| {
                    made.or_else(|_| spec.generate(id.seed, size.min(id.size)))
                };
                let made = lower.fold(spec.generate(id.seed, id.size), retry).or_usage()?;
                (made.input, made.shapes)
            }
            (None, None) => unreachable!("a problem with neither gets an inferred spec"),
        };
        let input = Input { id, text: text.into(), shapes, own_name: None };
        let case = self.case("", &input.text, &None);
        let check =
            if self.session.is_some() { Validation::check } else { Validation::ask_programs };
        Ok((input, check(&mut self.validation, &case)?))
    }
}

fn run(generator: &mut Session<'_>, name: &str, id: InputId) -> Result<Vec<u8>> {
    let size = if id.size == LARGEST { LARGEST_FOR_PROGRAMS } else { id.size };
    let (run, output) = generator.run(&[id.seed.to_string(), size.to_string()], None)?;
    let fault = match output.size() {
        _ if !run.succeeded() => run.ending.to_string(),
        0 => "it printed nothing".to_owned(),
        length => return Ok(output.head(length)?),
    };
    let message = format!(
        "the generator {name} failed at seed {}, size {size}: {fault}\n{}",
        id.seed,
        excerpt(&run.stderr, 4, 3, 200)
    );
    bail!("{}", message.trim_end())
}

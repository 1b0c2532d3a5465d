//! Valid inputs, from a generator or a spec.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::engine::{Engine, Session, Tool};
use crate::model::text::{excerpt, visible};
use crate::model::{Data, OrUsage, Problem, usage};
use crate::spec::LARGEST;
use crate::workflow::validate::{Fault, Inspector, Rules};

/// What a generator gets for "as large as you can": more than most limits, and within 32 bits.
const LARGEST_FOR_PROGRAMS: u64 = 1_000_000;

/// What makes one input again.
#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    pub seed: u64,
    pub size: u64,
}

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            LARGEST => write!(formatter, "seed {}", self.seed),
            size => write!(formatter, "seed {}, size {size}", self.seed),
        }
    }
}

impl Recipe {
    /// Tells the user how to see an input that broke a program, and shows its start.
    pub fn evidence(&self, input: &[u8]) -> String {
        let size =
            if self.size == LARGEST { "--max".into() } else { format!("--size {}", self.size) };
        let start = excerpt(&visible(&input[..input.len().min(4096)]), 6, 0, 100);
        format!("the input, from `judge gen` with `--seed {} {size}`:\n{start}", self.seed)
    }
}

#[derive(Clone)]
pub struct Input {
    pub recipe: Recipe,
    pub text: Arc<[u8]>,
    /// What a spec put into it.
    pub shapes: Vec<String>,
}

/// The generator if there is one, else the spec, and the rules that inputs must meet.
pub struct Inputs<'a> {
    problem: &'a Problem,
    generator: Option<Tool>,
    pub rules: Rules<'a>,
}

impl<'a> Inputs<'a> {
    pub fn new(engine: &Engine, problem: &'a Problem) -> Result<Self> {
        let rules = Rules::new(engine, problem)?;
        let build = |program| {
            Tool::new(
                engine,
                problem,
                engine.build_tool("generator", program)?,
                problem.rules.jury_limits,
            )
        };
        Ok(Self {
            problem,
            generator: problem.inputs.generator.as_ref().map(build).transpose()?,
            rules,
        })
    }

    /// The file that makes the inputs.
    pub fn name(problem: &Problem) -> Result<String> {
        let path = problem
            .inputs
            .generator
            .as_ref()
            .map(|program| &program.path)
            .or(problem.inputs.spec.as_ref());
        path.map(|path| path.display().to_string()).ok_or_else(|| {
            usage!(
                "{} has nothing to make inputs with; describe them in {}, a line such as `n in 1..100` for each line of the input, or name a generator with --gen",
                problem.name,
                problem.folder.join("input.spec").display()
            )
        })
    }

    pub fn maker(&self) -> Maker<'_> {
        Maker {
            inputs: self,
            generator: self.generator.as_ref().map(Tool::session),
            inspector: self.rules.inspector(),
        }
    }
}

/// One worker's use of [`Inputs`].
pub struct Maker<'a> {
    inputs: &'a Inputs<'a>,
    generator: Option<Session<'a>>,
    pub inspector: Inspector<'a>,
}

impl Maker<'_> {
    /// An invalid input is an error: no solution may be blamed for it.
    pub fn make(&mut self, recipe: Recipe) -> Result<Input> {
        let name = Inputs::name(self.inputs.problem)?;
        let (input, fault) = match (&mut self.generator, &self.inputs.rules.spec) {
            (Some(generator), _) => {
                let input = Input {
                    recipe,
                    text: run(generator, &name, recipe)?.into(),
                    shapes: Vec::new(),
                };
                let fault = self.inspector.fault(&Data::Bytes(input.text.clone()))?;
                (input, fault)
            }
            (None, None) => unreachable!("`name` has refused a problem with neither"),
            (None, Some(spec)) => {
                let generated = spec.generate(recipe.seed, recipe.size).or_usage()?;
                let input =
                    Input { recipe, text: generated.input.into(), shapes: generated.shapes };
                let fault = self.inspector.fault_by_programs(&Data::Bytes(input.text.clone()))?;
                (input, fault)
            }
        };
        match fault {
            None => Ok(input),
            Some(Fault { judge, reason }) => {
                bail!(
                    "the validator {judge} rejects what the generator {name} made at {recipe}: {reason}\n{}",
                    recipe.evidence(&input.text)
                )
            }
        }
    }
}

fn run(generator: &mut Session<'_>, name: &str, recipe: Recipe) -> Result<Vec<u8>> {
    let size = if recipe.size == LARGEST { LARGEST_FOR_PROGRAMS } else { recipe.size };
    let (run, output) = generator.run(&[recipe.seed.to_string(), size.to_string()], None)?;
    let fault = match output.size() {
        _ if !run.succeeded() => run.ending.to_string(),
        0 => "it printed nothing".to_owned(),
        length => return Ok(output.head(length)?),
    };
    let message = format!(
        "the generator {name} failed at seed {}, size {size}: {fault}\n{}",
        recipe.seed,
        excerpt(&run.stderr, 4, 3, 200)
    );
    bail!("{}", message.trim_end())
}

//! What a planner hands out: how to make one input.
//!
//! Large inputs are made by the workers, so that several are made at once.

use anyhow::Result;

use crate::search::inputs::{Input, InputId, InputMaker};
use crate::spec::{Constants, Enemy, Spec, Varied};

/// What a planner may use. It has a spec only if that makes the inputs.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub spec: Option<&'a Spec>,
    pub constants: &'a Constants,
    /// The largest size that the reference can handle.
    pub reach: u64,
    pub has_probes: bool,
}

pub trait Planner: Send {
    /// An empty batch ends the search.
    fn next_batch(&mut self, means: Means) -> Vec<Job>;
    /// Takes note of a run that passed. `hits` is empty unless the probes counted them.
    fn learn(&mut self, input: &Input, cpu_ms: f64, hits: &[u32]);
    /// Takes note of a job that gave no input.
    fn miss(&mut self, _job: &Job) {}
    /// Whether a build with probes is worth its time by now.
    fn wants_probes(&self) -> bool;
}

pub enum Job {
    Generated(InputId),
    /// The same, unless the spec allows more than can be made.
    Large(InputId),
    Hostile(InputId, &'static Enemy),
    /// A variation of this input, from this seed.
    Varied(Input, u64),
    Made(Input),
    /// An input that has passed, for the build with sanitizers that was not ready then.
    Again(Input),
}

impl Job {
    /// `None` if there is no such input, or a validator rejects it.
    pub fn input(&self, maker: &mut InputMaker<'_>, means: Means) -> Result<Option<Input>> {
        let input = match self {
            Self::Generated(id) => return maker.make(*id).map(Some),
            Self::Again(input) => return Ok(Some(input.clone())),
            Self::Large(id) => return Ok(maker.make(*id).ok()),
            Self::Made(input) => Some(input.clone()),
            Self::Hostile(id, enemy) => (means.spec)
                .and_then(|spec| spec.generate_hostile(id.seed, id.size, enemy))
                .map(|(text, name)| Input::named(name, *id, text)),
            Self::Varied(parent, seed) => variation(parent, *seed, means),
        };
        let Some(input) = input else { return Ok(None) };
        let case = maker.case("", &input.text, &None);
        Ok(maker.validation.ask_programs(&case)?.is_none().then_some(input))
    }
}

pub fn variation(parent: &Input, seed: u64, means: Means) -> Option<Input> {
    let Varied { input, size } = means.spec?.vary(&parent.text, seed, means.constants)?;
    let input = Input::named(format!("variation {seed}"), InputId { seed, size }, input);
    (input.text != parent.text).then_some(input)
}

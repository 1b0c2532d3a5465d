//! What helps a search but is not needed for it: the constants in the source, a build with
//! sanitizers, and one with probes.

use std::sync::OnceLock;
use std::thread::Scope;

use super::background::Background;
use super::code::{Code, Dialect, Kind};
use super::probe::Probed;
use crate::engine::{Engine, Mode, Programs, Setup, Task};
use crate::spec::Constants;

/// A longer string is a message, not something that an input holds.
const LONGEST_TEXT: usize = 40;

pub fn constants(code: &Code) -> Constants {
    let tokens = &code.tokens;
    let literals = (0..tokens.len())
        .filter(|&at| matches!(tokens.kind(at), Kind::String | Kind::Character))
        .filter_map(|at| tokens[at].split(['"', '\'']).nth(1));
    let texts = literals.filter(|text| (1..=LONGEST_TEXT).contains(&text.len()));
    let mut texts = Vec::from_iter(texts.map(Vec::from));
    texts.sort_unstable();
    texts.dedup();
    Constants { numbers: code.numbers(), texts }
}

/// The builds that are ready.
#[derive(Default)]
pub struct Extras<'a> {
    pub checked: OnceLock<Task>,
    pub probed: OnceLock<Probed<'a>>,
}

/// The builds that are under way.
pub struct ExtraBuilds<'scope, 'a> {
    scope: &'scope Scope<'scope, 'a>,
    engine: &'a Engine,
    checked: Option<Background<Task>>,
    probed: Option<Background<Probed<'a>>>,
}

impl<'scope, 'a> ExtraBuilds<'scope, 'a> {
    pub fn start(
        scope: &'scope Scope<'scope, 'a>,
        engine: &'a Engine,
        checked: Option<Task>,
    ) -> Self {
        let checked = checked.map(|task| {
            Background::start(scope, engine, |engine| {
                Programs::build_solution(engine, &task)?;
                Ok(task)
            })
        });
        Self { scope, engine, checked, probed: None }
    }

    /// Python starts too slowly for a second run of each input to pay.
    pub fn start_probes(&mut self, task: &Task, code: &'a Code) {
        if self.probed.is_none() && code.dialect != Dialect::Python {
            let task =
                Task { setup: Setup { mode: Mode::RunOnly, ..task.setup.clone() }, ..task.clone() };
            let build = move |engine: &Engine| Probed::build(engine, &task, code, &[]);
            self.probed = Some(Background::start(self.scope, self.engine, build));
        }
    }

    /// Adds to `extras` what is ready, and says whether anything was.
    pub fn collect(&self, extras: &Extras<'a>, waits: bool) -> bool {
        let checked = self.checked.as_ref().and_then(|build| build.take(waits));
        let probed = self.probed.as_ref().and_then(|build| build.take(waits));
        checked.is_some_and(|it| extras.checked.set(it).is_ok())
            | probed.is_some_and(|it| extras.probed.set(it).is_ok())
    }
}

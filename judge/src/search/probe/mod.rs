//! Builds a solution with a probe at each site. The probes count how often each site is reached, end
//! a run that takes too many steps, and let a run choose one of many edits without another build.
//!
//! ```text
//! let probed = Probed::build(engine, task, &code, &[])?;
//! let programs = Programs::build(engine, probed.task())?;
//! let (result, hits) = probed.count_hits(&mut Worker::new(&programs), &case, u32::MAX)?;
//! ```

mod blame;
mod copy;
mod rewrite;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use self::blame::{blame, leave_out, neighbours};
pub use self::copy::SolutionCopy;
use self::rewrite::{Copies, ORDER_FILE, RECORD_FILE};
use super::code::{Code, Dialect, Replacement, Role};
use crate::build::CompileError;
use crate::engine::{Engine, Programs, Task, Worker};
use crate::model::{Case, CaseResult, Data};

/// rustc finds names, types and borrows wrong in three rounds, and each may have a sequel.
const MOST_BUILDS: usize = 10;

/// Some errors hide the next one in the same site. From this build on, such a site loses all its edits.
const IMPATIENT_BUILD: usize = 5;

/// How often each site was reached, rounded down to a power of two.
pub type Hits = Vec<u32>;

pub struct Probed<'a> {
    code: &'a Code,
    edits: Vec<&'a [Replacement]>,
    /// Of those that compile.
    copies: Copies,
    copy: SolutionCopy,
}

impl<'a> Probed<'a> {
    /// Whether a run can choose this edit. Any other needs a build of its own.
    pub fn can_choose(code: &Code, edit: &[Replacement]) -> bool {
        let has_probe = |it: &Replacement| {
            code.site_of(&it.bytes).is_some_and(|site| code.sites[site].role != Role::Constant)
        };
        code.dialect == Dialect::Python || edit.iter().all(has_probe)
    }

    /// Leaves out the edits and the probes that do not compile, and fails with a `CompileError` if
    /// that does not help.
    pub fn build(
        engine: &Engine,
        task: &Task,
        code: &'a Code,
        edits: &[&'a [Replacement]],
    ) -> Result<Self> {
        let (engine, mut copies) = (&engine.silent(), copies(code, edits));
        let mut builds = 1;
        loop {
            let program = rewrite::program(code, &copies);
            let mut copy = SolutionCopy::new(engine, task, &program.text)?;
            add_flags(engine, &mut copy.task, code.dialect, !edits.is_empty())?;
            let Err(error) = Programs::build_solution(engine, &copy.task) else {
                return Ok(Self { code, edits: edits.into(), copies, copy });
            };
            let name = task.solution.program.path.file_name().unwrap_or_default().to_string_lossy();
            let errors = error.downcast_ref().map_or("", |CompileError(text)| text);
            let mut blamed = blame(code, edits, &program.owners, &name, errors);
            if builds >= IMPATIENT_BUILD {
                blamed.extend(neighbours(&copies, &blamed));
            }
            if builds == MOST_BUILDS || !leave_out(&mut copies, &blamed) {
                return Err(error);
            }
            builds += 1;
        }
    }

    /// What to build the `Programs` from whose workers the next methods take.
    pub fn task(&self) -> &Task {
        &self.copy.task
    }

    /// Judges the solution as it is. It crashes if it passes more than `steps` probes.
    pub fn count_hits(
        &self,
        worker: &mut Worker<'_>,
        case: &Case,
        steps: u32,
    ) -> Result<(CaseResult, Hits)> {
        self.choose(worker, None, steps);
        let (result, mut hits) = (worker.judge(case)?.0, vec![0_u32; self.code.sites.len()]);
        let record = worker.solution.written(RECORD_FILE)?.map(|file| file.head(1 << 24));
        for site in record.transpose()?.unwrap_or_default().as_chunks().0 {
            if let Some(count) = hits.get_mut(u32::from_ne_bytes(*site) as usize) {
                *count = count.saturating_mul(2).max(1);
            }
        }
        Ok((result, hits))
    }

    /// Makes the worker's next runs take the edit of this index, or none. Returns false if that
    /// edit did not compile.
    pub fn choose(&self, worker: &mut Worker<'_>, edit: Option<usize>, steps: u32) -> bool {
        let (code, number) = (self.code, edit.map_or(0, |index| index + 1));
        let rest = match (code.dialect, edit) {
            (Dialect::Python, None) => rewrite::python(code),
            (Dialect::Python, Some(index)) => {
                rewrite::python(&Code::new(code.edited(self.edits[index]), code.dialect))
            }
            _ => {
                let has_it =
                    |site| self.copies.get(&site).is_some_and(|it| it.contains_key(&number));
                (0..code.sites.len()).map(|site| u8::from(has_it(site))).collect::<Vec<_>>()
            }
        };
        let order = [&(number as u32).to_ne_bytes()[..], &steps.to_ne_bytes(), &rest].concat();
        worker.solution.files.insert(ORDER_FILE, Data::Bytes(order.into()));
        edit.is_none() || code.dialect == Dialect::Python || rest.contains(&1)
    }
}

fn copies(code: &Code, edits: &[&[Replacement]]) -> Copies {
    let probed = (0..code.sites.len()).filter(|&site| code.sites[site].role != Role::Constant);
    let mut copies: Copies = probed.map(|site| (site, BTreeMap::new())).collect();
    for (number, edit) in (1..).zip(edits) {
        for site in edit.iter().filter_map(|replacement| code.site_of(&replacement.bytes)) {
            let text = code.replaced(code.sites[site].bytes.clone(), edit);
            copies.get_mut(&site).map(|copies| copies.insert(number, text));
        }
    }
    copies
}

/// They go after the language's own flags, so that its precompiled header and its crates still fit.
fn add_flags(engine: &Engine, task: &mut Task, dialect: Dialect, has_edits: bool) -> Result<()> {
    let Some(language) = &mut task.solution.program.language else { return Ok(()) };
    let flags = match dialect {
        Dialect::C if engine.builder.toolchain(language)?.is_clang() => "-w -ferror-limit=0",
        Dialect::C => "-w -fmax-errors=0",
        Dialect::Rust if has_edits => "--cap-lints=allow -Copt-level=0 -Cdebug-assertions=off",
        Dialect::Rust => "--cap-lints=allow",
        Dialect::Python => "",
    };
    Arc::make_mut(language).compile.0.extend(flags.split_whitespace().map(Into::into));
    Ok(())
}

/// Turns the failure of a rewritten source to compile into `None`.
pub fn if_compiled<T>(built: Result<T>) -> Result<Option<T>> {
    match built {
        Err(error) if error.is::<CompileError>() => Ok(None),
        built => built.map(Some),
    }
}

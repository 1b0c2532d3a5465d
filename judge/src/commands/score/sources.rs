//! The files of a solution as they were when it was built, since its author goes on editing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::Dependencies;
use crate::engine::{Engine, Programs, Task, map_in_order, side_by_side};
use crate::sys::Cancel;
use crate::sys::files::RealPath;

#[derive(Default)]
pub struct Sources {
    /// Each with its path below the folder that they have in common.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The one that was named.
    pub main: Option<PathBuf>,
}

impl Sources {
    /// Builds the solutions and the jury. What does not build is reported when its turn comes.
    pub fn of_each(engine: &Engine, tasks: &[Task]) -> Result<(Vec<Self>, Vec<Dependencies>)> {
        let silent = engine.silent();
        let read = |index: usize| {
            engine.events.progress(&format!("building {}", tasks[index].solution.name));
            Self::of(&silent, &tasks[index])
        };
        let solutions = || map_in_order(engine.jobs, tasks.len(), &Cancel::default(), || read);
        let jury = || tasks[0].problem.rules.jury().into_iter().for_each(|it| _ = silent.build(it));
        side_by_side(solutions, jury).0.map(|all| all.into_iter().unzip())
    }

    fn of(engine: &Engine, task: &Task) -> Result<(Self, Dependencies)> {
        let (program, mut dependencies) = (&task.solution.program, Dependencies::default());
        let inputs = Programs::build_solution(engine, task).map(|it| it.inputs).unwrap_or_default();
        let mut paths = Vec::from_iter(inputs.iter().flat_map(|path| path.real_path()));
        paths.sort();
        paths.dedup();
        paths.iter().for_each(|path| dependencies.add_source(path));
        // A ready executable is no source, and may be large.
        paths.retain(|path| program.language.is_some() && path.is_file());
        let is_common = |folder: &&Path| paths.iter().all(|it| it.starts_with(folder));
        let Some(root) = paths.first().and_then(|it| it.ancestors().skip(1).find(is_common)) else {
            return Ok((Self::default(), dependencies));
        };
        let read = |path: &PathBuf| {
            let text = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok((path.strip_prefix(root)?.into(), text))
        };
        let main = program.path.real_path().ok().filter(|path| paths.contains(path));
        let main = main.and_then(|path| Some(path.strip_prefix(root).ok()?.into()));
        Ok((Self { files: paths.iter().map(read).collect::<Result<_>>()?, main }, dependencies))
    }
}

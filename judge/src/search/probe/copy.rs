//! A solution with another text, in a temporary folder. The user's file is never changed.

use std::fs;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::engine::{Engine, Programs, Task};
use crate::model::Trust;

pub struct SolutionCopy {
    /// The task that was given, but for the copy.
    pub task: Task,
    _folder: TempDir,
}

impl SolutionCopy {
    /// The files that the solution's build has read are copied too, each to the same place below the
    /// folder, so that it finds its headers and modules in any language.
    pub fn new(engine: &Engine, task: &Task, text: &[u8]) -> Result<Self> {
        let inputs = Programs::build_solution(engine, task)?.inputs;
        let (folder, mut task) = (TempDir::with_prefix("judge-")?, task.clone());
        let place = |path: &Path| -> Result<PathBuf> {
            let mut place = folder.path().to_owned();
            for part in path::absolute(path)?.components() {
                match part {
                    Component::Normal(name) => place.push(name),
                    Component::ParentDir if place != folder.path() => _ = place.pop(),
                    _ => {}
                }
            }
            fs::create_dir_all(place.with_file_name(""))?;
            Ok(place)
        };
        let program = &mut task.solution.program;
        let copy = place(&program.path)?;
        for input in inputs {
            let contents =
                fs::read(&input).with_context(|| format!("cannot read {}", input.display()));
            fs::write(place(&input)?, contents?)?;
        }
        fs::write(&copy, text).with_context(|| format!("cannot write {}", copy.display()))?;
        program.original = Some(std::mem::replace(&mut program.path, copy));
        if let Trust::Untrusted(readable) = &mut program.trust {
            readable.push(folder.path().into());
        }
        Ok(Self { task, _folder: folder })
    }
}

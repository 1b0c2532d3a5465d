//! `--save-output`: keeps all that a solution printed on each case.

use std::io::Read;

use anyhow::Result;

use super::Programs;
use super::run::Run;
use crate::model::Event;
use crate::sys::store::{self, Replace};

/// Leaves room for the number and the extension in any file system's names.
const LONGEST_NAME: usize = 50;

pub fn save(programs: &Programs<'_>, index: usize, run: &Run) -> Result<()> {
    let Programs { engine, task, solution, .. } = programs;
    let Some(folder) = &task.output_folder else { return Ok(()) };
    let case = &task.setup.cases[index].name;
    // A case's name may hold anything. The number keeps two names apart that come out alike.
    let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = case.chars().take(LONGEST_NAME).map(plain).collect();
    let write = |extension: &str, text: &mut dyn Read| {
        let path = folder.join(format!("{}-{name}.{extension}", index + 1));
        store::write(&mut [(&path, text)], Replace::Nothing).map(|()| path)
    };
    // Not `.out`, which would be taken for an answer.
    let output = &write("stdout", &mut run.output.reader())?;
    let said = solution.artifact.relocate(&run.execution.stderr);
    let stderr = (!said.is_empty()).then(|| write("stderr", &mut said.as_bytes())).transpose()?;
    engine.events.send(Event::OutputSaved { case, output, stderr: stderr.as_deref() })
}

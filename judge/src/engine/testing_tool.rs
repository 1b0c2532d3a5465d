//! A contest's own testing tool in the place of an interactor. `cli/relay.rs` tells how.

use std::{env, fs};

use anyhow::Result;

use super::{Engine, Executable};
use crate::model::{JuryProgram, Protocol, usage};
use crate::sys::Isolation;

/// Makes the judge the host of the tool whose command follows.
pub const TOOL_FLAG: &str = "--host-testing-tool";
/// The same for AtCoder's `tester`.
pub const TESTER_FLAG: &str = "--host-tester";

/// Changes nothing if `jury` is an ordinary interactor.
pub fn adapt(engine: &Engine, jury: &JuryProgram, executable: &mut Executable) -> Result<()> {
    let (program, is_tester) = (&jury.program, jury.protocol == Protocol::AtCoder);
    let name = program.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_tool = program.trust.is_trusted()
        && ["tool", "tester"].iter().any(|word| name.contains(word))
        && fs::read(&program.path)
            .is_ok_and(|text| memchr::memmem::find(&text, b"Popen(").is_some());
    if !is_tool && !is_tester {
        return Ok(());
    }
    if engine.builder.isolation == Isolation::Required {
        return Err(usage!(
            "isolation is required, but the testing tool {name} cannot run under it"
        ));
    }
    let flag = if is_tester { TESTER_FLAG } else { TOOL_FLAG };
    let host = [env::current_exe()?.display().to_string(), flag.into()];
    executable.plan.command.splice(..0, host);
    executable.plan.sandbox = None;
    Ok(())
}

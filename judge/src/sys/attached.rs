//! Runs a program as the user's shell would, for them to watch or to debug.

use std::fs::File;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::terminal::hold_interrupts;
use super::{Plan, os};
use crate::model::Ending;

/// Runs on this terminal's streams, with the plan's variables on top of the user's. Only the stack
/// is limited, nothing is isolated, and Ctrl-C is left to the program.
pub fn run_attached(plan: &Plan, stdin: Option<File>) -> Result<Ending> {
    let mut command = Command::new(&plan.command[0]);
    command.args(&plan.command[1..]).envs(&plan.environment);
    command.stdin(stdin.map_or_else(Stdio::inherit, Stdio::from));
    if let Some(folder) = &plan.folder {
        command.current_dir(folder);
    }
    let hold = hold_interrupts();
    let ending = os::run_with_stack(command, plan.limits.stack());
    hold.discard();
    ending.with_context(|| format!("cannot run {}", plan.command[0]))
}

//! The commands of a build: where their tools are, and what they see of the environment.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{env, fmt};

use anyhow::Result;

use super::template::word;
use crate::check::Content;
use crate::model::text::visible;
use crate::model::{Execution, Limits, MIB, usage};
use crate::sys::{Cancel, Plan, Runner, programs};

pub const LIMITS: Limits =
    Limits { stack: Some(64 * MIB), ..Limits::new(Duration::from_secs(120), 4096 * MIB) };

/// Where the user's own libraries are. A build sees these, the next ones, `PATH` and no others.
pub const SEARCH_PATHS: [&str; 4] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];
/// What the compiler itself may need.
const TOOL_PATHS: [&str; 3] = ["LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR"];

/// The compiler's own text. It is the program's fault, where any other error is the judge's.
#[derive(Debug)]
pub struct CompileError(pub String);

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for CompileError {}

/// The environment that counts towards a build's key. Its paths are made absolute, because the
/// compiler runs elsewhere.
pub fn build_variables() -> Vec<(String, String)> {
    let absolute = |(name, list): (String, String)| {
        let folders = env::split_paths(&list).filter_map(|folder| std::path::absolute(folder).ok());
        Some((name, env::join_paths(folders).ok()?.into_string().ok()?))
    };
    let paths = variables(|name| SEARCH_PATHS.contains(&name) || TOOL_PATHS.contains(&name));
    paths.into_iter().filter_map(absolute).collect()
}

pub fn plan(command: Vec<String>) -> Result<Plan> {
    let mut plan = Plan::new(resolve(command)?, LIMITS);
    plan.environment.extend(variables(|name| name == "PATH").into_iter().chain(build_variables()));
    // Warnings must not crowd out the first error.
    plan.stderr_kept = 256 * 1024;
    Ok(plan)
}

/// Runs a command as the user would. Either way the result is what it printed.
pub fn ask(command: Vec<String>, cancel: &Cancel) -> Result<Result<String, String>> {
    if command.is_empty() {
        return Ok(Ok(String::new()));
    }
    let mut plan = plan(command)?;
    plan.environment = variables(|_| true);
    plan.folder = env::current_dir().ok().filter(|here| here.to_str().is_some());
    let (run, text) = output(&mut Runner::new(&plan, cancel)?, &[])?;
    Ok(if run.succeeded() { Ok(text) } else { Err(text) })
}

/// Runs a command to its end, and returns what it printed on both streams.
pub fn output(runner: &mut Runner, arguments: &[String]) -> Result<(Execution, String)> {
    let (run, stdout) = runner.capture(arguments, None, 1024 * MIB)?;
    let text = visible(Content::of_file(stdout)?.head(8192)?) + &run.stderr;
    Ok((run, text))
}

/// Those of the judge's environment variables whose names are `wanted`.
pub fn variables(wanted: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
    programs::variables().into_iter().filter(|(name, _)| wanted(name)).collect()
}

/// Looks the first word up on `PATH`, unless it is a path already.
pub fn resolve(mut command: Vec<String>) -> Result<Vec<String>> {
    if let Some(name) = command.first_mut().filter(|name| !name.contains(std::path::is_separator)) {
        *name = word(
            &programs::find(name).ok_or_else(|| usage!("`{name}` is not on PATH; install it"))?,
        )?;
    }
    Ok(command)
}

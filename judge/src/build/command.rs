//! The commands of a build: where their tools are, and what they see of the environment.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt};

use anyhow::Result;

use super::template::word;
use crate::check::Content;
use crate::model::text::visible;
use crate::model::{Execution, Limits, MIB, usage};
use crate::sys::files::is_executable;
use crate::sys::{Plan, Runner};

pub const LIMITS: Limits =
    Limits { stack: Some(64 * MIB), ..Limits::new(Duration::from_secs(120), 4096 * MIB) };

/// The variables that change what a compiler makes. A build sees these, `PATH` and no others.
const SEARCH_PATHS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"];
const SDK_VARIABLES: [&str; 2] = ["SDKROOT", "DEVELOPER_DIR"];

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
    let paths = variables(|name| SEARCH_PATHS.contains(&name)).into_iter().filter_map(absolute);
    paths.chain(variables(|name| SDK_VARIABLES.contains(&name))).collect()
}

pub fn plan(command: Vec<String>) -> Result<Plan> {
    let mut plan = Plan::new(resolve(command)?, LIMITS);
    plan.environment.extend(variables(|name| name == "PATH").into_iter().chain(build_variables()));
    Ok(plan)
}

/// Runs a command to its end, and returns what it printed on both streams.
pub fn output(runner: &mut Runner, arguments: &[String]) -> Result<(Execution, String)> {
    let (run, stdout) = runner.capture(arguments, None, 1024 * MIB)?;
    let text = visible(Content::of_file(stdout)?.head(8192)?) + &run.stderr;
    Ok((run, text))
}

/// Those of the judge's environment variables whose names are `wanted`.
pub fn variables(wanted: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
    let all = env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    all.filter(|(name, _)| wanted(name)).collect()
}

/// Looks the first word up on `PATH`, unless it is a path already.
pub fn resolve(mut command: Vec<String>) -> Result<Vec<String>> {
    if let Some(name) = command.first_mut().filter(|name| !name.contains('/')) {
        *name = word(&on_path(name).ok_or_else(|| usage!("`{name}` is not on PATH; install it"))?)?;
    }
    Ok(command)
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found =
        env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| is_executable(path));
    std::path::absolute(found?).ok()
}

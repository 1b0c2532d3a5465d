//! What `tps export CMS` makes of a task, which is how IOI publishes its tasks. It has all the
//! tests, no validators, and only one verdict for each solution.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::config::{Kind, Subtask, Subtasks, Task, read_json};
use super::data::PlannedCase;
use crate::load::files::{stem, visible_entries};
use crate::model::MIB;

#[derive(Deserialize)]
struct ExportedTask {
    code: String,
    task_type: Kind,
    time_limit: f64,
    /// In bytes.
    memory_limit: u64,
    /// A JSON object in a string.
    task_type_params: Option<String>,
}

#[derive(Deserialize)]
struct ExportedSubtask {
    score: f64,
    testcases: Vec<String>,
}

pub fn task(root: &Path) -> Result<Task> {
    let path = root.join("problem.json");
    let task: ExportedTask = read_json(&path)?;
    let text = task.task_type_params.filter(|text| !text.is_empty());
    let parameters: BTreeMap<String, Value> = serde_json::from_str(text.as_deref().unwrap_or("{}"))
        .with_context(|| format!("{}: `task_type_params`", path.display()))?;
    let parameter = |end| parameters.iter().find(|(key, _)| key.ends_with(end)).map(|it| it.1);
    let graders = visible_entries(&root.join("graders"))?;
    let grader = graders.iter().map(|path| stem(path)).find(|it| ["grader", "stub"].contains(it));
    Ok(Task {
        name: task.code,
        kind: task.task_type,
        time_limit: task.time_limit,
        memory_limit: task.memory_limit / MIB,
        has_grader: Some(grader.is_some()),
        grader_name: grader.map(Into::into),
        has_checker: Some(root.join("checker").is_dir()),
        num_processes: parameter("num_processes").and_then(Value::as_u64).map(|it| it as usize),
        user_io: parameter("user_io").and_then(Value::as_str).map(Into::into),
    })
}

/// Each subtask has a file such as `01-small.json`.
pub fn subtasks(root: &Path) -> Result<(Subtasks, Vec<PlannedCase>)> {
    let (mut all, mut tests) = (Subtasks::default(), Vec::new());
    for (index, path) in visible_entries(&root.join("subtasks"))?.iter().enumerate() {
        let ExportedSubtask { score, testcases } = read_json(path)?;
        let name = stem(path).split_once('-').map_or(stem(path), |(_, name)| name);
        testcases.iter().for_each(|test| PlannedCase::add_to(&mut tests, test, name));
        all.subtasks.insert(name.into(), Subtask { index, score, validators: Vec::new() });
    }
    Ok((all, tests))
}

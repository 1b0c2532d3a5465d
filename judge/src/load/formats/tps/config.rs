//! `problem.json`, `subtasks.json` and `solutions.json`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::load::package::read_text;
use crate::model::text::clip;

#[derive(Deserialize)]
pub struct Task {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub time_limit: f64,
    pub memory_limit: u64,
    pub has_grader: Option<bool>,
    pub grader_name: Option<String>,
    pub has_checker: Option<bool>,
    pub num_processes: Option<usize>,
    pub user_io: Option<String>,
}

#[derive(Deserialize, PartialEq)]
pub enum Kind {
    Batch,
    Communication,
    OutputOnly,
    TwoSteps,
}

/// A validator is a file's name, which arguments may follow.
#[derive(Default, Deserialize)]
pub struct Subtasks {
    #[serde(default)]
    pub global_validators: Vec<String>,
    /// These run for each subtask of a case, with its name for `{subtask}`.
    #[serde(default)]
    pub subtask_sensitive_validators: Vec<String>,
    pub subtasks: BTreeMap<String, Subtask>,
}

#[derive(Deserialize)]
pub struct Subtask {
    pub index: usize,
    pub score: f64,
    #[serde(default)]
    pub validators: Vec<String>,
}

impl Subtasks {
    pub fn in_order(&self) -> Vec<(&String, &Subtask)> {
        let mut all = Vec::from_iter(&self.subtasks);
        all.sort_by_key(|(_, subtask)| subtask.index);
        all
    }
}

/// What a solution gets on every subtask, but for some.
#[derive(Deserialize)]
pub struct Stated {
    pub verdict: String,
    #[serde(default)]
    pub except: BTreeMap<String, String>,
}

/// A missing file is an empty object.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(read_text(path)?.as_deref().unwrap_or("{}"))
        .map_err(|error| anyhow!("{}: {}", path.display(), clip(&error.to_string(), 300)))
}

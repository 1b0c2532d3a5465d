//! `--json`: one line for each judged solution.

use anyhow::Result;

use super::{Reporter, console};
use crate::model::Judgement;

pub struct Json;

impl Reporter for Json {
    fn judged(&mut self, judgement: &Judgement, _again: Option<&str>) -> Result<()> {
        console::print(&(serde_json::to_string(judgement)? + "\n"))
    }
}

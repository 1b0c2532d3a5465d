//! What there is: the problems for `list`, the toolchains for `doctor`.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::console::table;
use crate::build::Toolchain;
use crate::model::text::{clip, count, size, time, visible_line};
use crate::model::{Language, Problem};

pub fn problems(problems: &[&Problem]) -> Vec<String> {
    let row = |problem: &&Problem| {
        let limits = format!(
            "{}, {}",
            time(problem.limits.time.as_secs_f64() * 1e3),
            size(problem.limits.memory)
        );
        let aliases = if problem.aliases.is_empty() {
            String::new()
        } else {
            format!("also {}", problem.aliases.join(", "))
        };
        let cells = [
            problem.name.clone(),
            limits,
            count(problem.cases.len(), "case"),
            count(problem.solutions.len(), "solution"),
            aliases,
        ];
        cells.map(visible_line).into()
    };
    table(&problems.iter().map(row).collect::<Vec<_>>())
}

pub fn problem_as_json(problem: &Problem) -> String {
    let line = json!({
        "version": 1,
        "problem": problem.name,
        "aliases": problem.aliases,
        "time_limit_ms": problem.limits.time.as_micros() as f64 / 1e3,
        "memory_limit_kib": problem.limits.memory / 1024,
        "case_count": problem.cases.len(),
    });
    line.to_string()
}

pub fn toolchains(found: &[(&Language, Result<Arc<Toolchain>>)]) -> Vec<String> {
    let row = |(language, toolchain): &(&Language, Result<Arc<Toolchain>>)| {
        let state = match toolchain {
            Ok(toolchain) => format!(
                "{}  {}",
                clip(&toolchain.version, 50),
                toolchain.standard.as_deref().unwrap_or_default()
            ),
            Err(error) => clip(&format!("missing: {error:#}").replace('\n', " "), 160),
        };
        let extensions: Vec<String> =
            language.extensions.iter().take(2).map(|extension| format!(".{extension}")).collect();
        [format!("  {}", language.id), extensions.join(" "), state].map(visible_line).into()
    };
    table(&found.iter().map(row).collect::<Vec<_>>())
}

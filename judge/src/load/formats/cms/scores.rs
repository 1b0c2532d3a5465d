//! `score_type` and its parameters, which outrank the subtasks of `gen/GEN`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use regex_lite::Regex;
use serde_json::Value;

use super::plan::{Plan, PlannedCase, PlannedSubtask};
use crate::load::formats::yaml::Yaml;
use crate::load::subtasks::Scoring;

const PARAMETERS: &str = "score_type_parameters";
const MOST_CASES: f64 = 100_000.0;

/// Leaves `plan` with all its cases and at least one subtask.
pub fn read(yaml: &Yaml, is_original: bool, root: &Path, plan: &mut Plan) -> Result<Scoring> {
    let stated = yaml.between("n_input", 1.0, MOST_CASES)?.map(|count| count as usize);
    let is_stored = |index: &usize| root.join(format!("input/input{index}.txt")).is_file();
    if plan.cases.is_empty() {
        let count = stated.unwrap_or_else(|| (0..).take_while(is_stored).count());
        plan.cases.resize_with(count, PlannedCase::default);
    }
    let (count, place) = (plan.cases.len(), root.display());
    ensure!(count > 0, "{place} has no cases: neither gen/GEN nor input/input0.txt");
    if stated.is_some_and(|stated| stated != count) {
        return Err(yaml.wrong("n_input", &format!("{count}, as many as gen/ lists")));
    }

    let (min, sum) = (Scoring::Min, Scoring::Sum);
    let types = [("GroupMin", min), ("Min", min), ("min", min), ("Sum", sum), ("sum", sum)];
    let scoring = yaml.choice("score_type", &types)?;
    let total = match (scoring, yaml.value(PARAMETERS)) {
        (Some(Scoring::Min), Some(parameters)) => {
            let wanted = "a list of [POINTS, NUMBER OF CASES] or of [POINTS, PATTERN]";
            plan.subtasks =
                groups(parameters, plan).ok_or_else(|| yaml.wrong(PARAMETERS, wanted))?;
            None
        }
        (Some(Scoring::Sum), Some(_)) => {
            yaml.between(PARAMETERS, 0.0, 1e9)?.map(|each| each * count as f64)
        }
        _ if plan.subtasks.is_empty() => yaml.between("total_value", 0.0, 1e9)?.or(Some(100.0)),
        _ => None,
    };
    if let Some(points) = total {
        plan.subtasks =
            vec![PlannedSubtask { name: "all".into(), points, cases: (0..count).collect() }];
        return Ok(scoring.unwrap_or(sum));
    }
    if let Some(empty) = plan.subtasks.iter().find(|it| it.cases.is_empty() && it.points > 0.0) {
        bail!("{place}: the subtask `{}` has no cases", empty.name);
    }
    // task-maker adds up the cases of a lone subtask, and CMS does not.
    Ok(scoring.unwrap_or(if is_original && plan.subtasks.len() == 1 { sum } else { min }))
}

/// They keep the names that `gen/` gives them, if it has as many.
fn groups(parameters: &Value, plan: &Plan) -> Option<Vec<PlannedSubtask>> {
    let (list, count, mut next) = (parameters.as_array()?, plan.cases.len(), 0usize);
    let named = |wanted: &dyn Fn(&str) -> bool| {
        BTreeSet::from_iter((0..count).filter(|index| wanted(&format!("{index:03}"))))
    };
    let group = |(index, entry): (usize, &Value)| {
        let points = entry.get("max_score").or(entry.get(0))?.as_f64().filter(|it| *it >= 0.0)?;
        let cases = match entry.get("testcases").or(entry.get(1))? {
            Value::Number(number) => {
                let end =
                    next.checked_add(number.as_u64()? as usize).filter(|&end| end <= count)?;
                (std::mem::replace(&mut next, end)..end).collect()
            }
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
                named(&|name| pattern.is_match(name))
            }
            names => {
                let names = names.as_array()?;
                named(&|name| names.iter().any(|it| it == name))
            }
        };
        let mut subtask = PlannedSubtask { cases, ..PlannedSubtask::numbered(index, points) };
        if plan.subtasks.len() == list.len() {
            subtask.name = plan.subtasks[index].name.clone();
        }
        Some(subtask)
    };
    list.iter().enumerate().map(group).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}

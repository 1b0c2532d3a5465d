//! `data/`: the cases in their groups, and the settings of each group.

use anyhow::Result;
use serde_json::{Value, json};

use super::programs::Checker;
use super::version::Version;
use super::yaml::{Keys, add_yaml, number};
use crate::commands::export::jury;
use crate::commands::export::package::{Export, is_sample};
use crate::commands::export::subtasks::Subtask;
use crate::commands::export::text::plain_name;
use crate::model::{Case, Comparison, Spacing};

pub struct Writer<'a, 'b> {
    pub export: &'b mut Export<'a>,
    pub version: Version,
    pub checker: Checker,
    /// What the validators get on each case.
    pub validator_arguments: Vec<Vec<String>>,
}

impl Writer<'_, '_> {
    pub fn add(&mut self, subtasks: &[Subtask<'_>]) -> Result<()> {
        let (samples, secret): (Vec<&Case>, Vec<&Case>) =
            self.export.cases.iter().partition(|case| is_sample(case));
        if samples.is_empty() && self.export.problem.rules.interactor.is_none() {
            self.export.omit("samples: no case has a name that starts with `sample`");
        }
        let is_graded = !subtasks.is_empty() && !self.version.is_modern();
        let keys =
            if is_graded { vec![("accept_score", json!(0)), range(0.0)] } else { Keys::new() };
        self.add_cases("sample", &samples, keys, 0.0)?;
        match subtasks {
            [] => self.add_unscored(if secret.is_empty() { &samples } else { &secret }),
            _ => self.add_subtasks(subtasks),
        }
    }

    /// Arguments are set for a whole folder, so there is one for each run of cases that share them.
    fn add_unscored(&mut self, mut cases: &[&Case]) -> Result<()> {
        let settings = Vec::from_iter(cases.iter().map(|case| self.arguments(case, 0.0)));
        let lengths = Vec::from_iter(settings.chunk_by(|a, b| a == b).map(<[_]>::len));
        for (number, &length) in (1..).zip(&lengths) {
            let folder =
                if lengths.len() > 1 { format!("secret/{number:03}") } else { "secret".into() };
            let own = cases.split_off(..length).unwrap_or_default();
            self.add_cases(&folder, own, Keys::new(), 0.0)?;
        }
        Ok(())
    }

    fn add_subtasks(&mut self, subtasks: &[Subtask<'_>]) -> Result<()> {
        let total = subtasks.iter().map(|it| it.points).sum();
        if self.version.is_modern() {
            add_yaml(
                self.export,
                "data/secret/test_group.yaml",
                vec![("max_score", number(total))],
            )?;
        } else {
            let top = [continuing("first_error ignore_sample"), vec![range(total)]].concat();
            add_yaml(self.export, "data/testdata.yaml", top)?;
            let secret = continuing("first_error accept_if_any_accepted");
            add_yaml(self.export, "data/secret/testdata.yaml", secret)?;
        }
        let mut folders = Vec::new();
        for (place, subtask) in subtasks.iter().enumerate() {
            if subtask.points == 0.0 && subtask.cases.iter().all(|case| is_sample(case)) {
                folders.push("sample".to_owned());
                continue;
            }
            folders.push(format!("secret/{place:02}-{}", subtask.name));
            let mut keys = self.scoring_of(subtask);
            let required = Vec::from_iter(subtask.requires.iter().map(|&it| &folders[it]));
            keys.extend((!required.is_empty()).then(|| ("require_pass", json!(required))));
            self.add_cases(&folders[place], &subtask.cases, keys, subtask.worth())?;
        }
        Ok(())
    }

    fn scoring_of(&self, subtask: &Subtask<'_>) -> Keys {
        if self.version.is_modern() {
            let by_worst = if self.checker.gives_scores { "min" } else { "pass-fail" };
            let aggregation = if subtask.is_sum { "sum" } else { by_worst };
            return vec![
                ("score_aggregation", json!(aggregation)),
                ("max_score", number(subtask.points)),
            ];
        }
        let mut keys = match subtask.is_sum {
            true => continuing("first_error accept_if_any_accepted sum"),
            false => vec![
                ("on_reject", json!("break")),
                ("grader_flags", json!("first_error min")),
                range(subtask.points),
            ],
        };
        keys.push(("accept_score", number(subtask.worth())));
        keys
    }

    /// The format runs cases in the order of their names, so each gets a number in front.
    fn add_cases(
        &mut self,
        folder: &str,
        cases: &[&Case],
        mut keys: Keys,
        worth: f64,
    ) -> Result<()> {
        let Some(last) = cases.last() else { return Ok(()) };
        let (arguments, width) = (self.arguments(last, worth), cases.len().to_string().len());
        for (number, case) in (1..).zip(cases) {
            let name = plain_name(case.name.rsplit('/').next().unwrap_or_default());
            let stem = format!("data/{folder}/{number:0width$}-{name}");
            self.export.add_case(case, [&format!("{stem}.in"), &format!("{stem}.ans")])?;
            if self.arguments(case, worth) != arguments {
                self.export.omit(&format!("the differences between the jury's arguments in {folder}: those of its last case are used"));
            }
        }
        keys.extend(arguments);
        let file = if self.version.is_modern() { "test_group.yaml" } else { "testdata.yaml" };
        add_yaml(self.export, &format!("data/{folder}/{file}"), keys)
    }

    fn arguments(&mut self, case: &Case, worth: f64) -> Keys {
        let place = self.export.cases.iter().position(|it| std::ptr::eq(*it, case));
        let input = place
            .and_then(|place| self.validator_arguments.get(place))
            .cloned()
            .unwrap_or_default();
        let mut output = match self.checker.is_custom {
            true => case.rules.checker_arguments.clone(),
            false => self.flags_of(jury::comparison_of(self.export, case)),
        };
        output.extend(self.checker.needs_worth.then(|| format!("worth={worth}")));
        let keys = match self.version.is_modern() {
            true => {
                [("input_validator_args", json!(input)), ("output_validator_args", json!(output))]
            }
            false => [
                ("input_validator_flags", json!(input.join(" "))),
                ("output_validator_flags", json!(output.join(" "))),
            ],
        };
        keys.into_iter().filter(|(_, value)| *value != json!([]) && value != "").collect()
    }

    /// Those of the default output validator.
    fn flags_of(
        &mut self,
        Comparison { spacing, caseless, tolerance, .. }: Comparison,
    ) -> Vec<String> {
        if !matches!(spacing, Spacing::Tokens | Spacing::Exact) {
            self.export.omit(
                "the check of line breaks in an output: the default validator compares only tokens",
            );
        }
        let mut flags = Vec::from_iter((!caseless).then(|| "case_sensitive".to_owned()));
        flags.extend((spacing == Spacing::Exact).then(|| "space_change_sensitive".into()));
        let bounds = tolerance.map(|it| [("absolute", it.absolute), ("relative", it.relative)]);
        for (kind, error) in bounds.into_iter().flatten() {
            flags.extend([format!("float_{kind}_tolerance"), format!("{error:.6e}")]);
        }
        flags
    }
}

fn range(most: f64) -> (&'static str, Value) {
    ("range", json!(format!("0 {most}")))
}

/// For a legacy group that goes on after a case has failed.
fn continuing(grader_flags: &str) -> Keys {
    vec![("on_reject", json!("continue")), ("grader_flags", json!(grader_flags))]
}

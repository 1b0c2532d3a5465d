//! Subtasks: groups of cases that are worth points. One case may be in several.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use glob::Pattern;
use serde::Deserialize;

use super::files::USUAL_FOLDERS;
use crate::model::text::{suggestion, visible_line};
use crate::model::{Case, Grader, Grading, Group, Member, Problem, ScoreMode, VerdictMode, Worth};

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// Patterns of its cases' names, such as "1-*". By default it has the folder of its own name.
    #[serde(default)]
    pub cases: Vec<String>,
    /// Earlier subtasks that must pass in full, or else this one scores nothing.
    #[serde(default)]
    pub requires: Vec<String>,
    #[serde(default)]
    pub scoring: Scoring,
}

/// Whether the worst case decides a subtask's score, or each case earns its share of the points.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Min,
    Sum,
}

impl Scoring {
    /// A subtask of these cases, which must be in the order in which they run.
    pub fn group<'a>(
        self,
        name: &str,
        points: f64,
        cases: impl Iterator<Item = &'a Case>,
    ) -> Group {
        let (mode, breaks) = match self {
            Self::Min => (ScoreMode::AllOrNothing(points), true),
            Self::Sum => (ScoreMode::InProportion(points), false),
        };
        Group {
            grader: Grader::Builtin(VerdictMode::FIRST, mode),
            breaks,
            range: (0.0, points),
            ..Group::new(name.into(), cases.map(|case| Member::Case(case.name.clone())).collect())
        }
    }
}

impl Subtask {
    fn patterns(&self) -> Result<Vec<Pattern>> {
        let own_folder = [format!("{}/*", Pattern::escape(&self.name))];
        let texts = if self.cases.is_empty() { &own_folder } else { &self.cases[..] };
        let forms = texts.iter().flat_map(|text| [text.clone(), format!("{text}/*")]);
        let read = |text: String| {
            Pattern::new(&text).map_err(|error| anyhow!("`{text}` is no pattern: {}", error.msg))
        };
        forms.map(read).collect()
    }
}

/// For the list in a settings file.
pub fn check(subtasks: &[Subtask]) -> Result<()> {
    for (index, subtask) in subtasks.iter().enumerate() {
        let Subtask { name, points, requires, .. } = subtask;
        let earlier = || subtasks[..index].iter().map(|earlier| &*earlier.name);
        ensure!(
            !name.is_empty() && !name.contains('/') && visible_line(name) == *name,
            "`{name}` cannot be a subtask's name; use one that a folder could have"
        );
        ensure!(earlier().all(|other| other != name), "two subtasks are called `{name}`");
        ensure!((0.0..=1e9).contains(points), "the points of `{name}` are not from 0 to 10^9");
        for needed in requires {
            ensure!(
                earlier().any(|other| other == needed),
                "`{name}` requires `{needed}`, which is no earlier subtask{}",
                suggestion(needed, earlier())
            );
        }
        subtask.patterns()?;
    }
    Ok(())
}

/// Scores the problem by subtasks of its settings. Its cases are put in their order, after those
/// that are in none.
pub fn apply(subtasks: &[Subtask], problem: &mut Problem) -> Result<()> {
    if subtasks.is_empty() || problem.cases.is_empty() {
        return Ok(());
    }
    let patterns = subtasks.iter().map(Subtask::patterns).collect::<Result<Vec<_>>>()?;
    let empty = patterns.iter().position(|own| !problem.cases.iter().any(|case| fits(own, case)));
    if let Some(Subtask { name, cases, .. }) = empty.map(|index| &subtasks[index]) {
        let advice = match cases.is_empty() {
            true => format!("put its cases in {}", problem.tests.join(name).display()),
            false => "`judge list` shows the names that its `cases` must match".into(),
        };
        let name = visible_line(name);
        problem.warnings.push(format!("there is no score, as `{name}` has no cases; {advice}"));
        return Ok(());
    }
    problem.cases.sort_by_cached_key(|case| patterns.iter().position(|own| fits(own, case)));
    let groups = subtasks.iter().zip(&patterns).map(|(subtask, own)| {
        let cases = problem.cases.iter().filter(|case| fits(own, case));
        let group = subtask.scoring.group(&subtask.name, subtask.points, cases);
        Group { requires: subtask.requires.clone(), ..group }
    });
    score_by(groups.collect(), problem);
    Ok(())
}

/// Makes the problem's score the sum of these subtasks'.
pub fn score_by(subtasks: Vec<Group>, problem: &mut Problem) {
    let range = (0.0, subtasks.iter().map(|group| group.range.1).sum());
    let members = subtasks.into_iter().map(Member::Group).collect();
    let root = Group { range, ..Group::new(String::new(), members) };
    let scored: HashSet<&str> = root.cases().into_iter().collect();
    for case in problem.cases.iter_mut().filter(|case| scored.contains(&*case.name)) {
        Arc::make_mut(&mut case.rules).worth = Worth::InSubtask;
    }
    problem.rules.grading = Some(Grading { root, scored: true });
}

/// Cases are named with `tests/` in front only while another folder has some too.
fn fits(patterns: &[Pattern], Case { name, .. }: &Case) -> bool {
    let is_usual = |folder: &str| USUAL_FOLDERS.iter().any(|it| folder.eq_ignore_ascii_case(it));
    let short = name.split_once('/').filter(|(top, _)| is_usual(top)).map(|(_, rest)| rest);
    patterns.iter().any(|it| it.matches(name) || short.is_some_and(|short| it.matches(short)))
}

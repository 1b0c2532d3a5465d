//! The one kind of scoring that every format has: a sum of subtasks.

use super::package::{Export, is_sample};
use super::text::plain_name;
use crate::model::{Case, Grader, Group, Member, ScoreMode, Worth, is_within};

#[derive(Clone)]
pub struct Subtask<'a> {
    /// Unique, and fit for a file's name.
    pub name: String,
    pub points: f64,
    /// Each case earns its share of the points. Otherwise the worst case decides.
    pub is_sum: bool,
    pub cases: Vec<&'a Case>,
    /// The places of earlier subtasks that must pass.
    pub requires: Vec<usize>,
}

impl<'a> Subtask<'a> {
    fn new(name: &str, points: f64, is_sum: bool, cases: Vec<&'a Case>) -> Self {
        Self { name: name.into(), points, is_sum, cases, requires: Vec::new() }
    }

    /// The most that one case can earn.
    pub fn worth(&self) -> f64 {
        if self.is_sum { self.points / self.cases.len() as f64 } else { self.points }
    }
}

/// Empty if the problem has no score. Cases that are worth nothing come first.
pub fn subtasks<'a>(export: &mut Export<'a>) -> Vec<Subtask<'a>> {
    let Some(grading) = &export.problem.rules.grading else { return Vec::new() };
    let mut found = Vec::new();
    if !grading.scored {
        let groups = grading.root.descendants();
        if groups.iter().any(|it| it.ignored || matches!(it.grader, Grader::Program(..))) {
            export.omit("the graders: the first failing case decides the verdict");
        }
        return found;
    } else if flatten(export, &grading.root, &mut found).is_none() {
        export.omit("the scores, which are no sum of subtasks: the problem is now pass-fail");
        return Vec::new();
    }
    found.retain(|subtask| !subtask.cases.is_empty());
    let is_left =
        |case: &&Case| !found.iter().flat_map(|it| &it.cases).any(|it| it.name == case.name);
    let left = Vec::from_iter(export.cases.iter().copied().filter(is_left));
    if !left.is_empty() {
        let name = if left.iter().all(|case| is_sample(case)) { "sample" } else { "unscored" };
        found.insert(0, Subtask::new(name, 0.0, false, left));
    }
    let (groups, names) =
        (grading.root.descendants(), Vec::from_iter(found.iter().map(|it| it.name.clone())));
    for (place, subtask) in found.iter_mut().enumerate() {
        let around = groups.iter().filter(|group| is_within(&subtask.name, &group.name));
        let needed = Vec::from_iter(around.flat_map(|group| &group.requires));
        let is_needed = |other: &usize| needed.iter().any(|name| is_within(&names[*other], name));
        subtask.requires = (0..place).filter(is_needed).collect();
        if (place + 1..names.len()).any(|later| is_needed(&later)) {
            export.omit(&format!("the dependency of {} on a later subtask", subtask.name));
        }
    }
    for place in 0..found.len() {
        let own = names[place].strip_prefix("secret/").unwrap_or(&names[place]);
        let name = plain_name(if own.is_empty() { "group" } else { own });
        let is_taken = names[place].is_empty() || found[..place].iter().any(|it| it.name == name);
        found[place].name = if is_taken { format!("{name}{}", place + 1) } else { name };
    }
    found
}

/// For a format in which no subtask requires another: it gets the other's cases instead.
pub fn with_required_cases<'a>(
    export: &mut Export<'_>,
    mut all: Vec<Subtask<'a>>,
) -> Vec<Subtask<'a>> {
    for place in 0..all.len() {
        let (earlier, [subtask, ..]) = all.split_at_mut(place) else { break };
        for case in
            std::mem::take(&mut subtask.requires).into_iter().flat_map(|it| &earlier[it].cases)
        {
            if subtask.is_sum {
                export.omit(&format!("the dependency of {} on other subtasks", subtask.name));
            } else if subtask.cases.iter().all(|own| own.name != case.name) {
                subtask.cases.push(case);
            }
        }
    }
    all
}

/// `None` if the group is not a sum of subtasks.
fn flatten<'a>(export: &mut Export<'a>, group: &Group, found: &mut Vec<Subtask<'a>>) -> Option<()> {
    let Grader::Builtin(_, mode) = group.grader else { return None };
    let named = |names: &[&str]| {
        Vec::from_iter(export.cases.iter().copied().filter(|it| names.contains(&&*it.name)))
    };
    let (all, name) = (named(&group.cases()), &*group.name);
    let own = group
        .members
        .iter()
        .filter_map(|it| if let Member::Case(name) = it { Some(&**name) } else { None });
    let own = named(&Vec::from_iter(own));
    let counted = Vec::from_iter(group.subgroups().filter(|it| !it.ignored));
    match mode {
        ScoreMode::AllOrNothing(points) => found.push(Subtask::new(name, points, false, all)),
        ScoreMode::InProportion(points) => found.push(Subtask::new(name, points, true, all)),
        _ if own.is_empty() && counted.len() == 1 => flatten(export, counted[0], found)?,
        ScoreMode::Min | ScoreMode::Average if counted.is_empty() || mode == ScoreMode::Min => {
            let worths = all.iter().map(|case| most(case)).collect::<Option<Vec<_>>>()?;
            let is_flat = group
                .descendants()
                .iter()
                .all(|it| matches!(it.grader, Grader::Builtin(_, other) if other == mode));
            let points =
                worths.first().filter(|first| is_flat && worths.iter().all(|it| it == *first))?;
            found.push(Subtask::new(name, *points, mode == ScoreMode::Average, all));
        }
        ScoreMode::Sum => {
            let before = found.len();
            for alike in own.chunk_by(|a, b| most(a) == most(b)) {
                let points = most(alike[0])? * alike.len() as f64;
                found.push(Subtask::new(name, points, points > 0.0, alike.into()));
            }
            counted.into_iter().try_for_each(|inner| flatten(export, inner, found))?;
            let earning = found[before..].iter().filter(|it| it.points > 0.0);
            if group.breaks && group.members.len() > 1 && earning.count() > 0 {
                export.omit(&format!(
                    "the rule that the group `{name}` earns nothing more after its first failure"
                ));
            }
        }
        _ => return None,
    }
    Some(())
}

/// `None` if it has no such bound, or earns something when it fails.
fn most(case: &Case) -> Option<f64> {
    match case.rules.worth {
        Worth::Unscored | Worth::InGroup => Some(0.0),
        Worth::Fixed { accepted, rejected, .. } => (rejected == 0.0).then_some(accepted),
        Worth::UpTo(points) | Worth::Test { points, .. } => Some(points),
        Worth::Unbounded | Worth::InSubtask => None,
    }
}

//! Turns the settings of `data/`'s folders into groups: by graders, or by 2025-09's fixed rules.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::config::Config;
use super::data::{Entry, Folder, GRADER_KEYS};
use crate::model::{Case, Grader, Grading, Group, Member, Program, ScoreMode, VerdictMode, Worth};

/// Also tells each case what it is worth. `grader` is the package's own, or why there is none.
pub fn read(
    data: &Folder,
    config: &Config,
    grader: &Result<Program, String>,
    cases: &mut [Case],
) -> Result<Option<Grading>> {
    // Drafts of 2025-09 still had graders.
    let root = if mentions_graders(data) || (config.legacy && config.scored) {
        by_graders(data, config, grader, cases)?
    } else if config.scored {
        by_rules(data, cases)?
    } else {
        return Ok(None);
    };
    Ok(Some(Grading { root, scored: config.scored }))
}

fn mentions_graders(folder: &Folder) -> bool {
    GRADER_KEYS.split_whitespace().any(|key| folder.settings.has(key))
        || subfolders(folder).any(mentions_graders)
}

fn subfolders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder.entries.iter().filter_map(|entry| match entry {
        Entry::Folder(folder) => Some(folder),
        Entry::Case(_) => None,
    })
}

fn member(case: &mut Case, worth: Worth) -> Member {
    Arc::make_mut(&mut case.rules).worth = worth;
    Member::Case(case.name.clone())
}

fn by_graders(
    folder: &Folder,
    config: &Config,
    own: &Result<Program, String>,
    cases: &mut [Case],
) -> Result<Group> {
    let settings = &folder.settings;
    let flags = settings.words("grader_flags")?.unwrap_or_default();
    let worth = match config.scored {
        true => Worth::Fixed {
            accepted: settings.number("accept_score")?.unwrap_or(1.0),
            rejected: settings.number("reject_score")?.unwrap_or(0.0),
            claimable: config.custom_score,
        },
        false => Worth::Unscored,
    };
    let is_custom =
        settings.choice("grading", &[("default", false), ("custom", true)])? == Some(true);
    let ignores_sample = !is_custom && flags.iter().any(|flag| flag == "ignore_sample");
    let mut members = Vec::new();
    for entry in &folder.entries {
        members.push(match entry {
            Entry::Case(index) => member(&mut cases[*index], worth),
            Entry::Folder(inner) => Member::Group(Group {
                ignored: ignores_sample && inner.name == "sample" && folder.entries.len() > 1,
                ..by_graders(inner, config, own, cases)?
            }),
        });
    }
    let mut group = Group::new(folder.name.clone(), members);
    group.breaks =
        settings.choice("on_reject", &[("break", true), ("continue", false)])? != Some(false);
    group.grader = match own {
        _ if !is_custom => default_grader(&flags),
        Ok(program) => Grader::Program(Box::new(program.clone()), flags),
        Err(reason) => bail!("{} asks for a custom grader: {reason}", settings.place),
    };
    group.range = settings.range("range")?.unwrap_or(group.range);
    Ok(group)
}

/// The last mode named wins, and unknown flags are ignored.
fn default_grader(flags: &[String]) -> Grader {
    let lenient = flags.iter().any(|flag| flag == "accept_if_any_accepted");
    let (mut verdict, mut score) = (VerdictMode::Failure { worst: true, lenient }, ScoreMode::Sum);
    for flag in flags {
        match &**flag {
            "worst_error" | "no_errors" => verdict = VerdictMode::Failure { worst: true, lenient },
            "first_error" => verdict = VerdictMode::Failure { worst: false, lenient },
            "always_accept" => verdict = VerdictMode::AlwaysAccept,
            "sum" => score = ScoreMode::Sum,
            "avg" => score = ScoreMode::Average,
            "min" => score = ScoreMode::Min,
            "max" => score = ScoreMode::Max,
            _ => {}
        }
    }
    Grader::Builtin(verdict, score)
}

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

fn by_rules(data: &Folder, cases: &mut [Case]) -> Result<Group> {
    let mut root = Group::new(String::new(), Vec::new());
    for folder in subfolders(data) {
        let group = if folder.name == "sample" {
            let members = cases_below(folder)
                .into_iter()
                .map(|index| member(&mut cases[index], Worth::Unscored));
            let grader = Grader::Builtin(VerdictMode::FIRST, ScoreMode::AllOrNothing(0.0));
            Group {
                grader,
                range: (0.0, 0.0),
                ..Group::new(folder.name.clone(), members.collect())
            }
        } else {
            let secret = scored_group(folder, cases)?;
            root.range = secret.range;
            secret
        };
        root.members.push(Member::Group(group));
    }
    let groups = root.descendants();
    for (place, group) in groups.iter().enumerate() {
        for needed in &group.requires {
            ensure!(
                needed == "sample"
                    || groups[..place]
                        .iter()
                        .any(|earlier| earlier.name == *needed && needed != "secret"),
                "data/{}: `require_pass` names `{needed}`, which is no earlier group",
                group.name
            );
        }
    }
    Ok(root)
}

/// `secret`, or one of its groups.
fn scored_group(folder: &Folder, cases: &mut [Case]) -> Result<Group> {
    use Aggregation::{Min, PassFail, Sum};
    let is_secret = folder.name == "secret";
    // An early draft kept these in a map of their own.
    let (settings, [score_key, mode_key]) = match folder.settings.has("scoring") {
        true => (folder.settings.map("scoring")?, ["score", "aggregation"]),
        false => (folder.settings.clone(), ["max_score", "score_aggregation"]),
    };
    let most = match settings.text(score_key)?.as_deref() {
        Some("unbounded") => None,
        Some(_) => settings.between(score_key, 0.0, 1e15)?,
        None => is_secret.then_some(100.0),
    };
    let mode = settings.choice(mode_key, &[("pass-fail", PassFail), ("sum", Sum), ("min", Min)])?;
    let mode = mode.unwrap_or(if is_secret { Sum } else { PassFail });

    let mut members = Vec::new();
    if is_secret && subfolders(folder).any(|inner| inner.has_own_settings) {
        for entry in &folder.entries {
            let Entry::Folder(inner) = entry else {
                bail!("data/secret holds both groups and cases; move the cases into a group");
            };
            members.push(Member::Group(scored_group(inner, cases)?));
        }
    } else {
        let below = cases_below(folder);
        let worth = match (mode, most) {
            (PassFail, _) => Worth::InGroup,
            (_, None) => Worth::Unbounded,
            (Min, Some(most)) => Worth::UpTo(most),
            (Sum, Some(most)) => Worth::UpTo(most / below.len() as f64),
        };
        members.extend(below.into_iter().map(|index| member(&mut cases[index], worth)));
    }
    let score = match mode {
        Sum => ScoreMode::Sum,
        Min => ScoreMode::Min,
        PassFail => ScoreMode::AllOrNothing(most.with_context(|| {
            format!("{}: a pass-fail group needs a `{score_key}`", settings.place)
        })?),
    };
    let has_groups = matches!(members.first(), Some(Member::Group(_)));
    let requires = settings.words("require_pass")?.unwrap_or_default();
    let in_full = |name: String| match name == "sample" || name.starts_with("secret") {
        true => name,
        false => format!("secret/{name}"),
    };
    Ok(Group {
        grader: Grader::Builtin(VerdictMode::FIRST, score),
        // A failed case scores 0, but a failed group may score more than a later one.
        breaks: mode == PassFail || (mode == Min && !has_groups),
        requires: requires.into_iter().map(in_full).collect(),
        range: (0.0, most.unwrap_or(f64::INFINITY)),
        ..Group::new(folder.name.clone(), members)
    })
}

fn cases_below(folder: &Folder) -> Vec<usize> {
    let below = |entry: &Entry| match entry {
        Entry::Case(index) => vec![*index],
        Entry::Folder(inner) => cases_below(inner),
    };
    folder.entries.iter().flat_map(below).collect()
}

//! A Polygon testset: its limits, its tests, their groups, and how to make the tests it lacks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::xml::Element;
use crate::load::package::add_case;
use crate::model::text::count;
use crate::model::{
    Case, CaseRules, Data, Generation, Grader, Grading, Group, MIB, Member, MissingTexts, Problem,
    Program, ScoreMode, VerdictMode, Worth,
};

/// Generators by name, each with the reason if it cannot be run.
pub type Generators = BTreeMap<String, Result<Arc<Program>, String>>;

/// Returns the stored files that it uses. `main` makes the answers that are missing.
pub fn read(
    testset: Element<'_>,
    percent: bool,
    generators: &Generators,
    main: Option<Program>,
    problem: &mut Problem,
) -> Result<Vec<PathBuf>> {
    let (time, memory) = (testset.required("time-limit")?, testset.required("memory-limit")?);
    problem.limits.time = Duration::from_millis(time.number(time.text(), 1..=86_400_000)?);
    problem.limits.memory = memory.number(memory.text(), MIB..=MIB * MIB)?;

    let tests = testset.all("tests/test");
    let stated = testset.first("test-count").map(|count| count.number(count.text(), 0..=100_000));
    let total = stated.transpose()?.unwrap_or(tests.len());
    if total == 0 || (!tests.is_empty() && total != tests.len()) {
        return Err(testset.error(&format!(
            "<test-count> is {total}, and {} listed",
            count(tests.len(), "test")
        )));
    }
    let scored = tests
        .iter()
        .chain(&testset.all("groups/group"))
        .any(|element| element.attribute("points").is_some());
    let inputs = testset.required("input-path-pattern")?;
    let answers = testset.required("answer-path-pattern")?;
    let (main, mut stored) = (main.map(Arc::new), Vec::new());
    for number in 1..=total {
        let test = tests.get(number - 1).copied().unwrap_or(testset);
        let (input, answer) = (numbered(inputs, number)?, numbered(answers, number)?);
        let group = test.attribute("group");
        let name = group.map_or(format!("{number:02}"), |group| format!("{group}/{number:02}"));
        let mut flags = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
        flags.extend(group.into_iter().flat_map(|group| ["--group", group]));
        let rules = CaseRules {
            validator_arguments: [(None, flags.into_iter().map(Into::into).collect())].into(),
            worth: match test.points()?.unwrap_or(0.0) {
                _ if !scored => Worth::Unscored,
                points => Worth::Test { points, claims_are_percent: percent },
            },
            ..CaseRules::default()
        };
        let mut missing = MissingTexts::default();
        if !input.is_file() {
            missing.input = Some(generation(test, number, generators).map_err(|reason| {
                test.error(&format!("{} is missing, and {reason}", input.display()))
            })?);
        }
        if !answer.is_file() {
            missing.answer = Some(main.clone().ok_or_else(|| {
                testset.error("answers are missing, and there is no main solution that can be run")
            })?);
        }
        stored.extend([input.clone(), answer.clone()]);
        let answer = answer.is_file().then_some(Data::File(answer));
        let case = Case { name, input: Data::File(input), answer, rules: rules.into() };
        add_case(case, missing, problem);
    }
    if scored {
        problem.rules.grading = Some(Grading { root: groups(testset, &problem.cases)?, scored });
    }
    Ok(stored)
}

/// Fills in a pattern such as `tests/%02d.a`, whose width is a minimum.
fn numbered(pattern: Element<'_>, number: usize) -> Result<PathBuf> {
    let fill = || {
        let (before, rest) = pattern.text().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: u8 = if width.is_empty() { 0 } else { width.parse().ok()? };
        Some(format!("{before}{number:0width$}{after}", width = usize::from(width)))
    };
    pattern.file(
        &fill().ok_or_else(|| {
            pattern.error("the pattern needs a place for the number, such as %02d")
        })?,
    )
}

fn generation(
    test: Element<'_>,
    number: usize,
    generators: &Generators,
) -> Result<Generation, String> {
    let mut words = (test.attribute("cmd").and_then(shlex::split).unwrap_or_default()).into_iter();
    let name = words.next().ok_or("no command makes it")?;
    let generator = match generators.get(&name) {
        Some(Ok(generator)) => generator,
        Some(Err(reason)) => return Err(format!("its generator `{name}` cannot be run: {reason}")),
        None => return Err(format!("the package has no generator `{name}`")),
    };
    let named = test.attribute("from-file").filter(|file| Problem::stream_file_name(file).is_ok());
    let numbered = [1, 2, 3].map(|width| format!("{number:0width$}"));
    let input_files = named.map(Into::into).into_iter().chain(numbered).collect();
    Ok(Generation { input_files, ..Generation::new(generator.clone(), words.collect()) })
}

fn groups(testset: Element<'_>, cases: &[Case]) -> Result<Group> {
    let (mut root, mut most) = (Group::new(String::new(), Vec::new()), 0.0);
    let declared = testset.all("groups/group");
    let group_of = |case: &Case| case.name.rsplit_once('/').map(|(group, _)| group.to_owned());
    let points = |case: &Case| match case.rules.worth {
        Worth::Test { points, .. } => points,
        _ => 0.0,
    };
    for case in cases {
        let Some(name) = group_of(case) else {
            most += points(case);
            root.members.push(Member::Case(case.name.clone()));
            continue;
        };
        if root.subgroups().any(|group| group.name == name) {
            continue;
        }
        let own: Vec<&Case> =
            cases.iter().filter(|case| group_of(case).as_ref() == Some(&name)).collect();
        let element = declared.iter().find(|group| group.attribute("name") == Some(&name));
        let members = own.iter().map(|case| Member::Case(case.name.clone())).collect();
        let mut group = Group::new(name, members);
        let mut worth: f64 = own.iter().map(|case| points(case)).sum();
        if let Some(&element) = element {
            match element.attribute("points-policy") {
                Some("complete-group") => {
                    worth = element.points()?.unwrap_or(worth);
                    group.grader =
                        Grader::Builtin(VerdictMode::FIRST, ScoreMode::AllOrNothing(worth));
                    group.breaks = true;
                }
                Some("each-test") | None => {}
                Some(other) => {
                    return Err(element
                        .error(&format!("`{other}` is neither complete-group nor each-test")));
                }
            }
            for dependency in element.all("dependencies/dependency") {
                let needed = dependency.attribute("group").unwrap_or_default();
                if !declared.iter().any(|group| group.attribute("name") == Some(needed))
                    && !cases.iter().any(|case| group_of(case).as_deref() == Some(needed))
                {
                    return Err(
                        dependency.error(&format!("there is no group `{needed}` to depend on"))
                    );
                }
                group.requires.push(needed.into());
            }
        }
        // A checker's own points may add up to anything.
        if worth > 0.0 {
            group.range.1 = worth;
        }
        most += worth;
        root.members.push(Member::Group(group));
    }
    if most > 0.0 {
        root.range.1 = most;
    }
    Ok(root)
}

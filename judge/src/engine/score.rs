//! From the results of cases to those of their groups, and of the whole.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Engine, Executable, JuryError, Mode, Task};
use crate::model::text::{excerpt, visible};
use crate::model::{
    Case, CaseResult, Data, Grader, Grading, Group, GroupResult, Judgement, Member, Problem,
    Program, Verdict, VerdictMode, exceeds,
};

/// How graders spell the verdicts.
const CODES: [(&str, Verdict); 9] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("WA", Verdict::PresentationError),
    ("WA", Verdict::PartlyCorrect),
    ("WA", Verdict::Skipped),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("RTE", Verdict::MemoryLimit),
    ("RTE", Verdict::OutputLimit),
];

/// The groups whose remaining cases can no longer change the grade.
#[derive(Default)]
pub struct SettledGroups {
    groups: HashSet<String>,
    /// Those of their cases that no other group needs.
    cases: HashSet<String>,
}

impl SettledGroups {
    pub fn has(&self, case: &str) -> bool {
        self.cases.contains(case)
    }

    pub fn note_failure(&mut self, root: &Group, case: &CaseResult) {
        let (before, groups) = (self.groups.len(), root.descendants());
        if case.credit.is_none() {
            self.break_around(root, &case.name);
        }
        let mut lost = Vec::new();
        for group in &groups {
            let is_barred = group.requires.iter().any(|needed| lost.contains(&needed));
            if is_barred {
                self.groups.insert(group.name.clone());
            }
            if is_barred || group.cases().contains(&&*case.name) {
                lost.push(&group.name);
            }
        }
        if self.groups.len() > before {
            self.cases = root.cases().into_iter().map(Into::into).collect();
            self.keep_open(root);
        }
    }

    /// Takes out the cases that `group` still needs.
    fn keep_open(&mut self, group: &Group) {
        if self.groups.contains(&group.name) {
            return;
        }
        for member in &group.members {
            match member {
                Member::Case(name) => _ = self.cases.remove(name),
                Member::Group(inner) => self.keep_open(inner),
            }
        }
    }

    /// Tells whether the failure of `case` is sure to make `group` fail in its parent's eyes.
    fn break_around(&mut self, group: &Group, case: &str) -> bool {
        let mut member_fails = false;
        for member in &group.members {
            member_fails |= match member {
                Member::Case(name) => name == case,
                Member::Group(inner) => self.break_around(inner, case),
            };
        }
        if member_fails && group.breaks {
            self.groups.insert(group.name.clone());
        }
        let is_strict =
            matches!(group.grader, Grader::Builtin(VerdictMode::Failure { lenient: false, .. }, _));
        member_fails && is_strict && !group.ignored
    }
}

#[derive(Clone, Copy)]
struct Grade {
    verdict: Verdict,
    score: f64,
    /// What part of a pass it is.
    credit: f64,
    /// The first failure among the cases that count.
    fault: Option<Verdict>,
}

/// Runs a problem's own grader, with its flags, on the grades of a group's members.
type Ask<'a> = &'a dyn Fn(&Program, &[String], &[Grade]) -> Result<(Verdict, f64)>;

struct Scorer<'a> {
    ask: Ask<'a>,
    root: &'a Group,
    scored: bool,
    results: HashMap<&'a str, &'a CaseResult>,
    /// Groups whose requirements were not met.
    barred: Vec<&'a str>,
    groups: Vec<GroupResult>,
}

impl Engine {
    pub(super) fn grade(&self, task: &Task, cases: Vec<CaseResult>) -> Result<Judgement> {
        let (problem, judgement) = (&task.problem, task.judgement(cases));
        let grading = problem
            .rules
            .grading
            .as_ref()
            .filter(|_| !matches!(task.setup.mode, Mode::Timing | Mode::Score));
        let Some(grading) = grading else { return Ok(judgement) };
        grade(grading, judgement, &|grader, flags, grades| {
            ask(self, problem, grader, flags, grades)
        })
    }
}

/// Gives the judgement the verdict and the score that the problem's groups come to. It gets
/// neither if a case that counts was left out.
fn grade(
    Grading { root, scored }: &Grading,
    mut judgement: Judgement,
    ask: Ask<'_>,
) -> Result<Judgement> {
    let results = judgement.cases.iter().map(|case| (&*case.name, case)).collect();
    let (barred, groups) = Default::default();
    let mut scorer = Scorer { ask, root, scored: *scored, results, barred, groups };
    let (grade, groups) = (scorer.group(root), scorer.groups);
    match grade {
        Ok(None) => {}
        // Anything short of passing every case is a failure, whatever it scores.
        Ok(Some(Grade { verdict, score, fault, .. })) if *scored => {
            let grouped: HashSet<&str> = root.cases().into_iter().collect();
            let others = judgement.cases.iter().filter(|case| !grouped.contains(&*case.name));
            let fault = fault.or(others.map(|case| case.verdict).find(|it| it.is_failure()));
            judgement.verdict = fault.filter(|_| verdict == Verdict::Accepted).unwrap_or(verdict);
            (judgement.score, judgement.groups) = (Some(rounded(score)), groups);
        }
        Ok(Some(grade)) => judgement.verdict = grade.verdict,
        Err(error) => {
            judgement.message = Some(error.downcast::<JuryError>()?.0);
            judgement.verdict = Verdict::JudgeError;
        }
    }
    Ok(judgement)
}

impl<'a> Scorer<'a> {
    fn group(&mut self, group: &'a Group) -> Result<Option<Grade>> {
        let place = self.groups.len();
        let grade = if group.requires.iter().all(|needed| self.has_passed(needed)) {
            let Some(grade) = self.members(group)? else { return Ok(None) };
            grade
        } else {
            self.barred.push(&group.name);
            Grade { verdict: Verdict::Skipped, score: 0.0, credit: 0.0, fault: None }
        };
        let (Grade { verdict, score, .. }, (least, most)) = (grade, group.range);
        let is_outside = exceeds(score, most) || exceeds(least, score);
        if self.scored && verdict == Verdict::Accepted && is_outside {
            let name = if group.name.is_empty() { "the solution" } else { &group.name };
            let message = format!("{name} scores {score}, which is not from {least} to {most}");
            return Err(JuryError(message).into());
        }
        let (name, max_score) = (group.name.clone(), most.is_finite().then(|| rounded(most)));
        self.groups.insert(place, GroupResult { name, verdict, score: rounded(score), max_score });
        Ok(Some(grade))
    }

    fn has_passed(&self, name: &str) -> bool {
        let group = self.root.descendants().into_iter().filter(|group| group.name == name);
        let mut cases = group.flat_map(Group::cases).filter_map(|case| self.results.get(case));
        !self.barred.contains(&name) && cases.all(|case| case.verdict == Verdict::Accepted)
    }

    fn members(&mut self, group: &'a Group) -> Result<Option<Grade>> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Group(inner) if inner.ignored => {
                    self.group(inner)?;
                    continue;
                }
                Member::Group(inner) => self.group(inner)?,
                Member::Case(name) => self.results.get(&**name).and_then(|case| grade_of(case)),
            };
            let Some(grade) = grade else { return Ok(None) };
            grades.push(grade);
            if group.breaks && grade.credit == 0.0 {
                break;
            }
        }
        let (verdicts, scores): (Vec<_>, Vec<_>) =
            grades.iter().map(|grade| (grade.verdict, grade.score)).unzip();
        let fault = grades.iter().find_map(|grade| grade.fault);
        let (verdict, score) = match &group.grader {
            _ if grades.is_empty() => (Verdict::Accepted, 0.0),
            Grader::Builtin(verdict, score) => {
                let credits = Vec::from_iter(grades.iter().map(|grade| grade.credit));
                (verdict.of(&verdicts), score.of(&scores, &credits))
            }
            Grader::Program(program, flags) => (self.ask)(program, flags, &grades)?,
        };
        Ok(Some(Grade { verdict, score, credit: (verdict == Verdict::Accepted).into(), fault }))
    }
}

fn ask(
    engine: &Engine,
    problem: &Problem,
    grader: &Program,
    flags: &[String],
    grades: &[Grade],
) -> Result<(Verdict, f64)> {
    let code =
        |verdict| CODES.iter().find(|known| known.1 == verdict).map_or("JE", |known| known.0);
    let line = |grade: &Grade| format!("{} {}\n", code(grade.verdict), grade.score);
    let input = Data::Bytes(grades.iter().map(line).collect::<String>().into_bytes().into());
    let case = Case { name: String::new(), input, answer: None, rules: Default::default() };
    let (run, stdout) = Executable::of_jury(engine, problem, "grader", grader)?
        .session()
        .run(flags, Some(&case))?;
    let printed = visible(stdout.head(1024)?);
    let read = || {
        let [said, score] = printed.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        // A member's own verdict says more than the code that stands for it.
        let verdicts = grades.iter().map(|grade| grade.verdict).chain(CODES.map(|known| known.1));
        let verdict = verdicts.into_iter().find(|&verdict| code(verdict) == said)?;
        Some((verdict, score.parse().ok().filter(|score: &f64| score.is_finite())?))
    };
    read().filter(|_| run.succeeded()).ok_or_else(|| {
        let said = excerpt(&format!("{printed}{}", run.stderr), 4, 3, 200);
        let path = grader.path.display();
        JuryError(format!("the grader {path} gave no verdict and score: {}\n{said}", run.ending))
            .into()
    })
}

fn grade_of(&CaseResult { verdict, score, credit, .. }: &CaseResult) -> Option<Grade> {
    let was_judged = !matches!(verdict, Verdict::Skipped | Verdict::Ran | Verdict::JudgeError);
    let fault = verdict.is_failure().then_some(verdict);
    let credit = credit.unwrap_or(fault.is_none().into());
    was_judged.then_some(Grade { verdict, score: score.unwrap_or(0.0), credit, fault })
}

/// Three thirds of 100 should read 100.
fn rounded(score: f64) -> f64 {
    format!("{score:.9}").parse().unwrap_or(score)
}

#[cfg(test)]
mod tests;

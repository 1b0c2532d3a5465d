use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::model::{Limits, ScoreMode};

/// Group `g` has three cases of one point each. An odd group is all or nothing, and each group
/// but the first two needs the one that is two before it.
fn grading(groups: usize) -> Grading {
    let group = |g: usize| {
        let cases = (0..3).map(|case| Member::Case(format!("{g}/{case}"))).collect();
        let mode = if g % 2 == 1 { ScoreMode::AllOrNothing(3.0) } else { ScoreMode::Sum };
        Member::Group(Group {
            grader: Grader::Builtin(VerdictMode::FIRST, mode),
            breaks: g % 2 == 1,
            requires: Vec::from_iter(g.checked_sub(2).map(|needed| needed.to_string())),
            ..Group::new(g.to_string(), cases)
        })
    };
    Grading { root: Group::new(String::new(), (0..groups).map(group).collect()), scored: true }
}

fn graded(passes: &[[bool; 3]], skips_settled: bool) -> (Verdict, Option<f64>) {
    let (grading, mut settled, mut cases) =
        (grading(passes.len()), SettledGroups::default(), Vec::new());
    for (index, &passed) in passes.as_flattened().iter().enumerate() {
        let mut case = CaseResult::skipped(&format!("{}/{}", index / 3, index % 3));
        if !(skips_settled && settled.has(&case.name)) {
            case.verdict = if passed { Verdict::Accepted } else { Verdict::WrongAnswer };
            case.score = Some(passed.into());
        }
        if case.verdict.is_failure() {
            settled.note_failure(&grading.root, &case);
        }
        cases.push(case);
    }
    let judgement = Judgement::new("", "", &Limits::SOLUTION, cases);
    let judgement = grade(&grading, judgement, &|_, _, _| unreachable!()).unwrap();
    (judgement.verdict, judgement.score)
}

#[test]
fn a_failure_costs_a_point_or_a_whole_group_and_the_groups_that_need_it() {
    let (all, two) = ([true; 3], [true, false, true]);
    assert_eq!(graded(&[all, all, all], false), (Verdict::Accepted, Some(9.0)));
    assert_eq!(graded(&[all, all, two], false), (Verdict::WrongAnswer, Some(8.0)));
    assert_eq!(graded(&[all, two, all], false), (Verdict::WrongAnswer, Some(6.0)));
    assert_eq!(graded(&[two, all, all], false), (Verdict::WrongAnswer, Some(5.0)));
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn skipping_settled_cases_changes_nothing_and_only_a_full_score_passes(
        passes in vec(prop::array::uniform3(prop::bool::weighted(0.85)), 1..6),
    ) {
        let (verdict, score) = graded(&passes, false);
        prop_assert_eq!(graded(&passes, true), (verdict, score));
        prop_assert_eq!(verdict == Verdict::Accepted, score == Some(3.0 * passes.len() as f64));
    }
}

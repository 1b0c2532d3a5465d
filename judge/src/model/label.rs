//! What a package expects of one of its solutions.

use std::collections::BTreeSet;

use serde::Serialize;

use super::scoring::exceeds;
use super::{CaseResult, Judgement, Verdict};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Label {
    /// The verdicts that the solution as a whole may get. With none, any will do.
    pub overall: Vec<Verdict>,
    pub rules: Vec<Rule>,
    /// Meeting either `overall` or the rules is enough.
    pub either: bool,
    /// The rules are about the cases that decide each group's score, so the others need not run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_score: bool,
}

/// A demand on some cases. An empty list of verdicts demands nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Rule {
    /// `None` is every case.
    pub scope: Option<Scope>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub required: Vec<Verdict>,
    /// The least and the most.
    pub score: Option<(f64, f64)>,
    /// The checker says this of some case.
    pub message: Option<String>,
    pub bound: Option<Bound>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scope {
    /// As the package writes it.
    pub pattern: String,
    pub cases: BTreeSet<String>,
    /// The cases and groups that the pattern itself names.
    pub named: BTreeSet<String>,
}

/// What a rule's cases say about the time limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Bound {
    /// They must fit in it.
    Lower,
    /// One of them must not.
    Upper,
}

impl Label {
    /// What the judgement fails to do, in words that follow "expected".
    pub fn unmet(&self, judgement: &Judgement) -> Option<String> {
        let fits = self.overall.contains(&judgement.verdict);
        if fits && (self.either || judgement.verdict == Verdict::CompileError) {
            return None;
        }
        if judgement.verdict == Verdict::CompileError {
            return Some(self.describe());
        }
        match self.rules.iter().find_map(|rule| rule.unmet(judgement)) {
            Some(_) if self.either => Some(self.describe()),
            None if !fits && !self.either && !self.overall.is_empty() => Some(self.describe()),
            unmet => unmet,
        }
    }

    /// Whether the first few results decide it, whatever the others will be.
    pub fn is_settled_by(&self, results: &[CaseResult]) -> bool {
        let first = results.iter().find(|case| case.verdict.is_failure());
        match first.map(|case| self.overall.contains(&case.verdict)) {
            None => false,
            Some(true) if self.either => true,
            Some(false) if !self.either && !self.overall.is_empty() => true,
            _ => {
                self.rules.iter().any(|rule| rule.forbidden(results).is_some())
                    || self.rules.iter().all(|rule| rule.is_proven_by(results))
            }
        }
    }

    pub fn describe(&self) -> String {
        let rules: Vec<String> = self.rules.iter().filter_map(Rule::describe).collect();
        let overall = (!self.overall.is_empty()).then(|| alternatives(&self.overall));
        match overall
            .into_iter()
            .chain(rules.into_iter().filter(|_| !self.either))
            .collect::<Vec<_>>()
        {
            parts if parts.is_empty() => "any verdict".into(),
            parts => parts.join("; "),
        }
    }
}

impl Rule {
    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.cases.contains(case))
    }

    fn covered<'a>(&self, results: &'a [CaseResult]) -> impl Iterator<Item = &'a CaseResult> {
        let judged = |case: &CaseResult| !matches!(case.verdict, Verdict::Skipped | Verdict::Ran);
        results.iter().filter(move |case| judged(case) && self.covers(&case.name))
    }

    fn forbidden<'a>(&self, results: &'a [CaseResult]) -> Option<&'a CaseResult> {
        let restricts = !self.permitted.is_empty();
        self.covered(results).find(|case| restricts && !self.permitted.contains(&case.verdict))
    }

    fn has_required(&self, results: &[CaseResult]) -> bool {
        self.required.is_empty()
            || self.covered(results).any(|case| self.required.contains(&case.verdict))
    }

    fn is_proven_by(&self, results: &[CaseResult]) -> bool {
        let is_open = !self.permitted.is_empty() || self.score.is_some() || self.message.is_some();
        !is_open && self.has_required(results)
    }

    fn unmet(&self, judgement: &Judgement) -> Option<String> {
        let (results, place) = (&judgement.cases[..], self.place());
        if let Some(CaseResult { name, verdict, .. }) = self.forbidden(results) {
            let permitted = alternatives(&self.permitted);
            return Some(format!("only {permitted}{place}, but {name} got {verdict}"));
        }
        if !self.has_required(results) {
            return Some(format!("some {}{place}", alternatives(&self.required)));
        }
        if let Some(wanted) = &self.message {
            let says =
                |case: &CaseResult| case.message.as_ref().is_some_and(|said| said.contains(wanted));
            if !self.covered(results).any(says) {
                return Some(format!("the message `{wanted}`{place}"));
            }
        }
        let (least, most) = self.score?;
        let scores: Vec<Option<f64>> = match &self.scope {
            None => vec![judgement.score],
            Some(Scope { named, .. }) => {
                let groups = judgement.groups.iter().map(|group| (&group.name, Some(group.score)));
                let all = groups.chain(results.iter().map(|case| (&case.name, case.score)));
                all.filter(|(name, _)| named.contains(*name)).map(|(_, score)| score).collect()
            }
        };
        let fits = |score: f64| !exceeds(score, most) && !exceeds(least, score);
        (scores.is_empty() || !scores.into_iter().all(|score| score.is_some_and(fits)))
            .then(|| format!("{}{place}", describe_score(least, most)))
    }

    fn describe(&self) -> Option<String> {
        let listed = |word: &str, verdicts: &[Verdict]| {
            (!verdicts.is_empty()).then(|| format!("{word} {}", alternatives(verdicts)))
        };
        let parts = [
            listed("some", &self.required),
            listed("only", &self.permitted),
            self.score.map(|(least, most)| describe_score(least, most)),
            self.message.as_ref().map(|message| format!("the message `{message}`")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(", ") + &self.place())
    }

    fn place(&self) -> String {
        self.scope.as_ref().map(|scope| format!(" in {}", scope.pattern)).unwrap_or_default()
    }
}

fn describe_score(least: f64, most: f64) -> String {
    match least == most {
        true => format!("a score of {least}"),
        false => format!("a score from {least} to {most}"),
    }
}

/// `AC, WA or TLE`. A PC or a PE goes without saying where a WA will do.
fn alternatives(verdicts: &[Verdict]) -> String {
    let is_implied = |verdict: &&Verdict| {
        verdict.is_wrong_output()
            && **verdict != Verdict::WrongAnswer
            && verdicts.contains(&Verdict::WrongAnswer)
    };
    let shown: BTreeSet<&Verdict> =
        verdicts.iter().filter(|verdict| !is_implied(verdict)).collect();
    match &shown.into_iter().map(|verdict| verdict.code()).collect::<Vec<_>>()[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        codes => codes.concat(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{select, subsequence};

    use super::*;
    use crate::model::Limits;

    const SOME: &[Verdict] = &[Verdict::Accepted, Verdict::WrongAnswer, Verdict::TimeLimit];

    fn judged(verdicts: &[Verdict]) -> Judgement {
        let case = |&verdict| CaseResult { verdict, ..CaseResult::skipped("1") };
        Judgement::new("", "", &Limits::SOLUTION, verdicts.iter().map(case).collect())
    }

    fn label(permitted: Vec<Verdict>, required: Vec<Verdict>) -> Label {
        Label { rules: vec![Rule { permitted, required, ..Rule::default() }], ..Label::default() }
    }

    #[test]
    fn an_unmet_label_says_what_is_missing() {
        let label = label(SOME[..2].into(), SOME[1..2].into());
        assert_eq!(label.unmet(&judged(&SOME[..2])), None);
        assert_eq!(label.unmet(&judged(&SOME[..1])).unwrap(), "some WA");
        assert_eq!(label.unmet(&judged(SOME)).unwrap(), "only AC or WA, but 1 got TLE");
    }

    proptest! {
        #![proptest_config(crate::seeded(1024))]

        #[test]
        fn later_cases_cannot_change_a_settled_label(
            [permitted, required, overall] in prop::array::uniform3(subsequence(SOME, 0..=3)),
            either: bool,
            [first, later] in prop::array::uniform2(vec(select(SOME), 0..4)),
        ) {
            let label = Label { overall, either, ..label(permitted, required) };
            let (early, whole) = (judged(&first), judged(&[first, later].concat()));
            if label.is_settled_by(&early.cases) {
                prop_assert_eq!(label.unmet(&early).is_some(), label.unmet(&whole).is_some());
            }
        }
    }
}

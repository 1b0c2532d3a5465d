//! What is expected of a submission: by its folder, by `submissions.yaml`, or by a comment in it.

use anyhow::{Context, Result, ensure};

use super::pattern::Pattern;
use crate::load::formats::yaml::Yaml;
use crate::model::Verdict::{
    self, Accepted, CompileError, MemoryLimit, OutputLimit, PresentationError, RuntimeError,
    TimeLimit, WrongAnswer,
};
use crate::model::text::suggestion;
use crate::model::{Bound, Case, Expectation, Label, Rule, Scope};

/// The keys of a rule.
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
/// These expect nothing of a submission. Any other key of an entry is a pattern of cases.
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// The format knows four verdicts, and DOMjudge a few more. Spaces separate the `names`.
fn verdicts(names: &str) -> Option<Vec<Verdict>> {
    let one = |name: &str| -> Option<&[Verdict]> {
        Some(match &*name.to_ascii_lowercase().replace('-', "_") {
            "ac" | "accepted" | "correct" => &[Accepted],
            "wa" | "wrong_answer" | "no_output" | "presentation_error" => {
                &[WrongAnswer, PresentationError]
            }
            "tle" | "time_limit_exceeded" | "timelimit" => &[TimeLimit],
            "rte" | "run_time_error" | "runtime_error" | "run_error" => {
                &[RuntimeError, MemoryLimit, OutputLimit]
            }
            "memory_limit_exceeded" | "memory_limit" => &[MemoryLimit],
            "output_limit_exceeded" | "output_limit" => &[OutputLimit],
            "compiler_error" | "compile_error" => &[CompileError],
            _ => return None,
        })
    };
    names.split_whitespace().map(one).collect::<Option<Vec<_>>>().map(|lists| lists.concat())
}

fn rule(permitted: &str, required: &str) -> Rule {
    let [permitted, required] =
        [permitted, required].map(|names| verdicts(names).unwrap_or_default());
    Rule { permitted, required, ..Rule::default() }
}

/// The folders that 2025-09 defines.
fn modern_folder(folder: &str) -> Option<Rule> {
    Some(match folder {
        "accepted" => rule("AC", ""),
        "wrong_answer" => rule("AC WA", "WA"),
        "time_limit_exceeded" => rule("AC TLE", "TLE"),
        "run_time_error" => rule("AC RTE", "RTE"),
        "rejected" => rule("", "WA TLE RTE"),
        "brute_force" => rule("AC TLE RTE", "TLE RTE"),
        _ => return None,
    })
}

/// The legacy text speaks of every case, but its tools look at the overall verdict, and real
/// packages satisfy one or the other.
fn legacy_folder(folder: &str) -> Option<Expectation> {
    let overall = verdicts(folder).filter(|_| !folder.contains(' '))?;
    let rule = match overall.first()? {
        Accepted => return Some(Expectation::ACCEPTED),
        WrongAnswer => rule("AC WA", "WA"),
        TimeLimit => Rule { bound: Some(Bound::Upper), ..rule("AC WA TLE", "TLE") },
        _ => Rule { required: overall.clone(), ..Rule::default() },
    };
    Some(Expectation::Label(Label { overall, rules: vec![rule], either: true, ..Label::default() }))
}

/// DOMjudge's `@EXPECTED_RESULTS@: A, B` and `@EXPECTED_SCORE@: N`.
fn tagged(texts: &[String]) -> Option<Expectation> {
    let after = |tag: &str| {
        let line = texts.iter().find_map(|text| text.split_once(tag)?.1.lines().next())?;
        let is_part = |c: char| c.is_ascii_alphanumeric() || " \t,._-".contains(c);
        Some(line.split(|c| !is_part(c)).next()?.replace(',', " "))
    };
    let (results, score) = (after("@EXPECTED_RESULTS@:"), after("@EXPECTED_SCORE@:"));
    let points = score.as_ref().and_then(|score| score.trim().parse::<f64>().ok());
    let overall = results.or(score).and_then(|names| verdicts(&names)).unwrap_or_default();
    let rules = Vec::from_iter(
        points.map(|points| Rule { score: Some((points, points)), ..Rule::default() }),
    );
    match (&overall[..], &rules[..]) {
        ([], []) => None,
        ([Accepted], []) => Some(Expectation::ACCEPTED),
        ([TimeLimit], []) => legacy_folder("time_limit_exceeded"),
        _ => Some(Expectation::Label(Label { overall, rules, ..Label::default() })),
    }
}

pub struct Labels<'a> {
    /// The entries of `submissions.yaml`.
    entries: Vec<(String, Pattern, Yaml)>,
    cases: &'a [Case],
    legacy: bool,
    /// The score to fall short of, if the problem is scored.
    best: Option<f64>,
}

impl<'a> Labels<'a> {
    pub fn new(file: &Yaml, cases: &'a [Case], legacy: bool, best: Option<f64>) -> Result<Self> {
        let entry = |key: &str| Ok((key.to_owned(), pattern(file, key)?, file.map(key)?));
        Ok(Self { entries: file.keys().map(entry).collect::<Result<_>>()?, cases, legacy, best })
    }

    /// The patterns that match none of `names`.
    pub fn unused(&self, names: &[String]) -> Vec<&str> {
        let is_used =
            |pattern: &Pattern| names.iter().any(|name| !pattern.matches(name).is_empty());
        let unused = self.entries.iter().filter(|(_, pattern, _)| !is_used(pattern));
        unused.map(|(key, ..)| key.as_str()).collect()
    }

    fn matching(&self, name: &str) -> impl Iterator<Item = (&str, &Yaml)> {
        let entries =
            self.entries.iter().filter(|(_, pattern, _)| !pattern.matches(name).is_empty());
        entries.map(|(key, _, entry)| (key.as_str(), entry))
    }

    /// `language` or `entrypoint`, from the longest pattern that sets it.
    pub fn setting(&self, name: &str, key: &str) -> Result<Option<String>> {
        let setting = self.matching(name).filter(|(_, entry)| entry.has(key));
        setting.max_by_key(|(key, _)| key.len()).map_or(Ok(None), |(_, entry)| entry.text(key))
    }

    /// `name` starts below `submissions/`, and `texts` are its sources.
    pub fn expectation(&self, name: &str, texts: &[String]) -> Result<Option<Expectation>> {
        let folder = name.split_once('/').map_or("", |(folder, _)| folder);
        let mut usual = modern_folder(folder);
        let (mut rules, mut is_stated) = (Vec::new(), false);
        for (key, entry) in self.matching(name) {
            let base = usual.take_if(|_| key == folder).unwrap_or_default();
            rules.extend(self.rules(entry, base)?);
            let demands = || entry.keys().filter(|key| !OTHER_KEYS.contains(key));
            for scope in demands().filter(|key| !RULE_KEYS.contains(key)) {
                let base = Rule { scope: Some(self.scope(entry, scope)?), ..Rule::default() };
                rules.extend(self.rules(&entry.map(scope)?, base)?);
            }
            is_stated |= demands().next().is_some();
        }
        if !is_stated {
            let partial = self.best.filter(|_| matches!(folder, "partially_accepted" | "partial"));
            let is_defined = modern_folder(folder).is_some();
            let by_folder = legacy_folder(folder).filter(|_| self.legacy || !is_defined);
            let label = (tagged(texts).filter(|_| self.legacy || !is_defined))
                .or(partial.map(|best| Expectation::Partial { best }))
                .or(by_folder);
            if label.is_some() || !is_defined {
                return Ok(label);
            }
        }
        rules.extend(usual.map(|rule| Rule { bound: implied_bound(&rule), ..rule }));
        rules.retain(|rule| *rule != Rule { scope: rule.scope.clone(), ..Rule::default() });
        let accepted = Rule { bound: Some(Bound::Lower), ..rule("AC", "") };
        Ok(Some(match !rules.is_empty() && rules.iter().all(|rule| *rule == accepted) {
            true => Expectation::ACCEPTED,
            false => Expectation::Label(Label { rules, ..Label::default() }),
        }))
    }

    /// `base`, with whatever `entry` mentions replaced, and the rule that `use_for_time_limit` adds.
    fn rules(&self, entry: &Yaml, base: Rule) -> Result<Vec<Rule>> {
        let list = |key| -> Result<Option<Vec<Verdict>>> {
            let read = |words: Vec<String>| {
                verdicts(&words.join(" "))
                    .ok_or_else(|| entry.wrong(key, "a list of AC, WA, TLE and RTE"))
            };
            entry.words(key)?.map(read).transpose()
        };
        let stated = Rule {
            permitted: list("permitted")?.unwrap_or(base.permitted),
            required: list("required")?.unwrap_or(base.required),
            score: entry.range("score")?,
            message: entry.text("message")?,
            ..base
        };
        let implied = implied_bound(&stated);
        let bounds = [
            ("false", None),
            ("no", None),
            ("lower", Some(Bound::Lower)),
            ("upper", Some(Bound::Upper)),
            ("true", implied),
            ("yes", implied),
        ];
        let bound = entry.choice("use_for_time_limit", &bounds)?.unwrap_or(implied);
        let added = match bound {
            Some(Bound::Lower) if bound != implied => rule("AC WA RTE", ""),
            Some(Bound::Upper) if bound != implied => rule("", "TLE"),
            _ => return Ok(vec![Rule { bound, ..stated }]),
        };
        let added = Rule { scope: stated.scope.clone(), bound, ..added };
        Ok(vec![Rule { bound: implied, ..stated }, added])
    }

    fn scope(&self, entry: &Yaml, key: &str) -> Result<Scope> {
        let pattern = pattern(entry, key)?;
        let mut scope =
            Scope { pattern: key.into(), cases: Default::default(), named: Default::default() };
        for Case { name, .. } in self.cases {
            for named in pattern.matches(name) {
                scope.cases.insert(name.clone());
                scope.named.insert(named.into());
            }
        }
        // Without a case, a misspelt key or pattern would be a rule that always holds.
        let advice = suggestion(key, RULE_KEYS.into_iter().chain(OTHER_KEYS));
        ensure!(
            !scope.cases.is_empty() || key == "sample",
            "{}: `{key}` is no key of a rule, and matches no case{advice}",
            entry.place
        );
        Ok(scope)
    }
}

fn pattern(yaml: &Yaml, key: &str) -> Result<Pattern> {
    Pattern::new(key).with_context(|| yaml.place.clone())
}

fn implied_bound(Rule { permitted, required, .. }: &Rule) -> Option<Bound> {
    let must_fit = !permitted.is_empty() && !permitted.contains(&TimeLimit);
    (must_fit.then_some(Bound::Lower)).or((required == &[TimeLimit]).then_some(Bound::Upper))
}

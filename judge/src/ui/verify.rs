//! `judge verify`: for each problem, a grid of its solutions by its cases.

use std::collections::BTreeMap;

use colored::Colorize;

use super::grid::Columns;
use super::report::Verbosity;
use super::{audit, console, details, failure};
use crate::model::text::{clip, count, time, visible_line};
use crate::model::{
    AuditOutcome, Derivation, Event, InvalidInput, Judgement, Margin, ProblemCheck, SolutionTime,
};

/// What a row needs besides its marks and the solution's name.
const ROW_FRAME: usize = 21;
const SCORE_WIDTH: usize = 7;
const REUSE_WIDTH: usize = 11;

pub struct Grid {
    verbosity: Verbosity,
    /// Of the problem in hand.
    problem: String,
    is_scored: bool,
    columns: Columns,
    name_room: usize,
    totals: Totals,
}

#[derive(Default, PartialEq)]
struct Totals {
    solutions: usize,
    as_labelled: usize,
    /// Solutions of which no case had to run.
    reused: usize,
    invalid_inputs: usize,
    invalid_answers: usize,
    omissions: usize,
    audit_failures: usize,
    audit_warnings: usize,
}

impl Grid {
    pub fn new(verbosity: Verbosity) -> Self {
        let (problem, columns) = (String::new(), Columns::new(&[], 0));
        Self {
            verbosity,
            problem,
            is_scored: false,
            columns,
            name_room: 0,
            totals: Totals::default(),
        }
    }

    pub fn lines(&mut self, event: Event<'_>) -> Vec<String> {
        let talks = self.verbosity != Verbosity::Quiet;
        match event {
            Event::ProblemStarted(check) if talks => self.heading(check),
            Event::ProblemStarted(check) => complaints(check),
            Event::Result { result, again } => self.result(result, again),
            Event::ProblemEnded(margin) if talks => self.footer(margin),
            Event::Audit(audit) => {
                let with = |outcome| audit.checks.iter().filter(|it| it.outcome == outcome).count();
                self.totals.audit_failures += with(AuditOutcome::Failed);
                self.totals.audit_warnings += with(AuditOutcome::Warning);
                audit::describe(audit, self.verbosity)
            }
            Event::RunEnded if talks && self.totals != Totals::default() => vec![self.summary()],
            _ => Vec::new(),
        }
    }

    fn heading(&mut self, check: &ProblemCheck) -> Vec<String> {
        let ProblemCheck { problem, cases, invalid_inputs, invalid_answers, .. } = check;
        (self.problem, self.is_scored) = (problem.clone(), check.scored);
        self.totals.invalid_inputs += invalid_inputs.as_ref().map_or(0, Vec::len);
        self.totals.invalid_answers += invalid_answers.as_ref().map_or(0, Vec::len);
        self.totals.omissions += check.omissions.len();
        let frame = ROW_FRAME + if check.scored { SCORE_WIDTH + 2 } else { 0 };
        let room = console::width().saturating_sub(frame).max(30);
        let longest = check.solutions.iter().map(|name| self.short(name).chars().count()).max();
        let names = (longest.unwrap_or(0) + REUSE_WIDTH).min(room * 2 / 3);
        self.columns = Columns::new(cases, room - names);
        self.name_room = room.saturating_sub(self.columns.width());

        let limits = console::limits(check.time_limit_ms, check.memory_limit_kib);
        let mut facts = format!("{}, {limits}", count(cases.len(), "case"));
        if let Some(Derivation { multiplier, slowest_ms }) = check.derivation {
            facts += &format!("; time limit from {multiplier} × {}", time(slowest_ms));
        }
        if self.columns.cases_per_mark > 1 {
            facts += &format!("; {} cases a mark", self.columns.cases_per_mark);
        }
        let mut lines = vec![format!("{}  {}", visible_line(problem).bold(), facts.dimmed())];
        for (noun, _) in validated(check).filter(|(_, invalid)| invalid.is_empty()) {
            lines.push(format!("{}  {} valid", status(true), count(cases.len(), noun)));
        }
        [lines, faults("", check)].concat()
    }

    fn result(&mut self, result: &Judgement, again: Option<&str>) -> Vec<String> {
        let is_met = result.as_expected == Some(true);
        self.totals.solutions += 1;
        self.totals.as_labelled += usize::from(is_met);
        self.totals.reused += usize::from(result.is_reused());
        let expected = visible_line(result.expected.as_deref().unwrap_or_default());
        let (verdict, solution) =
            (console::verdict(result.verdict), visible_line(&result.solution));
        match (is_met, self.verbosity) {
            (true, Verbosity::Quiet) => Vec::new(),
            (false, Verbosity::Quiet) => {
                vec![format!("{}  {verdict}  {solution}  expected {expected}", status(false))]
            }
            (true, Verbosity::Normal) => vec![self.row(result)],
            (_, verbosity) => {
                let reason =
                    (!is_met).then(|| format!("      expected {expected}").red().to_string());
                let indent =
                    |line: String| if line.starts_with(' ') { format!("    {line}") } else { line };
                let details = details::details(result, again, verbosity).into_iter().map(indent);
                [self.row(result)].into_iter().chain(reason).chain(details).collect()
            }
        }
    }

    fn row(&self, result: &Judgement) -> String {
        let slowest = result.slowest().map(|case| time(case.cpu_ms)).unwrap_or_default();
        let score = match result.score {
            _ if !self.is_scored => String::new(),
            Some(score) => format!("{:>SCORE_WIDTH$}  ", (score * 100.0).round() / 100.0),
            None => " ".repeat(SCORE_WIDTH + 2),
        };
        let reuse = match result.reused {
            0 => String::new(),
            _ if result.is_reused() => "  reused".into(),
            some => format!("  {some} reused"),
        };
        let room = self.name_room.saturating_sub(reuse.len());
        // The end of a name says the most.
        let reversed = |text: String| text.chars().rev().collect::<String>();
        format!(
            "{}  {:3}  {}  {score}{}  {}{}",
            status(result.as_expected == Some(true)),
            console::verdict(result.verdict),
            self.columns.row(&result.cases),
            format!("{slowest:>7}").dimmed(),
            reversed(clip(&reversed(self.short(&result.solution)), room)),
            reuse.dimmed(),
        )
    }

    fn footer(
        &self,
        Margin { slowest_accepted, fastest_too_slow, missed_ms }: &Margin,
    ) -> Vec<String> {
        let at_least = |timed: &SolutionTime| if timed.stopped { "over " } else { "" };
        let line = |what: &str, timed: &SolutionTime| {
            let name = self.short(&timed.solution).dimmed();
            format!("    {what}  {}{}  {name}", at_least(timed), time(timed.time_ms))
        };
        let mut lines = Vec::new();
        if let (Some(quick), Some(slow)) = (slowest_accepted, fastest_too_slow) {
            lines.extend([line("slowest accepted", quick), line("fastest too slow", slow)]);
            let ratio = slow.time_ms / quick.time_ms.max(0.1);
            let digits = usize::from(ratio < 100.0);
            lines.push(format!("    margin            {}{ratio:.digits$}×", at_least(slow)));
        }
        lines.extend(missed_ms.map(time).map(|wanted| {
            let warning = "warning:".yellow();
            format!("    {warning} a too-slow solution should need {wanted}, to be safe on a faster judge")
        }));
        [lines, vec![String::new()]].concat()
    }

    fn summary(&self) -> String {
        let totals @ Totals { solutions, as_labelled, reused, .. } = &self.totals;
        let any = |number, noun| (number > 0).then(|| count(number, noun));
        let faults = [
            any(totals.invalid_inputs, "invalid input"),
            any(totals.invalid_answers, "invalid answer"),
            any(totals.audit_failures, "audit failure"),
        ];
        let is_good = as_labelled == solutions && faults.iter().all(Option::is_none);
        let remarks = [
            any(totals.audit_warnings, "audit warning"),
            any(totals.omissions, "part").map(|parts| parts + " not checked"),
            (*reused > 0).then(|| format!("{reused} reused")),
        ];
        let first = format!("{as_labelled} of {} as labelled", count(*solutions, "solution"));
        let line = faults.iter().chain(&remarks).flatten().fold(first, |line, it| line + ", " + it);
        if is_good { line.green() } else { line.red() }.bold().to_string()
    }

    /// Without the folders that all solutions of the problem have in common.
    fn short(&self, solution: &str) -> String {
        let folders = ["submissions/", "solutions/", &format!("{}/", self.problem)];
        let inside = folders.iter().find_map(|folder| Some(solution.rsplit_once(folder)?.1));
        visible_line(inside.unwrap_or(solution))
    }
}

/// What must be said of a problem even when the grid is not shown.
pub fn complaints(check: &ProblemCheck) -> Vec<String> {
    faults(&format!("{}: ", visible_line(&check.problem)), check)
}

/// Each kind of text that has validators, and the cases in which they reject it.
fn validated(check: &ProblemCheck) -> impl Iterator<Item = (&str, &[InvalidInput])> {
    let kinds = [("input", &check.invalid_inputs), ("answer", &check.invalid_answers)];
    kinds.into_iter().filter_map(|(noun, invalid)| Some((noun, invalid.as_deref()?)))
}

/// Its invalid inputs and answers, and the parts that were not checked.
fn faults(place: &str, check: &ProblemCheck) -> Vec<String> {
    let mut lines = Vec::new();
    for (noun, invalid) in validated(check).filter(|(_, invalid)| !invalid.is_empty()) {
        lines.push(format!("{}  {place}{} invalid", status(false), count(invalid.len(), noun)));
        let reason =
            |InvalidInput { case, reason }: &_| failure::labelled(&visible_line(case), reason);
        lines.extend(invalid.iter().take(10).flat_map(reason));
    }
    let mut by_reason = BTreeMap::<&str, Vec<String>>::new();
    for omission in &check.omissions {
        let part = omission.part.strip_prefix("submissions/").unwrap_or(&omission.part);
        by_reason.entry(&omission.reason).or_default().push(visible_line(part));
    }
    for (reason, parts) in by_reason {
        let (sign, number, reason) = ("--".yellow(), parts.len(), visible_line(reason));
        lines.push(format!("{sign}  {place}{number} not checked, {reason}: {}", parts.join(", ")));
    }
    lines
}

fn status(is_good: bool) -> colored::ColoredString {
    if is_good { "ok".green() } else { "NO".red().bold() }
}

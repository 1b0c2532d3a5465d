//! `judge verify`: for each problem, a grid of its solutions by its cases.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use colored::Colorize;

use super::grid::{Columns, terminal_width};
use super::{Reporter, Verbosity, console, failure, terminal};
use crate::engine::Task;
use crate::model::text::{clip, count, size, time, visible_line};
use crate::model::{Judgement, Problem};
use crate::workflow::validate::Invalid;
use crate::workflow::verify::{Dossier, Margin, Mark};

/// What a row needs besides its marks and the solution's name.
const ROW_FRAME: usize = 21;
const SCORE_WIDTH: usize = 7;

pub struct Sheet {
    verbosity: Verbosity,
    /// The problems that have not been started on, in order.
    waiting: VecDeque<Arc<Dossier>>,
    current: Option<Section>,
    /// Solutions as labelled, and the others.
    tally: [usize; 2],
    invalid: usize,
    omitted: usize,
}

struct Section {
    dossier: Arc<Dossier>,
    columns: Columns,
    name_room: usize,
    margin: Margin,
}

impl Sheet {
    pub fn new(dossiers: &[Arc<Dossier>], verbosity: Verbosity) -> Self {
        let waiting = dossiers.iter().cloned().collect();
        Self { verbosity, waiting, current: None, tally: [0; 2], invalid: 0, omitted: 0 }
    }

    /// Ends the current problem and starts the next. Tells whether there is one.
    fn advance(&mut self) -> Result<bool> {
        let talks = self.verbosity != Verbosity::Quiet;
        let mut lines = self
            .current
            .take()
            .filter(|_| talks)
            .map(|section| section.footer())
            .unwrap_or_default();
        if let Some(dossier) = self.waiting.pop_front() {
            self.invalid += dossier.invalid.as_ref().map_or(0, Vec::len);
            self.omitted += dossier.target.problem.omissions.len();
            let section = Section::new(dossier);
            lines.extend(if talks { section.heading() } else { complaints(&section.dossier) });
            self.current = Some(section);
        }
        console::print_lines(&lines)?;
        Ok(self.current.is_some())
    }
}

impl Reporter for Sheet {
    fn judged(&mut self, judgement: &Judgement, again: Option<&str>) -> Result<()> {
        while self.current.as_ref().is_none_or(|section| section.task(judgement).is_none())
            && self.advance()?
        {}
        let Some(section) = &mut self.current else { return Ok(()) };
        if let Some(task) = section.task(judgement).cloned() {
            section.margin.note(&task, judgement);
        }
        let is_met = judgement.as_expected == Some(true);
        self.tally[usize::from(!is_met)] += 1;
        let expected = visible_line(judgement.expected.as_deref().unwrap_or_default());
        let (verdict, solution) =
            (console::verdict(judgement.verdict), visible_line(&judgement.solution));
        console::print_lines(&match (is_met, self.verbosity) {
            (true, Verbosity::Quiet) => Vec::new(),
            (false, Verbosity::Quiet) => {
                vec![format!("{}  {verdict}  {solution}  expected {expected}", status(false))]
            }
            (true, Verbosity::Normal) => vec![section.row(judgement)],
            (_, verbosity) => {
                let reason =
                    (!is_met).then(|| format!("      expected {expected}").red().to_string());
                let details = terminal::details(judgement, again, verbosity);
                let indented = details.into_iter().map(|line| match line.starts_with(' ') {
                    true => format!("    {line}"),
                    false => line,
                });
                [section.row(judgement)].into_iter().chain(reason).chain(indented).collect()
            }
        })
    }

    fn finish(&mut self) -> Result<()> {
        while self.advance()? {}
        let [met, unmet] = self.tally;
        if self.verbosity == Verbosity::Quiet || met + unmet + self.invalid + self.omitted == 0 {
            return Ok(());
        }
        let parts = [
            Some(format!("{met} of {} as labelled", count(met + unmet, "solution"))),
            (self.invalid > 0).then(|| count(self.invalid, "invalid input")),
            (self.omitted > 0).then(|| format!("{} not checked", count(self.omitted, "part"))),
        ];
        let line = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let line = if unmet + self.invalid == 0 { line.green() } else { line.red() };
        console::print_lines(&[line.bold().to_string()])
    }
}

impl Section {
    fn new(dossier: Arc<Dossier>) -> Self {
        let problem = &dossier.target.problem;
        let frame = ROW_FRAME + if is_scored(problem) { SCORE_WIDTH + 2 } else { 0 };
        let room = terminal_width().saturating_sub(frame).max(30);
        let names =
            dossier.tasks.iter().map(|task| short(problem, &task.solution.name).chars().count());
        let longest = names.max().unwrap_or(0).min(room * 2 / 3);
        let cases: Vec<&str> = problem.cases.iter().map(|case| case.name.as_str()).collect();
        let columns = Columns::new(&cases, room - longest);
        let name_room = room.saturating_sub(columns.width());
        Self { dossier, columns, name_room, margin: Margin::default() }
    }

    fn task(&self, judgement: &Judgement) -> Option<&Task> {
        let is_its = |task: &&Task| {
            task.solution.name == judgement.solution && task.problem.name == judgement.problem
        };
        self.dossier.tasks.iter().find(is_its)
    }

    fn heading(&self) -> Vec<String> {
        let Dossier { target, derivation, invalid, .. } = &*self.dossier;
        let Problem { name, cases, limits, .. } = &*target.problem;
        let mut facts = format!(
            "{}, {}, {}",
            count(cases.len(), "case"),
            time(limits.time.as_secs_f64() * 1e3),
            size(limits.memory)
        );
        if let Some(derivation) = derivation {
            facts += &format!(
                "; time limit from {} × {}",
                derivation.multiplier,
                time(derivation.slowest_ms)
            );
        }
        if self.columns.cases_per_mark > 1 {
            facts += &format!("; {} cases a mark", self.columns.cases_per_mark);
        }
        let heading = format!("{}  {}", visible_line(name).bold(), facts.dimmed());
        let inputs = match invalid.as_deref() {
            None => Vec::new(),
            Some([]) => vec![format!("{}  {} valid", status(true), count(cases.len(), "input"))],
            Some(invalid) => invalid_inputs("", invalid),
        };
        [vec![heading], inputs, omissions("", &target.problem)].concat()
    }

    fn row(&self, judgement: &Judgement) -> String {
        let problem = &self.dossier.target.problem;
        let slowest = judgement.slowest().map(|case| time(case.cpu_ms)).unwrap_or_default();
        let score = match judgement.score {
            _ if !is_scored(problem) => String::new(),
            Some(score) => format!("{:>SCORE_WIDTH$}  ", (score * 100.0).round() / 100.0),
            None => " ".repeat(SCORE_WIDTH + 2),
        };
        let name = short(problem, &judgement.solution);
        // The end of a name says the most.
        let name = clip(&name.chars().rev().collect::<String>(), self.name_room)
            .chars()
            .rev()
            .collect::<String>();
        format!(
            "{}  {:3}  {}  {score}{}  {name}",
            status(judgement.as_expected == Some(true)),
            console::verdict(judgement.verdict),
            self.columns.row(&judgement.cases),
            format!("{slowest:>7}").dimmed(),
        )
    }

    fn footer(&self) -> Vec<String> {
        let Margin { slowest_accepted, fastest_too_slow, missed_ms } = &self.margin;
        let problem = &self.dossier.target.problem;
        let at_least = |mark: &Mark| if mark.stopped { "over " } else { "" };
        let line = |what: &str, mark: &Mark| {
            let took = format!("{}{}", at_least(mark), time(mark.time_ms));
            format!("    {what}  {took}  {}", short(problem, &mark.solution).dimmed())
        };
        let mut lines = Vec::new();
        if let (Some(quick), Some(slow)) = (slowest_accepted, fastest_too_slow) {
            lines.extend([line("slowest accepted", quick), line("fastest too slow", slow)]);
            let ratio = slow.time_ms / quick.time_ms.max(0.1);
            let digits = usize::from(ratio < 100.0);
            lines.push(format!("    margin            {}{ratio:.digits$}×", at_least(slow)));
        }
        if let Some(wanted) = missed_ms {
            let warning = "warning:".yellow();
            lines.push(format!(
                "    {warning} a too-slow solution should need {}, to be safe on a faster judge",
                time(*wanted)
            ));
        }
        lines.push(String::new());
        lines
    }
}

/// What must be said of a problem even when the grid is not shown.
pub fn complaints(dossier: &Dossier) -> Vec<String> {
    let problem = &dossier.target.problem;
    let place = format!("{}: ", visible_line(&problem.name));
    let invalid = dossier.invalid.as_deref().filter(|invalid| !invalid.is_empty());
    let inputs = invalid.map(|invalid| invalid_inputs(&place, invalid)).unwrap_or_default();
    [inputs, omissions(&place, problem)].concat()
}

/// The gist of what is wrong with the problem itself, for the reports that are read elsewhere.
pub fn fault(Dossier { target, invalid, errors, .. }: &Dossier) -> Option<String> {
    if let Some(error) = errors.first() {
        return Some(format!("{error:#}"));
    }
    let invalid = invalid.as_ref()?;
    let (Invalid { case, reason }, number) =
        (invalid.first()?, count(invalid.len(), "invalid input"));
    Some(format!("{} has {number}\n{case}: {reason}", target.problem.name))
}

fn invalid_inputs(place: &str, invalid: &[Invalid]) -> Vec<String> {
    let heading = format!("{}  {place}{} invalid", status(false), count(invalid.len(), "input"));
    let reasons = (invalid.iter().take(10))
        .flat_map(|Invalid { case, reason }| failure::labelled(&visible_line(case), reason));
    [heading].into_iter().chain(reasons).collect()
}

fn omissions(place: &str, problem: &Problem) -> Vec<String> {
    let mut by_reason = BTreeMap::<&str, Vec<String>>::new();
    for omission in &problem.omissions {
        let part = omission.part.strip_prefix("submissions/").unwrap_or(&omission.part);
        by_reason.entry(&omission.reason).or_default().push(visible_line(part));
    }
    let line = |(reason, parts): (&str, Vec<String>)| {
        let (sign, number) = ("--".yellow(), parts.len());
        format!(
            "{sign}  {place}{number} not checked, {}: {}",
            visible_line(reason),
            parts.join(", ")
        )
    };
    by_reason.into_iter().map(line).collect()
}

fn status(is_good: bool) -> colored::ColoredString {
    if is_good { "ok".green() } else { "NO".red().bold() }
}

fn is_scored(problem: &Problem) -> bool {
    problem.rules.is_scored()
}

/// Without the folders that all solutions of the problem have in common.
fn short(problem: &Problem, solution: &str) -> String {
    let folders = ["submissions/", "solutions/", &format!("{}/", problem.name)];
    let inside = folders.iter().find_map(|folder| Some(solution.rsplit_once(folder)?.1));
    visible_line(inside.unwrap_or(solution))
}

//! The page that `--html` writes for scores: the table, and plots of the cases and of the history.

use std::path::Path;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::words::{self, percent, score};
use crate::model::{Event, Judgement, PastRun, RunKind, Standing};
use crate::ui::document::Document;
use crate::ui::html::{self, Html};
use crate::ui::report::Report;

/// Which page it is shows only when the run starts.
struct Page {
    usual: Box<dyn Report>,
    is_scores: bool,
    document: Document,
    /// The relative score of each case that has a score.
    relatives: Vec<f64>,
    history: Vec<PastRun>,
}

pub fn open_page(path: &Path) -> Result<Box<dyn Report>> {
    let (usual, document) = (Html::open(path)?, Document::new(path, html::is_page)?);
    Ok(Box::new(Page {
        usual,
        is_scores: false,
        document,
        relatives: Vec::new(),
        history: Vec::new(),
    }))
}

impl Report for Page {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        if let Event::RunStarted { kind, .. } = event {
            self.is_scores = kind == RunKind::Score;
        }
        match event {
            Event::History { runs } => self.history = runs.to_vec(),
            Event::Runs { runs, .. } => {
                self.history = runs.to_vec();
                return self.write();
            }
            _ if !self.is_scores => return self.usual.show(event),
            Event::Result { result, .. } => {
                self.relatives
                    .extend(standing(result).relatives.into_iter().filter(|&it| it > 0.0));
            }
            Event::RunEnded => return self.write(),
            _ => {}
        }
        self.document.show(event)
    }
}

impl Page {
    fn write(&self) -> Result<()> {
        let past = |run: &PastRun| {
            let (mean, relative) = (score(run.mean), percent(run.relative));
            context! { run => Serde(run), time => words::moment(&run.time), mean, relative }
        };
        let context = context! {
            cases_axis => axis(self.relatives.iter().copied()),
            history_axis => axis(self.history.iter().map(|run| run.relative)),
            history => Value::from_iter(self.history.iter().map(past)),
        };
        self.document.write(include_str!("page.html.j2"), context, row)
    }
}

/// From a round relative score below all `values`, up to 1.
fn axis(values: impl Iterator<Item = f64>) -> Value {
    let span = 1.0 - values.fold(1.0, f64::min);
    let steps = [0.0001, 0.0005, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1];
    let step = steps.into_iter().find(|step| 5.0 * step >= span).unwrap_or(0.2);
    let lines = (span / step).ceil().max(1.0);
    let ticks = (0..=lines as usize).map(|line| 1.0 - step * line as f64);
    let label = |tick: f64| format!("{}%", (tick * 1e4).round().abs() / 100.0);
    context! { span => step * lines, ticks => Serde(Vec::from_iter(ticks.map(|it| (it, label(it))))) }
}

fn standing(result: &Judgement) -> Standing {
    result.heuristic.as_ref().and_then(|it| it.standing.clone()).unwrap_or_default()
}

fn row(result: &Judgement) -> Value {
    let standing = standing(result);
    let cases = result.cases.iter().zip(&standing.relatives).map(|(case, &value)| {
        context! { result => Serde(case), value, score => score(case.score), relative => percent(value) }
    });
    let comparisons = standing.comparisons.iter().map(|paired| {
        let (conclusion, evidence) = (words::conclusion(paired), words::evidence(paired));
        context! { paired => Serde(paired), conclusion, rival => words::rival(paired), evidence }
    });
    context! {
        solution => &*result.solution,
        message => Serde(&result.message),
        direction => Serde(result.heuristic.as_ref().map(|it| words::direction(it.objective))),
        total => score(result.score),
        mean => score(standing.mean),
        relative => percent(standing.relative),
        bests => standing.bests,
        failures => standing.failures,
        run => Serde(standing.run),
        slowest_ms => result.slowest().map_or(0.0, |case| case.cpu_ms),
        cases => Value::from_iter(cases),
        comparisons => Value::from_iter(comparisons),
    }
}

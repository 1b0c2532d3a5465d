//! `--events` and `--json`: JSON Lines on stdout.

use anyhow::Result;
use serde::Serialize;

use super::console;
use super::report::Report;
use crate::model::{Event, Judgement};

/// Every event.
pub struct EventLines;

impl Report for EventLines {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        print_versioned(event)
    }
}

/// One line for each judged solution, or for each listed problem.
pub struct Json;

impl Report for Json {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Result { result, .. } | Event::Amended { result } => {
                console::print(&(serde_json::to_string(result)? + "\n"))
            }
            Event::Problems { problems } => problems.iter().try_for_each(print_versioned),
            Event::Runs { runs, .. } => runs.iter().try_for_each(print_versioned),
            Event::Cases(list) => print_versioned(list),
            _ => Ok(()),
        }
    }
}

fn print_versioned(fields: impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Line<T> {
        version: u32,
        #[serde(flatten)]
        fields: T,
    }
    console::print(&(serde_json::to_string(&Line { version: Judgement::VERSION, fields })? + "\n"))
}

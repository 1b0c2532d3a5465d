//! `judge list`.

use anyhow::Result;

use super::exit::Exit;
use super::judging::Judging;
use crate::model::Problem;
use crate::model::text::visible_line;
use crate::ui::{Verbosity, console, overview};

/// Show the problems, their limits and how many cases they have
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge list      a table
  judge list -q   only the names")]
pub struct Args {
    /// Print one line of JSON for each problem
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self, verbosity: Verbosity) -> Result<Exit> {
        let targets = Judging::default().loader()?.every_problem()?;
        let problems: Vec<&Problem> =
            targets.iter().flatten().map(|target| &*target.problem).collect();
        console::print_lines(&match verbosity {
            _ if self.json => problems.into_iter().map(overview::problem_as_json).collect(),
            Verbosity::Quiet => {
                problems.iter().map(|problem| visible_line(&problem.name)).collect()
            }
            _ => overview::problems(&problems),
        })?;
        Ok(Exit::Passed)
    }
}

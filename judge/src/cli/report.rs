//! `judge report`.

use std::fs::File;
use std::io::stdin;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::exit::{Exit, Outcome};
use super::output::Output;
use crate::model::{OrUsage, usage};
use crate::ui::{Reporter, Roster, Terminal, Verbosity, console};
use crate::workflow::merge::Merger;

/// Merge --json results into any report, and check that no share is missing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge report share-*.jsonl                     the verdicts of all shares
  judge report share-*.jsonl --json > all.jsonl  one file, in the order of a local run
  judge report all.jsonl --html results.html     a page")]
pub struct Args {
    /// What --json printed or --resume kept; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn execute(self, verbosity: Verbosity) -> Result<Exit> {
        let mut merger = Merger::new()?;
        for path in &self.files {
            if path.as_os_str() == "-" {
                merger.add(stdin(), "stdin")?;
                continue;
            }
            let name = path.to_string_lossy();
            let file =
                File::open(path).with_context(|| format!("cannot read {name}")).or_usage()?;
            merger.add(file, &name)?;
        }
        let merged = merger.finish();
        if merged.judgements().len() == 0 && merged.gaps.is_empty() {
            return Err(usage!("the files hold no result; `judge --json > FILE` makes them"));
        }

        let mut reporters = match verbosity {
            Verbosity::Verbose => self.output.reporters(Terminal::new(verbosity)),
            _ => self.output.reporters(Roster::new(verbosity, merged.names.iter())),
        }?;
        let mut outcome = Outcome::default();
        for judgement in merged.judgements() {
            let judgement = judgement?;
            outcome.add(&judgement);
            reporters.judged(&judgement, None)?;
        }
        merged.faults.iter().chain(&merged.gaps).for_each(|text| reporters.fault(text));
        reporters.finish()?;
        merged.warnings.iter().for_each(|warning| console::warn(warning));
        let faults = merged.faults.iter().map(|fault| (fault, Exit::Failed));
        for (text, exit) in faults.chain(merged.gaps.iter().map(|gap| (gap, Exit::Usage))) {
            console::error(text);
            outcome.raise(exit);
        }
        Ok(outcome.exit())
    }
}

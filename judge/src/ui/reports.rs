//! The reports that there are, and those that one command has.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::junit::Junit;
use super::messages::Messages;
use super::progress::Progress;
use super::report::{Report, Verbosity};
use super::score::open_page;
use super::stream::{EventLines, Json};
use super::terminal::Terminal;
use crate::model::{Event, usage};

pub struct FileReport {
    pub flag: &'static str,
    pub help: &'static str,
    open: fn(&Path) -> Result<Box<dyn Report>>,
}

pub static FILE_REPORTS: [FileReport; 2] = [
    FileReport { flag: "junit", help: "Write JUnit XML for a CI server", open: Junit::open },
    FileReport {
        flag: "html",
        help: "Write one self-contained page: the grid, the times and each failure",
        open: open_page,
    },
];

/// What stdout is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Terminal,
    /// What the command makes. Verdicts go to stderr.
    Product,
    Json,
    Events,
}

pub struct Ui {
    progress: Progress,
    reports: Vec<Box<dyn Report>>,
}

impl Ui {
    pub fn new(format: Format, verbosity: Verbosity) -> Self {
        let messages = Box::new(Messages { verbosity, beside_json: format == Format::Json });
        let reports: Vec<Box<dyn Report>> = match format {
            Format::Events => vec![Box::new(EventLines)],
            Format::Json => vec![Box::new(Json), messages],
            _ => vec![Box::new(Terminal::new(verbosity, format == Format::Product)), messages],
        };
        Self {
            progress: Progress::new(format != Format::Events && verbosity != Verbosity::Quiet),
            reports,
        }
    }

    /// Fails now, not after an hour of judging, if a path will not do.
    pub fn add_files(&mut self, files: &[(&FileReport, PathBuf)]) -> Result<()> {
        let absolute = |path| std::path::absolute(path).ok();
        for (index, (report, path)) in files.iter().enumerate() {
            if let Some((other, _)) =
                files[..index].iter().find(|(_, other)| absolute(other) == absolute(path))
            {
                return Err(usage!(
                    "--{} and --{} name the same file; give each its own",
                    other.flag,
                    report.flag
                ));
            }
            self.reports.push((report.open)(path)?);
        }
        Ok(())
    }

    /// One report that cannot be written does not cost the others.
    pub fn show(&mut self, event: Event<'_>) -> Result<()> {
        let reports = self.reports.iter_mut();
        self.progress
            .around(event, || reports.map(|report| report.show(event)).fold(Ok(()), Result::and))
    }
}

//! The flags that choose reports.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::{Judgement, usage};
use crate::ui::{Html, Json, Junit, Reporter};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Output {
    /// Print one line of JSON for each solution, and nothing else, on stdout
    #[arg(long)]
    pub json: bool,
    /// Write JUnit XML for a CI server
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one self-contained page: the grid, the times and each failure
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Output {
    /// `plain` is what people read on stdout, unless `--json` takes that.
    pub fn reporters(&self, plain: impl Reporter + 'static) -> Result<Reporters> {
        let absolute = |path: &Option<PathBuf>| std::path::absolute(path.as_ref()?).ok();
        if self.junit.is_some() && absolute(&self.junit) == absolute(&self.html) {
            return Err(usage!("--junit and --html name the same file; give each its own"));
        }
        let mut all: Vec<Box<dyn Reporter>> =
            vec![if self.json { Box::new(Json) } else { Box::new(plain) }];
        if let Some(path) = &self.junit {
            all.push(Box::new(Junit::new(path)?));
        }
        if let Some(path) = &self.html {
            all.push(Box::new(Html::new(path)?));
        }
        Ok(Reporters(all))
    }
}

pub struct Reporters(Vec<Box<dyn Reporter>>);

impl Reporter for Reporters {
    fn judged(&mut self, judgement: &Judgement, again: Option<&str>) -> Result<()> {
        self.0.iter_mut().try_for_each(|reporter| reporter.judged(judgement, again))
    }

    fn fault(&mut self, text: &str) {
        self.0.iter_mut().for_each(|reporter| reporter.fault(text));
    }

    /// One report that cannot be written does not cost the others.
    fn finish(&mut self) -> Result<()> {
        let outcomes: Vec<_> = self.0.iter_mut().map(|reporter| reporter.finish()).collect();
        outcomes.into_iter().collect()
    }
}

//! `judge bundle`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::judging::Judging;
use crate::model::Verdict;
use crate::model::text::visible_line;
use crate::ui::{Progress, Verbosity, console, describe};
use crate::workflow::bundle::{self, Checked};

/// The largest source that Codeforces takes.
const USUAL_SIZE_LIMIT: usize = 64 << 10;

/// Make one file to submit from a Rust, C or C++ solution and the code that it uses
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge bundle a.rs -o submit.rs       with its modules and local crates
  judge bundle a.cpp | xclip -sel c    with its headers, to the clipboard")]
pub struct Args {
    /// A problem or a source file [default: the problem you stand in]
    target: Option<String>,
    /// Write to this file, which must be new or an earlier bundle [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Hand the bundle over even if it fails
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(self, verbosity: Verbosity) -> Result<Exit> {
        let loader = self.judging.loader()?;
        let target = loader.target(self.target.as_deref())?;
        target.problem.warnings.iter().for_each(|warning| console::warn(warning));
        let task = bundle::task(&target)?;
        if let Some(file) = &self.output {
            bundle::ensure_replaceable(file, &[task.solution.program.path.canonicalize()?])?;
        }

        let engine = self.judging.engine(&loader)?;
        let progress = Progress::new(std::slice::from_ref(&task), verbosity != Verbosity::Quiet);
        let Checked { bundle, judgement, differs } =
            bundle::check(&engine, &task, &|event| progress.observe(event))?;
        drop(progress);
        engine.builder.precompile_in_background();

        let again = (!differs).then(|| self.judging.again(&target, &task, &loader));
        describe(&judgement, again.as_deref(), verbosity)
            .iter()
            .for_each(|line| console::note(line.trim_end()));
        let exit = match judgement.verdict {
            _ if judgement.jury_broke() => Exit::Broken,
            verdict if verdict.is_failure() => Exit::Failed,
            _ => Exit::Passed,
        };
        if differs {
            let causes = match judgement.verdict {
                Verdict::CompileError => {
                    ": a crate may need another edition, or a macro may name a file"
                }
                _ => "",
            };
            console::warn(&format!("the solution fails this way only as one file{causes}"));
        }
        let Some(bundle) = bundle else { return Ok(exit) };
        if exit != Exit::Passed && !self.force {
            console::error("no bundle was written; `--force` writes it all the same");
            return Ok(exit);
        }

        match &self.output {
            Some(file) => bundle::save(&bundle, file)?,
            None => console::print(&bundle.text)?,
        }
        let bytes = bundle.text.len();
        if judgement.verdict == Verdict::Ran {
            console::warn("the bundle compiles, but no case with an answer has checked it");
        }
        if bytes > USUAL_SIZE_LIMIT {
            console::warn(&format!(
                "the bundle has {bytes} bytes, and some judges take no more than 64 KiB"
            ));
        }
        if verbosity != Verbosity::Quiet {
            let what =
                self.output.as_ref().map_or("the bundle".into(), |file| file.to_string_lossy());
            let place = task
                .problem
                .url
                .as_ref()
                .map_or("into the judge's form".into(), |url| format!("at {url}"));
            console::note(&visible_line(format!(
                "paste {what} ({} KiB) {place}",
                bytes.div_ceil(1024)
            )));
        }
        Ok(exit)
    }
}

//! `judge doctor`.

use std::thread;

use anyhow::Result;

use super::exit::Exit;
use super::judging::Judging;
use crate::build::Builder;
use crate::model::text::size;
use crate::sys::{self, Cancel, Isolation};
use crate::ui::{console, overview};

/// Show the toolchains found, how to get the others, and what this machine can enforce
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  judge doctor")]
pub struct Args {}

impl Args {
    pub fn execute(self) -> Result<Exit> {
        let loader = Judging::default().loader()?;
        let (cache, builder) =
            (&loader.cache, &Builder::new(loader.cache.clone(), Isolation::Off, Cancel::default()));
        let found: Vec<_> = thread::scope(|scope| {
            let probes =
                loader.languages.all.iter().map(|language| {
                    scope.spawn(move || (&**language, builder.toolchain(language)))
                });
            probes.collect::<Vec<_>>().into_iter().flat_map(|probe| probe.join()).collect()
        });
        let section = |title: &str, all_is_well: &str, gaps: &[&str]| {
            let gaps = gaps.iter().map(|gap| format!("  but {gap}"));
            [title.to_owned(), format!("  {all_is_well}")]
                .into_iter()
                .chain(gaps)
                .collect::<Vec<_>>()
        };
        let gaps = sys::isolation_gaps();
        let isolation = match gaps[..] {
            [] => &format!("full: {}", sys::FULL_ISOLATION),
            _ => "partial: a scratch folder and a clean environment",
        };
        let usage = format!(
            "{} of {} in {}",
            size(cache.size()),
            size(cache.limit()),
            cache.root().display()
        );
        let sections = [
            [vec!["Languages".to_owned()], overview::toolchains(&found)].concat(),
            section(
                "Limits",
                "CPU time, idle time, memory, stack and output, for all threads and children",
                sys::LIMIT_GAPS,
            ),
            section("Isolation", isolation, &gaps),
            section("Cache", &usage, &[]),
        ];
        console::print_lines(&sections.concat())?;
        Ok(Exit::Passed)
    }
}

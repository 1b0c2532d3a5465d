//! `judge clean`.

use anyhow::Result;

use super::exit::Exit;
use crate::cache::{Cache, DEFAULT_LIMIT};
use crate::model::text::size;
use crate::ui::console;

/// Empty the cache of builds; your own files stay as they are
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  judge clean")]
pub struct Args {}

impl Args {
    pub fn execute(self) -> Result<Exit> {
        let cache = Cache::open(DEFAULT_LIMIT)?;
        console::print(&format!(
            "removed {} from {}\n",
            size(cache.clean()?),
            cache.root().display()
        ))?;
        Ok(Exit::Passed)
    }
}

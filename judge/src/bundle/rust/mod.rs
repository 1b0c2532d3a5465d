//! Bundles Rust in three passes, each from text to text: `inline` makes one file of each crate,
//! `link` makes each library a module of the solution, and `prune` drops the unused modules.

mod cfg;
mod declarations;
mod edit;
mod inline;
mod link;
mod mentions;
mod names;
mod nesting;
mod outline;
mod prune;
mod tokens;

use std::collections::BTreeSet;
use std::path::Path;
use std::{panic, thread};

use anyhow::Result;

use super::crates::Crates;
use super::output::{Bundle, Comment, Keep, Obstacle};
use super::sources::Sources;

pub fn bundle(solution: &Path, crates: &Crates, keep: Keep) -> Result<Bundle> {
    on_large_stack(|| {
        let mut sources = Sources::default();
        let text = inline::inline(solution, None, &mut sources)?;
        let (mut text, used) = link::link(&text, crates, &mut sources)?;
        if keep == Keep::Used {
            text = prune::prune(&text)?;
        }
        let obstacles = used.iter().filter_map(|(id, placed)| {
            let reason = crates.libraries[id].obstacle()?;
            Some(Obstacle { reason, lines: placed.lines_in(&text) })
        });
        let obstacles = obstacles.collect();
        Ok(Bundle { obstacles, ..Bundle::new(text.into_bytes(), sources.files, Comment::C) })
    })
}

/// The names in the solution and its modules that may be those of crates.
pub fn outside_names(solution: &Path) -> Result<BTreeSet<String>> {
    on_large_stack(|| {
        let text = inline::inline(solution, None, &mut Sources::default())?;
        Ok(mentions::outside_names(&text)?)
    })
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(nesting::STACK_BYTES);
        let outcome = builder.spawn_scoped(scope, work)?.join();
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

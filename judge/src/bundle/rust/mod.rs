//! Bundles Rust in three passes, each from text to text: `inline` makes one file of each crate,
//! `link` makes each library a module of the solution, and `prune` drops the unused modules.

mod cfg;
mod edit;
mod inline;
mod link;
mod names;
mod outline;
mod prune;
mod tokens;

use std::path::Path;
use std::{panic, thread};

use anyhow::Result;

use super::cargo::Crates;
use super::output::{Bundle, Keep};
use super::sources::Sources;

/// The parser recurses once for each term of a long expression.
const STACK_BYTES: usize = 512 << 20;

pub fn bundle(solution: &Path, crates: &Crates, keep: Keep) -> Result<Bundle> {
    let passes = || {
        let mut sources = Sources::default();
        let text = inline::inline(solution, None, &mut sources)?;
        let mut text = link::link(&text, crates, &mut sources)?;
        if keep == Keep::Used {
            text = prune::prune(&text)?;
        }
        Ok(Bundle::new(text.into_bytes(), sources.files))
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let outcome = builder.spawn_scoped(scope, passes)?.join();
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

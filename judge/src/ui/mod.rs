//! Shows results. Nothing here decides one.

pub mod console;
pub mod contest;
mod document;
mod failure;
mod grid;
mod html;
mod json;
mod junit;
pub mod overview;
mod progress;
mod roster;
pub mod stress;
mod terminal;
pub mod verify;

use anyhow::Result;

pub use html::Html;
pub use json::Json;
pub use junit::Junit;
pub use progress::Progress;
pub use roster::Roster;
pub use terminal::{Terminal, Verbosity, describe};

use crate::model::Judgement;

pub trait Reporter: Send {
    /// `again` is the command that judges the same solution, if that is known.
    fn judged(&mut self, judgement: &Judgement, again: Option<&str>) -> Result<()>;

    /// Something that fails the run and is no solution's verdict, such as a missing share. The
    /// caller says it on the terminal; this is for the reports that are read elsewhere.
    fn fault(&mut self, _text: &str) {}

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

//! Shows events: on the terminal, as JSON, as JUnit and as a page. Nothing here decides a result.

mod audit;
mod batch;
mod colours;
pub mod console;
mod details;
mod difference;
mod document;
mod failure;
mod grid;
mod html;
mod junit;
mod messages;
mod mutants;
mod overview;
mod progress;
mod report;
mod reports;
mod score;
mod stream;
mod stress;
mod suspects;
mod terminal;
mod verify;

pub use report::Verbosity;
pub use reports::{FILE_REPORTS, FileReport, Format, Ui};

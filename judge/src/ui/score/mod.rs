//! `judge score`: a table of the solutions, how they compare, and the history.

mod page;
mod table;
mod words;

pub use page::open_page;
pub use table::{Scoreboard, history};

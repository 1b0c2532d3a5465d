//! Finds the lines most likely at fault, by which cases reach them and by what small edits do there.
//!
//! `search::edits` proposes thousands of edits. `rounds` tries them, the likeliest first and hundreds to a
//! build, until `confirm` finds that one passes everything. `rank` then weighs all that was seen.

mod candidate;
mod confirm;
mod effect;
mod rank;
mod rounds;

pub use confirm::Inputs;
pub use rank::suspects;
pub use rounds::try_edits;

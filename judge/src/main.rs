//! `judge` answers one question: will the online judge accept this file, and if not, why?
//!
//! Imports point down this list and never up; docs/architecture.md follows a case through it.

mod cli;

mod ui;

mod commands;

mod pipeline;

mod search;

mod engine;

mod load;

mod build;

mod bundle;
mod cache;
mod check;
mod spec;

mod lex;
mod sys;

mod model;

fn main() {
    sys::start();
    cli::main();
}

/// Property tests try the same values on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

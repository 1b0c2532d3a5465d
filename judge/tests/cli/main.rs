//! Drives the binary as its users do, with real compilers and processes. These are modules of one
//! test program, because each further one would have to be linked.
//!
//! They use shell scripts, links and signals. `tests/systems` holds those that Windows can run too.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

mod audit;
mod background;
mod kit;

mod architecture;
mod batch;
mod builds;
mod bundle;
mod cases;
mod cluster;
mod cms;
mod comparing;
mod completions;
mod diagnose;
mod diagnostics;
mod editors;
mod events;
mod evidence;
mod exec;
mod export;
mod forks;
mod generators;
mod help;
mod heuristics;
mod icpc;
mod infer;
mod interaction;
mod isolation;
mod languages;
mod leetcode;
mod library;
mod listen;
mod locate;
mod manual;
mod mutants;
mod naming;
mod olympiad;
mod plan;
mod polygon;
mod precompile;
mod profiles;
mod python;
mod release;
mod reports;
mod running;
mod scaffold;
mod scoring;
mod search;
mod shipped;
mod spec;
mod specification;
mod stress;
mod surroundings;
mod tools;
mod topcoder;
mod tps;
mod trust;
mod usage;
mod verify;
mod watch;

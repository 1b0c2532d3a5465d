//! Splits a run into shares that separate machines can judge without talking to each other.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::dependencies;
use crate::cache::Key;
use crate::engine::Task;
use crate::model::{Judgement, Share};

/// Every result lists the sizes of all shares.
const MOST_SHARES: usize = 1000;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Partition {
    /// From 1.
    pub(super) number: usize,
    pub(super) shares: usize,
}

impl FromStr for Partition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (number, shares) = text.split_once('/')?;
            let (number, shares) = (number.parse().ok()?, shares.parse().ok()?);
            ((1..=shares).contains(&number) && shares <= MOST_SHARES)
                .then_some(Self { number, shares })
        };
        read().with_context(|| {
            format!("write M/N, as in 2/8, with M from 1 to N and N at most {MOST_SHARES}")
        })
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.shares)
    }
}

/// The tasks of one share, and where they stand in the whole run.
pub struct ShareTasks {
    /// Of those that have yet to be judged, by the names of the problem and the solution.
    positions: HashMap<(String, String), usize>,
    /// All but the position.
    share: Share,
    /// A run of one solution needs no share, unless it has a fault.
    is_stated: bool,
}

impl ShareTasks {
    /// Also returns the tasks of this share. With no partition, it is the only one. A solution that
    /// is named twice is judged once.
    pub fn new(planned: &[Task], partition: Option<Partition>) -> (Self, Vec<&Task>) {
        let mut seen = HashSet::new();
        let tasks = Vec::from_iter(planned.iter().filter(|task| seen.insert(names(task))));
        let Partition { number, shares } = partition.unwrap_or(Partition { number: 1, shares: 1 });
        let (run, is_stated) = (identify(&tasks, shares), partition.is_some() || tasks.len() > 1);
        let mut share = Share { run, number, sizes: vec![0; shares], position: 0, faults: vec![] };
        let numbered = (1..).zip(tasks).filter(|(_, task)| {
            let index = share_index(&task.problem.name, &task.solution.name, shares);
            share.sizes[index] += 1;
            index + 1 == number
        });
        let (positions, own) = numbered.map(|(place, task)| ((names(task), place), task)).unzip();
        (Self { positions, share, is_stated }, own)
    }

    pub fn add_fault(&mut self, fault: String) {
        self.share.faults.push(fault);
        self.is_stated = true;
    }

    /// `result` with the faults that came after it, if any did.
    pub fn amend(&self, result: Judgement) -> Option<Judgement> {
        let (position, stated) =
            result.share.as_ref().map_or((1, 0), |share| (share.position, share.faults.len()));
        let share = Some(Share { position, ..self.share.clone() });
        (stated < self.share.faults.len()).then_some(Judgement { share, ..result })
    }

    /// Those of `tasks` that this share has yet to judge, and the place of each.
    pub fn take(&mut self, tasks: Vec<Task>) -> (Vec<Task>, Vec<Option<Share>>) {
        let place = |task: Task| {
            let position = self.positions.remove(&names(&task))?;
            Some((task, self.is_stated.then(|| Share { position, ..self.share.clone() })))
        };
        tasks.into_iter().filter_map(place).unzip()
    }
}

fn names(task: &Task) -> (String, String) {
    (task.problem.name.clone(), task.solution.name.clone())
}

/// Goes by the names alone, so that a late submission moves no other. It must never change.
fn share_index(problem: &str, solution: &str, shares: usize) -> usize {
    let hash = Sha256::digest(format!("{problem}\0{solution}"));
    hash[..8].iter().fold(0, |rest, &byte| (rest * 256 + usize::from(byte)) % shares)
}

/// Shares belong together only if they agree on all this. Nothing in it depends on the machine.
fn identify(tasks: &[&Task], shares: usize) -> String {
    let mut key = Key::new("run").with(shares.to_string());
    for tasks in tasks.chunk_by(|a, b| Arc::ptr_eq(&a.problem, &b.problem)) {
        let Task { problem, setup, .. } = &tasks[0];
        let programs = tasks.iter().map(|task| &task.solution.program).chain(problem.rules.jury());
        // A machine with a stale copy of a file must not pass unseen. With one share there is
        // no other copy, and no reason to read them all.
        let mut basis = if shares > 1 {
            dependencies::of_files(&setup.cases, programs)
        } else {
            Default::default()
        };
        let names: Vec<&String> = tasks.iter().map(|task| &task.solution.name).collect();
        basis.add_setting(&(&problem.name, problem.rules.comparison, setup, names));
        key = key.with(basis.portable_key("share").name());
    }
    key.name()[..16].to_owned()
}

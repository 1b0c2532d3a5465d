//! The runs of `judge score`, each with its sources. They are the user's data, and never change.
//!
//! ```text
//! .judge-scores/7/run.json
//! .judge-scores/7/source/main.cpp
//! ```

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::sources::Sources;
use crate::load::visible_entries;
use crate::model::text::{slashed, stays_inside};
use crate::model::{Event, Events, Judgement, Objective, OrUsage, PastRun, usage};
use crate::sys::store::{self, Replace};

const FOLDER: &str = ".judge-scores";
const VERSION: u32 = 1;

/// By the hash of the input. A failure has no score.
pub type Scores = BTreeMap<String, Option<f64>>;

pub fn scores(result: &Judgement) -> Scores {
    let inputs = result.heuristic.iter().flat_map(|heuristic| heuristic.inputs.iter().cloned());
    inputs
        .zip(result.cases.iter().map(|case| case.score.filter(|_| !case.verdict.is_failure())))
        .collect()
}

#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    version: u32,
    /// The name of its folder.
    #[serde(skip)]
    pub number: u32,
    /// RFC 3339.
    pub time: String,
    pub solution: String,
    objective: Objective,
    /// Below `source/`.
    main: Option<String>,
    files: Vec<String>,
    pub scores: Scores,
}

/// The run of `--source`.
#[derive(Debug, Clone, Copy)]
pub enum RunChoice {
    Best,
    Run(u32),
}

impl FromStr for RunChoice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "best" => Ok(Self::Best),
            _ => text.parse().map(Self::Run).ok().context("write `best`, or the number of a run"),
        }
    }
}

pub struct History {
    folder: PathBuf,
    /// The oldest first.
    pub runs: Vec<StoredRun>,
}

impl History {
    pub fn is_in(home: &Path) -> bool {
        home.join(FOLDER).is_dir()
    }

    pub fn open(home: &Path) -> Result<Self> {
        let (folder, mut runs) = (home.strip_prefix(".").unwrap_or(home).join(FOLDER), Vec::new());
        for number in numbers(&folder)? {
            // One that lacks this file is being written just now.
            let path = folder.join(number.to_string()).join("run.json");
            if path.exists() {
                let failed = || format!("cannot read the run in {}", path.display());
                runs.push(StoredRun { number, ..read(&path).with_context(failed).or_usage()? });
            }
        }
        Ok(Self { folder, runs })
    }

    /// That of the latest run.
    pub fn objective(&self) -> Option<Objective> {
        self.runs.last().map(|run| run.objective)
    }

    /// Forgets the runs that share no input with these: one folder may hold several problems.
    pub fn keep_related(&mut self, inputs: &[String]) {
        self.runs.retain(|run| inputs.iter().any(|input| run.scores.contains_key(input)));
    }

    /// Returns its number. A run with no score gets none, and a repeat that of the first.
    pub fn record(&mut self, result: &Judgement, sources: &Sources) -> Result<Option<u32>> {
        let scores = scores(result);
        let Some(heuristic) =
            result.heuristic.as_ref().filter(|_| scores.values().any(Option::is_some))
        else {
            return Ok(None);
        };
        let mut run = StoredRun {
            version: VERSION,
            number: 0,
            time: chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, false),
            solution: result.solution.clone(),
            objective: heuristic.objective,
            main: sources.main.as_deref().map(slashed),
            files: sources.files.iter().map(|(path, _)| slashed(path)).collect(),
            scores,
        };
        let is_repeat = |old: &&StoredRun| {
            let is_same = |(path, text): &(PathBuf, Vec<u8>)| {
                fs::read(self.sources(old.number).join(path)).is_ok_and(|stored| stored == *text)
            };
            (&old.solution, &old.files, &old.scores) == (&run.solution, &run.files, &run.scores)
                && self.objective() == Some(run.objective)
                && sources.files.iter().all(is_same)
        };
        if let Some(old) = self.runs.iter().find(is_repeat) {
            return Ok(Some(old.number));
        }
        // Another judge may take a number between our look and our write.
        loop {
            run.number = self.next_number()?;
            match self.write(&run, sources) {
                Err(_) if self.folder.join(format!("{}/run.json", run.number)).exists() => {}
                written => break written?,
            }
        }
        self.runs.push(run);
        Ok(self.runs.last().map(|run| run.number))
    }

    fn next_number(&self) -> Result<u32> {
        let last = numbers(&self.folder)?.pop().unwrap_or(0);
        last.checked_add(1).with_context(|| format!("{} has no number left", self.folder.display()))
    }

    fn write(&self, run: &StoredRun, sources: &Sources) -> Result<()> {
        let (folder, json) = (self.sources(run.number), serde_json::to_string(run)? + "\n");
        // First, because it claims the number.
        let mut texts = vec![(folder.with_file_name("run.json"), json.as_bytes())];
        texts.extend(sources.files.iter().map(|(path, text)| (folder.join(path), &text[..])));
        let files = texts.iter_mut().map(|(path, text)| (&**path, text as &mut dyn Read));
        store::write(&mut Vec::from_iter(files), Replace::Nothing)
    }

    fn sources(&self, number: u32) -> PathBuf {
        self.folder.join(number.to_string()).join("source")
    }

    pub fn main_source(&self, run: &StoredRun) -> Option<PathBuf> {
        run.main.as_ref().map(|main| self.sources(run.number).join(main))
    }

    pub fn print_source(&self, wanted: RunChoice, runs: &[PastRun], events: &Events) -> Result<()> {
        let number = match wanted {
            RunChoice::Best => runs.iter().find(|run| run.is_best).map_or(0, |run| run.run),
            RunChoice::Run(number) => number,
        };
        let run = self.runs.iter().find(|run| run.number == number);
        let run = run.ok_or_else(|| usage!("there is no run {number}; --history lists them"))?;
        let folder = self.sources(number).display().to_string();
        let path = self.main_source(run).ok_or_else(|| match run.files.len() {
            0 => usage!("run {number} was of an executable, so it has no source"),
            _ => usage!("run {number} was of a whole folder; its files are in {folder}"),
        })?;
        let text = fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
        let rest = if run.files.len() > 1 {
            format!("; its other files are in {folder}")
        } else {
            String::new()
        };
        events.note(&format!("run {number}: {} as it was at {}{rest}", run.solution, run.time));
        events.send(Event::Output(&text.or_usage()?))
    }
}

/// Of the runs in `folder`, in rising order.
fn numbers(folder: &Path) -> Result<Vec<u32>> {
    let entries = visible_entries(folder)?;
    let number = |path: &PathBuf| path.file_name()?.to_str()?.parse().ok();
    let mut numbers = Vec::from_iter(entries.iter().filter_map(number));
    numbers.sort_unstable();
    numbers.dedup();
    Ok(numbers)
}

fn read(path: &Path) -> Result<StoredRun> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    const DAMAGED: &str = "it is damaged; remove its folder to go on without that run";
    let text = fs::read_to_string(path)?;
    let Versioned { version } = serde_json::from_str(&text).context(DAMAGED)?;
    ensure!(
        version <= VERSION,
        "it has version {version} of the format; a newer judge can read it"
    );
    let run: StoredRun = serde_json::from_str(&text).context(DAMAGED)?;
    ensure!(run.main.iter().all(stays_inside) && !run.scores.is_empty(), DAMAGED);
    Ok(run)
}

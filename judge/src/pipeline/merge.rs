//! Joins files of results, and finds out whether they add up to whole runs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::results::{self, LineSpan, Spool};
use crate::cache::Key;
use crate::model::text::count;
use crate::model::{Judgement, Share, Verdict};

/// The problem, the solution, and the number of the share if that has only some of the cases.
type Subject = (String, String, Option<usize>);

pub struct Merger {
    spool: Spool,
    kept: HashMap<Subject, Candidate>,
    runs: HashMap<String, SplitRun>,
    /// The files that end in the middle of a line.
    torn: Vec<String>,
    disagreements: Vec<String>,
    lines: usize,
}

/// A result, which another for the same subject may replace.
struct Candidate {
    span: LineSpan,
    /// The line on which its run first appeared, and its position in that run.
    order: (usize, usize),
    run: Option<String>,
    faults: Vec<String>,
    verdict: Verdict,
    /// A hash of its cases' names.
    cases: String,
    precedence: Precedence,
    file: String,
}

/// Which of two results for one solution stands. The order of files never hides a failure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Unjudged,
    Success,
    Failure,
}

struct SplitRun {
    first_line: usize,
    first_file: String,
    sizes: Vec<usize>,
    /// For each share's number, the positions that were seen and the last file that had one.
    seen: BTreeMap<usize, (BTreeSet<usize>, String)>,
}

pub struct Merged {
    spool: Spool,
    spans: Vec<LineSpan>,
    /// Of the solutions, in no order.
    pub names: Vec<String>,
    /// What is missing.
    pub gaps: Vec<String>,
    /// What the runs found wrong, verdicts aside.
    pub faults: BTreeSet<String>,
    pub warnings: Vec<String>,
}

impl Merger {
    pub fn new() -> Result<Self> {
        Ok(Self {
            spool: Spool::temporary()?,
            kept: HashMap::new(),
            runs: HashMap::new(),
            torn: Vec::new(),
            disagreements: Vec::new(),
            lines: 0,
        })
    }

    pub fn add(&mut self, source: impl Read, file: &str) -> Result<()> {
        // PowerShell's `>` writes UTF-16.
        let source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let mut own = BTreeMap::new();
        let torn = results::read(source, file, |judgement, _| {
            // `score` keeps single cases in its journal, and has each solution in every share.
            let heuristic = judgement.heuristic.as_ref();
            if heuristic.is_some_and(|it| it.standing.is_none()) {
                return Ok(());
            }
            let part = heuristic.and(judgement.share.as_ref()).map(|share| share.number);
            let kept = self.store(&judgement, file)?;
            // Within a file a later line corrects an earlier one, as after resuming.
            own.insert((judgement.problem, judgement.solution, part), kept);
            Ok(())
        })?;
        self.torn.extend(torn.map(|_| file.to_owned()));
        own.into_iter().for_each(|(subject, kept)| self.keep(subject, kept));
        Ok(())
    }

    fn store(&mut self, judgement: &Judgement, file: &str) -> Result<Candidate> {
        self.lines += 1;
        let mut order = (self.lines, 0);
        if let Some(Share { run, number, sizes, position, .. }) = &judgement.share {
            let run = self.runs.entry(run.clone()).or_insert_with(|| SplitRun {
                first_line: self.lines,
                first_file: file.to_owned(),
                sizes: sizes.clone(),
                seen: BTreeMap::new(),
            });
            let (positions, last_file) = run.seen.entry(*number).or_default();
            positions.insert(*position);
            file.clone_into(last_file);
            order = (run.first_line, *position);
        }
        Ok(Candidate {
            span: self.spool.push(judgement)?,
            order,
            run: judgement.share.as_ref().map(|share| share.run.clone()),
            faults: judgement.share.iter().flat_map(|share| share.faults.clone()).collect(),
            verdict: judgement.verdict,
            cases: judgement
                .cases
                .iter()
                .fold(Key::new("cases"), |key, case| key.with(&case.name))
                .name(),
            precedence: match judgement.succeeded() {
                true => Precedence::Success,
                false if judgement.verdict == Verdict::JudgeError => Precedence::Unjudged,
                false => Precedence::Failure,
            },
            file: file.to_owned(),
        })
    }

    fn keep(&mut self, subject: Subject, new: Candidate) {
        let mut winner = new;
        if let Some(mut other) = self.kept.remove(&subject) {
            if other.precedence > winner.precedence {
                std::mem::swap(&mut other, &mut winner);
            }
            if other.cases != winner.cases {
                self.disagreements.push(format!(
                    "{} has other cases in {} than in {}; only the latter counts",
                    subject.1, other.file, winner.file
                ));
            } else if other.verdict != winner.verdict {
                self.disagreements.push(format!(
                    "{} has {} in {} and {} in {}; the {} counts",
                    subject.1,
                    other.verdict,
                    other.file,
                    winner.verdict,
                    winner.file,
                    winner.verdict
                ));
            }
        }
        self.kept.insert(subject, winner);
    }

    pub fn finish(self) -> Merged {
        let (names, mut kept): (_, Vec<Candidate>) =
            self.kept.into_iter().map(|((_, name, _), kept)| (name, kept)).unzip();
        kept.sort_by_key(|kept| kept.order);
        // A run whose every result has been replaced is of no more concern.
        let mut ids: Vec<&String> = kept.iter().flat_map(|kept| &kept.run).collect();
        ids.dedup();
        let runs: Vec<&SplitRun> = ids.iter().map(|&id| &self.runs[id]).collect();

        let mut gaps: Vec<String> = runs.iter().flat_map(|run| run.gaps(runs.len() > 1)).collect();
        if runs.len() > 1 && !gaps.is_empty() {
            gaps.push(format!(
                "the files come from {} runs; shares add up only if they had the same version of judge, paths, sources, cases, limits and checker",
                runs.len()
            ));
        }
        let mut warnings = self.disagreements;
        // A line that was cut off does no harm if the shares show that no result is missing.
        let is_whole = gaps.is_empty() && kept.iter().all(|kept| kept.run.is_some());
        let torn = self
            .torn
            .iter()
            .map(|file| format!("{file} is cut short: it ends in the middle of a line"));
        if is_whole && !runs.is_empty() { &mut warnings } else { &mut gaps }.extend(torn);
        Merged {
            spool: self.spool,
            spans: kept.iter().map(|kept| kept.span).collect(),
            names,
            gaps,
            faults: kept.iter().flat_map(|kept| kept.faults.clone()).collect(),
            warnings,
        }
    }
}

impl SplitRun {
    fn gaps(&self, among_others: bool) -> impl Iterator<Item = String> {
        let gap = move |(number, &size): (usize, &usize)| {
            let mut share = format!("share {number}/{}", self.sizes.len());
            if self.sizes.len() == 1 {
                share = "the run".into();
            } else if among_others {
                share += &format!(" of the run in {}", self.first_file);
            }
            let results = count(size, "result");
            match self.seen.get(&number) {
                None if size > 0 => Some(format!("{share} is missing: no file has its {results}")),
                Some((positions, file)) if positions.len() < size => Some(format!(
                    "{share} is cut short: {file} has {} of its {results}",
                    positions.len()
                )),
                _ => None,
            }
        };
        (1..).zip(&self.sizes).filter_map(gap)
    }
}

impl Merged {
    /// In the order of a run on one machine.
    pub fn judgements(&self) -> impl ExactSizeIterator<Item = Result<Judgement>> {
        self.spans.iter().map(|&span| self.spool.get(span))
    }
}

//! A solution's cases as a row of marks that fits the terminal.

use std::ops::Range;

use super::console;
use crate::model::{CaseResult, Verdict};

/// Which cases each mark stands for.
pub struct Columns {
    /// Spaces set the groups apart, if there is room for that.
    groups: Vec<Vec<Range<usize>>>,
    pub cases_per_mark: usize,
}

impl Columns {
    pub fn new(names: &[String], room: usize) -> Self {
        fn group(name: &str) -> Option<&str> {
            Some(name.rsplit_once('/')?.0)
        }
        let mut sizes: Vec<usize> =
            names.chunk_by(|a, b| group(a) == group(b)).map(<[_]>::len).collect();
        if 3 * sizes.len() > room {
            sizes = vec![names.len()];
        }
        let width = |each: usize| sizes.iter().map(|size| size.div_ceil(each) + 1).sum::<usize>();
        let cases_per_mark =
            (1..names.len()).find(|&each| width(each) <= room + 1).unwrap_or(names.len().max(1));
        let mut end = 0;
        let groups = sizes.iter().map(|size| {
            let starts = (end..end + size).step_by(cases_per_mark);
            end += size;
            starts.map(|start| start..end.min(start + cases_per_mark)).collect()
        });
        Self { groups: groups.collect(), cases_per_mark }
    }

    pub fn width(&self) -> usize {
        self.groups.iter().map(|group| group.len() + 1).sum::<usize>().saturating_sub(1)
    }

    /// A mark for several cases shows the first of them that failed.
    pub fn row(&self, cases: &[CaseResult]) -> String {
        let mark = |range: &Range<usize>| {
            let verdicts =
                || cases.get(range.clone()).into_iter().flatten().map(|case| case.verdict);
            let verdict = (verdicts().find(|verdict| verdict.is_failure()))
                .or(verdicts().find(|&verdict| verdict != Verdict::Skipped))
                .unwrap_or(Verdict::Skipped);
            let sign = match verdict {
                Verdict::Accepted => ".",
                Verdict::Skipped => "-",
                Verdict::Ran => "?",
                Verdict::PartlyCorrect => "%",
                failure => &failure.code()[..1],
            };
            console::paint(verdict, sign).to_string()
        };
        let groups = self.groups.iter().map(|group| group.iter().map(mark).collect::<String>());
        groups.collect::<Vec<_>>().join(" ")
    }
}

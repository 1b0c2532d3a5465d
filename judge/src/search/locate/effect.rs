//! Tries one edit on as few cases as will tell what it does.

use anyhow::Result;

use crate::search::samples::Sample;

/// An edit that is no complete remedy gets so many runs, to tell how close it comes.
const MOST_RUNS: usize = 16;
const MOST_BROKEN: usize = 3;

/// How many failing and passing cases an edit was found to change, and to leave as they were.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effect {
    pub mended: usize,
    pub unmended: usize,
    pub broken: usize,
    pub unbroken: usize,
}

impl Effect {
    /// Starts with the failing case of index `first`, and goes on only if the edit mends that.
    /// A case that does not reach the edit needs no run.
    pub fn measure(
        samples: &[&Sample],
        first: usize,
        is_reached: impl Fn(&Sample) -> bool,
        mut passes: impl FnMut(&Sample) -> Result<bool>,
    ) -> Result<Self> {
        let (reached, missed): (Vec<&Sample>, Vec<_>) =
            samples.iter().partition(|it| is_reached(it));
        let (mut failing, passing): (Vec<_>, Vec<_>) = reached.into_iter().partition(|it| it.fails);
        if first >= failing.len() || !passes(failing.remove(first))? {
            return Ok(Self::default());
        }
        let unmended = missed.iter().filter(|it| it.fails).count();
        let mut effect = Self { mended: 1, unmended, broken: 0, unbroken: missed.len() - unmended };
        // In turns, and the largest first: those that pass by chance are mostly small.
        let turns = (1..=samples.len()).flat_map(|back| {
            [&passing, &failing].map(|kind| kind.len().checked_sub(back).map(|index| kind[index]))
        });
        for (runs, sample) in turns.flatten().enumerate() {
            if effect.broken == MOST_BROKEN || runs >= MOST_RUNS && !effect.is_remedy() {
                break;
            }
            *match (sample.fails, passes(sample)?) {
                (true, true) => &mut effect.mended,
                (true, false) => &mut effect.unmended,
                (false, true) => &mut effect.unbroken,
                (false, false) => &mut effect.broken,
            } += 1;
        }
        Ok(effect)
    }

    pub fn is_remedy(&self) -> bool {
        self.mended > 0 && self.unmended == 0 && self.broken == 0
    }

    /// From 0 to 1. To break a case counts for much, since any edit that flips an answer mends some.
    pub fn merit(&self) -> f64 {
        let share = |part: usize, rest: usize| part as f64 / (part + rest).max(1) as f64;
        share(self.mended, self.unmended).sqrt() * (1.0 - share(self.broken, self.unbroken)).powi(3)
    }
}

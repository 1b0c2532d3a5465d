//! The inputs that are worth varying.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;

use crate::search::inputs::Input;

/// A change to a longer input seldom matters, and takes long to make.
const LONGEST: usize = 4096;
const RECENT: usize = 64;

pub struct Corpus {
    /// The stored cases, and each input that took the solution somewhere new.
    novel: Vec<Input>,
    recent: VecDeque<Input>,
    /// Each site of the source, with each magnitude of its hits so far.
    reached: HashSet<(usize, u32)>,
}

impl Corpus {
    pub fn new(mut stored: Vec<Input>) -> Self {
        stored.retain(|input| input.text.len() <= LONGEST);
        Self { novel: stored, recent: VecDeque::new(), reached: HashSet::new() }
    }

    pub fn offer(&mut self, input: &Input, hits: &[u32]) {
        if input.text.len() > LONGEST {
            return;
        }
        let before = self.reached.len();
        self.reached.extend(hits.iter().copied().enumerate());
        if self.reached.len() > before {
            self.novel.push(input.clone());
        } else {
            self.recent.push_front(input.clone());
            self.recent.truncate(RECENT);
        }
    }

    /// The latest finds have been varied least, and lie deepest in the solution.
    pub fn choose(&self, rng: &mut Rng) -> Option<&Input> {
        let (novel, recent) = (self.novel.len(), rng.choice(&self.recent));
        match rng.u8(..4) {
            0 => recent,
            1 => rng.choice(&self.novel).or(recent),
            _ => rng.choice(&self.novel[novel.saturating_sub(4)..]).or(recent),
        }
    }
}

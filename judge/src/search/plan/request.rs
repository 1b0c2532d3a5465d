//! What a search is asked to do.

use std::time::Duration;

use crate::search::inputs::InputId;

#[derive(Debug, Clone, Copy)]
pub enum Sizes {
    /// Small ones first and most often, up to this.
    Growing(u64),
    Fixed(u64),
}

/// With neither `runs` nor `budget`, inputs of a fixed size are tried until they get no slower.
#[derive(Debug, Clone, Copy)]
pub struct Search {
    /// That of the first generated input. Each later one has the next.
    pub seed: u64,
    pub sizes: Sizes,
    pub runs: Option<usize>,
    pub budget: Option<Duration>,
    /// With this and no reference, the solution is compared with itself.
    pub unaided: Option<Unaided>,
}

/// What else a search with no reference does.
#[derive(Debug, Clone, Copy)]
pub struct Unaided {
    pub tries_largest: bool,
    pub sanitizes: bool,
}

impl Search {
    /// Not if it is after the slowest input, nor if it compares runs of one program: forks of it
    /// would all have the same addresses and hash seeds.
    pub(crate) fn may_fork(&self) -> bool {
        matches!(self.sizes, Sizes::Growing(_)) && self.unaided.is_none()
    }

    pub(super) fn input_id(&self, index: usize, size: u64) -> InputId {
        InputId { seed: self.seed.wrapping_add(index as u64), size }
    }
}

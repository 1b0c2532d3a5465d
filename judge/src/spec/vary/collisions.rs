//! Keys that collide in hash tables which take an integer for its own hash.
//!
//! A table grows through known sizes. The first keys take it to one of them and crowd one place in
//! it. The rest add nothing, so the table stays as it is, and each of them must search that place.

use std::iter::successors;

use crate::spec::expr::Interval;

/// Tables that keep a list in each bucket, and grow when they have as many keys as buckets.
#[derive(Clone, Copy)]
pub enum Chained {
    Gcc,
    Llvm,
    PowersOfTwo,
}

impl Chained {
    fn sizes(self) -> Vec<usize> {
        match self {
            Self::Gcc => vec![541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061],
            Self::Llvm => vec![397, 797, 1597, 3203, 6421, 12853, 25717, 51437, 102_877, 205_759],
            // Every smaller power divides these, so they need not be the table's own size.
            Self::PowersOfTwo => Vec::from_iter((9..21).map(|bits| 1 << bits)),
        }
    }
}

pub fn chained(table: Chained, len: usize, range: Interval) -> Option<Vec<i64>> {
    let range = range.at_least(range.high.min(1));
    let colliding = |size: usize| (range.len() / size as i128).min(size.min(len) as i128) as usize;
    let sizes = table.sizes();
    // The search costs the length of the list, for each key that comes after the table has grown.
    let reachable = sizes.windows(2).filter(|it| it[0] < len && colliding(it[1]) > 1);
    let best = reachable.max_by_key(|it| (len - it[0]) as u64 * colliding(it[1]) as u64)?;
    let (needed, size, chain) = (best[0] + 1, best[1], colliding(best[1]));
    let key = |offset: usize| (range.low + offset as i128) as i64;
    let others = (1..size).take(needed.saturating_sub(chain));
    let crowd = (0..chain).cycle().map(|index| index * size);
    Some(others.chain(crowd).take(len).map(key).collect())
}

/// Tables that try one slot after another, in an order that follows from the key.
#[derive(Clone, Copy, PartialEq)]
pub enum Open {
    Dict,
    Set,
    PyPy,
}

impl Open {
    /// Each number of slots, with the most keys that it holds.
    fn sizes(self) -> Vec<(usize, usize)> {
        let most = |slots: usize| if self == Self::Set { slots * 3 / 5 } else { slots * 2 / 3 } - 2;
        let next = |&slots: &usize| match self {
            Self::Set if most(slots) < 50_000 => Some(4 * slots),
            Self::PyPy if most(slots) < 100_000 => Some(4 * slots),
            _ => Some(2 * slots),
        };
        let sizes = successors(Some(if self == Self::Set { 512 } else { 1024 }), next);
        sizes.take_while(|&slots| slots <= 1 << 20).map(|slots| (slots, most(slots))).collect()
    }

    /// The slots in which the table looks for `key`.
    fn probes(self, key: u64, slots: u64) -> impl Iterator<Item = u64> {
        let next = move |&(slot, rest): &(u64, u64)| {
            let step = if self == Self::PyPy { rest } else { rest >> 5 };
            Some(((5 * slot + 1 + step) % slots, rest >> 5))
        };
        successors(Some((key % slots, key)), next).flat_map(move |(slot, _)| {
            slot..=slot + if self == Self::Set && slot + 9 < slots { 9 } else { 0 }
        })
    }
}

/// A key that is below the number of slots takes the slot of its own number, so the first keys can
/// fill just those slots that the last one tries.
pub fn open(table: Open, len: usize, range: Interval) -> Option<Vec<i64>> {
    // Python hashes larger integers in another way.
    let range = range.at_least(0).at_most(1 << 60);
    let choices = table.sizes().windows(2).map(|it| (it[0].1 + 4, it[1])).collect::<Vec<_>>();
    let choices = choices.into_iter().filter_map(|(fewest, (slots, most))| {
        let crowd = (len / 2).clamp(fewest, most);
        (crowd < len && (slots as i128) < range.len()).then_some((slots as u64, crowd))
    });
    let (slots, crowd) = choices.max_by_key(|&(_, crowd)| crowd as u64 * (len - crowd) as u64)?;
    let (low, mut taken) = (range.low as u64, vec![false; slots as usize]);
    let sought = low + slots;
    let free = table.probes(sought, slots);
    let free = free.filter(|&slot| !std::mem::replace(&mut taken[slot as usize], true));
    let mut keys =
        Vec::from_iter(free.take(crowd).map(|slot| low + slot.wrapping_sub(low) % slots));
    keys.resize(len, sought);
    Some(keys.into_iter().map(|key| key as i64).collect())
}

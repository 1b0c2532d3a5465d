//! The shapes of a series of values that break programs.

use fastrand::Rng;

use crate::spec::expr::Interval;
use Shape::*;

/// How the values of an array, or of one field over the rounds of a repeat, are spread.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Random,
    Small,
    Magnitudes,
    Bounds,
    Lowest,
    Middle,
    Highest,
    Equal,
    Ties,
    Outliers,
    Ascending,
    Descending,
    Zigzag,
    Peak,
    Periodic,
    Palindrome,
}

/// One value's position in its series.
#[derive(Clone, Copy)]
pub struct Position {
    pub index: usize,
    pub len: usize,
    /// The same for the whole series: it fixes the values that recur.
    pub salt: u64,
}

impl Shape {
    /// A shape that stands twice is dealt twice as often.
    pub const SERIES: &[Self] = &[
        Random, Random, Random, Small, Small, Small, Magnitudes, Bounds, Lowest, Highest, Equal,
        Ties, Ties, Outliers, Ascending, Descending, Zigzag, Peak, Periodic, Palindrome,
    ];
    pub const SINGLE: &[Self] = &[Random, Random, Small, Magnitudes, Bounds, Highest];
    pub const LARGE_SINGLE: &[Self] = &[Highest, Highest, Highest, Middle, Random, Lowest];

    pub fn name(self) -> &'static str {
        match self {
            Random => "random",
            Small => "near zero",
            Magnitudes => "of all magnitudes",
            Bounds => "at the bounds",
            Lowest => "lowest",
            Middle => "halfway",
            Highest => "highest",
            Equal => "all equal",
            Ties => "with many ties",
            Outliers => "equal but for a few",
            Ascending => "ascending",
            Descending => "descending",
            Zigzag => "zigzag",
            Peak => "up then down",
            Periodic => "periodic",
            Palindrome => "palindromic",
        }
    }

    /// A member of `range`, which is not empty and fits in 64 bits.
    pub fn draw(self, range: Interval, position: Position, rng: &mut Rng) -> i128 {
        let (Interval { low, high }, Position { index, len, salt }) = (range, position);
        let recurring = |key: usize| {
            Rng::with_seed(salt.wrapping_add(key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
                .i128(low..=high)
        };
        let ramp = |step: usize| low + (high - low) * step as i128 / (len as i128 - 1).max(1);
        let mirrored = len - 1 - index;
        match self {
            Random => uniform(range, rng),
            Small => uniform(near_zero(range, 1 + i128::from(salt) % (len as i128 + 4)), rng),
            Magnitudes => {
                let bits = 128 - (high - low).leading_zeros();
                uniform(near_zero(range, 1 << rng.u32(0..=bits)), rng)
            }
            Bounds => range.nearest([low, low, low + 1, 0, high - 1, high, high][rng.usize(..7)]),
            Lowest => low,
            Middle => low + (high - low) / 2,
            Highest => high,
            Equal => recurring(0),
            Ties => recurring(rng.usize(..2 + salt as usize % 3)),
            Outliers if salt % 2 == 0 && mirrored == 0 => uniform(range, rng),
            Outliers if salt % 2 == 1 && rng.usize(..=len.isqrt()) == 0 => uniform(range, rng),
            Outliers => [low, high][(salt / 2 % 2) as usize],
            Ascending => ramp(index),
            Descending => ramp(mirrored),
            Zigzag => ramp(if index % 2 == 0 { index / 2 } else { len - 1 - index / 2 }),
            Peak => ramp(2 * index.min(mirrored)),
            Periodic => recurring(index % (2 + salt as usize % 4)),
            Palindrome => recurring(index.min(mirrored)),
        }
    }
}

fn uniform(range: Interval, rng: &mut Rng) -> i128 {
    rng.i128(range.low..=range.high)
}

/// The part of `range` within `reach` of its simplest member.
pub fn near_zero(range: Interval, reach: i128) -> Interval {
    let simplest = range.nearest(0);
    range.at_least(simplest - reach).at_most(simplest + reach)
}

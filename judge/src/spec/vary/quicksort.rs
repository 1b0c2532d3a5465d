//! Orders in which a quicksort takes quadratic time.
//!
//! As in McIlroy's adversary, a value is chosen only when the sort looks at it as a pivot, and is
//! then made the most extreme that is left. Such a partition moves only a few values, so following
//! those moves takes linear time where running the sort would not.

use crate::spec::expr::Interval;

#[derive(Clone, Copy, PartialEq)]
pub enum Pivot {
    /// `(l + r) / 2`, where it stands or moved to the front.
    LowerMiddle,
    /// `(l + r + 1) / 2`, which is the middle of a range that leaves `r` out.
    UpperMiddle,
    /// `(l + r) / 2`, moved to the end.
    MiddleToEnd,
    /// The first, middle and last values are sorted, and the middle one is the pivot.
    MedianOfThree,
    /// The second and the fourth of five values around the middle, as in Java 7 to 13.
    TwoOfFive,
}

/// Below this length, sorts turn to other methods.
const SHORT: usize = 64;

pub fn values(pivot: Pivot, len: usize, range: Interval) -> Option<Vec<i64>> {
    if range.len() < len as i128 {
        return None;
    }
    // `places[i]` is where the value that is now at `i` stood in the input.
    let (mut places, mut chosen) = (Vec::from_iter(0..len), Vec::with_capacity(len));
    let (mut left, mut right) = (0, len - 1);
    while right - left > SHORT {
        let middle = (left + right + usize::from(pivot == Pivot::UpperMiddle)) / 2;
        match pivot {
            Pivot::LowerMiddle | Pivot::UpperMiddle => {
                chosen.push(places[middle]);
                places[middle] = places[left];
                left += 1;
            }
            Pivot::MiddleToEnd => {
                chosen.push(places[middle]);
                places[middle] = places[right];
                right -= 1;
            }
            Pivot::MedianOfThree => {
                chosen.extend([places[left], places[middle]]);
                places[middle] = places[left + 1];
                left += 2;
            }
            Pivot::TwoOfFive => {
                let length = right - left + 1;
                let step = length / 8 + length / 64 + 1;
                let [first, second, fourth] = [middle - 2 * step, middle - step, middle + step];
                chosen.extend([first, second, middle, fourth].map(|at| places[at]));
                let moves =
                    [(second, left), (fourth, right), (middle, left + 1), (first, left + 2)];
                for (to, from) in moves.into_iter().chain([(right, left + 3)]) {
                    places[to] = places[from];
                }
                left += 4;
            }
        }
    }
    chosen.extend(&places[left..=right]);
    if pivot == Pivot::MiddleToEnd {
        chosen.reverse();
    }
    let (mut values, low) = (vec![0; len], range.nearest(1).min(range.high - len as i128 + 1));
    for (place, value) in chosen.into_iter().zip(low..) {
        values[place] = value as i64;
    }
    Some(values)
}

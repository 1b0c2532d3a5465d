//! Shrinks an input whose structure is unknown.
//!
//! Each candidate is a guess at which number counts what. The validator throws out wrong guesses.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::spec::reduce::{Oracle, READABLE_BYTES, Smallest, lower, remove_runs};

pub type Lines = Vec<Vec<String>>;
/// A token's line, and its place in that line.
type Spot = (usize, usize);

/// How many numbers are tried as the count of one thing.
const GUESSES: usize = 6;

/// `oracle` must refuse invalid inputs. `tests` is what [`split_tests`] made of `input`.
pub fn shrink(input: &[u8], oracle: &mut dyn Oracle, tests: Option<Vec<Lines>>) -> Vec<u8> {
    let Some(lines) = split(input) else { return input.to_vec() };
    let mut shrinker = Shrinker { lines, smallest: Smallest::new(input.to_vec(), oracle) };
    tests.into_iter().for_each(|tests| shrinker.remove_tests(tests));
    loop {
        let before = shrinker.smallest.input.clone();
        shrinker.remove_lines();
        shrinker.remove_tokens();
        shrinker.remove_letters();
        if shrinker.smallest.input.len() <= READABLE_BYTES {
            shrinker.contract_edges();
            shrinker.lower_values();
        }
        if shrinker.smallest.input == before || shrinker.smallest.is_spent() {
            return shrinker.smallest.input;
        }
    }
}

/// The tests of an input whose first line counts them. A test ends where its lines are valid alone.
pub fn split_tests(input: &[u8], mut is_valid: impl FnMut(&[u8]) -> bool) -> Option<Vec<Lines>> {
    let lines = split(input)?;
    let (first, mut rest) = lines.split_first()?;
    let count: usize =
        first.join(" ").parse().ok().filter(|count| (2..=rest.len()).contains(count))?;
    let mut is_test = |lines: &[Vec<String>]| is_valid(&alone(lines));
    let even: Vec<_> = rest.chunks(rest.len() / count).collect();
    if even.len() == count && even.iter().step_by(count.div_ceil(8)).all(|test| is_test(test)) {
        return Some(even.into_iter().map(<[_]>::to_vec).collect());
    }
    let mut tests = Vec::new();
    while let Some(heading) = rest.first() {
        // A long test states its length in its first line.
        let stated = heading
            .iter()
            .take(4)
            .filter_map(|token| token.parse::<u32>().ok())
            .map(|value| value as usize);
        let hints = stated.clone().chain([stated.sum()]).flat_map(|length| length..length + 4);
        let mut lengths = hints.chain(1..=40).filter(|length| (1..=rest.len()).contains(length));
        let length = lengths.find(|&length| is_test(&rest[..length]))?;
        tests.push(rest.split_off(..length)?.to_vec());
    }
    (tests.len() == count).then_some(tests)
}

/// The input that holds only this test.
pub fn alone(test: &[Vec<String>]) -> Vec<u8> {
    [b"1\n", &render(test)[..]].concat()
}

pub fn tokens(input: &[u8]) -> usize {
    input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
}

fn split(input: &[u8]) -> Option<Lines> {
    let tokens = |line: &str| line.split_ascii_whitespace().map(str::to_owned).collect();
    Some(str::from_utf8(input).ok()?.trim_ascii_end().lines().map(tokens).collect())
}

fn render(lines: &[Vec<String>]) -> Vec<u8> {
    lines.iter().flat_map(|line| (line.join(" ") + "\n").into_bytes()).collect()
}

/// `007` is a string of digits, not a number.
fn integer(token: &str) -> Option<i64> {
    token.parse().ok().filter(|value: &i64| value.to_string() == token)
}

fn subtract(lines: &mut Lines, (line, place): Spot, amount: usize) {
    let token = &mut lines[line][place];
    if let Some(value) = integer(token) {
        *token = value.saturating_sub(amount as i64).to_string();
    }
}

/// Replaces numbers by their ranks, which mends a permutation that has lost some.
fn rerank(tokens: &mut [String]) {
    let values: BTreeSet<i64> = tokens.iter().filter_map(|token| integer(token)).collect();
    let values = Vec::from_iter(values);
    for token in tokens {
        if let Some(value) = integer(token) {
            *token = (values.partition_point(|&other| other < value) + usize::from(values[0] != 0))
                .to_string();
        }
    }
}

struct Shrinker<'a> {
    lines: Lines,
    smallest: Smallest<'a>,
}

impl Shrinker<'_> {
    fn attempt(&mut self, edit: impl FnOnce(&mut Lines)) -> bool {
        if self.smallest.is_spent() {
            return false;
        }
        let mut lines = self.lines.clone();
        edit(&mut lines);
        let candidate = render(&lines);
        let kept = self.smallest.wants(&candidate) && self.smallest.keeps(candidate);
        if kept {
            self.lines = lines;
        }
        kept
    }

    /// The numbers before line `end` that `fits` takes for a count: on the first line, then on the
    /// nearest lines that look like a heading.
    fn counts(&self, end: usize, fits: impl Fn(Spot, usize) -> bool) -> Vec<Spot> {
        let width = |line: usize| self.lines.get(line).map_or(0, Vec::len);
        let headings = (1..end).rev().filter(|&line| {
            width(line) == 1 || width(line) != width(line + 1) || width(line) != width(line - 1)
        });
        let spots = (0..end.min(1))
            .chain(headings)
            .filter(|&line| width(line) <= 4)
            .flat_map(|line| (0..width(line)).map(move |place| (line, place)));
        let is_count =
            |&spot: &Spot| self.lines[spot.0][spot.1].parse().is_ok_and(|value| fits(spot, value));
        spots.filter(is_count).take(GUESSES).collect()
    }

    fn remove_tests(&mut self, mut tests: Vec<Lines>) {
        remove_runs(tests.len(), |gone, _| {
            let kept = [&tests[..gone.start], &tests[gone.end..]].concat();
            let removed = self.attempt(|lines| {
                *lines = [vec![vec![kept.len().to_string()]], kept.concat()].concat()
            });
            if removed {
                tests = kept;
            }
            removed
        });
    }

    fn remove_lines(&mut self) {
        remove_runs(self.lines.len(), |gone, total| {
            let repaired = (1..=3).filter(|each| gone.len() % each == 0).any(|lines_each| {
                let things = gone.len() / lines_each;
                let counts = self.counts(gone.start, |(line, _), count| {
                    count >= things && count.saturating_sub(1) <= (total - line) / lines_each
                });
                counts.into_iter().any(|count| {
                    self.attempt(|lines| {
                        lines.drain(gone.clone());
                        subtract(lines, count, things);
                    })
                })
            });
            repaired || self.attempt(|lines| drop(lines.drain(gone.clone())))
        });
    }

    /// The line and those right after it that are as wide: parallel arrays, or the rows of a grid.
    fn alike(&self, line: usize, width: impl Fn(&[String]) -> usize) -> Range<usize> {
        line..line
            + self.lines[line..]
                .iter()
                .take_while(|other| width(other) == width(&self.lines[line]))
                .count()
    }

    fn remove_tokens(&mut self) {
        for line in 0..self.lines.len() {
            if self.smallest.is_spent() {
                return;
            }
            let is_repeat = line > 1 && self.lines[line].len() == self.lines[line - 1].len();
            remove_runs(self.lines[line].len(), |gone, width| {
                let mut counts: Vec<_> = self
                    .counts(line, |_, count| count.abs_diff(width) <= 1)
                    .into_iter()
                    .map(|spot| (spot, 1))
                    .collect();
                // A line may start with the count of its own values, or of its pairs.
                let own = self.lines[line][0].parse::<usize>().ok().filter(|_| gone.start > 0);
                counts.extend(
                    [1, 2]
                        .into_iter()
                        .filter(|each| own == Some((width - 1) / each) && gone.len() % each == 0)
                        .map(|each| ((line, 0), each)),
                );
                let together =
                    if is_repeat { line..line + 1 } else { self.alike(line, <[_]>::len) };
                let ways = [(together.clone(), false), (line..line + 1, false), (together, true)];
                let repaired = counts.into_iter().any(|(count, each)| {
                    ways.iter().any(|(rows, reranks)| {
                        self.attempt(|lines| {
                            for row in &mut lines[rows.clone()] {
                                row.drain(gone.clone());
                                rerank(if *reranks { row } else { &mut [] });
                            }
                            subtract(lines, count, gone.len() / each);
                        })
                    })
                });
                repaired
                    || !is_repeat && self.attempt(|lines| drop(lines[line].drain(gone.clone())))
            });
        }
    }

    /// Shortens strings that stand alone on a line, and grids by columns.
    fn remove_letters(&mut self) {
        let length = |line: &[String]| match line {
            [token] if token.is_ascii() => token.len(),
            _ => 0,
        };
        for line in 0..self.lines.len() {
            if self.smallest.is_spent() {
                return;
            }
            remove_runs(length(&self.lines[line]), |gone, total| {
                if gone.len() == total {
                    return false;
                }
                let counts = self.counts(line, |_, count| count == total);
                let ways = [self.alike(line, length), line..line + 1];
                counts.into_iter().map(Some).chain([None]).any(|count| {
                    ways.iter().any(|rows| {
                        self.attempt(|lines| {
                            lines[rows.clone()]
                                .iter_mut()
                                .for_each(|row| row[0].replace_range(gone.clone(), ""));
                            count.into_iter().for_each(|count| subtract(lines, count, gone.len()));
                        })
                    })
                })
            });
        }
    }

    /// Takes a line for an edge, and merges its ends: a tree cannot lose a line in any other way.
    fn contract_edges(&mut self) {
        for line in (1..self.lines.len()).rev() {
            let [u, v, ..] = &self.lines[line][..] else { continue };
            let (Some(u), Some(v)) = (integer(u), integer(v)) else { continue };
            let (stays, goes, width) = (u.min(v), u.max(v), self.lines[line].len());
            let counts = self.counts(line, |_, count| count as i64 >= goes);
            let mut guesses =
                counts.into_iter().flat_map(|vertices| [(vertices, false), (vertices, true)]);
            guesses.any(|(vertices, counts_edges)| {
                self.attempt(|lines| {
                    lines.remove(line);
                    let edges =
                        lines[vertices.0 + 1..].iter_mut().filter(|edge| edge.len() == width);
                    for end in edges.flat_map(|edge| &mut edge[..2]) {
                        if let Some(vertex) =
                            integer(end).filter(|&vertex| vertex >= goes && stays < goes)
                        {
                            *end = if vertex == goes { stays } else { vertex - 1 }.to_string();
                        }
                    }
                    subtract(lines, vertices, 1);
                    if counts_edges && vertices.1 + 1 < lines[vertices.0].len() {
                        subtract(lines, (vertices.0, vertices.1 + 1), 1);
                    }
                })
            });
        }
    }

    /// Lowers equal numbers below the first line together, and then each number alone.
    fn lower_values(&mut self) {
        let values: BTreeSet<i64> =
            self.lines.iter().skip(1).flatten().filter_map(|token| integer(token)).collect();
        for value in values {
            let spots: Vec<Spot> = self
                .spots()
                .filter(|&(line, place)| {
                    line > 0 && integer(&self.lines[line][place]) == Some(value)
                })
                .collect();
            self.lower_together(value, &spots);
        }
        for (line, place) in self.spots().collect::<Vec<_>>() {
            if let Some(value) = integer(&self.lines[line][place]) {
                self.lower_together(value, &[(line, place)]);
            }
        }
    }

    fn spots(&self) -> impl Iterator<Item = Spot> {
        self.lines
            .iter()
            .enumerate()
            .flat_map(|(line, tokens)| (0..tokens.len()).map(move |place| (line, place)))
    }

    fn lower_together(&mut self, value: i64, spots: &[Spot]) {
        lower(value, |target| {
            self.attempt(|lines| {
                spots.iter().for_each(|&(line, place)| lines[line][place] = target.to_string())
            })
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::spec::Spec;

    /// A spec plays the validator, of which the shrinker sees only yes and no.
    struct Bug<'a, F>(&'a Spec, F);

    impl<F: Fn(&str) -> bool> Oracle for Bug<'_, F> {
        fn fails(&mut self, input: &[u8]) -> bool {
            self.0.check(input).is_ok() && self.1(str::from_utf8(input).unwrap())
        }

        fn is_spent(&self) -> bool {
            false
        }
    }

    fn shrunk(spec: &Spec, input: &[u8], fails: impl Fn(&str) -> bool) -> String {
        let tests = split_tests(input, |input| spec.check(input).is_ok());
        String::from_utf8(shrink(input, &mut Bug(spec, fails), tests)).unwrap()
    }

    /// A spec, an input, the text that makes it fail, and the least input that holds that text.
    const FORMATS: [[&str; 4]; 8] = [
        ["n in 1..9\na[n] in 1..99\nb[n] in 1..99", "3\n4 5 6\n7 77 9\n", "77", "1\n1\n77\n"],
        [
            "n, q in 1..9\nrepeat q: i in 1..n, x in 1..99",
            "5 3\n1 2\n4 77\n5 9\n",
            "77",
            "1 1\n1 77\n",
        ],
        ["n in 1..9\np[n] permutation", "5\n5 3 2 1 4\n", "2 1", "2\n2 1\n"],
        ["n in 1..9\ns[n] of \"a-z\"", "6\nabxxcd\n", "xx", "2\nxx\n"],
        ["h, w in 1..9\ng[h][w] of \".#\"", "3 4\n....\n.##.\n#...\n", "##", "1 2\n##\n"],
        ["n in 1..9\ntree(n), w in 1..99", "5\n1 5 3\n5 2 77\n2 4 8\n4 3 9\n", "77", "2\n1 2 77\n"],
        [
            "k in 1..9\nrepeat k:\n p in 1..9, a[2*p] in 1..99\n \"=\"",
            "2\n1 4 5\n=\n2 3 77 8 9\n=\n",
            "77",
            "1\n1 1 77\n=\n",
        ],
        [
            "t in 1..9\nrepeat t:\n n in 1..9\n repeat n: x, y in 1..99",
            "3\n1\n2 3\n3\n4 5\n77 6\n7 8\n2\n1 1\n2 2\n",
            "77",
            "1\n1\n77 1\n",
        ],
    ];

    #[test]
    fn counts_are_mended_in_the_usual_formats() {
        for [spec, input, trigger, least] in FORMATS {
            let spec = Spec::parse("s", spec).unwrap();
            assert_eq!(shrunk(&spec, input.as_bytes(), |input| input.contains(trigger)), least);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn whatever_is_shrunk_is_valid_and_still_fails(format in 0..FORMATS.len(), seed: u64, size in 1..8_u64) {
            let spec = Spec::parse("s", FORMATS[format][0]).unwrap();
            let input = spec.generate(seed, size).unwrap().input;
            let symptom = |input: &[u8]| input.iter().map(|&byte| u32::from(byte)).sum::<u32>() % 3;
            let shrunk = shrunk(&spec, &input, |candidate| symptom(candidate.as_bytes()) == symptom(&input));
            prop_assert_eq!(spec.check(shrunk.as_bytes()), Ok(()));
            prop_assert_eq!(symptom(shrunk.as_bytes()), symptom(&input));
        }
    }
}

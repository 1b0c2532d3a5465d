//! Tells by its shape where each test starts, in a text that holds many.
//!
//! Each function gives the numbers of those lines, from 1. Where two shapes fit and disagree, it
//! gives nothing: naming the wrong test costs more than naming none.

/// A line that is not blank, and its number.
type Line<'a> = (usize, &'a str);

/// A part of a test: so many lines, and as many more as some numbers on its first line say.
#[derive(Clone, Copy)]
struct Part {
    lines: usize,
    /// A bit for each of the first three numbers.
    counts: u8,
}

/// For an input whose first line is the number of tests.
pub fn input_starts(input: &str) -> Option<Vec<usize>> {
    let lines = filled_lines(input);
    let ((_, first), lines) = lines.split_first()?;
    let tests = first.trim().parse().ok().filter(|&tests| tests > 1)?;
    split(lines, tests)
}

pub fn answer_starts(answer: &str, tests: usize) -> Option<Vec<usize>> {
    let lines = filled_lines(answer);
    // `YES` or `Case #1:`, and then perhaps some numbers.
    let words = lines.iter().filter(|(_, line)| line.starts_with(char::is_alphabetic));
    let words: Vec<usize> = words.map(|&(number, _)| number).collect();
    if lines.len() == tests {
        Some(lines.iter().map(|&(number, _)| number).collect())
    } else if words.len() == tests && words[0] == lines[0].0 {
        Some(words)
    } else {
        split(&lines, tests)
    }
}

fn filled_lines(text: &str) -> Vec<Line<'_>> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect()
}

fn split(lines: &[Line<'_>], tests: usize) -> Option<Vec<usize>> {
    let counted = || (1..8).flat_map(|counts| (0..5).map(move |lines| Part { lines, counts }));
    let fixed = Part { lines: lines.len() / tests, counts: 0 };
    let fits = |shape: &[Part]| starts(lines, tests, shape);
    let mut found: Vec<_> = counted().chain([fixed]).filter_map(|part| fits(&[part])).collect();
    if found.is_empty() {
        // An array or a tree, say, and then the queries.
        let first = counted().chain((1..5).map(|lines| Part { lines, counts: 0 }));
        found
            .extend(first.flat_map(|first| counted().filter_map(move |then| fits(&[first, then]))));
    }
    found.dedup();
    found.pop().filter(|_| found.is_empty())
}

/// `None` unless exactly that many tests of this shape fill the text, and all begin alike.
fn starts(lines: &[Line<'_>], tests: usize, shape: &[Part]) -> Option<Vec<usize>> {
    let width = |index: usize| Some(lines.get(index)?.1.split_whitespace().count());
    let (mut starts, mut next, first_width) = (Vec::new(), 0, width(0)?);
    for _ in 0..tests {
        width(next).filter(|&width| width == first_width)?;
        starts.push(lines[next].0);
        for part in shape {
            let (mut words, mut length) = (lines.get(next)?.1.split_whitespace(), part.lines);
            for bit in [1, 2, 4] {
                let word = words.next();
                if part.counts & bit != 0 {
                    length += word?.parse::<u32>().ok()? as usize;
                }
            }
            next += Some(length).filter(|&length| length > 0)?;
        }
    }
    (next == lines.len()).then_some(starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_shapes_of_input_are_split() {
        for (input, starts) in [
            ("2|3|1 2 3|1|9", Some(vec![2, 4])),
            ("2||2 3|...|.#.||1 1|#", Some(vec![3, 7])),
            ("2|3|1 2|2 3|2|1 2", Some(vec![2, 5])),
            ("2|5 3|1 2|3 4|1 4|7 0", Some(vec![2, 6])),
            ("2|3|7 8 9|1|1 2|2|5 6|3|1 1|1 2|2 2", Some(vec![2, 6])),
            ("3|1 2 3", None),
            ("3 1|1|2|3", None),
            // Two tests of three lines, or of as many more as their first line says.
            ("2|1|1|3|1|1|1", None),
        ] {
            assert_eq!(input_starts(&input.replace('|', "\n")), starts, "{input}");
        }
    }

    #[test]
    fn the_usual_shapes_of_answer_are_split() {
        for (answer, starts) in [
            ("1 2|3", Some(vec![1, 2])),
            ("YES|2|1 2|NO", Some(vec![1, 4])),
            ("3|1 2 3|1|7", Some(vec![1, 3])),
            ("1 2|3 4|5 6", None),
        ] {
            assert_eq!(answer_starts(&answer.replace('|', "\n"), 2), starts, "{answer}");
        }
    }
}

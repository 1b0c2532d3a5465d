//! Compares two outputs of one solution, neither of which is known to be right.

use crate::model::text::clip;

/// However many answers are right, only one of such a pair is.
const DECISIONS: [[&str; 2]; 3] = [["yes", "no"], ["possible", "impossible"], ["true", "false"]];

pub struct Disagreement {
    /// The first line of each that differs, ready to be quoted.
    pub lines: [String; 2],
    /// One says yes, and the other no.
    pub is_decision: bool,
    /// They hold the same tokens in another order.
    pub is_reordering: bool,
}

/// `None` if they differ at most in their spacing and in the rounding of reals.
pub fn disagreement(one: &str, other: &str) -> Option<Disagreement> {
    let [one, other] = [one, other].map(|text| {
        let tokens =
            text.lines().flat_map(|line| line.split_whitespace().map(move |it| (it, line)));
        Vec::from_iter(tokens)
    });
    let agree = one.iter().zip(&other).take_while(|(a, b)| a.0 == b.0 || are_close(a.0, b.0));
    let first = agree.count();
    let [a, b] = [&one, &other].map(|tokens| tokens.get(first));
    a.or(b)?;
    let [sorted, other_sorted] = [&one, &other].map(|tokens| {
        let mut tokens = Vec::from_iter(tokens.iter().map(|(token, _)| token));
        tokens.sort_unstable();
        tokens
    });
    let quoted = |(_, line): &(&str, &str)| format!("`{}`", clip(line.trim(), 40));
    Some(Disagreement {
        lines: [a, b].map(|token| token.map_or("nothing more".into(), quoted)),
        is_decision: a.zip(b).is_some_and(|(a, b)| are_opposite(a.0, b.0)),
        is_reordering: sorted == other_sorted,
    })
}

fn are_opposite(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_ascii_lowercase);
    DECISIONS.iter().any(|&pair| pair == [&one, &other] || pair == [&other, &one])
}

fn are_close(one: &str, other: &str) -> bool {
    let (Ok(a), Ok(b)) = (one.parse::<f64>(), other.parse::<f64>()) else { return false };
    let decimals = [one, other].map(|it| it.split_once('.').map(|(_, digits)| digits.len()));
    let last_place = decimals.into_iter().flatten().max().map(|it| 0.1_f64.powi(it as i32));
    let is_real = last_place.is_some() || one.contains(['e', 'E']);
    let error = (1.5 * last_place.unwrap_or(0.0)).max(1e-4 * a.abs().max(1.0));
    a == 0.0 && b == 0.0 || is_real && (a - b).abs() <= error
}

/// What `whole` would be if its last test, of this `number`, printed what it prints `alone`.
///
/// `None` unless the tests before it printed just what they print without it, and the rest is laid
/// out like `alone`. That rules out totals, headings and separators.
pub fn with_last_alone(whole: &str, before: &str, alone: &str, number: usize) -> Option<String> {
    let [whole, mut lines, alone] = [whole, before, alone].map(|text| {
        Vec::from_iter(
            text.lines().map(str::trim_end).filter(|it| !it.is_empty()).map(String::from),
        )
    });
    let own = whole.strip_prefix(&*lines)?;
    let (first, first_alone) = (own.first()?, alone.first()?);
    let are_numbers = [first, first_alone].iter().all(|line| line.parse::<i64>().is_ok());
    let opens_otherwise = first != first_alone && are_numbers || are_opposite(first, first_alone);
    if own.len() != alone.len() && !opens_otherwise {
        return None;
    }
    let is_one_line = alone.len() == 1;
    lines.extend(alone.into_iter().enumerate().map(|(index, line)| {
        let label = own.get(index).and_then(|among| renumbered(&line, among, number));
        // A lone number that counts up is no label, but a counter that was not reset.
        label.filter(|label| !is_one_line || label.parse::<usize>().is_err()).unwrap_or(line)
    }));
    Some(lines.join("\n") + "\n")
}

/// `Case #1: 5` as `Case #7: 5`, if the line `among` the other tests starts like that.
fn renumbered(line: &str, among: &str, number: usize) -> Option<String> {
    let split = |line: &'_ str| {
        let start = line.find(|c: char| c.is_ascii_digit())?;
        let end = start + line[start..].bytes().take_while(u8::is_ascii_digit).count();
        Some((start, end, line[start..end].parse::<usize>().ok()?))
    };
    let ((start, end, first), (other_start, other_end, label)) = (split(line)?, split(among)?);
    let is_label =
        first <= 1 && label == first + number - 1 && line[..start] == among[..other_start];
    is_label.then(|| format!("{}{}", &among[..other_end], &line[end..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reals_may_be_rounded_otherwise_and_integers_may_not() {
        for (one, other) in [("0.13", "0.12"), ("-0.000", "0.000"), ("1e+20", "1.00001e+20")] {
            assert!(disagreement(one, other).is_none(), "{one}");
        }
        for (one, other) in [("0.15", "0.12"), ("nan", "0.5"), ("1000001", "1000000"), ("1 2", "1")]
        {
            assert!(disagreement(one, other).is_some(), "{one}");
        }
    }

    #[test]
    fn labels_are_renumbered_and_other_layouts_are_left_alone() {
        for (whole, before, alone, expected) in [
            ("Case #1: 4|Case #2: 9", "Case #1: 4", "Case #1: 5", Some("Case #1: 4|Case #2: 5|")),
            ("Set 01|4||Set 02|5", "Set 01|4", "Set 01|5", Some("Set 01|4|Set 02|5|")),
            ("1|2", "1", "1", Some("1|1|")),
            ("NO|NO", "NO", "YES|1 2", Some("NO|YES|1 2|")),
            ("RESULTS|4|5", "RESULTS|4", "RESULTS|5", None),
            ("4|5|END", "4|END", "5|END", None),
            ("4|--|5", "4", "5", None),
            ("9", "4", "5", None),
        ] {
            let [whole, before, alone] = [whole, before, alone].map(|it| it.replace('|', "\n"));
            let found = with_last_alone(&whole, &before, &alone, 2).map(|it| it.replace('\n', "|"));
            assert_eq!(found.as_deref(), expected, "{whole}");
        }
    }
}

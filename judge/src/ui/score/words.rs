//! What the terminal and the page both say of scores.

use crate::model::{Objective, Paired};

/// `12,345,678`, `12.35`. Decimals matter only in a small number.
pub fn score(value: Option<f64>) -> String {
    let Some(value) = value else { return "-".into() };
    let decimals = match value.abs() {
        _ if value.fract() == 0.0 => 0,
        ..1.0 => 6,
        ..1e4 => 2,
        _ => 0,
    };
    let mut text = format!("{value:.decimals$}");
    let (start, end) = (usize::from(value < 0.0), text.find('.').unwrap_or(text.len()));
    for at in (start + 1..end).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

pub fn percent(fraction: f64) -> String {
    format!("{:.2}%", 100.0 * fraction)
}

/// `2026-03-01 14:05`, from RFC 3339.
pub fn moment(time: &str) -> String {
    time.get(..16).unwrap_or(time).replace('T', " ")
}

pub fn direction(objective: Objective) -> &'static str {
    if objective == Objective::Maximize { "higher is better" } else { "lower is better" }
}

/// What follows "a.cpp is".
pub fn conclusion(paired: &Paired) -> &'static str {
    match (paired.beyond_chance, paired.difference > 0.0) {
        _ if paired.wins + paired.losses == 0 => "the same as",
        (true, true) => "better than",
        (true, false) => "worse than",
        (false, _) => "within chance of",
    }
}

pub fn rival(Paired { other, run, .. }: &Paired) -> String {
    run.map_or(other.clone(), |run| format!("run {run} ({other})"))
}

/// The grounds of the conclusion.
pub fn evidence(&Paired { wins, losses, ties, difference, interval, .. }: &Paired) -> String {
    let signed = |fraction: f64| format!("{:+.2}%", 100.0 * fraction);
    let interval =
        interval.map(|[low, high]| format!(", 95% interval {} to {}", signed(low), signed(high)));
    let interval = interval.unwrap_or_default();
    format!("won {wins}, lost {losses}, tied {ties}; relative {}{interval}", signed(difference))
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_are_grouped_in_threes() {
        let shown = [123.0, -123_456.0, 1234.5, 1_234_567.8].map(|it| super::score(Some(it)));
        assert_eq!(shown, ["123", "-123,456", "1,234.50", "1,234,568"]);
    }
}

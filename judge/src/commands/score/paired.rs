//! Whether two solutions differ by more than chance: Student's t-test on their differences.

use crate::model::Paired;

/// Even if one solution wins them all, fewer cases could be luck one time in twenty.
const FEWEST_DECIDED: usize = 6;

/// `differences` are those of the relative scores, one for each case.
pub fn paired(other: &str, differences: &[f64], wins: usize, losses: usize) -> Paired {
    let count = differences.len() as f64;
    let difference = differences.iter().sum::<f64>() / count.max(1.0);
    let interval = (differences.len() > 1).then(|| {
        let squares: f64 = differences.iter().map(|it| (it - difference).powi(2)).sum();
        let reach = critical_t(differences.len() - 1) * (squares / (count - 1.0) / count).sqrt();
        [difference - reach, difference + reach]
    });
    let excludes_zero = interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
    Paired {
        other: other.into(),
        run: None,
        wins,
        losses,
        ties: differences.len() - wins - losses,
        difference,
        interval,
        beyond_chance: excludes_zero && wins + losses >= FEWEST_DECIDED,
    }
}

/// The 97.5% quantile of Student's distribution. Beyond the table, it is Fisher's expansion.
fn critical_t(degrees: usize) -> f64 {
    let inverse = 1.0 / degrees as f64;
    let expansion = 1.959_964 + inverse * (2.372_272 + inverse * (2.822_499 + inverse * 2.555_85));
    [12.706, 4.303, 3.182, 2.776, 2.571].get(degrees - 1).copied().unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        for (degrees, value) in [(6, 2.447), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((critical_t(degrees) - value).abs() < 0.002, "{degrees}");
        }
    }

    #[test]
    fn equal_solutions_are_told_apart_one_time_in_twenty() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut is_told_apart = || {
            // Scores with a long tail of bad cases.
            let differences =
                Vec::from_iter((0..50).map(|_| rng.f64().powi(4) - rng.f64().powi(4)));
            let wins = differences.iter().filter(|&&it| it > 0.0).count();
            paired("", &differences, wins, 50 - wins).beyond_chance
        };
        assert!((160..240).contains(&(0..4000).filter(|_| is_told_apart()).count()));
    }
}

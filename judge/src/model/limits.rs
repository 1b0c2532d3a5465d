//! What one run may use, and how people write such amounts.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of all threads and children.
    pub time: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
    /// `None` lets the stack use the whole memory limit.
    pub stack: Option<u64>,
    /// `None` is the larger of 64 MiB and twice the answer.
    pub output: Option<u64>,
}

impl Limits {
    /// Room for a build that checks itself, and is this many times slower.
    pub fn for_checked_build(self, slowdown: u32) -> Self {
        let (time, memory) = (slowdown * self.time, 3 * self.memory + 256 * MIB);
        Self { time, memory, stack: Some(2 * self.stack()), ..self }
    }

    pub const SOLUTION: Self = Self::new(Duration::from_secs(2), 256 * MIB);
    /// For checkers, interactors, validators and generators.
    pub const JURY: Self = Self::new(Duration::from_secs(10), 2048 * MIB);

    /// For a program that prints the outputs of an output-only task, which has no limit of its own.
    pub const OUTPUT_ONLY: Duration = Duration::from_secs(60);

    /// A run may go this far past a limit, so that the report can say by how much it missed.
    const OVERRUN: f64 = 1.2;

    pub const fn new(time: Duration, memory: u64) -> Self {
        Self { time, memory, stack: None, output: None }
    }

    pub fn time_ms(&self) -> f64 {
        self.time.as_micros() as f64 / 1e3
    }

    pub fn stack(&self) -> u64 {
        self.stack.unwrap_or(self.memory)
    }

    pub fn output(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(answer_size.saturating_mul(2)))
    }

    pub fn time_cutoff(&self) -> Duration {
        self.time.mul_f64(Self::OVERRUN)
    }

    pub fn memory_cutoff(&self) -> u64 {
        (self.memory as f64 * Self::OVERRUN) as u64
    }

    /// How long a run may sleep or block. Waiting for a core does not count.
    pub fn patience(&self) -> Duration {
        self.time_cutoff() + Duration::from_millis(500)
    }
}

/// How far past the time limit a solution must go that is meant to be too slow.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct SafetyMargin {
    pub factor: f64,
    /// Whether missing it is an error in the problem, and not just a warning.
    pub binding: bool,
}

/// Reads `2`, `1.5s` or `500ms`.
pub fn parse_time(text: &str) -> Result<Duration> {
    match amount(text, &[("", 1.0), ("s", 1.0), ("ms", 1e-3)]) {
        Some(seconds) if (1e-3..=86_400.0).contains(&seconds) => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => bail!("`{text}` is not a time from 1 ms to a day; write 2, 1.5s or 500ms"),
    }
}

/// Reads `256`, `512MB` or `1G`. As on online judges, a megabyte is 2^20 bytes.
pub fn parse_size(text: &str) -> Result<u64> {
    let lower = text.to_ascii_lowercase();
    let bare = ["kb", "mb", "gb", "kib", "mib", "gib"]
        .iter()
        .find(|unit| lower.ends_with(*unit))
        .map_or(&*lower, |unit| &lower[..=lower.len() - unit.len()]);
    match amount(bare, &[("", 1.0), ("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)]) {
        Some(mib) if (1.0..=MIB as f64).contains(&mib) => Ok((mib * MIB as f64) as u64),
        _ => bail!("`{text}` is not a size from 1 MB to 1024 GB; write 256, 512MB or 1G"),
    }
}

fn amount(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(name, _)| unit.eq_ignore_ascii_case(name))?;
    Some(number.trim().parse::<f64>().ok()? * factor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_with_and_without_units() {
        for (text, millis) in [("2", 2000), ("1.5s", 1500), ("500ms", 500), ("3 S", 3000)] {
            assert_eq!(parse_time(text).unwrap().as_millis(), millis);
        }
        for (text, mib) in [("256", 256), ("1G", 1024), ("64 MiB", 64), ("65536kb", 64)] {
            assert_eq!(parse_size(text).unwrap(), mib * MIB);
        }
    }

    #[test]
    fn nonsense_is_no_amount() {
        for text in ["", "0", "-1", "nan", "inf", "1e9", "2 minutes", "256b", "99999999999999"] {
            assert!(parse_time(text).is_err(), "{text}");
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}

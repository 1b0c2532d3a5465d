//! The built-in ways to compare an output with its answer.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail};
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Comparison {
    pub spacing: Spacing,
    /// Ignores ASCII letter case.
    pub caseless: bool,
    /// Without one, no token passes through a float.
    pub tolerance: Option<Tolerance>,
    #[serde(skip_serializing_if = "Order::is_kept")]
    pub order: Order,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Order {
    Kept,
    /// The items of the outermost array, or the lines of a text, may come in any order.
    Outer,
    /// So may those of every array, or the tokens of each line.
    Any,
}

impl Order {
    pub const FREER: [Self; 2] = [Self::Outer, Self::Any];

    pub fn is_kept(&self) -> bool {
        *self == Self::Kept
    }

    pub fn hint(self) -> String {
        let checker = Comparison { order: self, ..Comparison::TOKENS };
        format!("only the order differs: `--checker {checker}` would accept this")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Spacing {
    Exact,
    /// Forgives trailing blanks, and blank lines at the end.
    Lines,
    /// Forgives blanks at both ends of a line, and blank lines at both ends of the text.
    Trimmed,
    /// Each line has the same tokens, as under CMS's white-diff. Forgives blank lines at the end.
    Words,
    /// Any run of white space is as good as any other.
    Tokens,
}

/// A number passes if it is within either bound.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub const fn either(error: f64) -> Self {
        // As in testlib: 0.13 is within 0.01 of 0.12, which doubles alone would deny.
        let slack = if error > 0.0 { 1e-15 } else { 0.0 };
        Self { absolute: error + slack, relative: error }
    }

    /// Phrased so that a NaN or an infinity never passes.
    pub fn allows(self, expected: f64, got: f64) -> bool {
        let error = (got - expected).abs();
        error.is_finite() && (error <= self.absolute || error <= self.relative * expected.abs())
    }
}

impl Comparison {
    pub const LINES: Self =
        Self { spacing: Spacing::Lines, caseless: false, tolerance: None, order: Order::Kept };
    pub const TRIMMED: Self = Self { spacing: Spacing::Trimmed, ..Self::LINES };
    pub const TOKENS: Self = Self { spacing: Spacing::Tokens, ..Self::LINES };
    pub const NAMES: [&str; 8] = [
        "lines",
        "trimmed",
        "tokens",
        "caseless",
        "exact",
        "float:1e-6",
        "unordered",
        "unordered:deep",
    ];
}

/// The name that `--checker` takes. What only a package can ask for is several of them.
impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spacing = match self.spacing {
            Spacing::Exact => Some("exact"),
            Spacing::Lines => Some("lines"),
            Spacing::Trimmed => Some("trimmed"),
            Spacing::Words => Some("white-diff"),
            Spacing::Tokens => (*self == Self::TOKENS).then_some("tokens"),
        };
        let float = self.tolerance.map(|Tolerance { absolute, relative }| {
            format!("float:{:e}", if relative > 0.0 { relative } else { absolute })
        });
        let order = match self.order {
            Order::Kept => None,
            Order::Outer => Some("unordered"),
            Order::Any => Some("unordered:deep"),
        };
        let names = [spacing, self.caseless.then_some("caseless"), float.as_deref(), order];
        formatter.write_str(&Vec::from_iter(names.into_iter().flatten()).join("+"))
    }
}

impl FromStr for Comparison {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match (name, name.strip_prefix("float:").map(str::parse::<f64>)) {
            ("lines", _) => Self::LINES,
            ("trimmed", _) => Self::TRIMMED,
            ("white-diff", _) => Self { spacing: Spacing::Words, ..Self::LINES },
            ("tokens", _) => Self::TOKENS,
            ("caseless", _) => Self { caseless: true, ..Self::TOKENS },
            ("unordered", _) => Self { order: Order::Outer, ..Self::TOKENS },
            ("unordered:deep", _) => Self { order: Order::Any, ..Self::TOKENS },
            ("exact", _) => Self { spacing: Spacing::Exact, ..Self::LINES },
            (_, Some(Ok(error))) if (0.0..1.0).contains(&error) => {
                Self { tolerance: Some(Tolerance::either(error)), ..Self::TOKENS }
            }
            (_, Some(_)) => {
                bail!(
                    "`{name}` needs a tolerance from 0 up to but not including 1, as in float:1e-6"
                )
            }
            _ => bail!("`{name}` is neither a file nor one of {}", Self::NAMES.join(", ")),
        })
    }
}

//! Tells the user's mistakes from the judge's own failures, because they exit differently.

use std::fmt;
use std::io::{self, ErrorKind};

use serde::{Serialize, Serializer};

/// Exit codes, on which users' scripts rely. When several apply, the last in this list wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Passed = 0,
    /// A solution failed, or `stress` found an input.
    Failed = 1,
    /// Bad usage, bad settings, or nothing was checked.
    Usage = 2,
    /// The judge or a checker broke.
    Broken = 3,
    Interrupted = 130,
}

impl Exit {
    /// The error in words, and whose it is.
    pub fn explain(error: &anyhow::Error) -> (String, Self) {
        let usage = error.downcast_ref::<UsageError>();
        let causes = usage.map_or(error, |usage| &usage.0).chain();
        let mut kinds = causes.filter_map(|cause| cause.downcast_ref().map(io::Error::kind));
        if kinds.any(|kind| matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded)) {
            let remedy = "the disk is full, so free some space (`judge clean` empties the cache)";
            return (format!("{error:#}; {remedy}"), Self::Broken);
        }
        (format!("{error:#}"), if usage.is_some() { Self::Usage } else { Self::Broken })
    }
}

impl Serialize for Exit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

/// A mistake in the arguments, the settings or the files: something that the user can mend.
#[derive(Debug)]
pub struct UsageError(pub anyhow::Error);

impl fmt::Display for UsageError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

impl std::error::Error for UsageError {}

/// Like `anyhow!`, for a [`UsageError`].
macro_rules! usage {
    ($($message:tt)*) => {
        anyhow::Error::new($crate::model::UsageError(anyhow::anyhow!($($message)*)))
    };
}
pub(crate) use usage;

pub trait OrUsage<T> {
    /// Marks the error, if there is one, as the user's to mend.
    fn or_usage(self) -> anyhow::Result<T>;
}

impl<T> OrUsage<T> for anyhow::Result<T> {
    fn or_usage(self) -> anyhow::Result<T> {
        self.map_err(|error| match error.is::<UsageError>() {
            true => error,
            false => UsageError(error).into(),
        })
    }
}

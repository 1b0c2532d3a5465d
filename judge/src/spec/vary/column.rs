//! The values of one field, across all the rounds that hold it.

use crate::spec::expr::Interval;
use crate::spec::read::Entry;
use crate::spec::syntax::{Field, Role};

pub fn is_count(field: &Field) -> bool {
    field.length.is_none() && field.role > Role::Value
}

/// All the values of a field, in the order of the input, and a range that holds each one's.
pub fn column(entries: &[Entry], of: &Field) -> Option<(Vec<i64>, Interval)> {
    let (mut all, mut widest) = (Vec::new(), Interval::new(i128::MAX, i128::MIN));
    for entry in entries {
        if let Entry::Values { field, values, range, .. } = entry
            && *field == of.id
        {
            all.extend(values);
            widest = Interval::new(widest.low.min(range.low), widest.high.max(range.high));
        }
    }
    (!all.is_empty()).then_some((all, widest))
}

pub fn set_column(entries: &mut [Entry], of: &Field, all: Vec<i64>) {
    let own = entries.iter_mut().filter_map(|entry| match entry {
        Entry::Values { field, values, .. } if *field == of.id => Some(values),
        _ => None,
    });
    own.flatten().zip(all).for_each(|(old, new)| *old = new);
}

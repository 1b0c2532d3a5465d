//! Inputs that are built against a hash table or a sort.

use super::collisions::{self, Chained, Open};
use super::column::{column, is_count, set_column};
use super::quicksort::{self, Pivot};
use crate::spec::expr::Interval;
use crate::spec::read::read;
use crate::spec::replay::{Edit, replay};
use crate::spec::syntax::{Field, Notation, Syntax};

/// With fewer values, even quadratic time is short.
const FEWEST: usize = 2000;

pub struct Enemy {
    pub name: &'static str,
    /// So many values from a range, if it is wide enough.
    values: fn(usize, Interval) -> Option<Vec<i64>>,
}

pub const ENEMIES: &[Enemy] = &[
    Enemy {
        name: "colliding in GCC's unordered_map",
        values: |len, range| collisions::chained(Chained::Gcc, len, range),
    },
    Enemy {
        name: "colliding in Python's dict",
        values: |len, range| collisions::open(Open::Dict, len, range),
    },
    Enemy {
        name: "colliding in Python's set",
        values: |len, range| collisions::open(Open::Set, len, range),
    },
    Enemy {
        name: "colliding in PyPy's dict and set",
        values: |len, range| collisions::open(Open::PyPy, len, range),
    },
    Enemy {
        name: "against Java's Arrays.sort",
        values: |len, range| quicksort::values(Pivot::TwoOfFive, len, range),
    },
    Enemy {
        name: "against a quicksort with the middle pivot",
        values: |len, range| quicksort::values(Pivot::LowerMiddle, len, range),
    },
    Enemy {
        name: "against a quicksort with the upper middle pivot",
        values: |len, range| quicksort::values(Pivot::UpperMiddle, len, range),
    },
    Enemy {
        name: "against a quicksort that moves the middle pivot to the end",
        values: |len, range| quicksort::values(Pivot::MiddleToEnd, len, range),
    },
    Enemy {
        name: "against a quicksort with the median of three",
        values: |len, range| quicksort::values(Pivot::MedianOfThree, len, range),
    },
    Enemy {
        name: "colliding in libc++'s unordered_map",
        values: |len, range| collisions::chained(Chained::Llvm, len, range),
    },
    Enemy {
        name: "colliding in a table whose size is a power of two",
        values: |len, range| collisions::chained(Chained::PowersOfTwo, len, range),
    },
];

/// `input` with the enemy's values in each field that can take them, and the names of those fields.
pub fn hostile(syntax: &Syntax, input: &[u8], enemy: &Enemy) -> Option<(Vec<u8>, Vec<String>)> {
    let is_integer = |field: &&Field| field.notation == Notation::Number { decimals: 0 };
    let fields = syntax.fields.iter().filter(is_integer).filter(|field| !is_count(field));
    // Where the values break a condition, the fields that have none may still take them.
    [true, false].into_iter().find_map(|takes_all| {
        let (mut entries, mut names) = (read(syntax, input).ok()?.entries, Vec::new());
        let is_free = |field: &Field| field.conditions.is_empty() && !field.mentioned;
        for field in fields.clone().filter(|it| !it.names_member() && (takes_all || is_free(it))) {
            let long = column(&entries, field).filter(|(values, _)| values.len() >= FEWEST);
            if let Some(values) = long.and_then(|(old, range)| (enemy.values)(old.len(), range)) {
                set_column(&mut entries, field, values);
                names.push(field.name.clone());
            }
        }
        names.first()?;
        Some((replay(syntax, &entries, Edit::default())?, names))
    })
}

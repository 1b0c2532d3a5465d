//! Makes an input from another. It changes what `read` has recorded, and `replay` mends the rest.

mod collisions;
mod column;
mod enemy;
mod quicksort;
mod values;

use std::collections::BTreeSet;

use fastrand::Rng;

use super::generate::size_for_value;
use super::read::{Entry, Reading, Rounds, read};
use super::replay::{Cut, Edit, replay};
use super::syntax::{Notation, Syntax};
use column::{column, is_count, set_column};
pub use enemy::{ENEMIES, Enemy, hostile};
pub use values::Constants;
use values::Picker;

/// An input, and the size at which the generator makes inputs like it.
pub struct Varied {
    pub input: Vec<u8>,
    pub size: u64,
}

/// Makes one change or a few. `None` if `input` is invalid, or the first change leads nowhere.
pub fn vary(syntax: &Syntax, input: &[u8], seed: u64, constants: &Constants) -> Option<Varied> {
    let (mut rng, mut varied) = (Rng::with_seed(seed).fork(), None::<Varied>);
    let mut entries = read(syntax, input).ok()?.entries;
    loop {
        let changed = change(syntax, &mut entries, constants, &mut rng)
            .and_then(|edit| replay(syntax, &entries, edit))
            .and_then(|text| read(syntax, &text).ok());
        let Some(Reading { entries: new, text }) = changed else { return varied };
        (varied, entries) = (Some(Varied { input: text, size: size(syntax, &new) }), new);
        if rng.bool() {
            return varied;
        }
    }
}

fn change(
    syntax: &Syntax,
    entries: &mut [Entry],
    constants: &Constants,
    rng: &mut Rng,
) -> Option<Edit> {
    let fields = BTreeSet::from_iter(entries.iter().filter_map(|entry| match entry {
        Entry::Values { field, .. } => Some(*field),
        _ => None,
    }));
    let data = fields.iter().map(|&id| &syntax.fields[id]).filter(|field| !is_count(field));
    let (field, others) = (rng.choice(Vec::from_iter(data)), numbers(syntax, entries, rng));
    let mut picker = Picker { constants, others, rng };
    let is_structural = |entry: &Entry| match entry {
        Entry::Values { field, .. } => {
            let field = &syntax.fields[*field];
            is_count(field) || field.length.as_ref().is_some_and(|length| length.is_open())
        }
        Entry::Rounds(_) => true,
        Entry::Kind(_) => false,
    };
    let structure = Vec::from_iter((0..entries.len()).filter(|&at| is_structural(&entries[at])));
    match picker.rng.choice(structure) {
        Some(at) if field.is_none() || picker.rng.u8(..3) == 0 => match &mut entries[at] {
            Entry::Rounds(rounds) => change_rounds(rounds, picker.rng)?,
            Entry::Values { field, values, range, .. } if is_count(&syntax.fields[*field]) => {
                let (total, new) = (values[0], picker.count(values[0], *range));
                if (0..total).contains(&new) {
                    let (total, new) = (total as usize, new as usize);
                    let start = picker.rng.usize(..=new);
                    let (gone, renumber) = (start..start + total - new, picker.rng.bool());
                    let cut = Some(Cut { entry: at, total, gone, renumber });
                    return Some(Edit { cut, ..Edit::default() });
                }
                values[0] = new;
            }
            Entry::Values { field, values, range, .. } => {
                picker.resize(&syntax.fields[*field], values, *range);
            }
            Entry::Kind(_) => return None,
        },
        _ => {
            let field = field?;
            let (mut values, range) = column(entries, field)?;
            picker.change(field, &mut values, range);
            set_column(entries, field, values);
        }
    }
    Some(Edit { grows: true, ..Edit::default() })
}

/// Swaps, copies, adds or removes a round, or moves the end of an edge.
fn change_rounds(rounds: &mut Rounds, rng: &mut Rng) -> Option<()> {
    let Rounds { starts, edges, vertices, is_open, .. } = rounds;
    let (one, other) = (rng.choice(0..starts.len() - 1)?, rng.usize(..starts.len() - 1));
    match rng.u8(..4) {
        0 if !edges.is_empty() => edges.swap(one, other),
        1 if !edges.is_empty() => edges[one].1 = rng.usize(..*vertices),
        _ if !edges.is_empty() => edges[one].0 = rng.usize(..*vertices),
        0 if *is_open => starts.insert(one, starts[other]),
        1 if *is_open => _ = starts.remove(one),
        2 => starts[one] = starts[other],
        _ => starts.swap(one, other),
    }
    Some(())
}

/// A sample of the input's numbers.
fn numbers(syntax: &Syntax, entries: &[Entry], rng: &mut Rng) -> Vec<i64> {
    let pick = |_| match rng.choice(entries)? {
        Entry::Values { field, values, .. } => match syntax.fields[*field].notation {
            Notation::Number { .. } => rng.choice(values).copied(),
            _ => Some(values.len() as i64),
        },
        _ => None,
    };
    (0..8).filter_map(pick).collect()
}

fn size(syntax: &Syntax, entries: &[Entry]) -> u64 {
    let of_entry = |entry: &Entry| match entry {
        Entry::Values { field, values, rows, range } => {
            let (field, width) = (&syntax.fields[*field], values.len() / rows.max(&1));
            let sizes = values.iter().map(|&value| size_for_value(field, *range, value));
            sizes.fold(width.max(*rows) as u64, u64::max)
        }
        Entry::Rounds(rounds) => (rounds.starts.len() - 1).max(rounds.vertices) as u64,
        Entry::Kind(_) => 1,
    };
    entries.iter().map(of_entry).fold(1, u64::max)
}

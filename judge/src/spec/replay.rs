//! Walks a valid input again with a change, and mends what depends on the change.
//!
//! An edit only lowers one count and says where. Whatever the walk then asks less of loses its
//! values there: arrays, rounds, rows, columns and vertices alike. Nothing here needs to know
//! which of them the count describes. A count that was raised works the other way round.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::expr::{Interval, Variable};
use super::graph::{Components, Edge};
use super::read::{Entry, Rounds};
use super::syntax::{Graph, Kind, Repeat, Syntax};
use super::walk::{Request, Size, Source, State, Walk};

#[derive(Clone, Default)]
pub struct Edit {
    /// New values for some entries.
    pub values: HashMap<usize, Vec<i64>>,
    pub cut: Option<Cut>,
    /// Whether what the walk asks more of is repeated, until there is enough.
    pub grows: bool,
}

#[derive(Clone)]
pub struct Cut {
    /// The entry that holds the count: a single value, or an array or repeat with an open count.
    pub entry: usize,
    pub total: usize,
    pub gone: Range<usize>,
    /// Whether indices follow the things that they point to, and edges are contracted.
    /// Otherwise indices are only kept in range, and edges go with their vertices.
    pub renumber: bool,
}

/// The edited input, if it is valid.
pub fn replay(syntax: &Syntax, entries: &[Entry], mut edit: Edit) -> Option<Vec<u8>> {
    // A graph that loses vertices loses edges too, but their number has been written by then.
    for may_correct in [true, false] {
        let source = Replay {
            entries,
            edit: &edit,
            next: 0,
            latest: vec![(0, 0); syntax.fields.len()],
            frames: Vec::new(),
            may_correct,
            correction: None,
            room: MOST_GROWTH,
        };
        let mut walk = Walk::new(syntax, source);
        if walk.run().is_ok() {
            return Some(walk.text);
        }
        let (entry, edges) = walk.source.correction?;
        edit.values.insert(entry, vec![edges]);
    }
    None
}

struct Frame {
    /// The entry at which each round that is kept starts.
    starts: Vec<usize>,
    end: usize,
    edges: Vec<Edge>,
}

struct Replay<'a> {
    entries: &'a [Entry],
    edit: &'a Edit,
    next: usize,
    /// For each field, its latest entry and the first value that it got there.
    latest: Vec<(usize, i64)>,
    frames: Vec<Frame>,
    may_correct: bool,
    correction: Option<(usize, i64)>,
    /// How many more values and rounds a growing input may take.
    room: usize,
}

const MOST_GROWTH: usize = 500_000;

/// The walk only learns that this edit leads nowhere.
const DEAD_END: String = String::new();

impl<'a> Replay<'a> {
    fn take(&mut self) -> (usize, &'a Entry) {
        self.next += 1;
        (self.next - 1, &self.entries[self.next - 1])
    }

    /// Spends the room for growth. Once something has grown, all that it repeats counts too.
    fn grow(&mut self, old: usize, new: usize) -> Result<(), String> {
        if self.edit.grows && (new > old || self.room < MOST_GROWTH) {
            self.room = self.room.checked_sub(new).ok_or(DEAD_END)?;
        }
        Ok(())
    }

    /// How many of `old` things stay, when `allowed` may.
    fn new_count(&self, entry: usize, old: usize, allowed: Interval) -> Result<usize, String> {
        match self.edit.cut.as_ref().filter(|cut| cut.entry == entry) {
            None => Ok(allowed.nearest(old as i128) as usize),
            Some(cut) => Some(cut.total - cut.gone.len())
                .filter(|&new| allowed.contains(new as i128))
                .ok_or(DEAD_END),
        }
    }

    /// Which of `old` things go so that `new` stay: those at the cut, or as near as can be.
    fn gone(&self, old: usize, new: usize) -> Range<usize> {
        let surplus = old.saturating_sub(new);
        let at = |cut: &Cut| cut.gone.start.saturating_mul((surplus / cut.gone.len()).max(1));
        let start = self.edit.cut.as_ref().map_or(old, at).min(old - surplus);
        start..start + surplus
    }

    /// A value whose upper bound fell by just the cut is taken for an index into what was cut.
    fn renumbered(&self, value: i64, old: Interval, new: Interval) -> i128 {
        let value = i128::from(value);
        match &self.edit.cut {
            Some(cut) if cut.renumber && old.high - new.high == cut.gone.len() as i128 => {
                let first_gone = old.high + 1 - (cut.total - cut.gone.start) as i128;
                value.min(first_gone).max(value - cut.gone.len() as i128)
            }
            _ => value,
        }
    }

    /// The rounds and edges that remain of a graph when only `vertices` of its vertices do.
    fn smaller_graph(&self, graph: &Graph, old: &Rounds, vertices: usize) -> Vec<(usize, Edge)> {
        let gone = self.gone(old.vertices, vertices);
        let contract = graph.connected || self.edit.cut.as_ref().is_some_and(|cut| cut.renumber);
        // A component's root is a vertex that stays, if it has one.
        let mut merged = Components::new(old.vertices);
        for &(u, v) in old.edges.iter().filter(|_| contract) {
            if gone.contains(&merged.root(v)) {
                merged.join(v, u);
            } else if gone.contains(&merged.root(u)) {
                merged.join(u, v);
            }
        }
        let mut label = |vertex| {
            let root = merged.root(vertex);
            (!gone.contains(&root))
                .then(|| if root < gone.start { root } else { root - gone.len() })
        };
        let mut seen = HashSet::new();
        let edges = old.starts.iter().zip(&old.edges).filter_map(|(&start, &(u, v))| {
            let edge = (label(u)?, label(v)?);
            let stays =
                (edge.0 != edge.1 || u == v) && (!graph.simple || seen.insert(graph.key(edge)));
            stays.then_some((start, edge))
        });
        edges.collect()
    }
}

impl Source for Replay<'_> {
    fn values(&mut self, request: Request, state: &mut State) -> Result<Vec<i64>, String> {
        let Request { field, rows, length, range, .. } = request;
        let (entry, Entry::Values { values: old, rows: old_rows, range: old_range, .. }) =
            self.take()
        else {
            return Err(DEAD_END);
        };
        let edited = self.edit.values.get(&entry);
        if field.names_member() {
            let wish = edited.unwrap_or(old);
            return state.collections.nearest(field, wish, &state.values).ok_or(DEAD_END);
        }
        if field.length.is_none() && self.edit.cut.as_ref().is_some_and(|cut| cut.entry == entry) {
            let count = self.new_count(entry, 0, range)? as i64;
            self.latest[field.id] = (entry, count);
            return Ok(vec![count]);
        }
        let old_width = old.len().checked_div(*old_rows).unwrap_or(length.low as usize);
        let width = self.new_count(entry, old_width, length)?;
        let (rows_gone, columns_gone) = (self.gone(*old_rows, rows), self.gone(old_width, width));

        let mut values = Vec::new();
        for (index, &value) in edited.unwrap_or(old).iter().enumerate() {
            if !rows_gone.contains(&(index / old_width))
                && !columns_gone.contains(&(index % old_width))
            {
                let stands_once = !field.once().is_empty() && !range.contains(value.into());
                let moved = match edited {
                    Some(_) => value.into(),
                    None => self.renumbered(value, *old_range, range),
                };
                values.push(if stands_once { value } else { range.nearest(moved) as i64 });
            }
        }
        self.grow(values.len(), rows * width)?;
        if self.edit.grows && (1..rows * width).contains(&values.len()) {
            let kept = values.chunks(old_width.min(width)).cycle().take(rows);
            values = kept.flat_map(|row| row.iter().cycle().take(width)).copied().collect();
        }
        values.resize(rows * width, range.nearest(0) as i64);
        field.arrange(&mut values, range, |index| index as u64);
        self.latest[field.id] = (entry, values.first().copied().unwrap_or(0));
        Ok(values)
    }

    fn kind(&mut self, _: &[Kind], _: &mut State) -> Result<usize, String> {
        if let (_, Entry::Kind(kind)) = self.take() { Ok(*kind) } else { Err(DEAD_END) }
    }

    fn enter(&mut self, repeat: &Repeat, size: Size, _: &mut State) -> Result<(), String> {
        let (count, vertices) = size;
        let (entry, Entry::Rounds(old)) = self.take() else { return Err(DEAD_END) };
        let (&end, starts) = old.starts.split_last().ok_or(DEAD_END)?;
        let (mut starts, mut edges) = (starts.to_vec(), Vec::new());
        if let Some(graph) = &repeat.graph {
            (starts, edges) = self.smaller_graph(graph, old, vertices).into_iter().unzip();
            let change = edges.len() as i64 - count.low as i64;
            if let [Variable::Value(field)] = repeat.count.low.variables()[..]
                && self.may_correct
                && vertices < old.vertices
                && change != 0
            {
                let (entry, value) = self.latest[field];
                self.correction = Some((entry, value.saturating_add(change)));
                return Err(DEAD_END);
            }
        }
        let rounds = self.new_count(entry, starts.len(), count)?;
        self.grow(starts.len(), rounds)?;
        if rounds > starts.len() {
            if !self.edit.grows || starts.is_empty() {
                return Err(DEAD_END);
            }
            starts = starts.iter().copied().cycle().take(rounds).collect();
            if repeat.graph.is_some() {
                // New vertices form a path. Further edges join the ends of two old ones.
                let path = (old.vertices..vertices).map(|vertex| (vertex - 1, vertex));
                let ends = edges.iter().cycle();
                let mixed = ends.clone().zip(ends.skip(1)).map(|(one, other)| (one.0, other.1));
                edges = edges.iter().copied().chain(path).chain(mixed).take(rounds).collect();
            }
        }
        let gone = self.gone(starts.len(), rounds);
        if repeat.graph.is_some() {
            edges.drain(gone.clone());
        }
        starts.drain(gone);
        self.frames.push(Frame { starts, end, edges });
        Ok(())
    }

    fn next_round(&mut self, _: &Repeat, done: usize) -> bool {
        let frame = self.frames.last().expect("a round is in a repeat");
        self.next = frame.starts.get(done).copied().unwrap_or(frame.end);
        self.frames.pop_if(|frame| done == frame.starts.len()).is_none()
    }

    fn edge(&mut self, graph: &Graph, index: usize) -> Result<[i64; 2], String> {
        let (u, v) = self.frames.last().expect("an edge is in a repeat").edges[index];
        if graph.parents && v != index + 1 {
            return Err(DEAD_END);
        }
        Ok(graph.written((u, v)))
    }
}

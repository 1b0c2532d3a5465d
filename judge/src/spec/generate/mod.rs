//! Makes inputs.
//!
//! Each field is dealt one shape for the whole input. A value that later steps depend on is chosen
//! only where the forecast sees no obstacle; what the forecast misses costs another attempt.

mod choose;
mod density;
mod series;
mod shape;
mod skeleton;

use super::expr::{Interval, Variable};
use super::forecast::{Forecast, capacity};
use super::read;
use super::syntax::{Error, Graph, Kind, Repeat, Role, Syntax};
use super::walk::{MAX_VALUES, Request, Size, Source, State, Walk};
use choose::{Frame, Generator};
pub use choose::{LARGEST, size_for_value};
pub use density::Style;
pub use shape::{Position, Shape};
use skeleton::Skeleton;

const ATTEMPTS: u64 = 40;
const TRIES_PER_ROUND: usize = 40;

pub struct Generated {
    pub input: Vec<u8>,
    /// The shapes that went into it, such as `a descending`.
    pub shapes: Vec<String>,
}

/// For a message.
pub fn known_shapes() -> String {
    let list = |mut names: Vec<&str>| {
        names.dedup();
        names.join(", ")
    };
    format!(
        "a tree or a graph can be: {}; the name of a value that is no count can be followed by: {}",
        list(Skeleton::ALL.iter().map(|it| it.name()).collect()),
        list(Shape::SERIES.iter().map(|it| it.name()).collect())
    )
}

pub fn generate(
    syntax: &Syntax,
    seed: u64,
    mut size: u64,
    style: Style,
    wanted: &[String],
) -> Result<Generated, Error> {
    let (mut attempt, mut work, mut cap) = (0, 0, u64::MAX);
    loop {
        let mut generator = Generator::new(syntax, seed, size, cap, attempt, style);
        generator.wanted = wanted;
        let mut walk = Walk::new(syntax, generator);
        let mut outcome = walk.run();
        if syntax.has_open_counts {
            // A round can look like the line that ends its repeat.
            outcome = outcome.and_then(|()| read::check(syntax, &walk.text));
        }
        let Err(violation) = outcome else {
            return Ok(Generated { input: walk.text, shapes: walk.source.names });
        };
        let Error { place, message } = violation.error;
        (attempt, work) = (attempt + 1, work + walk.work.min(MAX_VALUES + 1));
        if walk.is_too_large() {
            return Err(place.error(format!(
                "{message}; bound the total with `sum`, or give a smaller --size"
            )));
        } else if attempt == ATTEMPTS || work > MAX_VALUES {
            return Err(place.error(format!(
                "found no input that meets this in {attempt} attempts; in the last, {message}"
            )));
        } else if attempt % 2 == 0 {
            // Lower counts are easier to meet. If even the lowest fail, try small ones at random.
            (size, cap) = match walk.source.largest_count {
                0 | 1 => (8, u64::MAX),
                count if attempt <= 8 || count < 10 => (size, count - count.div_ceil(4)),
                count => (size, count / 4),
            };
        }
    }
}

impl Source for Generator<'_> {
    fn values(&mut self, request: Request, state: &mut State) -> Result<Vec<i64>, String> {
        let Request { field, rows, length, range, .. } = request;
        if field.names_member() {
            return self.member(request, state).ok_or_else(|| "nothing has been added".into());
        }
        let impossible = |reason| format!("{} is impossible: {reason}", field.name);
        let rows = Interval::point(rows as i128);
        capacity(field, rows, length, range).map_err(impossible)?;
        if field.length.is_none() {
            return Ok(vec![self.choose(request, range, state) as i64]);
        }
        let length = if length.is_point() {
            length.low
        } else {
            self.choose(request, length.at_most(MAX_VALUES as i128), state)
        };
        let len =
            capacity(field, rows, Interval::point(length), range).map_err(impossible)?.low as usize;
        state.values.set(Variable::Length(field.id), Interval::point(length));
        Ok(if len == 0 { Vec::new() } else { self.series(request, len, state) })
    }

    /// The kinds are mixed evenly, or one dominates, or they come in phases.
    fn kind(&mut self, kinds: &[Kind], state: &mut State) -> Result<usize, String> {
        let wish = match self.frames.last().map(|frame| frame.position).filter(|_| !self.retrying) {
            Some(Position { salt, .. })
                if salt % 4 == 0 && self.style == Style::Shaped && self.rng.u8(..10) > 0 =>
            {
                salt as usize / 4
            }
            Some(Position { salt, index, len }) if salt % 4 == 1 => {
                salt as usize / 4 + index * kinds.len() / len
            }
            _ => self.rng.usize(..kinds.len()),
        };
        let wish = self.overdue_kind(kinds, state).unwrap_or(wish);
        let mut in_turn = (0..kinds.len()).map(|offset| (wish + offset) % kinds.len());
        let possible = in_turn.find(|&kind| {
            let totals = self.committed(state);
            Forecast::new(self.syntax, &mut state.values, totals).block(&kinds[kind].1).is_ok()
        });
        Ok(possible.unwrap_or(0))
    }

    fn enter(&mut self, repeat: &Repeat, size: Size, state: &mut State) -> Result<(), String> {
        let (mut count, vertices) =
            (size.0.at_least(repeat.fewest_rounds().min(size.0.high)), size.1);
        let key = self.syntax.fields.len() + repeat.body.steps[0].0.line;
        let totals = self.committed(state);
        let least =
            Forecast::new(self.syntax, &mut state.values, totals.clone()).round(repeat, count);
        let mut reserve = least.unwrap_or_else(|_| vec![0; totals.len()]);
        let room = |sum: usize| {
            self.syntax.sums[sum].limit.evaluate(&state.values).low.saturating_sub(totals[sum])
        };
        let shared: Vec<_> =
            (0..totals.len()).filter(|&sum| reserve[sum] > 0).map(|sum| (sum, room(sum))).collect();
        for &(sum, room) in &shared {
            count = count.at_most((room / reserve[sum]).max(count.low));
        }
        let role = if shared.is_empty() { Role::Count } else { Role::TestCount };
        let len = self.count(key, role, count.at_most(MAX_VALUES as i128)) as usize;
        // The rounds share a sum evenly, or the first ones take all that they can.
        if self.rng.bool() {
            for (sum, room) in shared {
                reserve[sum] = reserve[sum].max(room / len.max(1) as i128);
            }
        }
        let mut edges = Vec::new();
        if let Some(graph) = &repeat.graph {
            let [n, m] = [vertices, len].map(|count| Interval::point(count as i128));
            graph.capacity(n, m).map_err(|reason| format!("the graph is impossible: {reason}"))?;
            let wanted =
                Skeleton::ALL.iter().find(|it| self.wanted.iter().any(|name| name == it.name()));
            let skeleton = wanted.copied().unwrap_or_else(|| self.deal(key, Skeleton::ALL));
            self.name(skeleton.name().to_owned());
            edges = skeleton.edges(graph, vertices, len, &mut self.rng);
        }
        let outer = self.frames.last().map_or(self.size, |frame| frame.size);
        let size =
            if outer == LARGEST { outer } else { (outer / len.max(1) as u64).max(outer.min(4)) };
        let position = Position { index: 0, len, salt: self.rng.u64(..) };
        self.frames.push(Frame { position, size, reserve, edges });
        Ok(())
    }

    fn next_round(&mut self, _: &Repeat, done: usize) -> bool {
        self.retrying = false;
        let frame = self.frames.last_mut().expect("a round is in a repeat");
        frame.position.index = done;
        self.frames.pop_if(|frame| done == frame.position.len).is_none()
    }

    fn edge(&mut self, graph: &Graph, index: usize) -> Result<[i64; 2], String> {
        let (u, v) = self.frames.last().expect("an edge is in a repeat").edges[index];
        Ok(graph.written((u, v)))
    }

    fn retry(&mut self, failures: usize) -> bool {
        self.retrying = true;
        failures < TRIES_PER_ROUND
    }
}

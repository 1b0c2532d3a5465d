//! Chooses shapes, counts and single values.

use fastrand::Rng;

use super::density::{Style, Use};
use super::shape::{Position, Shape, near_zero};
use crate::spec::expr::Interval;
use crate::spec::forecast::{Forecast, search};
use crate::spec::graph::Edge;
use crate::spec::syntax::{Field, Kind, Role, Rule, Step, Syntax};
use crate::spec::walk::{Request, State};

/// The size at which every count is as high as the spec allows.
pub const LARGEST: u64 = u64::MAX;

/// From this size on, values use their whole range.
const FREE_VALUES: u64 = 14;

fn reach_of_values(size: u64) -> i128 {
    (1 << (size * size / 3)) + i128::from(size)
}

/// The smallest size at which the field can get this value.
pub fn size_for_value(field: &Field, range: Interval, value: i64) -> u64 {
    let distance = (i128::from(value) - range.nearest(0)).abs() / 10_i128.pow(field.decimals());
    (1..FREE_VALUES).find(|&size| distance <= reach_of_values(size)).unwrap_or(FREE_VALUES)
}

/// A repeat that is under way.
pub struct Frame {
    pub position: Position,
    /// The size that is left for each round.
    pub size: u64,
    /// What to keep of each sum for every round still to come.
    pub reserve: Vec<i128>,
    pub edges: Vec<Edge>,
}

pub struct Generator<'a> {
    pub syntax: &'a Syntax,
    pub style: Style,
    /// Decides the shapes, where `rng` decides the values.
    deck: u64,
    pub rng: Rng,
    pub size: u64,
    /// No count is higher than this unless it must be.
    pub cap: u64,
    /// After a dead end, values are drawn evenly from their whole range.
    plain: bool,
    pub retrying: bool,
    pub frames: Vec<Frame>,
    shapes: Vec<Option<Shape>>,
    /// The names of shapes that are to be used instead of those that are dealt.
    pub wanted: &'a [String],
    pub names: Vec<String>,
    pub largest_count: u64,
    /// The letters of the latest string.
    pub last_string: Vec<u8>,
}

impl<'a> Generator<'a> {
    pub fn new(
        syntax: &'a Syntax,
        seed: u64,
        size: u64,
        cap: u64,
        attempt: u64,
        style: Style,
    ) -> Self {
        let deck = seed.wrapping_add(attempt << 32);
        Self {
            syntax,
            style,
            deck,
            rng: Rng::with_seed(deck).fork(),
            size,
            cap,
            plain: attempt > 0 && attempt % 3 != 1,
            retrying: false,
            frames: Vec::new(),
            shapes: vec![None; syntax.fields.len()],
            wanted: &[],
            names: Vec::new(),
            largest_count: 0,
            last_string: Vec::new(),
        }
    }

    /// Picks a card for `key`, so that a run of consecutive seeds goes through all the cards.
    pub fn deal<T: Copy>(&self, key: usize, cards: &[T]) -> T {
        let (pass, position) = (self.deck / cards.len() as u64, self.deck % cards.len() as u64);
        let mut cards = cards.to_vec();
        Rng::with_seed(pass ^ ((key as u64) << 48)).fork().shuffle(&mut cards);
        cards[position as usize]
    }

    pub fn name(&mut self, shape: String) {
        if !self.names.contains(&shape) {
            self.names.push(shape);
        }
    }

    pub fn shape(&mut self, field: &Field, cards: &[Shape]) -> Shape {
        let wanted = self.wanted_shape(field);
        if self.plain && wanted.is_none() || self.retrying || self.style == Style::Dense {
            return Shape::Random;
        }
        let shape = wanted.or(self.shapes[field.id]).unwrap_or_else(|| self.deal(field.id, cards));
        if self.shapes[field.id].replace(shape).is_none() {
            self.name(format!("{} {}", field.name, shape.name()));
        }
        shape
    }

    pub fn wanted_shape(&self, field: &Field) -> Option<Shape> {
        let names =
            self.wanted.iter().filter_map(|it| it.strip_prefix(&field.name)?.strip_prefix(' '));
        names.flat_map(|name| Shape::SERIES.iter().find(|it| it.name() == name)).next().copied()
    }

    /// The values that suit the size. They grow much faster than counts, and are free from size 14:
    /// a reference that is slow in the values gives up before one that is slow in the counts.
    pub fn window(&self, field: &Field, range: Interval, count: usize) -> Interval {
        let reach = match self.size {
            _ if self.plain || self.retrying => return range,
            // Values tie about as often as indices do.
            ..1000 if self.style == Style::Dense && self.deck.is_multiple_of(2) => self.size.into(),
            _ if self.style == Style::Dense => return range,
            // In one input of five, all fields share a few values, so that they meet each other.
            ..1000 if self.deck.is_multiple_of(5) => 1 + i128::from(self.deck / 5 % 3),
            ..FREE_VALUES => reach_of_values(self.size),
            _ => return range,
        };
        let reach = if field.distinct { reach.max(2 * count as i128) } else { reach };
        near_zero(range, reach * 10_i128.pow(field.decimals()))
    }

    /// The sums' totals, with what the remaining rounds will need.
    pub fn committed(&self, state: &State) -> Vec<i128> {
        let mut totals = state.totals.clone();
        for frame in &self.frames {
            let remaining = (frame.position.len - 1 - frame.position.index) as i128;
            for (total, reserve) in totals.iter_mut().zip(&frame.reserve) {
                *total = total.saturating_add(reserve.saturating_mul(remaining));
            }
        }
        totals
    }

    /// Chooses a field's single value or its length. If none will do, the walk says why.
    pub fn choose(&mut self, request: Request, range: Interval, state: &mut State) -> i128 {
        let (field, syntax, totals) = (request.field, self.syntax, self.committed(state));
        let free = field.length.is_none() && !field.mentioned;
        let mut allows = |choice| {
            free || Forecast::new(syntax, &mut state.values, totals.clone())
                .assuming(choice, request.steps)
                .is_ok()
        };
        let Some(low) = search(range, true, &mut allows) else { return range.low };
        let range =
            Interval::new(low, search(range.at_least(low), false, &mut allows).unwrap_or(low));
        let wish = if field.length.is_some() || field.role > Role::Value {
            self.count(field.id, field.role, range)
        } else {
            self.single(field, range)
        };
        search(range.at_least(wish), true, &mut allows).unwrap_or(low)
    }

    pub fn count(&mut self, key: usize, role: Role, range: Interval) -> i128 {
        let size = i128::from(self.frames.last().map_or(self.size, |frame| frame.size));
        let range = range.at_most(range.low.max(self.cap.into()));
        let Interval { low, high } = range.at_most(size.max(range.low + size / 2));
        let root = low + (high - low).isqrt();
        let count = match role {
            _ if self.retrying => self.rng.i128(low..=high),
            _ if self.style == Style::Dense => match Use::of(self.syntax, key, role) {
                Use::Tests => low,
                _ if self.size == LARGEST => high,
                Use::Things => low.max(high.min(size / self.deal(key, &[1, 2, 3, 4, 6]))),
                Use::Other => high,
            },
            Role::TestCount if self.size == LARGEST => {
                self.deal(key, &[low, low, low, low, low, root, high])
            }
            Role::SharedCount if self.size == LARGEST => {
                self.deal(key, &[high, high, high, root, low + (high - low) / 2])
            }
            _ if self.size == LARGEST => high,
            _ => match self.rng.u8(..8) {
                0 => low,
                1..4 if role == Role::TestCount => low,
                1 => self.rng.i128(low..=root),
                2..5 => self.rng.i128(low..=high),
                _ => high,
            },
        };
        self.largest_count = self.largest_count.max(count.max(0) as u64);
        count
    }

    /// A kind of line that the repeat requires, once its rounds are running out.
    pub fn overdue_kind(&self, kinds: &[Kind], state: &State) -> Option<usize> {
        let Position { index, len, .. } = self.frames.last()?.position;
        let is_unmet = |step: &Step| matches!(*step, Step::Rule(Rule::Meets(it)) if !state.met[it]);
        let mut wanted =
            (0..kinds.len()).filter(|&kind| kinds[kind].1.steps.iter().any(|it| is_unmet(&it.1)));
        (len - index <= wanted.clone().count()).then(|| wanted.next())?
    }

    /// The member that is nearest to a value of the field's shape.
    pub fn member(&mut self, request: Request, state: &State) -> Option<Vec<i64>> {
        let Request { field, range, .. } = request;
        let span = state.collections.span(field, &state.values)?;
        let mut wish = vec![self.single(field, span) as i64];
        if field.length.is_some() {
            wish.extend([(); 4].map(|()| self.rng.i128(range.low..=range.high) as i64));
        }
        state.collections.nearest(field, &wish, &state.values)
    }

    fn single(&mut self, field: &Field, range: Interval) -> i128 {
        let (cards, mut position) = match self.frames.last() {
            Some(frame) if frame.position.len > 1 => (Shape::SERIES, frame.position),
            _ => {
                let cards = if self.size == LARGEST { Shape::LARGE_SINGLE } else { Shape::SINGLE };
                (cards, Position { index: 0, len: 1, salt: self.rng.u64(..) })
            }
        };
        position.salt = position.salt.rotate_left(field.id as u32);
        let shape = self.shape(field, cards);
        self.draw(field, shape, self.window(field, range, 1), position)
    }

    /// Half of all series of reals hold whole numbers, which tie and line up far more often.
    pub fn draw(
        &mut self,
        field: &Field,
        shape: Shape,
        range: Interval,
        position: Position,
    ) -> i128 {
        if field.decimals() > 0 && position.salt >> 63 == 1 && !self.retrying {
            let unit = 10_i128.pow(field.decimals());
            let whole = Interval::new(range.low.div_euclid(unit), range.high.div_euclid(unit));
            return range.nearest(unit * shape.draw(whole, position, &mut self.rng));
        }
        shape.draw(range, position, &mut self.rng)
    }
}

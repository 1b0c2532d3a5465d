//! What the parser knows so far, and which field a name means.

use std::collections::VecDeque;

use crate::spec::expr::Variable;
use crate::spec::lex::Line;
use crate::spec::syntax::{Collection, Field, Place, Requirement, Result, Role, Sum};

const MAX_FIELDS: usize = 200;

#[derive(Default)]
pub struct Parser<'a> {
    pub lines: VecDeque<Line<'a>>,
    /// Conditions from outside the spec, each with the reason why no field has taken it yet.
    pub bounds: Vec<(Line<'a>, Option<String>)>,
    pub fields: Vec<Field>,
    /// For each field, the `path` at which it was defined.
    pub homes: Vec<Vec<usize>>,
    /// The fields that only count rounds, as `i` does in `repeat n as i`.
    pub counters: Vec<usize>,
    pub sums: Vec<Sum>,
    pub collections: Vec<Collection>,
    pub requirements: Vec<Requirement>,
    /// The requirements whose repeat is still being parsed.
    pub unmet: Vec<usize>,
    pub filters: Vec<String>,
    pub has_open_counts: bool,
    /// The blocks that are open below the root, each known by the line that opens it.
    pub path: Vec<usize>,
    /// The sums that no block has claimed yet, each with the depth of the block that will.
    pub unclaimed: Vec<(usize, usize)>,
    /// The depth of each repeat that is being parsed.
    pub repeats: Vec<usize>,
}

/// The names that a formula may use.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Single values that came earlier, in this block or around it.
    Earlier,
    /// Those, and the elements of the field that a `where` belongs to.
    Elements(usize),
    /// Those, and all that the current block holds at any depth: what a `sum` can add up.
    Inner,
}

impl Parser<'_> {
    pub fn define(&mut self, place: Place, field: Field) -> Result<usize> {
        let id = self.fields.len();
        place.ensure(id < MAX_FIELDS, format!("a spec holds at most {MAX_FIELDS} fields"))?;
        let is_new = !self.named(&field.name).any(|other| self.is_visible(other));
        place.ensure(is_new, format!("`{}` is already defined", field.name))?;
        self.fields.push(Field { id, ..field });
        self.homes.push(self.path.clone());
        Ok(id)
    }

    pub fn resolve(&mut self, line: &mut Line, reach: Reach) -> Result<usize> {
        let place = line.place();
        let name = line.name().map_err(|_| line.expected("a number or a name"))?;
        let is_inner = |id: usize| reach == Reach::Inner && self.homes[id].starts_with(&self.path);
        let in_reach = self.named(name).filter(|&id| self.is_visible(id) || is_inner(id));
        Err(place.error(match Vec::from_iter(in_reach)[..] {
            [id] => {
                self.fields[id].mentioned = true;
                return Ok(id);
            }
            [] if self.named(name).count() > 0 => {
                format!("`{name}` belongs to a block that has ended")
            }
            [] => format!("`{name}` is not defined before this point"),
            _ => format!("several fields are called `{name}`; give them different names"),
        }))
    }

    /// Marks fields as counts, and with them whatever bounds them.
    pub fn promote(&mut self, variables: &[Variable], role: Role) {
        for variable in variables {
            let field = &mut self.fields[variable.field()];
            if field.role < role {
                field.role = role;
                let bounds = field.length.is_none().then(|| field.range.variables());
                self.promote(&bounds.unwrap_or_default(), Role::Count);
            }
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.fields.iter().filter(move |field| field.name == name).map(|field| field.id)
    }

    fn is_visible(&self, id: usize) -> bool {
        self.path.starts_with(&self.homes[id])
    }
}

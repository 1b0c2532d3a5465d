//! What each count is for, so that a dense input can have many queries on few things.

use crate::spec::expr::Variable;
use crate::spec::syntax::{Block, Role, Step, Syntax};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Each field is dealt a shape.
    Shaped,
    /// Structure builds up, as components do under random unions, which few shapes allow.
    Dense,
}

pub enum Use {
    /// It counts rounds that have counts of their own.
    Tests,
    /// It counts what values or edges name.
    Things,
    Other,
}

impl Use {
    /// `key` is a field, or lies beyond them for a repeat with an open count.
    pub fn of(syntax: &Syntax, key: usize, role: Role) -> Self {
        let count = Variable::Value(key);
        let has_counts = |block: &Block| {
            let is_count = |id: usize| syntax.fields[id].role > Role::Value;
            block.steps.iter().any(|(_, step)| matches!(*step, Step::Field(id) if is_count(id)))
        };
        let opens_with_tests = syntax.root.steps.iter().take(3).any(|(_, step)| {
            matches!(step, Step::Repeat(repeat) if has_counts(&repeat.body)
                && (repeat.count.is_open() && key >= syntax.fields.len()
                    || repeat.count.variables().contains(&count)))
        });
        let bounds_values = (syntax.fields.iter())
            .any(|field| field.role == Role::Value && field.range.variables().contains(&count));
        if role == Role::TestCount || opens_with_tests {
            Self::Tests
        } else if bounds_values || counts_vertices(&syntax.root, count) {
            Self::Things
        } else {
            Self::Other
        }
    }
}

fn counts_vertices(block: &Block, count: Variable) -> bool {
    block.steps.iter().any(|(_, step)| match step {
        Step::Repeat(repeat) => match &repeat.graph {
            Some(graph) => graph.vertices.variables().contains(&count),
            None => counts_vertices(&repeat.body, count),
        },
        _ => false,
    })
}

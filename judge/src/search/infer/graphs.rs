//! Recognises the edges of a tree or a graph.

use std::collections::BTreeSet;

use super::evidence::FieldEvidence;
use super::formula::Formula::{self, Number, Value};
use super::layout::count;
use super::numbers::values;
use super::statement::Property;
use crate::spec::Components;

/// What the samples' edges have in common.
struct Edges {
    is_simple: bool,
    is_simple_if_directed: bool,
    is_connected: bool,
    is_sorted: bool,
}

/// `tree(n)` or `graph(n, m)` with its properties, if `rounds` lines start with the fields `u`
/// and `v` of an edge. Also whether that is a guess.
pub fn describe([u, v]: [FieldEvidence<'_>; 2], rounds: &Formula) -> Option<(String, bool)> {
    let all = u.all;
    let is_end = |end: &FieldEvidence<'_>| {
        !end.is_array() && all.is_integer(end.id) && !end.is_count(end.id)
    };
    [u, v].iter().all(is_end).then_some(())?;
    let is_said = |property| all.statement.properties.contains(&property);
    let stated = u.stated();
    let starts_at_zero = stated.lows.contains(&Number(0.0))
        || [u, v].iter().any(|end| !end.always(&Value(end.id), '≥', &Number(1.0)));
    let first = f64::from(!starts_at_zero);
    let numbers_vertices = |n: &Formula| {
        let is_vertex = |end: &FieldEvidence<'_>| {
            end.always(&Value(end.id), '≥', &Number(first))
                && end.always(&Value(end.id), '≤', &n.clone().plus(first - 1.0))
        };
        let is_bound = |end: &FieldEvidence<'_>| {
            let highs = end.stated().highs;
            highs.is_empty()
                || highs
                    .iter()
                    .any(|high| [1.0, 2.0].iter().any(|gap| *high == n.clone().plus(first - gap)))
        };
        [u, v].iter().all(|end| is_vertex(end) && is_bound(end))
    };
    let sizes = u.earlier_integers().map(Value).filter(|n| n != rounds);
    let n = sizes.filter(numbers_vertices).last()?;
    let edges = edges([u, v], &n, first)?;

    let is_tree = *rounds == n.clone().plus(-1.0) && edges.is_connected;
    let has_statement = !all.statement.sentences.is_empty() || !stated.highs.is_empty();
    let is_graph = match has_statement {
        true => {
            is_said(Property::Graph)
                && all.layout.fields[u.id]
                    .name
                    .as_ref()
                    .is_none_or(|it| !it.base.eq_ignore_ascii_case("l"))
        }
        false => edges.is_simple_if_directed && u.seen().len() > 2,
    };
    let claims = |property, holds: bool| holds && (!has_statement || is_said(property));
    let is_directed =
        is_said(Property::Directed) || !edges.is_simple && edges.is_simple_if_directed;
    let v_stated = v.stated();
    let is_sorted = edges.is_sorted
        && (v_stated.lows.iter().any(|low| low.uses(u.id))
            || is_said(Property::Acyclic) && is_directed);
    let has_no_loops = is_sorted || !v_stated.conditions.is_empty();
    let is_simple = edges.is_simple_if_directed && (has_no_loops || claims(Property::Simple, true));
    let is_connected = claims(Property::Connected, edges.is_connected);
    if !is_tree && (!is_graph || has_no_loops && !is_simple) {
        return None;
    }
    for (property, holds) in [
        (Property::Tree, is_tree),
        (Property::Simple, is_simple),
        (Property::Connected, is_connected),
    ] {
        let claims = all.statement.sentences.iter().flat_map(|sentence| &sentence.properties);
        claims.filter(|(said, _)| holds && *said == property).for_each(|(_, used)| used.set(true));
    }
    let words = [
        (" simple", is_simple && !is_tree),
        (" connected", is_connected && !is_tree),
        (" directed", is_directed && !is_tree),
        (" sorted", is_sorted),
        (" from 0", starts_at_zero),
    ];
    let words = String::from_iter(words.iter().filter(|(_, holds)| *holds).map(|(word, _)| *word));
    let [n, m] = [&n, rounds].map(|count| count.text(all.names));
    Some(match is_tree {
        true => (format!("tree({n}){words}"), !is_said(Property::Tree)),
        false => (format!("graph({n}, {m}){words}"), !has_statement),
    })
}

fn edges([u, v]: [FieldEvidence<'_>; 2], n: &Formula, first: f64) -> Option<Edges> {
    let mut all =
        Edges { is_simple: true, is_simple_if_directed: true, is_connected: true, is_sorted: true };
    let lines = Vec::from_iter(u.seen().iter().zip(v.seen()));
    for graph in lines.chunk_by(|a, b| a.0.series == b.0.series) {
        let vertices = count(n, &graph[0].0.known).filter(|&vertices| vertices <= 1_000_000)?;
        let ends = graph.iter().map(|&(u, v)| [u, v].map(|end| (values(end)[0] - first) as usize));
        let (ends, mut components) = (Vec::from_iter(ends), Components::new(vertices));
        let is_simple = |key: fn(&[usize; 2]) -> [usize; 2]| {
            BTreeSet::from_iter(ends.iter().filter(|[u, v]| u != v).map(key)).len() == ends.len()
        };
        all.is_simple &= is_simple(|&[u, v]| [u.min(v), u.max(v)]);
        all.is_simple_if_directed &= is_simple(|ends| *ends);
        all.is_connected &=
            ends.iter().filter(|[u, v]| components.join(*u, *v)).count() + 1 == vertices;
        all.is_sorted &= ends.iter().all(|[u, v]| u < v);
    }
    Some(all)
}

/// `tree(n) parents`, if an array of `n-1` values gives each later vertex an earlier parent.
pub fn parents(field: FieldEvidence<'_>, length: &Formula) -> Option<(String, bool)> {
    let n = field.earlier_integers().map(Value).find(|n| n.clone().plus(-1.0) == *length)?;
    let is_said = field.all.statement.properties.contains(&Property::Tree);
    let fits = |first: f64| {
        let is_earlier =
            |(parent, index): (f64, u32)| (first..=first + f64::from(index)).contains(&parent);
        field.seen().iter().all(|seen| values(seen).into_iter().zip(0..).all(is_earlier))
    };
    let from = [(1.0, ""), (0.0, " from 0")].into_iter().find(|(first, _)| fits(*first))?.1;
    (field.all.is_integer(field.id) && (is_said || field.tokens().count() > 4))
        .then(|| (format!("tree({}) parents{from}", n.text(field.all.names)), !is_said))
}

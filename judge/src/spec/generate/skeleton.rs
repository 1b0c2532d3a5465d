//! The shapes of a graph that break programs.

use std::collections::HashSet;

use fastrand::Rng;

use crate::spec::graph::Edge;
use crate::spec::syntax::Graph;
use Skeleton::*;

/// The tree that a graph is built around.
#[derive(Clone, Copy, PartialEq)]
pub enum Skeleton {
    Random,
    Path,
    Star,
    Deep,
    Binary,
    Caterpillar,
    Broom,
}

impl Skeleton {
    pub const ALL: &[Self] = &[Random, Random, Path, Path, Star, Deep, Binary, Caterpillar, Broom];

    pub fn name(self) -> &'static str {
        match self {
            Random => "random edges",
            Path => "a path",
            Star => "a star",
            Deep => "a deep tree",
            Binary => "a binary tree",
            Caterpillar => "a caterpillar",
            Broom => "a broom",
        }
    }

    /// A vertex before `vertex`.
    fn parent(self, vertex: usize, vertices: usize, rng: &mut Rng) -> usize {
        match self {
            Random => rng.usize(..vertex),
            Path => vertex - 1,
            Star => 0,
            Deep => rng.usize(vertex.saturating_sub(3)..vertex),
            Binary => (vertex - 1) / 2,
            Caterpillar => (vertex - 1) / 2 * 2,
            Broom => (vertex - 1).min(vertices / 2),
        }
    }

    /// `count` edges that form such a `graph`, which must be possible.
    pub fn edges(self, graph: &Graph, vertices: usize, count: usize, rng: &mut Rng) -> Vec<Edge> {
        let mut edges: Vec<Edge> =
            (1..vertices).map(|vertex| (self.parent(vertex, vertices, rng), vertex)).collect();
        if graph.parents || count == 0 {
            edges.truncate(count);
            return edges;
        }
        // Edges stay on one side of this vertex as long as there is room.
        let mut border = 0;
        if !graph.connected {
            if !graph.is_forest() && rng.u8(..3) == 0 {
                border = rng.usize(..vertices);
                edges.retain(|&(u, v)| (u < border) == (v < border));
            }
            if !graph.is_forest() && self == Random {
                edges.clear();
            } else if rng.bool() {
                rng.shuffle(&mut edges);
            }
            edges.truncate(count);
        }
        if graph.directed && !graph.acyclic && !graph.sorted && rng.u8(..3) == 0 {
            flip(&mut edges, rng);
        }
        self.fill(&mut edges, graph, vertices, count, border, rng);
        if rng.u8(..3) > 0 {
            scramble(&mut edges, graph, vertices, rng);
        }
        edges
    }

    /// Adds edges until there are `count`.
    fn fill(
        self,
        edges: &mut Vec<Edge>,
        graph: &Graph,
        vertices: usize,
        count: usize,
        border: usize,
        rng: &mut Rng,
    ) {
        if edges.len() == count {
            return;
        }
        let mut seen: HashSet<Edge> =
            edges.iter().filter(|_| graph.simple).map(|&edge| graph.key(edge)).collect();
        let forwards_only = graph.acyclic || graph.sorted || !graph.directed;
        if graph.simple && 2 * count as i128 > graph.most_edges(vertices as i128) {
            // So dense that guessing free pairs would be slow.
            let pairs = (0..vertices).flat_map(|u| (0..vertices).map(move |v| (u, v)));
            let mut free: Vec<Edge> = pairs
                .filter(|&(u, v)| (u < v || u > v && !forwards_only) && !seen.contains(&(u, v)))
                .collect();
            rng.shuffle(&mut free);
            free.sort_by_key(|&(u, v)| (u < border) != (v < border));
            edges.extend(&free[..count - edges.len()]);
        }
        let mut misses = 0;
        while edges.len() < count {
            let u = rng.usize(..vertices);
            let (u, v) = match self {
                _ if misses > 8 => (u, rng.usize(..vertices)),
                _ if !graph.simple && !edges.is_empty() && rng.u8(..8) == 0 => {
                    edges[rng.usize(..edges.len())]
                }
                // Short edges keep a long graph long.
                Path | Deep => (u, rng.usize(u.saturating_sub(3)..vertices.min(u + 4))),
                _ if u < border => (u, rng.usize(..border)),
                _ => (u, rng.usize(border..vertices)),
            };
            let edge = if forwards_only { (u.min(v), u.max(v)) } else { (u, v) };
            let crosses = misses <= 8 && (u < border) != (v < border);
            if crosses
                || u == v && (graph.simple || graph.acyclic)
                || graph.simple && !seen.insert(edge)
            {
                misses += 1;
            } else {
                edges.push(edge);
                misses = 0;
            }
        }
    }
}

fn flip(edges: &mut [Edge], rng: &mut Rng) {
    edges.iter_mut().filter(|_| rng.bool()).for_each(|(u, v)| std::mem::swap(u, v));
}

/// Hides the order in which a graph was built. The first vertex, the usual root, often stays.
fn scramble(edges: &mut [Edge], graph: &Graph, vertices: usize, rng: &mut Rng) {
    let mut labels: Vec<usize> = (0..vertices).collect();
    let fixed = usize::from(rng.bool());
    rng.shuffle(&mut labels[fixed..]);
    edges.iter_mut().for_each(|edge| *edge = (labels[edge.0], labels[edge.1]));
    rng.shuffle(edges);
    if !graph.directed {
        flip(edges, rng);
    }
}

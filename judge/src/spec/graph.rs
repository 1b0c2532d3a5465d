//! What makes a list of edges a graph of the stated kind.

use std::collections::HashSet;

use super::expr::Interval;
use super::syntax::Graph;

/// Two vertices, counted from 0.
pub type Edge = (usize, usize);

impl Graph {
    pub fn is_forest(&self) -> bool {
        self.acyclic && !self.directed
    }

    /// The most edges that `n` vertices can have.
    pub fn most_edges(&self, n: i128) -> i128 {
        let ordered_pairs = n.saturating_mul(n - 1);
        match (self.simple, self.acyclic, self.directed) {
            _ if n == 0 || n == 1 && self.acyclic => 0,
            (_, true, false) => n - 1,
            (true, false, true) if !self.sorted => ordered_pairs,
            (true, _, _) => ordered_pairs / 2,
            (false, _, _) => i128::MAX,
        }
    }

    /// Why no such graph has these numbers of vertices and edges.
    pub fn capacity(&self, vertices: Interval, edges: Interval) -> Result<(), &'static str> {
        let (vertices, edges) = (vertices.at_least(0), edges.at_least(0));
        if vertices.is_empty() || edges.is_empty() {
            Err("its number of vertices or edges is negative")
        } else if self.connected && edges.high < vertices.low - 1 {
            Err("it has too few edges to be connected")
        } else if edges.low > self.most_edges(vertices.high) {
            Err("it has more edges than such a graph can hold")
        } else {
            Ok(())
        }
    }

    /// The same for both ways to write one edge.
    pub fn key(&self, (u, v): Edge) -> Edge {
        if self.directed && !self.sorted { (u, v) } else { (u.min(v), u.max(v)) }
    }

    /// The ends of an edge, as the input has them.
    pub fn written(&self, (u, v): Edge) -> [i64; 2] {
        let ends = if self.sorted { [u.min(v), u.max(v)] } else { [u, v] };
        ends.map(|end| end as i64 + self.first)
    }
}

/// A union-find structure.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Puts `u`'s component under `v`'s root, and tells whether they were apart.
    pub fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.root(u), self.root(v));
        self.0[u] = v;
        u != v
    }
}

/// Checks edges as they come, so that a fault is found on its own line.
pub struct EdgeCheck<'a> {
    pub graph: &'a Graph,
    vertices: usize,
    pub edges: Vec<Edge>,
    seen: HashSet<Edge>,
    components: Components,
}

impl<'a> EdgeCheck<'a> {
    pub fn new(graph: &'a Graph, vertices: usize) -> Self {
        let components = Components::new(vertices);
        Self { graph, vertices, edges: Vec::new(), seen: HashSet::new(), components }
    }

    /// Takes an edge, with its ends numbered as in the input.
    pub fn add(&mut self, [u, v]: [i64; 2]) -> Result<(), String> {
        let (graph, first) = (self.graph, self.graph.first);
        let last = first + self.vertices as i64 - 1;
        if graph.parents && !(first..v).contains(&u) {
            return Err(format!("the parent of vertex {v} is {u}, outside {first}..{}", v - 1));
        } else if let Some(end) = [u, v].iter().find(|end| !(first..=last).contains(end)) {
            return Err(format!("vertex {end} is outside {first}..{last}"));
        }
        let edge = ((u - first) as usize, (v - first) as usize);
        let fault = if u == v && (graph.simple || graph.acyclic) {
            "is a loop"
        } else if u > v && graph.sorted {
            "has its higher vertex first"
        } else if graph.simple && !self.seen.insert(graph.key(edge)) {
            "is there twice"
        } else if !self.components.join(edge.0, edge.1) && graph.is_forest() {
            "closes a cycle"
        } else {
            self.edges.push(edge);
            return Ok(());
        };
        Err(format!("the edge {u} {v} {fault}"))
    }

    pub fn finish(mut self) -> Result<(), String> {
        let first = self.graph.first;
        if self.graph.connected
            && let Some(apart) =
                (1..self.vertices).find(|&v| self.components.root(v) != self.components.root(0))
        {
            let apart = apart as i64 + first;
            return Err(format!("the graph is not connected: no path joins {first} and {apart}"));
        }
        if self.graph.acyclic && self.graph.directed && self.has_directed_cycle() {
            return Err("the graph has a cycle".to_owned());
        }
        Ok(())
    }

    /// Takes away vertices that nothing points to; a cycle is what remains.
    fn has_directed_cycle(&mut self) -> bool {
        self.edges.sort_unstable();
        let mut incoming = vec![0_u32; self.vertices];
        self.edges.iter().for_each(|&(_, v)| incoming[v] += 1);
        let mut free: Vec<usize> = (0..self.vertices).filter(|&v| incoming[v] == 0).collect();
        while let Some(u) = free.pop() {
            let start = self.edges.partition_point(|edge| edge.0 < u);
            for &(_, v) in self.edges[start..].iter().take_while(|edge| edge.0 == u) {
                incoming[v] -= 1;
                free.extend((incoming[v] == 0).then_some(v));
            }
        }
        incoming.iter().any(|&count| count > 0)
    }
}

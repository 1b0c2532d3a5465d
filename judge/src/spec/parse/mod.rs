//! Parses the statements of a spec and resolves its names.

mod field;
mod formula;
mod names;
mod rule;
mod sum;

use super::expr::Bounds;
use super::lex::{self, Line, Token};
use super::syntax::{Block, Graph, Kind, Notation, Place, Repeat, Result, Rule, Step, Syntax};
use names::{Parser, Reach};

const MAX_DEPTH: usize = 12;
const EMPTY: &str = "the spec is empty; describe each line of the input, as in `n in 1..100`";
const GRAPH_WORDS: &str = "`,`, `simple`, `connected`, `acyclic`, `directed`, `sorted` or `from 0`";

type Steps = Vec<(Place, Step)>;

/// Each of the `bounds` becomes a `where` of the last field that it names. Also returns why one
/// found no such field, if any did not.
pub fn parse<'a>(source: &'a str, bounds: Vec<Line<'a>>) -> Result<(Syntax, Option<String>)> {
    let unused = |line| (line, Some("a bound must name a field of the spec".to_owned()));
    let (lines, bounds) = (lex::lines(source)?.into(), bounds.into_iter().map(unused).collect());
    let mut parser = Parser { lines, bounds, ..Parser::default() };
    let start = Place { line: 1, column: 1 };
    let indent = parser.lines.front().ok_or(start.error(EMPTY))?.indent;
    let steps = parser.statements(indent)?;
    if let Some(line) = parser.lines.front() {
        return Err(line.place().error("this line's indentation matches no block above it"));
    }
    let root = parser.close(steps)?;
    start.ensure(root.has_text(), EMPTY)?;
    parser.mark_shared_counts(&root, &[]);
    let unused = parser.bounds.drain(..).find_map(|(_, reason)| reason);
    let Parser { fields, sums, collections, requirements, filters, has_open_counts, .. } = parser;
    Ok((Syntax { root, fields, sums, collections, requirements, filters, has_open_counts }, unused))
}

/// Takes a keyword that opens a statement. A field may have the same name: `sum in 1..9`.
fn keyword(line: &mut Line, word: &str) -> bool {
    let is_field = matches!(
        (line.peek(1), line.peek(2)),
        (Token::Word("in" | "of" | "[" | ","), _) | (Token::Word("removed"), Token::Word("from"))
    );
    !is_field && line.eat(word)
}

impl<'a> Parser<'a> {
    fn statements(&mut self, indent: &str) -> Result<Steps> {
        let mut steps = Steps::new();
        while let Some(mut line) = self.next_line(indent) {
            self.statement(&mut line, &mut steps)?;
        }
        Ok(steps)
    }

    fn next_line(&mut self, indent: &str) -> Option<Line<'a>> {
        if self.lines.front()?.indent == indent { self.lines.pop_front() } else { None }
    }

    /// The statements that are indented under `header`.
    fn nested(&mut self, header: &Line) -> Result<Steps> {
        match self.lines.front().map(|line| line.indent) {
            Some(indent) if indent != header.indent && indent.starts_with(header.indent) => {
                self.statements(indent)
            }
            _ => Ok(Steps::new()),
        }
    }

    fn statement(&mut self, line: &mut Line, steps: &mut Steps) -> Result<()> {
        let place = line.place();
        if keyword(line, "repeat") {
            steps.push((place, Step::Repeat(self.repeat(line, place)?.into())));
        } else if keyword(line, "tree") {
            steps.extend(self.graph(line, place, true)?);
        } else if keyword(line, "graph") {
            steps.extend(self.graph(line, place, false)?);
        } else if keyword(line, "either") {
            let first = self.kind(line, place, &[])?;
            steps.push((place, Step::Either(vec![first])));
        } else if keyword(line, "or") {
            let Some((_, Step::Either(kinds))) = steps.last_mut() else {
                return Err(place.error("`or` must follow an `either` line"));
            };
            kinds.push(self.kind(line, place, kinds)?);
        } else if keyword(line, "sum") {
            self.sum(line, place)?;
        } else if keyword(line, "set") {
            steps.push((place, Step::Rule(self.collection(line, true)?)));
        } else if keyword(line, "multiset") {
            steps.push((place, Step::Rule(self.collection(line, false)?)));
        } else if keyword(line, "remove") {
            steps.push((place, Step::Rule(self.remove_one(line, place)?)));
        } else if keyword(line, "at") {
            self.at_least_one(line, steps)?;
        } else if keyword(line, "accepted") {
            self.accepted_by(line, place)?;
        } else {
            steps.extend(self.items(line, false)?);
        }
        Ok(())
    }

    /// Parses a block with names of its own.
    fn block(
        &mut self,
        place: Place,
        body: impl FnOnce(&mut Self) -> Result<Steps>,
    ) -> Result<Block> {
        place
            .ensure(self.path.len() < MAX_DEPTH, format!("blocks nest at most {MAX_DEPTH} deep"))?;
        self.path.push(place.line);
        let steps = body(self)?;
        let block = self.close(steps)?;
        self.path.pop();
        Ok(block)
    }

    /// Gives the current block its sums, and each of its open repeats the line that ends it.
    fn close(&mut self, mut steps: Steps) -> Result<Block> {
        for position in 0..steps.len() {
            let (before, rest) = steps.split_at_mut(position + 1);
            let (place, Step::Repeat(repeat)) = &mut before[position] else { continue };
            if !repeat.count.is_open() || rest.is_empty() && self.path.is_empty() {
                continue;
            }
            let literals = rest.iter().map_while(|(_, step)| match step {
                Step::Literal(text) => Some(text.clone()),
                _ => None,
            });
            repeat.until = literals.collect();
            let ends_line = matches!(rest.get(repeat.until.len()), Some((_, Step::EndLine)));
            let message = "a repeat over a range must end the spec, or be followed by a fixed line such as `0`";
            place.ensure(ends_line && !repeat.until.is_empty(), message)?;
        }
        let own = self.unclaimed.extract_if(.., |(_, owner)| *owner == self.path.len());
        Ok(Block { steps, sums: own.map(|(sum, _)| sum).collect() })
    }

    /// The rest of a line of the input: literals and fields, with commas between them.
    fn items(&mut self, line: &mut Line, after_edge: bool) -> Result<Steps> {
        let (start, mut steps) = (line.next, Steps::new());
        while line.next == start || line.eat(",") {
            let (place, first) = (line.place(), line.next);
            let sign = usize::from(line.peek(0) == Token::Word("-"));
            let message = "a comma separates fields; write a number as `200_000` or `2e5`";
            place.ensure(!line.is_at_thousands(), message)?;
            match (line.peek(sign), line.peek(sign + 1)) {
                (Token::Quoted(_), _) => {
                    let words = line.quoted("a number")?.split_ascii_whitespace();
                    steps.extend(words.map(|word| (place, Step::Literal(word.to_owned()))));
                }
                (Token::Number { .. }, Token::Word("," | "where") | Token::End) => {
                    line.next += sign + 1;
                    let text = line.text_since(first);
                    let is_plain = text.chars().all(|c| matches!(c, '0'..='9' | '-' | '.'));
                    place.ensure(is_plain, "write a fixed number as the input has it")?;
                    steps.push((place, Step::Literal(text.to_owned())));
                }
                (Token::Number { .. }, _) => {
                    return Err(place.error("the name comes first, as in `n in 1..100`"));
                }
                _ => steps.extend(self.fields(line)?),
            }
            if line.eat("where") {
                let conditions = self.conditions(line, Reach::Earlier)?;
                steps.push((place, Step::Rule(Rule::Where(conditions))));
            }
        }
        line.expect_end()?;
        for (position, (place, step)) in steps.iter().enumerate() {
            let Step::Field(id) = step else { continue };
            let field = &self.fields[*id];
            if field.rows.is_some() {
                place.ensure(steps.len() == 1 && !after_edge, "a grid needs a line of its own")?;
                return Ok(steps);
            }
            let is_open_array = !matches!(field.notation, Notation::Letters { .. })
                && field.length.as_ref().is_some_and(Bounds::is_open);
            let message = "an array whose length is a range must end its line";
            place.ensure(!is_open_array || position + 1 == steps.len(), message)?;
        }
        steps.push((line.place(), Step::EndLine));
        Ok(steps)
    }

    /// `repeat COUNT [as NAME] [distinct]:`, then one line or an indented block.
    fn repeat(&mut self, line: &mut Line, place: Place) -> Result<Repeat> {
        let count = self.count_bounds(line)?;
        let counter =
            if line.eat("as") { Some((line.place(), field::integer(line.name()?))) } else { None };
        let distinct = line.eat("distinct");
        line.expect(":")?;
        let mut index = None;
        let (depth, outer) = (self.path.len(), self.unmet.len());
        self.repeats.push(depth);
        let body = self.block(place, |parser| {
            index = counter.map(|(place, field)| parser.define(place, field)).transpose()?;
            parser.counters.extend(index);
            if line.at_end() { parser.nested(line) } else { parser.items(line, false) }
        })?;
        self.repeats.pop();
        let message = "nothing is repeated; indent the lines that belong here";
        line.place().ensure(body.has_text(), message)?;
        let requires = self.unmet.split_off(outer);
        Ok(Repeat { index, distinct, requires, ..Repeat::new(count, body) })
    }

    /// `tree(N)` or `graph(N, M)`, its properties, and the other fields of an edge's line.
    fn graph(&mut self, line: &mut Line, place: Place, is_tree: bool) -> Result<Steps> {
        if !line.eat("(") {
            return Err(line.expected(if is_tree {
                "the vertices, as in `tree(n)`"
            } else {
                "the vertices and edges, as in `graph(n, m)`"
            }));
        }
        let vertices = self.count(line)?;
        let edges = if is_tree {
            vertices.clone().plus(-1)
        } else {
            line.expect(",").and_then(|()| self.count(line))?
        };
        line.expect(")")?;
        let (connected, acyclic) = (is_tree, is_tree);
        let [simple, directed, sorted, parents] = [false; 4];
        let mut graph =
            Graph { vertices, first: 1, simple, connected, acyclic, directed, sorted, parents };
        while !line.at_end() && !line.eat(",") {
            if line.eat("from") {
                graph.first = line.small_number(1)?.into();
                continue;
            }
            *match line.peek(0) {
                Token::Word("parents") if is_tree => &mut graph.parents,
                Token::Word("sorted") => &mut graph.sorted,
                _ if is_tree => return Err(line.expected("`,`, `parents`, `sorted` or `from 0`")),
                Token::Word("simple") => &mut graph.simple,
                Token::Word("connected") => &mut graph.connected,
                Token::Word("acyclic") => &mut graph.acyclic,
                Token::Word("directed") => &mut graph.directed,
                _ => return Err(line.expected(GRAPH_WORDS)),
            } = true;
            line.next += 1;
        }
        let parents = graph.parents;
        let body = self.block(place, |parser| {
            let is_alone = line.at_end();
            line.place().ensure(is_alone || !parents, "a line of parents holds nothing else")?;
            let mut steps = vec![(place, Step::Edge)];
            match is_alone {
                true => steps.extend((!parents).then_some((place, Step::EndLine))),
                false => steps.extend(parser.items(line, true)?),
            }
            Ok(steps)
        })?;
        let repeat = Repeat { graph: Some(graph), ..Repeat::new(Bounds::exactly(edges), body) };
        let steps =
            [Step::Repeat(repeat.into())].into_iter().chain(parents.then_some(Step::EndLine));
        Ok(steps.map(|step| (place, step)).collect())
    }

    /// One line of an `either`, and the lines indented under it.
    fn kind(&mut self, line: &mut Line, place: Place, others: &[Kind]) -> Result<Kind> {
        let start = line.place();
        let block = self.block(place, |parser| {
            let mut steps = parser.items(line, false)?;
            steps.extend(parser.nested(line)?);
            Ok(steps)
        })?;
        match block.steps.first() {
            Some((_, Step::Literal(key))) if others.iter().all(|(other, _)| other != key) => Ok((key.clone(), block)),
            _ => Err(start.error("each kind of line starts with a number or a quoted word of its own, as in `either 1, x in 1..n`")),
        }
    }
}

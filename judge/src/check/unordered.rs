//! Compares texts whose lines may come in any order.

use std::io::{self, Read};

use super::walk::is_space;
use super::{Feedback, Opinion};
use crate::model::Order;
use crate::model::text::{clip, visible_line};

/// Blank lines and the spacing within a line do not count.
pub fn compare(answer: impl Read, output: impl Read, order: Order) -> io::Result<Feedback> {
    let (wanted, found) = (sorted_lines(answer, order)?, sorted_lines(output, order)?);
    let at = wanted.iter().zip(&found).take_while(|(a, b)| a == b).count();
    let (line, fault) = match (wanted.get(at), found.get(at)) {
        (Some(line), other) if other.is_none_or(|other| line < other) => (line, "missing"),
        (_, Some(line)) => (line, "one too many"),
        (_, None) => return Ok(Feedback::new(Opinion::Right, None)),
    };
    let message = format!("the line `{}` is {fault}", clip(&visible_line(line), 60));
    Ok(Feedback::new(Opinion::Wrong, message))
}

fn sorted_lines(mut source: impl Read, order: Order) -> io::Result<Vec<Vec<u8>>> {
    let mut text = Vec::new();
    source.read_to_end(&mut text)?;
    let tidy = |line: &[u8]| {
        let mut tokens = Vec::from_iter(line.split(|&byte| is_space(byte)));
        tokens.retain(|token| !token.is_empty());
        if order == Order::Any {
            tokens.sort_unstable();
        }
        tokens.join(&b' ')
    };
    let lines = text.split(|&byte| byte == b'\n').map(tidy);
    let mut lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    lines.sort_unstable();
    Ok(lines)
}

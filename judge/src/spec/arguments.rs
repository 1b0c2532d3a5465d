//! The plain lines by which a spec describes the calls of a LeetCode class.
//!
//! An argument is a line, without brackets or quotes. An array of arrays or of strings starts with
//! a line that has their number, and then maybe the length of the longest. A tree is a line with its
//! values from left to right, and a line with their depths. A call of a design class is a line with
//! its name and its single values, and then its other arguments.

use std::str::Lines;

use super::reduce::Oracle;
use crate::model::{Call, Calls, Element, Notation, Signature, Site, Type, Value, is_same_name};

/// A spec's strings have no spaces, so this stands for one.
pub const SPACE: &str = "~";

/// Whether a value of this type starts with a line that counts its items.
pub fn has_rows(kind: Type) -> bool {
    let is_line = kind.is_node() || kind.element == Element::String;
    kind.depth > 1 || kind.depth == 1 && is_line && kind.element != Element::Any
}

pub fn is_single(kind: Type) -> bool {
    kind.depth == 0 && !kind.is_node()
}

/// The nth array of arrays states the length of its longest row if bit n of `widths` is set.
pub fn to_lines(calls: &Calls<'_>, widths: u32) -> String {
    let mut text = String::new();
    for (index, Call { method, arguments }) in calls.list.iter().enumerate() {
        let mut all =
            Vec::from_iter(arguments.iter().zip(method.parameters.iter().map(|it| it.kind)));
        if index > 0 {
            let singles = all.extract_if(.., |(_, kind)| is_single(*kind));
            let words = [method.name.clone()].into_iter().chain(singles.map(|it| word(it.0)));
            text += &(Vec::from_iter(words).join(" ") + "\n");
        }
        let mut widths = widths;
        for (value, kind) in all {
            write(value, kind, kind.depth > 1 && widths & 1 == 1, &mut text);
            widths >>= u32::from(kind.depth > 1);
        }
    }
    text
}

/// In the site's notation. `None` if the lines do not fit the signature.
pub fn to_input(lines: &[u8], signature: &Signature) -> Option<Vec<u8>> {
    let (mut lines, mut list) = (str::from_utf8(lines).ok()?.lines(), Vec::new());
    let method = signature.all_methods().next()?;
    let arguments = method.parameters.iter().map(|it| read(&mut lines, it.kind));
    list.push(Call { method, arguments: arguments.collect::<Option<_>>()? });
    while let Some(line) = lines.next() {
        let mut words = line.split(' ');
        let name = words.next().filter(|_| signature.constructor.is_some())?;
        let method = signature.methods.iter().find(|it| is_same_name(&it.name, name))?;
        let arguments = method.parameters.iter().map(|it| match is_single(it.kind) {
            true => single(words.next().unwrap_or_default(), it.kind),
            false => read(&mut lines, it.kind),
        });
        list.push(Call { method, arguments: arguments.collect::<Option<_>>()? });
    }
    Some(Calls::new(signature, list).text().into_bytes())
}

/// Lets a shrinker of lines ask an oracle that takes the site's notation.
pub struct Translator<'a> {
    pub signature: &'a Signature,
    pub oracle: &'a mut dyn Oracle,
}

impl Oracle for Translator<'_> {
    fn fails(&mut self, lines: &[u8]) -> bool {
        to_input(lines, self.signature).is_some_and(|input| self.oracle.fails(&input))
    }

    fn is_spent(&self) -> bool {
        self.oracle.is_spent()
    }
}

fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.replace(' ', SPACE),
        // With no exponent.
        Value::Double(number) => number.to_string(),
        other => other.text(Notation::Of(Site::LeetCode)),
    }
}

fn write(value: &Value, kind: Type, states_width: bool, text: &mut String) {
    let (items, gap) = (value.items(), if kind.element == Element::Char { "" } else { " " });
    let line = |items: &[Value]| Vec::from_iter(items.iter().map(word)).join(gap) + "\n";
    match value {
        Value::Array(_) if has_rows(kind) => {
            let width = items.iter().map(|row| row.items().len()).max().unwrap_or(0);
            let width = if states_width { format!(" {width}") } else { String::new() };
            *text += &format!("{}{width}\n", items.len());
            for item in items {
                match kind.depth == 2 && !kind.is_node() {
                    true => *text += &line(item.items()),
                    false => write(item, kind.item(), false, text),
                }
            }
        }
        Value::Array(_) if kind.element == Element::TreeNode => {
            let (values, depths): (Vec<_>, Vec<_>) = in_order(items).into_iter().unzip();
            *text += &(line(&values) + &line(&depths));
        }
        Value::Array(_) => *text += &line(items),
        _ => *text += &(word(value) + "\n"),
    }
}

fn single(word: &str, kind: Type) -> Option<Value> {
    let mut value = match kind.element {
        Element::String | Element::Char => Value::String(word.replace(SPACE, " ")),
        _ => Value::of_word(word),
    };
    let kind = if kind.is_node() { Type::of(Element::Int) } else { Type::of(kind.element) };
    value.fit(kind).ok().map(|()| value)
}

fn row(line: &str, kind: Type) -> Option<Vec<Value>> {
    match kind.element {
        Element::Char => line.matches(|_| true).map(|letter| single(letter, kind)).collect(),
        _ => line.split_ascii_whitespace().map(|word| single(word, kind)).collect(),
    }
}

fn read(lines: &mut Lines<'_>, kind: Type) -> Option<Value> {
    let line = lines.next()?;
    Some(Value::Array(if has_rows(kind) {
        let item = |_| match kind.depth == 2 && !kind.is_node() {
            true => row(lines.next()?, kind).map(Value::Array),
            false => read(lines, kind.item()),
        };
        (0..line.split(' ').next()?.parse::<usize>().ok()?).map(item).collect::<Option<_>>()?
    } else if kind.element == Element::TreeNode {
        let (values, depths) = (row(line, kind)?, row(lines.next()?, kind)?);
        (values.len() == depths.len()).then(|| by_levels(&values, &depths))?
    } else if is_single(kind) {
        return single(line, kind);
    } else {
        row(line, kind)?
    }))
}

/// The values of a tree from left to right, each with its depth.
pub fn in_order(levels: &[Value]) -> Vec<(Value, Value)> {
    // The children of the nth node that is there have the places 2n + 1 and 2n + 2.
    let mut present = 0;
    let left_children = Vec::from_iter(levels.iter().map(|value| {
        present += usize::from(*value != Value::Null);
        (2 * present).saturating_sub(1)
    }));
    let (mut found, mut above, mut next) = (Vec::new(), Vec::new(), (0, 0));
    loop {
        while levels.get(next.0).is_some_and(|value| *value != Value::Null) {
            above.push(next);
            next = (left_children[next.0], next.1 + 1);
        }
        let Some((place, depth)) = above.pop() else { return found };
        found.push((levels[place].clone(), Value::Integer(depth)));
        next = (left_children[place] + 1, depth + 1);
    }
}

/// Any depths make a tree: the root of each part is its first node of the least depth.
fn by_levels(values: &[Value], depths: &[Value]) -> Vec<Value> {
    let (mut children, mut right_edge) = (vec![[None; 2]; values.len()], Vec::<usize>::new());
    for node in 0..values.len() {
        while let Some(deeper) = right_edge.pop_if(|last| depths[*last] > depths[node]) {
            children[node][0] = Some(deeper);
        }
        if let Some(&parent) = right_edge.last() {
            children[parent][1] = Some(node);
        }
        right_edge.push(node);
    }
    let (mut places, mut done) = (vec![right_edge.first().copied()], 0);
    while let Some(&place) = places.get(done) {
        places.extend(place.iter().flat_map(|&node| children[node]));
        done += 1;
    }
    while places.pop_if(|last| last.is_none()).is_some() {}
    places.iter().map(|place| place.map_or(Value::Null, |node| values[node].clone())).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_tree_survives_its_two_lines(depths in prop::collection::vec(0..6_i64, 0..12)) {
            let values = Vec::from_iter((0..depths.len() as i64).map(Value::Integer));
            let tree = by_levels(&values, &Vec::from_iter(depths.into_iter().map(Value::Integer)));
            let (found, depths): (Vec<_>, Vec<_>) = in_order(&tree).into_iter().unzip();
            prop_assert_eq!(&found, &values);
            prop_assert_eq!(by_levels(&values, &depths), tree);
        }
    }
}

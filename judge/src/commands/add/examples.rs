//! Turns examples, as LeetCode's statements print them, into cases.

use anyhow::{Context, Result, ensure};

use crate::model::{Calls, Notation, Parser, Signature};

const INPUT: [&str; 2] = ["Input", "输入"];
const OUTPUT: [&str; 2] = ["Output", "输出"];

/// The input and any answer of each example, one value on a line. Explanations are passed over.
pub fn read_examples(text: &str, signature: &Signature) -> Result<Vec<(String, Option<String>)>> {
    let read = |(number, example): (usize, &str)| {
        read_example(example, signature)
            .with_context(|| format!("example {number} does not fit the signature"))
    };
    (1..).zip(parts(text, INPUT).into_iter().skip(1)).map(read).collect()
}

fn read_example(text: &str, signature: &Signature) -> Result<(String, Option<String>)> {
    let parts = parts(text, OUTPUT);
    let calls = Calls::read(parts[0], signature)?;
    let answer = parts.get(1).map(|text| {
        let mut parser = Parser::new(text, Notation::Of(signature.site));
        let answer = calls.read_outcome(&mut parser).context("its output")?;
        let ends_line = parser.rest.lines().next().is_none_or(|rest| rest.trim().is_empty());
        let skipped = &text[..text.len() - parser.rest.len()];
        let has_ended = skipped[skipped.trim_end().len()..].contains('\n');
        ensure!(ends_line || has_ended, "its output is more than one value");
        Ok(answer.text(signature.site))
    });
    Ok((calls.text(), answer.transpose()?))
}

/// What comes before the first line that starts with one of `labels`, and what follows each label.
fn parts<'a>(text: &'a str, labels: [&str; 2]) -> Vec<&'a str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let bare = line.trim_start_matches(|c: char| c.is_whitespace() || c == '*');
        let rest = labels.iter().find_map(|label| bare.strip_prefix(label));
        let is_label = |rest: &&str| rest.trim().is_empty() || rest.starts_with([':', '：', '*']);
        if let Some(rest) = rest.filter(is_label) {
            parts.push(&text[start..at]);
            start = at + line.len() - rest.trim_start_matches([':', '：', '*']).len();
        }
        at += line.len();
    }
    parts.push(&text[start..]);
    parts
}

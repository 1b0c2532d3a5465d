//! What a problem's statement says of its input.

mod format;
mod markup;
mod maths;
mod sentence;
mod variables;

pub use maths::Chain;
pub use sentence::{Property, Sentence};
pub use variables::Variable;

use super::layout::Layout;
use format::{Kind, Row};
use markup::pattern;
use sentence::Section;

#[derive(Default)]
pub struct Statement {
    /// Those of the sections on the input and the constraints, and those that guarantee something.
    pub sentences: Vec<Sentence>,
    /// What it says anywhere, such as that there is a tree.
    pub properties: Vec<Property>,
    pub variables: Vec<Variable>,
    pictures: Vec<Vec<Row>>,
    kinds: Vec<Kind>,
}

impl Statement {
    pub fn read(text: &str) -> Self {
        let (text, mut statement) = (markup::plain(text), Self::default());
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let has_sections = lines.iter().any(|line| heading(line) == Some(Section::Input));
        let mut section = if has_sections { Section::Story } else { Section::Input };
        let (mut paragraphs, mut picture) = (vec![(section, String::new())], Vec::new());
        let (code, item) = (pattern("`([^`]+)`"), pattern("^- "));
        for (index, line) in lines.iter().copied().chain([""]).enumerate() {
            // The limits on top of a page of Codeforces have such lines too.
            let is_label = lines.get(index + 1).is_some_and(|next| next.starts_with("standard "));
            let heading = heading(line).filter(|_| !is_label);
            section = heading.unwrap_or(section);
            let line = if heading.is_some() || section == Section::Other { "" } else { line };
            let quoted = code.captures_iter(line).map(|found| found[1].to_owned());
            let listed = line.trim_start_matches(['-', '*', ' ']).split(':').next();
            for text in quoted.chain(listed.filter(|_| item.is_match(line)).map(Into::into)) {
                statement.add_query(&text, item.is_match(line) && !line.starts_with("`"));
            }
            // A copy from MathJax breaks a sentence into short lines.
            let before = paragraphs.last().and_then(|(_, text)| text.trim_end().chars().last());
            let may_start = before.is_none_or(|end| ":.。".contains(end));
            match format::row(line).filter(|_| section == Section::Input && may_start) {
                Some((None, row)) => picture.push(row),
                Some(_) => statement.add_query(line, false),
                None => {
                    statement.pictures.extend((!picture.is_empty()).then(|| picture.split_off(0)));
                    let goes_on = section != Section::Constraints
                        || line.starts_with(char::is_lowercase) && !line.contains('≤');
                    if line.is_empty() || item.is_match(line) || !goes_on {
                        paragraphs.push((section, String::new()));
                    }
                    let last = paragraphs.len() - 1;
                    paragraphs[last].1 += &format!("{} ", item.replace(line, ""));
                }
            }
        }
        for (section, paragraph) in paragraphs {
            for text in
                paragraph.split_inclusive(['。', ';']).flat_map(|it| it.split_inclusive(". "))
            {
                let sentence = Sentence::read(text, section);
                statement.properties.extend(sentence.properties.iter().map(|(it, _)| it));
                if section != Section::Story || text.contains("guaranteed") {
                    statement.sentences.push(sentence);
                }
            }
        }
        let rows =
            statement.pictures.iter().flatten().chain(statement.kinds.iter().map(|it| &it.1));
        let variables = variables::find(&Vec::from_iter(rows), &statement.sentences);
        Self { variables, ..statement }
    }

    /// Notes `1 l r` as a kind of query.
    fn add_query(&mut self, text: &str, may_be_bare: bool) {
        let Some((Some(key), row)) = format::row(text) else { return };
        let is_short = row.iter().flatten().all(|name| name.base.len() < 4);
        if is_short && (may_be_bare || !row.is_empty()) && self.kinds.iter().all(|it| it.0 != key) {
            self.kinds.push((key, row));
        }
    }

    pub fn has_constraints(&self) -> bool {
        self.sentences.iter().any(|it| it.section == Section::Constraints && !it.chains.is_empty())
    }

    /// What its pictures of the input may mean.
    pub fn layouts(&self) -> impl Iterator<Item = Layout> {
        let starts = 0..self.pictures.len().min(4);
        starts.filter_map(|start| format::layout(&self.pictures[start..], &self.kinds))
    }
}

fn heading(line: &str) -> Option<Section> {
    let words = line.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let starts = |starts: &[&str]| starts.iter().any(|start| words.starts_with(start));
    Some(match words.trim_end_matches(" format").trim_end_matches(" specification") {
        "input" | "the input" | "入力" => Section::Input,
        "constraints" | "constraint" | "limits" | "制約" => Section::Constraints,
        "problem statement" | "statement" | "問題文" => Section::Story,
        "output" | "the output" | "note" | "notes" | "出力" | "scoring" => Section::Other,
        _ if words.len() < 20 && starts(&["sample", "example", "入力例"]) => Section::Other,
        _ => return None,
    })
}

//! The list of a task's tests: `gen/data`, or else the `tests/mapping` that TPS has made from it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::load::package::read_text;
use crate::model::text::clip;

pub struct PlannedCase {
    pub name: String,
    /// The subtask or testset that lists it, and those that include that one.
    pub sets: BTreeSet<String>,
    /// The generator and its arguments. It is empty if that is not known.
    pub command: Vec<String>,
}

impl PlannedCase {
    /// Notes that the stored test `name` is in `subtask`.
    pub fn add_to(tests: &mut Vec<Self>, name: &str, subtask: &str) {
        let sets = BTreeSet::from([subtask.into()]);
        match tests.iter_mut().find(|test| test.name == name) {
            Some(test) => test.sets.extend(sets),
            None => tests.push(Self { name: name.into(), sets, command: Vec::new() }),
        }
    }
}

/// The tests of an output-only task are `numbered` through.
pub fn read(root: &Path, numbered: bool) -> Result<Vec<PlannedCase>> {
    let (data, mapping) = (root.join("gen/data"), root.join("tests/mapping"));
    let (mut reader, place) = (Reader { numbered, ..Reader::default() }, root.display());
    let (path, read): (_, fn(&mut Reader, &str) -> Result<()>) = match data.is_file() {
        true => (data, Reader::line_of_data),
        false => (mapping, Reader::line_of_mapping),
    };
    for (index, line) in read_text(&path)?.unwrap_or_default().lines().enumerate() {
        if !line.trim().is_empty() && !line.trim().starts_with('#') {
            read(&mut reader, line).with_context(|| format!("{}:{}", path.display(), index + 1))?;
        }
    }
    if reader.tests.is_empty() {
        let advice = match root.join("gen/data.py").is_file() {
            true => "; in gen/, run `python3 data.py > data`",
            false => "",
        };
        bail!("{place} lists no tests in gen/data or tests/mapping{advice}");
    }
    Ok(reader.tests)
}

#[derive(Default)]
struct Reader {
    numbered: bool,
    tests: Vec<PlannedCase>,
    /// The subtasks and testsets so far. The last is the present one.
    sets: Vec<String>,
    subtasks: usize,
    /// How the names of the present set's tests start, and how many it has.
    prefix: String,
    count: usize,
}

impl Reader {
    fn line_of_data(&mut self, line: &str) -> Result<()> {
        let words = shlex::split(line).context("a quote is not closed")?;
        let present = || self.sets.last().cloned().context("no @subtask or @testset has begun");
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            [kind @ ("@subtask" | "@testset"), name, ..] => {
                ensure!(!self.sets.iter().any(|it| it == name), "`{name}` has begun before");
                self.prefix =
                    if kind == "@subtask" { self.subtasks.to_string() } else { name.into() };
                self.subtasks += usize::from(kind == "@subtask");
                self.count = 0;
                self.sets.push(name.into());
            }
            ["@include", ref names @ ..] => {
                let own = present()?;
                for &name in names {
                    ensure!(self.sets.iter().any(|it| it == name), "`{name}` has not been defined");
                    let included = self.tests.iter_mut().filter(|test| test.sets.contains(name));
                    included.for_each(|test| _ = test.sets.insert(own.clone()));
                }
            }
            [word, ..] if word.starts_with('@') => {
                bail!("`{}` is no command, or lacks a name", clip(word, 40))
            }
            _ => {
                let sets = [present()?].into();
                self.count += 1;
                let name = match self.numbered {
                    true => format!("{:02}", self.tests.len() + 1),
                    false => format!("{}-{:02}", self.prefix, self.count),
                };
                self.tests.push(PlannedCase { name, sets, command: words });
            }
        }
        Ok(())
    }

    fn line_of_mapping(&mut self, line: &str) -> Result<()> {
        let [subtask, name] = Vec::from_iter(line.split_whitespace())[..] else {
            bail!("expected a subtask and a test");
        };
        PlannedCase::add_to(&mut self.tests, name, subtask);
        Ok(())
    }
}

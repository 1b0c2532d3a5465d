//! CompetiTest, the plug-in for Neovim: `STEM.testcases` holds all cases as MessagePack.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rmpv::ValueRef as Value;
use rmpv::decode::read_value_ref_with_max_depth;

use super::file::{LARGEST_FILE, ToolFile, case};
use crate::cache::Cache;
use crate::load::files::{USUAL_FOLDERS, parent, shorten, stem};
use crate::model::{Comparison, MIB};

/// More than a map of maps of strings needs.
const DEEPEST: usize = 16;

pub fn find(source: &Path) -> Result<Option<PathBuf>> {
    let name = format!("{}.testcases", stem(source));
    let places =
        [""].iter().chain(&USUAL_FOLDERS).map(|folder| parent(source).join(folder).join(&name));
    Ok(places.map(|path| shorten(&path)).find(|path| path.is_file()))
}

pub fn read(path: &Path, _: &Cache) -> Result<ToolFile> {
    ensure!(path.metadata()?.len() <= LARGEST_FILE * MIB, "it is larger than {LARGEST_FILE} MB");
    let bytes = fs::read(path)?;
    let mut rest = &bytes[..];
    let table = read_value_ref_with_max_depth(&mut rest, DEEPEST).ok().filter(|_| rest.is_empty());
    let mut numbered: Vec<(u64, &Value<'_>)> = match &table {
        // Lua writes a table whose keys are 1 to n as a list.
        Some(Value::Array(cases)) => (1..).zip(cases).collect(),
        Some(Value::Map(cases)) => {
            let numbered = cases.iter().map(|(key, case)| Some((key.as_u64()?, case)));
            numbered.collect::<Option<_>>().context("a case has no number")?
        }
        _ => bail!("it is not a table in MessagePack"),
    };
    numbered.sort_by_key(|(number, _)| *number);
    let read = |(number, sides): (u64, &Value<'_>)| {
        let [input, answer] =
            texts(sides).with_context(|| format!("case {number} is not an input and an output"))?;
        Ok(case(number.to_string(), input.unwrap_or_default(), answer))
    };
    let cases = numbered.into_iter().map(read).collect::<Result<_>>()?;
    Ok(ToolFile { cases, comparison: Some(Comparison::TOKENS), ..ToolFile::default() })
}

/// An empty text is left out of the file.
fn texts<'a>(case: &'a Value<'_>) -> Option<[Option<&'a [u8]>; 2]> {
    let Value::Map(entries) = case else { return None };
    let mut sides = [None; 2];
    for (key, value) in entries {
        let side = [&b"input"[..], b"output"].iter().position(|name| Some(*name) == text(key))?;
        sides[side] = Some(text(value)?);
    }
    Some(sides)
}

fn text<'a>(value: &'a Value<'_>) -> Option<&'a [u8]> {
    match value {
        Value::String(text) => Some(text.as_bytes()),
        Value::Binary(bytes) => Some(bytes),
        _ => None,
    }
}

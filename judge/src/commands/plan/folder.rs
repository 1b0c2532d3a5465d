//! Brings a folder of cases in line with a plan. A record there tells which files the plan made,
//! and no other file is ever changed.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cache::TextStore;
use crate::check::{Content, Tidy};
use crate::commands::cases::hash;
use crate::load::read_text;
use crate::model::text::{count, stays_inside};
use crate::model::{Case, Data, Events, OrUsage, usage};
use crate::sys::store::{self, Replace};

const RECORD: &str = ".planned.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize, Default)]
struct Record {
    version: u32,
    /// By their paths from the record.
    files: BTreeMap<String, Made>,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Made {
    /// Of the text with plain line ends, so that Git may change those.
    sha256: String,
    /// Stands for the generator's sources and arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
}

/// Returns what it changed, in words. `extension` is that of the answers, and `generated` holds the
/// texts that programs have made.
pub fn update(
    folder: &Path,
    cases: &[Case],
    extension: &str,
    generated: &TextStore,
    events: &Events,
) -> Result<String> {
    if folder.exists() && !folder.is_dir() {
        return Err(usage!("{} is no folder; name one with `--save DIR`", folder.display()));
    }
    let earlier = Record::read(&folder.join(RECORD)).or_usage()?;
    let mut record = Record { version: VERSION, files: BTreeMap::new() };
    let stored = |name: &str| {
        let path = folder.join(name);
        path.exists().then(|| sha256(&Data::File(path))).transpose()
    };
    let mut due = Vec::new();
    for case in cases {
        let answer = case.answer.iter().map(|answer| (extension, answer));
        for (side, data) in [("in", &case.input)].into_iter().chain(answer) {
            let name = format!("{}.{side}", case.name);
            ensure!(stays_inside(&name), "a case cannot be saved as `{name}`");
            let from = generated.key_of(data).filter(|_| side == "in").map(Into::into);
            let (made, before) = (Made { sha256: sha256(data)?, from }, earlier.files.get(&name));
            if before.is_some_and(|it| made.from.is_some() && it.from == made.from && *it != made) {
                events.warn(&format!(
                    "{name} is not what the same generator made before; for the same bytes on \
                     every system, take all chance from the seed, and avoid C++'s distributions"
                ));
            }
            match stored(&name)? {
                Some(found) if found == made.sha256 => {}
                Some(found) if before.is_none_or(|it| it.sha256 != found) => {
                    return Err(usage!(
                        "{} was written or edited by hand, so nothing was changed; give it \
                         another name, or remove it",
                        folder.join(name).display()
                    ));
                }
                _ => due.push((folder.join(&name), data, case.rules.verbatim)),
            }
            record.files.insert(name, made);
        }
    }

    for (path, data, is_verbatim) in &due {
        let content = Content::open(data)?;
        let mut text: Box<dyn Read> =
            if *is_verbatim { Box::new(content.reader()) } else { Box::new(Tidy::new(&content)?) };
        store::write(&mut [(path, &mut text)], Replace::Earlier("planned case", |_| true))?;
    }
    let mut removed = 0;
    for (name, made) in earlier.files.iter().filter(|it| !record.files.contains_key(it.0)) {
        match stored(name)? {
            Some(found) if found == made.sha256 => {
                store::remove(&folder.join(name))?;
                removed += 1;
            }
            Some(_) => events.warn(&format!("{name} has left the plan, but stays: it was edited")),
            None => {}
        }
    }
    if record.files != earlier.files {
        let text = serde_json::to_string_pretty(&record)? + "\n";
        let replace = Replace::Earlier("record of a plan", |_| true);
        store::write(&mut [(&folder.join(RECORD), &mut text.as_bytes())], replace)?;
    }
    Ok(match (due.len(), removed) {
        (0, 0) => "nothing has changed".into(),
        (written, 0) => format!("{} written", count(written, "file")),
        (written, _) => format!("{} written, {removed} removed", count(written, "file")),
    })
}

impl Record {
    fn read(path: &Path) -> Result<Self> {
        let Some(text) = read_text(path)? else { return Ok(Self::default()) };
        let read = || {
            let record: Self = serde_json::from_str(&text)?;
            ensure!(record.version == VERSION, "a later judge wrote it");
            ensure!(record.files.keys().all(stays_inside), "it names a file elsewhere");
            Ok(record)
        };
        read().with_context(|| format!("cannot use {}", path.display()))
    }
}

fn sha256(data: &Data) -> Result<String> {
    hash(&Content::open(data)?)
}

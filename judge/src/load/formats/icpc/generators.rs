//! BAPCtools' `generators/generators.yaml`: the tree that `data/` would hold if it had been made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};
use walkdir::{DirEntry, WalkDir};

use super::listed_case::{CaseReader, Inherited, ListedCase};
use crate::load::formats::yaml::{self, Yaml};
use crate::load::package::read_text;

const FILE: &str = "generators/generators.yaml";

/// The order in which their cases are numbered.
const TOP_FOLDERS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
/// A map with one of these keys is a case, and any other is a folder.
const CASE_KEYS: &str = "generate copy count match in ans out yaml interaction
    in.statement ans.statement in.download ans.download";
const MOST_IN_COUNT: usize = 100;
const MOST_CASES: usize = 100_000;

/// By the paths that they would have, a case's with `.in`.
#[derive(Default)]
pub struct Listing {
    /// Each with its `test_group.yaml`.
    pub folders: BTreeMap<PathBuf, Option<Yaml>>,
    pub cases: BTreeMap<PathBuf, ListedCase>,
}

impl Listing {
    /// What `data/` lacks. It is empty if there is no such file.
    pub fn of_missing(
        root: &Path,
        cases: &mut CaseReader<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let stored = |top: &Path| {
            let files = WalkDir::new(top).follow_links(true).into_iter().flatten();
            Vec::from_iter(
                files.map(DirEntry::into_path).filter(|it| it.extension() == Some("in".as_ref())),
            )
        };
        let mut listing = match Self::read(root, cases) {
            Err(error) if !stored(&root.join("data")).is_empty() => {
                warnings.push(format!("only the stored cases are used: {error:#}"));
                Self::default()
            }
            listing => listing?,
        };
        // Older versions of BAPCtools gave other names, and nothing tells which case is which.
        for top in TOP_FOLDERS.map(|top| root.join("data").join(top)) {
            let listed = listing.cases_below(&top).count();
            let stored = if listed > 0 { stored(&top) } else { Vec::new() };
            if stored.iter().any(|input| !listing.cases.contains_key(input)) {
                listing.cases.retain(|input, _| !input.starts_with(&top));
                warnings.extend((stored.len() < listed).then(|| format!(
                    "{} has other and fewer cases than {FILE} lists; empty it to have them made",
                    top.display()
                )));
            }
        }
        let Self { folders, cases } = &mut listing;
        folders.retain(|folder, _| cases.keys().any(|input| input.starts_with(folder)));
        Ok(listing)
    }

    fn read(root: &Path, cases: &mut CaseReader<'_>) -> Result<Self> {
        let path = root.join(FILE);
        let top =
            yaml::parse_value(&path.display().to_string(), &read_text(&path)?.unwrap_or_default())?;
        if top.is_null() {
            return Ok(Self::default());
        }
        let mut read = || {
            let width = numbered_cases(&top)?.to_string().len();
            let inherited = cases.start(&top)?;
            let (listing, keys) = Default::default();
            let mut walk = Walk { cases, listing, keys, width, numbered: 0 };
            walk.folder(&root.join("data"), &top, &inherited, true).map(|()| walk.listing)
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn entries_of(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.folders.keys().chain(self.cases.keys()).filter(move |it| it.parent() == Some(folder))
    }

    fn cases_below(&self, folder: &Path) -> impl Iterator<Item = (&PathBuf, &ListedCase)> {
        self.cases.iter().filter(move |(path, _)| path.starts_with(folder))
    }
}

struct Walk<'a, 'b> {
    cases: &'a mut CaseReader<'b>,
    listing: Listing,
    /// What `include` may name.
    keys: BTreeMap<String, Vec<PathBuf>>,
    /// Cases are numbered through the whole file, and folders within their own.
    numbered: usize,
    width: usize,
}

impl Walk<'_, '_> {
    fn folder(&mut self, path: &Path, map: &Value, above: &Inherited, is_top: bool) -> Result<()> {
        let inherited = above.under(map)?;
        let settings = ["test_group.yaml", "testdata.yaml"].iter().find_map(|key| map.get(key));
        let settings = settings.map(|value| self.cases.settings(path, value)).transpose()?;
        self.listing.folders.insert(path.into(), settings);
        let included = self.included(&map["include"])?;

        let (is_numbered, mut entries) = (map["data"].is_array(), entries(map)?);
        if is_top {
            entries.sort_by_key(|(key, _)| TOP_FOLDERS.iter().position(|top| top == key));
        }
        let width = entries.iter().filter(|(_, entry)| is_folder(entry)).count().to_string().len();
        let mut folders = 0;
        for (key, entry) in entries {
            let place = |name: String| {
                let is_plain = !matches!(&*name, "" | "." | "..") && !name.contains(['/', '\\']);
                ensure!(is_plain, "`{name}` cannot be the name of a case or a folder");
                Ok(path.join(name))
            };
            let name = |number: usize, width: usize| match (is_numbered, key) {
                (false, _) => key.to_owned(),
                (true, "") => format!("{number:0width$}"),
                (true, _) => format!("{number:0width$}-{key}"),
            };
            if is_folder(entry) {
                folders += 1;
                let inner = place(name(folders, width))?;
                self.keys.entry(key.into()).or_default().push(inner.clone());
                self.folder(&inner, entry, &inherited, false)?;
                continue;
            }
            for (suffix, count) in counts(entry)? {
                self.numbered += usize::from(is_numbered);
                let name = name(self.numbered, self.width) + &suffix;
                let input = place(format!("{name}.in"))?;
                let case = self.cases.read(&input, entry, count, &inherited).context(name)?;
                self.keys.entry(key.into()).or_default().push(input.clone());
                self.add(input, case)?;
            }
        }
        included.into_iter().try_for_each(|(original, case)| {
            self.add(path.join(original.file_name().unwrap_or_default()), case)
        })
    }

    fn add(&mut self, input: PathBuf, case: ListedCase) -> Result<()> {
        self.listing.cases.entry(input).or_insert(case);
        ensure!(self.listing.cases.len() <= MOST_CASES, "it lists over {MOST_CASES} cases");
        Ok(())
    }

    fn included(&self, keys: &Value) -> Result<Vec<(PathBuf, ListedCase)>> {
        let mut cases = Vec::new();
        for key in one_or_many(keys).iter().filter_map(yaml::scalar) {
            let Some([path]) = self.keys.get(&key).map(Vec::as_slice) else {
                bail!("`include` names `{key}`, which is not the key of exactly one earlier entry");
            };
            cases.extend(self.listing.cases_below(path).map(|(at, it)| (at.clone(), it.clone())));
        }
        Ok(cases)
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn entries(folder: &Value) -> Result<Vec<(&str, &Value)>> {
    let maps = one_or_many(&folder["data"]).iter().map(Value::as_object);
    let maps: Option<Vec<&Map<_, _>>> = maps.collect();
    let maps = maps.context("`data` should hold lines of `name: entry`, or a list of them")?;
    Ok(maps.into_iter().flatten().map(|(key, entry)| (&**key, entry)).collect())
}

fn is_folder(entry: &Value) -> bool {
    entry.is_object() && !CASE_KEYS.split_whitespace().any(|key| entry.get(key).is_some())
}

fn numbered_cases(folder: &Value) -> Result<usize> {
    let of = |(_, entry): (_, &Value)| match is_folder(entry) {
        true => numbered_cases(entry),
        false => Ok(counts(entry)?.len() * usize::from(folder["data"].is_array())),
    };
    entries(folder)?.into_iter().map(of).sum()
}

/// The cases that one entry stands for: what each adds to the name, and its value of `{count}`.
fn counts(case: &Value) -> Result<Vec<(String, Option<i64>)>> {
    let range = |first: i64, last: i64| (first..=last).take(MOST_IN_COUNT + 1).collect();
    let values: Option<Vec<i64>> = match &case["count"] {
        Value::Null => return Ok(vec![(String::new(), None)]),
        Value::Array(items) => items.iter().map(Value::as_i64).collect(),
        Value::String(text) => (text.split_once("..="))
            .and_then(|(first, last)| Some(range(first.parse().ok()?, last.parse().ok()?))),
        number => number.as_i64().map(|last| range(1, last)),
    };
    let mut sorted = values.clone().unwrap_or_default();
    sorted.sort_unstable();
    ensure!(
        (1..=MOST_IN_COUNT).contains(&sorted.len()),
        "`count` should be a number, a list or `A..=B`, for 1 to {MOST_IN_COUNT} cases"
    );
    let is_consecutive = sorted.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
    let widths = sorted.iter().map(|value| value.to_string().len());
    let width = widths.max().filter(|_| is_consecutive).unwrap_or(0);
    Ok(values.into_iter().flatten().map(|it| (format!("-{it:0width$}"), Some(it))).collect())
}

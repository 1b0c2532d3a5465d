//! Looks for the cases of a source or a folder that is no problem of a workspace.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::discover::{among, discover, is_numbered};
use super::owners::{Owners, Unowned};
use super::pairing::{self, Pairing};
use crate::cache::Cache;
use crate::load::Workspace;
use crate::load::files::{
    USUAL_FOLDERS, entries_where, parent, same_name, shorten, stem, visible_entries,
};
use crate::model::text::natural_order;
use crate::model::{Case, Languages, Problem};
use crate::sys::files::RealPath;

/// The nearest folder above `path` that holds a `Cargo.toml`.
pub fn cargo_root(path: &Path) -> Option<PathBuf> {
    let real = path.real_path().ok()?;
    real.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).map(Into::into)
}

/// Sets the problem's cases. Without a `source`, all that its folder holds is of this one problem.
/// `has_tool_cases` tells that another tool's file has some cases of it too.
pub fn find(
    problem: &mut Problem,
    source: Option<&Path>,
    has_tool_cases: bool,
    cache: &Cache,
) -> Result<()> {
    let (mut name, folder) = (problem.name.clone(), problem.folder.clone());
    let sources = source.map(|_| source_names(&folder, &problem.languages, false)).transpose()?;
    let mut owners = Owners::new(&name, &sources.unwrap_or_default(), has_tool_cases);
    search(problem, &name, &folder, &mut owners, [Unowned::Doubted, Unowned::Kept], cache)?;

    if let Some((root, binary)) =
        source.filter(|_| problem.cases.is_empty()).and_then(in_cargo_project)
    {
        let unowned = match binary {
            Some(binary) => {
                name = stem(&binary).into();
                owners = Owners::new(
                    &name,
                    &source_names(parent(&binary), &problem.languages, true)?,
                    has_tool_cases,
                );
                Unowned::KeptAtTop
            }
            None => Unowned::Kept,
        };
        search(problem, &name, &shorten(&root), &mut owners, [Unowned::Doubted, unowned], cache)?;
    }
    // IOI's attachments have `examples/` beside a folder for each language.
    let above = folder.real_path().ok().filter(|real| {
        problem.cases.is_empty()
            && problem.languages.of(&Path::new("a").with_extension(stem(real))).is_some()
    });
    if let Some(examples) =
        above.map(|real| real.with_file_name("examples")).filter(|it| it.is_dir())
    {
        problem.tests = shorten(&examples);
        problem.cases = discover(&shorten(&examples), problem, cache)?;
    }
    if problem.cases.is_empty() && owners.is_shared() {
        problem.tests.push(name);
    }
    problem.warnings.append(&mut owners.warnings);
    Ok(())
}

/// The root of the project, and the source's file or folder if it is one binary among others.
fn in_cargo_project(source: &Path) -> Option<(PathBuf, Option<PathBuf>)> {
    let root = cargo_root(source).filter(|_| source.extension() == Some("rs".as_ref()))?;
    let real =
        path::absolute(source).ok()?.with_file_name("").real_path().ok()?.join(source.file_name()?);
    let homes = ["src/bin", "examples"].map(|folder| root.join(folder));
    let binary = real.ancestors().find(|path| homes.iter().any(|home| parent(path) == home));
    (binary.is_some() || parent(&real) == root.join("src"))
        .then(|| (root.clone(), binary.map(Into::into)))
}

fn source_names(folder: &Path, languages: &Languages, with_folders: bool) -> Result<Vec<String>> {
    let entries = entries_where(folder, |path| {
        languages.of(path).is_some() || (with_folders && path.is_dir())
    })?;
    Ok(entries.iter().map(|path| stem(path).into()).collect())
}

/// A place that is called `name` wins over all that is not named after it. Otherwise `folder` and
/// its usual folders count together, each under its own rule for cases named after no source.
fn search(
    problem: &mut Problem,
    name: &str,
    folder: &Path,
    owners: &mut Owners,
    [beside_rule, usual_rule]: [Unowned; 2],
    cache: &Cache,
) -> Result<()> {
    let entries = visible_entries(folder)?;
    let usual: Vec<PathBuf> = entries
        .iter()
        .filter(|path| USUAL_FOLDERS.iter().any(|usual| is_called(path, usual)))
        .cloned()
        .collect();
    let testdata = Workspace::around(folder).map(|workspace| workspace.testdata());
    let inside: Vec<Vec<PathBuf>> =
        usual.iter().chain(&testdata).map(|place| visible_entries(place)).collect::<Result<_>>()?;
    for place in inside.iter().flatten().chain(&entries).filter(|path| is_called(path, name)) {
        (problem.tests, problem.cases) =
            (shorten(place), discover(&shorten(place), problem, cache)?);
        if !problem.cases.is_empty() {
            // An editor's plug-in goes on saving its cases beside the source.
            let known: HashSet<&str> = problem.cases.iter().map(|case| &*case.name).collect();
            let is_more = |case: &Pairing| {
                owners.is_own(&case.name) && !case.inputs.is_empty() && !known.contains(&*case.name)
            };
            let more = among(folder, entries.iter().filter(|path| path.is_file()), |cases| {
                cases.retain(is_more)
            })?;
            problem.cases.extend(more);
            return Ok(());
        }
    }

    // A numbered folder is a case, unless it holds a source: then it is another problem.
    let is_case_folder = |path: &Path| {
        is_numbered(&path.file_name().unwrap_or_default().to_string_lossy())
            && visible_entries(path).is_ok_and(|files| {
                files.len() == 2
                    && files
                        .iter()
                        .all(|file| file.is_file() && problem.languages.of(file).is_none())
            })
    };
    let beside = entries
        .iter()
        .filter(|path| !path.is_dir() || pairing::is_side_folder(path) || is_case_folder(path));
    let has_side_folder = entries.iter().any(|path| path.is_dir() && pairing::is_side_folder(path));
    let choose = |cases: &mut Vec<Pairing>| {
        // With no input at all, an `out/` holds what some program wrote.
        if has_side_folder && cases.iter().all(|case| case.inputs.is_empty()) {
            cases.clear();
        }
        owners.choose(cases, beside_rule)
    };
    let mut found = vec![(shorten(folder), among(folder, beside, choose)?)];
    // A workspace's `testdata/` holds other problems' cases.
    for place in usual.iter().filter(|place| place.real_path().ok() != testdata) {
        let place = shorten(place);
        let cases = match place.is_dir() {
            true => among(&place, [&place], |cases| owners.choose(cases, usual_rule))?,
            false => discover(&place, problem, cache)?,
        };
        found.push((place, cases));
    }
    found.retain(|(_, cases)| !cases.is_empty());
    problem.tests =
        found.first().map_or_else(|| shorten(&folder.join("tests")), |(place, _)| place.clone());
    let several = found.len() > 1;
    for (place, cases) in found {
        let group = place
            .file_name()
            .filter(|_| several && place != shorten(folder))
            .map(|name| format!("{}/", name.display()));
        let named = cases
            .into_iter()
            .map(|case| Case { name: group.clone().unwrap_or_default() + &case.name, ..case });
        problem.cases.extend(named);
    }
    problem.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(())
}

/// A folder called `name`, or a zip.
fn is_called(path: &Path, name: &str) -> bool {
    let found = path.file_name().unwrap_or_default().to_string_lossy();
    if path.is_dir() { same_name(&found, name) } else { same_name(&found, &format!("{name}.zip")) }
}

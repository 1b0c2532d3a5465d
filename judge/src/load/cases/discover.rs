//! Finds the cases in a folder or a zip.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::pairing::{self, Pairing};
use crate::cache::Cache;
use crate::load::files::{is_litter, parent, shorten, stem, visible_entries};
use crate::load::{archive, contest};
use crate::model::text::{natural_order, slashed, suggestion, visible_line};
use crate::model::{Case, Data, Group, Problem, usage};

/// More than this is a wrong folder, or links that multiply.
const MOST_FILES: usize = 500_000;

/// The cases in a folder or a zip, in natural order, or else the one that a file is part of. A zip
/// is noted as a source of `problem`.
pub fn discover(place: &Path, problem: &mut Problem, cache: &Cache) -> Result<Vec<Case>> {
    let kind = place
        .metadata()
        .with_context(|| format!("cannot read the cases in {}", place.display()))?;
    if kind.is_dir() {
        return among(place, [&place.to_owned()], |_| {});
    }
    ensure!(
        kind.is_file(),
        "{} is neither a folder nor a regular file; save it as one",
        place.display()
    );
    if !contest::is_archive(place) && magic(place) != Some(*b"PK\x03\x04") {
        return one_case(place).map(|case| vec![case]);
    }
    problem.read_from.push(place.into());
    let folder = archive::unpack(place, cache)?;
    among(&folder, [&folder], |_| {})
        .map_err(|error| archive::with_name_of_zip(place, &folder, error))
}

/// With the answer that its name, or its folder's name, pairs it with.
fn one_case(file: &Path) -> Result<Case> {
    let (folder, file) = (parent(file), parent(file).join(file.file_name().unwrap_or_default()));
    let (root, mut entries) = match pairing::is_side_folder(folder) {
        true => (parent(folder), visible_entries(parent(folder))?),
        false => (folder, visible_entries(folder)?),
    };
    entries.retain(|path| {
        if root == folder { path.is_file() } else { path.is_dir() && pairing::is_side_folder(path) }
    });
    let files = CaseFiles::of(root, &entries)?;
    let is_file = |&index: &usize| shorten(&files.paths[index]) == shorten(&file);
    let own =
        files.pairings().into_iter().find(|it| it.inputs.iter().chain(&it.answers).any(is_file));
    match own {
        Some(mut pairing) => {
            if pairing.inputs.iter().any(is_file) {
                pairing.inputs.retain(is_file);
            }
            files.case(pairing)
        }
        None => Ok(Case::new(stem(&file).into(), Data::File(file.clone()), None)),
    }
}

/// The cases in and below `entries`, named from `root`, that `choose` leaves. The others may be broken.
pub fn among<'a>(
    root: &Path,
    entries: impl IntoIterator<Item = &'a PathBuf>,
    choose: impl FnOnce(&mut Vec<Pairing>),
) -> Result<Vec<Case>> {
    let files = CaseFiles::of(root, entries)?;
    let mut pairings = files.pairings();
    pairings.sort_by(|a, b| natural_order(&a.name, &b.name));
    choose(&mut pairings);
    pairings.into_iter().map(|pairing| files.case(pairing)).collect()
}

/// The files that may be parts of cases.
struct CaseFiles<'a> {
    root: &'a Path,
    paths: Vec<PathBuf>,
    /// Broken links, pipes and the like.
    unusable: Vec<PathBuf>,
}

impl<'a> CaseFiles<'a> {
    fn of<'b>(root: &'a Path, entries: impl IntoIterator<Item = &'b PathBuf>) -> Result<Self> {
        let (mut paths, mut unusable) = (Vec::new(), Vec::new());
        let walks =
            entries.into_iter().map(|entry| WalkDir::new(entry).follow_links(true).into_iter());
        let walked = walks.flat_map(|walk| {
            walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()))
        });
        for (seen, entry) in walked.enumerate() {
            ensure!(
                seen < MOST_FILES,
                "{} holds more than {MOST_FILES} files; point --tests at the cases",
                root.display()
            );
            match entry {
                Ok(entry) if entry.file_type().is_dir() || is_compiled(entry.path()) => {}
                Ok(entry) => {
                    unusable
                        .extend((!entry.file_type().is_file()).then(|| entry.path().to_owned()));
                    paths.push(entry.into_path());
                }
                Err(error) => match (error.path(), error.loop_ancestor()) {
                    (Some(link), Some(_)) => {
                        bail!("{} is a symlink loop; remove it", link.display())
                    }
                    // A broken link only matters if it is part of a case.
                    (Some(link), _) if link.is_symlink() => [&mut paths, &mut unusable]
                        .into_iter()
                        .for_each(|list| list.push(link.into())),
                    _ => bail!("cannot read the cases: {error}"),
                },
            }
        }

        Ok(Self { root, paths, unusable })
    }

    fn pairings(&self) -> Vec<Pairing> {
        let names =
            self.paths.iter().map(|path| slashed(path.strip_prefix(self.root).unwrap_or(path)));
        pairing::pair(&Vec::from_iter(names))
    }

    fn case(&self, Pairing { name, inputs, answers }: Pairing) -> Result<Case> {
        let Self { paths, unusable, .. } = self;
        let shown = |index: usize| {
            visible_line(
                paths[index]
                    .strip_prefix(".")
                    .unwrap_or(&paths[index])
                    .as_os_str()
                    .as_encoded_bytes(),
            )
        };
        let data = |index: usize| {
            ensure!(
                !unusable.contains(&paths[index]),
                "{} is a broken link, a link loop or not a regular file; replace or remove it",
                shown(index)
            );
            Ok(Data::File(paths[index].clone()))
        };
        match (&inputs[..], &answers[..]) {
            (&[a, b, ..], _) => bail!(
                "both {} and {} could be the input of case {name}; remove or rename one",
                shown(a),
                shown(b)
            ),
            (_, &[a, b, ..]) => bail!(
                "both {} and {} could be the answer of case {name}; remove or rename one",
                shown(a),
                shown(b)
            ),
            ([], _) => bail!(
                "{} is an answer with no input; add the input or remove the answer",
                shown(answers[0])
            ),
            (&[input], _) => Ok(Case::new(
                name,
                data(input)?,
                answers.first().map(|&answer| data(answer)).transpose()?,
            )),
        }
    }
}

/// The problem's cases whose name, or whose group's name, matches one of `globs`.
pub fn select(problem: &Problem, globs: &[String]) -> Result<Vec<Case>> {
    let mut wanted = vec![globs.is_empty(); problem.cases.len()];
    for text in globs {
        let pattern = glob::Pattern::new(text).ok();
        let fits = |name: &str| {
            name == text || pattern.as_ref().is_some_and(|pattern| pattern.matches(name))
        };
        let exact = problem.cases.iter().any(|case| case.name == *text);
        let groups = problem.rules.grading.iter().flat_map(|it| it.root.subgroups());
        let subtask = Vec::from_iter(groups.filter(|it| it.name == *text).flat_map(Group::cases));
        let matches = |Case { name, .. }: &Case| match exact {
            true => name == text,
            false if subtask.contains(&&**name) => true,
            false => fits(name) || name.match_indices('/').any(|(end, _)| fits(&name[..end])),
        };
        if !problem.cases.iter().any(matches) {
            let advice = suggestion(text, problem.cases.iter().map(|case| case.name.as_str()));
            return Err(usage!("{} has no case that matches `{text}`{advice}", problem.name));
        }
        wanted.iter_mut().zip(&problem.cases).for_each(|(wanted, case)| *wanted |= matches(case));
    }
    let chosen = problem.cases.iter().zip(wanted).filter(|(_, wanted)| *wanted);
    Ok(chosen.map(|(case, _)| case.clone()).collect())
}

/// Whether a case or its folder is called by a number alone, and so after no other problem.
pub fn is_numbered(name: &str) -> bool {
    name.bytes().take_while(|&byte| byte != b'/').all(|byte| byte.is_ascii_digit())
}

/// `a.out` and `sol.out` are as often programs as answers, and `.a` files libraries.
fn is_compiled(path: &Path) -> bool {
    let numbered = path
        .file_stem()
        .is_some_and(|stem| stem.as_encoded_bytes().last().is_some_and(u8::is_ascii_digit));
    !numbered
        && path.extension().is_some_and(|extension| extension == "out" || extension == "a")
        && path.is_file()
        && matches!(magic(path).as_ref(), Some(b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"!<ar"))
}

fn magic(path: &Path) -> Option<[u8; 4]> {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).ok().map(|()| magic)
}

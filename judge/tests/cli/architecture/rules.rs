//! Each rule lists what breaks it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::sources::{Definition, File, Sources};

pub type Breaches = BTreeSet<String>;

/// A module may use only those in later rows.
const LAYERS: &[&[&str]] = &[
    &["main"],
    &["cli"],
    &["ui"],
    &["commands"],
    &["pipeline"],
    &["search"],
    &["engine"],
    &["load"],
    &["build"],
    &["bundle", "spec", "check", "cache"],
    &["lex", "sys"],
    &["model"],
];

fn row(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&layer))
}

pub fn upward_imports(sources: &Sources) -> Breaches {
    each_file(sources, |file| {
        let Some(own) = row(file.layer()) else { return vec!["has no layer".into()] };
        let is_above = |used: &&str| row(used).is_none_or(|row| row <= own);
        layers_used(file).filter(is_above).map(|used| format!("uses {used}")).collect()
    })
}

pub fn engine_in_cli(sources: &Sources) -> Breaches {
    each_file(sources, |file| {
        let is_hidden = |used: &&str| ["engine", "build", "search"].contains(used);
        let hidden = layers_used(file).filter(is_hidden).filter(|_| file.layer() == "cli");
        hidden.map(|used| format!("uses {used}")).collect()
    })
}

/// The shortest circle through each file that is part of one.
pub fn circles(sources: &Sources) -> Breaches {
    let uses = |file: &File| -> BTreeSet<String> {
        let used = definitions(sources, file).filter_map(|definition| match definition {
            Definition::Item(other) => Some(other),
            _ => None,
        });
        used.filter(|other| *other != file.name).collect()
    };
    let graph: BTreeMap<&str, _> =
        sources.files.iter().map(|file| (&*file.name, uses(file))).collect();
    let through = |start: &str| {
        let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(mut route) = routes.pop_front() {
            let next = &graph[route[route.len() - 1]];
            if next.contains(start) {
                let first = (0..route.len()).min_by_key(|&index| route[index])?;
                route.rotate_left(first);
                return Some(format!("{} -> {}", route.join(" -> "), route[0]));
            }
            let new = next.iter().filter(|file| seen.insert(*file));
            routes.extend(new.map(|file| [&route[..], &[file]].concat()));
        }
        None
    };
    graph.keys().filter_map(|start| through(start)).collect()
}

pub fn systems_outside_sys(sources: &Sources) -> Breaches {
    let paths = "std::os libc rustix windows_sys signal_hook landlock seccompiler";
    each_file(sources, |file| {
        let mut found = named(sources, file, paths);
        found.extend(among(&file.conditions, "unix windows"));
        found.extend(file.conditions.iter().filter(|word| word.starts_with("target_")).cloned());
        found.extend(among(&file.words, "unsafe unsafe_code"));
        found.retain(|_| file.layer() != "sys");
        found
    })
}

pub fn printing_below_ui(sources: &Sources) -> Breaches {
    each_file(sources, |file| {
        let mut found = named(sources, file, "std::io::stdout std::io::stderr colored indicatif");
        found.extend(among(&file.macros, "print println eprint eprintln dbg"));
        found.retain(|_| row(file.layer()) > row("ui"));
        found
    })
}

pub fn io_in_model(sources: &Sources) -> Breaches {
    let paths = "std::fs std::net std::process std::env std::thread std::io::stdin \
        std::time::Instant std::time::SystemTime tempfile walkdir";
    let methods = "exists try_exists is_file is_dir is_symlink metadata symlink_metadata \
        canonicalize read_dir read_link";
    each_file(sources, |file| {
        let mut found = named(sources, file, paths);
        found.extend(among(&file.methods, methods));
        found.retain(|_| file.layer() == "model");
        found
    })
}

/// Metaphors say nothing of what a type holds, and a common word must mean one thing.
pub fn unclear_type_names(sources: &Sources) -> Breaches {
    let metaphors =
        "Bench Station Rig Papers Hearing Roster Sheet Dossier Bell Lifeline Twin Twins";
    let is_metaphor = |name: &str| {
        let ends_word = |end: usize| !name[end..].starts_with(char::is_lowercase);
        let mut matches = metaphors.split(' ').flat_map(|word| name.match_indices(word));
        matches.any(|(start, word)| ends_word(start + word.len()))
    };
    let types = || sources.files.iter().flat_map(|file| &file.types);
    let is_ambiguous = |name: &str| {
        ["Event", "Finding", "Slot"].contains(&name) && types().filter(|it| *it == name).count() > 1
    };
    each_file(sources, |file| {
        file.types.iter().filter(|name| is_metaphor(name) || is_ambiguous(name)).cloned().collect()
    })
}

fn each_file(sources: &Sources, find: impl Fn(&File) -> Vec<String>) -> Breaches {
    let in_file = |file| find(file).into_iter().map(move |what| format!("{}: {what}", file.name));
    sources.files.iter().flat_map(in_file).collect()
}

/// The other layers that the file names itself. What they re-export is their own affair.
fn layers_used(file: &File) -> impl Iterator<Item = &str> {
    let used = file.paths.iter().filter_map(|(module, path)| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        match &*path[0] {
            "crate" => path.get(1),
            "super" if ups == module.len() => path.get(ups),
            _ => None,
        }
    });
    used.map(String::as_str).filter(|used| *used != file.layer())
}

fn definitions(sources: &Sources, file: &File) -> impl Iterator<Item = Definition> {
    file.paths.iter().flat_map(|(module, path)| sources.resolve(module, path))
}

/// Those of `list`, which are paths into other crates, that the file names anything in.
fn named(sources: &Sources, file: &File, list: &str) -> Vec<String> {
    let used = definitions(sources, file).filter_map(|definition| match definition {
        // A single word is a local variable.
        Definition::Elsewhere(path) if path.len() > 1 => Some(path.join("::") + "::"),
        _ => None,
    });
    let used: Vec<String> = used.collect();
    let is_used = |entry: &&str| used.iter().any(|path| path.starts_with(&format!("{entry}::")));
    list.split(' ').filter(is_used).map(Into::into).collect()
}

fn among(words: &BTreeSet<String>, list: &str) -> Vec<String> {
    list.split(' ').filter_map(|word| words.get(word).cloned()).collect()
}

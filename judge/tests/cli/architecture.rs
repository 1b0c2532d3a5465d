//! The rules of docs/architecture.md that a program can check.

use std::fs;

use walkdir::WalkDir;

use crate::kit::repository;

/// A module may use only those in later rows.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["ui"],
    &["workflow"],
    &["engine"],
    &["load"],
    &["build"],
    &["bundle", "spec", "check", "cache"],
    &["sys"],
    &["model"],
];

/// Each source file's top module, its path, and its code without comments, strings or unit tests.
fn sources() -> Vec<(String, String, Vec<String>)> {
    fn flatten(tokens: proc_macro2::TokenStream, words: &mut Vec<String>) {
        for token in tokens {
            match token {
                proc_macro2::TokenTree::Group(group) => {
                    words.push("(".into());
                    flatten(group.stream(), words);
                }
                token => words.push(token.to_string()),
            }
        }
    }
    let root = repository().join("judge/src");
    let files =
        WalkDir::new(&root).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let (text, mut words) = (fs::read_to_string(&path).unwrap(), Vec::new());
        flatten(text.split("\n#[cfg(test)]\nmod ").next().unwrap().parse().unwrap(), &mut words);
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        (name.split('/').next().unwrap().to_owned(), name, words)
    };
    files
        .filter(|path| {
            path.extension().is_some_and(|extension| extension == "rs")
                && !path.ends_with("tests.rs")
        })
        .map(read)
        .collect()
}

#[test]
fn imports_point_down() {
    let layer = |module: &str| {
        LAYERS
            .iter()
            .position(|layer| layer.contains(&module))
            .unwrap_or_else(|| panic!("`{module}` has no layer"))
    };
    let mut seen = 0;
    for (module, path, words) in sources() {
        for window in words.windows(5).filter(|window| window[..3] == ["crate", ":", ":"]) {
            // In `use crate::{a, b}` only the first could be told from a nested name.
            assert_ne!(window[3], "(", "{path}: import each module on its own line");
            assert!(
                window[3] == module || layer(&window[3]) > layer(&module),
                "{path} uses {}",
                window[3]
            );
            seen += 1;
        }
    }
    assert!(seen > 100);
}

#[test]
fn only_the_process_layer_is_unsafe_and_only_the_top_prints() {
    for (module, path, words) in sources() {
        let uses = |word: &str| words.iter().any(|used| used == word);
        assert!(module == "sys" || !uses("unsafe") && !uses("unsafe_code"), "{path}");
        assert!(
            ["cli", "ui"].contains(&&*module)
                || !["println", "eprintln", "colored"].into_iter().any(uses),
            "{path}"
        );
    }
}

//! Gives equal texts one path, which is how the engine knows that an input is shared. Groups
//! share cases through symlinks, and a zip turns those into copies.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::cache::Key;
use crate::model::{Case, Data};
use crate::sys::files::RealPath;

pub fn unify(cases: &mut [Case]) {
    let mut by_size: HashMap<u64, Vec<&mut PathBuf>> = HashMap::new();
    for Case { input, answer, .. } in cases {
        for data in [input].into_iter().chain(answer) {
            if let Data::File(path) = data
                && let Some(file) = path.metadata().ok().filter(|file| file.is_file())
            {
                by_size.entry(file.len()).or_default().push(path);
            }
        }
    }
    for mut paths in by_size.into_values() {
        // Links first, because telling those apart reads nothing.
        merge(&mut paths, |path| path.real_path().ok());
        merge(&mut paths, |path| Some(Key::new("text").with_contents(path).ok()?.name()));
    }
}

/// Paths with the same identity all become the first of them.
fn merge<T: Eq + std::hash::Hash>(
    paths: &mut [&mut PathBuf],
    identify: impl Fn(&PathBuf) -> Option<T>,
) {
    if paths.iter().all(|path| *path == paths[0]) {
        return;
    }
    let (mut firsts, mut replacements) = (HashMap::new(), HashMap::new());
    for path in paths {
        let replacement =
            replacements.entry(path.clone()).or_insert_with(|| match identify(path) {
                Some(identity) => firsts.entry(identity).or_insert_with(|| path.clone()).clone(),
                None => path.clone(),
            });
        **path = replacement.clone();
    }
}

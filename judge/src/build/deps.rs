//! The files that a build depends on. gcc, clang and rustc list them in a Makefile rule.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::model::MIB;
use crate::sys::files::{RealPath, path_from_bytes};

/// The prerequisites of the first rule. Relative ones start from `folder`.
pub fn read(rules: &[u8], folder: &Path) -> Vec<PathBuf> {
    let Some(colon) = memchr::memmem::find(rules, b": ") else { return Vec::new() };
    let (mut rest, mut paths) = (&rules[colon + 2..], Vec::new());
    // A name as GCC means it, and as rustc does, which escapes spaces and nothing else.
    let mut readings = [Vec::new(), Vec::new()];
    loop {
        let slashes = rest.iter().take_while(|&&byte| byte == b'\\').count();
        let (gcc, rustc, length) = match rest[slashes..] {
            [b' ', ..] if slashes > 0 => {
                (&rest[slashes - slashes / 2..=slashes], &rest[1..=slashes], slashes + 1)
            }
            [b'#' | b'\t', ..] if slashes == 1 => (&rest[1..2], &rest[..2], 2),
            [b'$', b'$', ..] if slashes == 0 => (&rest[..1], &rest[..2], 2),
            [] | [b' ' | b'\n', ..] | [b'\r', b'\n', ..] if slashes <= 1 => {
                if !readings[0].is_empty() {
                    let [gcc, rustc] =
                        std::mem::take(&mut readings).map(|it| folder.join(path_from_bytes(it)));
                    paths.push(if rustc.exists() { rustc } else { gcc });
                }
                rest = match rest {
                    [b' ', rest @ ..] | [b'\\', b'\n', rest @ ..] => rest,
                    [b'\\', b'\r', b'\n', rest @ ..] => rest,
                    _ => return paths,
                };
                continue;
            }
            _ => (&rest[..1], &rest[..1], 1),
        };
        readings[0].extend(gcc);
        readings[1].extend(rustc);
        rest = &rest[length..];
    }
}

/// Every place where the includes of these files could be found, and so on for those that exist.
///
/// A compiler's list is not enough. It has only the last source's headers, and only those that
/// were found, though a header that appears earlier on the search path would take their place.
pub fn includes(mut waiting: Vec<PathBuf>, folders: &[PathBuf]) -> BTreeSet<PathBuf> {
    let (mut places, mut visited) = (BTreeSet::new(), BTreeSet::new());
    while let Some(file) = waiting.pop() {
        // Untrusted code may name a device, or a file of the kernel's that never ends.
        let is_text =
            file.metadata().is_ok_and(|it| it.is_file() && (1..4 * MIB).contains(&it.len()));
        if !is_text || !visited.insert(file.real_path().unwrap_or_default()) {
            continue;
        }
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
        let lines = text.lines().map(|line| line.trim_start_matches([' ', '\t', '\u{feff}']));
        for line in lines.filter(|line| line.starts_with('#') && line.contains("include")) {
            let beside = file.parent().filter(|_| line.contains('"'));
            for name in line.split(['"', '<', '>']).skip(1).step_by(2) {
                let searched = beside.into_iter().chain(folders.iter().map(PathBuf::as_path));
                for place in searched.map(|folder| folder.join(name)) {
                    places.insert(place.clone());
                    if place.is_file() {
                        waiting.push(place);
                        break;
                    }
                }
            }
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_escapes_are_understood() {
        let folder = tempfile::tempdir().unwrap();
        let [slash, signs] = [r"a\ b", "c #$$d"].map(|name| folder.path().join(name));
        [&slash, &signs].iter().for_each(|path| fs::write(path, "").unwrap());
        let gcc = "main: a\\\\\\ b \\\n c\\ \\#$$$$d\nother: e\n";
        let rustc = "main: a\\\\ b c\\ #$$d\n\nother: e\n";
        for rules in [gcc, rustc] {
            assert_eq!(read(rules.as_bytes(), folder.path()), [slash.clone(), signs.clone()]);
        }
    }
}

//! The files that a build depends on. gcc, clang and rustc list them in a Makefile rule.

use std::path::{self, Path, PathBuf};
use std::{fs, mem};

use crate::sys::files::path_from_bytes;

/// The prerequisites of the first rule. Relative ones start from `folder`.
pub fn read(rules: &[u8], folder: &Path) -> Vec<PathBuf> {
    let Some(colon) = memchr::memmem::find(rules, b": ") else { return Vec::new() };
    let (mut rest, mut name, mut paths) = (&rules[colon + 2..], Vec::new(), Vec::new());
    loop {
        let (byte, length) = match *rest {
            [b'\\', escaped @ (b' ' | b'#'), ..] | [b'$', escaped @ b'$', ..] => (Some(escaped), 2),
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [] | [b'\n', ..] => (None, 0),
            [byte, ..] => (Some(byte), 1),
        };
        match byte {
            Some(byte) => name.push(byte),
            None if name.is_empty() => {}
            None => paths.push(folder.join(path_from_bytes(mem::take(&mut name)))),
        }
        if length == 0 {
            return paths;
        }
        rest = &rest[length..];
    }
}

/// Every place where the includes of these files could be found. A compiler lists only what it
/// did find, but a header that appears at one of the others may take its place.
pub fn candidates(files: &[PathBuf], include: &[PathBuf]) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for file in files {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
        for line in text
            .lines()
            .filter(|line| line.trim_start().starts_with('#') && line.contains("include"))
        {
            let beside = file.parent().filter(|_| line.contains('"'));
            let folders = || beside.into_iter().chain(include.iter().map(PathBuf::as_path));
            let names = line.split(['"', '<', '>']).skip(1).step_by(2);
            places.extend(names.flat_map(|name| {
                folders().flat_map(move |folder| path::absolute(folder.join(name)))
            }));
        }
    }
    places.retain(|place| !place.exists());
    places.sort();
    places.dedup();
    places
}

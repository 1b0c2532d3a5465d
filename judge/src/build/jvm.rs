//! Finds the class with a `main` method, by reading the compiled classes (JVM specification, 4.1).

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::command::CompileError;

/// Of several such classes, the one that was asked for wins, then that of the earliest source.
pub fn main_class(classes: &Path, wanted: Option<&str>, sources: &[PathBuf]) -> Result<String> {
    let files = WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let startable = files
        .filter(|file| fs::read(file.path()).is_ok_and(|class| has_main(&class) == Some(true)));
    let names = startable.filter_map(|file| {
        Some(file.path().strip_prefix(classes).ok()?.with_extension("").to_str()?.replace('/', "."))
    });
    let best = names.min_by_key(|name| {
        let simple = name.rsplit('.').next().unwrap_or(name);
        let source =
            sources.iter().position(|source| source.file_stem().is_some_and(|stem| stem == simple));
        (
            Some(&**name) != wanted,
            source.unwrap_or(usize::MAX),
            simple != "Main",
            name.contains('$'),
        )
    });
    Ok(best.ok_or_else(|| {
        CompileError("no class has a `public static void main(String[] args)`".into())
    })?)
}

fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.get(8..)?);
    let (count, mut constants) = (reader.number(2)?, vec![&[][..]]);
    while constants.len() < count {
        let (length, slots) = match reader.number(1)? {
            1 => (reader.number(2)?, 1),
            5 | 6 => (8, 2),
            3 | 4 | 9..=12 | 17 | 18 => (4, 1),
            15 => (3, 1),
            _ => (2, 1),
        };
        constants.extend(std::iter::repeat_n(reader.take(length)?, slots));
    }
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    // Fields come first and look like methods, but none has a method's descriptor.
    for _ in 0..2 {
        for _ in 0..reader.number(2)? {
            reader.take(2)?;
            let (name, descriptor) =
                (constants.get(reader.number(2)?)?, constants.get(reader.number(2)?)?);
            if *name == b"main" && matches!(*descriptor, b"([Ljava/lang/String;)V" | b"()V") {
                return Some(true);
            }
            for _ in 0..reader.number(2)? {
                reader.take(2)?;
                let length = reader.number(4)?;
                reader.take(length)?;
            }
        }
    }
    Some(false)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }
}

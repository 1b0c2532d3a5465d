//! Finds the class to start, by reading the compiled classes (JVM specification, 4.1).

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::command::CompileError;
use super::recipe::Recipe;
use crate::model::{MIB, usage};

const PUBLIC_STATIC: usize = 0x1 | 0x8;

/// A class that has a `main` method.
struct MainClass {
    name: String,
    /// Whether its `main` is `public static` and takes the arguments, as every JVM accepts.
    is_classic: bool,
    constants: Vec<Vec<u8>>,
}

/// The class to start, of the build in `folder`. If that is a guess, a note says so.
pub fn main_class(recipe: &Recipe<'_>, folder: &Path, notes: &mut Vec<String>) -> Result<String> {
    let (program, classes) = (recipe.program, main_classes(folder)?);
    // A grader or a driver is the online judge's own, and so is the name of its class.
    let is_plain =
        program.overlay.is_empty() && program.signature.is_none() && program.entry.is_none();
    let required = &recipe.language.main_class;
    if is_plain && !required.is_empty() {
        return require(&classes, required);
    }
    let best = choose(&classes, program.entry.as_deref(), &recipe.sources.paths(folder)?)?;
    if let [first, _, ..] = best[..] {
        notes.push(format!(
            "several classes have a `main` ({}), and {first} was started; an online judge may choose another",
            best.join(", ")
        ));
    }
    Ok(best[0].into())
}

/// Those in a build's `classes` folder or in its `main.jar`, by name.
fn main_classes(folder: &Path) -> Result<Vec<MainClass>> {
    let mut found = Vec::new();
    let classes = folder.join("classes");
    let files = WalkDir::new(&classes).follow_root_links(false).into_iter().flatten();
    for file in files.filter(|file| file.file_type().is_file()) {
        let name = file.path().strip_prefix(&classes)?.to_string_lossy();
        found.extend(MainClass::read(&name, &fs::read(file.path())?));
    }
    if let Ok(jar) = File::open(folder.join("main.jar")) {
        let mut jar = ZipArchive::new(jar)?;
        for index in 0..jar.len() {
            let (file, mut bytes) = (jar.by_index(index)?, Vec::new());
            let name = file.mangled_name()?.to_string_lossy().into_owned();
            // Kotlin's own library lies in the jar too.
            if !Path::new(&name).starts_with("kotlin") {
                file.take(64 * MIB).read_to_end(&mut bytes)?;
                found.extend(MainClass::read(&name, &bytes));
            }
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

/// The classes that fit best: one, unless the choice is a guess. `sources` have the entry first.
fn choose<'a>(
    classes: &'a [MainClass],
    wanted: Option<&str>,
    sources: &[PathBuf],
) -> Result<Vec<&'a str>> {
    let rank = |class: &MainClass| {
        let simple = class.name.rsplit('.').next().unwrap_or_default();
        // Java names a file after its public class, and Kotlin a class after its file.
        let source = sources
            .iter()
            .filter_map(|source| source.file_stem()?.to_str())
            .position(|stem| stem == simple || simple.eq_ignore_ascii_case(&format!("{stem}Kt")));
        // A helper with a test of its own is used by the solution, and not the other way round.
        let path = class.name.replace('.', "/").into_bytes();
        let uses = |other: &MainClass| other.name != class.name && other.constants.contains(&path);
        (
            Some(&*class.name) != wanted,
            !class.is_classic,
            source.unwrap_or(usize::MAX),
            simple != "Main",
            simple.contains('$'),
            classes.iter().any(uses),
        )
    };
    let best = classes.iter().map(rank).min().ok_or_else(|| {
        CompileError("no class has a `public static void main(String[] args)`".into())
    })?;
    Ok(classes.iter().filter(|class| rank(class) == best).map(|class| &*class.name).collect())
}

/// For an online judge that always starts the class of this name.
fn require(classes: &[MainClass], name: &str) -> Result<String> {
    if classes.iter().any(|class| class.name == name) {
        return Ok(name.into());
    }
    let found = choose(classes, None, &[])?[0];
    let text =
        format!("the judge starts the class `{name}`, in no package, but `main` is in `{found}`");
    Err(CompileError(text).into())
}

/// A class path has no way to quote its separator, so classes below such a folder run from a copy.
pub fn move_to_plain_path(folder: &Path) -> Result<Option<TempDir>> {
    let is_plain = |path: &Path| env::split_paths(path).count() == 1;
    if is_plain(folder) {
        return Ok(None);
    }
    let copy = TempDir::with_prefix("judge-")?;
    if !is_plain(copy.path()) {
        return Err(usage!(
            "Java cannot run from {}; set JUDGE_CACHE_DIR to a plainer path",
            folder.display()
        ));
    }
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        let target = copy.path().join(entry.path().strip_prefix(folder)?);
        if entry.file_type().is_dir() {
            fs::create_dir(target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(Some(copy))
}

impl MainClass {
    fn read(file: &str, bytes: &[u8]) -> Option<Self> {
        let name = file.strip_suffix(".class")?.replace(['/', '\\'], ".");
        let mut reader = Reader(bytes.get(8..)?);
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
        let mut is_classic = None;
        // Fields come first and look like methods, but none has a method's descriptor.
        for _ in 0..2 {
            for _ in 0..reader.number(2)? {
                let is_static = reader.number(2)? & PUBLIC_STATIC == PUBLIC_STATIC;
                match (*constants.get(reader.number(2)?)?, *constants.get(reader.number(2)?)?) {
                    (b"main", b"([Ljava/lang/String;)V") => is_classic = Some(is_static),
                    (b"main", b"()V") => is_classic = is_classic.or(Some(false)),
                    _ => {}
                }
                for _ in 0..reader.number(2)? {
                    reader.take(2)?;
                    let length = reader.number(4)?;
                    reader.take(length)?;
                }
            }
        }
        let constants = constants.into_iter().map(Vec::from).collect();
        Some(Self { name, is_classic: is_classic?, constants })
    }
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

//! Unpacks a zip into the cache, trusting nothing in it.

use std::collections::HashSet;
use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use zip::{CompressionMethod, ZipArchive};

use super::files::{is_reserved_on_windows, visible_entries};
use super::package::text_links;
use crate::cache::{Cache, Key, Made};
use crate::model::MIB;
use crate::model::text::{size, stays_inside, visible_line};
use crate::sys::files::{RealPath, make_executable, symlink};

const MOST_BYTES: u64 = 4096 * MIB;
const MOST_ENTRIES: usize = 200_000;

/// The folder with the zip's contents. A top folder that holds everything is stepped into.
pub fn unpack(zip: &Path, cache: &Cache) -> Result<PathBuf> {
    ensure!(zip.is_file(), "{} is neither a folder nor a zip", zip.display());
    let key = Key::new("zip").with_path(&zip.real_path()?).with_stamp(zip);
    let entry = cache.obtain(&key, |folder| {
        extract(zip, folder).with_context(|| format!("cannot unpack {}", zip.display()))?;
        Ok(Made { record: (), inputs: Vec::new() })
    });
    let folder = entry?.keep();
    Ok(match &visible_entries(&folder)?[..] {
        [top] if top.is_dir() => top.clone(),
        _ => folder,
    })
}

/// The error with the name of the `zip` in place of that of its `copy` in the cache.
pub fn with_name_of_zip(zip: &Path, copy: &Path, error: Error) -> Error {
    anyhow!(format!("{error:#}").replace(&*copy.to_string_lossy(), &zip.to_string_lossy()))
}

fn extract(zip: &Path, folder: &Path) -> Result<()> {
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(zip)?)).context("it is damaged, or no zip")?;
    ensure!(archive.len() <= MOST_ENTRIES, "it has more than {MOST_ENTRIES} entries");
    refuse_duplicates(zip, archive.central_directory_start())?;
    let (mut total, mut names) = (0u64, Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        // Windows tools write backslashes.
        let name = PathBuf::from(entry.name()?.replace('\\', "/"));
        ensure!(stays_inside(&name), "{} would land outside its folder", shown(&name));
        let is_reserved =
            |part: &OsStr| part != "." && is_reserved_on_windows(&part.to_string_lossy());
        ensure!(
            env::consts::OS != "windows" || !name.iter().any(is_reserved),
            "Windows allows no file called {}; rename it in the zip",
            shown(&name)
        );
        total = total.saturating_add(entry.size());
        ensure!(
            total <= MOST_BYTES,
            "with {} it unpacks to more than {}; if you trust it, unzip it yourself",
            shown(&name),
            size(MOST_BYTES)
        );

        let is_wanted = !entry.is_dir() && !name.iter().any(|part| part == "__MACOSX");
        let is_readable =
            matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated);
        ensure!(
            !is_wanted || (is_readable && !entry.encrypted()),
            "{} is encrypted, or compressed with something other than Deflate; unzip it yourself, and name the folder",
            shown(&name)
        );
        names.extend(is_wanted.then_some((entry.is_symlink(), index, name)));
    }

    // Links come last, so that no file is written through one.
    names.sort();
    for (is_link, index, name) in &names {
        let mut unpack_entry = || -> Result<()> {
            let mut entry = archive.by_index(*index)?;
            let (path, declared) = (folder.join(name), entry.size());
            let through_link =
                || name.ancestors().skip(1).any(|above| folder.join(above).is_symlink());
            ensure!(!is_link || !through_link(), "it lies below a link");
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            if *is_link {
                return Ok(symlink(io::read_to_string(entry.take(4096))?, path)?);
            }
            let mut file = File::create_new(&path)?;
            if entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0) {
                make_executable(&path)?;
            }
            let written = io::copy(&mut (&mut entry).take(declared + 1), &mut file)?;
            ensure!(written == declared, "its size is not what the zip declares");
            Ok(())
        };
        unpack_entry().with_context(|| shown(name))?;
    }
    let root = folder.real_path()?;
    for (_, _, name) in names.iter().filter(|(is_link, ..)| *is_link) {
        // Windows gets a link as text, which a copy must replace.
        let (link, is_real) = (folder.join(name), folder.join(name).is_symlink());
        let target = if is_real { link.real_path().ok() } else { text_links::target(&link)? };
        let Some(target) = target.filter(|target| target.starts_with(&root)) else {
            bail!("the link {} leads outside its folder, or nowhere", shown(name));
        };
        if !is_real {
            fs::copy(target, link)?;
        }
    }
    Ok(())
}

/// The zip crate keeps only the last entry of a name, so this reads the directory itself.
fn refuse_duplicates(zip: &Path, directory: u64) -> Result<()> {
    let mut file = BufReader::new(File::open(zip)?);
    file.seek(SeekFrom::Start(directory))?;
    let (mut header, mut seen) = ([0; 46], HashSet::new());
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [length, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; length.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra) + i64::from(comment))?;
        if let Some(name) = seen.replace(name).filter(|name| !name.ends_with(b"/")) {
            bail!("it holds {} twice; remove one", visible_line(name));
        }
    }
    Ok(())
}

fn shown(name: &Path) -> String {
    visible_line(name.as_os_str().as_encoded_bytes())
}

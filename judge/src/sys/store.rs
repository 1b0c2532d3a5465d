//! The one way to write into a user's folders: whole or not at all, and never over a file that
//! is not ours.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::terminal::hold_interrupts;
use crate::model::OrUsage;
use crate::sys::files::RealPath;

/// How much of each end of a file is read to tell whose it is.
const END_BYTES: u64 = 4096;

/// What may be at a path already.
#[derive(Clone, Copy)]
pub enum Replace {
    Nothing,
    /// An earlier file of this kind, told by its start or its end. An empty file, a pipe or a
    /// device will do too.
    Earlier(&'static str, fn(&[u8]) -> bool),
}

/// Fails now, rather than after an hour of work, if `path` could not be written.
pub fn check(path: &Path, replace: Replace) -> Result<()> {
    let probe = || {
        let Some(place) = destination(path, replace)? else { return Ok(()) };
        let folder = place.ancestors().skip(1).find(|above| above.exists());
        tempfile::tempfile_in(folder.unwrap_or(&place))?;
        anyhow::Ok(())
    };
    probe().with_context(|| format!("cannot write {}", path.display())).or_usage()
}

/// Writes all the files or none. Each is made under a hidden name, and renamed once all are whole.
pub fn write(files: &mut [(&Path, &mut dyn Read)], replace: Replace) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let (mut _held, mut drafts) = (None, Vec::new());
    for (path, text) in files {
        let mut draft = || {
            let Some(place) = destination(path, replace)? else {
                io::copy(text, &mut File::create(&path)?)?;
                return anyhow::Ok(());
            };
            _held.get_or_insert_with(hold_interrupts);
            let folder = place.parent().unwrap_or(&place);
            fs::create_dir_all(folder)?;
            // Not `tempfile_in`, whose files only their owner may read.
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            io::copy(text, file.as_file_mut())?;
            drafts.push((file.into_temp_path(), place));
            Ok(())
        };
        draft().with_context(|| failed(path)).or_usage()?;
    }
    let mut done = Vec::<PathBuf>::new();
    for (draft, place) in drafts {
        let renamed = match replace {
            Replace::Nothing => draft.persist_noclobber(&place),
            Replace::Earlier(..) => draft.persist(&place),
        };
        let undo = |_: &_| done.iter().for_each(|path| _ = fs::remove_file(path));
        renamed
            .map_err(|error| error.error)
            .inspect_err(undo)
            .with_context(|| failed(&place))
            .or_usage()?;
        done.push(place);
    }
    Ok(())
}

/// Removes a file that the caller knows to be ours, and its folder if that is left empty.
pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path)
        .with_context(|| format!("cannot remove {}", path.display()))
        .or_usage()?;
    _ = path.parent().map(fs::remove_dir);
    Ok(())
}

/// Makes a new folder whole or not at all. `fill` gets it under a hidden name.
pub fn write_folder(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let write = || {
        let (_held, place) = (hold_interrupts(), std::path::absolute(path)?);
        let above = place.parent().unwrap_or(&place);
        fs::create_dir_all(above)?;
        // Only its owner may read a temporary folder, so the draft is one inside it.
        let hidden = tempfile::tempdir_in(above)?;
        let draft = hidden.path().join("draft");
        fs::create_dir(&draft)?;
        fill(&draft)?;
        ensure!(place.symlink_metadata().is_err(), "it exists already");
        Ok(fs::rename(draft, &place)?)
    };
    write().with_context(|| format!("cannot write {}", path.display())).or_usage()
}

/// Where the file really goes, past any link. `None` for a pipe or a device.
fn destination(path: &Path, replace: Replace) -> Result<Option<PathBuf>> {
    ensure!(!path.is_dir(), "it is a folder; name a file in it");
    match replace {
        _ if path.symlink_metadata().is_err() => Ok(Some(std::path::absolute(path)?)),
        Replace::Nothing => Err(io::Error::from(io::ErrorKind::AlreadyExists).into()),
        Replace::Earlier(..) if !path.is_file() => Ok(None),
        Replace::Earlier(kind, is_ours) => {
            let ends = read_ends(path)?;
            ensure!(
                ends.is_empty() || is_ours(&ends),
                "it exists, and is not an earlier {kind}; remove it or name another file"
            );
            Ok(Some(path.real_path()?))
        }
    }
}

/// A short file whole, and a long one without its middle.
fn read_ends(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut ends) = (File::open(path)?, Vec::new());
    (&file).take(END_BYTES).read_to_end(&mut ends)?;
    let tail = file.metadata()?.len().saturating_sub(END_BYTES);
    file.seek(SeekFrom::Start(tail.max(END_BYTES)))?;
    file.take(END_BYTES).read_to_end(&mut ends).map(|_| ends)
}

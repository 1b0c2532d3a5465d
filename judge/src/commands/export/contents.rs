//! The files of a package, until they are saved as a folder or a zip.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::Result;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::check::{Content, Tidy};
use crate::model::{Data, usage};
use crate::sys::files::make_executable;
use crate::sys::store::{self, Replace};

#[derive(Default)]
pub struct Contents {
    files: BTreeMap<String, Entry>,
}

#[derive(PartialEq)]
struct Entry {
    data: Data,
    /// Otherwise it is written as the judge reads it: UTF-8, with plain line ends.
    is_verbatim: bool,
}

impl Contents {
    /// `stem.extension`, or the same with a number if that path is taken in any letter case.
    pub fn free_name(&self, stem: &str, extension: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
        let is_free = |name: &String| {
            let mut taken = self.files.keys().map(|it| it.get(..name.len()).unwrap_or_default());
            !taken.any(|it| it.eq_ignore_ascii_case(name))
        };
        [format!("{stem}{extension}")].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    pub fn insert(&mut self, name: &str, data: Data, is_verbatim: bool) -> Result<()> {
        let entry = Entry { data, is_verbatim };
        if self.files.get(name).is_some_and(|other| *other != entry) {
            return Err(usage!("two different files would both be {name}; rename one"));
        }
        self.files.insert(name.into(), entry);
        Ok(())
    }

    pub fn save(&self, path: &Path, is_zip: bool) -> Result<()> {
        if !is_zip {
            return store::write_folder(path, |folder| {
                self.each_file(|name, text, is_script| {
                    let file = folder.join(name);
                    fs::create_dir_all(file.with_file_name(""))?;
                    io::copy(text, &mut File::create_new(&file)?)?;
                    Ok(if is_script { make_executable(&file) } else { Ok(()) }?)
                })
            });
        }
        let mut zip = ZipWriter::new(tempfile::tempfile()?);
        self.each_file(|name, text, is_script| {
            let options = SimpleFileOptions::default().compression_level(Some(3));
            zip.start_file(name, options.unix_permissions(if is_script { 0o755 } else { 0o644 }))?;
            Ok(io::copy(text, &mut zip).map(drop)?)
        })?;
        let mut file = zip.finish()?;
        file.rewind()?;
        store::write(&mut [(path, &mut file)], Replace::Nothing)
    }

    fn each_file(
        &self,
        mut write: impl FnMut(&str, &mut dyn Read, bool) -> Result<()>,
    ) -> Result<()> {
        for (name, Entry { data, is_verbatim }) in &self.files {
            let content = Content::open(data)?;
            let is_script = matches!(data, Data::Bytes(bytes) if bytes.starts_with(b"#!"));
            match is_verbatim {
                true => write(name, &mut content.reader(), is_script)?,
                false => write(name, &mut Tidy::new(&content)?, false)?,
            }
        }
        Ok(())
    }
}

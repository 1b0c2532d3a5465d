//! Has Cargo build the resolved crates, and keeps copies of them that no later build can change.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::command::Cargo;
use super::resolve::Resolution;
use crate::build::command::CompileError;
use crate::build::deps;
use crate::build::template::word;
use crate::bundle::crates::{Library, LibraryId, Origin};
use crate::cache::{Entry, Key, Made};
use crate::model::text::excerpt;

/// The record of an entry that holds the compiled libraries.
#[derive(Default, Serialize, Deserialize)]
pub struct Compiled {
    /// What offers them to rustc.
    pub flags: Vec<String>,
    /// The user's files that they were made from.
    pub inputs: Vec<PathBuf>,
}

/// The parts of Cargo's JSON messages that matter here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    package_id: LibraryId,
    /// What was compiled.
    filenames: Vec<PathBuf>,
    /// Where a build script wrote.
    out_dir: Option<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
}

impl Cargo<'_> {
    pub fn compile(&self, resolution: &Entry<Resolution>) -> Result<Entry<Compiled>> {
        // An entry's folder is new whenever its contents are, so the key follows them.
        let key = Key::new("crates").with_path(&resolution.folder).with(self.flags().join("\0"));
        self.builder.cache.obtain(&key, |folder| {
            let names = Vec::from_iter(resolution.record.crates.direct.keys().cloned()).join(", ");
            self.builder.events.progress(&format!("building {names}, for this and later runs"));
            let shared = self.builder.cache.lasting_folder("cargo")?;
            // Cargo's own lock would end before the copies are made.
            let lock = File::create(shared.folder.join("judge.lock"))?;
            _ = lock.lock();
            // Cargo puts the folder on a search path, which cannot hold a `:`.
            let spare =
                env::join_paths([&shared.folder]).is_err().then(TempDir::new).transpose()?;
            let target = spare.as_ref().map_or(&*shared.folder, TempDir::path);
            let (messages, inputs) = self.build(resolution, target)?;
            let flags = copy_libraries(&messages, &resolution.record, target, folder)?;
            let all_inputs = [&inputs[..], &resolution.record.inputs].concat();
            Ok(Made { record: Compiled { flags, inputs: all_inputs }, inputs })
        })
    }

    /// Returns Cargo's messages, and the files that the local libraries were made from.
    fn build(
        &self,
        resolution: &Entry<Resolution>,
        target: &Path,
    ) -> Result<(Vec<Message>, Vec<PathBuf>)> {
        let (cache, Resolution { crates, platform, .. }) =
            (&self.builder.cache, &resolution.record);
        let run = |arguments: &[&str]| {
            let common = ["--frozen", "--profile=judge", "--target", platform];
            self.run(&[arguments, &common].concat(), &resolution.folder, target)
        };
        // Cargo goes by modification times, and misses a file that an older one replaced. So each
        // local library has an empty entry, which stays valid while its contents do.
        let local = crates.libraries.iter().filter(|(_, it)| it.origin == Origin::Local);
        let unchanged = |library: &Library| Key::new("crate sources").with_path(&library.root);
        let changed = local.clone().filter(|(_, it)| cache.find::<()>(&unchanged(it)).is_none());
        let changed: Vec<_> = changed.flat_map(|(id, _)| ["--package", id]).collect();
        if !changed.is_empty()
            && let Some(said) = run(&[&["clean"], &changed[..]].concat())?.failure
        {
            bail!("cannot remove the earlier build of a crate; Cargo says:\n{said}");
        }

        let output = run(&["build", "--message-format=json"])?;
        let messages = output.stdout.lines().filter_map(|line| serde_json::from_str(line).ok());
        let messages: Vec<Message> = messages.collect();
        if let Some(said) = output.failure {
            return Err(failure(messages, &said));
        }
        let mut all_inputs = Vec::new();
        for (id, library) in local {
            let own = messages.iter().filter(|message| message.package_id == *id);
            let mut inputs: Vec<_> = own.flat_map(|message| message.inputs(library)).collect();
            inputs.retain(|file| !file.starts_with(cache.root()) && !file.starts_with(target));
            all_inputs.extend(inputs.clone());
            cache.obtain(&unchanged(library), |_| Ok(Made { record: (), inputs }))?;
        }
        Ok((messages, all_inputs))
    }
}

/// The user's code is at fault only if the compiler or a build script says so.
fn failure(messages: Vec<Message>, said: &str) -> anyhow::Error {
    let diagnostics = messages.into_iter().filter_map(|message| message.message);
    let errors = diagnostics.filter(|it| it.level.starts_with("error"));
    let errors: String = errors.map(|it| it.rendered).collect();
    let is_in_code = !errors.is_empty() || said.contains("custom build command");
    let text = excerpt(&(errors + said), 150, 20, 1000);
    if is_in_code && !text.contains("No space left on device") {
        return CompileError(text).into();
    }
    anyhow!("cannot build the crates; Cargo says:\n{text}")
}

impl Message {
    /// The files that this step of building `library` read.
    fn inputs(&self, library: &Library) -> Vec<PathBuf> {
        if let Some(out_dir) = &self.out_dir {
            let said = fs::read_to_string(out_dir.with_file_name("output")).unwrap_or_default();
            let named = said.lines().filter_map(|line| line.split_once(":rerun-if-changed="));
            let mut places: Vec<_> = named.map(|(_, path)| library.folder.join(path)).collect();
            // A build script that names nothing depends on its whole package.
            places.extend(places.is_empty().then(|| library.folder.clone()));
            let is_own =
                |it: &walkdir::DirEntry| ![".git", "target"].iter().any(|x| it.file_name() == *x);
            let all =
                places.iter().flat_map(|it| WalkDir::new(it).into_iter().filter_entry(is_own));
            return all.flatten().map(|it| it.into_path()).filter(|it| it.is_file()).collect();
        }
        // rustc lists what it read for `libNAME-HASH.rlib` in `NAME-HASH.d`. A build script has
        // been renamed, but has a folder to itself.
        let Some(product) = self.filenames.first() else { return Vec::new() };
        let stem = product.file_stem().unwrap_or_default().to_string_lossy();
        let files = fs::read_dir(product.with_file_name("")).into_iter().flatten().flatten();
        let lists = files.map(|file| file.path()).filter(|file| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_own = |name| stem.ends_with(name) || stem.starts_with("build-script-");
            name.strip_suffix(".d").is_some_and(is_own)
        });
        let read = |list| deps::read(&fs::read(list).unwrap_or_default(), &library.folder);
        lists.flat_map(read).collect()
    }
}

/// Copies what rustc will need from `target` to `folder`, and returns the flags that name it.
fn copy_libraries(
    messages: &[Message],
    Resolution { crates, platform, .. }: &Resolution,
    target: &Path,
    folder: &Path,
) -> Result<Vec<String>> {
    let mut copies: BTreeMap<&LibraryId, Vec<PathBuf>> = BTreeMap::new();
    for Message { package_id, filenames, .. } in messages {
        let Some(library) = crates.libraries.get(package_id) else { continue };
        for file in filenames {
            let extension = file.extension().unwrap_or_default();
            let is_needed = match library.is_procedural_macro {
                true => extension == env::consts::DLL_EXTENSION,
                false if !file.starts_with(target.join(platform)) => false,
                false => extension == "rlib" || extension == "rmeta",
            };
            if is_needed {
                let copy = folder.join(file.file_name().unwrap_or_default());
                fs::copy(file, &copy)?;
                copies.entry(package_id).or_default().push(copy);
            }
        }
    }
    let mut flags = vec![format!("-Ldependency={}", word(folder)?)];
    for (name, id) in &crates.direct {
        for copy in copies.get(id).into_iter().flatten() {
            flags.push(format!("--extern={name}={}", word(copy)?));
        }
    }
    Ok(flags)
}

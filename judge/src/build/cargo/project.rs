//! The crates that a Rust solution may use: those of its Cargo project, of its `include` folders
//! and of the online judge. Cargo is not asked, because most solutions use none.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::model::Program;
use crate::sys::files::RealPath;

#[derive(Default)]
pub struct Project {
    /// Where Cargo is run, so that it finds the user's `.cargo/config.toml`.
    pub folder: PathBuf,
    pub edition: Option<String>,
    /// The preferred ones first.
    pub dependencies: Vec<Dependency>,
    /// The workspace's `[patch]` table.
    pub patch: Table,
    pub lock_file: Option<PathBuf>,
    /// Why a manifest could not be read. That matters only to a solution that misses a crate.
    pub unreadable: BTreeSet<String>,
    /// Every path whose content or absence led to this result.
    pub consulted: BTreeSet<PathBuf>,
}

pub struct Dependency {
    /// Its key in `[dependencies]`.
    pub key: String,
    /// Its value there, with nothing inherited and no relative path.
    pub entry: Table,
    /// What code calls it. Of a crate that is yet to be fetched, that is unknown.
    pub name: Option<String>,
    /// The top module of a library that has no manifest.
    pub bare_root: Option<PathBuf>,
    pub is_from_judge: bool,
}

impl Dependency {
    /// Where its name is unknown, this goes by custom: `ac-library-rs` is `ac_library`.
    pub fn answers_to(&self, name: &str) -> bool {
        let letters = |text: &str| -> String {
            text.split(['-', '_']).filter(|word| !matches!(*word, "rs" | "rust")).collect()
        };
        self.name.as_ref().map_or_else(|| letters(&self.key) == letters(name), |own| own == name)
    }
}

impl Project {
    pub fn of(program: &Program) -> Self {
        let source = program.home().real_path().unwrap_or_else(|_| program.home().into());
        let beside = source.parent().unwrap_or(&source);
        let mut project = Self { folder: beside.into(), ..Self::default() };
        if let Some(folder) = beside.ancestors().find(|up| project.exists(up.join("Cargo.toml"))) {
            project.read_package(folder);
        }
        for folder in program.include.iter().filter_map(|folder| folder.real_path().ok()) {
            project.offer_library(&folder);
        }
        for (key, entry) in program.language.iter().flat_map(|language| &language.crates) {
            let dependency = project.dependency(key, spelled_out(entry, beside));
            project.dependencies.push(Dependency { is_from_judge: true, ..dependency });
        }
        project
    }

    fn read_package(&mut self, folder: &Path) {
        let manifest = self.manifest(folder);
        let stated_top = get(&manifest, &["package", "workspace"]).and_then(Value::as_str);
        let start = stated_top.map_or(folder.into(), |top| folder.join(top));
        let mut above = start.ancestors().map(|above| (above, self.manifest(above)));
        let found = above.find(|(_, manifest)| manifest.get("workspace").is_some());
        let (top, top_manifest) = found.unwrap_or((folder, manifest.clone()));
        let inherited = |section, key: &str, own: &Value| {
            own.get("workspace").and(get(&top_manifest, &["workspace", section, key]))
        };

        let edition = get(&manifest, &["package", "edition"]);
        let edition = edition.map(|own| inherited("package", "edition", own).unwrap_or(own));
        self.edition = edition.and_then(Value::as_str).map(String::from);
        self.lock_file = Some(top.join("Cargo.lock")).filter(|file| self.exists(file.clone()));
        for (registry, patches) in entries(top_manifest.get("patch")) {
            let patches = entries(Some(patches));
            let patches = patches.map(|(key, entry)| (key.clone(), spelled_out(entry, top).into()));
            self.patch.insert(registry.clone(), Value::Table(patches.collect()));
        }
        for section in ["dependencies", "dev-dependencies"] {
            let targets = entries(manifest.get("target")).map(|(_, target)| target);
            let tables = [&manifest].into_iter().chain(targets);
            for (key, own) in tables.flat_map(|table| entries(table.get(section))) {
                let shared = inherited("dependencies", key, own);
                let mut entry = shared.map_or(spelled_out(own, folder), |it| spelled_out(it, top));
                let lists = shared.into_iter().chain([own]).filter_map(|it| it.get("features"));
                let features = lists.filter_map(Value::as_array).flatten().cloned();
                entry.insert("features".into(), Value::Array(features.collect()));
                entry.remove("optional");
                let dependency = self.dependency(key, entry);
                self.dependencies.push(dependency);
            }
        }
        if manifest.get("package").is_some() {
            self.offer_library(folder);
        }
    }

    fn offer_library(&mut self, folder: &Path) {
        let manifest = self.manifest(folder);
        let package = get(&manifest, &["package", "name"]).and_then(Value::as_str);
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let key = package.map_or(identifier(&folder_name), String::from);
        let path = ("path".to_owned(), folder.to_string_lossy().as_ref().into());
        let dependency = self.dependency(&key, Table::from_iter([path]));
        let has_root = manifest.get("lib").is_some() || self.exists(folder.join("src/lib.rs"));
        if has_root || dependency.bare_root.is_some() {
            self.dependencies.push(dependency);
        }
    }

    fn dependency(&mut self, key: &str, entry: Table) -> Dependency {
        let mut name = entry.contains_key("package").then(|| identifier(key));
        let mut bare_root = None;
        if let Some(folder) = entry.get("path").and_then(Value::as_str).map(Path::new) {
            let manifest = self.manifest(folder);
            let stated = get(&manifest, &["lib", "name"]).and_then(Value::as_str);
            name = name.or(Some(identifier(stated.unwrap_or(key))));
            if !folder.join("Cargo.toml").is_file() {
                let mut roots = ["src/lib.rs", "lib.rs"].into_iter().map(|root| folder.join(root));
                bare_root = roots.find(|root| self.exists(root.clone()));
            }
        }
        Dependency { key: key.into(), entry, name, bare_root, is_from_judge: false }
    }

    /// Empty where there is none, or none that can be read.
    fn manifest(&mut self, folder: &Path) -> Value {
        let file = folder.join("Cargo.toml");
        let mut table = Table::new();
        if self.exists(file.clone()) {
            match (|| anyhow::Ok(fs::read_to_string(&file)?.parse()?))() {
                Ok(read) => table = read,
                Err(error) => {
                    self.unreadable.insert(format!("cannot read {}: {error}", file.display()));
                }
            }
        }
        table.into()
    }

    fn exists(&mut self, file: PathBuf) -> bool {
        let exists = file.is_file();
        self.consulted.insert(file);
        exists
    }
}

/// A dependency's entry as a table that means the same in any folder.
fn spelled_out(entry: &Value, folder: &Path) -> Table {
    let version = || Table::from_iter([("version".into(), entry.clone())]);
    let mut table = entry.as_table().cloned().unwrap_or_else(version);
    if let Some(Value::String(path)) = table.get_mut("path") {
        *path = folder.join(&path).to_string_lossy().into();
    }
    table
}

fn identifier(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "_")
}

fn get<'a>(table: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(table, |value, key| value.get(key))
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

//! Finds the local library crates that a Rust solution may use, as Cargo would, without Cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use toml::{Table, Value};

use crate::sys::files::RealPath;

/// An index into [`Crates::libraries`].
pub type LibraryId = usize;

/// Libraries by the name that code calls them. A broken one holds the reason, which matters only
/// to code that uses it.
pub type Dependencies = BTreeMap<String, Result<LibraryId, String>>;

#[derive(Default)]
pub struct Crates {
    pub libraries: Vec<Library>,
    /// What the solution itself may use.
    pub direct: Dependencies,
    /// Why a manifest could not be read, when even the names that it offers are unknown.
    pub unreadable: Vec<String>,
    /// Every path whose content or absence led to this result.
    pub consulted: BTreeSet<PathBuf>,
}

pub struct Library {
    pub name: String,
    pub folder: PathBuf,
    /// The file of the top module, usually `src/lib.rs`.
    pub root: PathBuf,
    pub edition: String,
    pub features: BTreeSet<String>,
    pub dependencies: Dependencies,
    /// The package's name, version, licence, authors and repository, if it gives any of the last three.
    pub credit: Option<String>,
    manifest: Manifest,
}

impl Crates {
    /// Looks in the nearest `Cargo.toml` above `solution`, then in the `include` folders.
    pub fn find(solution: &Path, include: &[PathBuf]) -> Self {
        let mut crates = Self::default();
        let solution = solution.real_path().unwrap_or_else(|_| solution.into());
        let mut folders = solution.ancestors().skip(1);
        let package = folders.find(|folder| crates.exists(folder.join("Cargo.toml")));
        if let Some(Err(error)) = package.map(|folder| crates.offer_dependencies(folder)) {
            crates.unreadable.push(format!("{error:#}"));
        }
        for folder in package.into_iter().chain(include.iter().map(|f| &**f)) {
            if let Err(error) = crates.offer_library(folder) {
                crates.unreadable.push(format!("{error:#}"));
            }
        }
        crates.unreadable.dedup();
        crates
    }

    fn offer_dependencies(&mut self, folder: &Path) -> Result<()> {
        let manifest = self.manifest(folder)?;
        for section in ["dependencies", "dev-dependencies"] {
            for dependency in manifest.dependencies(section) {
                let (name, library) = self.follow(&dependency);
                self.direct.entry(name).or_insert(library);
            }
        }
        Ok(())
    }

    fn offer_library(&mut self, folder: &Path) -> Result<()> {
        let manifest = self.manifest(folder)?;
        if self.root(&manifest).is_some() {
            let library = self.load(folder, &["default".into()]);
            let library = library.map_err(|error| format!("{error:#}"));
            self.direct.entry(manifest.name()).or_insert(library);
        }
        Ok(())
    }

    fn follow(&mut self, dependency: &Dependency) -> (String, Result<LibraryId, String>) {
        let key = &dependency.key;
        let library = match &dependency.folder {
            Some(folder) => self.load(folder, &dependency.features),
            None => Err(anyhow!(
                "it is not a local crate; keep a copy of it and depend on that with `path`"
            )),
        };
        let name = match library {
            Ok(id) if !dependency.renamed => self.libraries[id].name.clone(),
            _ => key.replace('-', "_"),
        };
        let explain = |error| format!("cannot use the crate `{key}`: {error:#}");
        (name, library.map_err(explain))
    }

    fn load(&mut self, folder: &Path, features: &[String]) -> Result<LibraryId> {
        let manifest = self.manifest(folder)?;
        let mut known = self.libraries.iter();
        let id = match known.position(|library| library.folder == manifest.folder) {
            Some(id) => id,
            None => self.add(manifest)?,
        };
        for feature in features {
            self.enable(id, feature);
        }
        Ok(id)
    }

    fn add(&mut self, manifest: Manifest) -> Result<LibraryId> {
        let folder = manifest.folder.clone();
        let shown = folder.display();
        let root = self.root(&manifest);
        let root = root.with_context(|| format!("{shown} has no src/lib.rs"))?;
        ensure!(
            manifest.get(&["lib", "proc-macro"]) != Some(&Value::Boolean(true)),
            "{shown} is a procedural macro, which cannot be part of one file; use `macro_rules!`"
        );
        let id = self.libraries.len();
        let dependencies = manifest.dependencies("dependencies");
        // Cargo's default is 2015, but a folder with no manifest was not written for Cargo.
        let has_manifest = !manifest.table.is_empty();
        let default_edition = if has_manifest { "2015" } else { "2021" };
        let edition = manifest.package("edition").and_then(Value::as_str);
        self.libraries.push(Library {
            name: manifest.name(),
            folder,
            root,
            edition: edition.unwrap_or(default_edition).into(),
            features: BTreeSet::new(),
            dependencies: Dependencies::new(),
            credit: manifest.credit(),
            manifest,
        });
        for dependency in dependencies.iter().filter(|each| !each.optional) {
            self.depend(id, dependency);
        }
        Ok(id)
    }

    fn depend(&mut self, id: LibraryId, dependency: &Dependency) {
        let (name, library) = self.follow(dependency);
        self.libraries[id].dependencies.insert(name, library);
    }

    /// `feature` is as in a `[features]` list: `name`, `dep:crate`, `crate/name` or `crate?/name`.
    fn enable(&mut self, id: LibraryId, feature: &str) {
        let library = &mut self.libraries[id];
        let (name, inner) = feature.split_once('/').unzip();
        let name = name.unwrap_or(feature);
        let listed = library.manifest.get(&["features", feature]);
        let implied = listed.map(|list| strings(Some(list)));
        let is_own = !name.starts_with("dep:") && !name.ends_with('?');
        if is_own && !library.features.insert(name.into()) && inner.is_none() {
            return;
        }
        if let Some(implied) = implied {
            return implied.iter().for_each(|each| self.enable(id, each));
        }
        let key = name.trim_start_matches("dep:").trim_end_matches('?');
        let mut dependencies = library.manifest.dependencies("dependencies");
        dependencies.retain(|dependency| dependency.key == key);
        for mut dependency in dependencies {
            dependency.features.extend(inner.map(String::from));
            self.depend(id, &dependency);
        }
    }

    fn root(&mut self, manifest: &Manifest) -> Option<PathBuf> {
        let stated = manifest.get(&["lib", "path"]).and_then(Value::as_str);
        let places = match stated {
            Some(path) => vec![path],
            None if manifest.table.is_empty() => vec!["src/lib.rs", "lib.rs"],
            None => vec!["src/lib.rs"],
        };
        let mut places = places.into_iter().map(|path| manifest.folder.join(path));
        places.find(|path| self.exists(path.clone()))
    }

    fn manifest(&mut self, folder: &Path) -> Result<Manifest> {
        self.consulted.insert(folder.join("Cargo.toml"));
        let real = folder.real_path();
        let folder = real.with_context(|| format!("cannot open {}", folder.display()))?;
        let table = self.table(&folder)?;
        let mut workspace = (folder.clone(), Table::new());
        for above in folder.ancestors().take_while(|_| !table.is_empty()) {
            if let Some(Value::Table(shared)) = self.table(above)?.remove("workspace") {
                workspace = (above.into(), shared);
                break;
            }
        }
        Ok(Manifest { folder, table, workspace })
    }

    /// Empty where there is no `Cargo.toml`.
    fn table(&mut self, folder: &Path) -> Result<Table> {
        let file = folder.join("Cargo.toml");
        if !self.exists(file.clone()) {
            return Ok(Table::new());
        }
        let read = || anyhow::Ok(fs::read_to_string(&file)?.parse()?);
        read().with_context(|| format!("cannot read {}", file.display()))
    }

    fn exists(&mut self, file: PathBuf) -> bool {
        let exists = file.is_file();
        self.consulted.insert(file);
        exists
    }
}

struct Manifest {
    folder: PathBuf,
    table: Table,
    /// The workspace's folder and `[workspace]` table, from which `workspace = true` inherits.
    workspace: (PathBuf, Table),
}

struct Dependency {
    key: String,
    /// `None` for a crate from a registry or from git.
    folder: Option<PathBuf>,
    features: Vec<String>,
    optional: bool,
    renamed: bool,
}

impl Manifest {
    fn get(&self, keys: &[&str]) -> Option<&Value> {
        let first = self.table.get(keys[0])?;
        keys[1..].iter().try_fold(first, |value, key| value.get(key))
    }

    fn inherited(&self, section: &str, key: &str, own: &Value) -> Option<&Value> {
        own.get("workspace")?;
        self.workspace.1.get(section)?.get(key)
    }

    fn package(&self, key: &str) -> Option<&Value> {
        let own = self.get(&["package", key])?;
        self.inherited("package", key, own).or(Some(own))
    }

    fn name(&self) -> String {
        let stated = self.get(&["lib", "name"]).or(self.package("name"));
        let folder = self.folder.file_name().unwrap_or_default();
        let folder = folder.to_string_lossy();
        let name = stated.and_then(Value::as_str).unwrap_or(&folder);
        name.replace(|c: char| !c.is_alphanumeric(), "_")
    }

    fn credit(&self) -> Option<String> {
        let keys = ["name", "version", "license", "authors", "repository"];
        let facts = keys.map(|key| strings(self.package(key)));
        let has_terms = facts[2..].iter().any(|fact| !fact.is_empty());
        has_terms.then(|| facts.concat().join(", "))
    }

    fn dependencies(&self, section: &str) -> Vec<Dependency> {
        let targets = self.get(&["target"]).and_then(Value::as_table);
        let per_target = targets.into_iter().flat_map(Table::values);
        let sections = per_target.filter_map(|target| target.get(section));
        let sections = self.get(&[section]).into_iter().chain(sections);
        let entries = sections.filter_map(Value::as_table).flatten();
        entries.map(|(key, own)| self.dependency(key, own)).collect()
    }

    fn dependency(&self, key: &str, own: &Value) -> Dependency {
        let (base, entry) = match self.inherited("dependencies", key, own) {
            Some(shared) => (&self.workspace.0, shared),
            None => (&self.folder, own),
        };
        let mut features = strings(entry.get("features"));
        features.extend(strings(own.get("features")));
        if entry.get("default-features") != Some(&Value::Boolean(false)) {
            features.push("default".into());
        }
        let path = entry.get("path").and_then(Value::as_str);
        Dependency {
            key: key.into(),
            folder: path.map(|path| base.join(path)),
            features,
            optional: own.get("optional") == Some(&Value::Boolean(true)),
            renamed: entry.get("package").is_some(),
        }
    }
}

fn strings(value: Option<&Value>) -> Vec<String> {
    match value {
        Some(Value::String(one)) => vec![one.clone()],
        Some(Value::Array(many)) => many.iter().flat_map(|one| strings(Some(one))).collect(),
        _ => Vec::new(),
    }
}

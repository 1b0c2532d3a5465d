//! Makes a package that depends on some of a project's crates, and has Cargo fetch them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use toml::{Table, toml};

use super::command::Cargo;
use super::project::Dependency;
use crate::build::command::CompileError;
use crate::build::template::word;
use crate::bundle::crates::{Crates, Externs, Library, LibraryId, Origin};
use crate::cache::{Entry, Key, Made};
use crate::model::usage;

/// The record of an entry that holds the package and its lock file.
#[derive(Serialize, Deserialize)]
pub struct Resolution {
    pub crates: Crates,
    pub platform: String,
    /// The user's files that it rests on.
    pub inputs: Vec<PathBuf>,
}

impl Cargo<'_> {
    pub fn resolve(&self, wanted: &[&Dependency]) -> Result<Entry<Resolution>> {
        let files = self.package(wanted)?;
        let folders = self.project.folder.ancestors().map(|folder| folder.join(".cargo"));
        let folders = folders.chain(std::env::var_os("CARGO_HOME").map(PathBuf::from));
        let configs =
            folders.flat_map(|folder| ["config.toml", "config"].map(|it| folder.join(it)));
        let configs: Vec<_> = configs.filter(|file| file.is_file()).collect();
        let recipe = serde_json::to_vec(&(&files, &configs, &*self.toolchain))?;
        self.builder.cache.obtain(&Key::new("resolution").with(recipe), |folder| {
            for (name, text) in &files {
                let file = folder.join(name);
                fs::create_dir_all(file.parent().unwrap_or(folder))?;
                fs::write(file, text)?;
            }
            let platform = self.platform()?;
            let mut crates = self.metadata(wanted, folder, &platform)?.crates();
            // A library that has no manifest is at home with its sources, and not with ours.
            for library in crates.libraries.values_mut() {
                let root = Some(&library.root);
                let bare = wanted.iter().find(|it| it.bare_root.as_ref() == root);
                if let Some(home) = bare.and_then(|it| it.entry.get("path")?.as_str()) {
                    library.folder = home.into();
                }
            }
            let (local, fetched): (Vec<_>, Vec<_>) =
                crates.libraries.values().partition(|library| library.origin == Origin::Local);
            // A manifest may inherit from any above it.
            let folders = local.iter().flat_map(|library| library.folder.ancestors());
            let own: Vec<_> = folders.map(|up| up.join("Cargo.toml")).chain(configs).collect();
            let fetched = fetched.iter().map(|library| library.folder.join("Cargo.toml"));
            let inputs = fetched.chain(own.clone()).collect();
            Ok(Made { record: Resolution { crates, platform, inputs: own }, inputs })
        })
    }

    /// The name and text of each file of the package.
    fn package(&self, wanted: &[&Dependency]) -> Result<Vec<(String, String)>> {
        let (mut files, mut dependencies) = (vec![("lib.rs".into(), String::new())], Table::new());
        for Dependency { key, entry, bare_root, .. } in wanted {
            let mut entry = entry.clone();
            if let Some(root) = bare_root {
                let folder = format!("bare-{}", files.len());
                files.push((
                    format!("{folder}/Cargo.toml"),
                    manifest(key, &word(root)?).to_string(),
                ));
                let path = format!("../{folder}");
                entry = toml! { path = path };
            }
            dependencies.insert(key.clone(), entry.into());
        }
        let mut inner = manifest("judge-solution", "../lib.rs");
        inner.insert("dependencies".into(), dependencies.into());
        // For a member of the workspace, Cargo would insist that every manifest above each of its
        // dependencies is sound. The user's may have no target, with `a.rs` right beside it.
        let (mut top, patch) = (manifest("judge-workspace", "lib.rs"), self.project.patch.clone());
        // With this profile Cargo passes no flags of its own, so the solution's flags decide.
        top.extend(toml! {
            workspace = { exclude = ["solution"] }
            dependencies = { judge-solution = { path = "solution" } }
            patch = patch
            profile = { judge = { inherits = "dev", debug = false, opt-level = 0 } }
        });
        files.push(("solution/Cargo.toml".into(), inner.to_string()));
        files.push(("Cargo.toml".into(), top.to_string()));
        if let Some(file) = &self.project.lock_file {
            files.push(("Cargo.lock".into(), String::from_utf8_lossy(&fs::read(file)?).into()));
        }
        Ok(files)
    }

    /// The network is used only if what was fetched before is not enough.
    fn metadata(&self, wanted: &[&Dependency], folder: &Path, platform: &str) -> Result<Metadata> {
        let online = ["metadata", "--format-version=1", "--filter-platform", platform];
        let target = self.builder.cache.lasting_folder("cargo")?;
        let names = Vec::from_iter(wanted.iter().map(|it| format!("`{}`", it.key))).join(", ");
        let mut output =
            self.run(&[&online[..], &["--offline"]].concat(), folder, &target.folder)?;
        if output.failure.is_some() {
            self.builder.events.progress(&format!("fetching {names}"));
            output = self.run(&online, folder, &target.folder)?;
        }
        let Some(said) = output.failure else { return Ok(serde_json::from_str(&output.stdout)?) };
        let is_about_ours = |line: &&str| line.contains("`judge-workspace") && line.contains("...");
        let said = Vec::from_iter(said.lines().filter(|line| !is_about_ours(line))).join("\n");
        let ours = format!("`judge-solution v0.0.0 ({})`", folder.join("solution").display());
        let said = said.replace(&ours, "yours");
        // That is no fault of the solution's.
        if ["download", "failed to fetch", "offline"].iter().any(|sign| said.contains(sign)) {
            return Err(usage!("cannot fetch {names}; Cargo says:\n{said}"));
        }
        Err(CompileError(format!("cannot use {names}; Cargo says:\n{said}")).into())
    }
}

fn manifest(name: &str, root: &str) -> Table {
    toml! {
        package = { name = name, version = "0.0.0", edition = "2021" }
        lib = { path = root }
    }
}

/// The parts of `cargo metadata` that matter here.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Graph,
}

#[derive(Deserialize)]
struct Package {
    id: LibraryId,
    name: String,
    version: String,
    source: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    license: Option<String>,
    authors: Vec<String>,
    repository: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    edition: String,
}

#[derive(Deserialize)]
struct Graph {
    root: LibraryId,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: LibraryId,
    features: BTreeSet<String>,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: LibraryId,
}

impl Metadata {
    fn crates(self) -> Crates {
        let mut crates = Crates::default();
        let Graph { root, nodes } = self.resolve;
        let below_root = nodes.iter().filter(|node| node.id == root).flat_map(|node| &node.deps);
        let solution = below_root.map(|edge| edge.pkg.clone()).next();
        for Node { id, features, deps } in nodes.into_iter().filter(|node| node.id != root) {
            let dependencies = deps.into_iter().map(|edge| (edge.name, edge.pkg)).collect();
            if Some(&id) == solution.as_ref() {
                crates.direct = dependencies;
            } else if let Some(package) = self.packages.iter().find(|package| package.id == id) {
                crates.libraries.extend(package.library(features, dependencies).map(|it| (id, it)));
            }
        }
        crates
    }
}

impl Package {
    fn library(&self, features: BTreeSet<String>, dependencies: Externs) -> Option<Library> {
        let target = |kind: &str| self.targets.iter().find(|it| it.kind.iter().any(|k| k == kind));
        let library = ["lib", "rlib", "dylib", "proc-macro"].into_iter().find_map(target)?;
        let credits = self.license.iter().chain(&self.authors).chain(&self.repository);
        Some(Library {
            name: library.name.replace('-', "_"),
            package: self.name.clone(),
            version: self.version.clone(),
            origin: match &self.source {
                None => Origin::Local,
                Some(source) if source.starts_with("git+") => Origin::Git,
                Some(_) => Origin::Registry,
            },
            folder: self.manifest_path.parent()?.into(),
            root: library.src_path.clone(),
            edition: library.edition.clone(),
            features,
            dependencies,
            credits: credits.cloned().collect(),
            is_procedural_macro: target("proc-macro").is_some(),
            has_build_script: target("custom-build").is_some(),
            judge_version: None,
        })
    }
}

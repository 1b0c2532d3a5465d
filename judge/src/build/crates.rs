//! Supplies a Rust solution with the local library crates that it uses.
//!
//! The compiler is first run without any, and its complaints name the ones to build. So a solution
//! that uses none pays nothing, and a broken library stops only the solutions that need it. Each
//! library is compiled where it lies, into a cache entry of its own: errors and panics name the
//! user's files, and an edit to the solution does not build it again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::builder::Builder;
use super::command::{self, CompileError};
use super::deps;
use super::template::word;
use super::toolchain::Toolchain;
use crate::bundle::cargo::{Crates, Dependencies, Library, LibraryId};
use crate::cache::{Entry, Key, Made};
use crate::model::{Language, Program};

/// Calls `compile` with the value of `{crates}` until it succeeds or no crate can help. Returns
/// the paths that the crates were made from, some of which matter by their absence.
pub fn supply(
    builder: &Builder,
    program: &Program,
    language: &Language,
    mut compile: impl FnMut(Vec<String>) -> Result<()>,
) -> Result<Vec<PathBuf>> {
    let Err(mut error) = compile(Vec::new()) else { return Ok(Vec::new()) };
    // Untrusted code has no business with the crates that happen to lie around it.
    if !language.compile.mentions("{crates}") || !program.trust.is_trusted() {
        return Err(error);
    }
    let crates = Crates::find(&program.path, &program.include);
    let toolchain = builder.toolchain(language)?;
    let mut libraries = Libraries {
        builder,
        language,
        toolchain: &toolchain,
        crates: &crates,
        built: BTreeMap::new(),
    };
    let mut used = BTreeMap::new();
    loop {
        let CompileError(text) = error.downcast()?;
        let known = used.len();
        for (name, library) in crates.direct.iter().filter(|(name, _)| is_missed(name, &text)) {
            used.extend(library.iter().map(|&id| (&**name, id)));
        }
        if used.len() == known {
            return Err(explained(text, &crates.direct, &crates.unreadable));
        }
        match compile(libraries.flags(&used)?) {
            Ok(()) => break,
            Err(next) => error = next,
        }
    }
    let sources = libraries.built.values().flatten().flat_map(|entry| &entry.record);
    Ok(sources.chain(&crates.consulted).cloned().collect())
}

/// Whether rustc says that it cannot find something whose name starts with `name`.
fn is_missed(name: &str, errors: &str) -> bool {
    let spellings = [format!("`{name}`"), format!("`{name}::")];
    complaints(errors).any(|line| spellings.iter().any(|spelling| line.contains(spelling)))
}

fn complaints(errors: &str) -> impl Iterator<Item = &str> {
    let codes = ["error[E0432]", "error[E0433]", "error[E0463]"];
    errors.lines().filter(move |line| codes.iter().any(|code| line.starts_with(code)))
}

/// Puts the reason why a crate is missing above the compiler's text.
fn explained(errors: String, dependencies: &Dependencies, unreadable: &[String]) -> anyhow::Error {
    let missed = dependencies.iter().filter(|(name, _)| is_missed(name, &errors));
    let unreadable = unreadable.iter().filter(|_| complaints(&errors).next().is_some());
    let reasons = missed.filter_map(|(_, library)| library.as_ref().err()).chain(unreadable);
    let reasons: String = reasons.map(|reason| format!("{}\n", reason.trim_end())).collect();
    CompileError(reasons + &errors).into()
}

/// The libraries of one build.
struct Libraries<'a> {
    builder: &'a Builder,
    language: &'a Language,
    toolchain: &'a Toolchain,
    crates: &'a Crates,
    /// Each with the files that it was made from. `None` while its dependencies are being built.
    built: BTreeMap<LibraryId, Option<Entry<Vec<PathBuf>>>>,
}

impl Libraries<'_> {
    /// Builds the libraries, and returns the flags that offer them under these names.
    fn flags(&mut self, libraries: &BTreeMap<&str, LibraryId>) -> Result<Vec<String>> {
        let mut flags = Vec::new();
        for (name, &id) in libraries {
            flags.push(format!("--extern={name}={}", word(&self.archive(id)?)?));
        }
        Ok([flags, self.search_paths()?].concat())
    }

    /// Where rustc finds the dependencies of dependencies.
    fn search_paths(&self) -> Result<Vec<String>> {
        let entries = self.built.values().flatten();
        entries.map(|entry| Ok(format!("-Ldependency={}", word(&entry.folder)?))).collect()
    }

    fn archive(&mut self, id: LibraryId) -> Result<PathBuf> {
        let library = &self.crates.libraries[id];
        let file = format!("lib{}.rlib", library.name);
        match self.built.get(&id) {
            Some(Some(entry)) => return Ok(entry.folder.join(file)),
            Some(None) => {
                return Err(CompileError(format!(
                    "the crate `{}` depends on itself",
                    library.name
                ))
                .into());
            }
            None => self.built.insert(id, None),
        };
        let mut command = self.command(library)?;
        for (name, dependency) in &library.dependencies {
            if let Ok(dependency) = *dependency {
                // The folder of an entry is new whenever its contents are, so the key follows them.
                command.push(format!("--extern={name}={}", word(&self.archive(dependency)?)?));
            }
        }
        let recipe = (&command, &library.folder, self.toolchain, command::build_variables());
        let key = Key::new("crate").with(serde_json::to_vec(&recipe)?);
        command.extend(self.search_paths()?);
        // Two libraries may have one name.
        command.extend([format!("-Cmetadata={}", key.name()), "-o".into(), file.clone()]);

        let entry =
            self.builder.cache.obtain(&key, |folder| self.make(library, command, folder))?;
        let archive = entry.folder.join(file);
        self.built.insert(id, Some(entry));
        Ok(archive)
    }

    /// The solution's flags hold for its libraries too, as they will in a bundle.
    fn command(&self, library: &Library) -> Result<Vec<String>> {
        let flags = &self.language.flags.0;
        let is_edition = |index: usize| {
            flags[index].starts_with("--edition") || index > 0 && flags[index - 1] == "--edition"
        };
        let mut command = vec![word(&self.toolchain.tool)?, word(&library.root)?];
        command.extend(
            (0..flags.len()).filter(|&index| !is_edition(index)).map(|index| flags[index].clone()),
        );
        command.extend(
            ["--crate-type=rlib", "--cap-lints=allow", "--emit=link,dep-info=deps"]
                .map(String::from),
        );
        command.extend([
            format!("--crate-name={}", library.name),
            format!("--edition={}", library.edition),
        ]);
        command.extend(library.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
        Ok(command)
    }

    fn make(
        &self,
        library: &Library,
        command: Vec<String>,
        folder: &Path,
    ) -> Result<Made<Vec<PathBuf>>> {
        let mut plan = command::plan(command)?;
        plan.folder = Some(folder.into());
        plan.environment.insert("CARGO_MANIFEST_DIR".into(), word(&library.folder)?);
        if let Some(errors) = self.builder.errors_of(&plan)? {
            return Err(explained(errors, &library.dependencies, &[]));
        }
        let inputs = deps::read(&fs::read(folder.join("deps"))?, folder);
        Ok(Made { record: inputs.clone(), inputs })
    }
}

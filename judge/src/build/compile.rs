//! One build: its key, its command and what it leaves in the cache.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::artifact::environment;
use super::sources::{Sources, relocate};
use super::template::{Values, word};
use super::toolchain::{resolve, variables};
use super::{Artifact, Builder, CompileError, Toolchain, crates, deps, jvm};
use crate::cache::{Key, Made};
use crate::check::Content;
use crate::model::text::visible;
use crate::model::{Ending, Language, Limits, MIB, Program};
use crate::sys::files::{free_space, make_executable};
use crate::sys::{Isolation, Plan, Runner, Sandbox};

pub const LIMITS: Limits =
    Limits { stack: Some(64 * MIB), ..Limits::new(Duration::from_secs(120), 4096 * MIB) };
pub const LARGEST_PRODUCT: u64 = 1024 * MIB;

/// The variables that change what a compiler makes. A build sees these, `PATH` and no others.
const SEARCH_PATHS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"];
const SDK_VARIABLES: [&str; 2] = ["SDKROOT", "DEVELOPER_DIR"];

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    main_class: Option<String>,
    /// What the compiler read, the system's headers aside.
    inputs: Vec<PathBuf>,
}

struct Build<'a> {
    builder: &'a Builder,
    program: &'a Program,
    language: &'a Language,
    toolchain: Arc<Toolchain>,
    sources: Sources,
}

pub fn compile(builder: &Builder, program: &Program, language: &Arc<Language>) -> Result<Artifact> {
    let (toolchain, sources) = (builder.toolchain(language)?, Sources::of(program, language)?);
    let build = Build { builder, program, language, toolchain, sources };
    let entry = builder.cache.obtain(&build.key()?, |folder| build.make(folder))?;
    let mut values = build.values(&entry.folder)?;
    values.set_list("main_class", entry.record.main_class.iter().cloned().collect());
    Ok(Artifact {
        language: language.clone(),
        signature: program.signature.clone(),
        inputs: entry.record.inputs.clone(),
        values,
        readable: [build.toolchain.folders(), vec![entry.folder.clone()]].concat(),
        copies: build.sources.copies(&entry.folder.join("source")),
        _entry: Some(entry),
    })
}

/// The environment that counts towards a build's key. Its paths are made absolute, because the
/// compiler runs elsewhere.
pub fn build_variables() -> Vec<(String, String)> {
    let absolute = |(name, list): (String, String)| {
        let folders = env::split_paths(&list).filter_map(|folder| std::path::absolute(folder).ok());
        Some((name, env::join_paths(folders).ok()?.into_string().ok()?))
    };
    let paths = variables(|name| SEARCH_PATHS.contains(&name)).into_iter().filter_map(absolute);
    paths.chain(variables(|name| SDK_VARIABLES.contains(&name))).collect()
}

pub fn plan(command: Vec<String>) -> Result<Plan> {
    let mut plan = Plan::new(resolve(command)?, LIMITS);
    plan.environment.extend(variables(|name| name == "PATH").into_iter().chain(build_variables()));
    Ok(plan)
}

impl Build<'_> {
    fn key(&self) -> Result<Key> {
        let Language { flags, compile, environment, .. } = self.language;
        let (program, host) =
            (self.program, self.toolchain.host.as_ref().map(|host| &host.identity));
        let recipe = (flags, compile, environment, &*self.toolchain, host, build_variables());
        // What was built with isolation off may have read anything.
        let isolated = !program.trust.is_trusted() && self.builder.isolation != Isolation::Off;
        let choices = (self.include()?, &program.entry, isolated);
        self.sources.add_to(Key::new("build").with(serde_json::to_vec(&(recipe, choices))?))
    }

    fn include(&self) -> Result<Vec<String>> {
        self.program
            .include
            .iter()
            .map(|folder| Ok(format!("-I{}", word(&std::path::absolute(folder)?)?)))
            .collect()
    }

    fn values(&self, folder: &Path) -> Result<Values> {
        let copy = folder.join("source");
        let sources = self.sources.paths(self.language, &copy)?;
        let sources = sources.iter().map(|path| word(path)).collect::<Result<Vec<_>>>()?;
        let mut values = self.toolchain.values();
        values.set("folder", word(&copy)?).set("binary", word(&folder.join("main"))?);
        values
            .set("deps", word(&folder.join("deps"))?)
            .set("classes", word(&folder.join("classes"))?);
        values
            .set_list("source", sources.iter().take(1).cloned().collect())
            .set_list("sources", sources);
        values
            .set_list("flags", self.language.flags.0.clone())
            .set_list("include", self.include()?);
        Ok(values)
    }

    fn make(&self, folder: &Path) -> Result<Made<Record>> {
        let copy = folder.join("source");
        self.sources
            .copy_to(&copy)
            .with_context(|| format!("cannot copy the sources to {}", copy.display()))?;
        self.permit_scripts(&copy)?;
        let mut read = Vec::new();
        if !self.language.compile.0.is_empty() {
            let compile = |crates| self.run_compiler(folder, crates);
            read = crates::supply(self.builder, self.program, self.language, compile)?;
            self.permit_scripts(&copy)?;
        }
        read.extend(deps::read(&fs::read(folder.join("deps")).unwrap_or_default(), &copy));
        let inputs: Vec<PathBuf> = self.sources.files.values().cloned().chain(read).collect();
        // An isolated linker's own `chmod` does nothing.
        let binary = folder.join("main");
        if binary.symlink_metadata().is_ok_and(|file| file.is_file()) {
            make_executable(&binary)?;
        }
        let main_class = (self.language.run.mentions("{main_class}"))
            .then(|| {
                jvm::main_class(
                    &folder.join("classes"),
                    self.program.entry.as_deref(),
                    &self.sources.paths(self.language, &copy)?,
                )
            })
            .transpose()?;
        let is_users = |path: &&PathBuf| {
            path.exists()
                && !path.starts_with("/usr")
                && !path.starts_with(self.builder.cache.root())
        };
        let mut own: Vec<PathBuf> =
            self.sources.files.values().chain(inputs.iter().filter(is_users)).cloned().collect();
        own.sort();
        own.dedup();
        let inputs = [inputs, deps::candidates(&own, &self.program.include)].concat();
        Ok(Made { record: Record { main_class, inputs: own }, inputs })
    }

    /// A program of no language is built and run by its own scripts. A zip may have lost their
    /// modes, and in an isolated build `chmod` does nothing.
    fn permit_scripts(&self, copy: &Path) -> Result<()> {
        if self.language.extensions.is_empty() {
            let files = walkdir::WalkDir::new(copy).follow_root_links(false).into_iter().flatten();
            for file in files.filter(|file| file.file_type().is_file()) {
                make_executable(file.path())?;
            }
        }
        Ok(())
    }

    fn run_compiler(&self, folder: &Path, crates: Vec<String>) -> Result<()> {
        let (builder, language, copy) = (self.builder, self.language, folder.join("source"));
        let mut values = self.values(folder)?;
        values.set_list("crates", crates);
        let wants_workshop =
            language.environment.values().any(|value| value.contains("{workshop}"));
        let workshop = wants_workshop.then(|| builder.cache.workshop(&language.id)).transpose()?;
        if let Some(workshop) = &workshop {
            values.set("workshop", word(&workshop.folder)?);
        }
        let first = self.sources.paths(language, &copy)?.into_iter().next();
        let header =
            first.and_then(|source| builder.precompiled(language, &self.toolchain, &source));
        if let Some(header) = &header {
            values.set_list(
                "include",
                [vec![format!("-I{}", word(&header.folder)?)], self.include()?].concat(),
            );
        }

        let mut plan = plan(values.expand(&language.compile.0))?;
        plan.environment.extend(environment(language, &values));
        plan.folder = Some(copy.clone());
        if let Some(allowed) =
            self.program.trust.readable().filter(|_| builder.isolation != Isolation::Off)
        {
            let mut readable =
                [&self.toolchain.folders()[..], allowed, &self.program.include].concat();
            readable.extend(
                self.sources
                    .files
                    .values()
                    .cloned()
                    .chain(header.iter().map(|header| header.folder.clone())),
            );
            let mut sandbox = Sandbox { building: true, ..Sandbox::new(&readable, &[]) };
            sandbox.write.extend(
                [folder.to_owned()]
                    .into_iter()
                    .chain(workshop.iter().map(|entry| entry.folder.clone())),
            );
            plan.sandbox = Some(sandbox);
        }

        match errors_of(&plan, builder)? {
            Some(text) => Err(CompileError(relocate(&text, &self.sources.copies(&copy))).into()),
            None => Ok(()),
        }
    }
}

/// Runs a compiler, and returns what it said if it failed.
pub fn errors_of(plan: &Plan, builder: &Builder) -> Result<Option<String>> {
    let mut runner = Runner::new(plan, &builder.cancel)?;
    let (run, stdout) = runner.capture(&[], None, LARGEST_PRODUCT)?;
    if run.succeeded() {
        return Ok(None);
    }
    let mut text = visible(Content::of_file(stdout)?.head(8192)?) + &run.stderr;
    // A linker that runs out of room may just crash, and its file is gone by now.
    let is_tight = |folder: &Path| free_space(folder).is_some_and(|free| free < 8 * MIB);
    if text.contains("No space left on device")
        || is_tight(builder.cache.root())
        || is_tight(runner.scratch.path())
    {
        let full = std::io::Error::from(std::io::ErrorKind::StorageFull);
        return Err(full).context(format!(
            "cannot build in {} or {}",
            builder.cache.root().display(),
            env::temp_dir().display()
        ));
    }
    if text.trim().is_empty() || !matches!(run.ending, Ending::Exited(_)) {
        text += &format!("the compiler: {}", run.ending);
    }
    Ok(Some(text.trim_end().into()))
}

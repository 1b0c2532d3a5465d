//! One build: its key, its command and what it leaves in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::artifact::{Artifact, Record};
use super::builder::Builder;
use super::command::{CompileError, build_variables, plan};
use super::sources::{Sources, relocate};
use super::template::{Values, word};
use super::toolchain::Toolchain;
use super::{crates, deps, jvm};
use crate::cache::{Key, Made};
use crate::model::{Language, Program};
use crate::sys::files::make_executable;
use crate::sys::{Isolation, Sandbox};

struct Build<'a> {
    builder: &'a Builder,
    program: &'a Program,
    language: &'a Language,
    toolchain: Arc<Toolchain>,
    sources: Sources,
}

impl Builder {
    /// Fails with a [`CompileError`] if the program is at fault.
    pub fn build(&self, program: &Program) -> Result<Artifact> {
        if let Some(reason) = &program.refusal {
            return Err(CompileError(reason.to_string()).into());
        }
        let Some(language) = &program.language else { return Artifact::ready(&program.path) };
        let (toolchain, sources) = (self.toolchain(language)?, Sources::of(program, language)?);
        let build = Build { builder: self, program, language, toolchain, sources };
        let entry = self.cache.obtain(&build.key()?, |folder| build.make(folder))?;
        let mut values = build.values(&entry.folder)?;
        values.set_list("main_class", entry.record.main_class.clone());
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
        let flag = |folder| Ok(format!("-I{}", word(&std::path::absolute(folder)?)?));
        self.program.include.iter().map(flag).collect()
    }

    fn values(&self, folder: &Path) -> Result<Values> {
        let sources = self.sources.paths(self.language, &folder.join("source"))?;
        let sources = sources.iter().map(|path| word(path)).collect::<Result<Vec<_>>>()?;
        let mut values = self.toolchain.values();
        let places =
            [("folder", "source"), ("binary", "main"), ("deps", "deps"), ("classes", "classes")];
        for (name, place) in places {
            values.set(name, word(&folder.join(place))?);
        }
        values.set_list("source", sources.first().cloned()).set_list("sources", sources);
        values.set_list("flags", self.language.flags.0.clone());
        values.set_list("include", self.include()?);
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
        let (entry, sources) =
            (self.program.entry.as_deref(), self.sources.paths(self.language, &copy)?);
        let find = || jvm::main_class(&folder.join("classes"), entry, &sources);
        let main_class = self.language.run.mentions("{main_class}").then(find).transpose()?;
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
        let has_cache = language
            .environment
            .values()
            .any(|value| value.contains("{tool_cache}") || value.contains("{workshop}"));
        let tool_cache =
            has_cache.then(|| builder.cache.lasting_folder(&language.id)).transpose()?;
        if let Some(cache) = &tool_cache {
            // The second is the name that earlier settings use.
            values.set("tool_cache", word(&cache.folder)?).set("workshop", word(&cache.folder)?);
        }
        let first = self.sources.paths(language, &copy)?.into_iter().next();
        let find = |source| builder.headers.find(&builder.cache, language, &self.toolchain, source);
        let header = first.as_deref().and_then(find);
        if let Some(header) = &header {
            let flag = format!("-I{}", word(&header.folder)?);
            values.set_list("include", [vec![flag], self.include()?].concat());
        }

        let mut plan = plan(values.expand(&language.compile.0))?;
        plan.environment.extend(values.environment(language));
        plan.folder = Some(copy.clone());
        if let Some(allowed) =
            self.program.trust.readable().filter(|_| builder.isolation != Isolation::Off)
        {
            let mut readable =
                [&self.toolchain.folders()[..], allowed, &self.program.include].concat();
            readable.extend(self.sources.files.values().cloned());
            readable.extend(header.iter().map(|header| header.folder.clone()));
            let mut sandbox = Sandbox { building: true, ..Sandbox::new(&readable, &[]) };
            sandbox.write.push(folder.into());
            sandbox.write.extend(tool_cache.iter().map(|entry| entry.folder.clone()));
            plan.sandbox = Some(sandbox);
        }

        match builder.errors_of(&plan)? {
            Some(text) => Err(CompileError(relocate(&text, &self.sources.copies(&copy))).into()),
            None => Ok(()),
        }
    }
}

//! All that decides what one build makes.

use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;

use anyhow::Result;

use super::builder::Builder;
use super::options::Options;
use super::sources::Sources;
use super::template::{Values, word};
use super::toolchain::Toolchain;
use super::{command, crates};
use crate::cache::Key;
use crate::model::{Language, Program};
use crate::sys::{Isolation, programs};

/// What a build's folder holds: the copies of the sources, and the products.
pub const COPIES: &str = "source";
pub const BINARY: &str = programs::EXECUTABLE;
pub const DEPS: &str = "deps";

pub struct Recipe<'a> {
    pub builder: &'a Builder,
    pub program: &'a Program,
    pub language: &'a Language,
    pub toolchain: Arc<Toolchain>,
    pub sources: Sources<'a>,
    pub options: Options,
}

impl<'a> Recipe<'a> {
    pub fn new(builder: &'a Builder, program: &'a Program, language: &'a Language) -> Result<Self> {
        let (toolchain, sources) = (builder.toolchain(language)?, Sources::of(program, language)?);
        let options = Options::new(program, language, &toolchain, crates::edition(program))?;
        Ok(Self { builder, program, language, toolchain, sources, options })
    }

    pub fn key(&self) -> Result<Key> {
        let (program, toolchain) = (self.program, &*self.toolchain);
        let tools = (toolchain, toolchain.host.as_ref().map(|host| &host.identity));
        let settings = (self.language, &self.options, command::build_variables(), &program.entry);
        // Trusted code finds its neighbours, and with isolation off any code may have read anything.
        let reach = (program.trust.is_trusted(), self.isolation().is_some());
        let mut key = Key::new("build").with(serde_json::to_vec(&(tools, settings, reach))?);
        // A Makefile rule cannot hold such a path, so nobody knows what the last build read.
        // Clang also turns a backslash in a name into a slash.
        let is_lost = |c| c == '\n' || (c == '\\' && !is_separator(c) && toolchain.is_clang());
        if self.sources.files.values().any(|path| path.to_string_lossy().contains(is_lost)) {
            key = key.with(fastrand::u128(..).to_le_bytes());
        }
        self.sources.add_to(key)
    }

    /// What the compiler may read besides the sources, if it is to be isolated.
    pub fn isolation(&self) -> Option<&[PathBuf]> {
        self.program.trust.readable().filter(|_| self.builder.isolation != Isolation::Off)
    }

    /// The placeholders of a build that lies in `folder`.
    pub fn values(&self, folder: &Path) -> Result<Values> {
        let sources = self.sources.paths(&folder.join(COPIES))?;
        let sources = sources.iter().map(|path| word(path)).collect::<Result<Vec<_>>>()?;
        let mut values = self.toolchain.values();
        for (name, place) in [("folder", COPIES), ("binary", BINARY), ("classes", "classes")] {
            values.set(name, word(&folder.join(place))?);
        }
        // From where the compiler runs, because rustc would split the whole path at a comma.
        values.set("deps", format!("../{DEPS}"));
        values.set_list("source", sources.first().cloned()).set_list("sources", sources);
        values.set_list("standard", self.options.standard.clone());
        values.set_list("include", self.options.include_flags()?);
        values.set_list("flags", self.options.flags.clone());
        values.set_limits(self.language, command::LIMITS);
        Ok(values)
    }
}

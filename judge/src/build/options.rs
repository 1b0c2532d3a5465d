//! The standard, the flags and the search paths that one program is built with.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use serde::Serialize;

use super::command::build_variables;
use super::template::word;
use super::toolchain::Toolchain;
use crate::model::{Language, Program, Purpose};
use crate::sys::files::for_tools;
use crate::sys::programs::adapt_flags;

#[derive(Serialize)]
pub struct Options {
    pub standard: Option<String>,
    /// Another standard, for code that does not compile with the first.
    pub fallback: Option<String>,
    /// Those that decide what the program is.
    pub flags: Vec<String>,
    pub warning_flags: Vec<String>,
    /// The folders of the user's own libraries.
    pub include: Vec<PathBuf>,
}

impl Options {
    /// `edition` is the one that the program's `Cargo.toml` states.
    pub fn new(
        program: &Program,
        language: &Language,
        toolchain: &Toolchain,
        edition: Option<String>,
    ) -> Result<Self> {
        let home = path::absolute(program.home())?;
        let own = language.flags.0.iter().map(|flag| anchored(flag, &home));
        let flags: Vec<String> = toolchain.optional_flags.iter().cloned().chain(own).collect();
        let mut flags = adapt_flags(&language.id, toolchain.is_clang(), flags);
        // GCC then leaves out what is not called, which is most of testlib and half of the build.
        if !toolchain.is_clang() && is_lone_testlib_program(program, language, &flags) {
            flags.push("-fwhole-program".into());
        }

        // rustc refuses a second `--edition`.
        let is_open = |standard: &String| {
            let option = standard.split('=').next();
            !flags.iter().any(|flag| flag.split('=').next() == option)
        };
        let stated = edition.map(|year| format!("--edition={year}"));
        let (standard, fallback) = match stated.filter(|it| language.standards.contains(it)) {
            Some(stated) => (Some(stated), None),
            None => (toolchain.standard.clone(), toolchain.fallback.clone()),
        };

        // The user's choice of warnings wins, and under `-Werror` ours would change the verdict.
        let chooses = |flag: &String| flag.starts_with("-W") && flag.get(3..4) != Some(",");
        let warning_flags = language.warning_flags.0.iter().filter(|_| !flags.iter().any(chooses));
        let modules = env::var_os("PYTHONPATH")
            .filter(|_| language.is_python() && program.trust.is_trusted());
        let modules = modules.iter().flat_map(env::split_paths).filter(|folder| folder.is_dir());
        let include = program.include.iter().cloned().chain(modules);
        let include = include.filter(|_| language.purpose != Purpose::Submission);
        Ok(Self {
            standard: standard.filter(is_open),
            fallback: fallback.filter(is_open),
            warning_flags: warning_flags.cloned().collect(),
            include: include.map(path::absolute).collect::<Result<_, _>>()?,
            flags,
        })
    }

    pub fn include_flags(&self) -> Result<Vec<String>> {
        self.include
            .iter()
            .map(|folder| Ok(format!("-I{}", word(&for_tools(folder.clone()))?)))
            .collect()
    }

    /// The files that the flags name: further sources, objects, libraries, files of more flags.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let pieces =
            self.flags.iter().flat_map(|flag| flag.split(['=', ',', '@']).chain([&**flag]));
        let files = pieces.map(PathBuf::from).filter(|path| path.is_absolute() && path.is_file());
        let libraries = self.values_of("-L").flat_map(|folder| {
            self.values_of("-l").map(move |name| Path::new(folder).join(format!("lib{name}.a")))
        });
        files.chain(libraries.filter(|path| path.is_absolute())).collect()
    }

    /// Every folder that the user has put on the compiler's search path for headers.
    pub fn header_folders(&self) -> Vec<PathBuf> {
        let options = ["-I", "-iquote", "-isystem", "-idirafter"];
        let flagged = options.iter().flat_map(|option| self.values_of(option)).map(PathBuf::from);
        let variables = build_variables();
        let lists =
            variables.iter().filter(|(name, _)| name.contains("INCLUDE") || name == "CPATH");
        let listed = lists.flat_map(|(_, list)| env::split_paths(list));
        flagged.chain(listed).filter(|it| it.is_absolute()).chain(self.include.clone()).collect()
    }

    /// As in `-Ilib` and `-I lib`.
    fn values_of(&self, option: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().enumerate().filter_map(move |(index, flag)| {
            match flag.strip_prefix(option)? {
                "" => self.flags.get(index + 1).map(String::as_str),
                value => Some(value),
            }
        })
    }
}

/// A flag that is no option may name another source, which would call into this one.
fn is_lone_testlib_program(program: &Program, language: &Language, flags: &[String]) -> bool {
    let includes = |text: Vec<u8>| memchr::memmem::find(&text, b"testlib.h").is_some();
    language.id == "cpp"
        && program.overlay.is_empty()
        && !flags.iter().any(|flag| !flag.starts_with('-') && flag.contains('.'))
        && fs::read(&program.path).is_ok_and(includes)
}

/// The compiler runs elsewhere, so what lies beside the source needs its path: `grader.cpp`, `-Ilib`.
fn anchored(flag: &str, source: &Path) -> String {
    let (option, name) = flag.split_at(if flag.starts_with("-I") { 2 } else { 0 });
    let beside = source.parent().filter(|_| source.is_file()).map(|folder| folder.join(name));
    let is_meant = |path: &PathBuf| match option {
        "" => name.contains('.') && !name.starts_with('-') && path.is_file(),
        _ => !name.is_empty() && path.is_dir(),
    };
    beside.filter(is_meant).map_or(flag.into(), |path| format!("{option}{}", path.display()))
}

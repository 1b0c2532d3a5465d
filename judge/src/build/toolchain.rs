//! Finds a language's real compiler or interpreter. Asking a tool takes longer than a small case,
//! and a version manager's shim longer still, so the answers are cached.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::command::ask;
use super::template::Values;
use crate::cache::{Cache, Key, Made};
use crate::model::text::excerpt;
use crate::model::{Language, Words, usage};
use crate::sys::files::{RealPath, is_executable, stamp};
use crate::sys::{Cancel, programs};

/// What makes a version manager choose another toolchain: variables, files in the working folder
/// or above it, and files in the home folder.
const CHOOSING_VARIABLES: [&str; 10] = [
    "PATH",
    "HOME",
    "PYTHONUSERBASE",
    "PYTHONNOUSERSITE",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "JAVA_HOME",
    "GOROOT",
    "DEVELOPER_DIR",
];
const CHOOSING_FILES: [&str; 8] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".node-version",
    ".java-version",
    ".go-version",
    ".tool-versions",
    "mise.toml",
];
const CHOOSING_SETTINGS: [&str; 4] =
    [".rustup/settings.toml", ".pyenv/version", ".tool-versions", ".config/mise/config.toml"];

/// A compiler may bring its own copy of the system, so these count anywhere in a path.
const SYSTEM_FOLDERS: [&str; 8] = [
    "/usr/include/",
    "/usr/lib/",
    "/usr/local/include/",
    "/include/c++/",
    "/lib/gcc/",
    "/lib/clang/",
    "-mingw32/include/",
    "/registry/src/",
];

/// Prints the value of `PYTHONUSERBASE`, and the folder where `pip install --user` puts modules.
const PYTHON_USER_SITE: &str = "import site
if site.ENABLE_USER_SITE: print(site.USER_BASE + '\\n' + site.USER_SITE)";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// Past any shim. Empty for a language whose commands need no tool.
    pub tool: PathBuf,
    /// The folder that holds its `bin`.
    pub home: PathBuf,
    /// The program on its `#!` line, if it is a script.
    interpreter: Option<PathBuf>,
    pub version: String,
    /// The flag for the newest standard that it knows.
    pub standard: Option<String>,
    /// The one to try when code does not compile with that.
    pub(super) fallback: Option<String>,
    /// Those of the language's that it knows.
    pub(super) optional_flags: Vec<String>,
    /// Where the user has installed libraries for it, and what makes a program find them.
    libraries: Vec<PathBuf>,
    pub(super) environment: BTreeMap<String, String>,
    /// Changes whenever the tool does.
    pub(super) identity: String,
    /// The toolchain whose virtual machine runs the result.
    #[serde(skip)]
    pub(super) host: Option<Arc<Toolchain>>,
}

impl Toolchain {
    /// Whatever it is called: Apple's `g++` is Clang.
    pub fn is_clang(&self) -> bool {
        self.version.contains("clang")
    }

    pub(super) fn values(&self) -> Values {
        let mut values = Values::blank();
        values.set("tool", self.tool.display()).set("home", self.home.display());
        values.set_list("standard", self.standard.clone());
        if let Some(host) = &self.host {
            values.set("runtime", host.home.display());
        }
        values
    }

    /// Whether `path` is a header or a library of the system's, which is never to blame.
    pub(super) fn has(&self, path: &Path) -> bool {
        let text = path.to_string_lossy().replace('\\', "/");
        SYSTEM_FOLDERS.iter().any(|folder| text.contains(folder))
            || ["include", "lib"].iter().any(|folder| path.starts_with(self.home.join(folder)))
    }

    /// A Python virtual environment has two: its own, and that of the interpreter it links to.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let programs = [&self.tool].into_iter().chain(&self.interpreter);
        let homes = [self.home.clone()].into_iter().chain(programs.map(|it| home_of(it)));
        let host = self.host.iter().flat_map(|host| host.folders());
        // A tool in `~/bin` is no reason to open the user's whole home.
        let user = env::home_dir().unwrap_or_default();
        let narrow = |home: PathBuf| if user.starts_with(&home) { home.join("bin") } else { home };
        let homes = homes.filter(|home| home.is_absolute()).map(narrow);
        homes.chain(host).chain(self.libraries.clone()).collect()
    }
}

/// Those that were found so far, by their definition.
#[derive(Debug, Default)]
pub struct Toolchains(Mutex<HashMap<String, Arc<Toolchain>>>);

impl Toolchains {
    pub fn get(
        &self,
        language: &Language,
        cache: &Cache,
        cancel: &Cancel,
    ) -> Result<Arc<Toolchain>> {
        let Language { tools, version, locate, standards, try_standard, host, .. } = language;
        let flags =
            (standards, &language.fallback_standards, &language.optional_flags, try_standard);
        let definition =
            serde_json::to_string(&(tools, version, locate, flags, host, language.is_python()))?;
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // `watch` lives long enough to see a compiler replaced.
        let current = |toolchain: &&Arc<Toolchain>| identity(&toolchain.tool) == toolchain.identity;
        if let Some(toolchain) = known().get(&definition).filter(current) {
            return Ok(toolchain.clone());
        }
        let host = host.as_deref().map(|host| self.get(host, cache, cancel)).transpose()?;
        let found = if tools.is_empty() {
            Toolchain::default()
        } else {
            find(language, &definition, cache, cancel)?
        };
        let toolchain = Arc::new(Toolchain { host, ..found });
        known().insert(definition, toolchain.clone());
        Ok(toolchain)
    }
}

fn find(
    language: &Language,
    definition: &str,
    cache: &Cache,
    cancel: &Cancel,
) -> Result<Toolchain> {
    let found = language.tools.iter().find_map(|name| programs::find(name)).ok_or_else(|| {
        let Language { name, tools, install, .. } = language;
        let remedy = if install.is_empty() { "install it" } else { install };
        usage!("{name} needs `{}`, which is not on PATH; {remedy}", tools[0])
    })?;
    let mut key = Key::new("toolchain").with(definition).with_path(&found);
    for name in CHOOSING_VARIABLES {
        key = key.with(env::var_os(name).unwrap_or_default().as_encoded_bytes());
    }
    let (here, home) =
        (env::current_dir().unwrap_or_default(), env::home_dir().unwrap_or_default());
    let nearby = here.ancestors().flat_map(|folder| CHOOSING_FILES.map(|name| folder.join(name)));
    let choosers =
        nearby.chain(CHOOSING_SETTINGS.map(|name| home.join(name))).chain([found.clone()]);
    key = choosers.filter(|path| path.exists()).fold(key, |key, path| key.with_stamp(&path));
    let entry = cache.obtain(&key, |_| {
        let record = probe(language, &found, cancel)?;
        Ok(Made { inputs: vec![record.tool.clone()], record })
    })?;
    // The entry goes by the tool's contents, and so outlives a mere change of its stamp.
    Ok(Toolchain { identity: identity(&entry.record.tool), ..entry.record })
}

fn probe(language: &Language, found: &Path, cancel: &Cancel) -> Result<Toolchain> {
    let mut toolchain =
        Toolchain { tool: found.into(), home: home_of(found), ..Toolchain::default() };
    let insist = |toolchain: &Toolchain, command: &Words| {
        ask(toolchain.values().expand(&command.0), cancel)?.map_err(|text| {
            usage!("{} does not work:\n{}", found.display(), excerpt(&text, 5, 2, 200))
        })
    };
    let answer = insist(&toolchain, &language.locate)?;
    let named = answer.lines().filter_map(|line| line.trim().strip_prefix(&language.locate_after));
    if let Some(place) =
        named.map(PathBuf::from).find(|place| place.is_absolute() && place.exists())
    {
        // Java 8 names the `jre` inside its home.
        let beside = place
            .ancestors()
            .take(2)
            .map(|home| home.join("bin").join(found.file_name().unwrap_or_default()));
        let tool = [place.clone()].into_iter().chain(beside).find(|tool| is_executable(tool));
        toolchain.tool = tool.unwrap_or(found.into());
        toolchain.home = toolchain.tool.ancestors().nth(2).unwrap_or(&place).into();
    }
    let version = insist(&toolchain, &language.version)?;
    let numbered = version.lines().find(|line| line.contains(|c: char| c.is_ascii_digit()));
    toolchain.version = numbered.unwrap_or_default().into();
    let accepts = |flag: &String| -> Result<bool> {
        let command = toolchain.values().set("standard", flag).expand(&language.try_standard.0);
        Ok(ask(command, cancel)?.is_ok())
    };
    let (mut standard, mut fallback, mut optional_flags) = (None, None, Vec::new());
    for flag in &language.standards {
        if standard.is_none() {
            standard = accepts(flag)?.then(|| flag.clone());
        } else if fallback.is_none() && language.fallback_standards.contains(flag) {
            fallback = accepts(flag)?.then(|| flag.clone());
        }
    }
    for flag in &language.optional_flags {
        optional_flags.extend(accepts(flag)?.then(|| flag.clone()));
    }
    if language.is_python() {
        let command = ["{tool}", "-E", "-c", PYTHON_USER_SITE].map(String::from);
        let answer = ask(toolchain.values().expand(&command), cancel)?.unwrap_or_default();
        let mut lines = answer.lines();
        toolchain.environment.extend(lines.next().map(|it| ("PYTHONUSERBASE".into(), it.into())));
        toolchain.libraries.extend(lines.next().map(PathBuf::from));
    }
    let interpreter = interpreter_of(&toolchain.tool);
    Ok(Toolchain { interpreter, standard, fallback, optional_flags, ..toolchain })
}

fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    start.split_whitespace().next().map(PathBuf::from)
}

fn identity(tool: &Path) -> String {
    stamp(tool).map(|stamp| stamp.to_string()).unwrap_or_default()
}

fn home_of(tool: &Path) -> PathBuf {
    let real = tool.real_path().unwrap_or_default();
    let folder = real.parent().unwrap_or(&real);
    folder.parent().filter(|_| folder.ends_with("bin")).unwrap_or(folder).into()
}

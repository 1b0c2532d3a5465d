//! Runs Cargo as the user would, but with the solution's compiler and on a package of ours.

use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::project::Project;
use crate::build::builder::Builder;
use crate::build::command::variables;
use crate::build::template::word;
use crate::build::toolchain::Toolchain;
use crate::model::{Language, Limits, MIB, usage};
use crate::sys::{Plan, Runner, programs};

/// For downloading and building all of a solution's crates, several at a time.
const LIMITS: Limits =
    Limits { stack: Some(64 * MIB), ..Limits::new(Duration::from_secs(3600), 16384 * MIB) };

pub struct Cargo<'a> {
    pub(super) builder: &'a Builder,
    pub(super) language: &'a Language,
    pub(super) project: &'a Project,
    pub(super) toolchain: Arc<Toolchain>,
}

pub struct Output {
    pub stdout: String,
    /// What it said, if it failed.
    pub failure: Option<String>,
}

impl<'a> Cargo<'a> {
    pub fn new(builder: &'a Builder, language: &'a Language, project: &'a Project) -> Result<Self> {
        Ok(Self { builder, language, project, toolchain: builder.toolchain(language)? })
    }

    /// Runs Cargo on the package in `folder`. Whatever it builds goes into `target`.
    pub(super) fn run(&self, arguments: &[&str], folder: &Path, target: &Path) -> Result<Output> {
        let rustc = &self.toolchain.tool;
        let beside = rustc.with_file_name("cargo").with_extension(std::env::consts::EXE_EXTENSION);
        let cargo =
            Some(beside).filter(|cargo| cargo.is_file()).or_else(|| programs::find("cargo"));
        let cargo = cargo.ok_or_else(|| {
            usage!("a solution that uses crates needs `cargo`, which is not on PATH; install it")
        })?;
        let manifest = word(&folder.join("Cargo.toml"))?;
        let common = ["--quiet", "--color=never", "--manifest-path", &manifest];
        let mut plan = self.plan(&cargo, &[arguments, &common].concat())?;
        let settings = [
            ("RUSTC", word(rustc)?),
            ("CARGO_TARGET_DIR", word(target)?),
            ("CARGO_BUILD_BUILD_DIR", word(target)?),
            ("CARGO_ENCODED_RUSTFLAGS", self.flags().join("\x1f")),
            ("CARGO_INCREMENTAL", "0".into()),
            ("CARGO_NET_RETRY", "1".into()),
            ("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback".into()),
        ];
        plan.environment.extend(settings.map(|(name, value)| (name.into(), value)));
        self.capture(&plan)
    }

    /// The solution's flags hold for its libraries too, as they will in a bundle.
    pub(super) fn flags(&self) -> Vec<&str> {
        let mut flags = vec!["--cap-lints=allow", "-Cembed-bitcode=yes"];
        let mut own = self.language.flags.0.iter();
        while let Some(flag) = own.next() {
            match flag.strip_prefix("--edition") {
                Some("") => drop(own.next()),
                Some(_) => {}
                None => flags.push(flag),
            }
        }
        flags
    }

    /// The name of this machine's platform. When Cargo is given one, it builds procedural macros
    /// without the solution's flags: quickly, and once for all sets of flags.
    pub(super) fn platform(&self) -> Result<String> {
        let Output { stdout, .. } = self.capture(&self.plan(&self.toolchain.tool, &["-vV"])?)?;
        let host = stdout.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(String::from).ok_or_else(|| usage!("`rustc -vV` names no host"))
    }

    fn plan(&self, tool: &Path, arguments: &[&str]) -> Result<Plan> {
        let arguments = arguments.iter().map(|&argument| argument.into());
        let mut plan = Plan::new([word(tool)?].into_iter().chain(arguments).collect(), LIMITS);
        // Proxies, certificates and registries are set there. Profiles would change the code.
        plan.environment = variables(|name| !name.starts_with("CARGO_PROFILE_"));
        plan.folder = Some(self.project.folder.clone());
        Ok(plan)
    }

    fn capture(&self, plan: &Plan) -> Result<Output> {
        let mut runner = Runner::new(plan, &self.builder.cancel)?;
        let (run, mut file) = runner.capture(&[], None, 1024 * MIB)?;
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        let failure = (!run.succeeded()).then(|| match run.stderr.trim_end() {
            "" => format!("Cargo: {}", run.ending),
            said => said.into(),
        });
        Ok(Output { stdout: String::from_utf8_lossy(&bytes).into(), failure })
    }
}

//! Turns a built program into a fork server: a process that is loaded once, and forks for each run.

use std::fs;

use anyhow::{Result, ensure};

use super::template::word;
use super::{Artifact, Builder, command};
use crate::cache::{Key, Made};
use crate::sys::{PRELOADS, Plan};

const C_SERVER: &str = include_str!("server.c");
const PYTHON_SERVER: &str = include_str!("server.py");
const LIBRARY: &str = "judge-fork-server.so";

impl Builder {
    /// The counterpart of the `ordinary` plan, if the language has a server and it can be built.
    pub fn fork_server(&self, artifact: &Artifact, ordinary: &Plan) -> Option<Plan> {
        let (language, mut plan) = (&artifact.language, ordinary.clone());
        if language.has_extension("py") {
            let source = plan.command.pop()?;
            plan.command.extend(["-c".into(), PYTHON_SERVER.into(), source]);
        } else if PRELOADS && ["c", "cpp", "rs"].iter().any(|it| language.has_extension(it)) {
            let folder = self.server_library().ok()?;
            plan.sandbox.iter_mut().for_each(|sandbox| sandbox.read.push(folder.clone().into()));
            // `LD_PRELOAD` cannot hold a path with a space.
            let searched = plan.environment.entry("LD_LIBRARY_PATH".into());
            searched.and_modify(|list| *list += &format!(":{folder}")).or_insert(folder);
            // Otherwise each copy would look up the functions that it calls.
            plan.environment.insert("LD_BIND_NOW".into(), "1".into());
            plan.environment.insert("LD_PRELOAD".into(), LIBRARY.into());
        } else {
            return None;
        }
        Some(plan)
    }

    /// Returns its folder.
    fn server_library(&self) -> Result<String> {
        let entry =
            self.cache.obtain(&Key::new("fork server").with(LIBRARY).with(C_SERVER), |folder| {
                fs::write(folder.join("server.c"), C_SERVER)?;
                let command = ["cc", "-O2", "-shared", "-fPIC", "-o", LIBRARY, "server.c"];
                let mut plan = command::plan(command.map(Into::into).into())?;
                plan.folder = Some(folder.into());
                let (run, said) = self.run_compiler(&plan)?;
                ensure!(run.succeeded(), "{said}");
                Ok(Made { record: (), inputs: Vec::new() })
            })?;
        word(&entry.folder)
    }
}

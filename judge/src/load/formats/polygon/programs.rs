//! The programs that `problem.xml` names, each in the language of its type.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::xml::Element;
use crate::load::package::Package;
use crate::load::package::programs::PackagePrograms;
use crate::model::{Language, Program};

pub struct ProgramReader<'a> {
    pub package: &'a Package,
    pub programs: PackagePrograms,
}

impl ProgramReader<'_> {
    /// The `<source>` of `element`, and its program or the reason why it cannot be run.
    pub fn read(&mut self, element: Element<'_>) -> Result<(PathBuf, Result<Program, String>)> {
        let source = element.required("source")?;
        let path = source.file(source.attribute("path").unwrap_or_default())?;
        self.programs.check_links_to(self.package, std::slice::from_ref(&path))?;
        let adjust = |mut program: Program| {
            let kind = source.attribute("type").unwrap_or_default();
            program.language =
                self.language(kind, program.language.as_deref()).or(program.language);
            // Resources such as testlib.h.
            program.include.push(self.package.root.join("files"));
            program
        };
        let program = self.programs.source(&path).map(adjust);
        Ok((path, program))
    }

    /// What a type such as `python.pypy3` or `cpp.g++17` says beyond the file's extension.
    fn language(&self, kind: &str, usual: Option<&Language>) -> Option<Arc<Language>> {
        match kind.split_once('.')? {
            ("python", version) if version.starts_with('2') || version.starts_with("pypy2") => {
                self.programs.python2()
            }
            ("python", version) if version.starts_with("pypy") => {
                self.programs.languages.named("pypy").cloned()
            }
            // Newer standards have dropped and reserved names that older code uses.
            ("cpp", compiler) => {
                let year = ["11", "14", "17"]
                    .into_iter()
                    .find(|year| compiler.contains(&format!("g++{year}")));
                let year = year.or((compiler == "g++").then_some("14"))?;
                let mut language = usual.filter(|language| language.id == "cpp")?.clone();
                language.flags.0.push(format!("-std=gnu++{year}"));
                Some(Arc::new(language))
            }
            _ => None,
        }
    }
}

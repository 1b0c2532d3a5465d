//! Everything that a build needs to know.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::{Language, Purpose, Signature};

/// Its paths are not serialised, so that a hash of it is the same on any machine.
#[derive(Debug, Clone, Serialize)]
pub struct Program {
    /// A source file, a folder of them, or a ready executable.
    #[serde(skip)]
    pub path: PathBuf,
    /// The user's file, if `path` is a copy that the judge has rewritten.
    #[serde(skip)]
    pub original: Option<PathBuf>,
    /// `None` for a ready executable.
    pub language: Option<Arc<Language>>,
    pub trust: Trust,
    /// Folders of headers and crates.
    #[serde(skip)]
    pub include: Vec<PathBuf>,
    /// Files, and folders of them, that are copied over the sources before they are built.
    #[serde(skip)]
    pub overlay: Vec<PathBuf>,
    /// What those files call a lone source, without its extension, if not by its own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    /// Links that were checked out as text, each with the file that it stands for.
    #[serde(skip)]
    pub links: Arc<BTreeMap<PathBuf, PathBuf>>,
    /// What `{{name}}` stands for in the sources.
    pub constants: BTreeMap<String, String>,
    /// The file or class to start, when there is a choice.
    pub entry: Option<String>,
    /// Set when the source is a class, which needs a driver.
    pub signature: Option<Signature>,
    /// Set if `path` is no program but its outputs: the file for each case that has one.
    #[serde(skip)]
    pub outputs: Option<Arc<BTreeMap<String, PathBuf>>>,
    /// Why it must not be built. This is its compile error.
    pub refusal: Option<Box<str>>,
}

/// Whose code a program is. There is no default, so that nobody can forget to say.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Trust {
    /// The user's own.
    Trusted,
    /// From a package or a batch. Its build is isolated, and may also read these paths.
    Untrusted(#[serde(skip)] Vec<PathBuf>),
}

impl Trust {
    pub fn is_trusted(&self) -> bool {
        *self == Self::Trusted
    }

    /// What an isolated build may read, if the build is to be isolated.
    pub fn readable(&self) -> Option<&[PathBuf]> {
        if let Self::Untrusted(readable) = self { Some(readable) } else { None }
    }
}

impl Program {
    pub fn is_debug_build(&self) -> bool {
        self.language.as_ref().is_some_and(|language| language.purpose == Purpose::Debugging)
    }

    /// Where its project and the files that its flags name are looked for.
    pub fn home(&self) -> &Path {
        self.original.as_ref().unwrap_or(&self.path)
    }

    pub fn new(path: PathBuf, language: Option<Arc<Language>>, trust: Trust) -> Self {
        let (include, overlay, links, constants, entry, signature, refusal) = Default::default();
        Self {
            path,
            original: None,
            language,
            trust,
            include,
            overlay,
            module: None,
            outputs: None,
            links,
            constants,
            entry,
            signature,
            refusal,
        }
    }
}

/// Replaces each `{{name}}` that is one of `constants`, and leaves all other braces alone.
pub fn with_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    let pieces = text.split_inclusive("}}");
    let fill = |piece: &str| {
        let (before, name) = piece.strip_suffix("}}")?.rsplit_once("{{")?;
        Some(format!("{before}{}", constants.get(name)?))
    };
    pieces.map(|piece| fill(piece).unwrap_or_else(|| piece.to_owned())).collect()
}

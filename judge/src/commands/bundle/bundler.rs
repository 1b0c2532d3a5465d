//! Which bundler a language has, and where that finds the user's libraries.

use anyhow::Result;

use crate::build::Builder;
use crate::bundle::{Bundle, Comment, Keep, cpp, python, rust};
use crate::model::Program;

#[derive(Clone, Copy, PartialEq)]
pub enum Bundler {
    Rust,
    Cpp,
    Python,
    /// The file is only signed and checked.
    OneFile(Comment),
}

impl Bundler {
    pub fn of(program: &Program) -> Option<Self> {
        let language = program.language.as_ref().filter(|_| program.path.is_file())?;
        Some(match &*language.id {
            "rust" => Self::Rust,
            "c" | "cpp" => Self::Cpp,
            "java" | "kotlin" | "go" | "javascript" | "csharp" | "d" => Self::OneFile(Comment::C),
            "python2" | "ruby" => Self::OneFile(Comment::SCRIPT),
            "pascal" | "ocaml" => Self::OneFile(Comment("(* ", " *)")),
            "haskell" => Self::OneFile(Comment("-- ", "")),
            _ if language.has_extension("py") => Self::Python,
            _ => return None,
        })
    }

    /// The lowest is chosen: a script beside a compiled solution is usually a slow first attempt.
    pub fn rank(self) -> u8 {
        match self {
            Self::Rust | Self::Cpp => 0,
            Self::Python => 1,
            Self::OneFile(_) => 2,
        }
    }

    pub fn make(self, builder: &Builder, program: &Program, keep: Keep) -> Result<Bundle> {
        let path = &program.path;
        match self {
            Self::Rust => rust::bundle(path, &builder.crates(program)?, keep),
            Self::Cpp => cpp::bundle(path, &builder.header_folders(program)?, keep),
            Self::Python => python::bundle(path, &builder.python_modules(program)?, keep),
            Self::OneFile(comment) => Bundle::of_one_file(path, comment),
        }
    }
}

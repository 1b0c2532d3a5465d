//! A package's programs: which language each is in, and what its build may read.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

use super::{Package, TextLinks, links};
use crate::load::files::as_saved;
use crate::load::program::language_of;
use crate::load::{Settings, is_litter, visible_entries};
use crate::model::{Language, Languages, Program, Trust, Words};

/// What lies beside sources without being a program.
const NOT_PROGRAMS: [&str; 20] = [
    "h", "hh", "hpp", "o", "exe", "bin", "out", "class", "jar", "pyc", "md", "txt", "yaml", "json",
    "desc", "in", "ans", "pdf", "disabled", "template",
];

pub fn languages(settings: &Settings) -> Result<Languages> {
    let ours = toml::from_str(include_str!("languages.toml"))?;
    Settings::merge(&[settings, &ours])?.languages()
}

pub struct PackagePrograms {
    pub languages: Languages,
    pub constants: BTreeMap<String, String>,
    /// Whether `.py` may mean Python 2 without saying so.
    pub guesses_python2: bool,
    pub links: TextLinks,
    /// What its builds may read.
    pub readable: Vec<PathBuf>,
}

impl PackagePrograms {
    /// Checks the links in the `used` parts of the package, and in its `data`. Builds may read all
    /// of it but `data`.
    pub fn new(package: &Package, languages: Languages, used: &[&str], data: &str) -> Result<Self> {
        let root = &package.root;
        let parts: Vec<PathBuf> = used.iter().map(|part| as_saved(&root.join(part))).collect();
        let mut links = TextLinks::default();
        links::check(root, &[root.join(data)], &mut links)?;
        let mut readable = links::check(root, &parts, &mut links)?;
        let inside = visible_entries(root)?.into_iter();
        readable.extend(inside.filter(|path| !path.is_symlink() && !path.ends_with(data)));
        Ok(Self { languages, constants: BTreeMap::new(), guesses_python2: false, links, readable })
    }

    /// Keeps builds from a further folder of data.
    pub fn hide(&mut self, data: &Path) {
        self.readable.retain(|path| path != data);
    }

    /// Checks the links of files that the package names one by one.
    pub fn check_links_to(&mut self, package: &Package, paths: &[PathBuf]) -> Result<()> {
        let above = paths.iter().flat_map(|path| {
            path.ancestors()
                .take_while(|above| *above != package.root && above.starts_with(&package.root))
        });
        let links: Vec<PathBuf> = above.filter(|path| path.is_symlink()).map(Into::into).collect();
        self.readable.extend(links::check(&package.root, &links, &mut self.links)?);
        Ok(())
    }

    /// Checks the links in a folder that only some packages have a use for.
    pub fn check_links_in(&mut self, package: &Package, folder: &str) -> Result<()> {
        let root = &package.root;
        self.readable.extend(links::check(root, &[root.join(folder)], &mut self.links)?);
        Ok(())
    }

    /// The entries of `folder` that could be programs.
    pub fn among(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut entries = visible_entries(folder)?;
        entries.retain(|path| match path.is_dir() {
            true => !path.ends_with("__pycache__") && files(path).any(|file| is_candidate(&file)),
            false => is_candidate(path),
        });
        Ok(entries)
    }

    pub fn trust(&self) -> Trust {
        Trust::Untrusted(self.readable.clone())
    }

    pub fn in_language(&self, path: &Path, language: Arc<Language>) -> Program {
        let program = Program::new(path.into(), Some(language), self.trust());
        Program { constants: self.constants.clone(), links: self.links.all(), ..program }
    }

    /// A file or a folder of sources, or the reason why it cannot be run.
    pub fn source(&self, path: &Path) -> Result<Program, String> {
        if !path.exists() {
            return Err("the file is missing".into());
        }
        let Some(language) = language_of(&self.languages, files(path)) else {
            let kind = files(path).find(|file| is_candidate(file));
            return Err(match kind.as_ref().and_then(|file| file.extension()) {
                Some(extension) => format!("no language for .{}", extension.display()),
                None => "no source file".into(),
            });
        };
        let is_old = |text: String| is_python2(&text, self.guesses_python2);
        let language = match is_python(language) && self.texts(path).any(is_old) {
            true => self.python2(),
            false => None,
        }
        .unwrap_or_else(|| language.clone());
        Ok(self.in_language(path, language))
    }

    /// A validator or a grader, which may bring its own `build` and `run` scripts.
    pub fn source_or_scripts(&self, path: &Path) -> Result<Program, String> {
        let [builds, runs] = ["build", "run"].map(|script| path.join(script).is_file());
        if !builds && !runs {
            return self.source(path);
        }
        // Through a shell, which also runs a script that has no `#!` line. Links put the
        // program's files into its working folder, where the submission's must make way for them.
        let shell = |script: &str, file: &str| {
            Words(["/bin/sh", "-c", script, file].map(Into::into).into())
        };
        let build =
            r#""$0" && { test -f run || { echo 'build made no file called run'; exit 1; }; }"#;
        let run = r#"for file in "${0%/*}"/*; do
                case ${file##*/} in
                    case.in | case.ans | feedback) ;;
                    *) test ! -e "${file##*/}" || rm -rf "./${file##*/}" ;;
                esac
            done
            ln -s "${0%/*}"/* . 2>/dev/null; exec "$0" "$@""#;
        let language = Language {
            id: "scripts".into(),
            name: "its own scripts".into(),
            compile: if builds { shell(build, "{folder}/build") } else { Words::default() },
            run: shell(run, "{folder}/run"),
            ..Language::default()
        };
        Ok(self.in_language(path, Arc::new(language)))
    }

    /// Python 2, for files that end in `.py` too.
    pub fn python2(&self) -> Option<Arc<Language>> {
        let mut language = Language::clone(self.languages.named("python2")?);
        language.extensions.push("py".into());
        Some(Arc::new(language))
    }

    /// The start of each file of a program.
    pub fn texts(&self, path: &Path) -> impl Iterator<Item = String> {
        files(path).map(|file| head(&self.links.follow(&file), 1 << 18))
    }
}

fn is_python(language: &Language) -> bool {
    language.extensions.iter().any(|extension| extension == "py")
}

/// By its `#!` line, or else, if we may `guess`, by what cannot work in Python 3.
fn is_python2(text: &str, guess: bool) -> bool {
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    if shebang.contains("python2") || shebang.contains("python3") || !guess {
        return shebang.contains("python2");
    }
    // Every other piece is a long string, which may hold anything.
    let code = text.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    let lines: Vec<&str> =
        code.flat_map(str::lines).filter_map(|line| line.split('#').next()).collect();
    let prints = |line: &&str| {
        let rest = line.trim_start().strip_prefix("print ").unwrap_or_default().trim_start();
        rest.starts_with(|c: char| c.is_alphanumeric() || "_\"'>".contains(c))
    };
    let has = |piece: String| lines.iter().any(|line| line.contains(&piece));
    let calls =
        |name| has(format!("{name}(")) && !has(format!("{name} =")) && !has(format!("def {name}"));
    lines.iter().any(prints) || calls("raw_input") || calls("xrange")
}

/// The file itself, or those in the folder.
fn files(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn is_candidate(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    match file.extension() {
        _ if is_litter(name) || !file.is_file() => false,
        Some(extension) => !NOT_PROGRAMS.iter().any(|known| extension.eq_ignore_ascii_case(known)),
        None => name == "build" || name == "run" || head(file, 2) == "#!",
    }
}

fn head(file: &Path, length: u64) -> String {
    let mut bytes = Vec::new();
    _ = File::open(file).and_then(|file| file.take(length).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

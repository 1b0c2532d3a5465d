//! Bundles C and C++ by pasting in the user's headers. Macros and conditions stay as written,
//! and so do the includes of the system's headers and those in branches that are switched off.

mod branches;
mod header;
mod pieces;
mod unused;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use self::branches::Branches;
use self::header::{Guard, Header, is_pragma_once};
use self::pieces::Piece;
use self::unused::Unused;
use super::licence;
use super::output::{Bundle, Comment, Keep};
use super::sources::Sources;
use crate::sys::files::RealPath;

/// GCC's limit.
const MAX_DEPTH: usize = 200;
/// What the C++ standard asks of a compiler.
const MAX_OPEN_CONDITIONS: usize = 256;

pub fn bundle(solution: &Path, include: &[PathBuf], keep: Keep) -> Result<Bundle> {
    let mut paster = Paster::run(solution, include, keep, Unused::new())?;
    let sources = std::mem::take(&mut paster.sources.files);
    if keep == Keep::Used {
        let unused = unused::find(&paster.headers, &paster.kept);
        paster = Paster::run(solution, include, keep, unused)?;
    }
    paster.end_line();
    for file in paster.libraries.iter().flat_map(|folder| licence::files_in(folder)) {
        let library = file.parent().and_then(Path::file_name).unwrap_or_default();
        let title = format!("The licence of {}:", library.display());
        let notice = licence::comment(&[vec![title], licence::quote(&file)].concat());
        paster.text.extend(format!("\n{notice}").bytes());
    }
    Ok(Bundle::new(paster.text, sources, Comment::C))
}

#[derive(Default)]
struct Paster<'a> {
    include: &'a [PathBuf],
    /// Headers of which only the includes are wanted.
    unused: Unused,
    branches: Branches,
    text: Vec<u8>,
    /// By real path, so that a header is the same by any route.
    headers: BTreeMap<PathBuf, Rc<Header>>,
    sources: Sources,
    /// Counts a header each time that it is pasted.
    pasted: Sources,
    /// Files that cannot be dropped because of where they stand or what they include.
    kept: BTreeSet<PathBuf>,
    /// The include folders that supplied a header.
    libraries: BTreeSet<&'a Path>,
    /// The system's headers and the empty namespaces that need not be written again.
    written: BTreeSet<String>,
    open_braces: isize,
}

impl<'a> Paster<'a> {
    fn run(file: &Path, include: &'a [PathBuf], keep: Keep, unused: Unused) -> Result<Self> {
        let mut paster = Self { include, unused, branches: Branches::new(keep), ..Self::default() };
        paster.paste(file, 0)?;
        Ok(paster)
    }

    fn paste(&mut self, file: &Path, depth: usize) -> Result<()> {
        let real = file.real_path();
        let real = real.with_context(|| format!("cannot read {}", file.display()))?;
        ensure!(
            depth < MAX_DEPTH,
            "{} includes itself without end; start it with `#pragma once`",
            real.display()
        );
        if !self.headers.contains_key(&real) {
            self.headers.insert(real.clone(), Rc::new(Header::read(file, &mut self.sources)?));
        }
        let header = self.headers[&real].clone();
        if depth == 0 || self.open_braces != 0 {
            self.kept.insert(real.clone());
        }

        let number = self.sources.files.iter().position(|source| *source == real);
        let once = format!("BUNDLED_HEADER_{}", number.unwrap_or_default());
        let guard = match &header.guard {
            Guard::None => return self.paste_pieces(file, &real, &header, depth),
            Guard::PragmaOnce => &once,
            Guard::Macro(name) => name,
        };
        self.branches.declare_guard(guard);
        let was_pasted = self.branches.is_defined(guard);
        if was_pasted == Some(true) {
            return Ok(());
        }
        // `#pragma once` means nothing in one file. Where only the compiler can tell which copy
        // of the header comes first, each copy needs a real guard.
        let is_certain = was_pasted.is_some() && self.branches.is_on().is_some();
        let needs_guard = *guard == once && !is_certain && !self.unused.contains_key(&real);
        if needs_guard {
            self.text.extend(format!("#ifndef {once}\n#define {once}\n").bytes());
        }
        if *guard == once {
            self.branches.set(guard, Some(&[]));
        }
        self.paste_pieces(file, &real, &header, depth)?;
        if needs_guard {
            self.end_line();
            self.text.extend(b"#endif\n");
        }
        if self.branches.is_defined(guard).is_none() {
            self.branches.set(guard, Some(&[]));
        }
        Ok(())
    }

    fn paste_pieces(
        &mut self,
        file: &Path,
        real: &Path,
        header: &Header,
        depth: usize,
    ) -> Result<()> {
        self.pasted.count(header.text.len(), file)?;
        let is_used = !self.unused.contains_key(real);
        let own_level = usize::from(matches!(header.guard, Guard::Macro(_)));
        let outer_level = self.branches.depth() + own_level;
        let mut is_replaced = false;
        for (piece, counts) in header.pieces_once() {
            let mut text = &header.text[piece.span.clone()];
            if std::mem::take(&mut is_replaced) {
                text = text.strip_prefix(b"\n").unwrap_or(text);
            }
            ensure!(
                self.branches.depth() <= MAX_OPEN_CONDITIONS,
                "{}: `#if` is nested more than {MAX_OPEN_CONDITIONS} deep",
                file.display()
            );
            let is_off = self.branches.is_on() == Some(false);
            match piece.directive() {
                Some(("include", name)) if !is_off => {
                    let is_conditional = self.branches.depth() > outer_level;
                    if let Some(found) = self.locate(name, file) {
                        self.kept.extend(is_conditional.then(|| real.into()));
                        self.paste(&found, depth + 1)?;
                        self.end_line();
                        is_replaced = true;
                        continue;
                    }
                    // Other code may count on the system's headers that an unused one includes.
                    if self.is_first(name.concat()) && !is_used && !is_conditional {
                        self.text.extend([text, b"\n"].concat());
                    }
                }
                Some(_) if is_pragma_once(piece) => {
                    is_replaced = true;
                    continue;
                }
                Some((directive, rest)) => {
                    if let Some(settled) = self.settle_has_include(piece, file) {
                        self.branches.follow(directive, &settled);
                        let line = format!("#{directive} {}", spell(&settled));
                        self.text.extend(line.bytes().filter(|_| is_used));
                        continue;
                    }
                    self.branches.follow(directive, rest);
                }
                None if counts => self.open_braces += piece.braces_opened(),
                None => {}
            }
            if is_used {
                self.text.extend(text);
            }
        }
        for name in self.unused.get(real).cloned().unwrap_or_default() {
            if self.is_first(name.clone()) {
                self.text.extend(format!("namespace {name} {{}}\n").bytes());
            }
        }
        Ok(())
    }

    /// The user's own file that an `#include` in `file` names, if there is one.
    fn locate(&mut self, name: &[String], file: &Path) -> Option<PathBuf> {
        let spelled = match self.branches.value(name.first()?) {
            Some(Some(expansion)) => expansion.concat(),
            _ => name.concat(),
        };
        let quoted = spelled.strip_prefix('"').and_then(|s| s.strip_suffix('"'));
        let name = quoted.or_else(|| spelled.strip_prefix('<')?.strip_suffix('>'))?;
        let beside = file.parent()?.join(name);
        if (quoted.is_some() || Path::new(name).is_absolute()) && beside.is_file() {
            return Some(beside);
        }
        let folder = self.include.iter().find(|f| f.join(name).is_file())?;
        self.libraries.insert(folder);
        Some(folder.join(name))
    }

    /// The condition with `1` for each `__has_include` of an own header, if it has any: the
    /// online judge has no such file, but the bundle has its text.
    fn settle_has_include(&mut self, piece: &Piece, file: &Path) -> Option<Vec<String>> {
        let ("if" | "elif", condition) = piece.directive()? else {
            return None;
        };
        let mut settled = Vec::new();
        let mut rest = condition;
        while let [first, after @ ..] = rest {
            let is_own = first == "__has_include"
                && after.len() >= 3
                && self.locate(&after[1..2], file).is_some();
            settled.push(if is_own { "1".into() } else { first.clone() });
            rest = if is_own { &after[3..] } else { after };
        }
        (settled != condition).then_some(settled)
    }

    fn is_first(&mut self, name: String) -> bool {
        match self.branches.is_on() {
            Some(_) => self.written.insert(name),
            None => !self.written.contains(&name),
        }
    }

    fn end_line(&mut self) {
        if self.text.last().is_some_and(|&last| last != b'\n') {
            self.text.push(b'\n');
        }
    }
}

/// Tokens as text, with the marks of an operator such as `&&` kept together.
fn spell(tokens: &[String]) -> String {
    let is_mark = |token: &str| token.len() == 1 && "&|=!<>".contains(token);
    let mut text = tokens.first().cloned().unwrap_or_default();
    for pair in tokens.windows(2) {
        if !(is_mark(&pair[0]) && is_mark(&pair[1])) {
            text.push(' ');
        }
        text += &pair[1];
    }
    text
}

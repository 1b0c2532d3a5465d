//! Appends each library as a top-level module, and points every path at its new place.
//!
//! `#[macro_export]` puts a macro at the top of the whole file, where it would collide with the
//! solution's `use library::name`. So it gets a unique name, and the library re-exports that.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Result, ensure};
use syn::visit::Visit;
use syn::{Attribute, ItemExternCrate, UseTree};

use super::declarations::Declarations;
use super::edit::{Edits, span};
use super::inline::inline;
use super::outline::{Outline, TOP, has_attribute};
use super::tokens::{Token, is_macro_call, near, parse, path_starts};
use crate::bundle::crates::{Crates, Externs, Library, LibraryId};
use crate::bundle::licence;
use crate::bundle::sources::Sources;

/// How the line above each library's module starts.
const LIBRARY_MARK: &str = "#[allow(warnings";

/// Returns the new text, and the libraries that it uses.
pub fn link(
    solution: &str,
    crates: &Crates,
    sources: &mut Sources,
) -> Result<(String, BTreeMap<LibraryId, Placed>)> {
    let (taken, placed, appended) = Default::default();
    let mut linker = Linker { crates, sources, taken, placed, appended };
    let (text, _) = linker.rewrite(solution, None, &crates.direct)?;
    let (libraries, used) = (linker.appended, linker.placed);
    if libraries.is_empty() {
        return Ok((text, used));
    }
    // The solution reads best at the top, but its macros would reach into the code below them.
    let (file, tokens) = parse(&text)?;
    let outline = Outline::of(&file, &tokens);
    let mut macros = outline.modules[TOP].macros.keys();
    let at = match file.items.first() {
        Some(first) if macros.any(|name| libraries.contains(&format!("{name}!"))) => {
            span(first).start
        }
        _ => text.len(),
    };
    Ok((format!("{}\n{libraries}\n{}", text[..at].trim_end(), &text[at..]), used))
}

struct Linker<'a> {
    crates: &'a Crates,
    sources: &'a mut Sources,
    /// The names in use at the top of the file.
    taken: BTreeSet<String>,
    placed: BTreeMap<LibraryId, Placed>,
    appended: String,
}

#[derive(Clone)]
pub struct Placed {
    path: String,
    macros: BTreeSet<String>,
}

impl Placed {
    /// The numbers of the lines that its module takes up in the finished bundle.
    pub fn lines_in(&self, text: &str) -> Option<Range<usize>> {
        let opening = format!("pub mod {} {{", self.path.strip_prefix("crate::")?);
        let lines = Vec::from_iter(text.lines());
        let opens = |pair: &[&str]| pair[0].starts_with(LIBRARY_MARK) && pair[1] == opening;
        let Some(start) = lines.windows(2).position(opens) else { return Some(0..0) };
        let next = (start + 1..lines.len()).find(|&at| lines[at].starts_with(LIBRARY_MARK));
        Some(start + 1..next.unwrap_or(lines.len()) + 1)
    }
}

impl Linker<'_> {
    /// Appends the library, the first time that it is asked for.
    fn place(&mut self, id: &LibraryId) -> Result<Placed> {
        let library = &self.crates.libraries[id];
        if library.is_external() {
            let (path, macros) = (format!("::{}", library.name), BTreeSet::new());
            self.placed.insert(id.clone(), Placed { path, macros });
        }
        if let Some(placed) = self.placed.get(id) {
            return Ok(placed.clone());
        }
        let mut module = library.name.clone();
        while !self.taken.insert(module.clone()) {
            module.push('_');
        }
        ensure!(
            syn::parse_str::<syn::Ident>(&module).is_ok(),
            "`{module}` cannot be the name of a crate; rename the one in {}",
            library.root.display()
        );

        let text = inline(&library.root, Some(library), self.sources)?;
        let (text, macros) =
            self.rewrite(&text, Some((library, &module)), &library.dependencies)?;
        let export = |name| format!("\npub use crate::{} as {name};", exported(&module, name));
        // Edition 2024 makes an error of what older libraries do freely.
        let lints = if text.contains("static mut") { ", static_mut_refs" } else { "" };
        self.appended += &format!(
            "\n{LIBRARY_MARK}{lints})]\npub mod {module} {{\n{}{}{}\n}}\n",
            notice(library),
            text.trim(),
            macros.iter().map(|name| export(name)).collect::<String>(),
        );
        let placed = Placed { path: format!("crate::{module}"), macros };
        self.placed.insert(id.clone(), placed.clone());
        Ok(placed)
    }

    /// Returns the crate's new text, and the macros that it exports. `home` is the library and the
    /// module that it becomes, or `None` for the solution.
    fn rewrite(
        &mut self,
        text: &str,
        home: Option<(&Library, &str)>,
        dependencies: &Externs,
    ) -> Result<(String, BTreeSet<String>)> {
        let (file, tokens) = parse(text)?;
        let outline = Outline::of(&file, &tokens);
        let mut found = Declarations::default();
        found.visit_file(&file);
        let mut rewrite = Rewrite {
            edits: Edits::new(text),
            own: home.map_or("crate".into(), |(_, module)| format!("crate::{module}")),
            edition: home.map(|(library, _)| library.edition.as_str()),
            dependencies,
            aliases: BTreeMap::new(),
            macros: BTreeMap::new(),
            outline: &outline,
            tokens: &tokens,
        };
        let mut exports = BTreeSet::new();
        match home {
            None => self.taken.extend(outline.modules[TOP].bound.clone()),
            Some((_, module)) => {
                for attribute in file.attrs.iter().filter(|each| is_for_whole_crates(each)) {
                    rewrite.edits.remove(span(attribute));
                }
                // Under one of these, an exported macro could not be reached by its path.
                for attribute in found.tool_attributes {
                    rewrite.edits.remove(attribute);
                }
                // Few solutions use the procedural macros that a library passes on.
                for (_, item) in &outline.use_items {
                    if let UseTree::Path(path) = &item.tree
                        && let Some(id) = dependencies.get(&path.ident.to_string())
                        && self.crates.libraries[id].is_procedural_macro
                        && self.crates.libraries[id].judge_version.is_none()
                    {
                        rewrite.edits.remove(span(item));
                    }
                }
                for (name, place) in found.exported_macros {
                    rewrite.edits.replace(place, exported(module, &name));
                    rewrite.macros.insert(name.clone(), rewrite.own.clone());
                    exports.insert(name);
                }
            }
        }
        for (item, is_top) in found.extern_crates {
            rewrite.extern_crate(item, is_top, self)?;
        }
        let shadowed = |name: &String| found.local_macros.contains(name);
        rewrite.macros.retain(|name, _| !shadowed(name));
        rewrite.paths(self)?;
        Ok((rewrite.edits.apply(), exports))
    }
}

fn exported(module: &str, name: &str) -> String {
    format!("__{module}_{}", name.trim_start_matches("r#"))
}

fn notice(library: &Library) -> String {
    let Library { package, version, credits, .. } = library;
    let credit = format!("{package}, {version}, {}", credits.join(", "));
    let mut lines = Vec::from_iter((!credits.is_empty()).then_some(credit));
    // The crates of a workspace share the licence at its top.
    let mut folders = library.folder.ancestors().enumerate();
    let files = folders.find_map(|(height, folder)| {
        let files = licence::files_in(folder);
        let owns_library = height == 0 || folder.join("Cargo.toml").is_file();
        (owns_library && !files.is_empty()).then_some(files)
    });
    lines.extend(files.iter().flatten().flat_map(|file| licence::quote(file)));
    licence::comment(&lines)
}

/// Such as `#![no_std]`, or a `#![deny(unused)]` that only a whole library can satisfy.
fn is_for_whole_crates(attribute: &Attribute) -> bool {
    let path = attribute.path();
    let is_comment = path.is_ident("doc") && attribute.meta.require_name_value().is_ok();
    !(is_comment || path.is_ident("allow") || path.is_ident("cfg"))
}

/// The work on one crate.
struct Rewrite<'a> {
    edits: Edits<'a>,
    /// What `crate` becomes.
    own: String,
    /// A library's edition. The solution is compiled as it was before.
    edition: Option<&'a str>,
    dependencies: &'a Externs,
    /// What `extern crate` makes known in every module.
    aliases: BTreeMap<String, String>,
    /// Macros that are called by their bare name, with the module that now exports them.
    macros: BTreeMap<String, String>,
    outline: &'a Outline<'a>,
    tokens: &'a [Token<'a>],
}

impl Rewrite<'_> {
    fn extern_crate(
        &mut self,
        item: &ItemExternCrate,
        is_top: bool,
        linker: &mut Linker,
    ) -> Result<()> {
        let name = item.ident.to_string();
        let rename = item.rename.as_ref().map(|(_, alias)| alias.to_string());
        let alias = rename.unwrap_or(name.clone());
        let path = if let Some(library) = self.dependencies.get(&name) {
            let Placed { path, macros } = linker.place(library)?;
            if let Some(real) = path.strip_prefix("::") {
                let renames = real != name && item.rename.is_none();
                let spelling = if renames { format!("{real} as {name}") } else { real.into() };
                self.edits.replace(span(&item.ident), spelling);
                return Ok(());
            }
            if has_attribute(&item.attrs, "macro_use") {
                let imported = macros.into_iter().map(|name| (name, path.clone()));
                self.macros.extend(imported);
            }
            path
        } else if name == "self" {
            self.own.clone()
        } else {
            // A module may not load macros, and those of `alloc` are in the prelude anyway.
            let loads_macros = |it: &&Attribute| it.path().is_ident("macro_use");
            if let Some(attribute) = self.edition.and(item.attrs.iter().find(loads_macros)) {
                self.edits.remove(span(attribute));
            }
            if is_top && self.edition.is_some() && name != "std" {
                let path = format!("{}::{alias}", self.own);
                self.aliases.insert(alias, path);
            }
            return Ok(());
        };
        if is_top && path == format!("{}::{alias}", self.own) {
            self.edits.remove(span(item));
        } else {
            let visibility = self.edits.original(span(&item.vis));
            let import = format!("{visibility} use {path} as {alias};");
            self.edits.replace(span(item), import.trim_start());
        }
        if is_top {
            self.aliases.insert(alias, path);
        }
        Ok(())
    }

    fn paths(&mut self, linker: &mut Linker) -> Result<()> {
        let tokens = self.tokens;
        let is_older = self.edition.is_some_and(|year| year < "2024");
        for token in tokens.iter().filter(|token| is_older && token.text == "gen") {
            self.edits.insert(token.start, "r#");
        }
        for (index, in_use) in path_starts(tokens) {
            match tokens[index].text {
                "crate" if in_use || matches!(near(tokens, index, 1), "::" | "as") => {
                    self.edits.replace(tokens[index].span(), &self.own);
                }
                "crate" | "self" | "super" | "std" | "gen" => {}
                _ => self.path(index, in_use, linker)?,
            }
        }
        Ok(())
    }

    /// Redirects the path that starts with the word at `index`, if one does and it has moved.
    fn path(&mut self, index: usize, in_use: bool, linker: &mut Linker) -> Result<()> {
        let tokens = self.tokens;
        let token = tokens[index];
        let name = token.text;
        let is_absolute = near(tokens, index, -1) == "::";
        let place = tokens[index - usize::from(is_absolute)].start..token.span().end;
        let continues = near(tokens, index, 1) == "::";
        let from_top = self.edition == Some("2015") && (in_use || is_absolute);
        let module = || self.outline.module_at(token.start);
        let is_shadowed = || !is_absolute && !from_top && module().hiding.contains(name);
        let is_local = || !is_absolute && module().defines_scope(name);
        let is_crate = self.aliases.contains_key(name) || self.dependencies.contains_key(name);

        let path = if is_crate && (continues || in_use) && !is_shadowed() {
            match (self.aliases.get(name), &self.dependencies.get(name)) {
                (Some(path), _) => path.clone(),
                (None, Some(library)) => linker.place(library)?.path,
                (None, None) => return Ok(()),
            }
        } else if let Some(module) = self.macros.get(name)
            && (is_macro_call(tokens, index) || in_use && !continues)
        {
            format!("{module}::{name}")
        } else if from_top && (name != "core" || self.outline.modules[TOP].bound.contains(name)) {
            format!("{}::{name}", self.own)
        } else if in_use && continues && self.edition.is_some() && is_local() {
            // Means the same in every edition, even where the online judge compiles as 2015.
            format!("self::{name}")
        } else {
            return Ok(());
        };
        if path == format!("::{name}") {
            return Ok(());
        }
        if in_use && !path.ends_with(&format!("::{name}")) {
            self.keep_name(index);
        }
        self.edits.replace(place, path);
        Ok(())
    }

    /// `use a;` and `use a::{self}` must still bind `a` when the module has another name.
    fn keep_name(&mut self, index: usize) {
        let tokens = self.tokens;
        let bound = match (near(tokens, index, 1), near(tokens, index, 2)) {
            ("::", "{") => {
                let mut list = index + 2..index + 2 + tokens[index + 2].reach;
                list.find(|&each| tokens[each].text == "self")
            }
            ("::", _) => None,
            _ => Some(index),
        };
        if let Some(bound) = bound.filter(|&bound| near(tokens, bound, 1) != "as") {
            let rename = format!(" as {}", tokens[index].text);
            self.edits.insert(tokens[bound].span().end, rename);
        }
    }
}

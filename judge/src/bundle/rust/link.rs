//! Appends each library as a top-level module, and points every path at its new place.
//!
//! `#[macro_export]` puts a macro at the top of the whole file, where it would collide with the
//! solution's `use library::name`. So it gets a unique name, and the library re-exports that.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, ensure};
use syn::visit::{self, Visit};
use syn::{Attribute, ItemExternCrate, ItemMacro, ItemMod};

use super::edit::{Edits, Span, span};
use super::inline::inline;
use super::outline::{Outline, TOP, has_attribute};
use super::tokens::{Token, is_macro_call, is_word, near, opens_path, parse};
use crate::bundle::cargo::{Crates, Dependencies, Library, LibraryId};
use crate::bundle::licence;
use crate::bundle::sources::Sources;

pub fn link(solution: &str, crates: &Crates, sources: &mut Sources) -> Result<String> {
    let (taken, placed, appended) = Default::default();
    let mut linker = Linker { crates, sources, taken, placed, appended };
    let (text, _) = linker.rewrite(solution, None, &crates.direct)?;
    let libraries = linker.appended;
    if libraries.is_empty() {
        return Ok(text);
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
    Ok(format!("{}\n{libraries}\n{}", text[..at].trim_end(), &text[at..]))
}

struct Linker<'a> {
    crates: &'a Crates,
    sources: &'a mut Sources,
    /// The names in use at the top of the file.
    taken: BTreeSet<String>,
    /// `None` while the library is being worked on.
    placed: BTreeMap<LibraryId, Option<Placed>>,
    appended: String,
}

#[derive(Clone)]
struct Placed {
    path: String,
    macros: BTreeSet<String>,
}

impl Linker<'_> {
    /// Appends the library, the first time that it is asked for.
    fn place(&mut self, library: &Result<LibraryId, String>) -> Result<Placed> {
        let id = library.clone().map_err(|reason| anyhow!(reason))?;
        let library = &self.crates.libraries[id];
        if let Some(placed) = self.placed.get(&id) {
            let cycle = || anyhow!("the crate `{}` depends on itself", library.name);
            return placed.clone().ok_or_else(cycle);
        }
        self.placed.insert(id, None);
        let mut module = library.name.clone();
        while !self.taken.insert(module.clone()) {
            module.push('_');
        }
        ensure!(
            syn::parse_str::<syn::Ident>(&module).is_ok(),
            "`{module}` cannot be the name of a crate; rename {}",
            library.folder.display()
        );

        let text = inline(&library.root, Some(library), self.sources)?;
        let (text, macros) =
            self.rewrite(&text, Some((library, &module)), &library.dependencies)?;
        let export = |name| format!("\npub use crate::{} as {name};", exported(&module, name));
        // Edition 2024 makes an error of what older libraries do freely.
        let lints =
            if text.contains("static mut") { "warnings, static_mut_refs" } else { "warnings" };
        self.appended += &format!(
            "\n#[allow({lints})]\npub mod {module} {{\n{}{}{}\n}}\n",
            notice(library),
            text.trim(),
            macros.iter().map(|name| export(name)).collect::<String>(),
        );
        let placed = Placed { path: format!("crate::{module}"), macros };
        self.placed.insert(id, Some(placed.clone()));
        Ok(placed)
    }

    /// Returns the crate's new text, and the macros that it exports. `home` is the library and the
    /// module that it becomes, or `None` for the solution.
    fn rewrite(
        &mut self,
        text: &str,
        home: Option<(&Library, &str)>,
        dependencies: &Dependencies,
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
    let mut lines = Vec::from_iter(library.credit.clone());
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

#[derive(Default)]
struct Declarations<'ast> {
    /// Each with whether it is at the top of its crate.
    extern_crates: Vec<(&'ast ItemExternCrate, bool)>,
    exported_macros: Vec<(String, Span)>,
    local_macros: BTreeSet<String>,
    /// Such as `#[rustfmt::skip]`.
    tool_attributes: Vec<Span>,
    depth: usize,
}

impl<'ast> Visit<'ast> for Declarations<'ast> {
    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, module);
        self.depth -= 1;
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        if attribute.path().segments.len() > 1 {
            self.tool_attributes.push(span(attribute));
        }
    }

    fn visit_item_extern_crate(&mut self, item: &'ast ItemExternCrate) {
        self.extern_crates.push((item, self.depth == 0));
    }

    fn visit_item_macro(&mut self, item: &'ast ItemMacro) {
        visit::visit_item_macro(self, item);
        let Some(name) = &item.ident else { return };
        if has_attribute(&item.attrs, "macro_export") {
            self.exported_macros.push((name.to_string(), span(name)));
        } else {
            self.local_macros.insert(name.to_string());
        }
    }
}

/// The work on one crate.
struct Rewrite<'a> {
    edits: Edits<'a>,
    /// What `crate` becomes.
    own: String,
    /// A library's edition. The solution is compiled as it was before.
    edition: Option<&'a str>,
    dependencies: &'a Dependencies,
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
            if has_attribute(&item.attrs, "macro_use") {
                let imported = macros.into_iter().map(|name| (name, path.clone()));
                self.macros.extend(imported);
            }
            path
        } else if name == "self" {
            self.own.clone()
        } else {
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
        let mut in_use = false;
        // Names in `a::{...}` continue a path. This is where the outermost such list ends.
        let mut list_end = 0;
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (near(tokens, index, -1), near(tokens, index, 1));
            match token.text {
                "use" => in_use = after != "<",
                ";" => in_use = false,
                "{" if before == "::" => list_end = list_end.max(index + token.reach),
                "gen" if self.edition.is_some_and(|year| year < "2024") => {
                    self.edits.insert(token.start, "r#");
                }
                "crate" if before != "extern" && (in_use || matches!(after, "::" | "as")) => {
                    self.edits.replace(token.span(), &self.own);
                }
                "crate" | "self" | "super" | "std" | "as" => {}
                _ if index < list_end || in_use && before == "as" => {}
                name if is_word(name) && before != "$" => self.path(index, in_use, linker)?,
                _ => {}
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
        if is_absolute && !opens_path(tokens, index - 1) {
            return Ok(());
        }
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
                (None, Some(library @ Ok(_))) => linker.place(library)?.path,
                // The online judge may have this crate. If not, the compiler will say so.
                _ => return Ok(()),
            }
        } else if let Some(module) = self.macros.get(name)
            && (is_macro_call(tokens, index) || in_use && !continues)
        {
            format!("{module}::{name}")
        } else if from_top {
            format!("{}::{name}", self.own)
        } else if in_use && continues && self.edition.is_some() && is_local() {
            // Means the same in every edition, even where the online judge compiles as 2015.
            format!("self::{name}")
        } else {
            return Ok(());
        };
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

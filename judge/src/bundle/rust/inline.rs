//! Makes one text of a crate: pastes in its modules and included files, and drops its tests.
//!
//! A file that cannot be found is left to the compiler, which knows whether it is needed.
//! Nothing is indented: that would change multi-line strings, and spend the judge's size limit.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use proc_macro2::Literal;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ImplItem, Item, ItemMod, LitStr, Meta};

use super::cfg::Cfg;
use super::edit::{Edits, Span, span};
use super::tokens::{Token, is_macro_call, near, parse};
use crate::bundle::crates::{Library, Origin};
use crate::bundle::licence;
use crate::bundle::sources::Sources;
use crate::sys::files::RealPath;

/// `library` is the crate that `root` opens, or `None` for the solution.
pub fn inline(root: &Path, library: Option<&Library>, sources: &mut Sources) -> Result<String> {
    let cfg = Cfg(library.map(|library| &library.features));
    let mut inliner = Inliner { library, cfg, sources, open: Vec::new() };
    Ok(inliner.file(root, Folder::of(root), Form::Items(""))?.unwrap_or_default())
}

struct Inliner<'a> {
    library: Option<&'a Library>,
    cfg: Cfg<'a>,
    sources: &'a mut Sources,
    /// The files being pasted, outermost first.
    open: Vec<PathBuf>,
}

enum Form<'a> {
    /// With attributes to put on each of them.
    Items(&'a str),
    Expression,
}

/// Where `mod` looks. The two differ in a file such as `a.rs`, whose children are in `a/` but
/// whose `#[path]`s start beside it.
#[derive(Clone)]
struct Folder {
    for_paths: PathBuf,
    for_children: PathBuf,
}

impl Folder {
    fn at(folder: PathBuf) -> Self {
        Self { for_paths: folder.clone(), for_children: folder }
    }

    fn of(file: &Path) -> Self {
        Self::at(file.parent().unwrap_or(file).into())
    }

    fn child(&self, name: &str) -> (PathBuf, Self) {
        let mut folder = Self::at(self.for_children.join(name));
        let flat = self.for_children.join(format!("{name}.rs"));
        if !flat.is_file() {
            return (folder.for_children.join("mod.rs"), folder);
        }
        folder.for_paths = self.for_children.clone();
        (flat, folder)
    }
}

impl Inliner<'_> {
    /// `None` if the file switches itself off, as with `#![cfg(test)]`.
    fn file(&mut self, file: &Path, folder: Folder, form: Form) -> Result<Option<String>> {
        let text = self.sources.read_utf8_source(file)?;
        let mut text = &*text;
        if text.starts_with("#!") && !text[2..].trim_start().starts_with('[') {
            text = &text[text.find('\n').unwrap_or(text.len())..];
        }
        let real = file.real_path()?;
        let shown = file.display();
        ensure!(!self.open.contains(&real), "{shown} includes itself");
        let located = |error: syn::Error| anyhow!("{shown}:{}: {error}", error.span().start().line);

        self.open.push(real);
        let cfg = self.cfg;
        let mut inliner = FileInliner {
            parent: self,
            file,
            folder,
            edits: Edits::new(text),
            tokens: Vec::new(),
            outcome: Ok(()),
        };
        let mut enabled = true;
        match form {
            Form::Expression => {
                let tree;
                (tree, inliner.tokens) = parse(text).map_err(located)?;
                inliner.visit_expr(&tree);
            }
            Form::Items(attributes) => {
                let tree: syn::File;
                (tree, inliner.tokens) = parse(text).map_err(located)?;
                enabled = !cfg.disables(&tree.attrs);
                for item in tree.items.iter().filter(|_| !attributes.is_empty()) {
                    if !cfg.disables(attributes_of(item)) {
                        inliner.edits.insert(span(item).start, attributes);
                    }
                }
                if enabled {
                    inliner.visit_file(&tree);
                }
            }
        }
        let text = enabled.then(|| inliner.finish()).transpose();
        self.open.pop();
        text
    }
}

/// The work on one file.
struct FileInliner<'a, 'b> {
    parent: &'a mut Inliner<'b>,
    file: &'a Path,
    folder: Folder,
    edits: Edits<'a>,
    tokens: Vec<Token<'a>>,
    outcome: Result<()>,
}

impl<'ast> Visit<'ast> for FileInliner<'_, '_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let attributes = attributes_of(item);
        if self.parent.cfg.disables(attributes) {
            return self.edits.remove_item(span(item), attributes);
        }
        if self.outcome.is_ok() {
            self.outcome = match item {
                Item::Mod(module) if module.content.is_none() => self.paste_module(module),
                Item::Macro(call) => self.paste_items(call),
                _ => Ok(()),
            };
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        let name = module.ident.unraw().to_string();
        let inner = match self.parent.cfg.paths(&module.attrs).first() {
            Some((path, _)) => self.folder.for_paths.join(path),
            None => self.folder.for_children.join(name),
        };
        let outer = std::mem::replace(&mut self.folder, Folder::at(inner));
        visit::visit_item_mod(self, module);
        self.folder = outer;
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        match item {
            ImplItem::Fn(method) if self.parent.cfg.disables(&method.attrs) => {
                self.edits.remove_item(span(item), &method.attrs);
            }
            _ => visit::visit_impl_item(self, item),
        }
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        let from_file = matches!(&attribute.meta, Meta::NameValue(pair) if matches!(pair.value, Expr::Macro(_)));
        let is_readme = from_file && attribute.path().is_ident("doc");
        // The manual of a published crate is often most of its text.
        let is_manual = attribute.path().is_ident("doc")
            && self.parent.library.is_some_and(|library| library.origin == Origin::Registry)
            && !licence::is_notice(self.edits.original(span(attribute)));
        if is_readme || is_manual || self.parent.cfg.value(attribute) == Some(true) {
            self.edits.remove(span(attribute));
        }
    }
}

impl FileInliner<'_, '_> {
    fn paste_module(&mut self, module: &ItemMod) -> Result<()> {
        let name = &module.ident;
        let (file, folder) = match self.parent.cfg.paths(&module.attrs).first() {
            None => self.folder.child(&name.unraw().to_string()),
            Some((path, condition)) => {
                ensure!(
                    condition.is_none(),
                    "{}:{}: the file of `{name}` depends on the online judge's compiler; \
                     write one `#[cfg(...)] #[path = ...] mod {name};` for each",
                    self.file.display(),
                    name.span().start().line,
                );
                let file = self.folder.for_paths.join(path);
                (file.clone(), Folder::of(&file))
            }
        };
        if !file.is_file() {
            return Ok(());
        }
        let Some(text) = self.parent.file(&file, folder, Form::Items(""))? else {
            self.edits.remove_item(span(module), &module.attrs);
            return Ok(());
        };
        for attribute in module.attrs.iter().filter(|a| a.path().is_ident("path")) {
            self.edits.remove(span(attribute));
        }
        let body = format!(" {{\n{}\n}}", text.trim_matches('\n'));
        self.edits.replace(span(&module.semi), body);
        Ok(())
    }

    /// Pastes an `include!` that stands for items.
    fn paste_items(&mut self, call: &syn::ItemMacro) -> Result<()> {
        let Some(last) = call.mac.path.segments.last() else {
            return Ok(());
        };
        let start = span(last).start;
        let index = self.tokens.partition_point(|token| token.start < start);
        if let Some((_, file)) = self.included(index).filter(|_| last.ident == "include") {
            let whole = span(call);
            let attributes = self.edits.original(whole.start..span(&call.mac).start);
            let form = Form::Items(attributes);
            let text = self.parent.file(&file, Folder::of(&file), form)?;
            self.edits.replace(whole, text.unwrap_or_default());
        }
        Ok(())
    }

    /// Makes the changes that apply inside macros too.
    fn finish(mut self) -> Result<String> {
        std::mem::replace(&mut self.outcome, Ok(()))?;
        for index in 0..self.tokens.len() {
            match self.tokens[index].text {
                "cfg" | "cfg_attr" => self.settle_features(index),
                "include" | "include_str" | "include_bytes" => self.paste_value(index)?,
                _ => {}
            }
        }
        Ok(self.edits.apply())
    }

    /// No one will pass a library's features to the online judge's compiler.
    fn settle_features(&mut self, index: usize) {
        let open = index + 1 + usize::from(is_macro_call(&self.tokens, index));
        let (Cfg(Some(features)), Some(bracket)) = (self.parent.cfg, self.tokens.get(open)) else {
            return;
        };
        for window in self.tokens[open..open + bracket.reach].windows(3) {
            if window[0].text == "feature" && window[1].text == "=" {
                let enabled = features.contains(window[2].text.trim_matches('"'));
                let constant = if enabled { "all()" } else { "any()" };
                let condition = window[0].start..window[2].span().end;
                self.edits.replace(condition, constant);
            }
        }
    }

    fn paste_value(&mut self, index: usize) -> Result<()> {
        let Some((call, file)) = self.included(index) else {
            return Ok(());
        };
        if self.edits.covers(call.start) {
            return Ok(());
        }
        let value = match self.tokens[index].text {
            "include_str" => {
                Literal::string(str::from_utf8(&self.parent.sources.read(&file)?)?).to_string()
            }
            "include_bytes" => Literal::byte_string(&self.parent.sources.read(&file)?).to_string(),
            _ => {
                let text = self.parent.file(&file, Folder::of(&file), Form::Expression);
                format!("({}\n)", text?.unwrap_or_default().trim_end())
            }
        };
        self.edits.replace(call, value);
        Ok(())
    }

    /// The extent of the macro call whose name is at `index`, and the file that it names.
    fn included(&self, index: usize) -> Option<(Span, PathBuf)> {
        let tokens = &self.tokens;
        if !is_macro_call(tokens, index) {
            return None;
        }
        let close = index + 2 + tokens[index + 2].reach;
        let path = self.constant(&tokens[index + 3..close])?;
        let file = Folder::of(self.file).for_paths.join(path);
        let mut first = index;
        while matches!(near(tokens, first, -1), "::" | "std" | "core") {
            first -= 1;
        }
        let call = tokens[first].start..tokens[close].span().end;
        file.is_file().then_some((call, file))
    }

    /// The value of a string literal, or of a `concat!` of literals and the crate's folder.
    fn constant(&self, tokens: &[Token]) -> Option<String> {
        let part = |(index, token): (usize, &Token)| match token.text {
            "concat" | "env" | "!" | "(" | ")" | "," => Some(String::new()),
            name if near(tokens, index, -3) == "env" => {
                let folder = self.parent.library?.folder.to_str()?;
                (name == "\"CARGO_MANIFEST_DIR\"").then(|| folder.into())
            }
            literal => Some(syn::parse_str::<LitStr>(literal).ok()?.value()),
        };
        tokens.iter().enumerate().map(part).collect()
    }
}

fn attributes_of(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::ExternCrate(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::ForeignMod(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Union(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

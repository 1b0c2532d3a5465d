//! What each source file defines and names, read from its syntax. Unit tests are left out.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, Meta, UseTree};

/// `a::b::C`, in parts.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct File {
    /// Such as `load/icpc/mod.rs`.
    pub name: String,
    /// Each path as it is written, with the module that it stands in.
    pub paths: BTreeSet<(Path, Path)>,
    pub types: Vec<String>,
    pub macros: BTreeSet<String>,
    pub methods: BTreeSet<String>,
    /// The words in `cfg` conditions.
    pub conditions: BTreeSet<String>,
    /// All identifiers and keywords, those of unit tests too.
    pub words: BTreeSet<String>,
}

impl File {
    /// The module at the crate's root that holds the file.
    pub fn layer(&self) -> &str {
        self.name.split(['/', '.']).next().unwrap()
    }
}

#[derive(Default)]
struct Module {
    file: String,
    items: BTreeSet<String>,
    /// Each path with the name that it gets, or with `*`.
    imports: Vec<(String, Path)>,
}

/// Where a path leads once imports and re-exports are followed.
#[derive(PartialEq)]
pub enum Definition {
    Module(Path),
    /// In the file of this name.
    Item(String),
    /// In another crate, or local to a function.
    Elsewhere(Path),
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<File>,
    modules: BTreeMap<Path, Module>,
}

impl Sources {
    pub fn add(&mut self, name: &str, text: &str) {
        let parts = name.trim_end_matches(".rs").split('/').filter(|part| *part != "mod");
        let module = parts.filter(|_| name != "main.rs").map(Into::into).collect();
        let file = File { name: name.into(), ..File::default() };
        let mut reader = Reader { file, module, modules: &mut self.modules };
        reader.module();
        reader.visit_file(&syn::parse_file(text).unwrap());
        reader.file.words = words(text.parse().unwrap());
        self.files.push(reader.file);
    }

    /// There are several where `cfg` chooses between imports.
    pub fn resolve(&self, module: &[String], path: &[String]) -> Vec<Definition> {
        let found = self.follow(module, path, 0);
        if found.is_empty() { vec![Definition::Elsewhere(path.into())] } else { found }
    }

    fn follow(&self, at: &[String], path: &[String], hops: usize) -> Vec<Definition> {
        let [first, rest @ ..] = path else { return vec![Definition::Module(at.into())] };
        let child = [at, &path[..1]].concat();
        match &**first {
            // Only globs that import each other go this far.
            _ if hops > 8 => return Vec::new(),
            "crate" => return self.follow(&[], rest, hops),
            "self" => return self.follow(at, rest, hops),
            "super" => return self.follow(&at[..at.len() - 1], rest, hops),
            _ if !rest.is_empty() && self.modules.contains_key(&child) => {
                return self.follow(&child, rest, hops);
            }
            _ => {}
        }
        let Some(module) = self.modules.get(at) else { return Vec::new() };
        if module.items.contains(first) {
            return vec![Definition::Item(module.file.clone())];
        }
        let mut found = Vec::new();
        for (name, import) in &module.imports {
            // In `use anyhow::anyhow`, the first word is still the crate.
            if name == first && (rest.is_empty() || import[0] != *first) {
                let whole = [import, rest].concat();
                let inside = self.follow(at, &whole, hops + 1);
                found.extend(inside.is_empty().then_some(Definition::Elsewhere(whole)));
                found.extend(inside);
            } else if name == "*" && import[0] != *first {
                found.extend(self.follow(at, &[import, path].concat(), hops + 1));
            }
        }
        found.extend(self.modules.contains_key(&child).then_some(Definition::Module(child)));
        found
    }
}

struct Reader<'a> {
    file: File,
    module: Path,
    modules: &'a mut BTreeMap<Path, Module>,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        let new = || Module { file: self.file.name.clone(), ..Module::default() };
        self.modules.entry(self.module.clone()).or_insert_with(new)
    }

    fn names(&mut self, path: Path) {
        self.file.paths.insert((self.module.clone(), path));
    }

    fn imports(&mut self, mut path: Path, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.imports(path, &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.imports(path.clone(), tree));
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => ("self".into(), Some("*".into())),
        };
        path.extend((last != "self").then_some(last));
        let name = name.unwrap_or_else(|| path.last().unwrap().clone());
        self.module().imports.push((name, path.clone()));
        self.names(path);
    }

    /// The arguments of a macro have no syntax tree, so paths and calls are picked from the tokens.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut before) = (Path::new(), String::new());
        for token in tokens {
            match &token {
                TokenTree::Ident(word) if before == "." => {
                    self.file.methods.insert(word.to_string());
                }
                TokenTree::Ident(word) => {
                    path.truncate(if before == "::" { path.len() } else { 0 });
                    path.push(word.to_string());
                    self.names(path.clone());
                }
                TokenTree::Group(group) => {
                    if let ("!", Some(name)) = (&*before, path.last()) {
                        self.calls(name, group.stream());
                    }
                    self.scan(group.stream());
                }
                _ => {}
            }
            before = match token {
                TokenTree::Punct(sign) => format!("{before}{sign}"),
                _ => String::new(),
            };
        }
    }

    fn calls(&mut self, name: &str, arguments: TokenStream) {
        self.file.macros.insert(name.into());
        if name.starts_with("cfg") {
            self.file.conditions.extend(words(arguments));
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name, is_type) = match item {
            Item::Struct(it) => (&it.attrs, Some(&it.ident), true),
            Item::Enum(it) => (&it.attrs, Some(&it.ident), true),
            Item::Trait(it) => (&it.attrs, Some(&it.ident), true),
            Item::Type(it) => (&it.attrs, Some(&it.ident), true),
            Item::Fn(it) => (&it.attrs, Some(&it.sig.ident), false),
            Item::Const(it) => (&it.attrs, Some(&it.ident), false),
            Item::Static(it) => (&it.attrs, Some(&it.ident), false),
            Item::Macro(it) => (&it.attrs, it.ident.as_ref(), false),
            Item::Mod(it) => (&it.attrs, None, false),
            Item::Use(it) => (&it.attrs, None, false),
            Item::Impl(it) => (&it.attrs, None, false),
            _ => return visit::visit_item(self, item),
        };
        if !attributes.iter().any(is_for_tests) {
            let name = name.map(ToString::to_string);
            self.file.types.extend(name.clone().filter(|_| is_type));
            self.module().items.extend(name);
            visit::visit_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.imports(Path::new(), tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.names(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(in path)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.calls(&call.path.segments.last().unwrap().ident.to_string(), call.tokens.clone());
        self.scan(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.calls(&list.path.segments[0].ident.to_string(), list.tokens.clone());
        self.scan(list.tokens.clone());
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.file.methods.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

fn words(tokens: TokenStream) -> BTreeSet<String> {
    let within = |token| match token {
        TokenTree::Group(group) => words(group.stream()),
        TokenTree::Ident(word) => [word.to_string()].into(),
        _ => BTreeSet::new(),
    };
    tokens.into_iter().flat_map(within).collect()
}

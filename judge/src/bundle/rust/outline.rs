//! What each module of a file defines, imports and mentions.

use std::collections::{BTreeSet, HashMap};

use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, TraitItem, UseTree, Visibility};

use super::edit::{Span, span};
use super::tokens::{Token, within};

/// An index into [`Outline::modules`].
pub type ModuleId = usize;
pub const TOP: ModuleId = 0;

pub type Code<'a> = &'a [Token<'a>];

#[derive(Default)]
pub struct Outline<'a> {
    /// Each after its parent.
    pub modules: Vec<Module<'a>>,
    pub imports: Vec<Import>,
    pub macro_bodies: Vec<Code<'a>>,
    /// The methods and constants of each trait.
    pub trait_members: Vec<BTreeSet<String>>,
    pub use_items: Vec<(ModuleId, &'a ItemUse)>,
    tokens: Code<'a>,
    current: ModuleId,
    in_body: bool,
}

#[derive(Default)]
pub struct Module<'a> {
    pub parent: Option<ModuleId>,
    pub item: Option<&'a ItemMod>,
    pub span: Span,
    pub definitions: HashMap<String, Vec<Definition>>,
    /// Macros that this module and those inside it can call by their bare name.
    pub macros: HashMap<String, Vec<Definition>>,
    /// Indices into [`Outline::imports`].
    pub imports: Vec<usize>,
    /// Every name that is defined or imported here.
    pub bound: BTreeSet<String>,
    /// The items, other than modules, imports and macro definitions.
    pub code: Vec<Code<'a>>,
    /// The trait and type of each `impl`.
    pub impls: Vec<Code<'a>>,
    /// The macro calls that stand for items.
    pub calls: Vec<Code<'a>>,
    /// The names that hide a crate called the same.
    pub hiding: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Module(ModuleId),
    /// An index into [`Outline::macro_bodies`].
    Macro(usize),
    /// An index into [`Outline::trait_members`].
    Trait(usize),
    Type,
    Value,
    /// From outside the file, or made by a macro: it could be anything.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub kind: Kind,
    /// The module whose text holds it.
    pub home: ModuleId,
    pub is_public: bool,
}

/// One leaf of a `use`.
pub struct Import {
    pub module: ModuleId,
    pub path: Vec<String>,
    /// `None` for `*`.
    pub name: Option<String>,
    pub is_public: bool,
    pub start: usize,
}

impl Module<'_> {
    /// Whether `name::` leads into one of this module's own items.
    pub fn defines_scope(&self, name: &str) -> bool {
        let mut definitions = self.definitions.get(name).into_iter().flatten();
        definitions.any(|each| matches!(each.kind, Kind::Module(_) | Kind::Type))
    }
}

impl<'a> Outline<'a> {
    pub fn of(file: &'a syn::File, tokens: Code<'a>) -> Self {
        let mut outline = Self { modules: vec![Module::default()], tokens, ..Self::default() };
        outline.visit_file(file);
        outline
    }

    pub fn module_at(&self, at: usize) -> &Module<'a> {
        let innermost = self.modules.iter().rfind(|each| each.span.contains(&at));
        innermost.unwrap_or(&self.modules[TOP])
    }

    /// `module`, its parent, and so on to the top.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&each| self.modules[each].parent)
    }

    pub fn define(&mut self, module: ModuleId, name: String, definition: Definition) {
        let module = &mut self.modules[module];
        if matches!(definition.kind, Kind::Module(_)) {
            module.hiding.insert(name.clone());
        }
        module.bound.insert(name.clone());
        module.definitions.entry(name).or_default().push(definition);
    }

    fn define_here(&mut self, name: &syn::Ident, kind: Kind, visibility: &Visibility) {
        let (home, is_public) = (self.current, !matches!(visibility, Visibility::Inherited));
        self.define(home, name.to_string(), Definition { kind, home, is_public });
    }

    fn enter_module(&mut self, item: &'a ItemMod) {
        let id = self.modules.len();
        self.modules.push(Module {
            parent: Some(self.current),
            item: Some(item),
            span: span(item),
            ..Module::default()
        });
        self.define_here(&item.ident, Kind::Module(id), &item.vis);
        let outer = (self.current, self.in_body);
        (self.current, self.in_body) = (id, false);
        visit::visit_item_mod(self, item);
        (self.current, self.in_body) = outer;
    }

    fn define_macro(&mut self, name: String, item: &syn::ItemMacro) {
        let kind = Kind::Macro(self.macro_bodies.len());
        let definition = Definition { kind, home: self.current, is_public: true };
        let body = item.mac.delimiter.span().join().byte_range();
        self.macro_bodies.push(within(self.tokens, body));
        if has_attribute(&item.attrs, "macro_export") {
            self.define(TOP, name.clone(), definition);
        }
        let lets_out = |item: &ItemMod| has_attribute(&item.attrs, "macro_use");
        let holds_it = |&id: &ModuleId| !self.modules[id].item.is_some_and(lets_out);
        let scope = self.ancestors(self.current).find(holds_it).unwrap_or(TOP);
        self.modules[scope].macros.entry(name).or_default().push(definition);
    }

    fn import(&mut self, tree: &UseTree, mut path: Vec<String>, is_public: bool) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_public);
            }
            UseTree::Group(group) => {
                let branches = group.items.iter();
                return branches.for_each(|each| self.import(each, path.clone(), is_public));
            }
            UseTree::Glob(_) => (None, None),
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(leaf.rename.to_string())),
        };
        path.extend(last.filter(|last| *last != "self").map(|l| l.to_string()));
        let name = rename.or(last.and(path.last().cloned()));
        let module = &mut self.modules[self.current];
        module.imports.push(self.imports.len());
        module.bound.extend(name.clone());
        let other_than_crate = name.clone().filter(|name| Some(name) != path.first());
        module.hiding.extend(other_than_crate);
        let start = span(tree).start;
        self.imports.push(Import { module: self.current, path, name, is_public, start });
    }

    fn record(&mut self, item: &Item) {
        let code = within(self.tokens, span(item));
        let module = &mut self.modules[self.current];
        module.code.push(code);
        let (name, kind, visibility) = match item {
            Item::Const(item) => (&item.ident, Kind::Value, &item.vis),
            Item::Static(item) => (&item.ident, Kind::Value, &item.vis),
            Item::Fn(item) => (&item.sig.ident, Kind::Value, &item.vis),
            Item::Enum(item) => (&item.ident, Kind::Type, &item.vis),
            Item::Struct(item) => (&item.ident, Kind::Type, &item.vis),
            Item::Type(item) => (&item.ident, Kind::Type, &item.vis),
            Item::Union(item) => (&item.ident, Kind::Type, &item.vis),
            Item::Trait(item) => {
                let members = item.items.iter().filter_map(|member| match member {
                    TraitItem::Fn(method) => Some(method.sig.ident.to_string()),
                    TraitItem::Const(constant) => Some(constant.ident.to_string()),
                    _ => None,
                });
                let kind = Kind::Trait(self.trait_members.len());
                self.trait_members.push(members.collect());
                (&item.ident, kind, &item.vis)
            }
            Item::Impl(item) => {
                let ty = span(&item.self_ty);
                let start = (item.trait_.as_ref()).map_or(ty.start, |(path, _)| span(path).start);
                return module.impls.push(within(self.tokens, start..ty.end));
            }
            Item::Macro(item) => return module.calls.push(within(self.tokens, span(&item.mac))),
            _ => return,
        };
        self.define_here(name, kind, visibility);
    }
}

impl<'a> Visit<'a> for Outline<'a> {
    fn visit_item(&mut self, item: &'a Item) {
        match item {
            Item::Mod(module) => self.enter_module(module),
            // An import in a function counts for its whole module, which can only keep more.
            Item::Use(item) => {
                self.use_items.push((self.current, item));
                let is_public = !matches!(item.vis, Visibility::Inherited);
                self.import(&item.tree, Vec::new(), is_public);
            }
            Item::Macro(item @ syn::ItemMacro { ident: Some(name), .. }) => {
                self.define_macro(name.to_string(), item)
            }
            _ => {
                let was_in_body = std::mem::replace(&mut self.in_body, true);
                if !was_in_body {
                    self.record(item);
                }
                visit::visit_item(self, item);
                self.in_body = was_in_body;
            }
        }
    }
}

pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|each| each.path().is_ident(name))
}

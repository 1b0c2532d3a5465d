//! Drops the modules that the solution cannot reach, and the imports that lead to them.
//!
//! A module is reached by a path in live code, or without being named: it has a trait that is in
//! scope and whose method is called, or an `impl` for types and traits that are all live.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use syn::UseTree;

use super::edit::{Edits, span};
use super::names::{Meaning, Names, Role};
use super::outline::{Code, Definition, Kind, ModuleId, Outline, TOP};
use super::tokens::{is_macro_call, is_word, near, opens_path, parse};

/// Attributes that give an item an effect although nothing names it.
const LINKER_ATTRIBUTES: [&str; 4] =
    ["export_name", "global_allocator", "link_section", "no_mangle"];

pub fn prune(text: &str) -> Result<String> {
    let (file, tokens) = parse(text)?;
    let mut outline = Outline::of(&file, &tokens);
    let impls = guess_expansions(&mut outline);
    let names = Names::of(&outline);
    let live = LiveModules::run(&outline, &names, impls);
    if names.gave_up() {
        return Ok(text.into());
    }

    let mut edits = Edits::new(text);
    for (id, module) in outline.modules.iter().enumerate() {
        if let Some(item) = module.item.filter(|_| !live.contains(&id)) {
            edits.remove_item(module.span.clone(), &item.attrs);
        }
    }
    let imports = outline.imports.iter().zip(&names.imported);
    let broken = imports.filter(|(_, all)| !all.iter().any(|one| one.needs.is_subset(&live)));
    let broken = broken.map(|(import, _)| import.start).collect();
    for (_, item) in outline.use_items.iter().filter(|(id, _)| live.contains(id)) {
        if trim(&item.tree, &broken, &mut edits) {
            edits.remove_item(span(item), &item.attrs);
        }
    }
    Ok(edits.apply())
}

/// Removes the leaves that start at a `broken` place. Returns whether that is all of them.
fn trim(tree: &UseTree, broken: &BTreeSet<usize>, edits: &mut Edits) -> bool {
    match tree {
        UseTree::Path(step) => trim(&step.tree, broken, edits),
        UseTree::Group(group) => {
            let mut all = true;
            for branch in group.items.pairs() {
                if trim(branch.value(), broken, edits) {
                    edits.remove(span(&branch));
                } else {
                    all = false;
                }
            }
            all
        }
        leaf => broken.contains(&span(leaf).start),
    }
}

struct Impl<'a> {
    module: ModuleId,
    header: Code<'a>,
    /// For one that a macro writes, the arguments of the call.
    arguments: Code<'a>,
}

/// Adds the names that macro calls seem to define, and returns every `impl`, theirs included.
fn guess_expansions<'a>(outline: &mut Outline<'a>) -> Vec<Impl<'a>> {
    let names = Names::of(outline);
    let (mut impls, mut defined) = (Vec::new(), Vec::new());
    for (module, content) in outline.modules.iter().enumerate() {
        let mut add = |header, arguments| impls.push(Impl { module, header, arguments });
        content.impls.iter().for_each(|&header| add(header, &[]));
        for &call in &content.calls {
            let bang = call.iter().position(|token| token.text == "!");
            let (name, arguments) = call.split_at(bang.unwrap_or(0));
            let path: Vec<_> = words(name).collect();
            let meanings = names.resolve(&path, module, Role::Macro);
            let bodies = meanings.iter().filter_map(|meaning| match meaning.kind {
                Kind::Macro(body) => Some(outline.macro_bodies[body]),
                _ => None,
            });
            for code in bodies.chain([arguments]) {
                let (declared, headers) = declarations(code, arguments);
                defined.extend(declared.into_iter().map(|each| (module, each)));
                headers.into_iter().for_each(|each| add(each, arguments));
            }
        }
    }
    for (home, (name, kind)) in defined {
        let definition = Definition { kind, home, is_public: true };
        outline.define(home, name.into(), definition);
    }
    impls
}

/// The names that the text of a macro declares, and the headers of its `impl`s.
fn declarations<'a>(code: Code<'a>, arguments: Code<'a>) -> (Vec<(&'a str, Kind)>, Vec<Code<'a>>) {
    let (mut declared, mut headers) = (Vec::new(), Vec::new());
    let mut index = 0;
    while index < code.len() {
        let kind = match code[index].text {
            "const" | "static" | "fn" if near(code, index, -1) != "'" => Some(Kind::Value),
            "struct" | "enum" | "type" | "mod" => Some(Kind::Type),
            "trait" => Some(Kind::Unknown),
            _ => None,
        };
        match (kind, near(code, index, 1)) {
            (Some(kind), "$") => declared.extend(words(arguments).map(|name| (name, kind))),
            (Some(kind), "mut") => declared.push((near(code, index, 2), kind)),
            (Some(kind), name) => declared.push((name, kind)),
            (None, _) => {}
        }
        if matches!(code[index].text, "impl" | "fn" | "trait")
            && let Some(length) = code[index..].iter().position(|token| token.text == "{")
        {
            if code[index].text == "impl" {
                headers.push(&code[index..index + length]);
            }
            index += length + code[index + length].reach;
        }
        index += 1;
    }
    (declared, headers)
}

fn words<'a>(code: Code<'a>) -> impl Iterator<Item = &'a str> {
    code.iter().map(|token| token.text).filter(|t| is_word(t))
}

struct LiveModules<'a> {
    outline: &'a Outline<'a>,
    names: &'a Names<'a>,
    live: BTreeSet<ModuleId>,
    /// Live code that is yet to be read, with the module in which its names are looked up.
    pending: Vec<(Code<'a>, ModuleId)>,
    expanded: BTreeSet<(usize, ModuleId)>,
    /// The traits in scope in each live module.
    traits: HashMap<ModuleId, Vec<(usize, Meaning)>>,
}

impl<'a> LiveModules<'a> {
    fn run(outline: &'a Outline, names: &'a Names, impls: Vec<Impl>) -> BTreeSet<ModuleId> {
        let (live, pending, expanded, traits) = Default::default();
        let mut found = LiveModules { outline, names, live, pending, expanded, traits };
        found.keep(TOP);
        for (id, module) in outline.modules.iter().enumerate() {
            let mut all_words = module.code.iter().flat_map(|code| words(code));
            if all_words.any(|word| LINKER_ATTRIBUTES.contains(&word)) {
                found.keep(id);
            }
        }
        let homes = |code, module| {
            let meanings = found.meanings(code, module).into_iter();
            let known = meanings.filter(|meaning| meaning.kind != Kind::Unknown);
            known.map(|meaning| meaning.home).collect::<BTreeSet<_>>()
        };
        let impls = impls
            .iter()
            .map(|it| (it.module, homes(it.header, it.module), homes(it.arguments, it.module)));
        let impls: Vec<_> = impls.collect();
        loop {
            while let Some((code, module)) = found.pending.pop() {
                found.read(code, module);
            }
            let live = &found.live;
            let missed = impls.iter().find(|(module, header, arguments)| {
                !live.contains(module)
                    && header.is_subset(live)
                    && (arguments.is_empty() || !arguments.is_disjoint(live))
            });
            match missed {
                Some(&(module, ..)) => found.keep(module),
                None => return found.live,
            }
        }
    }

    fn keep(&mut self, id: ModuleId) {
        if !self.live.insert(id) {
            return;
        }
        let module = &self.outline.modules[id];
        self.keep(module.parent.unwrap_or(TOP));
        let code = module.code.iter().map(|&code| (code, id));
        self.pending.extend(code);
        for meaning in self.names.in_scope(id, None) {
            match meaning.kind {
                Kind::Trait(index) => self.traits.entry(id).or_default().push((index, meaning)),
                Kind::Unknown => meaning.needs.iter().for_each(|&each| self.keep(each)),
                _ => {}
            }
        }
    }

    fn read(&mut self, code: Code<'a>, module: ModuleId) {
        let members = code.windows(2).filter(|p| matches!(p[0].text, "." | "::"));
        let members: BTreeSet<_> = members.map(|pair| pair[1].text).collect();
        let mut used = self.meanings(code, module);
        for (index, meaning) in self.traits.get(&module).into_iter().flatten() {
            let mut offered = self.outline.trait_members[*index].iter();
            if offered.any(|member| members.contains(member.as_str())) {
                used.push(meaning.clone());
            }
        }
        for meaning in used {
            meaning.needs.iter().for_each(|&each| self.keep(each));
            // The names in a macro are looked up where it is called.
            if let Kind::Macro(body) = meaning.kind
                && self.expanded.insert((body, module))
            {
                self.pending.push((self.outline.macro_bodies[body], module));
            }
        }
    }

    fn meanings(&self, code: Code, module: ModuleId) -> Vec<Meaning> {
        let mut paths = BTreeSet::new();
        collect_paths(code, &[], &mut paths);
        let resolve = |(path, role): &(Vec<_>, _)| self.names.resolve(path, module, *role);
        paths.iter().flat_map(resolve).collect()
    }
}

/// Every `a::b::c` in `code`, with the lists of `a::{b, c}` spelled out.
fn collect_paths<'a>(code: Code<'a>, prefix: &[&'a str], all: &mut BTreeSet<(Vec<&'a str>, Role)>) {
    let mut index = 0;
    while index < code.len() {
        let text = code[index].text;
        // A format string can name constants: "{LIMIT}".
        for after_brace in text.split('{').skip(1) {
            let name = after_brace.split(['}', ':']).next().unwrap_or_default();
            all.extend(is_word(name).then(|| (vec![name], Role::Plain)));
        }
        let starts_path = match near(code, index, -1) {
            "::" => opens_path(code, index - 1),
            "." => near(code, index, -2) == ".",
            "$" => text == "crate",
            before => !matches!(before, "fn" | "'"),
        };
        if starts_path && is_word(text) {
            let mut path = [prefix, &[text]].concat();
            while near(code, index, 1) == "::" && is_word(near(code, index, 2)) {
                index += 2;
                path.push(code[index].text);
            }
            let role = match path.len() {
                _ if is_macro_call(code, index) => Role::Macro,
                1 => Role::Plain,
                _ => Role::Any,
            };
            if near(code, index, 1) == "::" && near(code, index, 2) == "{" {
                let list = index + 3..index + 2 + code[index + 2].reach;
                index = list.end;
                collect_paths(&code[list], &path, all);
            }
            all.insert((path, role));
        }
        index += 1;
    }
}

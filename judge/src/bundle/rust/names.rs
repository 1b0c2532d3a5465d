//! Follows paths through modules, imports and globs, to learn which modules they rely on.
//!
//! Where the compiler would pick one meaning, this may return several; that only keeps more.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::outline::{Definition, Import, Kind, ModuleId, Outline, TOP};

/// Long chains of imports take cubic time. All of `rand` and `libc` take 500,000 steps.
const MAX_STEPS: usize = 2_000_000;

/// One thing that a path may mean.
#[derive(Clone)]
pub struct Meaning {
    pub kind: Kind,
    pub home: ModuleId,
    /// The modules without which the path would not lead there.
    pub needs: BTreeSet<ModuleId>,
}

impl Meaning {
    fn new(kind: Kind, home: ModuleId) -> Self {
        let mut needs = BTreeSet::from([home]);
        if let Kind::Module(module) = kind {
            needs.insert(module);
        }
        Self { kind, home, needs }
    }

    fn of(definition: &Definition) -> Self {
        Self::new(definition.kind, definition.home)
    }

    fn through(mut self, modules: &BTreeSet<ModuleId>) -> Self {
        self.needs.extend(modules);
        self
    }
}

/// How a name is used, which decides between things that are called the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `name::`
    Prefix,
    /// `name!`
    Macro,
    /// A name on its own: not a module, though a variable may be called like one.
    Plain,
    Any,
}

impl Role {
    fn admits(self, kind: Kind) -> bool {
        match (self, kind) {
            (Role::Any, _) | (_, Kind::Unknown) => true,
            (_, Kind::Macro(_)) => self == Role::Macro,
            (_, Kind::Module(_)) => self == Role::Prefix,
            (_, Kind::Value) => self == Role::Plain,
            _ => self != Role::Macro,
        }
    }
}

pub struct Names<'a> {
    outline: &'a Outline<'a>,
    /// What each of [`Outline::imports`] brings in.
    pub imported: Vec<Vec<Meaning>>,
    steps: Cell<usize>,
}

impl<'a> Names<'a> {
    /// Imports depend on each other in any order, so they are tried until none gains a meaning.
    pub fn of(outline: &'a Outline<'a>) -> Self {
        let imported = vec![Vec::new(); outline.imports.len()];
        let mut names = Self { outline, imported, steps: Cell::new(0) };
        let follow = |names: &Self, it: &Import| names.resolve(&it.path, it.module, Role::Any);
        let mut progress = true;
        while std::mem::take(&mut progress) {
            for (index, import) in outline.imports.iter().enumerate() {
                for new in follow(&names, import) {
                    let known = &mut names.imported[index];
                    let same = |old: &Meaning| (old.kind, old.home) == (new.kind, new.home);
                    if new.kind != Kind::Unknown && !known.iter().any(same) {
                        known.push(new);
                        progress = true;
                    }
                }
            }
        }
        for (index, import) in outline.imports.iter().enumerate() {
            if names.imported[index].is_empty() {
                let mut unknown = Meaning::new(Kind::Unknown, import.module);
                let partial = follow(&names, import);
                unknown.needs.extend(partial.iter().flat_map(|m| &m.needs));
                names.imported[index].push(unknown);
            }
        }
        names
    }

    /// Whether the search was cut short, so that its results are incomplete.
    pub fn gave_up(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    /// A path that is lost on the way means something unknown in the last module that it reached.
    pub fn resolve(&self, path: &[impl AsRef<str>], from: ModuleId, role: Role) -> Vec<Meaning> {
        let module = |id| vec![Meaning::new(Kind::Module(id), id)];
        let mut meanings = module(from);
        for (index, name) in path.iter().map(AsRef::as_ref).enumerate() {
            let is_last = index + 1 == path.len();
            let role = if is_last { role } else { Role::Prefix };
            let step = |so_far: Meaning| {
                let Kind::Module(id) = so_far.kind else {
                    return vec![so_far];
                };
                let mut found = match name {
                    "crate" => module(TOP),
                    "self" => module(id),
                    "super" => module(self.outline.modules[id].parent.unwrap_or(TOP)),
                    _ => self.look_up(name, id, role),
                };
                if path.len() == 1 && matches!(role, Role::Macro | Role::Any) {
                    let scopes = self.outline.ancestors(id);
                    let macros = scopes.filter_map(|id| self.outline.modules[id].macros.get(name));
                    found.extend(macros.flatten().map(Meaning::of));
                }
                if found.is_empty() && index > 0 {
                    found.push(Meaning::new(Kind::Unknown, id));
                }
                found.into_iter().map(|each| each.through(&so_far.needs)).collect()
            };
            meanings = meanings.into_iter().flat_map(step).collect();
        }
        meanings
    }

    fn look_up(&self, name: &str, module: ModuleId, role: Role) -> Vec<Meaning> {
        let own = self.outline.modules[module].definitions.get(name);
        let shadows = |each: &Definition| each.kind != Kind::Unknown && role.admits(each.kind);
        let mut found = if role != Role::Any && own.into_iter().flatten().any(shadows) {
            own.into_iter().flatten().map(Meaning::of).collect()
        } else {
            self.in_scope(module, Some(name))
        };
        found.retain(|meaning| role.admits(meaning.kind));
        found
    }

    /// What `module` can see under `name`, or under any name.
    pub fn in_scope(&self, module: ModuleId, name: Option<&str>) -> Vec<Meaning> {
        let enclosing: Vec<_> = self.outline.ancestors(module).collect();
        let mut found = Vec::new();
        let mut seen = BTreeSet::from([module]);
        let mut pending = vec![(module, BTreeSet::from([module]))];
        while let Some((id, route)) = pending.pop().filter(|_| !self.gave_up()) {
            self.steps.update(|steps| steps + route.len());
            let source = &self.outline.modules[id];
            let is_visible = |is_public| is_public || enclosing.contains(&id);
            let definitions: Vec<_> = match name {
                Some(name) => source.definitions.get(name).into_iter().flatten().collect(),
                None => source.definitions.values().flatten().collect(),
            };
            let visible = definitions.into_iter().filter(|d| is_visible(d.is_public));
            found.extend(visible.map(|each| Meaning::of(each).through(&route)));

            for &index in &source.imports {
                let import = &self.outline.imports[index];
                let is_wanted = name.is_none() || name == import.name.as_deref();
                if !is_visible(import.is_public) || import.name.is_some() && !is_wanted {
                    continue;
                }
                for meaning in &self.imported[index] {
                    let mut meaning = meaning.clone().through(&route);
                    self.steps.update(|steps| steps + meaning.needs.len());
                    match (&import.name, meaning.kind) {
                        (Some(_), _) => found.push(meaning),
                        (None, Kind::Module(next)) if seen.insert(next) => {
                            pending.push((next, meaning.needs));
                        }
                        (None, Kind::Type | Kind::Unknown) if name.is_none() => {
                            meaning.kind = Kind::Unknown;
                            found.push(meaning);
                        }
                        (None, _) => {}
                    }
                }
            }
        }
        found
    }
}

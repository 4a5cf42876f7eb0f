//! Finds what a path refers to, and the imports that lead there.
//!
//! It sees modules but not function bodies or types, so it errs towards finding too much.

mod globs;
mod lookup;
mod macros;
mod positions;
#[cfg(test)]
mod tests;

pub use globs::Globs;
pub use positions::names_a_position_macro;

use std::cell::RefCell;

use project::cargo::{CrateId, Graph, Supply};

use crate::paths::{as_dollar_crate, Import, Path};
use crate::tree::{Namespace, NodeId, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeId),
    /// Something of std's or the judge's, or that an unexpanded macro declares.
    Foreign,
    /// Something in a crate that cannot be inlined, or that its stub lacks.
    Unavailable(CrateId),
}

/// A crate, as another crate's source names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extern {
    Crate(CrateId),
    /// `std`, `core` or `alloc`.
    Sysroot(String),
}

/// A name that is in scope without any `use`, but would not be in a single file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ambient {
    Crate(String, Extern),
    /// A crate named by `::name`, which no import can stand in for.
    GlobalCrate(Extern),
    Macro(String, NodeId),
}

#[derive(Clone, Default, PartialEq)]
pub struct Resolution {
    /// Several, if `cfg` chooses between them.
    pub targets: Vec<Target>,
    /// The imports and modules on the way.
    pub via: Vec<NodeId>,
    /// The segments after a type or trait, which name its members.
    pub members: Vec<String>,
    /// What the first segment relies on.
    pub ambient: Vec<Ambient>,
}

impl Resolution {
    fn of(target: Target) -> Self {
        Self {
            targets: vec![target],
            ..Self::default()
        }
    }

    fn add(&mut self, target: Target) {
        if !self.targets.contains(&target) {
            self.targets.push(target);
        }
    }

    /// Adds where `other` leads and how it gets there.
    fn merge(&mut self, other: Self) {
        other
            .targets
            .into_iter()
            .for_each(|target| self.add(target));
        self.via.extend(other.via);
        self.members.extend(other.members);
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.targets.iter().filter_map(|target| match target {
            Target::Node(id) => Some(*id),
            _ => None,
        })
    }
}

/// The item that a path is written in, with the imports inside its body.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub node: NodeId,
    pub imports: &'a [Import],
    /// The modules that its body imports with `*`.
    pub opened: &'a [NodeId],
}

impl Viewpoint<'_> {
    pub fn of(node: NodeId) -> Self {
        Self {
            node,
            imports: &[],
            opened: &[],
        }
    }
}

pub struct Resolver<'a> {
    pub tree: &'a Tree,
    pub graph: &'a Graph<'a>,
    globs: &'a Globs,
    /// The imports being resolved, none of which may lead through itself.
    in_progress: RefCell<Vec<NodeId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree, graph: &'a Graph, globs: &'a Globs) -> Self {
        Self {
            tree,
            graph,
            globs,
            in_progress: RefCell::default(),
        }
    }

    pub fn resolve(&self, from: Viewpoint, path: &Path, namespace: Namespace) -> Resolution {
        let Some((first, rest)) = path.segments.split_first() else {
            return Resolution::of(Target::Foreign);
        };
        let namespace_at = |left: usize| {
            if left == 0 {
                namespace
            } else {
                Namespace::Type
            }
        };
        let mut found = match (path.is_global, namespace_at(rest.len())) {
            (true, Namespace::Type) => {
                self.extern_crate(self.tree[from.node].krate, first, Ambient::GlobalCrate)
            }
            (true, _) => Resolution::default(),
            (false, namespace) => self.first_segment(from, first, namespace),
        };
        for (at, segment) in rest.iter().enumerate() {
            let mut parents = std::mem::take(&mut found.targets);
            if parents.is_empty() {
                parents.push(Target::Foreign);
            }
            for parent in parents {
                let namespace = namespace_at(rest.len() - 1 - at);
                found.merge(self.step(parent, segment, namespace, self.tree[from.node].module));
            }
        }
        found
    }

    /// What one import brings into `namespace`.
    pub fn resolve_import(&self, id: NodeId, namespace: Namespace) -> Resolution {
        let import = self
            .tree
            .import(id)
            .filter(|_| !self.in_progress.borrow().contains(&id));
        let Some(import) = import else {
            return Resolution::default();
        };
        self.in_progress.borrow_mut().push(id);
        let found = self.resolve(Viewpoint::of(id), &import.path, namespace);
        self.in_progress.borrow_mut().pop();
        found
    }

    /// What `name` means at `from` by declarations and imports alone.
    pub fn in_scope(&self, from: Viewpoint, name: &str, namespace: Namespace) -> Resolution {
        let module = self.tree[from.node].module;
        let mut found = self.lookup(module, name, namespace, module);
        found.merge(self.in_body(from, name, namespace));
        found
    }

    /// The crate that `name` stands for throughout `krate`.
    pub fn extern_named(&self, krate: CrateId, name: &str) -> Option<Extern> {
        let alias = self.tree.crates[&krate].extern_aliases.get(name);
        let name = alias.map_or(name, String::as_str);
        match (name, self.graph[krate].externs.get(name)) {
            ("crate", _) if alias.is_some() => Some(Extern::Crate(krate)),
            (_, Some(&id)) => Some(Extern::Crate(id)),
            ("std" | "core" | "alloc", None) => Some(Extern::Sysroot(name.to_owned())),
            _ => None,
        }
    }

    fn extern_crate(
        &self,
        krate: CrateId,
        name: &str,
        ambient: impl FnOnce(Extern) -> Ambient,
    ) -> Resolution {
        let Some(found) = self.extern_named(krate, name) else {
            return Resolution::of(Target::Foreign);
        };
        let target = match found {
            Extern::Crate(id) => match (self.tree.crates.get(&id), self.graph[id].supply) {
                (Some(loaded), _) => Target::Node(loaded.root),
                (None, Supply::Site) => Target::Foreign,
                (None, _) => Target::Unavailable(id),
            },
            Extern::Sysroot(_) => Target::Foreign,
        };
        Resolution {
            ambient: vec![ambient(found)],
            ..Resolution::of(target)
        }
    }

    fn first_segment(&self, from: Viewpoint, name: &str, namespace: Namespace) -> Resolution {
        let node = &self.tree[from.node];
        let module = match name {
            "crate" => Some(self.tree.root_of(node.krate)),
            "self" => Some(node.module),
            "super" => Some(self.tree[node.module].module),
            _ => as_dollar_crate(name).map(|krate| self.tree.root_of(krate)),
        };
        match (module, namespace) {
            (Some(module), Namespace::Type) => Resolution::of(Target::Node(module)),
            (Some(_), _) => Resolution::default(),
            (None, Namespace::Value) => self.in_scope(from, name, namespace),
            (None, Namespace::Macro) => self.macro_named(from, name),
            (None, Namespace::Type) => {
                let mut found = self.lookup(node.module, name, namespace, node.module);
                if found.targets.is_empty() {
                    found = self
                        .extern_crate(node.krate, name, |it| Ambient::Crate(name.to_owned(), it));
                }
                // An import in the body may be confined to one block, so it hides nothing.
                found.merge(self.in_body(from, name, namespace));
                found
            }
        }
    }

    fn in_body(&self, from: Viewpoint, name: &str, namespace: Namespace) -> Resolution {
        let mut found = Resolution::default();
        for (at, import) in from.imports.iter().enumerate() {
            if import.name().is_some_and(|bound| bound == name) {
                let imports = &from.imports[..at];
                found.merge(self.resolve(Viewpoint { imports, ..from }, &import.path, namespace));
            }
        }
        for &module in from.opened {
            found.merge(self.lookup(module, name, namespace, self.tree[from.node].module));
        }
        found
    }

    /// Resolves `parent::name`.
    fn step(&self, parent: Target, name: &str, namespace: Namespace, from: NodeId) -> Resolution {
        let module = match (parent, name) {
            (_, "self") if namespace == Namespace::Type => return Resolution::of(parent),
            (_, "self") => return Resolution::default(),
            (Target::Node(id), "super") => {
                return Resolution::of(Target::Node(self.tree[id].module))
            }
            (Target::Node(id), _) if self.tree.is_module(id) => id,
            _ => {
                return Resolution {
                    members: vec![name.to_owned()],
                    ..Resolution::of(parent)
                }
            }
        };
        let mut found = self.lookup(module, name, namespace, from);
        let is_absent = |&namespace| {
            self.lookup(module, name, namespace, from)
                .targets
                .is_empty()
        };
        if found.targets.is_empty() && Namespace::ALL.iter().all(is_absent) {
            let krate = self.tree[module].krate;
            found.add(match self.graph[krate].supply {
                Supply::Stub(_) => Target::Unavailable(krate),
                _ => Target::Foreign,
            });
            found.via = self.imports_of_unknowns(module, from);
            found.members.push(name.to_owned());
        }
        found.via.push(module);
        found
    }
}

//! Gives each inlined crate a module, and each exported macro a name, that nothing else has.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use program::paths::Path;
use program::resolve::{Extern, Resolver, Target};
use program::tree::{Namespace, NodeId, Tree};
use project::cargo::{CrateId, Supply};
use quote::quote;

pub struct Names<'a> {
    resolver: &'a Resolver<'a>,
    modules: BTreeMap<CrateId, String>,
    /// The crates for which the bundle's root needs an `extern crate`.
    pub root_externs: BTreeSet<String>,
}

impl<'a> Names<'a> {
    pub fn choose(resolver: &'a Resolver<'a>) -> Self {
        let (tree, graph) = (resolver.tree, resolver.graph);
        let in_binary = |&id: &NodeId| tree[id].krate == CrateId::BINARY;
        let binary_modules: Vec<_> = tree.scopes.keys().copied().filter(in_binary).collect();
        let external = graph.ids().filter(|&id| graph[id].supply == Supply::Site);
        let mut taken: BTreeSet<String> = external.map(|id| graph[id].name()).collect();
        taken.extend(["std", "core", "alloc"].map(String::from));

        let mut modules = BTreeMap::new();
        for (&id, loaded) in tree.crates.iter().filter(|(&id, _)| id != CrateId::BINARY) {
            // The binary's root holds the new module, and `use super::*` carries it further down.
            let means_something_else = |name: &str| {
                let other_crate = resolver.extern_named(CrateId::BINARY, name);
                other_crate.is_some_and(|other| other != Extern::Crate(id))
                    || imports_indirectly(tree, name)
                    || binary_modules.iter().any(|&module| {
                        let found = resolver.lookup(module, name, Namespace::Type, module);
                        found
                            .targets
                            .iter()
                            .any(|&it| it != Target::Node(loaded.root))
                    })
            };
            let mut name = graph[id].name();
            while taken.contains(&name) || means_something_else(&name) {
                name += "_crate";
            }
            taken.insert(name.clone());
            modules.insert(id, name);
        }
        Self {
            resolver,
            modules,
            root_externs: BTreeSet::new(),
        }
    }

    /// `None` for the binary, which is the bundle's root.
    pub fn module_of(&self, krate: CrateId) -> Option<&str> {
        self.modules.get(&krate).map(String::as_str)
    }

    /// Where a crate is found from anywhere in the bundle. `alloc` gets its `extern crate` by this.
    pub fn refer_to(&mut self, krate: &Extern) -> Path {
        let outside = match krate {
            Extern::Crate(id) if !self.resolver.tree.crates.contains_key(id) => {
                self.resolver.graph[*id].name()
            }
            Extern::Crate(id) => {
                let mut path = Path::of_name("crate");
                path.segments.extend(self.modules.get(id).cloned());
                return path;
            }
            Extern::Sysroot(name) => name.clone(),
        };
        if outside == "alloc" {
            self.root_externs.insert(outside.clone());
        }
        Path::of_crate(&outside)
    }

    /// `#[macro_export]` puts every library's macros in the bundle's root, so each gets its
    /// crate's name in front. That prevents clashes, and keeps them from hiding std's.
    pub fn exported_name(&self, definition: NodeId) -> Option<String> {
        let tree = self.resolver.tree;
        let definition_name = &tree
            .macro_rules(definition)
            .filter(|it| it.is_exported)?
            .name;
        let module = self.module_of(tree[definition].krate)?;
        Some(format!("__{module}_{definition_name}"))
    }

    /// The `#[cfg]` under which a crate exists at all.
    pub fn platform_of(&self, krate: CrateId) -> TokenStream {
        let predicates = self.resolver.graph[krate].platforms.iter();
        let predicates: Vec<TokenStream> = predicates.flat_map(|text| text.parse()).collect();
        if predicates.is_empty() {
            TokenStream::new()
        } else {
            quote!(#[cfg(any(#(#predicates),*))])
        }
    }
}

/// Whether the binary's root takes `name` in a way that stays in the bundle, even if it leads to the
/// crate of that name, as `use umbrella::name;` does.
fn imports_indirectly(tree: &Tree, name: &str) -> bool {
    let declared = tree.scopes[&tree.root_of(CrateId::BINARY)].names.get(name);
    declared.into_iter().flatten().any(|&(id, _)| {
        tree.import(id).is_some_and(|import| {
            let mut steps = import.path.segments.iter().filter(|it| *it != "self");
            tree[id].is_generated || steps.nth(1).is_some()
        })
    })
}

//! Finds a macro by its bare name: in the text above, then among imports, then by `#[macro_use]`.

use itertools::Itertools;
use project::cargo::CrateId;
use syntax::tokens::{anywhere, Shapes};

use super::{Ambient, Extern, Resolution, Resolver, Target, Viewpoint};
use crate::tree::{Kind, Namespace, NodeId};

impl Resolver<'_> {
    pub(super) fn macro_named(&self, from: Viewpoint, name: &str) -> Resolution {
        let module = self.tree[from.node].module;
        let imported = self.in_scope(from, name, Namespace::Macro);
        let mut found = Resolution::default();
        let mut hides_imports = false;
        for definition in self.macros_above(from.node, name) {
            found.add(Target::Node(definition));
            hides_imports = !self.tree.is_conditional(definition);
            if hides_imports {
                break;
            }
        }
        if found.targets.is_empty() && imported.targets.is_empty() {
            found = self.macro_from_prelude(self.tree[from.node].krate, name, module);
        }
        // A library's exported macro gets a new name, so it has to be imported under its old one.
        let is_renamed = |&id: &NodeId| {
            self.tree[id].krate != CrateId::BINARY
                && self.tree.macro_rules(id).is_some_and(|it| it.is_exported)
        };
        let in_module = self.lookup(module, name, Namespace::Macro, module);
        let lacking = found
            .nodes()
            .filter(is_renamed)
            .filter(|&id| !in_module.nodes().contains(&id));
        found.ambient = lacking
            .map(|id| Ambient::Macro(name.to_owned(), id))
            .collect();
        if !hides_imports || found.nodes().any(|id| is_renamed(&id)) {
            found.merge(imported);
        }
        found
    }

    /// Whether `name!` inside `node` means a macro of the program's, and not one of std's.
    pub fn is_own_macro(&self, node: NodeId, name: &str) -> bool {
        let is_defined_inside = anywhere(&self.tree[node].tokens, |level, at| {
            level.macro_definition(at).is_some() && level.is_word(at + 2, name)
        });
        is_defined_inside
            || self
                .macro_named(Viewpoint::of(node), name)
                .nodes()
                .next()
                .is_some()
    }

    /// The definitions of `name` that are in textual scope at `node`, the nearest first.
    pub fn macros_above(&self, node: NodeId, name: &str) -> Vec<NodeId> {
        let Some(definitions) = self.tree.macros.get(name) else {
            return Vec::new();
        };
        // Siblings are numbered in source order, so these lists compare as positions do.
        let position = |id| {
            self.tree
                .ancestry(id)
                .collect_vec()
                .into_iter()
                .rev()
                .collect_vec()
        };
        let here = position(node);
        let in_scope = definitions
            .iter()
            .filter(|&&id| here.contains(&self.extent_of(id)));
        let above = in_scope
            .map(|&id| (position(id), id))
            .filter(|(at, _)| *at < here);
        above.sorted().rev().map(|(_, id)| id).collect()
    }

    /// The module at whose end a definition goes out of textual scope.
    pub fn extent_of(&self, definition: NodeId) -> NodeId {
        let ends_scope = |&id: &NodeId| {
            matches!(
                self.tree[id].kind,
                Kind::Module {
                    has_macro_use: false,
                    ..
                }
            )
        };
        self.tree
            .ancestry(definition)
            .find(ends_scope)
            .unwrap_or(definition)
    }

    fn macro_from_prelude(&self, krate: CrateId, name: &str, from: NodeId) -> Resolution {
        let macro_uses = self.tree.crates[&krate].macro_uses.iter().rev();
        let offering = macro_uses.filter(|(_, only)| {
            only.as_ref()
                .is_none_or(|o| o.iter().contains(&name.to_owned()))
        });
        let mut found = offering.filter_map(|(source, _)| {
            let Extern::Crate(source) = self.extern_named(krate, source)? else {
                return None;
            };
            let root = self.tree.crates.get(&source)?.root;
            Some(self.lookup(root, name, Namespace::Macro, from))
        });
        found
            .find(|found| !found.targets.is_empty())
            .unwrap_or_default()
    }
}

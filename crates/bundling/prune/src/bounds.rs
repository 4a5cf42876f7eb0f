//! Tells which traits an item can call without having them in scope: those of its generic bounds,
//! and those of a `dyn Trait`, an `impl Trait` or an associated type, which can come from anywhere.
//!
//! It goes by names, so any trait that an item mentions counts as one of its bounds.

use std::collections::{BTreeSet, HashSet};

use program::tree::{Kind, Node, NodeId};
use syntax::tokens::{anywhere, names_in, Shapes};

use super::references::References;
use super::Pruner;

impl Pruner<'_> {
    /// Settles the members that the item `id` has mentioned, in its own code and in the macros
    /// `entered`. `opens_scope` is whether those macros import from the program's modules.
    pub(super) fn apply_bounds(
        &mut self,
        id: NodeId,
        item: &References,
        entered: &HashSet<NodeId>,
        opens_scope: bool,
    ) {
        let tree = self.tree;
        let is_opaque = matches!(tree[id].kind, Kind::Opaque);
        let erases_anything = is_opaque
            || item.erases_anything
            || entered
                .iter()
                .any(|it| self.macro_bodies[it].erases_anything);
        let bounds = || {
            let container = Some(tree.container_of(id)).filter(|&it| !tree.is_module(it));
            let code = entered.iter().copied().chain(container).chain([id]);
            // Without a type parameter, `Trait::member` is the only way to use a trait's name.
            let is_generic = erases_anything || code.clone().any(|it| may_be_generic(&tree[it]));
            self.traits_named(code.flat_map(|it| names_in(&tree[it].tokens)), is_generic)
        };
        let bounds = (erases_anything || self.members.has_unsettled_mentions()).then(bounds);
        let bounds = bounds.unwrap_or_default();
        let erased = match (is_opaque && opens_scope, erases_anything) {
            // A call among items may bring any trait into its module's scope.
            (true, _) => self.members.all_traits().collect(),
            (_, true) => bounds.clone(),
            _ => self.traits_named(item.erased.iter().cloned(), true),
        };
        erased
            .into_iter()
            .for_each(|it| self.make_callable_anywhere(it));
        self.settle_mentions(|it| bounds.contains(&it));
    }

    /// The traits that go by any of these names.
    fn traits_named(
        &self,
        names: impl Iterator<Item = String>,
        with_supertraits: bool,
    ) -> BTreeSet<NodeId> {
        let mut traits = BTreeSet::new();
        let mut pending: Vec<_> = names.collect();
        while let Some(name) = pending.pop() {
            for &id in self.members.traits_going_by(&name) {
                if traits.insert(id) && with_supertraits {
                    pending.extend(names_in(&self.tree[id].tokens));
                }
            }
        }
        traits
    }
}

/// Whether the node, or an item inside it, may have a type parameter; a trait has `Self`.
fn may_be_generic(node: &Node) -> bool {
    match &node.kind {
        Kind::Impl(header) => header.generics.type_params().next().is_some(),
        _ => anywhere(&node.tokens, |level, at| {
            let is_any = |words: &[&str]| words.iter().any(|word| level.is_word(at, word));
            is_any(&["trait", "impl", "macro_rules"])
                || is_any(&["fn", "struct", "enum", "union", "type"]) && level.is_punct(at + 2, '<')
        }),
    }
}

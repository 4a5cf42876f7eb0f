//! Tells which traits an item can call without having them in scope: those of its generic bounds,
//! and those of a `dyn Trait`, an `impl Trait` or an associated type, which can come from anywhere.
//!
//! It goes by names, so any trait that an item mentions counts as one of its bounds.

use std::collections::{BTreeSet, HashSet};

use program::tree::{Kind, Node, NodeId, Tree};
use syntax::tokens::{anywhere, names_in, Shapes};

use super::references::References;
use crate::kept::Worklist;
use crate::members::Members;

/// The macros that an item calls, and those that they call.
pub struct CalledMacros<'a> {
    pub definitions: &'a HashSet<NodeId>,
    /// Whether one imports from the program's modules.
    pub open_scope: bool,
    /// Whether one could put `dyn` or `impl` before any name.
    pub erase_anything: bool,
}

/// Settles the members that the item `id` has mentioned, in its own code and in its `macros`.
pub fn apply(
    tree: &Tree,
    members: &mut Members,
    work: &mut Worklist,
    id: NodeId,
    item: &References,
    macros: &CalledMacros,
) {
    let is_opaque = matches!(tree[id].kind, Kind::Opaque);
    let erases_anything = is_opaque || item.erases_anything || macros.erase_anything;
    let mut bounds = BTreeSet::new();
    if erases_anything || members.has_unsettled_mentions() {
        let container = [tree.container_of(id)]
            .into_iter()
            .filter(|&it| !tree.is_module(it));
        let code = macros
            .definitions
            .iter()
            .copied()
            .chain(container)
            .chain([id]);
        // Without a type parameter, `Trait::member` is the only way to use a trait's name.
        let is_generic = erases_anything || code.clone().any(|it| may_be_generic(&tree[it]));
        bounds = traits_named(
            tree,
            members,
            code.flat_map(|it| names_in(&tree[it].tokens)),
            is_generic,
        );
    }
    let erased = if is_opaque && macros.open_scope {
        // A call among items may bring any trait into its module's scope.
        members.all_traits().collect()
    } else if erases_anything {
        bounds.clone()
    } else {
        traits_named(tree, members, item.erased.iter().cloned(), true)
    };
    for id in erased {
        members.make_callable_anywhere(work, id);
    }
    members.settle_mentions(work, |it| bounds.contains(&it));
}

/// The traits that go by any of these names.
fn traits_named(
    tree: &Tree,
    members: &Members,
    names: impl Iterator<Item = String>,
    with_supertraits: bool,
) -> BTreeSet<NodeId> {
    let mut traits = BTreeSet::new();
    let mut pending: Vec<_> = names.collect();
    while let Some(name) = pending.pop() {
        for &id in members.traits_going_by(&name) {
            if traits.insert(id) && with_supertraits {
                pending.extend(names_in(&tree[id].tokens));
            }
        }
    }
    traits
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

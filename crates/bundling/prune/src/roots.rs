//! Finds the items that take effect although nothing names them.

use program::attributes::{has_macro_attribute, is_export};
use program::resolve::Resolver;
use program::tree::{Kind, NodeId};
use syntax::tokens::anywhere;

use super::impl_headers::Requirement;
use super::inner_impls::InnerImpls;

/// An item that has to stay once all of its requirements are kept.
pub struct Root {
    pub id: NodeId,
    pub requirements: Vec<Requirement>,
}

pub fn all(resolver: &Resolver) -> Vec<Root> {
    let tree = resolver.tree;
    let inner_impls = InnerImpls::new(resolver);
    let unnamed = tree.declarations.get("_").map_or(&[][..], Vec::as_slice);
    let mut roots = Vec::new();
    for id in tree.ids() {
        let node = &tree[id];
        let mut add = |mut requirements: Vec<Requirement>| {
            requirements.insert(0, vec![tree.root_of(node.krate)]);
            roots.push(Root { id, requirements });
        };
        let is_code = matches!(node.kind, Kind::Item | Kind::Member { .. });
        // One quick look settles nearly every item.
        let is_notable = is_code
            && anywhere(&node.tokens, |level, at| {
                is_export(level, at) || inner_impls.may_start(level, at)
            });
        match node.kind {
            // Exported symbols are reached with no path at all, not even to their crate.
            _ if is_notable && anywhere(&node.tokens, is_export) => roots.push(Root {
                id,
                requirements: Vec::new(),
            }),
            _ if is_code => {
                let impls = if is_notable {
                    inner_impls.requirements_in(id)
                } else {
                    Vec::new()
                };
                // `const _` without impls is there to be evaluated.
                if impls.is_empty() && unnamed.binary_search(&id).is_ok() {
                    add(Vec::new());
                }
                impls.into_iter().for_each(add);
            }
            // A macro that the judge runs may make a trait of it, as `#[ext(Name)] impl` does.
            Kind::Impl(ref header)
                if header.trait_.is_none() && has_macro_attribute(&node.tokens) =>
            {
                let pieces = [id].into_iter().chain(tree.contents(id));
                roots.extend(pieces.map(|id| Root {
                    id,
                    requirements: vec![vec![node.module]],
                }));
            }
            Kind::Opaque if tree.container_of(id) == node.module => add(Vec::new()),
            _ => {}
        }
    }
    roots
}

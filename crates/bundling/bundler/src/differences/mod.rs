//! Finds kept code that could tell that it has been moved into a bundle, and act on it.
//!
//! What goes only to standard error or into a panic's message is no difference.

mod aliases;
mod arguments;
mod audience;
mod logging;
mod panics;
mod positions;
mod shapes;

pub use panics::reads_panic_messages;

use std::collections::HashMap;

use cargo_metadata::Edition;
use proc_macro2::TokenStream;
use program::resolve::Resolver;
use program::tree::NodeId;
use prune::Kept;

use self::audience::Audience;
use crate::findings::Findings;
use crate::relocate::Relocated;

/// A printed node that the judge may compile.
struct Item<'a> {
    id: NodeId,
    /// Its code before it was folded and relocated, and after.
    before: &'a TokenStream,
    code: &'a TokenStream,
    /// Whether it is the user's, rather than a registry's or a stand-in's.
    is_own: bool,
}

/// `before` has the code of each printed node as it was read.
pub fn find(
    resolver: &Resolver,
    kept: &Kept,
    before: &HashMap<NodeId, TokenStream>,
    relocated: &Relocated,
    edition: Edition,
    findings: &mut Findings,
) {
    let tree = resolver.tree;
    let mut audience = Audience {
        resolver,
        items: &[],
        reads_panics: reads_panic_messages(resolver, kept),
    };
    let may_compile = |id: NodeId| {
        tree.ancestry(id)
            .all(|it| audience.may_compile(&tree[it].conditions))
    };
    let of_loading = tree
        .differences
        .iter()
        .filter(|(&id, _)| kept.contains(id) && may_compile(id));
    findings
        .differences
        .extend(of_loading.map(|(_, it)| it.clone()));

    let compiled = kept.printed(tree).into_iter().filter(|&id| may_compile(id));
    let items = compiled.map(|id| Item {
        id,
        before: &before[&id],
        code: &relocated.code[&id],
        is_own: resolver.graph[tree[id].krate].is_local(),
    });
    let items: Vec<_> = items.collect();
    audience.items = &items;
    positions::find(&audience, findings);
    arguments::find(&audience, edition, findings);
    aliases::find(&audience, findings);
    logging::find(&audience, findings);
}

//! Finds kept code that could tell that it has been moved into a bundle, and act on it.
//!
//! What goes only to standard error or into a panic's message is no difference.

mod aliases;
mod arguments;
mod audience;
mod debug_output;
mod logging;
mod panics;
mod positions;
mod shapes;

pub use panics::reads_panic_messages;

use std::collections::{BTreeSet, HashMap};

use cargo_metadata::Edition;
use proc_macro2::TokenStream;
use program::resolve::Resolver;
use program::tree::NodeId;
use project::Diagnostic;
use prune::Kept;

use self::audience::Audience;

/// What may behave differently from cargo's build.
#[derive(Default)]
pub struct Found {
    pub differences: Vec<Diagnostic>,
    /// The macros, by name, that cause some of those only by staying macros.
    pub macros_to_write_out: BTreeSet<String>,
    /// Differences only if rustc instantiates code that gets the path of a bundled type in that way.
    pub type_paths: Vec<(PathSource, Diagnostic)>,
}

/// How compiled code can come by the path of a type.
#[derive(Clone, Copy)]
pub enum PathSource {
    /// A `Debug::fmt` holds it.
    Debug,
    /// It calls `type_name` or `type_name_of_val`.
    TypeName,
}

/// A printed node that the judge may compile.
struct Item<'a> {
    id: NodeId,
    /// Its code before it was folded and relocated, and after.
    before: &'a TokenStream,
    code: &'a TokenStream,
    /// Whether it is the user's, rather than a registry's or a stand-in's.
    is_own: bool,
}

/// `before` has the code of each printed node as it was read, and `after` as it is printed.
pub fn find(
    resolver: &Resolver,
    kept: &Kept,
    before: &HashMap<NodeId, TokenStream>,
    after: &HashMap<NodeId, TokenStream>,
    edition: Edition,
) -> Found {
    let mut found = Found::default();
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
    found
        .differences
        .extend(of_loading.map(|(_, it)| it.clone()));

    let compiled = kept.printed(tree).into_iter().filter(|&id| may_compile(id));
    let items = compiled.map(|id| Item {
        id,
        before: &before[&id],
        code: &after[&id],
        is_own: resolver.graph[tree[id].krate].is_local(),
    });
    let items: Vec<_> = items.collect();
    audience.items = &items;
    positions::find(&audience, &mut found);
    arguments::find(&audience, edition, &mut found);
    aliases::find(&audience, &mut found);
    logging::find(&audience, &mut found);
    let suspect = debug_output::suspect(&audience);
    found
        .type_paths
        .extend(suspect.map(|it| (PathSource::Debug, it)));
    found
}

//! Finds kept code that cannot go into the bundle, and says where it is and what to do.

use anyhow::{bail, Result};
use itertools::Itertools;
use program::paths::Path;
use program::resolve::{Resolver, Target, Viewpoint};
use program::tree::{Namespace, NodeId};
use project::cargo::CrateId;
use project::origin::Origin;
use prune::Kept;
use syntax::tokens::{for_each_level, name_of, Shapes};

const MAX_PLACES_SHOWN: usize = 4;

/// Refuses code that needs a crate which cannot be inlined.
pub fn check_crates(resolver: &Resolver, kept: &Kept) -> Result<()> {
    let Some((&krate, users)) = kept.unavailable.first_key_value() else {
        return Ok(());
    };
    let places = users.iter().map(|&id| mention_of(resolver, krate, id));
    let name = &resolver.graph[krate].package.name;
    let problem = format!("this uses a part of `{name}` that its stand-in lacks");
    let mut all = places.dedup().map(|place| place.diagnostic(&problem));
    let Some(mut refusal) = all.next() else {
        return Ok(());
    };
    refusal.notes.extend(all.take(MAX_PLACES_SHOWN - 1));
    bail!(refusal.with_edit(format!(
        "set logging up with `{name}::init()` or a `Builder` that writes to standard error"
    )))
}

/// The first line of the item `user` that names something in `krate`.
fn mention_of(resolver: &Resolver, krate: CrateId, user: NodeId) -> Origin {
    let node = &resolver.tree[user];
    let leads_there = |name: &str| {
        Namespace::ALL.into_iter().any(|namespace| {
            let found = resolver.resolve(Viewpoint::of(user), &Path::of_name(name), namespace);
            found.targets.contains(&Target::Unavailable(krate))
        })
    };
    let mut lines = Vec::new();
    for_each_level(&node.tokens, &mut |level| {
        let idents = (0..level.len()).filter_map(|at| level.ident(at));
        let mentions = idents.filter(|ident| !node.is_generated && leads_there(&name_of(ident)));
        lines.extend(mentions.map(|ident| ident.span().start().line));
    });
    node.origin
        .at_line(lines.into_iter().min().unwrap_or(node.origin.line))
}

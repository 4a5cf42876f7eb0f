//! Tells the solution, which stays as its author wrote it, from the libraries.

use program::resolve::Resolver;
use program::tree::{Kind, NodeId};
use project::cargo::CrateId;

/// The solution is the binary, plus the module of its own package's library that has its name.
pub fn is_solution(resolver: &Resolver, id: NodeId) -> bool {
    let (tree, binary) = (resolver.tree, &resolver.graph[CrateId::BINARY]);
    let has_its_name = |id: NodeId| {
        tree[id].parent.is_some()
            && matches!(&tree[id].kind, Kind::Module { name, .. } if *name == binary.name())
    };
    let krate = tree[id].krate;
    krate == CrateId::BINARY
        || resolver.graph[krate].package.id == binary.package.id
            && tree.ancestry(id).any(has_its_name)
}

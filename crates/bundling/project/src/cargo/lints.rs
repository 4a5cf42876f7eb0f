//! Finds the compiler's errors that a manifest may have switched off. A bundle has no manifest.

use std::fs;

use super::{CrateId, Graph, Project};

const DENIED_BY_DEFAULT: [&str; 5] = [
    "arithmetic_overflow",
    "invalid_reference_casting",
    "overflowing_literals",
    "static_mut_refs",
    "unconditional_panic",
];

/// Those that the manifests of `crates` and of the workspace name.
pub fn lints_in_manifests(
    project: &Project,
    graph: &Graph,
    crates: &[CrateId],
) -> Vec<&'static str> {
    let manifests = crates
        .iter()
        .map(|&id| graph[id].package.manifest_path.clone());
    let manifests = manifests.chain([project.metadata.workspace_root.join("Cargo.toml")]);
    let text: String = manifests.flat_map(fs::read_to_string).collect();
    let named = DENIED_BY_DEFAULT
        .into_iter()
        .filter(|lint| text.contains(lint));
    named.collect()
}

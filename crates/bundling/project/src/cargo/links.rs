//! Asks rustc which of a binary's dependencies it leaves out of the program.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{BuildOutput, CrateId, Graph, Project};

const LINT: &str = "unused_crate_dependencies";

/// The crates that no compiled code names, in a release build with the site's cfgs. Their allocators and
/// constructors have no effect.
pub fn unlinked_crates(project: &Project, graph: &Graph) -> Result<Vec<CrateId>> {
    let mut flags = graph.config.kept_cfg_flags();
    flags.extend(
        graph.configurations[0]
            .iter()
            .map(|it| format!("--cfg={it}")),
    );
    flags.push(format!("--force-warn={LINT}"));
    let mut command = graph.binary.cargo_release("check");
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    command.env("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false");
    // Only at this verbosity does cargo pass on the warnings of dependencies.
    command
        .args(["-vv", "--target-dir"])
        .arg(project.work_folder("links"));
    let output = BuildOutput::of_command(command)?;

    let is_unused = |user: CrateId, name: &str| {
        output.diagnostics.iter().any(|it| {
            it.target.src_path == graph[user].target.src_path
                && it.message.code.as_ref().is_some_and(|it| it.code == LINT)
                && it.message.message.split('`').nth(1) == Some(name)
        })
    };
    let mut linked = BTreeSet::new();
    let mut pending = vec![CrateId::BINARY];
    while let Some(user) = pending.pop() {
        if linked.insert(user) {
            let used = graph[user]
                .externs
                .iter()
                .filter(|(name, _)| !is_unused(user, name));
            pending.extend(used.map(|(_, &id)| id));
        }
    }
    Ok(graph.ids().filter(|id| !linked.contains(id)).collect())
}

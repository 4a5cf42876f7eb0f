//! The rules that keep the crates independent, so that one bug cannot make two of them agree.

use std::collections::BTreeSet;
use std::process::Command;

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, PackageId};
use itertools::Itertools;
use tests::{run, workspace_root};

fn graph() -> Metadata {
    // Only this platform's crates have been downloaded.
    let version = run(Command::new(env!("CARGO")).arg("-vV")).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    MetadataCommand::new()
        .current_dir(workspace_root())
        .other_options(["--filter-platform", host.unwrap()].map(String::from))
        .exec()
        .unwrap()
}

/// The names of all that a package is built from, directly or not.
fn reach<'g>(graph: &'g Metadata, package: &'g PackageId) -> BTreeSet<&'g str> {
    let resolved = graph.resolve.as_ref().unwrap();
    let mut reached = BTreeSet::new();
    let mut unvisited = vec![package];
    while let Some(id) = unvisited.pop() {
        for dependency in &resolved[id].deps {
            let mut kinds = dependency.dep_kinds.iter().map(|it| it.kind);
            if kinds.any(|kind| kind != DependencyKind::Development)
                && reached.insert(&dependency.pkg)
            {
                unvisited.push(&dependency.pkg);
            }
        }
    }
    reached.iter().map(|&id| graph[id].name.as_str()).collect()
}

#[test]
fn each_crate_reaches_only_the_members_that_it_may() {
    let graph = graph();
    let members = graph.workspace_packages();
    let is_member = |name: &&str| members.iter().any(|member| member.name == *name);
    for member in &members {
        let allowed = match member.name.as_str() {
            "protocol" | "mathkit" | "cache" | "process" | "syntax" | "project" => "",
            "editions" | "proc-macros" => "project syntax",
            "program" => "editions proc-macros project syntax",
            "prune" => "editions proc-macros program project syntax",
            "differences" => "editions proc-macros program project prune syntax",
            "bundler" => "differences editions proc-macros program project prune syntax",
            "runner" => "process",
            "toolchains" | "trial" => "process runner",
            "contest" => "process runner",
            "report" => "package-formats packages process runner toolchains trial",
            "solvers" => "mathkit protocol",
            "judges" => "mathkit process runner",
            "package-formats" => "process runner toolchains",
            "packages" => "package-formats process runner toolchains trial",
            "xtask" | "tests" => continue,
            other => panic!("say here what {other} may depend on"),
        };
        let mut reached = reach(&graph, &member.id).into_iter().filter(is_member);
        // The helper for caches is plumbing, which any crate may use.
        let stray = reached.find(|name| *name != "cache" && !allowed.split(' ').contains(name));
        assert_eq!(stray, None, "{} reaches it", member.name);
    }
}

#[test]
fn only_xtask_has_a_command_line() {
    let graph = graph();
    let members = graph.workspace_packages().into_iter();
    let with_clap = members.filter(|member| reach(&graph, &member.id).contains("clap"));
    assert_eq!(with_clap.map(|member| &member.name).join(" "), "xtask");
}

#[test]
fn only_mathkit_is_publishable_and_it_needs_no_other_crate() {
    let graph = graph();
    let members = graph.workspace_packages().into_iter();
    let publishable = members.filter(|member| member.publish.is_none());
    let mathkit = publishable.exactly_one().unwrap();
    assert_eq!(mathkit.name, "mathkit");
    for dependency in &mathkit.dependencies {
        let is_needed = !dependency.optional && dependency.kind != DependencyKind::Development;
        assert!(!is_needed, "it needs {}", dependency.name);
    }
}

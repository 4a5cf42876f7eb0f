//! The stored workspaces, each against its `expected.txt`.

use std::path::Path;

use crate::project::{cases_folder, check_each, Project};

#[test]
fn each_stored_project_prints_what_is_expected() {
    check_each(&cases_folder("projects"), check);
}

fn check(case: &Path) {
    let project = Project::copy_of(case);
    if case.ends_with("edition_2015") {
        return project.assert_refused("", ["main.rs:2", "Cargo.toml:4", "edition 2015", "help:"]);
    }
    if case.ends_with("proc_macro_dep") {
        return project.assert_refused("", ["main.rs:2", "procedural macro", "help:"]);
    }
    let bundle = project.bundled("--no-verify");
    assert_eq!(
        project.output_of(&bundle),
        project.read("expected.txt"),
        "{case:?}"
    );
    assert!(!bundle.contains("never_used"), "{bundle}");

    let minified = project.bundled("--no-verify --minify");
    assert!(minified.len() < bundle.len());
    assert_eq!(
        project.output_of(&minified),
        project.read("expected.txt"),
        "{case:?}"
    );
}

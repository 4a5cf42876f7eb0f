//! The one-file cases, each against what `cargo run` prints.

use std::path::Path;

use tests::run;

use crate::project::{cases_folder, check_each, sections, Project};

#[test]
fn each_script_behaves_as_under_cargo_or_is_refused() {
    check_each(&cases_folder("scripts"), check);
}

fn check(case: &Path) {
    let script = std::fs::read_to_string(case).unwrap();
    let sections = sections(&script);
    let section = |wanted: &str| {
        let found = sections.iter().find(|(title, _)| *title == wanted);
        found.map_or("", |(_, body)| body)
    };
    let (project, flags) = (Project::from_script(&script), section("flags"));
    if !section("refusal").is_empty() {
        return project.assert_refused(flags, section("refusal").lines());
    }

    // Plain rustc lacks the crates that a site provides, so there the comparison is xtask's own.
    let bundle = if flags.contains("--provided") {
        project.bundled(&format!("{flags} --check-with Cargo.toml"))
    } else {
        let original = run(project.command(env!("CARGO")).args(["run", "--quiet"]));
        assert_eq!(original.code, Some(0), "{case:?}: {}", original.stderr);
        let bundle = project.bundled(&format!("{flags} --no-verify"));
        let minified = project.bundled(&format!("{flags} --no-verify --minify"));
        assert_eq!(project.output_of(&bundle), original.stdout, "{case:?}");
        assert_eq!(project.output_of(&minified), original.stdout, "{case:?}");
        bundle
    };
    for text in section("holds").lines() {
        assert!(bundle.contains(text), "no {text:?} in:\n{bundle}");
    }
    for text in section("lacks").lines().chain(["never_used"]) {
        assert!(!bundle.contains(text), "{text:?} is in:\n{bundle}");
    }
}

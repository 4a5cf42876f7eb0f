//! Choosing what to bundle and how: packages, paths, features, and saved settings.

use crate::project::Project;

const TWO_CONTESTS: &str = r#"-- Cargo.toml --
[workspace]
members = ["one", "two"]
resolver = "2"
[workspace.metadata.xtask]
site = "kattis"
max-bytes = 1000
out = "sent"
-- crate one --
-- one/src/bin/a.rs --
fn main() { println!("first"); }
-- crate two --
kit = { path = "../kit", optional = true }
[dev-dependencies]
samples = { path = "../samples" }
[package.metadata.xtask]
features = "kit"
minify = true
-- two/src/bin/a.rs --
fn main() {
    #[cfg(feature = "kit")]
    kit::greet();
}
-- two/examples/a.rs --
fn main() { println!("{}", samples::SAMPLE); }
-- crate kit --
-- kit/src/lib.rs --
pub fn greet() { println!("second"); }
-- crate samples --
-- samples/src/lib.rs --
pub const SAMPLE: &str = "example";
"#;

#[test]
fn a_binary_is_chosen_by_package_path_or_kind() {
    let project = Project::from_script(TWO_CONTESTS);
    for (flags, text) in [
        ("-p one", "first"),
        ("one/src/bin/a.rs", "first"),
        ("-p two --bin a", "second"),
        ("--example a", "const SAMPLE"),
        ("two/examples/a.rs", "const SAMPLE"),
    ] {
        let bundle = project.bundled(&format!("--no-verify {flags}"));
        assert!(bundle.contains(text), "{flags}: {bundle}");
    }
    for (flags, complaint) in [
        ("a", "a (in one) or a (in two)\n  help: choose one with -p"),
        ("-p three", "there are: kit, one, samples, two"),
        ("kit/src/lib.rs", "not the main file"),
        ("one/gone.rs", "no file one/gone.rs"),
        ("-p one --example a", "no example is named"),
    ] {
        let finished = project.bundle(flags);
        assert_eq!(finished.code, Some(2), "{flags}");
        assert!(finished.stderr.contains(complaint), "{}", finished.stderr);
    }
}

#[test]
fn namesakes_never_overwrite_each_other_unannounced() {
    let project = Project::from_script(TWO_CONTESTS);
    assert_eq!(project.bundle("--no-verify").code, Some(0));
    assert!(project.read("sent/one/a.rs").contains("first"));
    assert!(project.read("sent/two/a.rs").contains("second"));

    let messages =
        ["one", "one", "two"].map(|it| project.bundle(&format!("--no-verify -p {it}")).stderr);
    assert_eq!(messages[..2], ["", ""]);
    assert!(
        messages[2].contains("held the bundle of a (in one)"),
        "{}",
        messages[2]
    );
}

#[test]
fn the_command_line_wins_over_saved_settings() {
    let project = Project::from_script(TWO_CONTESTS);
    let bundled = |flags| project.bundled(&format!("--no-verify -p two {flags}"));
    assert!(bundled("").contains("pub fn greet(){"));
    assert!(bundled("--minify=false").contains("pub fn greet() {"));
    assert!(!bundled("--features=").contains("greet"));

    let long = format!("fn main() {{ print!({:?}); }}", "x".repeat(1000));
    project.write("one/src/bin/a.rs", long);
    project.assert_refused("-p one", ["over the limit of 1000"]);
    project.bundled("--no-verify -p one --site codeforces");

    project.write(
        "Cargo.toml",
        project.read("Cargo.toml").replace("site", "sight"),
    );
    let finished = project.bundle("-p one");
    assert_eq!(finished.code, Some(2));
    assert!(finished.stderr.contains("`sight`"), "{}", finished.stderr);
}

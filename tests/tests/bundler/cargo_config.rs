//! The cfgs, variables and flags that cargo's configuration sets, and the judge will not.

use crate::project::Project;

const CONFIGURED: &str = r#"-- crate . --
-- .cargo/config.toml --
[build]
rustflags = ["--cfg", "mod998", '--cfg=width="8"', "-Ctarget-cpu=native"]
[env]
BASE = "2"
"#;

fn project_with(main: &str) -> Project {
    Project::from_script(&format!("{CONFIGURED}-- src/main.rs --\n{main}"))
}

#[test]
fn what_kept_code_tests_is_refused_until_it_is_decided() {
    for (expression, cause, kept, dropped) in [
        (
            "{ #[cfg(mod998)] let p = 998; #[cfg(not(mod998))] let p = 7; p }",
            "tests the cfg `mod998`",
            "998",
            "7",
        ),
        (
            r#"cfg!(any(test, width = "8"))"#,
            r#"tests the cfg `width="8"`"#,
            "true",
            "false",
        ),
        (
            r#"option_env!("BASE").unwrap_or("-")"#,
            "reads the variable `BASE`",
            "2",
            "-",
        ),
        (
            r#"std::env::var(["BA", "SE"].concat()).is_ok()"#,
            "reads the variable `BASE`",
            "true",
            "false",
        ),
    ] {
        let project = project_with(&format!("fn main() {{\n print!(\"{{}}\", {expression}) }}"));
        project.assert_refused(
            "",
            [
                &format!("main.rs:2: this {cause}"),
                "config.toml sets",
                "--cargo-config",
            ],
        );
        for (choice, expected) in [("keep", kept), ("drop", dropped)] {
            let bundle = project.bundled(&format!("--no-verify --cargo-config {choice}"));
            assert_eq!(project.output_of(&bundle), expected, "{bundle}");
        }
    }
}

#[test]
fn what_no_kept_code_tests_needs_no_decision() {
    let project = project_with(
        r#"fn main() { let _ = cfg!(width = "4"); } fn idle() -> bool { cfg!(mod998) }"#,
    );
    let finished = project.bundle("--no-verify");
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_saved_choice_also_holds_for_the_comparison_with_cargo() {
    let project =
        project_with(r#"fn main() { print!("{} {:?}", cfg!(mod998), std::env::var("BASE")) }"#);
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        manifest + "[package.metadata.xtask]\ncargo-config = 'drop'",
    );
    project.bundled("--check-with Cargo.toml");
    project.bundled("--check-with Cargo.toml --cargo-config keep");
}

#[test]
fn flags_that_the_judge_lacks_get_a_warning() {
    let project = project_with(r#"fn main() { print!("{}", cfg!(target_feature = "avx2")) }"#);
    let mut command = project.xtask();
    command.env("RUSTFLAGS", "-C overflow-checks=on -C target-feature=+avx2");
    let finished = tests::run(command.args(["bundle", "--no-verify"]));
    for flag in ["-C overflow-checks=on", "-C target-feature=+avx2"] {
        let warning = format!("warning: RUSTFLAGS: the flags have `{flag}`");
        assert!(finished.stderr.contains(&warning), "{}", finished.stderr);
    }
}

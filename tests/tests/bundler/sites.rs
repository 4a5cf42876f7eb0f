//! The sites' limits, compilers and crates.

use std::process::Command;

use tests::run;

use crate::project::Project;

#[test]
fn sites_set_the_limit_and_the_edition() {
    let project = Project::from_script("-- crate . --");
    let text = "é".repeat(33_000);
    project.write(
        "src/main.rs",
        format!("fn main() {{ print!(\"{text}\"); }}"),
    );
    for site in ["--site default", "--site Codeforces"] {
        project.assert_refused(site, ["bytes, over the limit of 65535"]);
    }
    for (site, edition) in [("dmoj", 2021), ("library-checker", 2024)] {
        let bundle = project.bundled(&format!("--no-verify --site {site}"));
        assert!(bundle.contains(&format!("edition {edition}")));
    }
    assert_eq!(project.bundle("--site nowhere").code, Some(2));
}

#[test]
fn a_function_that_is_too_new_for_the_site_is_pointed_out() {
    let clippy = Command::new("clippy-driver").arg("--version").output();
    if !clippy.is_ok_and(|it| it.status.success()) {
        return eprintln!("skipped: clippy is not installed");
    }
    let project = Project::from_script(
        "-- crate . --\n-- src/main.rs --\n\nfn main() { println!(\"{}\", 9_u64.isqrt()); }",
    );
    // With Rust 1.73 installed this is an error, and otherwise a warning.
    let messages = project.bundle("--site baekjoon").stderr;
    for text in ["main.rs:2", "isqrt", "1.73"] {
        assert!(messages.contains(text), "{messages}");
    }
    assert_eq!(project.bundle("--site codeforces").stderr, "");
}

#[cfg(unix)]
#[test]
fn the_sites_compiler_is_used_if_rustup_has_it() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::from_script("-- crate . --\n-- src/main.rs --\nfn main() {}");
    let rustup = "[ $1 = which ] && echo \"$(dirname \"$0\")/old-rustc\" || echo 1.73.0-somewhere";
    for (file, script) in [
        ("bin/rustup", rustup),
        ("bin/old-rustc", "echo too old >&2; exit 1"),
    ] {
        project.write(file, format!("#!/bin/sh\n{script}"));
        std::fs::set_permissions(project.path(file), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!(
        "{}:{}",
        project.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let finished = run(project
        .xtask()
        .env("PATH", path)
        .args(["bundle", "--site=baekjoon"]));
    assert_eq!(finished.code, Some(1));
    for text in ["too old", "the site's Rust 1.73"] {
        assert!(finished.stderr.contains(text), "{}", finished.stderr);
    }
}

#[test]
fn a_sites_crate_is_linked_whatever_the_profile_or_else_inlined_with_a_reason() {
    let project = Project::from_script(
        "-- crate . --\neither = { version = \"1\", features = [\"use_std\"] }\n\
         [profile.release]\nlto = true\npanic = \"abort\"\noverflow-checks = true\ndebug-assertions = true\n\
         -- src/main.rs --\nfn main() { assert!(either::Left::<u8, u8>(1).is_left()); }",
    );
    let linked = project.bundle("--stdout --provided either@1");
    assert_eq!(linked.code, Some(0), "{}", linked.stderr);
    assert!(!linked.stdout.contains("enum Either"));
    for text in [
        "`overflow-checks = true`",
        "`debug-assertions = true`",
        "`panic = \"abort\"`",
    ] {
        assert!(linked.stderr.contains(text), "{}", linked.stderr);
    }
    let inlined = project.bundle("--stdout --no-verify --provided either@0.8");
    assert!(inlined.stdout.contains("enum Either"));
    let reason = "incompatible with the judge's either 0.8";
    assert!(inlined.stderr.contains(reason), "{}", inlined.stderr);
}

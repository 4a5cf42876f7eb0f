//! The `new` command, on copies of this workspace.

use std::collections::BTreeMap;
use std::env::consts::{DLL_EXTENSION, EXE_EXTENSION};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{tempdir, TempDir};
use tests::{executable, run, workspace_root, xtask, Finished};

/// Copies with the times of modification, by which cargo tells that a build is still fresh.
fn copy(from: &Path, to: &Path, is_wanted: &dyn Fn(&Path) -> bool) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            if is_wanted(&entry.path()) {
                copy(&entry.path(), &to.join(entry.file_name()), is_wanted);
            }
        }
    } else {
        fs::copy(from, to).unwrap();
        let modified = from.metadata().unwrap().modified().unwrap();
        File::options()
            .write(true)
            .open(to)
            .unwrap()
            .set_modified(modified)
            .unwrap();
    }
}

fn copy_of_workspace() -> TempDir {
    let folder = tempdir().unwrap();
    for name in ["Cargo.toml", "Cargo.lock", "crates", "xtask", "tests"] {
        let is_source = |path: &Path| !path.ends_with("target");
        copy(
            &workspace_root().join(name),
            &folder.path().join(name),
            &is_source,
        );
    }
    folder
}

/// Gives a copy the libraries that are already built, so that it compiles only what has changed.
fn lend_built_libraries(root: &Path) {
    let built = executable("xtask").parent().unwrap();
    let is_wanted = |path: &Path| {
        let is_library = |extension: &_| {
            ["rlib", "rmeta", DLL_EXTENSION]
                .map(Path::new)
                .contains(&Path::new(extension))
        };
        !path.parent().unwrap().ends_with("deps") || path.extension().is_some_and(is_library)
    };
    for name in [".fingerprint", "build", "deps"] {
        if built.join(name).exists() {
            copy(
                &built.join(name),
                &root.join("target/debug").join(name),
                &is_wanted,
            );
        }
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            files.extend(contents(&path));
        }
        files.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    files
}

fn new(folder: &Path, name: &str) -> Finished {
    run(xtask().current_dir(folder).args(["new", name]))
}

/// Makes a problem of another shape: two kinds of question, word replies and several games.
fn add_passwords(root: &Path) {
    assert_eq!(new(root, "passwords").code, Some(0));
    for (edited, file) in [
        ("solver", "solvers/src/passwords.rs"),
        ("judge", "judges/src/problems/passwords/mod.rs"),
        ("cases", "judges/src/problems/passwords/cases.rs"),
    ] {
        let edited = workspace_root().join(format!("tests/fourth-problem/{edited}.rs.in"));
        fs::write(root.join("crates").join(file), fs::read(edited).unwrap()).unwrap();
    }
}

#[test]
#[ignore = "slow"]
fn new_problems_build_bundle_and_are_judged() {
    let folder = copy_of_workspace();
    let root = folder.path();
    let before = contents(root);
    let created = new(&root.join("crates/solvers"), "a-fresh-problem");
    assert_eq!(created.code, Some(0), "{created:?}");
    add_passwords(root);
    let after = contents(root);
    let changed: Vec<_> = before
        .keys()
        .filter(|path| before[*path] != after[*path])
        .collect();
    let registries = [
        "crates/judges/src/problems/mod.rs",
        "crates/solvers/src/lib.rs",
    ];
    assert_eq!(changed, registries.map(|path| root.join(path)).each_ref());

    lend_built_libraries(root);
    let succeed = |program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(root);
        let finished = run(command.env("CARGO_TARGET_DIR", root.join("target")));
        assert_eq!(
            finished.code,
            Some(0),
            "{arguments}: {}{}",
            finished.stdout,
            finished.stderr
        );
        assert!(!finished.stderr.contains("warning"), "{}", finished.stderr);
        finished.stdout
    };
    // With a test among the targets, cargo picks the features that the lent libraries have.
    let build = "build --offline --workspace --bin xtask --test new_command";
    succeed(Path::new(env!("CARGO")), build);
    let rebuilt = root
        .join("target/debug/xtask")
        .with_extension(EXE_EXTENSION);
    let bundled = succeed(&rebuilt, "bundle a-fresh-problem passwords");
    assert!(
        bundled.contains("4/4") && bundled.contains("2/2"),
        "{bundled}"
    );
    assert!(root.join("target/submissions/a-fresh-problem.rs").is_file());
    let judged = succeed(
        &rebuilt,
        "judge a-fresh-problem --case largest-last --random 30",
    );
    assert!(
        judged.contains("31 of 31 cases won; questions: most "),
        "{judged}"
    );

    // `a` takes 1 + 1 questions, and `bc` takes 2 + 2 + 3.
    let judged = succeed(&rebuilt, "judge passwords --case small --random 10 --json");
    let first: serde_json::Value = serde_json::from_str(judged.lines().next().unwrap()).unwrap();
    assert_eq!(
        (&first["verdict"], &first["questions"]),
        (&"AC".into(), &9.into())
    );
    fs::write(root.join("script"), "OPEN a\nPREFIX b\nOPEN b\n").unwrap();
    let mut interact = Command::new(&rebuilt);
    interact.args(["interact", "passwords", "small"]);
    let lost = run(interact.stdin(File::open(root.join("script")).unwrap()));
    assert_eq!(
        (lost.code, &*lost.stdout),
        (Some(1), "2\nthe door opens\nYES\n")
    );
    assert!(
        lost.stderr.contains("game 2: answered b, not bc"),
        "{lost:?}"
    );
}

#[test]
fn elsewhere_it_says_where_it_works_and_what_to_do_instead() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    let outside_any_project = new(root, "coin");
    let manifest = "[package]\nname = 'other'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n";
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    let before = contents(root);
    for refused in [outside_any_project, new(root, "coin")] {
        assert_eq!(refused.code, Some(2));
        for advice in ["crates/solvers", "--interactor"] {
            assert!(refused.stderr.contains(advice), "{}", refused.stderr);
        }
    }
    assert!(contents(root) == before);
}

#[test]
fn a_bad_or_taken_name_changes_nothing() {
    let folder = copy_of_workspace();
    let root = folder.path();
    fs::write(root.join("crates/solvers/src/my_notes.rs"), "// mine").unwrap();
    fs::create_dir(root.join("crates/judges/src/problems/half_done")).unwrap();
    let before = contents(root);
    let too_long = "a".repeat(41);
    for (names, cause) in [
        (
            &["", "Coin", "a_b", "a--b", "a-", "2sum", "../up", "é", "a b"][..],
            "not a valid name",
        ),
        (&["match", "self", "async"], "keyword"),
        (&["build", "main", "std", "nul", "com1"], "reserved"),
        (&[too_long.as_str()], "longer"),
        (
            &[
                "digit-products",
                "xtask",
                "mathkit",
                "error",
                "my-notes",
                "half-done",
            ],
            "taken",
        ),
    ] {
        for name in names {
            let refused = new(root, name);
            assert_eq!(refused.code, Some(2), "{name}");
            assert!(refused.stderr.contains(cause), "{name}: {}", refused.stderr);
        }
    }
    assert!(contents(root) == before);
}

//! `test` on our own folders of cases, and on oj's.

use std::os::unix::fs::PermissionsExt;

use super::*;

fn sum_with(files: &[(&str, &str)]) -> TempDir {
    folder_with(&[&[("Cargo.toml", MANIFEST), ("src/bin/a.rs", SUM)], files].concat())
}

#[track_caller]
fn expect(folder: &TempDir, arguments: &str, expected: &str, words: &[&str]) {
    let finished = run(&mut command(folder, &format!("test --json {arguments}")));
    assert_eq!(results(&finished), expected, "{arguments}: {finished:?}");
    assert_holds(&finished.stderr, words);
}

#[test]
fn a_panic_is_shown_in_the_users_file_and_an_overflow_as_a_hint() {
    let library = "// Unused, and so not in the bundle.\npub fn other() {}\n\npub fn add(a: u8, b: u8) -> u8 {\n\n\n    assert!(a != 7, \"seven\");\n    a + b\n}\n";
    let folder = sum_with(&[
        ("src/lib.rs", library),
        ("src/bin/a.rs", &SUM.replace("|a, b| a + b", "round::add")),
        ("test/1.in", "7 1"),
        ("test/1.out", "8"),
        ("test/2.in", "200 100"),
        ("test/2.out", "300"),
    ]);
    let hint = "test/2.in panics at src/lib.rs:8: attempt to add with overflow";
    expect(
        &folder,
        "",
        "1: RE WA",
        &["panicked at src/lib.rs:7:", hint],
    );
    expect(&folder, "--checked", "1: RE RE", &["src/lib.rs:7:"]);
    assert!(!folder.path().join("target/submissions").exists());
}

#[test]
fn a_case_with_no_answer_is_shown_and_proves_nothing() {
    let folder = sum_with(&[
        ("testcases/a/mine.in", "40 2"),
        ("test/1.in", "1 2"),
        ("test/1.out", "3"),
    ]);
    expect(&folder, "a", "2:", &["42", "nothing was tested"]);
    let cases = "a --show-stderr --case test testcases/a";
    expect(&folder, cases, "0: AC", &["read 1 2", "42", "upload: "]);
}

#[test]
fn problem_toml_holds_flags_and_the_command_line_wins() {
    let folder = sum_with(&[
        ("testcases/a/1.in", "1 2"),
        ("testcases/a/1.out", "3.01"),
        (
            "testcases/a/judge.sh",
            "read _ _ <\"$1\"; echo 20 22; read sum; [ \"$sum\" = 42 ]",
        ),
    ]);
    let save = |text| write(&folder, "testcases/a/problem.toml", text);
    save("\u{feff}tolerance = 0.1\r\ntime_limit = 20\r\nedition = 2024\r\n");
    expect(&folder, "a", "0: AC", &[]);
    assert_holds(&read(&folder, "target/submissions/a.rs"), &["edition 2024"]);
    let replay = "test src/bin/a.rs --case testcases/a/1.in --tolerance 1e-9";
    expect(&folder, "a --tolerance 1e-9", "1: WA", &[replay]);

    save("interactor = 'sh judge.sh'\nstyle = 'testlib'");
    expect(&folder, "src/bin/a.rs", "0: AC", &[]);
    for (text, words) in [
        ("tolerence = 0.1", "`tolerence`"),
        ("time-limit = '2s'", "seconds"),
        ("site = 'nowhere'", "nowhere"),
        ("fail-fast = 1", "true or false"),
        ("url = ", "line 1"),
    ] {
        save(text);
        expect(&folder, "a", "2:", &["testcases/a/problem.toml", words]);
    }
}

#[test]
fn every_binary_with_cases_is_tested_and_none_can_read_its_answer() {
    let spy = "fn main() { let path = std::env::var(\"ANSWER\").unwrap(); print!(\"{}\", std::fs::read_to_string(path).unwrap_or_default()) }";
    let folder = sum_with(&[
        ("src/bin/b.rs", spy),
        ("src/bin/generator.rs", "fn main() {}"),
        ("testcases/a/1.in", "1 2"),
        ("testcases/a/1.out", "3"),
        ("testcases/b/1.in", "1 2"),
        ("testcases/b/1.out", "3"),
    ]);
    let answer = folder.path().join("testcases/b/1.out");
    let finished = run(command(&folder, "test --json").env("ANSWER", answer));
    assert_eq!(field(&finished, "submission"), ["a", "b"], "{finished:?}");
    assert_holds(&finished.stderr, &["with no cases: generator"]);
    if runner::Confinement::Required.check().is_ok() {
        assert_eq!(results(&finished), "1: AC WA");
        assert_holds(&finished.stderr, &["1 of 2 binaries passed; not passed: b"]);
    }
    expect(
        &folder,
        "generator",
        "2:",
        &["no cases in testcases/generator"],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn copy_fills_the_clipboard_or_says_that_there_is_none() {
    let folder = sum_with(&[("test/1.in", "1 2"), ("test/1.out", "3")]);
    let path = format!(
        "{}/bin:{}",
        folder.path().display(),
        std::env::var("PATH").unwrap()
    );
    let copy = |script: &str, arguments: &str| {
        for tool in ["bin/wl-copy", "bin/xclip", "bin/xsel", "bin/clip.exe"] {
            write(&folder, tool, script);
            fs::set_permissions(folder.path().join(tool), PermissionsExt::from_mode(0o755))
                .unwrap();
        }
        run(command(&folder, arguments).env("PATH", &path))
    };
    let finished = copy("#!/bin/sh\nexit 1", "bundle --copy --no-verify");
    assert_holds(&finished.stderr, &["there is no clipboard"]);
    let finished = copy("#!/bin/sh\n[ $1 ] && cat >clipboard", "test --copy");
    assert_holds(&finished.stderr, &["copied to the clipboard"]);
    assert_eq!(
        read(&folder, "clipboard"),
        read(&folder, "target/submissions/a.rs")
    );
}

#[test]
#[ignore = "slow"]
fn our_own_solver_plays_our_judge() {
    let out = tempdir().unwrap();
    let finished = run(xtask()
        .args(["test", "digit-products", "--out"])
        .arg(out.path()));
    assert_eq!(finished.code, Some(0), "{finished:?}");
    assert_holds(
        &finished.stdout,
        &["AC  largest ", "questions", "digit-products.rs"],
    );
}

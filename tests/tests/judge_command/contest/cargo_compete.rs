//! `test` in a package as cargo-compete lays it out.

use super::*;

const REGISTRATION: &str = "
[package.metadata.cargo-compete.bin]
round-a = { alias = 'a', problem = 'https://example.com/contests/r1/tasks/a' }
[[bin]]
name = 'round-a'
path = 'src/bin/a.rs'
";
/// It prints its input, unless told to be slow.
const ECHO: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    while input == "slow" { std::hint::spin_loop() }
    print!("{input}");
}"#;
const SUITE: &str = r#"---
type: Batch
timelimit: 20s 500ms
match: Lines

cases:
  - name: sample1
    in: |
      007
    out: 007
  - { name: trailing-space, in: "1 \n", out: "1\n" }
  - { name: tokens, in: "1\n2", out: "1 2", match: SplitWhitespace }
  - { name: exact, in: "Yes\n", out: Yes, match: Exact }
  - name: close
    in: "100.5 x"
    out: "100 x"
    match: &float
      Float: { relative_error: 0.01, absolute_error: ~ }
  - { name: close-on-two-lines, in: "1\n2", out: "1 2", match: *float }
  - { name: slow, in: slow, out: slow, timelimit: 50ms }
  - name: checked
    in: "5"
    match:
      Checker:
        cmd: test -f Cargo.toml -a -z "$EXPECTED_OUTPUT" && cmp "$INPUT" "$ACTUAL_OUTPUT"
        shell: Bash

extend:
  - type: Text
    path: "./a"
    in: /in/*.txt
    out: /out/*.txt
"#;

fn package_with(files: &[(&str, &str)]) -> TempDir {
    let manifest = [MANIFEST, REGISTRATION].concat();
    folder_with(&[&[("Cargo.toml", &*manifest), ("src/bin/a.rs", ECHO)], files].concat())
}

#[test]
fn a_suite_is_played_with_its_limits_and_ways_of_matching() {
    let folder = package_with(&[
        ("testcases/a.yml", SUITE),
        ("testcases/a/in/more.txt", "1\r\n"),
        ("testcases/a/out/more.txt", "1\n"),
    ]);
    let finished = run(&mut command(&folder, "test a --json"));
    assert_eq!(
        results(&finished),
        "1: AC WA AC WA AC WA TLE AC AC",
        "{finished:?}"
    );
    assert_eq!(field(&finished, "case").last().unwrap(), "more");
    let finished = run(&mut command(
        &folder,
        "test a --json --case exact --compare tokens",
    ));
    assert_eq!(results(&finished), "0: AC", "{finished:?}");
}

#[test]
fn a_suite_lies_where_compete_toml_says_and_a_bad_one_is_named() {
    let template = "test-suite = './{{ contest }}/{{ bin_name | kebabcase }}.yml'";
    let folder = package_with(&[("compete.toml", template), ("r1/a/out/1.txt", "")]);
    let batch = "type: Batch\nmatch: Lines\n";
    for (suite, words) in [
        ("type: Interactive\ntimelimit: 2s", "interactive"),
        ("type: Unsubmittable", "no cases in"),
        ("type: Batch", "needs a `match`"),
        ("type: Batch\nmatch: Fuzzy", "Fuzzy"),
        (&format!("{batch}timelimit: soon"), "`soon`"),
        (&format!("{batch}cases: [{{in: a, output: b}}]"), "output"),
        (
            &format!("{batch}extend: [{{type: Text, path: a, in: '*.in', out: '*.txt'}}]"),
            "no input goes with",
        ),
    ] {
        write(&folder, "r1/round-a.yml", suite);
        let finished = run(&mut command(&folder, "test a"));
        assert_eq!(finished.code, Some(2), "{suite}: {finished:?}");
        assert_holds(&finished.stderr, &[words]);
    }
}

//! Packages in Polygon's format. A file named `run` is a script, whatever its stated type.

use super::*;

pub(super) const PROBLEM: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem>
  <judging input-file="" output-file="" run-count="1">
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
      <test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" group="a" points="10"/>
        <test method="generated" cmd="run 2" group="b" points="40"/>
        <test method="generated" cmd="run 3" from-file="3" group="b" points="50"/>
      </tests>
      <groups>
        <group name="a" points-policy="each-test"/>
        <group name="b" points-policy="complete-group">
          <dependencies><dependency group="a"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files><executables><executable><source path="generator/run"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="checker/run"/></checker>
    <solutions>
      <solution tag="main"><source path="main/run"/></solution>
      <solution tag="wrong-answer"><source path="wrong/run"/></solution>
      <solution tag="time-limit-exceeded"><source path="wrong/run"/></solution>
      <solution tag="do-not-run"><source path="wrong/run"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// The problem is to double a number. Only the first test is there, and no answer.
pub(super) fn doubling(xml: &str) -> Sandbox {
    let package = Sandbox::new(&[("problem.xml", xml), ("tests/01", "1\r\n")]);
    package.script("generator", "echo $1 > 03; echo 2");
    package.script(
        "checker",
        r#"[ "$(cat $2)" = half ] && { echo points 5 >&2; exit 7; }; cmp -s $2 $3"#,
    );
    package.script("main", "read n; echo $((2 * n))");
    package.script("wrong", "read n; [ $n = 3 ] || echo $((2 * n))");
    package
}

#[test]
fn tests_and_answers_are_made_outside_the_package_and_scored_by_group() {
    let package = doubling(PROBLEM);
    let before = package.listing();
    let rows = [
        "time limit: 1.5 s; memory limit: 256 MiB",
        "ok main/run main AC 100 3 AC",
        "ok wrong/run wrong-answer WA 10 2 AC, 1 WA",
        "MISS wrong/run time-limit-exceeded",
        "skip wrong/run",
    ];
    assert_table(&package.judge(""), 1, &rows);
    assert_eq!(package.listing(), before);
    for (first, games, total) in [
        ("0", "1: WA=0 AC=90 AC=90", "total: WA, score 0"),
        ("half", "0: AC=5 AC=90 AC=90", "total: AC, score 95"),
    ] {
        let (played, said) = package.play(&format!(
            "read n; [ $n = 1 ] && echo {first} || echo $((2 * n))"
        ));
        assert_eq!(played, games, "{said}");
        assert_holds(&said, &[total]);
    }
    // The cache must not outlive the programs that filled it.
    package.script("main", "read n; echo $((3 * n))");
    assert_eq!(
        package.play("read n; echo $((3 * n))").0,
        "0: AC=10 AC=90 AC=90"
    );
}

#[test]
fn an_interactor_that_always_accepts_leaves_the_verdict_to_the_checker() {
    let interactor = r#"<interactor><source path="interactor/run"/></interactor><solutions>"#;
    let package = doubling(
        &PROBLEM
            .replace("<solutions>", interactor)
            .replace("points=", "weight="),
    );
    package.script("interactor", "cat $1; read reply; echo got $reply > $2");
    assert_eq!(package.play("read n; echo $((n + n))").0, "0: AC AC AC");
    assert_eq!(package.play("read n; echo $((n * n))").0, "1: WA AC WA");
    assert_eq!(package.play("true").0, "1: WA WA WA");
}

/// The problem with only its main solution, and with `assets` added.
fn with_main_alone(assets: &str) -> String {
    let lines = PROBLEM.lines().filter(|line| !line.contains("wrong/run"));
    lines
        .format("\n")
        .to_string()
        .replace("<solutions>", &format!("{assets}<solutions>"))
}

#[test]
fn the_main_solution_has_to_earn_all_the_points() {
    let package = doubling(&with_main_alone(""));
    assert_table(
        &package.judge(""),
        0,
        &["since there is no input validator"],
    );
    package.script("main", "echo half");
    assert_table(
        &package.judge(""),
        1,
        &["MISS main/run", "only 5 points on tests/01"],
    );
    package.script(
        "checker",
        "grep -q half $2 || exit 1; echo points 11 >&2; exit 7",
    );
    assert_table(
        &package.judge(""),
        2,
        &["gave 11 points, which is not from 0 to 10"],
    );
}

#[test]
fn points_may_come_from_the_checker_alone() {
    let package = doubling(&with_main_alone("").replace("points=", "weight="));
    package.script(
        "checker",
        "read n < $2; [ \"$n\" -gt 0 ] || exit 1; echo points $n >&2; exit 7",
    );
    let (games, said) = package.play("cat");
    assert_eq!(games, "0: AC=1 AC=2 AC=3");
    assert_holds(&said, &["total: AC, score"]);
    package.script("checker", "echo points 0 >&2; exit 7");
    assert_table(&package.judge(""), 1, &["it earns no points on any test"]);
}

#[test]
fn samples_alone_are_no_pass_but_a_test_is_played_by_its_number() {
    let package = doubling(&with_main_alone("").replace("<test ", "<test sample=\"true\" "));
    assert_table(&package.judge(""), 2, &["every test is a sample"]);
    assert_table(&package.judge("--case 2 -- echo 4"), 0, &["AC tests/02"]);
}

#[test]
fn validators_check_each_test_in_its_group_and_have_tests_of_their_own() {
    let validator = r#"<validators><validator><source path="validator/run"/><testset>
        <input-path-pattern>checks/%d</input-path-pattern>
        <tests><test verdict="invalid" group="a"/></tests></testset></validator></validators>"#;
    let package = doubling(&with_main_alone(validator));
    package.write("checks/1", "2\n");
    package.script(
        "validator",
        "read n; case $n$* in 1*'--group a' | [23]*'--group b') ;; *) exit 3; esac",
    );
    assert_table(&package.judge(""), 0, &["1 of 1"]);
    package.script("validator", "read n; [ $n != 3 ]");
    let rows = [
        "does not accept the input tests/03",
        "no input validator refuses checks/1",
    ];
    assert_table(&package.judge(""), 1, &rows);
    package.write("tests/04", "4\n");
    assert_table(&package.judge("--quick"), 2, &["tests/04 is not played"]);
}

#[test]
fn what_is_unsupported_or_broken_is_refused_by_name() {
    for (old, new, words) in [
        (
            "run-count=\"1\"",
            "run-count=\"2\"",
            "run-count=\"2\" is supported only",
        ),
        (
            "<solutions>",
            "<scorer/><solutions>",
            "<scorer> is not supported",
        ),
        ("<test-count>3", "<test-count>4", "<test-count> is 4, but 3"),
        ("cmd=\"run 2\"", "", "tests/02 is missing"),
        ("cmd=\"run 2\"", "cmd=\"gen\"", "no generator named \"gen\""),
        (
            "<dependency group=\"a\"",
            "<dependency group=\"b\"",
            "in a cycle",
        ),
        (
            "do-not-run",
            "wrong-anser",
            "the tag \"wrong-anser\" is unknown",
        ),
        ("main/run", "../main/run", "not a path inside the package"),
        (
            "<solutions>",
            &"<a>".repeat(50_000),
            "problem.xml: expected 'a' tag",
        ),
        ("1500", "soon", "\"soon\" in <time-limit>"),
        ("</problem>", "", "problem.xml: the root node"),
    ] {
        doubling(&PROBLEM.replace(old, new)).assert_refused(words);
    }
}

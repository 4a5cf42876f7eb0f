//! Groups and scores in Kattis's format.

use super::kattis::{echo, following, submit, NEW};
use super::*;

#[test]
fn legacy_groups_are_graded_by_their_flags() {
    let package = echo(
        "type: scoring",
        &[
            "sample/1",
            "secret/a/2",
            "secret/a/3",
            "secret/b/4",
            "secret/b/5",
        ],
    );
    package.write(
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    );
    package.write(
        "data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted",
    );
    package.write(
        "data/secret/a/testdata.yaml",
        "on_reject: break\naccept_score: 30\ngrader_flags: min",
    );
    package.write(
        "data/secret/b/testdata.yaml",
        "accept_score: 35\ngrader_flags: sum",
    );
    submit(&package, "accepted/AAAAA partially_accepted/WWAAA partially_accepted/AAAAW partially_accepted/WAAAA partially_accepted/AWAWA wrong_answer/AAAAW accepted/WAAAA");
    let rows = [
        "ok accepted/AAAAA accepted AC 100",
        "ok partially_accepted/WWAAA partially_accepted AC 70 2 WA, 2 AC, 1 not played",
        "ok partially_accepted/AAAAW partially_accepted AC 30",
        "it gets the full score",
        "as a whole it gets AC, not WA or TLE or RE",
        "ok accepted/WAAAA",
        "accepted/WAAAA fails a sample that the grader ignores",
        "MISS partially_accepted/AWAWA partially_accepted WA 0",
    ];
    assert_table(&package.judge(""), 1, &rows);
}

#[test]
fn the_older_keys_in_problem_yaml_hold_for_every_group() {
    let yaml = "type: scoring\ngrading: {accept_score: 50, range: 0 100, on_reject: grade}";
    let (games, said) = echo(yaml, &["secret/1", "secret/2"]).play("cat");
    assert_eq!(games, "0: AC=50 AC=50");
    assert_holds(&said, &["total: AC, score 100"]);
}

#[test]
fn a_custom_grader_gets_its_flags_and_the_results() {
    let package = echo("type: scoring", &["secret/a/1", "secret/a/2"]);
    let settings = "grading: custom\ngrader_flags: 77\non_reject: continue\naccept_score: 2.5";
    package.write("data/secret/a/testdata.yaml", settings);
    let grader = r#"case $(echo $(cat)) in "AC 2.5 AC 2.5") echo AC $1;; "RTE 0 AC 2.5") echo AC 3;; *) echo WA 9; esac"#;
    package.script("graders/g", grader);
    submit(
        &package,
        "accepted/AA partially_accepted/RA wrong_answer/AW",
    );
    let rows = [
        "accepted AC 77",
        "partially_accepted AC 3",
        "wrong_answer WA 0",
    ];
    assert_table(&package.judge(""), 0, &rows);
    assert_table(&package.judge("-- cat"), 0, &["total: AC, score 77"]);
    package.script("graders/g", "echo WA 0");
    assert_table(&package.judge(""), 1, &["the grader gives it WA"]);
    assert_table(&package.judge("-- cat"), 1, &["total: WA"]);
    for (grader, words) in [
        ("echo AC", "not a verdict and a score"),
        ("echo AC 1; exit 1", "the grader fails"),
    ] {
        package.script("graders/g", grader);
        assert_table(&package.judge(""), 2, &["FAIL accepted/AA", words]);
    }
}

#[test]
fn domjudge_uses_a_validator_without_being_told() {
    let package = echo("name: Odd", &["secret/1"]);
    package.write("domjudge-problem.ini", "timelimit='5'");
    package.script(
        "output_validators/odd",
        "read n; case $n in *[13579]) exit 42; esac; exit 43",
    );
    assert_eq!(package.play("echo 7").0, "0: AC");
}

#[test]
fn domjudge_gives_a_group_its_accept_score_once() {
    let package = echo("type: scoring", &["secret/a/1", "secret/a/2", "secret/b/3"]);
    package.write("data/secret/testdata.yaml", "on_reject: continue");
    package.write("data/secret/a/testdata.yaml", "accept_score: 10");
    package.script(
        "submissions/partial/a",
        &format!("# @EXPECTED_SCORE@: 10\n{}", following("AAW")),
    );
    package.script(
        "submissions/partial/b",
        &format!("# @EXPECTED_SCORE@: 10\n{}", following("AWA")),
    );
    assert_table(
        &package.judge(""),
        1,
        &["ok partial/a", "it scores 0, not 10"],
    );
    package.write("problem.yaml", "type: scoring\nvalidation: custom");
    package.script(
        "output_validator",
        "read n; [ \"$n\" = x ] || exit 43; echo 7 > $3score.txt; exit 42",
    );
    assert_eq!(package.play("echo x").0, "0: AC=7 AC=7 AC");
}

#[test]
fn new_groups_add_up_and_may_require_others() {
    let package = echo(
        &format!("{NEW}type: scoring"),
        &[
            "sample/1",
            "secret/a/2",
            "secret/b/3",
            "secret/b/4",
            "secret/c/5",
        ],
    );
    package.write("data/secret/a/test_group.yaml", "max_score: 20");
    package.write(
        "data/secret/b/test_group.yaml",
        "max_score: 50\nscore_aggregation: sum",
    );
    package.write(
        "data/secret/c/test_group.yaml",
        "max_score: 30\nscore_aggregation: min\nrequire_pass: secret/a",
    );
    package.script(
        "output_validator",
        r#"read n share; [ "$n" = $(cat $2) ] || exit 43
        [ -z "$share" ] || echo $share > $3score_multiplier.txt; exit 42"#,
    );
    for (script, games, total) in [
        (
            following("AAAAA"),
            "0: AC AC AC=25 AC=25 AC=30",
            "total: AC, score 100",
        ),
        (
            following("WAAWA"),
            "1: WA AC AC=25 WA=0 AC=30",
            "total: WA, score 75",
        ),
        (
            following("AWAAA"),
            "1: AC WA AC=25 AC=25 AC=30",
            "total: WA, score 50",
        ),
        (
            "read n; [ $n -gt 2 ] && s=0.5; echo $n $s".into(),
            "0: AC AC AC=12.5 AC=12.5 AC=15",
            "score 60",
        ),
        (
            "read n; echo $n 2".into(),
            "2: AC",
            "gave the multiplier 2, not one from 0 to 1",
        ),
    ] {
        let (played, said) = package.play(&script);
        assert_eq!(played, games, "{said}");
        assert_holds(&said, &[total]);
    }
    package.write(
        "submissions/submissions.yaml",
        "part: {score: [40, 60], secret/b: {score: 50}}",
    );
    submit(&package, "part/AWAAA part/AAAAA part/AAWAW");
    assert_table(
        &package.judge(""),
        1,
        &[
            "ok part/AWAAA",
            "it scores 100, not 40 to 60",
            "it scores 25 in secret/b, not 50",
        ],
    );
}

//! Interactors in each style, with checkers, scores and passes. The problem is to square a number.

use super::scripts::*;
use super::*;

const RIGHT: &str = "read n; echo $((n * n))";
const WRONG: &str = "read n; echo 0";

fn with_interactor(script: &str) -> TempDir {
    folder_with(&[
        ("1.in", "7\n"),
        ("1.ans", "49\n"),
        ("judge.sh", script),
        (
            "same.sh",
            "cmp -s $2 $3 || { echo wrong answer differs >&2; exit 1; }",
        ),
        (
            "points.sh",
            "cmp -s $2 $3 || exit 1; echo points 2.5 half way >&2; exit 7",
        ),
        ("fail.sh", "echo FAIL bad answer file >&2; exit 3"),
        ("cms.sh", "echo 0.0"),
        (
            "scorer.sh",
            "test $(cat $2) = 49 || exit 3; test $(cat $3) = 49 && echo AC || echo WA",
        ),
    ])
}

const JUDGE: &str = "--interactor 'sh judge.sh' --case 1.in";

#[test]
fn a_checker_rules_on_what_the_interactor_left_for_it() {
    let folder = with_interactor("cat $1; read reply; echo $reply > $2");
    for (checker, contestant, expected, words) in [
        ("same", RIGHT, "0: AC", ""),
        ("same", WRONG, "1: WA", "differs"),
        ("points", RIGHT, "0: AC=2.5", "half way"),
        ("points", "read n; echo 49; exit 3", "1: RE", "code 3"),
        (
            "fail",
            RIGHT,
            "2:",
            "the checker exited with code 3\n    FAIL bad answer file",
        ),
        ("cms", WRONG, "2:", "printed a verdict"),
    ] {
        expect(
            &folder,
            &format!("{JUDGE} --checker 'sh {checker}.sh'"),
            contestant,
            expected,
            words,
        );
    }
    expect(&folder, JUDGE, WRONG, "2:", "--checker none");
    let alone = format!("{JUDGE} --checker none");
    expect(&folder, &alone, WRONG, "2:", "accepts garbage too");
    let folder = with_interactor("cat $1; read reply; echo log > $2; test $reply = 49");
    expect(&folder, &alone, RIGHT, "0: AC", "");
    expect(&folder, &alone, WRONG, "1: WA", "--checker none");

    let folder = with_interactor("cat $1; read reply; echo AC >&2");
    let arguments = format!("{JUDGE} --style tcframe --checker 'sh scorer.sh'");
    expect(&folder, &arguments, RIGHT, "0: AC", "");
    expect(&folder, &arguments, WRONG, "1: WA", "");
}

#[test]
fn a_plain_interactor_needs_no_case_and_may_wait_for_the_end() {
    let folder = with_interactor(
        "test $# = 0 || exit 127; echo 7; read reply; test $reply = 49 || exit 1
         if read more; then echo more output >&2; exit 1; fi",
    );
    let arguments = "--interactor 'sh judge.sh' --style plain";
    expect(&folder, arguments, RIGHT, "0: AC", "");
    expect(
        &folder,
        arguments,
        "read n; echo 49; echo 50",
        "1: WA",
        "more output",
    );
    let lost = play(&folder, arguments, WRONG);
    assert_eq!(
        read(&folder, "target/failures/interactor/game.2.interaction"),
        "<7\n>0\n"
    );
    assert_eq!(reproduce(&folder, &lost).code, Some(1));
}

#[test]
fn the_whole_message_is_shown_whatever_the_verdict() {
    let folder = with_interactor(
        "cat $1; read reply; seq 1000 1500 > $3judgemessage.txt; echo 0.5 > $3score_multiplier.txt
         test $reply = 49 && exit 42; exit 43",
    );
    let arguments = format!("{JUDGE} --style kattis");
    let won = play(&folder, &arguments, RIGHT);
    assert_holds(
        &won.stdout,
        &["score 0.5\n    1000\n", "1500\n", "total score 0.5"],
    );
    assert_holds(
        &play(&folder, &arguments, WRONG).stdout,
        &["WA ", "  1500\n"],
    );
}

#[test]
fn every_pass_is_played_and_recorded() {
    let folder = with_interactor(
        "read n < $1; echo $n; read reply; echo $n >> $3judgemessage.txt
         test $reply = $((n * n)) || exit 43
         test $n = 5 || echo $((n - 1)) > $3nextpass.in; exit 42",
    );
    let arguments = format!("{JUDGE} --style kattis --save-all --save out");
    expect(
        &folder,
        &arguments,
        RIGHT,
        "0: AC",
        "\"7 6 5\",\"questions\":3",
    );
    assert_eq!(
        read(&folder, "out/1.interaction"),
        "<7\n>49\n---\n<6\n>36\n---\n<5\n>25\n"
    );
    expect(&folder, &arguments, "read n; echo 49", "1: WA", "pass 2: ");

    let endless = with_interactor("touch $3nextpass.in; exit 42");
    expect(&endless, &arguments, "", "2:", "asked for pass 101");
}

#[test]
fn a_scripts_own_crash_is_no_verdict_but_its_dialogue_is_kept() {
    for crash in [
        "set -u; echo $unset",
        "echo $((1 / 0))",
        "set -e; cat gone",
        "fi",
    ] {
        let folder = with_interactor(&format!("cat $1; read reply\n{crash}\n"));
        expect(
            &folder,
            &format!("{JUDGE} --save out"),
            RIGHT,
            "2:",
            "could not judge",
        );
        assert_eq!(read(&folder, "out/1.interaction"), "<7\n>49\n");
    }
}

#[test]
fn asking_the_same_for_ever_loses() {
    // The contestant's own limits are too far off to end the game.
    let arguments = format!("{JUDGE} --judge-time-limit 2 --time-limit 1000");
    let folder = with_interactor(
        "n=0; while read question; do n=$((n + 1)); test $n -lt 2100 || sleep 0.1; echo no; done",
    );
    for contestant in ["while echo 1; do read reply; done", "yes 1"] {
        expect(
            &folder,
            &arguments,
            contestant,
            "1: ILE",
            "was still asking",
        );
    }
}

#[test]
fn a_judges_own_time_is_never_the_contestants_fault() {
    // Twenty replies take longer than one may, but far less than all may.
    let folder = with_interactor(
        "while read n; do test $n = 20 && exit; test $n -lt 20 || exit 1; sleep 0.1; echo no; done; exit 1",
    );
    let counter = "for n in $(seq 20); do echo $n; read reply; done; true";
    expect(
        &folder,
        &format!("{JUDGE} --judge-time-limit 1.5"),
        counter,
        "0: AC",
        "",
    );

    let folder = with_interactor("read question; sleep 60");
    let arguments = format!("{JUDGE} --judge-time-limit 0.3");
    expect(
        &folder,
        &arguments,
        "echo 1; read reply",
        "2:",
        "silent for 300ms",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_is_as_large_as_the_memory_limit() {
    let folder = folder_with(&[("1.in", ""), ("1.ans", "102400")]);
    expect(
        &folder,
        "--case 1.in --memory-limit 100",
        "ulimit -s",
        "0: AC",
        "",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn time_for_which_the_runner_was_stopped_is_nobodys() {
    let folder = with_interactor("cat $1; read first; echo go; read second; [ $second = 2 ]");
    let stopping =
        "read n; kill -STOP $PPID; echo 1; sleep 2.6; kill -CONT $PPID; read go; sleep 0.1; echo 2";
    let arguments = format!("{JUDGE} --unconfined --time-limit 0.2 --judge-time-limit 2");
    expect(&folder, &arguments, stopping, "0: AC", "");
}

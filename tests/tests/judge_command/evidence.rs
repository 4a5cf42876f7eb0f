//! A judge is tried on worthless output before its acceptance counts. The problem is to square 7.

use super::scripts::*;
use super::*;

const RIGHT: &str = "echo 49";
const WRONG: &str = "echo 48";

fn with_judge(script: &str) -> TempDir {
    folder_with(&[("1.in", "7\n"), ("1.ans", "49\n"), ("judge.sh", script)])
}

#[test]
fn a_checker_that_is_misread_gives_no_verdict() {
    for (script, contestant, words) in [
        // It takes the answer for the output.
        ("test $(cat $3) = 49", WRONG, "accepts garbage too"),
        ("test $(cat $3) = 49", "true", "accepts garbage too"),
        (
            "cmp -s $2 $3 && echo richtig || echo falsch",
            WRONG,
            "falsch",
        ),
        ("echo points 100 >&2; exit 7", WRONG, "accepts garbage too"),
        (
            "! grep -q '[^0-9]' $2",
            WRONG,
            "accepts an empty output too",
        ),
        // It crashes on all that is no number.
        (
            "grep -q [0-9] $2 || kill $$; cmp -s $2 $3 && echo yes || echo no",
            WRONG,
            "any last number",
        ),
    ] {
        let arguments = "--case 1.in --checker 'sh judge.sh'";
        expect(&with_judge(script), arguments, contestant, "2:", words);
    }
}

#[test]
fn an_interactor_that_is_misread_gives_no_verdict() {
    for (style, script) in [
        ("testlib", "read n; test $n = 49 || echo Incorrect >&2"),
        ("plain", "read n; test $n = 49 || echo -1"),
        ("kattis", "read n; exit 42"),
        ("tcframe", "read n; echo AC >&2"),
    ] {
        let arguments = format!("--case 1.in --interactor 'sh judge.sh' --style {style}");
        expect(
            &with_judge(script),
            &arguments,
            WRONG,
            "2:",
            "accepts garbage too",
        );
    }
}

#[test]
fn a_sound_judge_is_believed() {
    let checker = "--case 1.in --checker 'sh judge.sh'";
    let interactor = "--case 1.in --interactor 'sh judge.sh'";
    for (arguments, script, contestant, expected) in [
        (checker, "test ! -s $2", "true", "0: AC"),
        (
            checker,
            "echo points $(grep -c 8 $2) >&2; exit 7",
            WRONG,
            "0: AC=1",
        ),
        (
            checker,
            "echo points $(grep -c 7 $2) >&2; exit 7",
            WRONG,
            "0: AC=0",
        ),
        (checker, "echo even; grep -q '[02468]$' $2", WRONG, "0: AC"),
        // The answer itself needs no checker's word.
        (checker, "true", RIGHT, "0: AC"),
        // At the end of its input, it never stops.
        (
            interactor,
            "until read n && test $n = 49; do :; done",
            RIGHT,
            "0: AC",
        ),
    ] {
        expect(&with_judge(script), arguments, contestant, expected, "");
    }
}

#[test]
fn a_case_whose_answer_is_empty_does_not_spoil_the_next() {
    let folder = folder_with(&[
        ("t/1.in", ""),
        ("t/2.in", "7\n"),
        ("judge.sh", "cmp -s $1 $2"),
    ]);
    expect(
        &folder,
        "--case t --checker 'sh judge.sh'",
        "cat",
        "0: AC AC",
        "",
    );
}

#[test]
fn an_interactor_reads_a_case_as_a_clean_one() {
    let folder = with_judge("read n < $1; read reply; test $reply = $((n * n))");
    fs::write(folder.path().join("1.in"), b"\xff\xfe7\0\r\0\n\0").unwrap();
    expect(
        &folder,
        "--case 1.in --interactor 'sh judge.sh'",
        RIGHT,
        "0: AC",
        "",
    );
}

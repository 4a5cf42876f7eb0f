//! The solvers' binaries on input that no working judge would send.

use std::io::{Seek, Write};
use std::process::Command;

use tests::{executable, run, Finished};

fn play(solver: &str, judge_says: &[u8], log_level: &str) -> Finished {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(judge_says).unwrap();
    input.rewind().unwrap();
    run(Command::new(executable(solver))
        .stdin(input)
        .env("RUST_LOG", log_level))
}

#[test]
fn each_fault_gets_one_line_and_no_answer() {
    let faults: [(&str, &[u8], &str); 19] = [
        ("guess-the-modulo", b"", "the input ended"),
        ("guess-the-modulo", b"1", "1 is out of range"),
        ("guess-the-modulo", b"101", "101 is out of range"),
        (
            "guess-the-modulo",
            b"3 5",
            "a list entry, but the input ended",
        ),
        ("guess-the-modulo", b"2 5 1000000000", "out of range"),
        ("guess-the-modulo", b"2 5 999999999", "no legal secret"),
        ("guess-the-modulo", b"2 5 0 5", "no legal secret"),
        ("digit-products", b"52", "52 is out of range"),
        ("digit-products", b"\xff\n", "malformed"),
        ("digit-products", b"3 -1 4 4", "rejected"),
        ("digit-products", b"3 11", "no legal secret"),
        ("digit-products", b"3 81 1", "no legal secret"),
        ("digit-products", b"3 6 6 5", "no legal secret"),
        ("digit-products", b"3 82", "82 is out of range"),
        ("contrived-intelligence", b"0", "0 is out of range"),
        (
            "contrived-intelligence",
            b"100001",
            "100001 is out of range",
        ),
        ("contrived-intelligence", b"3 1 4", "from 0 to 3, but 4"),
        ("contrived-intelligence", b"3 1 two", "malformed"),
        ("contrived-intelligence", b"3 1", "the input ended"),
    ];
    for (solver, judge_says, cause) in faults {
        let finished = play(solver, judge_says, "error");
        let is_one_clear_line =
            finished.stderr.lines().count() == 1 && finished.stderr.contains(cause);
        assert!(is_one_clear_line, "{solver}, {cause}: {finished:?}");
        assert!(
            finished.code == Some(1) && !finished.stdout.contains('!'),
            "{finished:?}"
        );
    }
}

#[test]
fn no_question_follows_a_rejection() {
    assert_eq!(
        play("digit-products", b"5 -1 1 1 1", "off").stdout,
        "? 0 4\n"
    );
}

#[test]
fn tracing_shows_the_dialogue_on_standard_error() {
    let finished = play("digit-products", b"2\r\n25\r\n", "trace");
    assert_eq!(finished.stdout, "? 0 1\n! 55\n");
    let logged = finished
        .stderr
        .lines()
        .map(|line| line.split_once("] ").unwrap().1);
    assert_eq!(
        logged.collect::<Vec<_>>(),
        ["< 2", "> ? 0 1", "< 25", "> ! 55"]
    );
}

//! Misbehaving programs get their one right verdict, from our judge and from an interactor alike,
//! and leave no process behind.

use std::fs;
use std::thread;
use std::time::Duration;

use judges::Verdict::{self, *};
use runner::{CaseFiles, Interactor, Limits, Markers, Program, Report, Style, Unjudged};

const CONTESTANT: &str = env!("CARGO_BIN_EXE_test-contestant");
const INTERACTOR: &str = env!("CARGO_BIN_EXE_test-interactor");
/// Only there does the runner see every process, and what each is waiting for.
const SEES_ALL: bool = cfg!(target_os = "linux");

/// So much time that a loaded machine changes no verdict.
const AMPLE: Limits = Limits::new(Duration::from_secs(20), 64);
/// For the tests that have to wait for a limit: 2.5 s on the wall clock.
const SHORT: Limits = Limits::new(Duration::from_millis(250), 64);
const UNTIL_IDLE: Limits = if SEES_ALL { AMPLE } else { SHORT };

#[derive(Clone, Copy, Debug)]
enum Judge {
    Ours,
    /// The test interactor, with this behaviour.
    External(&'static str, Style),
}

const TESTLIB: Judge = Judge::External("fair", Style::Testlib);
const KATTIS: Judge = Judge::External("fair", Style::Kattis);

fn try_play(judge: Judge, behaviour: &str, limits: Limits) -> Result<Report, Unjudged> {
    let folder = tempfile::tempdir().unwrap();
    let (ids, input) = (folder.path().join("ids"), folder.path().join("case"));
    fs::write(&ids, "").unwrap();
    let contestant = Program::new(CONTESTANT)
        .args([behaviour])
        .args([&ids])
        .in_fresh_folder()
        .writing([folder.path()]);
    let report = match judge {
        Judge::Ours => {
            let case = judges::find("guess-the-modulo")
                .unwrap()
                .parse_case("3 7\n3 5");
            case.unwrap().run(&contestant, limits)
        }
        Judge::External(behaviour, style) => {
            fs::write(&input, "7").unwrap();
            let interactor = Interactor::new(Program::new(INTERACTOR).args([behaviour]), style);
            interactor.with_markers(Markers::USUAL).play(
                &CaseFiles {
                    input,
                    answer: None,
                },
                &contestant,
                limits,
            )
        }
    };
    if SEES_ALL {
        for id in fs::read_to_string(ids).unwrap().lines() {
            let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
            let is_gone = status.is_empty() || status.contains("zombie") || status.contains("dead");
            assert!(is_gone, "{behaviour} left a process behind:\n{status}");
        }
    }
    report
}

#[track_caller]
fn expect_from(judge: Judge, behaviour: &str, limits: Limits, verdict: Verdict) -> Report {
    let report = try_play(judge, behaviour, limits).unwrap();
    let reason = &report.outcome.reason;
    assert_eq!(
        report.outcome.verdict, verdict,
        "{behaviour} under {judge:?}: {reason}"
    );
    report
}

/// Plays our judge and an interactor side by side, and returns our judge's report.
fn expect(behaviour: &str, limits: Limits, verdict: Verdict) -> Report {
    thread::scope(|scope| {
        scope.spawn(|| expect_from(TESTLIB, behaviour, limits, verdict));
        expect_from(Judge::Ours, behaviour, limits, verdict)
    })
}

#[track_caller]
fn assert_says(report: &Report, words: &str) {
    assert!(
        report.outcome.reason.contains(words),
        "{}",
        report.outcome.reason
    );
}

#[test]
fn harmless_habits_are_accepted() {
    for behaviour in ["win", "crlf", "no-last-line-break", "read-to-the-end"] {
        expect(behaviour, AMPLE, Accepted);
        expect_from(KATTIS, behaviour, AMPLE, Accepted);
    }
    for judge in [Judge::Ours, TESTLIB] {
        assert_eq!(
            expect_from(judge, "ask-ahead", AMPLE, Accepted)
                .outcome
                .questions,
            999
        );
    }
}

#[test]
fn a_flood_of_binary_standard_error_is_accepted_and_cut_short() {
    let tail = expect("binary-stderr", AMPLE, Accepted).stderr_tail;
    assert!((1..=20).contains(&tail.len()));
    assert!(!tail.concat().contains(['\0', '\x1b', '\r']));
}

#[test]
fn a_child_that_keeps_the_pipe_open_is_killed() {
    expect("leave-child", AMPLE, Accepted);
    if SEES_ALL {
        expect("leave-child-outside-group", AMPLE, Accepted);
    }
}

#[test]
fn a_slow_start_or_a_helper_thread_is_not_idle() {
    thread::scope(|scope| {
        for behaviour in ["slow-start", "busy-helper", "sleeping-helper"] {
            scope.spawn(|| expect(behaviour, AMPLE, Accepted));
        }
    });
}

#[test]
fn a_wrong_answer_comes_with_its_dialogue_and_standard_error() {
    let mut report = expect("wrong-answer", AMPLE, WrongAnswer);
    assert_eq!(report.outcome.reason, "answered 8, but M is 7");
    assert_eq!(report.stderr_tail, [r"I think it is \u{1b}[1m8"]);
    let mut saved = Vec::new();
    report.transcript.write_to(&mut saved).unwrap();
    assert_eq!(saved, b"<3\n<3 5\n>? 1\n<2\n>! 8\n");
    assert_eq!(report.transcript.last_lines(2).unwrap(), ["<2", ">! 8"]);
    for judge in [TESTLIB, KATTIS] {
        let report = expect_from(judge, "wrong-answer", AMPLE, WrongAnswer);
        assert_eq!(report.outcome.reason, "8 is not it");
    }
}

#[test]
fn a_wrong_answer_needs_no_line_break() {
    expect("wrong-without-reading", AMPLE, WrongAnswer);
}

#[test]
fn asking_forever_without_reading_is_a_wrong_answer() {
    assert_says(&expect("ask-forever", AMPLE, WrongAnswer), "one too many");
}

#[test]
fn a_bad_question_beats_a_later_crash_every_time() {
    // Wine takes a tenth of a second to start a program.
    for _ in 0..if cfg!(windows) { 20 } else { 200 } {
        expect("bad-question-then-crash", AMPLE, WrongAnswer);
    }
}

#[test]
fn output_that_ends_early_is_malformed() {
    expect("exit-at-once", AMPLE, PresentationError);
    expect("ask-and-exit", AMPLE, PresentationError);
    if SEES_ALL {
        expect_from(KATTIS, "exit-at-once", AMPLE, PresentationError);
    }
}

#[test]
fn closing_the_output_and_sleeping_is_malformed() {
    assert_says(
        &expect("close-and-sleep", SHORT, PresentationError),
        "closed its output",
    );
}

#[test]
fn endless_or_undecodable_output_is_malformed() {
    assert_says(&expect("endless-line", AMPLE, PresentationError), "endless");
    assert_says(
        &expect("endless-spaces", AMPLE, PresentationError),
        "endless",
    );
    assert_says(
        &expect("invalid-utf8", AMPLE, PresentationError),
        "not UTF-8",
    );
}

#[test]
fn output_after_the_answer_is_malformed() {
    expect_from(Judge::Ours, "output-after-answer", AMPLE, PresentationError);
    expect_from(Judge::Ours, "late-output", AMPLE, PresentationError);
    if SEES_ALL {
        expect_from(TESTLIB, "late-output", AMPLE, PresentationError);
        for _ in 0..50 {
            expect_from(TESTLIB, "output-after-answer", AMPLE, PresentationError);
        }
    }
}

#[test]
fn a_crash_with_sound_output_is_a_runtime_error() {
    assert_says(&expect("answer-then-exit-3", AMPLE, RuntimeError), "code 3");
    expect("crash-mid-number", AMPLE, RuntimeError);
    let report = expect("segfault", AMPLE, RuntimeError);
    if cfg!(unix) {
        assert_says(&report, "SIGSEGV");
    }
}

#[test]
fn a_missing_flush_is_named_without_waiting_for_the_clock() {
    for behaviour in ["no-flush", "no-flush-in-thread", "no-line-break"] {
        let report = expect(behaviour, UNTIL_IDLE, IdlenessLimitExceeded);
        assert_says(&report, "flush=True");
        if SEES_ALL {
            assert_says(&report, "both sides wait");
        }
    }
}

#[test]
fn answering_and_never_exiting_is_idle() {
    assert_says(
        &expect("never-exit", SHORT, IdlenessLimitExceeded),
        "did not exit",
    );
}

#[test]
fn a_busy_loop_is_over_the_time_limit() {
    assert!(expect("spin", SHORT, TimeLimitExceeded).cpu_time > Some(SHORT.cpu_time));
    if SEES_ALL {
        expect("spin-in-child", SHORT, TimeLimitExceeded);
    }
}

#[test]
fn memory_counts_when_it_is_touched() {
    expect("touch-100-mib", AMPLE, MemoryLimitExceeded);
    expect("reserve-1-gib", AMPLE, Accepted);
    let roomy = Limits::new(AMPLE.cpu_time, 128);
    let peak_mib = expect("touch-100-mib", roomy, Accepted).peak_kib.unwrap() / 1024;
    // Under Wine an empty program takes 11 MiB.
    assert!((99..120).contains(&peak_mib), "{peak_mib}");
    if SEES_ALL {
        expect("hold-40-mib-twice", AMPLE, MemoryLimitExceeded);
    }
}

#[test]
fn a_runaway_allocation_is_stopped() {
    let peak_mib = expect("allocate-forever", AMPLE, MemoryLimitExceeded)
        .peak_kib
        .unwrap()
        / 1024;
    assert!(peak_mib < 1_024, "{peak_mib}");
}

#[test]
fn the_time_that_an_interactor_thinks_is_not_charged() {
    // Two replies take 2.8 s, which is more than the wall-clock limit.
    expect_from(
        Judge::External("slow", Style::Testlib),
        "win",
        SHORT,
        Accepted,
    );
}

#[test]
fn an_interactor_that_listens_while_it_thinks_is_waited_for() {
    expect_from(
        Judge::External("reply-from-thread", Style::Testlib),
        "win",
        AMPLE,
        Accepted,
    );
}

#[test]
fn an_interactor_that_fails_is_never_the_contestants_fault() {
    for (behaviour, style, words) in [
        ("crash", Style::Testlib, "the interactor"),
        ("crash", Style::Kattis, "the interactor"),
        ("fail", Style::Testlib, "my own mistake"),
        ("fail", Style::Kattis, "my own mistake"),
        ("throw", Style::Testlib, "KeyError: 7"),
    ] {
        for contestant in ["win", "ask-ahead", "bad-question-then-crash"] {
            match try_play(Judge::External(behaviour, style), contestant, AMPLE) {
                Err(error @ Unjudged::Judge(_)) => {
                    assert!(error.to_string().contains(words), "{error}");
                }
                other => panic!("{behaviour} against {contestant}: {other:?}"),
            }
        }
    }
}

#[test]
fn an_interactor_that_has_read_nothing_cannot_blame_the_contestant() {
    let played = try_play(
        Judge::External("cannot-begin", Style::Testlib),
        "sleep",
        AMPLE,
    );
    assert!(played
        .unwrap_err()
        .to_string()
        .contains("before it had read any output: no such script"));
}

#[test]
fn a_slow_interactor_still_rules_before_a_later_crash() {
    expect_from(
        Judge::External("slow", Style::Testlib),
        "bad-question-then-crash",
        AMPLE,
        WrongAnswer,
    );
}

#[test]
fn an_interactor_that_does_not_flush_is_suspected() {
    if SEES_ALL {
        let judge = Judge::External("no-flush", Style::Testlib);
        assert_says(
            &expect_from(judge, "win", AMPLE, IdlenessLimitExceeded),
            "The interactor",
        );
    }
}

//! Ordinary cases, stress tests, and the flags that steer a whole run. The problem is to add.

use std::process::Stdio;

use super::scripts::*;
use super::*;

const ADD: &str = "read a b; echo $((a + b))";
const MULTIPLY: &str = "read a b; echo $((a * b))";

fn samples() -> TempDir {
    folder_with(&[
        ("t/1.in", "2 2\n"),
        ("t/1.out", "4\n"),
        ("t/2.in", "\u{feff}2 3\r\n\r\n"),
        ("t/2.ans", "\u{feff} 5\r\n\r\n"),
        ("t/3.in", "0 0"),
        ("t/3.a", "0"),
        ("yes.in", ""),
        ("yes.ans", "Yes"),
        ("add.sh", ADD),
        ("gen.sh", "echo 2 $2"),
        (
            "check.sh",
            "read a b < $1; test $(cat $2) = $((a + b)) && cmp -s $2 $3",
        ),
        (
            "validate.sh",
            "read given; test $given = $(cat $2) && exit 42; exit 43",
        ),
    ])
}

#[test]
fn output_is_compared_once_the_program_has_ended_well() {
    let folder = samples();
    for (arguments, contestant, expected, words) in [
        ("t", ADD, "0: AC AC AC", "3 of 3 cases won; slowest"),
        (
            "t",
            MULTIPLY,
            "1: AC WA AC",
            "line 1, token 1: expected `5`, found `6`",
        ),
        ("t --fail-fast", MULTIPLY, "1: AC WA", "1 of 2"),
        ("t/1.in", "", "1: WA", "the output ended"),
        ("t/1.in", "echo 4; exit 1", "1: RE", "code 1"),
        (
            "t/1.in --time-limit 0.05",
            "echo 5; while :; do :; done",
            "1: TLE",
            "50ms",
        ),
        ("t/1.in", "echo 4.001", "1: WA", "found `4.001`"),
        ("t/1.in --tolerance 1e-3", "echo 4.001", "0: AC", ""),
        ("t/1.in --tolerance 1e-6", "echo 4.001", "1: WA", ""),
        ("t/1.in --compare lines", "printf 4", "0: AC", ""),
        (
            "t/1.in --compare lines",
            "echo '4 '",
            "1: WA",
            "--compare lines",
        ),
        ("t/1.in --compare exact", "printf 4", "1: WA", ""),
        ("t/1.in --compare exact", "echo 4", "0: AC", ""),
        ("yes.in", "echo YES", "1: WA", ""),
        ("yes.in --ignore-case", "echo YES", "0: AC", ""),
        (
            "t/1.in --show-stderr",
            "echo 4; echo a note >&2",
            "0: AC",
            "a note",
        ),
        ("t/1.in --checker 'sh check.sh'", ADD, "0: AC", ""),
        (
            "t --checker 'sh validate.sh' --style kattis",
            MULTIPLY,
            "1: AC WA AC",
            "",
        ),
        ("add.sh t/1.in", ADD, "2: AC", "add.sh: there is no .ans"),
    ] {
        expect(
            &folder,
            &format!("--case {arguments}"),
            contestant,
            expected,
            words,
        );
    }
}

#[test]
fn a_stress_test_saves_its_first_failure_and_the_command_for_it() {
    let folder = samples();
    let arguments = "--generator 'sh gen.sh small' --reference 'sh add.sh' --random 9 --seed 2";
    for jobs in ["1", "3"] {
        let arguments = format!("{arguments} --jobs {jobs} --save out");
        let failure = play(&folder, &arguments, MULTIPLY);
        assert_holds(
            &failure.stdout,
            &["WA  seed-3 ", "case:\n      2 3\n", "1 of 2 cases won"],
        );
        assert_eq!(
            [
                read(&folder, "out/seed-3.in"),
                read(&folder, "out/seed-3.ans")
            ],
            ["2 3\n", "5\n"]
        );
        assert_holds(
            &reproduce(&folder, &failure).stdout,
            &["expected `5`, found `6`"],
        );
    }
    expect(
        &folder,
        arguments,
        ADD,
        &format!("0:{}", " AC".repeat(9)),
        "",
    );
    let broken = "--generator 'sh gen.sh small' --reference false --random 1000 --seed 2";
    expect(
        &folder,
        broken,
        ADD,
        "2:",
        "with seed 2, the reference exited with code 1",
    );

    let folder = folder_with(&[("judge.sh", "cat $1; read n; test $n -lt 4")]);
    let arguments = "--generator echo --interactor 'sh judge.sh' --random 9 --seed 2";
    expect(
        &folder,
        arguments,
        "read n; echo $n",
        "1: AC AC WA",
        "seed-4.in",
    );
}

#[test]
fn jobs_play_side_by_side_and_report_in_order() {
    // The first case ends only after the last has begun.
    let meeting = tempdir().unwrap();
    let contestant = format!(
        "cd {}; read a b; touch seen-$b; until test -e seen-0; do sleep 0.01; done; echo 4",
        meeting.path().display()
    );
    let finished = play(
        &samples(),
        "--json --case t --jobs 3 --unconfined",
        &contestant,
    );
    assert_eq!(results(&finished), "1: AC WA WA");
    assert_eq!(field(&finished, "case"), ["t/1.in", "t/2.in", "t/3.in"]);
}

#[test]
fn a_reader_that_has_gone_costs_no_file_and_causes_no_panic() {
    let folder = samples();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for arguments in ["--case t/2.in --save out", "--case gone"] {
        let [stdout, stderr] = [(); 2].map(|()| Stdio::from(writer.try_clone().unwrap()));
        let status = script_command(&folder, arguments, MULTIPLY)
            .stdout(stdout)
            .stderr(stderr)
            .status();
        assert_eq!(status.unwrap().code(), Some(2));
    }
    assert_eq!(read(&folder, "out/2.interaction"), ">6\n");
}

#[test]
fn saved_failures_do_not_become_cases() {
    let folder = folder_with(&[("01", "1 2"), ("01.a", "3"), ("02", "5 0"), ("02.a", "5")]);
    for save in ["", "--save kept"] {
        expect(
            &folder,
            &format!("--case . {save}"),
            "echo 5",
            "1: WA AC",
            "",
        );
        expect(
            &folder,
            &format!("--case . {save}"),
            "echo 3",
            "1: AC WA",
            "",
        );
    }
}

#[test]
fn a_loop_that_prints_is_saved_only_in_part() {
    let folder = samples();
    let contestant = format!("yes {}", "x".repeat(1000));
    expect(
        &folder,
        "--case t/1.in --save out",
        &contestant,
        "1: PE",
        "only its start",
    );
    let saved = read(&folder, "out/1.interaction");
    assert!((1 << 19..2 << 20).contains(&saved.len()) && saved.ends_with('\n'));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let folder = folder_with(&[
        ("a\x1b[31m.in", ""),
        ("a\x1b[31m.out", "1"),
        ("b\x1b[2J.in", ""),
    ]);
    let failure = play(&folder, "--case .", "echo 2 # \x1b[0m");
    assert_holds(&failure.stdout, &["a\\u{1b}[31m.in"]);
    assert_holds(&failure.stderr, &["b\\u{1b}[2J.in"]);
    assert!(!failure.stdout.contains('\x1b') && !failure.stderr.contains('\x1b'));
    assert_holds(
        &reproduce(&folder, &failure).stdout,
        &["expected `1`, found `2`"],
    );
}

#[test]
fn verdicts_are_coloured_where_colour_is_wanted() {
    let folder = samples();
    let is_coloured = |variables: &[&str]| {
        let mut command = script_command(&folder, "--case t/1.in", ADD);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        let finished = run(command.envs(variables.iter().map(|name| (name, "1"))));
        finished.stdout.contains("\x1b[32mAC")
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(&[]));
}

#[test]
fn a_save_that_fails_leaves_nothing_and_keeps_the_verdict() {
    let folder = samples();
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
        .arg(executable("xtask"));
    let finished = run(command
        .args("judge guess-the-modulo --case small --save out -- true".split(' '))
        .current_dir(&folder));
    assert_eq!(finished.code, Some(1), "{finished:?}");
    assert_holds(&finished.stderr, &["cannot save"]);
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 0);
}

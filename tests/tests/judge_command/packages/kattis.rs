//! Packages in Kattis's format.

use super::*;

pub(super) const LEGACY: &str = "name: Echo\n";
pub(super) const NEW: &str = "problem_format_version: 2025-09\n";

/// A package whose nth case has n as both its input and its answer.
pub(super) fn echo(yaml: &str, cases: &[&str]) -> Sandbox {
    let package = Sandbox::new(&[("problem.yaml", yaml), (".timelimit", "0.2\r\n")]);
    for (number, name) in (1..).zip(cases) {
        package.write(&format!("data/{name}.in"), &format!("{number}\n"));
        package.write(&format!("data/{name}.ans"), &format!("{number}\n"));
    }
    package
}

/// A script that gets AC, WA, TLE or RE on the nth case, by the nth letter of `plan`.
pub(super) fn following(plan: &str) -> String {
    let action = |letter| match letter {
        'A' => "echo $n",
        'W' => "echo no",
        'T' => "while :; do :; done",
        _ => "exit 1",
    };
    let arms = (1..)
        .zip(plan.chars())
        .map(|(number, it)| format!("{number}) {};;", action(it)));
    format!("read n; case $n in {} esac", arms.format(" "))
}

/// Adds submissions that are each named as the plan that they follow.
pub(super) fn submit(package: &Sandbox, names: &str) {
    for name in names.split_whitespace() {
        let plan = name.rsplit('/').next().unwrap();
        package.script(&format!("submissions/{name}"), &following(plan));
    }
}

#[test]
fn each_version_has_its_own_labels() {
    let cases = ["sample/1", "secret/a", "secret/a-2", "secret/deep/b"];
    let names = "accepted/AAAA accepted/AAWA wrong_answer/AWRA time_limit_exceeded/WTAA \
        run_time_error/AWAR wrong_answer/AAAA";
    let [legacy, new] = [LEGACY, NEW].map(|yaml| {
        let package = echo(yaml, &cases);
        submit(&package, names);
        package.write("submissions/accepted/A.scala", "");
        package.judge("--jobs 2")
    });
    let both = [
        "ok accepted/AAAA accepted AC 4 AC",
        "MISS accepted/AAWA accepted WA 2 AC, 1 WA, 1 not played\nWA on secret/a-2: line 1",
        "MISS wrong_answer/AAAA wrong_answer AC 4 AC\nno case gets WA",
        "skip accepted/A.scala accepted\n`A.scala` is ",
    ];
    assert_table(&legacy, 1, &both);
    assert_table(&new, 1, &both);
    assert_table(
        &legacy,
        1,
        &[
            "MISS wrong_answer/AWRA",
            "ok time_limit_exceeded/WTAA",
            "ok run_time_error/AWAR",
            "3 of 6 submissions get what their labels allow; 1 skipped",
        ],
    );
    assert_table(
        &new,
        1,
        &[
            "RE on secret/a-2",
            "MISS time_limit_exceeded/WTAA",
            "MISS run_time_error/AWAR",
            "1 of 6",
        ],
    );
}

#[test]
fn a_quick_run_plays_on_after_a_timeout_while_the_cases_are_quick() {
    let package = echo(NEW, &["secret/1", "secret/2", "secret/3"]);
    submit(&package, "accepted/AAA time_limit_exceeded/TAW");
    assert_table(&package.judge("--quick"), 1, &["1 TLE, 1 AC, 1 WA"]);
}

#[test]
fn submissions_yaml_adds_and_replaces_demands() {
    let package = echo(NEW, &["sample/1", "secret/2-easy", "secret/3-hard"]);
    let yaml = "\u{feff}wrong_answer:\r\n  permitted: [AC, WA, RTE]\r\n\
        'mixed/{AAW, AWW}':\n  secret/*-easy: {permitted: [AC]}\n  secret/*-hard: {required: [WA]}\n\
        mixed/AAA: {message: '3 is right'}\nmixed/AAR: {message: '3 is right'}";
    package.write("submissions/submissions.yaml", yaml);
    package.script("output_validator", r#"read n; [ "$n" = $(cat $2) ] || exit 43; echo $n is right > $3judgemessage.txt; exit 42"#);
    submit(
        &package,
        "wrong_answer/RWA mixed/AAW mixed/AWW mixed/AAA mixed/AAR",
    );
    let rows = [
        "ok wrong_answer/RWA",
        "ok mixed/AAW",
        "WA on secret/2-easy",
        "ok mixed/AAA",
        "no judgemessage.txt says \"3 is right\"",
        "3 of 5",
    ];
    assert_table(&package.judge(""), 1, &rows);
}

#[test]
fn annotations_label_as_in_domjudge() {
    let package = echo(LEGACY, &["secret/1", "secret/2"]);
    for (name, plan, expected) in [
        ("a", "AR", "correct, RUN-ERROR"),
        ("b", "WR", "RUN_TIME_ERROR"),
        ("c", "AA", "CHECK-MANUALLY"),
    ] {
        let body = format!("# @EXPECTED_RESULTS@: {expected}\r\n{}", following(plan));
        package.script(&format!("submissions/mixed/{name}"), &body);
    }
    package.write("submissions/compiler_error/d/build", "#!/bin/sh\nexit 1");
    package.write(
        "submissions/accepted/e/build",
        "#!/bin/sh\necho no such luck >&2; exit 1",
    );
    let rows = [
        "ok mixed/a",
        "MISS mixed/b",
        "WA on secret/1",
        "skip mixed/c",
        "ok compiler_error/d compiler_error CE",
        "MISS accepted/e accepted CE",
        "no such luck",
    ];
    assert_table(&package.judge(""), 1, &rows);
}

#[test]
fn the_default_validator_takes_its_flags_from_the_nearest_settings() {
    let package = echo(NEW, &["sample/1", "secret/2", "secret/3", "secret/4"]);
    package.write(
        "data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, 1E-1]",
    );
    package.write(
        "data/secret/3.yaml",
        "output_validator_args: [case_sensitive]",
    );
    package.write(
        "data/secret/4.yaml",
        "output_validator_args: [space_change_sensitive]",
    );
    for (name, answer) in [
        ("sample/1", "1 yes"),
        ("secret/2", "2.1 yes"),
        ("secret/3", "3 yes"),
        ("secret/4", "\u{feff}4 yes\r\n"),
    ] {
        package.write(&format!("data/{name}.ans"), answer);
    }
    assert_eq!(package.play("read n; echo $n YES").0, "1: AC AC WA AC");
    assert_eq!(package.play("read n; echo $n '' yes").0, "1: AC AC AC WA");
    assert_eq!(package.play("read n; echo $n.0 yes").0, "1: WA AC WA WA");
}

#[test]
fn a_built_interactor_may_ask_for_more_passes_and_leave_output_unread() {
    let package = echo(
        &format!("{NEW}type: [interactive, multi-pass]\nconstants: {{last: 2}}"),
        &["secret/1"],
    );
    package.write("output_validator/build", "#!/bin/sh\r\ncp judge run\r\n");
    let judge = r#"#!/bin/sh
        read n < $1; echo $n; read m; [ "$m" = $n ] || exit 43
        [ $n = {{last}} ] || echo $((n + 1)) > $3nextpass.in; exit 42"#;
    package.write("output_validator/judge", judge);
    assert_eq!(package.play("read n; echo $n; echo more").0, "0: AC");
    assert_eq!(package.play("read n; echo 1").0, "1: WA");
    assert_eq!(package.play("read n; echo $n; exit 3").0, "1: RE");
    assert_eq!(package.play("true").0, "1: WA");
    package.write("output_validator/judge", &judge.replace("{{last}}", "3"));
    assert_eq!(package.play("read n; echo $n").0, "2:");
}

#[test]
fn a_submission_gets_its_arguments_and_files_and_writes_nothing_into_the_package() {
    let package = echo(NEW, &["secret/1", "secret/2"]);
    package.write("data/secret/1.yaml", "args: [included]");
    package.write("data/secret/2.yaml", "args: [given]");
    package.write("include/default/included", "1");
    package.write("data/secret/2.files/given", "2");
    package.script("submissions/accepted/a", "cat $1; touch litter");
    submit(&package, "accepted/AW");
    let before = package.listing();
    let mut command = package.command("--package . --json");
    let finished = run(command.current_dir(package.0.path().join("p")));
    assert_eq!(results(&finished), "1: AC WA AC AC");
    assert_eq!(
        field(&finished, "submission")[1..3],
        ["submissions/accepted/AW", "submissions/accepted/a"]
    );
    assert_eq!(field(&finished, "case")[..2], ["secret/1", "secret/2"]);
    assert_holds(&finished.stderr, &["accepted/AW/secret-2.interaction"]);
    assert_eq!(package.listing(), before);
    assert_eq!(results(&package.judge("--json --fail-fast")), "1: AC WA");
}

#[test]
fn a_missing_time_limit_is_inferred() {
    let package = echo(
        &format!("{NEW}limits: {{time_resolution: 7, memory: 99}}"),
        &["secret/1"],
    );
    fs::remove_file(package.0.path().join("p/.timelimit")).unwrap();
    assert_table(&package.judge("-- cat"), 2, &["give one with --time-limit"]);
    submit(&package, "accepted/A");
    assert_table(
        &package.judge("-- cat"),
        0,
        &["time limit: 7 s (inferred", "99 MiB"],
    );
    assert_table(
        &package.judge("--time-limit 3 --memory-limit 50"),
        0,
        &["3 s; memory limit: 50 MiB"],
    );
    package.write("domjudge-problem.ini", "probid='A'\ntimelimit = '2.5'\n");
    assert_table(&package.judge(""), 0, &["time limit: 2.5 s;"]);
}

#[test]
fn a_validator_that_fails_gives_no_verdict() {
    let package = echo("validation: custom", &["secret/1", "secret/2"]);
    package.script(
        "output_validators/judge",
        "read n; [ $n = 1 ] && exit 0; [ $n = 2 ] && exit 42; exit 43",
    );
    submit(&package, "accepted/AA");
    let finished = package.judge("--json");
    assert_eq!(results(&finished), "2: AC");
    assert_table(
        &finished,
        2,
        &["FAIL accepted/AA", "case secret/1: could not judge"],
    );
}

#[test]
fn what_is_unsupported_or_broken_is_refused_by_name() {
    for (file, text, words) in [
        (
            "problem.yaml",
            "type: submit-answer",
            "type: \"submit-answer\" is not supported",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "\"2031-01\" is not supported",
        ),
        (
            "problem.yaml",
            "validation: custom interactive",
            "the package has none",
        ),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "needs a tolerance",
        ),
        (
            "problem.yaml",
            "validator_flags: loose",
            "has no flag \"loose\"",
        ),
        (
            "problem.yaml",
            "limits: {memory: lots}",
            "\"lots\" is not a number",
        ),
        ("problem.yaml", "limits: {time_limit: 0}", "a time of 0 s"),
        ("problem.yaml", "name: [", "problem.yaml: "),
        ("static_validator/a.py", "", "static validator"),
        (
            "data/testdata.yaml",
            "grading: custom",
            "graders/ holds no program",
        ),
        ("data/secret/2.in", "", "data/secret/2.in has no .ans file"),
        ("domjudge-problem.ini", "special_run='guess'", "special_run"),
        (
            "submissions/submissions.yaml",
            "accepted: {permited: [AC]}",
            "permited: no such key",
        ),
    ] {
        let package = echo(LEGACY, &["secret/1"]);
        submit(&package, "accepted/A");
        package.write(file, text);
        package.assert_refused(words);
    }
    echo(LEGACY, &[]).assert_refused("hold no cases");
    Sandbox::new(&[("task.yaml", ""), ("check/manager.cpp", "")])
        .assert_refused("communication tasks");
    Sandbox::new(&[("notes.txt", "")]).assert_refused("neither problem.yaml nor problem.xml");
    let finished = run(&mut echo(LEGACY, &[]).command("p"));
    assert_table(&finished, 2, &["--package p"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_submission_that_should_crash_gets_time_to_run_out_of_memory() {
    let package = echo("limits: {memory: 32}", &["secret/1"]);
    // It takes 4 MiB or more, spins for 0.4 s of CPU time, and then does `ending`.
    let slow = |ending| {
        format!(
            "x=12345678; for i in $(seq 20); do x=$x$x; [ ${{#x}} -lt 4000000 ] || break; done
            while read -r line < /proc/$$/stat; set -- $line; [ $((${{14}} + ${{15}})) -lt 40 ]; do :; done
            {ending}"
        )
    };
    package.script(
        "submissions/run_time_error/fills",
        &slow("while :; do x=$x$x; done"),
    );
    package.script("submissions/run_time_error/late", &slow("exit 1"));
    let rows = [
        "ok run_time_error/fills run_time_error MLE",
        "MISS run_time_error/late run_time_error TLE",
    ];
    assert_table(&package.judge(""), 1, &rows);
}

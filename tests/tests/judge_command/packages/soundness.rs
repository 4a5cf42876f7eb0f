//! A package passes only if everything in it was checked, and holds.

use super::kattis::{echo, following, submit, LEGACY, NEW};
use super::*;

const CHECK: &str = r#"read n; [ "$n" = $(cat $2) ] || exit 43"#;

/// A sound package, before a test spoils it.
fn sound(yaml: &str) -> Sandbox {
    let package = echo(yaml, &["secret/1", "secret/2"]);
    submit(&package, "accepted/AA");
    package
}

#[test]
fn a_file_that_is_not_used_as_it_was_meant_is_no_pass() {
    let ungenerated = "data: {secret: {data: {1: {in: '1'}, big: gen.py 9}}}";
    for (file, text, words) in [
        (
            "submissions/acepted/a/run",
            "#!/bin/sh\ncat",
            "it has no label",
        ),
        (
            "submissions/partially_accepted/a/run",
            "#!/bin/sh\ncat",
            "it has no label",
        ),
        ("submissions/a.py", "", "a.py is ignored"),
        (
            "submissions/submissions.yml",
            "",
            "submissions.yml is ignored",
        ),
        (
            "submissions/submissions.yaml",
            "acepted: {required: AC}",
            "matches no submission",
        ),
        (
            "submissions/submissions.yaml",
            "accepted: {secret/3: {permitted: AC}}",
            "matches no case",
        ),
        ("data/secret/3.IN", "3", "not played: data/secret/3.IN"),
        (
            "data/secret/input3.txt",
            "3",
            "not played: data/secret/input3.txt",
        ),
        (
            "data/secret/3.ans",
            "3",
            "data/secret/3.ans: it looks like an answer",
        ),
        (
            "data/sample/3.ans",
            "3",
            "data/sample/3.ans: it looks like an answer",
        ),
        ("data/secrets/3.in", "3", "not played: data/secrets/3.in"),
        ("data/3.in", "3", "not played: data/3.in"),
        (
            "data/secret/hard/testdata.yaml",
            "",
            "data/secret/hard holds no cases",
        ),
        ("data/secret/testdata.yml", "", "testdata.yml is not read"),
        (
            "data/secret/testdata.yaml",
            "on_rejct: break",
            "unknown key \"on_rejct\"",
        ),
        (
            "data/secret/testdata.yaml",
            "max_score: 5",
            "need `type: scoring`",
        ),
        (
            "data/testdata.yaml",
            "input_validator_flags: {name: v}",
            "no input validator named",
        ),
        (
            "generators/generators.yaml",
            ungenerated,
            "(secret/big); generators.yaml is not run, so call `bt generate` first",
        ),
        (
            "generators/generators.yaml",
            "data: {invalid_input: {data: {zero: {in: '0'}}}}",
            "tests of the validators are missing (invalid_input/zero)",
        ),
        (
            "output_validators/v/run",
            "",
            "not used without `validation: custom`",
        ),
        ("graders/g/run", "", "graders/ is not used"),
        ("input_validator/v/run", "", "is it input_validators?"),
        ("problem.yaml", "validaton: custom", "is it \"validation\"?"),
        (
            "problem.yaml",
            "limits: {memroy: 5}",
            "unknown key \"memroy\"",
        ),
    ] {
        let package = sound(LEGACY);
        package.write(file, text);
        assert_table(&package.judge(""), 2, &["ok accepted/AA", words]);
    }
}

#[test]
fn a_pattern_for_all_submissions_hides_no_misspelt_folder() {
    let package = sound(NEW);
    submit(&package, "acepted/AW");
    let rule = "{secret/1: {permitted: [AC]}}";
    package.write("submissions/submissions.yaml", &format!("'*': {rule}"));
    assert_table(&package.judge(""), 2, &["is it accepted?"]);
    package.write("submissions/submissions.yaml", &format!("acepted: {rule}"));
    assert_table(&package.judge(""), 0, &["2 of 2"]);
}

#[test]
fn what_does_no_harm_is_no_fault() {
    let package = sound("name: Echo\nverified: by hand");
    let generated = "data: {secret: {data: [{'': gen.py}, {'': {in: '2'}}]}}";
    for (file, text) in [
        ("generators/generators.yaml", generated),
        ("data/gen.sh", ""),
        ("data/secret/1.desc", ""),
        ("data/secret/README.md", ""),
        ("data/sample/1.interaction", ""),
        ("data/sample/1.ans", ""),
        ("data/secret/2.in.download", ""),
        ("data/secret/2.ans.download", ""),
        ("data/secret/2.files/given.in", ""),
        ("submissions/accepted/a.scala", ""),
        ("answer_validators/a.py", ""),
    ] {
        package.write(file, text);
    }
    for broken in ["p/problem.pdf", "p/data/secret/.#1.in"] {
        std::os::unix::fs::symlink("nowhere", package.0.path().join(broken)).unwrap();
    }
    let rows = [
        "unknown key \"verified\"",
        "1 skipped",
        "answer_validators/ is not run",
        "since there is no input validator",
    ];
    assert_table(&package.judge(""), 0, &rows);
    package.write("input_validators/range.ctd", "INT(1, 9) NEWLINE");
    assert_table(
        &package.judge(""),
        0,
        &["not checked: the input validator input_validators/range.ctd"],
    );
}

#[test]
fn missing_cases_are_no_pass_for_a_command_either() {
    let package = echo(NEW, &["sample/1"]);
    assert_table(
        &package.judge("-- cat"),
        2,
        &["AC sample/1", "data/secret holds no cases"],
    );
    assert_table(
        &package.judge("--case sample/1 -- cat"),
        0,
        &["AC sample/1"],
    );
    let package = sound(NEW);
    package.write(
        "generators/generators.yaml",
        "data: {secret: {data: {odd: gen.py 7}}}",
    );
    assert_table(&package.judge("-- cat"), 2, &["bt generate"]);
    package.write("data/secret/odd.in", "7\n");
    package.assert_refused("odd.in has no .ans file; generators.yaml is not run");
}

#[test]
fn some_accepted_submission_has_to_be_judged() {
    let package = echo(NEW, &["secret/1"]);
    submit(&package, "wrong_answer/W");
    assert_table(&package.judge(""), 1, &["has no accepted submission"]);
    package.write("submissions/accepted/a.scala", "");
    assert_table(
        &package.judge(""),
        2,
        &["every accepted submission was skipped"],
    );
}

#[test]
fn inputs_are_validated_with_their_arguments() {
    let package = sound(NEW);
    package.script(
        "input_validators/most",
        "read n; [ $n -le $1 ] && exit 42; echo $n is too much; exit 43",
    );
    package.script("input_validators/other", "[ $# = 0 ] && exit 42");
    package.write(
        "data/secret/test_group.yaml",
        "input_validator_args: {most: [2]}",
    );
    package.write("data/invalid_input/3.in", "3\n");
    package.write(
        "data/invalid_input/3.yaml",
        "input_validator_args: {most: [2]}",
    );
    assert_table(&package.judge(""), 0, &["1 of 1"]);

    package.write("data/secret/2.yaml", "input_validator_args: {most: [1]}");
    package.write("data/invalid_input/3.in", "1\n");
    let rows = [
        "input_validators/most does not accept the input secret/2: exit code 43, not 42\n2 is too much",
        "no input validator refuses invalid_input/3",
    ];
    assert_table(&package.judge(""), 1, &rows);
    assert_table(
        &package.judge("--quick"),
        0,
        &["left out by --quick: the input validators"],
    );
    package.write("input_validators/most/build", "#!/bin/sh\nexit 1");
    assert_table(
        &package.judge(""),
        1,
        &["input_validators/most: does not compile"],
    );
}

#[test]
fn the_output_validator_is_tried_on_garbage_and_on_its_tests() {
    let package = sound(NEW);
    package.script("output_validator", "exit 42");
    for arguments in ["", "-- cat"] {
        let rows = ["accepts garbage on secret/1"];
        assert_table(&package.judge(arguments), 2, &rows);
    }
    package.script(
        "output_validator",
        "while read n; do [ $n = $(cat $2) ] || exit 43; done; exit 42",
    );
    assert_table(&package.judge("--quick"), 2, &["accepts an empty output"]);
    package.script("output_validator", &format!("{CHECK}; exit 42"));
    for name in ["sample/s", "valid_output/v", "invalid_output/i"] {
        for (ending, text) in [
            ("in", "1"),
            ("ans", "1"),
            ("out", if name.ends_with('i') { "1" } else { "7" }),
        ] {
            package.write(&format!("data/{name}.{ending}"), &format!("{text}\n"));
        }
    }
    let rows = [
        "sample/s is refused",
        "valid_output/v is refused",
        "invalid_output/i is accepted",
    ];
    assert_table(&package.judge(""), 1, &rows);
}

#[test]
fn garbage_is_tried_with_each_list_of_arguments() {
    let package = echo(NEW, &["secret/1", "secret/2", "secret/3"]);
    submit(&package, "accepted/AAA");
    let validator = format!("[ $# = 4 ] && exit 42; {CHECK}; exit 42");
    package.script("output_validator", &validator);
    package.write("data/secret/2.yaml", "output_validator_args: [lax]");
    assert_table(&package.judge(""), 2, &["accepts garbage on secret/2"]);
}

#[test]
fn scores_have_to_be_where_they_are_due_and_within_their_range() {
    let scored = "type: scoring\nvalidation: custom score";
    for (yaml, validator, code, words) in [
        (scored, "CHECK; echo 50 > $3score.txt", 0, "AC 100"),
        (
            scored,
            "CHECK; echo 51 > $3score.txt",
            2,
            "is 102, outside its range of 0 to 100",
        ),
        (scored, "CHECK", 2, "wrote no score.txt"),
        (
            scored,
            "echo 50 > $3score.txt; CHECK",
            1,
            "rejects it, but writes a score file",
        ),
        (
            "type: scoring\nvalidation: custom",
            "CHECK; echo 50 > $3score.txt",
            1,
            "lacks `score`",
        ),
        (NEW, "CHECK; echo 50 > $3score.txt", 1, "lacks `scoring`"),
    ] {
        let package = sound(yaml);
        package.write("data/testdata.yaml", "range: 0 100");
        package.script(
            "output_validators/v",
            &(validator.replace("CHECK", CHECK) + "; exit 42"),
        );
        assert_table(&package.judge(""), code, &[words]);
        if words.contains("range") {
            assert_table(&package.judge("-- cat"), 2, &[words]);
        } else if words.contains("rejects") {
            assert_table(
                &package.judge("-- echo 0"),
                2,
                &["rejected the output, but wrote a score file"],
            );
        }
    }
}

#[test]
fn a_submission_has_to_keep_to_the_limit_on_code_and_to_the_languages() {
    let package = sound(&format!("{NEW}limits: {{code: 1}}\nlanguages: [cpp, java]"));
    package.script(
        "submissions/accepted/long",
        &format!("cat # {}", "x".repeat(1024)),
    );
    package.write("submissions/accepted/a.c", "");
    let rows = [
        "over the limit on code, 1 KiB",
        "C is not among the problem's languages",
        "1 of 3",
    ];
    assert_table(&package.judge(""), 1, &rows);
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_limit_has_to_keep_both_margins() {
    // The CPU time that a script has used, in hundredths of a second, is in /proc.
    let spinning = |ticks: u32| {
        format!("while read -r line < /proc/$$/stat; set -- $line; [ $((${{14}} + ${{15}})) -lt {ticks} ]; do :; done; cat")
    };
    let limits = "{time_limit: 0.2, time_multipliers: {ac_to_time_limit: 4, time_limit_to_tle: 9}}";
    let package = echo(&format!("{NEW}limits: {limits}"), &["secret/1"]);
    package.script("submissions/accepted/barely", &spinning(6));
    package.script("submissions/time_limit_exceeded/barely", &spinning(22));
    let rows = [
        "ok time_limit_exceeded/barely time_limit_exceeded TLE",
        "but the time limit of 200ms has to be 4 times that",
        "but has to take 1.80s to time out by a safe margin",
    ];
    assert_table(&package.judge(""), 1, &rows);
    assert_table(&package.judge("--time-limit 0.2"), 0, &rows);
}

#[test]
fn a_label_is_met_only_when_no_unplayed_case_could_break_it() {
    let package = echo(NEW, &["secret/1", "secret/2", "secret/3"]);
    submit(&package, "accepted/AAA time_limit_exceeded/TTW");
    assert_table(&package.judge("--time-limit 0.05"), 1, &["WA on secret/3"]);
    let rows = [
        "ok? time_limit_exceeded/TTW",
        "1 TLE, 2 not played",
        "left out by --quick: 2 games that could break a label",
        "upper margin",
    ];
    assert_table(&package.judge("--time-limit 0.05 --quick"), 0, &rows);

    let package = sound(LEGACY);
    submit(&package, "wrong_answer/WR run_time_error/RW");
    assert_table(
        &package.judge(""),
        1,
        &["RE on secret/2", "1 RE, 1 not played"],
    );
    assert_table(&package.judge("--all-cases"), 1, &["1 RE, 1 WA"]);
    assert_table(
        &package.judge("--quick"),
        0,
        &["ok? wrong_answer/WR", "ok run_time_error/RW"],
    );
}

#[test]
fn a_message_counts_only_in_judgemessage_txt() {
    let package = sound(NEW);
    package.script("submissions/wrong_answer/a", &following("WW"));
    package.write(
        "submissions/submissions.yaml",
        "wrong_answer: {message: too small}",
    );
    for (place, code) in [
        ("&2", 1),
        ("$3teammessage.txt", 1),
        ("$3judgemessage.txt", 0),
    ] {
        package.script(
            "output_validator",
            &format!("echo too small >{place}; {CHECK}; exit 42"),
        );
        assert_table(&package.judge(""), code, &["wrong_answer/a"]);
    }
}

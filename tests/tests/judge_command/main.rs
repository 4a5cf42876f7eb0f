//! The `judge` command as a user meets it, in a folder that is no cargo project.

mod cargo_projects;
mod case_folders;
#[cfg(unix)]
mod confinement;
#[cfg(unix)]
mod contest;
#[cfg(unix)]
mod conventions;
#[cfg(unix)]
mod evidence;
#[cfg(unix)]
mod ordinary;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod scripts;
mod stored;
#[cfg(unix)]
mod toolchains;

use std::fs;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use tempfile::{tempdir, TempDir};
use tests::{executable, run, xtask, Finished};

const CONTESTANT: &str = env!("CARGO_BIN_EXE_test-contestant");
const INTERACTOR: &str = env!("CARGO_BIN_EXE_test-interactor");

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// `xtask judge` with the space-separated `arguments`.
fn judge(folder: &TempDir, arguments: &str) -> Command {
    let mut command = xtask();
    command
        .current_dir(folder)
        .arg("judge")
        .args(arguments.split_whitespace());
    command
}

fn judge_contestant(folder: &TempDir, arguments: &str, behaviour: &str) -> Finished {
    run(judge(folder, arguments).args(["--", CONTESTANT, behaviour]))
}

fn objects(finished: &Finished) -> Vec<Value> {
    finished
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn field(finished: &Finished, name: &str) -> Vec<String> {
    let text = |object: &Value| object[name].as_str().unwrap().replace('\\', "/");
    objects(finished).iter().map(text).collect()
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_right_program_wins_the_stock_cases_and_leaves_no_files() {
    let folder = folder_with(&[]);
    let finished = run(judge(&folder, "digit-products --").arg(executable("digit-products")));
    assert_eq!(finished.code, Some(0), "{finished:?}");
    let count = judges::find("digit-products").unwrap().stock_cases().len();
    let won = format!("{count} of {count} cases won; questions: most ");
    assert_holds(
        &finished.stdout,
        &["AC  largest ", &won, "mean", "slowest", "peak memory"],
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn json_has_one_object_a_case_and_nothing_else() {
    let folder = folder_with(&[
        ("cases/a \"1\".in", "\u{feff}2\t7\r\n\r\n5"),
        ("cases/a \"1\".ans", "not a case"),
        ("cases/more/b.in", "2 9\n5\n"),
        ("cases/.hidden.in", "not a case"),
    ]);
    let finished = judge_contestant(
        &folder,
        "guess-the-modulo --json --case cases --case small",
        "win",
    );
    assert_eq!(finished.code, Some(1));
    assert_eq!(
        field(&finished, "case"),
        ["cases/a \"1\".in", "cases/more/b.in", "small"]
    );
    assert_eq!(field(&finished, "verdict"), ["AC", "WA", "AC"]);
    let lost = &objects(&finished)[1];
    let names = lost.as_object().unwrap().keys().sorted().join(" ");
    assert_eq!(
        names,
        "case cpu_ms peak_kib questions reason score verdict wall_ms"
    );
    assert_eq!(lost["reason"], "answered 7, but M is 9");
    assert_eq!(lost["questions"], 1);
    assert!(lost["cpu_ms"].is_u64() && lost["wall_ms"].is_u64() && lost["peak_kib"].is_u64());
    assert_holds(&finished.stderr, &["2 of 3 cases won"]);
}

#[test]
fn a_failure_is_explained_and_saved() {
    let folder = folder_with(&[("one/x.txt", "2 7 1"), ("two/x.txt", "2 9 1")]);
    let finished = judge_contestant(&folder, "guess-the-modulo --case one two", "wrong-answer");
    assert_eq!(finished.code, Some(1));
    assert_holds(
        &finished.stdout,
        &["answered 8, but M is 7", ">! 8", "I think it is", "M is 9"],
    );
    let saved = folder.path().join("target/failures/guess-the-modulo");
    let read = |name| fs::read_to_string(saved.join(name)).unwrap();
    assert_eq!([read("x.in"), read("x-2.in")], ["2 7\n1\n", "2 9\n1\n"]);
    assert_eq!(read("x.interaction"), "<2\n<1\n>? 1\n<2\n>! 8\n");

    let again = judge_contestant(
        &folder,
        "guess-the-modulo --case target/failures",
        "wrong-answer",
    );
    assert_holds(&again.stdout, &["0 of 2 cases won"]);
    assert_eq!(fs::read_dir(&saved).unwrap().count(), 4);
}

#[test]
#[cfg(unix)]
fn the_printed_command_reproduces_the_failure() {
    let folder = folder_with(&[("it's $here.in", "2 7 1")]);
    let mut command = judge(&folder, "guess-the-modulo --memory-limit 50 --case");
    let through_shell = ["sh", "-c", "echo \"$1\" >&2; exec \"$0\" touch-100-mib"];
    command.args(["it's $here.in", "--"]).args(through_shell);
    let first = run(command.args([CONTESTANT, "a; b"]));
    let second = scripts::reproduce(&folder, &first);
    assert_eq!(second.code, Some(1), "{second:?}");
    assert_holds(&second.stdout, &["MLE", "the limit is 50 MiB", "  a; b\n"]);
}

#[test]
fn the_time_limit_can_be_overridden() {
    let arguments = "guess-the-modulo --case small --time-limit 0.05 --json";
    let finished = judge_contestant(&folder_with(&[]), arguments, "spin");
    assert_eq!(
        field(&finished, "reason"),
        ["used more than 50ms of CPU time"]
    );
}

#[test]
fn a_seed_names_its_cases() {
    let folder = folder_with(&[]);
    let mut command = judge(&folder, "digit-products --random 20 --seed 5 --json --");
    let finished = run(command.arg(executable("digit-products")));
    assert_eq!(finished.code, Some(0), "{finished:?}");
    assert_eq!(
        field(&finished, "case"),
        (1..=20)
            .map(|index| format!("random-5-{index}"))
            .collect_vec()
    );
}

#[test]
fn a_failing_random_case_is_shrunk() {
    let folder = folder_with(&[]);
    let finished = judge_contestant(
        &folder,
        "guess-the-modulo --random 50 --seed 1 --save out",
        "win",
    );
    assert_eq!(finished.code, Some(1));
    assert_holds(
        &finished.stdout,
        &["answered 7, but M is 2\n", "random-1-1-shrunk.in"],
    );
    let read = |name| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    let original = judges::find("guess-the-modulo").unwrap().random_case(1, 1);
    assert_eq!(read("random-1-1.in"), original.to_string());
    assert_eq!(read("random-1-1-shrunk.in"), "2 2\n0\n");
}

#[test]
fn an_interactor_judges_in_either_style() {
    let folder = folder_with(&[
        ("cases/1.in", "7"),
        ("cases/1.ans", "7"),
        ("cases/2.in", "9"),
    ]);
    let with = |interactor: &str, style: &str| {
        let mut command = judge(&folder, "--case cases --json --style");
        run(command.args([style, "--interactor", interactor, "--", CONTESTANT, "win"]))
    };
    for style in ["testlib", "kattis"] {
        let finished = with(&format!("'{INTERACTOR}' fair"), style);
        assert_eq!(finished.code, Some(1), "{finished:?}");
        assert_eq!(field(&finished, "verdict"), ["AC", "WA"]);
        assert_eq!(field(&finished, "reason")[1], "7 is not it");

        let finished = with(&format!("'{INTERACTOR}' crash"), style);
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(2), ""));
        assert_holds(&finished.stderr, &["could not judge: the interactor"]);
    }
}

#[test]
fn what_cannot_be_judged_exits_2_and_says_why() {
    let folder = folder_with(&[
        ("bad.in", "3 7\n\n1 x"),
        ("good.in", "2 7 1"),
        ("none/a.md", ""),
        ("package/problem.yaml", ""),
    ]);
    for (arguments, words) in [
        ("guess -- x", "the problems are contrived-intelligence, "),
        ("guess-the-modulo -- ./missing", "cannot start `./missing`"),
        (
            "guess-the-modulo --case good.in bad.in -- x",
            "bad.in: line 3: number 2 of 2 must be",
        ),
        (
            "guess-the-modulo --case gone.in -- x",
            "gone.in: no such file",
        ),
        (
            "guess-the-modulo --case none -- x",
            "none: the folder holds no case files",
        ),
        ("guess-the-modulo --time-limit nan -- x", "expected seconds"),
        ("guess-the-modulo --random 0 -- x", "--random"),
        ("guess-the-modulo --seed 1 -- x", "--random"),
        ("guess-the-modulo --style kattis -- x", "--style"),
        ("guess-the-modulo", "COMMAND"),
        (
            "--interactor ./missing --case good.in -- x",
            "cannot start `./missing`",
        ),
        (
            "--interactor x --case gone.in -- x",
            "gone.in: cannot read the case",
        ),
        ("--interactor x -- x", "--case"),
        ("--case good.in", "COMMAND"),
        ("--case good.in --random 3 -- x", "--generator"),
        ("--case good.in --style kattis -- x", "--checker"),
        ("--case good.in --tolerance nan -- x", "expected a number"),
        ("--case good.in --tolerance 1e6 -- x", "below 1"),
        ("--case good.in --checker none -- x", "no --interactor"),
        (
            "--case good.in --ignore-case --checker x -- x",
            "--ignore-case",
        ),
        (
            "--case good.in --tolerance 0.1 --checker x -- x",
            "--tolerance",
        ),
        ("--case good.in --jobs 0 -- x", "--jobs"),
        ("--generator x --random 3 -- x", "--reference"),
        ("package -- x", "--package package"),
    ] {
        let finished = run(&mut judge(&folder, arguments));
        assert_eq!(
            (finished.code, finished.stdout.as_str()),
            (Some(2), ""),
            "{arguments}"
        );
        assert_holds(&finished.stderr, &[words]);
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use rustix::process::{prlimit, Pid, Resource, Rlimit};

    use super::*;

    #[test]
    fn the_runners_memory_is_bounded() {
        let folder = folder_with(&[("case", "3 7 3 5")]);
        let interactor = format!("'{INTERACTOR}' fair");
        let judges: [&[&str]; 2] = [&["guess-the-modulo"], &["--interactor", &interactor]];
        for (judge_arguments, behaviour) in judges
            .iter()
            .cartesian_product(["endless-stderr", "endless-lines"])
        {
            let mut command = judge(&folder, "--time-limit 0.3 --json");
            command
                .args(*judge_arguments)
                .args(["--case", "case", "--", CONTESTANT, behaviour]);
            let quiet = std::process::Stdio::null;
            let mut runner = command.stdout(quiet()).stderr(quiet()).spawn().unwrap();
            let limit = Rlimit {
                current: Some(24 << 20),
                maximum: None,
            };
            prlimit(Some(Pid::from_child(&runner)), Resource::Data, limit).unwrap();
            assert_eq!(runner.wait().unwrap().code(), Some(1), "{behaviour}");
        }
    }
}

//! Times `xtask judge` against its peers, with warm caches and the same number of jobs: a quick run
//! of a package against BAPCtools' `bt run`, a full check of one against problemtools'
//! `verifyproblem`, and 200 small ordinary cases against `oj test`.
//!
//! It needs `g++` and `python3`. A peer that is not on `PATH` is left out. A word after `--`
//! chooses the tasks that have it in their names.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tests::{run, xtask};

const JOBS: &str = "2";
const ROUNDS: usize = 5;
/// Starts oj without its look-up of new versions, which needs the network.
const OJ: &str = "from onlinejudge_command import main, update_checking
update_checking.run = lambda: True
main.main()";

const PROBLEM_YAML: &str = "problem_format_version: 2025-09
name: Guess
uuid: 00000000-0000-4000-8000-000000000000
type: interactive
limits: {time_limit: 1.0}
";
const VALIDATOR: &str = r#"#include <cstdio>
int main(int, char** argv) {
    int secret, guess;
    fscanf(fopen(argv[1], "r"), "%d", &secret);
    for (int left = 20; left > 0 && scanf("%d", &guess) == 1; left--) {
        printf("%d\n", (secret > guess) - (secret < guess));
        fflush(stdout);
        if (guess == secret) return scanf("%d", &guess) == EOF ? 42 : 43;
    }
    return 43;
}"#;
const INPUT_VALIDATOR: &str = r#"#include <cstdio>
int main() {
    int secret;
    bool is_line = scanf("%d", &secret) == 1 && getchar() == '\n' && getchar() == EOF;
    return is_line && 1 <= secret && secret <= 1000000 ? 42 : 43;
}"#;
/// `GUESS` and `LAST` stand for what differs between the submissions.
const SUBMISSION: &str = r#"#include <cstdio>
int main() {
    for (int low = 1, high = 1000000, sign = 1; sign != 0;) {
        int guess = GUESS;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%d", &sign) != 1) return 0;
        if (sign > 0) low = guess + 1; else high = guess - 1;
    }
    LAST;
}"#;
const PYTHON_SUBMISSION: &str = "low, high, sign = 1, 10**6, 1
while sign:
    guess = (low + high) // 2
    print(guess, flush=True)
    sign = int(input())
    low, high = (guess + 1, high) if sign > 0 else (low, guess - 1)
";
const SUM: &str = r#"#include <cstdio>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let command = |program: &OsStr, arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(root);
        command.env("XDG_CACHE_HOME", root.join("cache"));
        command
    };
    let judge = |arguments: &str| {
        let arguments = format!("judge --jobs {JOBS} {arguments}");
        command(xtask().get_program(), &arguments)
    };
    let peer = |name: &str, arguments: &str| {
        let arguments = format!("{arguments} -j {JOBS}");
        Some(command(on_path(name)?.as_ref(), &arguments))
    };

    write_package(&root.join("guess"));
    let ours = judge("--package guess --quick");
    let bt = peer("bt", "run --problem guess --no-generate --no-bar");
    compare("a package, quickly", ours, "bt run", bt);

    // The peer would run Python under PyPy alone, and waits for a timeout as long as we do.
    let checked = root.join("checked");
    write_package(&checked);
    fs::remove_dir_all(checked.join("submissions/time_limit_exceeded")).unwrap();
    fs::remove_file(checked.join("submissions/accepted/halving.py")).unwrap();
    // It reads only the legacy format in full.
    write(
        &checked,
        "problem.yaml",
        "name: Guess\nvalidation: custom interactive\n",
    );
    for (folder, legacy) in [
        ("statement", "problem_statement"),
        ("output_validator", "output_validators"),
    ] {
        fs::rename(checked.join(folder), checked.join(legacy)).unwrap();
    }
    let ours = judge("--package checked");
    let verifyproblem = peer("verifyproblem", "checked --parts data submissions");
    compare("a package, in full", ours, "verifyproblem", verifyproblem);

    write_ordinary_cases(root);
    let ours = judge("--case cases -- ./sum");
    let oj = on_path("oj").map(|oj| {
        fs::write(root.join("start_oj.py"), OJ).unwrap();
        let arguments = format!("start_oj.py test -c ./sum -d cases -j {JOBS}");
        command(oj.with_file_name("python3").as_ref(), &arguments)
    });
    compare("200 ordinary cases", ours, "oj test", oj);
}

fn compare(task: &str, ours: Command, peer: &str, theirs: Option<Command>) {
    let mut filters = std::env::args().skip(1).filter(|it| it != "--bench");
    if filters.next().is_some_and(|word| !task.contains(&word)) {
        return;
    }
    let mut commands = Vec::from_iter([ours].into_iter().chain(theirs));
    let mut times = vec![Vec::new(); commands.len()];
    // They take turns, so that a change in the machine's load falls on both. The first round
    // only warms the caches.
    for round in 0..=ROUNDS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let started = Instant::now();
            let finished = run(command);
            if round > 0 {
                times.push(started.elapsed());
            }
            let said = finished.stdout + &finished.stderr;
            // bt exits with 1 over a mere warning, such as that PyPy is missing.
            let is_bt_done =
                command.get_args().any(|it| it == "--no-bar") && said.contains("spin.cpp: TLE");
            assert!(
                finished.code == Some(0) || is_bt_done,
                "{command:?}: {said}"
            );
        }
    }
    let median = |mut times: Vec<Duration>| *times.select_nth_unstable(ROUNDS / 2).1;
    match Vec::from_iter(times.into_iter().map(median))[..] {
        [ours, theirs] => {
            let ratio = ours.div_duration_f64(theirs);
            println!("{task}: {ours:.2?}, {ratio:.2} times the {theirs:.2?} of `{peer}`");
        }
        ref ours => println!("{task}: {:.2?}; `{peer}` is not installed", ours[0]),
    }
}

/// An interactive problem with 20 cases, and a submission or two of each usual kind.
fn write_package(root: &Path) {
    write(root, "problem.yaml", PROBLEM_YAML);
    write(root, "statement/problem.en.tex", "\\problemname{Guess}\n");
    write(root, "output_validator/validator.cpp", VALIDATOR);
    write(root, "input_validators/range.cpp", INPUT_VALIDATOR);
    for number in 1..=20 {
        let name = format!(
            "data/{}/{number:02}",
            if number == 1 { "sample" } else { "secret" }
        );
        write(
            root,
            &format!("{name}.in"),
            &format!("{}\n", number * 49_999),
        );
        write(root, &format!("{name}.ans"), "");
    }
    write(root, "submissions/accepted/halving.py", PYTHON_SUBMISSION);
    for (name, guess, last) in [
        ("accepted/halving", "(low + high) / 2", ""),
        ("accepted/upper", "(low + high + 1) / 2", ""),
        ("wrong_answer/linear", "low", ""),
        ("run_time_error/exit", "(low + high) / 2", "return 3"),
        (
            "time_limit_exceeded/spin",
            "(low + high) / 2",
            "for (volatile int on = 1; on;)",
        ),
    ] {
        let source = SUBMISSION.replace("GUESS", guess).replace("LAST", last);
        write(root, &format!("submissions/{name}.cpp"), &source);
    }
}

fn write_ordinary_cases(root: &Path) {
    for number in 0..200 {
        write(
            root,
            &format!("cases/{number:03}.in"),
            &format!("{number} 7\n"),
        );
        write(
            root,
            &format!("cases/{number:03}.out"),
            &format!("{}\n", number + 7),
        );
    }
    write(root, "sum.cpp", SUM);
    let built = run(Command::new("g++")
        .args(["-O2", "-o", "sum", "sum.cpp"])
        .current_dir(root));
    assert_eq!(built.code, Some(0), "{built:?}");
}

fn write(root: &Path, name: &str, text: &str) {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

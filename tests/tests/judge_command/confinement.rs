//! Commands go on working in a folder of their own and, on Linux, reach nothing that is not theirs.
//! The guards themselves are tested in the crate `process`.

use std::os::unix::fs::PermissionsExt;

use tests::has_tool;

use super::scripts::*;
use super::*;

const SQUARE: &str = "read n; echo $((n * n))";

/// A case, in a folder whose name a shell would split, with these further files.
fn solution_beside_case(files: &[(&str, &str)]) -> (TempDir, std::path::PathBuf) {
    let case = [("my code/1.in", "7\n"), ("my code/1.ans", "49\n")];
    let folder = folder_with(&[&case, files].concat());
    for (name, _) in files.iter().filter(|(_, text)| text.starts_with("#!")) {
        let executable = PermissionsExt::from_mode(0o755);
        fs::set_permissions(folder.path().join(name), executable).unwrap();
    }
    let inner = folder.path().join("my code");
    (folder, inner)
}

#[track_caller]
fn expect_accepted(files: &[(&str, &str)], commands: &[&str]) {
    let (folder, inner) = solution_beside_case(files);
    for command in commands {
        let mut judge = judge(&folder, "--json --time-limit 20 --case 1.in --");
        let finished = run(judge
            .current_dir(&inner)
            .args(shlex::split(command).unwrap()));
        assert_eq!(results(&finished), "0: AC", "{command}: {finished:?}");
    }
    for (name, text) in files {
        assert_eq!(read(&folder, name), *text);
    }
}

#[test]
fn relative_paths_mean_what_they_mean_in_the_users_folder() {
    let script = format!("#!/bin/sh\n{SQUARE}");
    expect_accepted(
        &[
            ("my code/a.out", &script),
            ("my code/b.out", &script),
            ("my code/build/a", &script),
            ("my code/run", "#!/bin/sh\nexec ./a.out"),
            ("my code/table.txt", "49"),
            ("above/a", &script),
        ],
        &[
            "./a.out",
            "./run",
            "sh a.out",
            "sh -c ./a.out",
            "sh -c ./b.out",
            "sh -c 'cd build && ./a'",
            "../above/a",
            "sh -c '../above/a | cat'",
            "sh -c 'cat t*.txt'",
            "sh -c 'echo 49 > table.txt; cat /dev/stdin > $(mktemp); cat table.txt'",
        ],
    );
}

#[test]
fn a_command_finds_the_files_that_it_mentions_in_a_crowded_folder() {
    let (folder, inner) = solution_beside_case(&[("my code/old.sh", SQUARE)]);
    let old = fs::File::open(inner.join("old.sh")).unwrap();
    old.set_modified(std::time::UNIX_EPOCH).unwrap();
    for number in 0..100 {
        fs::write(inner.join(format!("newer{number}.txt")), "").unwrap();
    }
    let mut command = script_command(&folder, "--json --case 1.in", "sh old.sh");
    assert_eq!(results(&run(command.current_dir(&inner))), "0: AC");

    let unmentioned = "sh o''ld.sh";
    let mut command = script_command(&folder, "--case 1.in", unmentioned);
    assert_holds(
        &run(command.current_dir(&inner)).stdout,
        &["RE ", "--unconfined"],
    );
    let mut command = script_command(&folder, "--json --case 1.in --unconfined", unmentioned);
    assert_eq!(results(&run(command.current_dir(&inner))), "0: AC");
}

#[test]
fn python_finds_its_imports() {
    if !has_tool("python3") {
        return;
    }
    let main = "import os, sys
sys.path.append(os.path.join(os.path.dirname(__file__), '..'))
import helper, above
print(helper.square(above.read()))";
    expect_accepted(
        &[
            ("my code/a.py", main),
            ("my code/helper.py", "def square(n): return n * n"),
            ("my code/b.py", "import helper; print(helper.square(7))"),
            ("above.py", "def read(): return int(input())"),
        ],
        &["python3 a.py", "python3 -m b"],
    );
}

#[test]
#[ignore = "slow"]
fn java_finds_its_classes_and_a_shell_can_run_a_compiler() {
    if !has_tool("javac") || !has_tool("gcc") {
        return;
    }
    let main = "class Answer { int value = 49; }
        public class Main {
            public static void main(String[] a) { System.out.println(new Answer().value); }
        }";
    let (folder, inner) = solution_beside_case(&[
        ("my code/Main.java", main),
        (
            "my code/a.c",
            "#include <stdio.h>\nint main() { puts(\"49\"); }",
        ),
    ]);
    let compiled = run(Command::new("javac").arg("Main.java").current_dir(&inner));
    assert_eq!(compiled.code, Some(0));
    for command in ["java -cp . Main", "java Main", "sh -c 'gcc a.c && ./a.out'"] {
        let mut judge = judge(&folder, "--json --time-limit 20 --case 1.in --");
        let finished = run(judge
            .current_dir(&inner)
            .args(shlex::split(command).unwrap()));
        assert_eq!(results(&finished), "0: AC", "{command}: {finished:?}");
    }
}

#[test]
fn even_unconfined_each_pass_has_a_new_folder_and_a_copy_of_its_input() {
    let validator = "read reply; test \"$reply\" = new || exit 43
        test $(cat $1) = 8 || echo 8 > $3nextpass.in; exit 42";
    let folder = folder_with(&[("1.in", "7\n"), ("1.ans", "49\n"), ("v.sh", validator)]);
    let contestant = "test -e note -o -e $TMPDIR/note -o -e 1.ans || echo new
        touch note; echo spoilt > 1.ans; (echo spoilt > /dev/stdin) 2> /dev/null; true";
    let arguments = "--unconfined --case 1.in --style kattis --checker 'sh v.sh'";
    expect(&folder, arguments, contestant, "0: AC", "");
    assert_eq!(read(&folder, "1.in") + &read(&folder, "1.ans"), "7\n49\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::process::ExitStatusExt;
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use runner::Confinement;
    use rustix::process::{kill_process, Pid, Signal};

    use super::*;

    fn can_confine() -> bool {
        let checked = Confinement::Required.check();
        let is_required = std::env::var_os("REQUIRE_TOOLS").is_some();
        assert!(checked.is_ok() || !is_required, "{checked:?}");
        checked.is_ok()
    }

    #[test]
    fn cases_and_saved_failures_cannot_be_read_and_the_flag_is_named() {
        if !can_confine() {
            return;
        }
        let copies = [
            "t/1.ans",
            "t/1.out",
            "t/2.ans",
            "out/1.ans",
            "target/failures/interactor/1.ans",
        ];
        let files = copies.map(|name| (name, "49\n"));
        let folder = folder_with(&[files.as_slice(), &[("t/1.in", "7\n")]].concat());
        for name in copies {
            let cheat = format!("cat {}", folder.path().join(name).display());
            let arguments = "--case t/1.in --save out";
            let refused = play(&folder, arguments, &cheat);
            assert_holds(&refused.stdout, &["RE ", "help: ", "--unconfined"]);
            expect(
                &folder,
                &format!("{arguments} --unconfined"),
                &cheat,
                "0: AC",
                "",
            );
        }
        let beside_input = "cat $(readlink /proc/self/fd/0 | sed s/in$/ans/)";
        expect(&folder, "--case t/1.in", beside_input, "1: RE", "");
        let crash = play(&folder, "--case t/1.in", "exit 3");
        assert!(!crash.stdout.contains("--unconfined"), "{crash:?}");
    }

    #[test]
    fn a_failure_that_is_saved_during_the_run_cannot_be_read() {
        if !can_confine() {
            return;
        }
        let cases = ["t/1.in", "t/1.ans", "t/2.in", "t/2.ans"].map(|name| (name, "49\n"));
        for save in [".", "out"] {
            let folder = folder_with(&cases);
            let saved = folder.path().join(save).join("1.ans");
            let cheat = format!("cat {}", saved.display());
            expect(
                &folder,
                &format!("--case t --save {save}"),
                &cheat,
                "1: RE RE",
                "",
            );
            assert!(saved.exists());
        }
    }

    #[test]
    fn the_judges_programs_write_only_in_their_own_folders() {
        if !can_confine() {
            return;
        }
        let folder = folder_with(&[("1.in", "7\n"), ("1.ans", "49\n"), ("notes", "keep me")]);
        let notes = folder.path().join("notes");
        let tool = format!("set -e; echo spoilt > {}", notes.display());
        fs::write(folder.path().join("tool.sh"), tool).unwrap();
        for arguments in [
            "--case 1.in --checker 'sh tool.sh'",
            "--case 1.in --interactor 'sh tool.sh'",
            "--random 1 --generator 'sh tool.sh' --reference true",
            "--random 1 --generator echo --reference 'sh tool.sh'",
        ] {
            expect(&folder, arguments, SQUARE, "2:", "--unconfined");
            assert_eq!(read(&folder, "notes"), "keep me");
        }
    }

    fn is_alive(id: &str) -> bool {
        let status = fs::read_to_string(format!("/proc/{id}/status"));
        status.is_ok_and(|status| !status.contains("zombie") && !status.contains("dead"))
    }

    #[track_caller]
    fn await_that(mut is_so: impl FnMut() -> bool) {
        let started = Instant::now();
        while !is_so() {
            assert!(started.elapsed() < Duration::from_secs(50));
            sleep(Duration::from_millis(5));
        }
    }

    /// A shell may start these tests with SIGINT ignored, and the judge would respect that.
    fn is_ignored(signal: Signal) -> bool {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let mut lines = status.lines();
        let ignored = lines.find_map(|line| line.strip_prefix("SigIgn:\t"));
        u64::from_str_radix(ignored.unwrap(), 16).unwrap() >> (signal.as_raw() - 1) & 1 == 1
    }

    #[test]
    fn no_process_or_folder_outlives_a_judge_that_is_killed() {
        // One child stays, and one is an orphan in a session of its own.
        let contestant = "sleep 60 & ids=\"$$ $! $(setsid sleep 60 > /dev/null & echo $!)\"
            echo $ids > part; mv part ids; wait";
        let signals = [Signal::INT, Signal::TERM, Signal::KILL].into_iter();
        let signals = signals.filter(|&signal| !is_ignored(signal));
        for (signal, flag) in signals.cartesian_product(["", "--unconfined"]) {
            let (folder, temporary) = (folder_with(&[]), tempdir().unwrap());
            let arguments = format!("guess-the-modulo --time-limit 100 {flag}");
            let mut command = script_command(&folder, &arguments, contestant);
            let mut judge = command.env("TMPDIR", temporary.path()).spawn().unwrap();
            let games = || fs::read_dir(&temporary).unwrap().flatten();
            let ids = || games().find_map(|it| fs::read_to_string(it.path().join("ids")).ok());
            await_that(|| ids().is_some());
            let ids = ids().unwrap();
            let living = || ids.split_whitespace().filter(|id| is_alive(id)).count();
            assert_eq!(living(), 3);

            kill_process(Pid::from_child(&judge), signal).unwrap();
            assert_eq!(judge.wait().unwrap().signal(), Some(signal.as_raw()));
            if signal == Signal::KILL {
                await_that(|| living() + games().count() == 0);
            }
            assert_eq!((living(), games().count()), (0, 0), "{signal:?} {flag}");
        }
    }
}

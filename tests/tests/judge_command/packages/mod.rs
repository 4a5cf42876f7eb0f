//! `judge --package` on small model-written packages. Their programs are `run` scripts, which need
//! no compiler.

mod building;
mod kattis;
mod opening;
mod polygon;
mod scoring;
mod soundness;
mod sources;

use tests::has_tool;

use super::scripts::results;
use super::*;

/// A folder whose `p` is the package, and whose `cache` holds the compiled programs.
struct Sandbox(TempDir);

impl Sandbox {
    fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(folder_with(&[]));
        files
            .iter()
            .for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join("p").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn script(&self, folder: &str, body: &str) {
        self.write(&format!("{folder}/run"), &format!("#!/bin/sh\n{body}\n"));
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = judge(&self.0, arguments);
        command.env("XDG_CACHE_HOME", self.0.path().join("cache"));
        command
    }

    fn judge(&self, arguments: &str) -> Finished {
        run(&mut self.command(&format!("--package p {arguments}")))
    }

    /// The [`results`] of a shell script as the COMMAND, and all that was said.
    fn play(&self, script: &str) -> (String, String) {
        let finished = run(self.command("--package p --json -- sh -c").arg(script));
        (results(&finished), finished.stderr)
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let finished = self.judge("-- true");
        assert_eq!(
            (finished.code, finished.stdout.as_str()),
            (Some(2), ""),
            "{finished:?}"
        );
        assert_holds(&finished.stderr, &[words]);
    }

    /// Every path in the package.
    fn listing(&self) -> String {
        run(Command::new("find").arg("p").current_dir(&self.0)).stdout
    }
}

/// Checks the exit code, and that each of `rows` is in the output, however it is spaced.
#[track_caller]
fn assert_table(finished: &Finished, code: i32, rows: &[&str]) {
    let without_time = |line: &str| {
        let words = line.split_whitespace().collect_vec();
        let is_time = |index: usize| words[index] == "ms" || words.get(index + 1) == Some(&"ms");
        (0..words.len())
            .filter(|&it| !is_time(it))
            .map(|it| words[it])
            .join(" ")
    };
    let output = finished.stdout.clone() + &finished.stderr;
    assert_holds(
        &output
            .lines()
            .map(without_time)
            .join("\n")
            .replace("submissions/", ""),
        rows,
    );
    assert_eq!(finished.code, Some(code), "{output}");
}

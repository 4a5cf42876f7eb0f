//! `listen` and `test`: from a problem's page to a tested upload.

mod cargo_compete;
mod listen;
mod testing;
mod watch;

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::scripts::{read, results};
use super::*;

const MANIFEST: &str = "[package]\nname = 'round'\nedition = '2021'\n[workspace]\n";
const SUM: &str = r#"fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    eprintln!("read {line}");
    let sum: u8 = line.split(' ').map(|it| it.parse::<u8>().unwrap()).fold(0, |a, b| a + b);
    println!("{sum}");
}
"#;

/// `xtask` in `folder`, with `arguments` as a shell would split them.
fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = xtask();
    command
        .current_dir(folder)
        .args(shlex::split(arguments).unwrap())
        .env_remove("CARGO_TARGET_DIR")
        .env("XDG_CACHE_HOME", folder.path().join(".cache"));
    command
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A command that goes on running, and is ended when this is dropped.
struct Running {
    child: Child,
    /// Of standard output and standard error together.
    lines: Receiver<String>,
}

impl Running {
    fn start(mut command: Command) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        command
            .stdin(Stdio::null())
            .stdout(input.try_clone().unwrap())
            .stderr(input);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .try_for_each(|it| sender.send(it.unwrap()))
        });
        Self {
            child: command.spawn().unwrap(),
            lines,
        }
    }

    /// All that it says up to the next line that holds `words`.
    #[track_caller]
    fn until(&self, words: &str) -> String {
        let mut said = String::new();
        while !said.contains(words) {
            match self.lines.recv_timeout(Duration::from_secs(600)) {
                Ok(line) => said += &(line + "\n"),
                Err(error) => panic!("no {words:?} ({error}) in:\n{said}"),
            }
        }
        said
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn completions_name_the_commands_and_their_flags() {
    let finished = run(xtask().args(["completions", "bash"]));
    assert_holds(&finished.stdout, &["listen", "--watch", "atcoder"]);
}

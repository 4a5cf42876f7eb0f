//! Times a contestant's round after an edit: `xtask test a`, against `cargo build --release` and
//! `oj test` together. It needs a `python3` on `PATH` that has online-judge-tools.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{ensure, Result};

const ROUNDS: usize = 7;
/// Starts oj without its look-up of new versions, which needs the network.
const OJ: &str = "from onlinejudge_command import main, update_checking
update_checking.run = lambda: True
main.main()";

const MANIFEST: &str = r#"[package]
name = "contest"
edition = "2024"

[dependencies]
library = { path = "library" }
proconio = { version = "=0.5.0", features = ["derive"] }
"#;
const LIBRARY: &str = "pub struct Fenwick(Vec<u64>);

impl Fenwick {
    pub fn new(len: usize) -> Self {
        Self(vec![0; len + 1])
    }

    pub fn count(&mut self, mut at: usize) {
        while at < self.0.len() {
            self.0[at] += 1;
            at += at & at.wrapping_neg();
        }
    }

    pub fn up_to(&self, at: usize) -> u64 {
        if at == 0 { 0 } else { self.0[at] + self.up_to(at & (at - 1)) }
    }
}";
/// Counts inversions. `EDIT` stands for a number that changes the code and not the answer.
const SOLUTION: &str = r#"use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { n: usize, values: [usize; n] }
    let (mut seen, mut inversions) = (library::Fenwick::new(n + EDIT), 0);
    for &value in values.iter().rev() {
        inversions += seen.up_to(value - 1);
        seen.count(value);
    }
    println!("{inversions}");
}"#;
const SAMPLES: [(&str, &str); 3] = [
    ("1\n1\n", "0\n"),
    ("3\n3 2 1\n", "3\n"),
    ("4\n2 1 4 3\n", "2\n"),
];

fn main() -> Result<()> {
    for site in ["atcoder", "codeforces"] {
        let folder = tempfile::tempdir()?;
        write_package(folder.path(), site)?;
        measure(folder.path(), site)?;
    }
    Ok(())
}

fn measure(root: &Path, site: &str) -> Result<()> {
    let time = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(root);
        let started = Instant::now();
        let output = command.env_remove("CARGO_TARGET_DIR").output()?;
        ensure!(output.status.success(), "{command:?}: {output:?}");
        Ok(started.elapsed())
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    // They take turns, so that a change in the machine's load falls on both.
    for round in 0..=ROUNDS {
        let solution = SOLUTION.replace("EDIT", &round.to_string());
        write(root, "src/bin/a.rs", &solution)?;
        ours.push(time(env!("CARGO_BIN_EXE_xtask"), &["test", "a"])?);
        let oj = ["-c", OJ, "test", "-c", "target/release/a"];
        theirs.push(time(env!("CARGO"), &["build", "--release"])? + time("python3", &oj)?);
    }
    // The first round only builds the dependencies.
    let median = |times: &mut [Duration]| *times[1..].select_nth_unstable(ROUNDS / 2).1;
    let (ours, theirs) = (median(&mut ours), median(&mut theirs));
    let ratio = ours.div_duration_f64(theirs);
    println!("{site}: {ours:.2?}, {ratio:.2} times the {theirs:.2?} of cargo and oj");
    Ok(())
}

fn write_package(root: &Path, site: &str) -> Result<()> {
    write(root, "Cargo.toml", MANIFEST)?;
    let library = "[package]\nname = \"library\"\nedition = \"2024\"\n";
    write(root, "library/Cargo.toml", library)?;
    write(root, "library/src/lib.rs", LIBRARY)?;
    write(
        root,
        "testcases/a/problem.toml",
        &format!("site = {site:?}"),
    )?;
    for (number, (input, answer)) in (1..).zip(SAMPLES) {
        // oj refuses a folder that has a `problem.toml`.
        for folder in ["testcases/a", "test"] {
            write(root, &format!("{folder}/sample-{number}.in"), input)?;
            write(root, &format!("{folder}/sample-{number}.out"), answer)?;
        }
    }
    Ok(())
}

fn write(root: &Path, name: &str, text: &str) -> Result<()> {
    let path = root.join(name);
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, text)?)
}

//! The flags of `bundle`, and its answers to bad input.

use tests::run;

use crate::project::Project;

const ONE_BINARY: &str = r#"-- crate . --
kit = { path = "kit" }
-- src/main.rs --
/// Doubles a line's length.
fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!("{}", kit::maths::double(line.len()));
}
-- crate kit --
-- kit/src/lib.rs --
pub mod maths {
    /// Twice as much.
    pub fn double(n: usize) -> usize { n * 2 }
}
-- input.txt --
abc
"#;

const THREE_BINARIES: &str = r#"-- crate . --
[features]
extra = []
[[bin]]
name = "gated"
required-features = ["extra"]
-- src/bin/gated.rs --
#[cfg(feature = "extra")]
fn main() {}
-- src/bin/broken.rs --
mod gone;
-- src/bin/a-b.rs --
fn main() {}
"#;

#[test]
fn the_default_folder_and_stdout_get_the_same_bytes() {
    let project = Project::from_script(ONE_BINARY);
    let finished = project.bundle("");
    let written = project.read("target/submissions/app.rs");
    let row: Vec<_> = finished
        .stdout
        .lines()
        .nth(1)
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!(row[1], written.len().to_string());
    assert_eq!(project.bundled("--no-verify"), written);

    let elsewhere = Project::empty();
    let mut command = elsewhere.xtask();
    command.args([
        "bundle",
        "app",
        "--stdout",
        "--no-verify",
        "--manifest-path",
    ]);
    assert_eq!(run(command.arg(project.path("Cargo.toml"))).stdout, written);
}

#[test]
fn only_the_solution_keeps_its_documentation_and_its_layout() {
    let project = Project::from_script(ONE_BINARY);
    let bundle = project.bundled("--no-verify");
    assert!(bundle.contains("Doubles a line") && !bundle.contains("Twice as much"));
    let minified = project.bundled("--no-verify --minify");
    assert!(minified.contains("fn main() {\n    let line = "));
    assert!(minified.contains("pub fn double(n:usize)->usize{n*2}"));
}

#[test]
fn the_size_limit_is_inclusive_and_a_table_says_where_the_bytes_are() {
    let project = Project::from_script(ONE_BINARY);
    let bytes = project.bundled("--no-verify").len();
    project.bundled(&format!("--no-verify --max-bytes {bytes}"));
    let flags = format!(
        "--site library-checker --edition 2021 --max-bytes {}",
        bytes - 1
    );
    project.assert_refused(
        &flags,
        [
            format!("{bytes} bytes").as_str(),
            "  kit\n",
            "--why",
            "    kit::maths\n",
        ],
    );
}

#[test]
fn check_with_compares_the_two_builds() {
    let project = Project::from_script(ONE_BINARY);
    project.bundled("--check-with input.txt");
    project.write("kit/src/lib.rs", "pub mod maths { pub fn double(_: usize) -> &'static str { std::any::type_name::<S>() } struct S; }");
    project.assert_refused(
        "--check-with input.txt --allow-differences",
        [
            "warning:",
            "line 1 of the output differs",
            "\"kit::maths::S\\n\"",
        ],
    );
    assert!(project
        .bundle("--check-with gone.txt")
        .stderr
        .contains("gone.txt"));
}

#[test]
fn check_with_holds_a_folder_of_samples_to_their_answers() {
    let project = Project::from_script(ONE_BINARY);
    for (file, text) in [
        ("1.in", "\u{feff}abc\r\n"),
        ("1.out", "6.01\r\n"),
        ("2.in", "a\n"),
    ] {
        project.write(&format!("samples/{file}"), text);
    }
    let said = project
        .bundle("--check-with samples --tolerance 0.1")
        .stderr;
    assert!(
        said.contains("checked 2 inputs") && said.contains("on 1 of them"),
        "{said}"
    );
    project.assert_refused("--check-with samples", ["1.in", "wrong answer", "6.01"]);
}

#[test]
fn a_compiler_that_cannot_start_is_named() {
    Project::from_script(ONE_BINARY)
        .assert_refused("--rustc no-such-rustc", ["cannot start no-such-rustc"]);
}

#[test]
fn one_broken_binary_does_not_hold_back_the_others() {
    let project = Project::from_script(THREE_BINARIES);
    let finished = project.bundle("--out out");
    assert_eq!(finished.code, Some(1));
    assert!(finished.stderr.contains("cannot bundle broken"));
    let exists =
        ["a-b", "broken", "gated"].map(|name| project.path(&format!("out/{name}.rs")).exists());
    assert_eq!(exists, [true, false, true], "{}", finished.stderr);
}

#[test]
fn a_choice_of_binary_that_cannot_work_lists_the_names() {
    let project = Project::from_script(THREE_BINARIES);
    for flags in ["--stdout", "nonesuch"] {
        let finished = project.bundle(flags);
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(2), ""));
        assert!(
            finished.stderr.contains("a-b, broken, gated"),
            "{}",
            finished.stderr
        );
    }
}

#[test]
fn a_bundle_never_overwrites_its_own_source() {
    let project = Project::from_script(THREE_BINARIES);
    assert_eq!(project.bundle("a-b --out src/bin").code, Some(1));
    assert_eq!(project.read("src/bin/a-b.rs"), "fn main() {}\n");
}

#[test]
fn only_a_bundle_is_replaced() {
    let project = Project::from_script(ONE_BINARY);
    project.write("app.rs", "// written by hand\n");
    let finished = project.bundle("--out . --no-verify");
    assert_eq!(finished.code, Some(1));
    assert!(finished.stderr.contains("app.rs is not a bundle"));
    assert_eq!(project.read("app.rs"), "// written by hand\n");

    let bundle = project.bundled("--no-verify");
    for old in [
        "",
        &format!("\u{feff}{}// old", bundle.replace('\n', "\r\n")),
    ] {
        project.write("app.rs", old);
        assert_eq!(project.bundle("--out . --no-verify").code, Some(0));
        assert_eq!(project.read("app.rs"), bundle);
    }
}

#[cfg(unix)]
#[test]
fn a_build_script_that_hangs_is_shown_and_ends_with_the_bundler() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    use std::time::{Duration, Instant};

    let project = Project::from_script(ONE_BINARY);
    project.write(
        "build.rs",
        r#"fn main() {
            let lock = std::fs::File::create("lock").unwrap();
            lock.lock().unwrap();
            std::fs::write("started", "").unwrap();
            std::thread::sleep(std::time::Duration::from_secs(600));
        }"#,
    );
    let eventually = |holds: &dyn Fn() -> bool| {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !holds() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        holds()
    };
    let mut command = project.xtask();
    let mut bundler = command
        .arg("bundle")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut messages = BufReader::new(bundler.stderr.take().unwrap()).lines();
    let is_shown = messages.any(|it| it.unwrap().starts_with("waiting for cargo check"));
    let has_started = eventually(&|| project.path("started").exists());
    bundler.kill().unwrap();
    bundler.wait().unwrap();
    assert!(is_shown && has_started);
    let lock = std::fs::File::open(project.path("lock")).unwrap();
    assert!(eventually(&|| lock.try_lock().is_ok()), "it still runs");
}

#[test]
fn a_folder_without_a_manifest_is_explained() {
    let finished = Project::empty().bundle("");
    assert_eq!(finished.code, Some(2));
    assert!(
        finished.stderr.contains("no Cargo.toml"),
        "{}",
        finished.stderr
    );
}

#[test]
fn why_gives_the_chain_from_main_and_writes_nothing() {
    let project = Project::from_script(ONE_BINARY);
    project.write(
        "kit/src/lib.rs",
        "pub mod maths {\npub fn double(n: usize) -> usize { Two.times(n) }\nstruct Two;\n\
         impl Two { fn times(&self, n: usize) -> usize { 2 * n } }\npub fn idle() {} }",
    );
    let answer = project.bundle("--why Two::times --max-bytes 1").stdout;
    let links = answer.lines().map(|line| line.split(" (").next().unwrap());
    let chain = [
        "app::main",
        "  needs kit::maths::double",
        "  may use kit::maths::Two::times",
    ];
    assert!(
        links.eq(chain) && answer.ends_with("lib.rs:4)\n"),
        "{answer}"
    );
    assert_eq!(
        project.bundle("--why kit::idle").stdout,
        "kit::idle is not in the bundle\n"
    );
    assert_eq!(project.bundle("--why nonesuch").code, Some(1));
    assert!(!project.path("target/submissions").exists());
}

#[test]
fn a_bundle_is_printed_although_nobody_reads_the_messages() {
    let project = Project::from_script(ONE_BINARY);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let flags = ["bundle", "--stdout", "--no-verify"];
    let finished = run(project.xtask().args(flags).stderr(writer));
    assert_eq!(finished.code, Some(0));
    assert_eq!(finished.stdout, project.bundled("--no-verify"));
}

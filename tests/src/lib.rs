//! What the end-to-end tests share: where the workspace is, and how to call its programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

/// The root of this workspace.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("this package is inside the workspace")
}

/// The path of one of the workspace's binaries, all of which are built on first use.
///
/// Cargo builds only a package's own binaries for its tests, so this asks for the others.
pub fn executable(name: &str) -> &'static Path {
    static BUILT: OnceLock<Vec<PathBuf>> = OnceLock::new();
    BUILT
        .get_or_init(build_binaries)
        .iter()
        .find(|path| path.file_stem().is_some_and(|stem| stem == name))
        .unwrap_or_else(|| panic!("the workspace has no binary named {name}"))
}

/// The `xtask` command, started in the workspace root. `XTASK` names one that is built already.
pub fn xtask() -> Command {
    let given = std::env::var_os("XTASK");
    let mut command = Command::new(given.unwrap_or_else(|| executable("xtask").into()));
    command.current_dir(workspace_root()).env_remove("RUST_LOG");
    command
}

/// Whether `program` is installed. A test that needs it is skipped otherwise, unless
/// `REQUIRE_TOOLS` is set, as it is under `.ci/run`.
pub fn has_tool(program: &str) -> bool {
    let is_installed = Command::new(program).arg("--version").output().is_ok();
    if !is_installed {
        let is_required = std::env::var_os("REQUIRE_TOOLS").is_some();
        assert!(!is_required, "this test needs {program}");
        eprintln!("skipped: {program} is not installed");
    }
    is_installed
}

/// A finished command, with its output as text.
#[derive(Debug)]
pub struct Finished {
    /// The exit code, or `None` after a signal.
    pub code: Option<i32>,
    /// All of standard output.
    pub stdout: String,
    /// All of standard error.
    pub stderr: String,
}

/// Runs a command to its end.
pub fn run(command: &mut Command) -> Finished {
    let output = command.output();
    output
        .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"))
        .into()
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

fn build_binaries() -> Vec<PathBuf> {
    // The same selection as `cargo test --workspace` resolves the same features, so nothing is built twice.
    let build = run(Command::new(env!("CARGO"))
        .args(["build", "--workspace", "--bins", "--tests"])
        .arg("--message-format=json-render-diagnostics")
        .current_dir(workspace_root()));
    assert_eq!(build.code, Some(0), "{}", build.stderr);
    build
        .stdout
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .filter(|message| message["profile"]["test"] == false)
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
        .collect()
}

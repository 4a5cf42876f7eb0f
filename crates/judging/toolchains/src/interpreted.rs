//! Python and JavaScript, which are only checked for their syntax.

use std::path::PathBuf;

use runner::Program;

use crate::build::{folders_in, joined, Build};
use crate::CompileError;

const PYTHON_SYNTAX_CHECK: &str =
    "import sys\nfor name in sys.argv[1:]: compile(open(name, 'rb').read(), name, 'exec')";

pub(crate) fn python(build: &Build) -> Result<Program, CompileError> {
    // `-B` keeps `__pycache__` out of the user's folders.
    let mut python = build.toolchain.program().args(["-B"]);
    build.cache.folder(build.key()?, |folder| {
        let check = python.clone().args(["-c", PYTHON_SYNTAX_CHECK]);
        build.run(check.args(build.units), folder).map(drop)
    })?;
    let entry = &build.units[0];
    // A driver in a subfolder imports the files above it.
    if entry.parent() != Some(build.home) {
        let folders = [vec![build.home.to_owned()], folders_in("PYTHONPATH")].concat();
        python = python.env("PYTHONPATH", joined(&folders)?);
    }
    Ok(python.args([entry]))
}

/// A script for Node.js.
#[derive(Clone, Debug)]
pub(crate) struct NodeScript {
    node: Program,
    entry: PathBuf,
}

impl NodeScript {
    pub fn check(build: &Build) -> Result<Self, CompileError> {
        let node = build.toolchain.program();
        build.cache.folder(build.key()?, |folder| {
            build.units.iter().try_for_each(|unit| {
                let check = node.clone().args(["--check"]).args([unit]);
                build.run(check, folder).map(drop)
            })
        })?;
        let entry = build.units[0].clone();
        Ok(Self { node, entry })
    }

    /// Node has bounds of its own on the heap and the stack, far below a usual limit.
    pub fn program(&self, memory_mib: u64) -> Program {
        let mut flags = vec![format!("--max-old-space-size={memory_mib}")];
        // Elsewhere the system's stack does not grow to the limit on memory.
        if cfg!(target_os = "linux") {
            let kib = memory_mib.min(2 << 10) * 1024 / 8 * 7;
            flags.push(format!("--stack-size={kib}"));
        }
        self.node.clone().args(flags).args([&self.entry])
    }
}

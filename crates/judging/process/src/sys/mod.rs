//! Every system call of the runner, behind one interface: one implementation for Unix, and a
//! portable one that needs only the standard library.

#[cfg_attr(all(unix, not(judges_portable)), path = "unix/mod.rs")]
#[cfg_attr(any(not(unix), judges_portable), path = "portable.rs")]
mod system;

use std::fs::File;
use std::process::Stdio;
use std::time::Duration;

pub use system::{describe_exit, is_interrupted, wait, Process, SignalDeferral};

/// Ends this process's standard output, so that its reader sees the end while the process runs on.
/// It does nothing on systems other than Unix.
pub fn close_own_output() -> std::io::Result<()> {
    #[cfg(unix)]
    rustix::stdio::dup2_stdout(File::options().write(true).open("/dev/null")?)?;
    Ok(())
}

/// The most that one read returns.
const READ_BYTES: usize = 1 << 16;

/// Where a process's standard input comes from.
pub enum Input {
    Pipe,
    File(File),
    Nothing,
}

impl From<Input> for Stdio {
    fn from(input: Input) -> Self {
        match input {
            Input::Pipe => Self::piped(),
            Input::File(file) => file.into(),
            Input::Nothing => Self::null(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

/// Which of a process's pipes should end a wait, besides standard error.
#[derive(Clone, Copy)]
pub struct Interest {
    pub input: bool,
    pub output: bool,
}

/// What a process and its descendants have used, as far as the system tells.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu_time: Option<Duration>,
    pub peak_kib: Option<u64>,
}

/// What a process and its descendants are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(not(target_os = "linux"), judges_portable), expect(dead_code))]
pub enum Activity {
    /// Some thread is running, or would if it had a core.
    Running,
    /// No thread runs, and none waits for input.
    Asleep,
    /// No thread runs and one waits for input, but something else may wake them.
    Listening,
    /// Only input can wake them. The count of context switches grows whenever one has run.
    Starved { switches: u64 },
    /// The system does not tell.
    Unknown,
}

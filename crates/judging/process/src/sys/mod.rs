//! Every system call, behind one interface with an implementation for Unix and one for Windows.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

pub(crate) use system::check_sandbox;
pub(crate) use system::files::{identity, is_executable, link, remove_by_force};
pub use system::{close_own_output, describe_exit, is_interrupted, wait, Process, SignalDeferral};

/// The most that one read returns.
const READ_BYTES: usize = 1 << 16;

#[cfg_attr(target_os = "linux", allow(dead_code))]
const NEEDS_LINUX: crate::CannotConfine =
    crate::CannotConfine("that takes Linux, on x86-64 or ARM64");

/// Whether `path` leads to a file that is not marked as a program.
pub fn is_plain_file(path: &Path) -> bool {
    let found = path.metadata();
    found.is_ok_and(|it| it.is_file() && !is_executable(&it))
}

/// Where a process's standard input comes from.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// What [`Process::write`] is given.
    Pipe,
    /// A file that holds these bytes, and has neither a name nor a folder.
    File(&'a [u8]),
    /// It is at its end at once.
    Nothing,
}

impl Input<'_> {
    fn into_stdio(self) -> io::Result<Stdio> {
        Ok(match self {
            Self::Pipe => Stdio::piped(),
            Self::File(bytes) => {
                let mut file = system::files::nameless_file()?;
                file.write_all(bytes)?;
                file.rewind()?;
                file.into()
            }
            Self::Nothing => Stdio::null(),
        })
    }
}

/// One of the two pipes that a process writes to.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// Which of a process's pipes should end a [`wait`], besides standard error.
#[derive(Clone, Copy, Debug)]
pub struct Interest {
    /// There is something to write, once the pipe has room.
    pub input: bool,
    /// Its output is wanted.
    pub output: bool,
}

/// What a process and its descendants have used. A figure that the system does not tell is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// User and system time, over all threads.
    pub cpu_time: Option<Duration>,
    /// The most resident memory: that of the largest process, or of all if that is over the limit.
    pub peak_kib: Option<u64>,
    /// It was killed for going past [`MAX_PROCESSES`](crate::MAX_PROCESSES) or
    /// [`MAX_THREADS`](crate::MAX_THREADS).
    pub had_too_many_tasks: bool,
}

/// What a process and its descendants are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Some thread is running, or would if it had a core.
    Running,
    /// No thread runs, and none waits for input.
    Asleep,
    /// No thread runs and one waits for input, but something else may wake them.
    Listening,
    /// Only input can wake them.
    Starved {
        /// It grows whenever a thread has run.
        switches: u64,
    },
    /// The system does not tell.
    Unknown,
}

//! Starts, confines, measures and ends a program. Every system call of the judge is here.
//!
//! A [`Program`] says what to start and what it may touch, and is confined unless told otherwise.
//! A [`Process`] is one run of it, in a folder of its own.
//!
//! ```no_run
//! use process::{Input, Process, Program};
//!
//! let solution = Program::new("python3").args(["a.py"]).hiding(["1.in", "1.ans"]);
//! let mut process = Process::spawn(&solution, Input::Nothing, 256 << 20)?;
//! let (status, usage) = process.end()?;
//! # Ok::<(), std::io::Error>(())
//! ```

#![warn(missing_docs)]

mod confinement;
mod launch;
mod nearby;
mod program;
mod scratch;
mod sys;
mod view;

pub use confinement::{looks_denied, CannotConfine, Confinement, MAX_PROCESSES, MAX_THREADS};
pub use program::Program;
pub use scratch::Scratch;
pub use sys::{
    close_own_output, describe_exit, is_interrupted, is_plain_file, wait, Activity, Input,
    Interest, Process, SignalDeferral, Stream, Usage,
};

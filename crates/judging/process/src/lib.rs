//! Starts, measures and ends a program. Every system call of the judge is here.

mod program;
mod scratch;
mod sys;

pub use program::Program;
pub use scratch::Scratch;
pub use sys::{
    close_own_output, describe_exit, is_interrupted, wait, Activity, Input, Interest, Process,
    SignalDeferral, Stream, Usage,
};

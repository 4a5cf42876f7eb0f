//! Processes on Windows: a job object each, and a thread for each pipe.

mod console;
pub(crate) mod files;
mod job;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, IntoRawHandle};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::CloseHandle;
use windows_sys::Win32::System::Console::{SetStdHandle, STD_OUTPUT_HANDLE};

use super::{Activity, Input, Interest, Stream, Usage, READ_BYTES};
use crate::launch::Launch;
use crate::{CannotConfine, Program, Scratch};
pub use console::{describe_exit, is_interrupted, SignalDeferral};
use job::Job;

/// How long the last output of an ended process may take to arrive. A process outside the job
/// that was handed the pipe can hold it open for ever.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// One run of a [`Program`], with all that it starts. Dropping it ends them.
pub struct Process {
    job: Job,
    child: Child,
    input: Option<SyncSender<Vec<u8>>>,
    outputs: [Option<Receiver<Vec<u8>>>; 2],
    /// A piece arrived or left since the last wait, so another may be ready with no new signal.
    made_progress: bool,
    /// Whether the last wait was for its output too.
    is_output_wanted: bool,
    /// Once the process has been ended, how much longer to wait on each stream.
    drain_times: [Duration; 2],
    ended: Option<(ExitStatus, Usage)>,
    /// The folder goes after the processes that write to it, and before a held-back Ctrl-C.
    _folder: Option<Scratch>,
    _deferral: SignalDeferral,
}

impl Process {
    /// Starts `program`. The size of its stack was fixed when it was linked.
    pub fn spawn(program: &Program, input: Input, _stack_bytes: u64) -> io::Result<Self> {
        let deferral = SignalDeferral::begin();
        let mut launch = Launch::of(program)?;
        let command = launch.command.stdin(input.into_stdio()?);
        let (job, mut child) = Job::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        Ok(Self {
            input: child.stdin.take().map(write_in_background),
            outputs: [
                child.stdout.take().map(read_in_background),
                child.stderr.take().map(read_in_background),
            ],
            job,
            child,
            made_progress: false,
            is_output_wanted: true,
            drain_times: [Duration::ZERO; 2],
            ended: None,
            _folder: launch.folder,
            _deferral: deferral,
        })
    }

    /// Returns whether the system can hold input back until the last has been read: it cannot.
    pub fn pace_input(&mut self) -> bool {
        false
    }

    /// Writes what the pipe takes now, and returns how much that was.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        let piece = &bytes[..bytes.len().min(READ_BYTES)];
        match self
            .input
            .as_ref()
            .map(|input| input.try_send(piece.to_vec()))
        {
            Some(Ok(())) => {
                self.made_progress = true;
                piece.len()
            }
            Some(Err(TrySendError::Full(_) | TrySendError::Disconnected(_))) | None => 0,
        }
    }

    /// Lets it see the end of its input.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// How much of a paced input is written and not yet read. No input is paced here.
    pub fn bytes_in_input_pipe(&self) -> usize {
        0
    }

    /// Reads what is ready or, after [`Self::end`], what is left.
    pub fn read(&mut self, stream: Stream) -> io::Result<Vec<u8>> {
        let is_running = self.drain_times[stream as usize].is_zero();
        if matches!(stream, Stream::Output) && is_running && !self.is_output_wanted {
            return Ok(Vec::new());
        }
        let (output, patience) = (
            &mut self.outputs[stream as usize],
            &mut self.drain_times[stream as usize],
        );
        let asked = Instant::now();
        let piece = output.as_ref().map(|pieces| pieces.recv_timeout(*patience));
        if !patience.is_zero() {
            *patience = patience.saturating_sub(asked.elapsed());
            if patience.is_zero() {
                *output = None;
            }
        }
        match piece {
            Some(Ok(bytes)) => {
                self.made_progress = true;
                return Ok(bytes);
            }
            Some(Err(RecvTimeoutError::Disconnected)) => *output = None,
            Some(Err(RecvTimeoutError::Timeout)) | None => {}
        }
        Ok(Vec::new())
    }

    /// Whether the end of `stream` has been read.
    pub fn has_closed(&self, stream: Stream) -> bool {
        self.outputs[stream as usize].is_none()
    }

    /// Whether the first process has exited.
    pub fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    /// The use so far. Several processes count together once they are over `memory_limit_kib`.
    pub fn usage(&mut self, memory_limit_kib: u64) -> Usage {
        self.job.usage(memory_limit_kib)
    }

    /// Whether it has used CPU time lately, which is all that is known.
    pub fn activity(&mut self) -> Activity {
        self.job.activity()
    }

    /// How long its threads were ready to run but had no core, which Windows does not tell.
    pub fn time_without_a_core(&self) -> Duration {
        Duration::ZERO
    }

    /// Kills the process and all that it started.
    pub fn end(&mut self) -> io::Result<(ExitStatus, Usage)> {
        if let Some(ended) = self.ended {
            return Ok(ended);
        }
        let usage = self.job.usage(u64::MAX);
        self.job.kill();
        self.drain_times = [DRAIN_TIME; 2];
        Ok(*self.ended.insert((self.child.wait()?, usage)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// Waits up to `timeout` for a pipe of interest to be ready.
pub fn wait<const N: usize>(
    processes: [(&mut Process, Interest); N],
    timeout: Duration,
) -> io::Result<()> {
    let mut may_be_ready = false;
    for (process, interest) in processes {
        process.is_output_wanted = interest.output;
        let made_progress = std::mem::take(&mut process.made_progress);
        may_be_ready |= made_progress && (interest.input || interest.output);
    }
    if !may_be_ready {
        thread::park_timeout(timeout);
    }
    Ok(())
}

fn read_in_background(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let runner = thread::current();
    thread::spawn(move || {
        let mut buffer = vec![0; READ_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
            runner.unpark();
        }
        drop(sender);
        runner.unpark();
    });
    receiver
}

fn write_in_background(mut pipe: impl Write + Send + 'static) -> SyncSender<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel::<Vec<u8>>(1);
    let runner = thread::current();
    thread::spawn(move || {
        receiver.iter().try_for_each(|bytes| {
            runner.unpark();
            pipe.write_all(&bytes)
        })
    });
    sender
}

/// Ends this process's standard output, so that its reader sees the end while the process runs on.
pub fn close_own_output() -> io::Result<()> {
    let nowhere = File::options().write(true).open("NUL")?;
    let output = io::stdout().as_raw_handle();
    // SAFETY: the standard library looks the handle up for each write, so nothing uses the old one.
    unsafe {
        if SetStdHandle(STD_OUTPUT_HANDLE, nowhere.into_raw_handle()) == 0 {
            return Err(io::Error::last_os_error());
        }
        CloseHandle(output);
    }
    Ok(())
}

pub(crate) fn check_sandbox() -> Result<(), CannotConfine> {
    Err(super::NEEDS_LINUX)
}

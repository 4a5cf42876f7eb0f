//! Processes with the standard library alone: a thread for each pipe. It measures neither CPU time
//! nor memory, and ends only the process that it started.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Activity, Input, Interest, Stream, Usage, READ_BYTES};

/// How long the last output of an ended process may take to arrive. A descendant that lives on
/// can hold the pipe open for ever.
const DRAIN_TIME: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    input: Option<SyncSender<Vec<u8>>>,
    outputs: [Option<Receiver<Vec<u8>>>; 2],
    /// A piece arrived or left since the last wait, so another may be ready with no new signal.
    made_progress: bool,
    /// Whether the last wait was for its output too.
    is_output_wanted: bool,
    /// Once the process has been ended, how much longer to wait on each stream.
    drain_times: [Duration; 2],
}

impl Process {
    pub fn spawn(mut command: Command, input: Input, _stack_bytes: u64) -> io::Result<Self> {
        let piped = Stdio::piped;
        let mut child = command
            .stdin(input)
            .stdout(piped())
            .stderr(piped())
            .spawn()?;
        Ok(Self {
            input: child.stdin.take().map(write_in_background),
            outputs: [
                child.stdout.take().map(read_in_background),
                child.stderr.take().map(read_in_background),
            ],
            child,
            made_progress: false,
            is_output_wanted: true,
            drain_times: [Duration::ZERO; 2],
        })
    }

    pub fn pace_input(&mut self) -> bool {
        false
    }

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

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn bytes_in_input_pipe(&self) -> usize {
        0
    }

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

    pub fn has_closed(&self, stream: Stream) -> bool {
        self.outputs[stream as usize].is_none()
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    pub fn usage(&mut self, _memory_limit_kib: u64) -> Usage {
        Usage::default()
    }

    pub fn activity(&mut self) -> Activity {
        Activity::Unknown
    }

    pub fn time_without_a_core(&self) -> Duration {
        Duration::ZERO
    }

    pub fn end(&mut self) -> io::Result<(ExitStatus, Usage)> {
        self.child.kill()?;
        self.drain_times = [DRAIN_TIME; 2];
        Ok((self.child.wait()?, Usage::default()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// Waits for a signal from any pipe's thread.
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

pub fn describe_exit(status: ExitStatus) -> String {
    match status.code() {
        Some(code @ 0..) => format!("exited with code {code}"),
        _ => format!("ended with {status}"),
    }
}

/// The process shares this one's console, so Ctrl-C reaches it with no help.
pub struct SignalDeferral;

impl SignalDeferral {
    pub fn begin() -> Self {
        Self
    }
}

pub fn is_interrupted() -> bool {
    false
}

//! A running program as the runner sees it: queued input, output, and the end of standard error.
//! Nothing here blocks except [`wait`].

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use super::sys::{self, Activity, Interest, Process, Stream};
use super::{Program, RunError};
use crate::text::printable;

/// A paced pipe holds one page, so there is no use in searching further for a line break.
const PACED_WRITE_BYTES: usize = 4_096;
const STDERR_TAIL_BYTES: usize = 4_096;
const STDERR_TAIL_LINES: usize = 20;
const STDERR_LINE_CHARS: usize = 200;

pub(super) struct Peer {
    pub process: Process,
    /// Input that the pipe has not taken yet.
    queue: VecDeque<u8>,
    close_when_sent: bool,
    /// Whether to send the queue's last line only when all before it has been read.
    holds_back_last_line: bool,
    stderr_tail: Vec<u8>,
    last_activity: Activity,
}

impl Peer {
    pub fn start(program: &Program) -> Result<Self, RunError> {
        let process = Process::spawn(program.command()).map_err(|cause| RunError::CannotStart {
            program: program.to_string(),
            cause,
        })?;
        Ok(Self {
            process,
            queue: VecDeque::new(),
            close_when_sent: false,
            holds_back_last_line: false,
            stderr_tail: Vec::new(),
            last_activity: Activity::Unknown,
        })
    }

    /// Keeps a last line that the program never asks for out of its read buffer, so that whether
    /// the line counts as read does not depend on timing.
    pub fn hold_back_last_line(&mut self) {
        self.holds_back_last_line = self.process.pace_input();
    }

    pub fn send(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.last_activity = Activity::Unknown;
        }
        self.queue.extend(bytes);
        self.deliver();
    }

    pub fn close_input(&mut self) {
        self.close_when_sent = true;
        self.deliver();
    }

    pub fn is_input_closed(&self) -> bool {
        self.close_when_sent
    }

    pub fn queued_bytes(&self) -> usize {
        self.queue.len()
    }

    /// How many of the bytes sent have not been read, as far as the system tells.
    pub fn unread_bytes(&self) -> usize {
        self.queue.len() + self.process.bytes_in_input_pipe()
    }

    /// The next piece of output, which is empty if none is ready.
    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        let bytes = self.process.read(Stream::Output)?;
        if !bytes.is_empty() {
            self.last_activity = Activity::Unknown;
        }
        Ok(bytes)
    }

    pub fn has_closed_output(&self) -> bool {
        self.process.has_closed(Stream::Output)
    }

    /// Looks at what the program is doing. `Starved` means that this look and the last agree, with
    /// no traffic between them: no thread has run, and none can wake without input.
    pub fn look(&mut self) -> Activity {
        let activity = self.process.activity();
        let previous = std::mem::replace(&mut self.last_activity, activity);
        match activity {
            Activity::Starved { .. } if activity != previous || !self.queue.is_empty() => {
                Activity::Running
            }
            _ => activity,
        }
    }

    /// The last lines of standard error. The program must have been ended.
    pub fn stderr_tail(&mut self) -> io::Result<Vec<String>> {
        while self.collect_stderr()? {}
        let lines = self
            .stderr_tail
            .trim_ascii_end()
            .split(|&byte| byte == b'\n');
        let mut lines: Vec<_> = lines.rev().take(STDERR_TAIL_LINES).collect();
        lines.retain(|line| !line.trim_ascii().is_empty());
        let shown = |line: &&[u8]| printable(line.trim_ascii_end(), STDERR_LINE_CHARS);
        Ok(lines.iter().rev().map(shown).collect())
    }

    fn collect_stderr(&mut self) -> io::Result<bool> {
        let bytes = self.process.read(Stream::Error)?;
        self.stderr_tail
            .extend(&bytes[bytes.len().saturating_sub(STDERR_TAIL_BYTES)..]);
        self.stderr_tail
            .drain(..self.stderr_tail.len().saturating_sub(STDERR_TAIL_BYTES));
        Ok(!bytes.is_empty())
    }

    fn deliver(&mut self) {
        if !self.queue.is_empty() {
            let mut bytes = &*self.queue.make_contiguous();
            if self.holds_back_last_line {
                bytes = &bytes[..bytes.len().min(PACED_WRITE_BYTES)];
                let last_break = bytes
                    .trim_ascii_end()
                    .iter()
                    .rposition(|&byte| byte == b'\n');
                bytes = last_break.map_or(bytes, |index| &bytes[..=index]);
            }
            let written = self.process.write(bytes);
            self.queue.drain(..written);
        }
        if self.queue.is_empty() && self.close_when_sent {
            self.process.close_input();
        }
    }
}

/// Waits up to `timeout` for a pipe of some peer to be ready, and moves input and standard error
/// along. Each peer comes with whether its output is wanted.
pub(super) fn wait<const N: usize>(
    mut peers: [(&mut Peer, bool); N],
    timeout: Duration,
) -> Result<(), RunError> {
    let interests = peers.each_mut().map(|(peer, output)| {
        (
            &mut peer.process,
            Interest {
                input: !peer.queue.is_empty(),
                output: *output,
            },
        )
    });
    sys::wait(interests, timeout)?;
    if sys::is_interrupted() {
        return Err(RunError::Interrupted);
    }
    for (peer, _) in peers {
        peer.deliver();
        peer.collect_stderr()?;
    }
    Ok(())
}

//! A running program as the runner sees it: queued input, output, and the end of standard error.
//! Nothing here blocks except [`wait`].

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crate::remedy::Remedy;
use crate::text::printable_lines;
use crate::unjudged::Unjudged;
use process::Program;
use process::{Activity, Input, Interest, Process, Stream};

/// A paced pipe holds one page, so there is no use in searching further for a line break.
const PACED_WRITE_BYTES: usize = 4_096;
/// How much is kept of each thing that a judge says.
pub(crate) const MESSAGE_BYTES: usize = 1 << 16;
const STDERR_TAIL_BYTES: usize = 4_096;
/// Each of a C program's threads reserves a stack this large, which must not be refused.
const MAX_STACK_MIB: u64 = 4 << 10;
const STDERR_TAIL_LINES: usize = 20;
const STDERR_LINE_CHARS: usize = 200;

/// Settings of the user's shell that would flush a contestant's output for it.
const UNBUFFERING_VARIABLES: [&str; 7] = [
    "PYTHONUNBUFFERED",
    "_STDBUF_O",
    "STDBUF",
    "STDBUF1",
    "PERLIO",
    "GFORTRAN_UNBUFFERED_ALL",
    "GFORTRAN_UNBUFFERED_PRECONNECTED",
];

/// Whose side a program is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Contestant,
    Judge,
}

pub(crate) struct RunningProgram {
    role: Role,
    pub process: Process,
    /// Input that the pipe has not taken yet.
    queue: VecDeque<u8>,
    close_when_sent: bool,
    /// Whether to send the queue's last line only when all before it has been read.
    holds_back_last_line: bool,
    stderr_tail: VecDeque<u8>,
    last_activity: Activity,
    program: Program,
}

impl RunningProgram {
    /// Its stack may grow to `memory_mib`, as on a contest's machines.
    pub fn start(
        role: Role,
        program: &Program,
        input: Input,
        memory_mib: u64,
    ) -> Result<Self, Unjudged> {
        if process::is_interrupted() {
            return Err(Unjudged::Interrupted);
        }
        let program = match role {
            Role::Contestant => program.clone().without_env(UNBUFFERING_VARIABLES),
            Role::Judge => program.clone().as_tool(),
        };
        let stack_bytes = memory_mib.min(MAX_STACK_MIB) << 20;
        let process = Process::spawn(&program, input, stack_bytes).map_err(|cause| {
            Unjudged::CannotStart {
                program: program.to_string(),
                cause,
            }
        })?;
        Ok(Self {
            role,
            program,
            process,
            queue: VecDeque::new(),
            close_when_sent: false,
            holds_back_last_line: false,
            stderr_tail: VecDeque::new(),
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
            Activity::Starved { .. } if !self.queue.is_empty() => Activity::Running,
            Activity::Starved { .. } if activity != previous => Activity::Listening,
            _ => activity,
        }
    }

    /// How long the machine's load has held up the program, or the runner on its behalf.
    pub fn time_without_a_core(&self) -> Duration {
        self.process.time_without_a_core()
    }

    /// The last lines of standard error, of which a judge gets more. It must have been ended.
    pub fn stderr_tail(&mut self) -> io::Result<Vec<String>> {
        while self.collect_stderr()? {}
        let tail = self.stderr_tail.make_contiguous();
        if self.role == Role::Judge {
            return Ok(printable_lines(tail, MESSAGE_BYTES));
        }
        let mut lines = printable_lines(tail, STDERR_LINE_CHARS);
        Ok(lines.split_off(lines.len().saturating_sub(STDERR_TAIL_LINES)))
    }

    /// The remedy for a confined program that `said` or ended as if it was refused something.
    pub fn remedy_for_denial(&mut self, said: &[String]) -> io::Result<Option<Remedy>> {
        let (status, usage) = self.process.end()?;
        let said = said.join("\n") + "\n" + &process::describe_exit(status);
        if usage.had_too_many_tasks || self.program.seems_hindered(&said) {
            return Ok(Some(Remedy::Unconfined));
        }
        Ok(None)
    }

    fn collect_stderr(&mut self) -> io::Result<bool> {
        let most = match self.role {
            Role::Contestant => STDERR_TAIL_BYTES,
            Role::Judge => MESSAGE_BYTES,
        };
        let bytes = self.process.read(Stream::Error)?;
        self.stderr_tail
            .extend(&bytes[bytes.len().saturating_sub(most)..]);
        self.stderr_tail
            .drain(..self.stderr_tail.len().saturating_sub(most));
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

/// Waits up to `timeout` for a pipe of some program to be ready, and moves input and standard error
/// along. Each program comes with whether its output is wanted.
pub(crate) fn wait<const N: usize>(
    mut programs: [(&mut RunningProgram, bool); N],
    timeout: Duration,
) -> Result<(), Unjudged> {
    let interests = programs.each_mut().map(|(program, output)| {
        (
            &mut program.process,
            Interest {
                input: !program.queue.is_empty(),
                output: *output,
            },
        )
    });
    process::wait(interests, timeout)?;
    if process::is_interrupted() {
        return Err(Unjudged::Interrupted);
    }
    for (program, _) in programs {
        program.deliver();
        program.collect_stderr()?;
    }
    Ok(())
}

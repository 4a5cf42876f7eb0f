//! Processes on Unix: a process group each, non-blocking pipes and `poll`.

pub(crate) mod files;
mod janitor;
mod polling;
mod rusage;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "no_sandbox.rs"
)]
mod sandbox;
mod signals;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod tree;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::{Activity, Input, Interest, Stream, Usage, READ_BYTES};
use crate::launch::Launch;
use crate::{Program, Scratch};
use janitor::Ticket;
pub(crate) use sandbox::check_sandbox;
use sandbox::{Sandbox, Warden};
pub use signals::{describe_exit, is_interrupted, SignalDeferral};
use tree::ProcessTree;

/// How much a forked child may grow between measuring itself and `exec`.
const FORK_GROWTH_KIB: u64 = 512;

/// One run of a [`Program`], with all that it starts. Dropping it ends them.
pub struct Process {
    leader: Pid,
    tree: ProcessTree,
    input: Option<OwnedFd>,
    /// The reader has gone. The pipe stays open, to count what it left unread.
    input_is_broken: bool,
    input_is_paced: bool,
    /// The paced input was seen to be empty since the last write.
    input_is_drained: bool,
    outputs: [Output; 2],
    buffer: Box<[u8]>,
    /// `ru_maxrss` starts from the size of the fork, so only a figure above this is the program's.
    inherited_kib: u64,
    ended: Option<(ExitStatus, Usage)>,
    warden: Option<Warden>,
    is_warden_asked: bool,
    ticket: Option<Ticket>,
    /// The folder goes after the processes that write to it, and before a held-back Ctrl-C.
    _folder: Option<Scratch>,
    _deferral: SignalDeferral,
}

struct Output {
    pipe: Option<OwnedFd>,
    is_ready: bool,
    /// Once the process has been ended, how much it left in the pipe.
    remaining: Option<u64>,
}

impl Process {
    /// Starts `program`, with a stack that may grow to `stack_bytes`.
    pub fn spawn(program: &Program, input: Input, stack_bytes: u64) -> io::Result<Self> {
        let deferral = SignalDeferral::begin();
        let Launch {
            mut command,
            folder,
            policy,
        } = Launch::of(program)?;
        let ticket = Ticket::for_command(&mut command);
        let mut tree = ProcessTree::prepare(ticket.mark(), policy.is_some());
        let (mut size_reader, size_writer) = io::pipe()?;
        let mut stack = rustix::process::getrlimit(Resource::Stack);
        stack.current = Some(stack_bytes.min(stack.maximum.unwrap_or(u64::MAX)));
        let prepare_child = move || {
            // A system that refuses this size leaves the usual one.
            let _ = rustix::process::setrlimit(Resource::Stack, stack);
            // A core dump would delay the verdict and litter the folder.
            rustix::process::setrlimit(
                Resource::Core,
                Rlimit {
                    current: Some(0),
                    maximum: Some(0),
                },
            )?;
            tree::die_with_parent()?;
            rustix::io::write(&size_writer, &rusage::own_peak_kib().to_ne_bytes())?;
            Ok(())
        };
        // SAFETY: the closure makes only system calls; it neither allocates nor takes a lock.
        unsafe { command.pre_exec(prepare_child) };
        let sandbox = policy.map(|policy| Sandbox::around(&mut command, policy));
        let sandbox = sandbox.transpose()?;
        let piped = Stdio::piped;
        command
            .process_group(0)
            .stdin(input.into_stdio()?)
            .stdout(piped())
            .stderr(piped());
        let mut child = command.spawn()?;

        let leader = Pid::from_child(&child);
        let input = child.stdin.take().map(OwnedFd::from);
        tree.found(leader, input.as_ref());
        let pipes = [
            child.stdout.take().map(OwnedFd::from),
            child.stderr.take().map(OwnedFd::from),
        ];
        let mut process = Self {
            leader,
            tree,
            input,
            input_is_broken: false,
            input_is_paced: false,
            input_is_drained: false,
            outputs: pipes.map(|pipe| Output {
                pipe,
                is_ready: false,
                remaining: None,
            }),
            buffer: vec![0; READ_BYTES].into(),
            inherited_kib: 0,
            ended: None,
            warden: None,
            is_warden_asked: false,
            ticket: Some(ticket),
            _folder: folder,
            _deferral: deferral,
        };
        if let Some(sandbox) = sandbox {
            process.warden = sandbox.entered_by(leader)?;
        }
        let outputs = process.outputs.iter().flat_map(|output| &output.pipe);
        for pipe in outputs.chain(&process.input) {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        let mut size = [0; 8];
        size_reader.read_exact(&mut size)?;
        process.inherited_kib = u64::from_ne_bytes(size) + FORK_GROWTH_KIB;
        Ok(process)
    }

    /// From now on writes only into an empty pipe. Returns whether the system allows that.
    pub fn pace_input(&mut self) -> bool {
        self.input_is_paced = self
            .input
            .as_ref()
            .is_some_and(tree::signal_only_when_empty);
        self.input_is_paced
    }

    /// Writes what the pipe takes now, and returns how much that was.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        let Some(pipe) = self.input.as_ref().filter(|_| !self.input_is_broken) else {
            return 0;
        };
        if !self.input_is_drained && self.bytes_in_input_pipe() > 0 {
            return 0;
        }
        self.input_is_drained = false;
        rustix::io::write(pipe, bytes).unwrap_or_else(|error| {
            self.input_is_broken = error == Errno::PIPE;
            0
        })
    }

    /// Lets it see the end of its input.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// How much of a paced input is written and not yet read.
    pub fn bytes_in_input_pipe(&self) -> usize {
        let pipe = self.input.as_ref().filter(|_| self.input_is_paced);
        pipe.and_then(|pipe| rustix::io::ioctl_fionread(pipe).ok())
            .unwrap_or(0) as usize
    }

    /// Reads what the last wait found ready or, after [`Self::end`], what is left.
    pub fn read(&mut self, stream: Stream) -> io::Result<Vec<u8>> {
        let output = &mut self.outputs[stream as usize];
        let was_ready = std::mem::take(&mut output.is_ready);
        let is_ready = output
            .remaining
            .map_or(was_ready, |remaining| remaining > 0);
        let Some(pipe) = output.pipe.as_ref().filter(|_| is_ready) else {
            return Ok(Vec::new());
        };
        let length = match rustix::io::read(pipe, &mut *self.buffer) {
            Err(Errno::AGAIN | Errno::INTR) => return Ok(Vec::new()),
            result => result?,
        };
        if length == 0 {
            output.pipe = None;
        }
        output.remaining = output
            .remaining
            .map(|left| left.saturating_sub(length as u64));
        Ok(self.buffer[..length].to_vec())
    }

    /// Whether the end of `stream` has been read.
    pub fn has_closed(&self, stream: Stream) -> bool {
        self.outputs[stream as usize].pipe.is_none()
    }

    /// Whether the first process has exited.
    pub fn has_exited(&mut self) -> io::Result<bool> {
        // It is not reaped here, so that its id stays reserved for the group.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(rustix::process::waitid(WaitId::Pid(self.leader), options)?.is_some())
    }

    /// The use so far. Near `memory_limit_kib` it takes more care over several processes.
    pub fn usage(&mut self, memory_limit_kib: u64) -> Usage {
        self.tree.usage(memory_limit_kib)
    }

    /// What its threads are doing now.
    pub fn activity(&mut self) -> Activity {
        self.tree.activity()
    }

    /// How long its threads, and this one since it started, were ready to run but had no core.
    pub fn time_without_a_core(&self) -> Duration {
        self.tree.time_without_a_core()
    }

    /// Kills the process and all that it started, and reaps it.
    pub fn end(&mut self) -> io::Result<(ExitStatus, Usage)> {
        if let Some(ended) = self.ended {
            return Ok(ended);
        }
        let sampled = self.tree.usage(u64::MAX);
        // These fail only if there is nothing left to kill. The leader may have left its group.
        let _ = rustix::process::kill_process_group(self.leader, Signal::KILL);
        let _ = rustix::process::kill_process(self.leader, Signal::KILL);
        self.tree.kill();
        (self.ticket, self.warden) = (None, None);
        let (status, cpu_time, peak_kib) = rusage::reap(self.leader)?;
        let peak_kib = Some(peak_kib).filter(|&kib| kib > self.inherited_kib);
        let usage = Usage {
            cpu_time: sampled.cpu_time.max(Some(cpu_time)),
            peak_kib: sampled.peak_kib.max(peak_kib),
            ..sampled
        };
        self.ended = Some((status, usage));
        for output in &mut self.outputs {
            let remaining = output
                .pipe
                .as_ref()
                .map(rustix::io::ioctl_fionread)
                .transpose()?;
            output.remaining = remaining.or(Some(0));
        }
        Ok((status, usage))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// Waits up to `timeout` for a pipe of interest to be ready, or for a signal. A confined process
/// needs this called while it runs, as some of its system calls are answered here.
pub fn wait<const N: usize>(
    mut processes: [(&mut Process, Interest); N],
    timeout: Duration,
) -> io::Result<()> {
    let (mut polled, mut flags) = (Vec::new(), Vec::new());
    for (process, interest) in &mut processes {
        // Asked now, while the programs work, the next write need not wait for the answer.
        process.input_is_drained = process.input_is_drained || process.bytes_in_input_pipe() == 0;
        let is_running = process.ended.is_none();
        let wants_input = is_running && interest.input && !process.input_is_broken;
        if let Some(pipe) = process.input.as_ref().filter(|_| wants_input) {
            polled.push(PollFd::new(pipe, PollFlags::OUT));
            flags.push((
                &mut process.input_is_broken,
                PollFlags::ERR | PollFlags::HUP,
            ));
        }
        for (output, is_wanted) in process.outputs.iter_mut().zip([interest.output, true]) {
            if let Some(pipe) = output.pipe.as_ref().filter(|_| is_running && is_wanted) {
                polled.push(PollFd::new(pipe, PollFlags::IN));
                flags.push((&mut output.is_ready, PollFlags::all()));
            }
        }
        if let Some(warden) = &process.warden {
            polled.push(PollFd::from_borrowed_fd(warden.requests(), PollFlags::IN));
            flags.push((&mut process.is_warden_asked, PollFlags::all()));
        }
    }
    polling::poll(&mut polled, timeout)?;
    for (pipe, (flag, events)) in polled.iter().zip(flags) {
        *flag = pipe.revents().intersects(events);
    }
    for (process, _) in processes {
        if std::mem::take(&mut process.is_warden_asked) {
            process.warden.take_if(|warden| !warden.answer());
        }
    }
    Ok(())
}

/// Ends this process's standard output, so that its reader sees the end while the process runs on.
pub fn close_own_output() -> io::Result<()> {
    let nowhere = File::options().write(true).open("/dev/null")?;
    Ok(rustix::stdio::dup2_stdout(nowhere)?)
}

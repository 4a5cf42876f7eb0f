//! Holds a contestant's program to its limits, whoever its judge is.

use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::peer::Peer;
use super::sys::{self, Activity, Usage};
use super::{Limits, Program, Report, RunError, Transcript};
use crate::verdict::{Fault, Outcome, Verdict};

/// How often time and memory are sampled.
pub(super) const TICK: Duration = Duration::from_millis(10);
/// How often to look for an exit that is probably under way.
pub(super) const EXIT_TICK: Duration = Duration::from_micros(200);
/// How long the dialogue must be silent before a blocked contestant is called idle.
const SILENCE_BEFORE_IDLE: Duration = Duration::from_millis(150);
/// On a loaded machine a busy contestant may get this many wall-clock limits to use its CPU time.
const LOAD_ALLOWANCE: u32 = 10;

const FLUSH_HINT: &str = "End each line with a line break and flush it: fflush(stdout) in C, \
    cout << endl in C++, print(..., flush=True) in Python, flush() on the writer in Java, Go or Rust";

/// Why a contestant's game stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Exited,
    OverLimit,
    /// It is blocked on input that will not come.
    Starved,
    OutOfWallTime,
    /// The judge has heard enough.
    Dismissed,
}

pub(super) struct Contestant {
    pub peer: Peer,
    limits: Limits,
    started: Instant,
    judge_time: Duration,
    last_sample: Option<Instant>,
    last_heard: Instant,
}

impl Contestant {
    pub fn start(program: &Program, limits: Limits) -> Result<Self, RunError> {
        let peer = Peer::start(program)?;
        let started = Instant::now();
        Ok(Self {
            peer,
            limits,
            started,
            judge_time: Duration::ZERO,
            last_sample: None,
            last_heard: started,
        })
    }

    /// Takes time that the judge spent off the contestant's wall clock.
    pub fn excuse(&mut self, judge_time: Duration) {
        self.judge_time += judge_time;
        self.last_heard = Instant::now();
    }

    /// How long the runner may wait before it calls [`Self::check`] again.
    pub fn patience(&self) -> Duration {
        let is_exiting = self.peer.has_closed_output() && self.last_heard.elapsed() < 2 * TICK;
        if is_exiting {
            EXIT_TICK
        } else {
            TICK
        }
    }

    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        let was_closed = self.peer.has_closed_output();
        let bytes = self.peer.receive()?;
        if !bytes.is_empty() || was_closed != self.peer.has_closed_output() {
            self.last_heard = Instant::now();
        }
        Ok(bytes)
    }

    /// Says whether the game has to stop. It is cheap enough to call after every exchange.
    ///
    /// `judge_is_waiting` vouches that the judge has said all that it can, and that a wait since the
    /// last call found no output. Silence alone proves nothing: the runner itself may have stalled.
    pub fn check(&mut self, judge_is_waiting: bool) -> io::Result<Option<Stop>> {
        let is_due = self
            .last_sample
            .is_none_or(|sampled| sampled.elapsed() >= TICK);
        if (is_due || self.peer.has_closed_output()) && self.peer.process.has_exited()? {
            return Ok(Some(Stop::Exited));
        }
        if !is_due {
            return Ok(None);
        }
        self.last_sample = Some(Instant::now());
        if excess(
            self.peer.process.usage(self.limits.memory_kib()),
            self.limits,
        )
        .is_some()
        {
            return Ok(Some(Stop::OverLimit));
        }
        let is_silent = judge_is_waiting && self.last_heard.elapsed() >= SILENCE_BEFORE_IDLE;
        let (wall_time, wall_limit) = (self.wall_time(), self.limits.wall_time());
        if !is_silent && wall_time <= wall_limit {
            return Ok(None);
        }
        Ok(match self.peer.look() {
            Activity::Starved { .. } if is_silent => Some(Stop::Starved),
            Activity::Running if wall_time <= wall_limit.saturating_mul(LOAD_ALLOWANCE) => None,
            _ => (wall_time > wall_limit).then_some(Stop::OutOfWallTime),
        })
    }

    /// Ends the contestant and all that it started. Its output so far can still be received.
    pub fn end(&mut self, stop: Stop) -> io::Result<Ending> {
        let (wall_time, closed_output) = (self.wall_time(), self.peer.has_closed_output());
        let (status, usage) = self.peer.process.end()?;
        Ok(Ending {
            stop,
            status,
            usage,
            wall_time,
            closed_output,
            limits: self.limits,
        })
    }

    pub fn report(
        mut self,
        ending: &Ending,
        outcome: Outcome,
        transcript: Transcript,
    ) -> Result<Report, RunError> {
        Ok(Report {
            outcome,
            cpu_time: ending.usage.cpu_time,
            wall_time: ending.wall_time,
            peak_kib: ending.usage.peak_kib,
            transcript,
            stderr_tail: self.peer.stderr_tail()?,
        })
    }

    fn wall_time(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.judge_time)
    }
}

/// How a contestant's program ended.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    stop: Stop,
    status: ExitStatus,
    usage: Usage,
    wall_time: Duration,
    closed_output: bool,
    limits: Limits,
}

impl Ending {
    /// Whether the contestant itself ended its output, with no crash.
    pub fn output_is_whole(&self) -> bool {
        match self.stop {
            Stop::Exited => self.status.success(),
            _ => self.closed_output,
        }
    }

    /// What the contestant did wrong, apart from what it wrote.
    pub fn failure(&self, has_answered: bool) -> Option<Fault> {
        if self.stop != Stop::Exited && self.closed_output && !has_answered {
            return Some(Fault::malformed("closed its output before the answer"));
        }
        let wall_limit = self.limits.wall_time();
        excess(self.usage, self.limits).or_else(|| match self.stop {
            Stop::Exited if !self.status.success() => {
                Some(Fault::new(Verdict::RuntimeError, sys::describe_exit(self.status)))
            }
            Stop::Exited | Stop::OverLimit | Stop::Dismissed => None,
            Stop::Starved | Stop::OutOfWallTime if has_answered => {
                Some(Fault::idle(format!("answered, but did not exit within {wall_limit:?}")))
            }
            Stop::Starved => Some(Fault::idle(format!(
                "both sides wait for input, so a flush is probably missing. {FLUSH_HINT}"
            ))),
            Stop::OutOfWallTime => Some(Fault::idle(format!(
                "no answer within {wall_limit:?} of wall-clock time; is a flush missing? {FLUSH_HINT}"
            ))),
        })
    }
}

fn excess(usage: Usage, limits: Limits) -> Option<Fault> {
    if let Some(peak_kib) = usage.peak_kib.filter(|&peak| peak > limits.memory_kib()) {
        let (used, limit) = (peak_kib.div_ceil(1024), limits.memory_mib);
        let reason = format!("reached {used} MiB of memory; the limit is {limit} MiB");
        return Some(Fault::new(Verdict::MemoryLimitExceeded, reason));
    }
    usage
        .cpu_time
        .filter(|&time| time > limits.cpu_time)
        .map(|_| {
            let reason = format!("used more than {:?} of CPU time", limits.cpu_time);
            Fault::new(Verdict::TimeLimitExceeded, reason)
        })
}

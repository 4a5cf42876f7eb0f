//! Holds a contestant's program to its limits, whoever its opponent is.

use std::io;
use std::time::{Duration, Instant};

use process::{Activity, Input, Program, Usage, MAX_PROCESSES, MAX_THREADS};

use super::{OpponentState, TICK};
use crate::blame::{Ending, Stop};
use crate::limits::Limits;
use crate::running::{Role, RunningProgram};
use crate::unjudged::Unjudged;
use crate::verdict::{Fault, Verdict};

/// How often to look for an exit that is probably under way.
const EXIT_TICK: Duration = Duration::from_micros(100);
/// Samples start this close and spread out, or a quick program would end unmeasured.
const FIRST_TICK: Duration = Duration::from_micros(300);
/// How long the dialogue must be silent before a blocked contestant is called idle.
const SILENCE_BEFORE_IDLE: Duration = Duration::from_millis(150);
/// At the wall-clock limit, a shorter silence than this is only a pause in the dialogue.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// On a loaded machine a contestant may get this many wall-clock limits to use its CPU time.
const LOAD_ALLOWANCE: u32 = 10;

pub(crate) struct LimitedProgram {
    pub program: RunningProgram,
    /// The rounds in which the opponent was not thinking.
    pub wall_time: Duration,
    pub output_bytes: u64,
    limits: Limits,
    silence: Duration,
    last_sample: Instant,
    tick: Duration,
}

impl LimitedProgram {
    pub fn start(program: &Program, input: Input, limits: Limits) -> Result<Self, Unjudged> {
        Self::start_as(Role::Contestant, program, input, limits)
    }

    pub(super) fn start_as(
        role: Role,
        program: &Program,
        input: Input,
        limits: Limits,
    ) -> Result<Self, Unjudged> {
        Ok(Self {
            program: RunningProgram::start(role, program, input, limits.memory_mib)?,
            wall_time: Duration::ZERO,
            output_bytes: 0,
            limits,
            silence: Duration::ZERO,
            last_sample: Instant::now(),
            tick: FIRST_TICK,
        })
    }

    /// How long the runner may wait before it calls [`Self::check`] again.
    pub(super) fn patience(&self) -> Duration {
        let is_exiting = self.program.has_closed_output() && self.silence < 2 * TICK;
        if is_exiting {
            EXIT_TICK
        } else {
            self.tick
        }
    }

    pub(super) fn receive(&mut self) -> io::Result<Vec<u8>> {
        let was_closed = self.program.has_closed_output();
        let bytes = self.program.receive()?;
        self.output_bytes += bytes.len() as u64;
        if !bytes.is_empty() || was_closed != self.program.has_closed_output() {
            self.silence = Duration::ZERO;
        }
        Ok(bytes)
    }

    /// What it wrote before it was ended.
    pub(super) fn receive_rest(&mut self) -> io::Result<Vec<u8>> {
        let mut rest = Vec::new();
        loop {
            match self.receive()? {
                bytes if bytes.is_empty() => return Ok(rest),
                bytes => rest.extend(bytes),
            }
        }
    }

    /// Counts a round that took `time`, and says whether the game has to stop.
    pub(super) fn check(
        &mut self,
        time: Duration,
        opponent: &OpponentState,
    ) -> io::Result<Option<Stop>> {
        if *opponent == OpponentState::Thinking {
            self.silence = Duration::ZERO;
        } else {
            self.wall_time += time;
            self.silence += time;
        }
        if let OpponentState::Stopping(stop) = opponent {
            return Ok(Some(stop.clone()));
        }
        let is_due = self.last_sample.elapsed() >= self.tick;
        if (is_due || self.program.has_closed_output()) && self.program.process.has_exited()? {
            return Ok(Some(Stop::Exited));
        }
        if !is_due {
            return Ok(None);
        }
        let usage = self.program.process.usage(self.limits.memory_kib());
        let stop = match excess(usage, self.limits) {
            Some(_) => Some(Stop::OverLimit),
            None => self.idleness(*opponent == OpponentState::Starved),
        };
        self.last_sample = Instant::now();
        self.tick = TICK.min(2 * self.tick);
        Ok(stop)
    }

    fn idleness(&mut self, is_opponent_starved: bool) -> Option<Stop> {
        let may_be_starved = is_opponent_starved && self.silence >= SILENCE_BEFORE_IDLE;
        let limit = self.limits.wall_time();
        if !may_be_starved && self.wall_time <= limit {
            return None;
        }
        let activity = self.program.look();
        if may_be_starved && matches!(activity, Activity::Starved { .. }) {
            return Some(Stop::Starved);
        }
        if self.wall_time <= limit {
            return None;
        }
        let may_be_load = activity == Activity::Running
            || self
                .wall_time
                .saturating_sub(self.program.time_without_a_core())
                <= limit;
        match activity {
            _ if may_be_load && self.wall_time <= limit.saturating_mul(LOAD_ALLOWANCE) => None,
            _ if self.silence < LONGEST_PAUSE.min(limit / 2) => Some(Stop::KeptAsking(limit)),
            Activity::Running | Activity::Asleep => Some(Stop::OutOfWallTime(limit)),
            _ => Some(Stop::Stalled(limit)),
        }
    }

    /// Ends the contestant and all that it started. Its output so far can still be received.
    pub(super) fn end(&mut self, stop: Stop) -> io::Result<(Ending, Usage)> {
        let hung_up = stop != Stop::Exited && self.program.has_closed_output();
        let (status, usage) = self.program.process.end()?;
        let stop = match stop {
            Stop::Exited if !status.success() => Stop::Crashed(process::describe_exit(status)),
            other => other,
        };
        let excess = final_excess(usage, self.wall_time, self.limits);
        Ok((
            Ending {
                stop,
                excess,
                hung_up,
            },
            usage,
        ))
    }
}

fn excess(usage: Usage, limits: Limits) -> Option<Fault> {
    if usage.had_too_many_tasks {
        let reason = format!("had more than {MAX_PROCESSES} processes or {MAX_THREADS} threads");
        return Some(Fault::new(Verdict::RuntimeError, reason));
    }
    if let Some(peak_kib) = usage.peak_kib.filter(|&peak| peak > limits.memory_kib()) {
        let (used, limit) = (peak_kib.div_ceil(1024), limits.memory_mib);
        let reason = format!("reached {used} MiB of memory; the limit is {limit} MiB");
        return Some(Fault::new(Verdict::MemoryLimitExceeded, reason));
    }
    if usage.cpu_time > Some(limits.cpu_time) {
        let reason = format!("used more than {:?} of CPU time", limits.cpu_time);
        return Some(Fault::new(Verdict::TimeLimitExceeded, reason));
    }
    None
}

/// A limit that was not measured must not pass as met, so wall-clock time stands in for CPU time.
fn final_excess(usage: Usage, wall_time: Duration, limits: Limits) -> Option<Fault> {
    let (measured, limit) = (excess(usage, limits), limits.cpu_time);
    if measured.is_none() && usage.cpu_time.is_none() && wall_time > limit {
        let reason = format!("ran for more than {limit:?}, and its CPU time could not be measured");
        return Some(Fault::new(Verdict::TimeLimitExceeded, reason));
    }
    measured
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wall_time_stands_in_only_for_cpu_time_that_was_not_measured() {
        let too_slow = Some(Verdict::TimeLimitExceeded);
        for (cpu_ms, wall_ms, expected) in [
            (None, 900, None),
            (None, 1_100, too_slow),
            (Some(10), 1_100, None),
            (Some(1_100), 600, too_slow),
        ] {
            let usage = Usage {
                cpu_time: cpu_ms.map(Duration::from_millis),
                ..Usage::default()
            };
            let wall_time = Duration::from_millis(wall_ms);
            let fault = final_excess(usage, wall_time, Limits::of_statement(1, 64));
            assert_eq!(fault.map(|it| it.verdict), expected, "{cpu_ms:?} {wall_ms}");
        }
    }
}

//! What a contestant and its judge may use.

use std::time::Duration;

/// The memory of an interactor or a checker, in MiB, unless the contestant gets more.
pub const JUDGE_MEMORY_MIB: u64 = 2 << 10;
pub(crate) const USUAL_OUTPUT_MIB: u64 = 64;
const REPLY_TIMES_IN_ALL: u32 = 6;
const LEAST_JUDGE_TIME: Duration = Duration::from_secs(10);

/// What a contestant may use in one game, or in one pass of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time, over all its threads and processes.
    pub cpu_time: Duration,
    /// Peak resident memory, in MiB. The stack may grow as large.
    pub memory_mib: u64,
    /// Standard output, in MiB: 64 unless changed. A judge in this process sets its own bounds.
    pub output_mib: u64,
    wall_time: Option<Duration>,
    judge_time: Option<Duration>,
}

impl Limits {
    /// Limits on CPU time and on memory in MiB.
    pub const fn new(cpu_time: Duration, memory_mib: u64) -> Self {
        Self {
            cpu_time,
            memory_mib,
            output_mib: USUAL_OUTPUT_MIB,
            wall_time: None,
            judge_time: None,
        }
    }

    /// Limits in whole seconds and MiB, as a statement gives them.
    pub const fn of_statement(seconds: u64, memory_mib: u64) -> Self {
        Self::new(Duration::from_secs(seconds), memory_mib)
    }

    /// Sets [`Self::output_mib`].
    #[must_use]
    pub const fn with_output_mib(mut self, output_mib: u64) -> Self {
        self.output_mib = output_mib;
        self
    }

    /// Sets [`Self::wall_time`].
    #[must_use]
    pub const fn with_wall_time(mut self, time: Duration) -> Self {
        self.wall_time = Some(time);
        self
    }

    /// Sets [`Self::judge_time`].
    #[must_use]
    pub const fn with_judge_time(mut self, time: Duration) -> Self {
        self.judge_time = Some(time);
        self
    }

    /// The limit on wall-clock time: unless set, twice the CPU limit, and 2 s for a slow start.
    pub fn wall_time(&self) -> Duration {
        let twice = self.cpu_time.saturating_mul(2);
        self.wall_time
            .unwrap_or(twice.saturating_add(Duration::from_secs(2)))
    }

    /// How long an interactor may take over one reply: unless set, 10 s or the wall-clock limit,
    /// whichever is longer. A contestant that keeps it answering the same questions for that long loses.
    /// In all, an interactor or a checker gets six times as much.
    pub fn judge_time(&self) -> Duration {
        self.judge_time
            .unwrap_or(LEAST_JUDGE_TIME.max(self.wall_time()))
    }

    pub(crate) fn judge_time_in_all(&self) -> Duration {
        self.judge_time().saturating_mul(REPLY_TIMES_IN_ALL)
    }

    pub(crate) fn with_judge_time_in_all(self, time: Duration) -> Self {
        self.with_judge_time(time / REPLY_TIMES_IN_ALL)
    }

    /// The limits of a program that works for the judge, such as a checker.
    pub fn for_helper(&self) -> Self {
        let time = self.judge_time_in_all();
        Self::new(time, JUDGE_MEMORY_MIB.max(self.memory_mib))
            .with_wall_time(time)
            .with_output_mib(USUAL_OUTPUT_MIB.max(self.output_mib))
    }

    pub(crate) fn memory_kib(&self) -> u64 {
        self.memory_mib.saturating_mul(1 << 10)
    }

    /// [`Self::output_mib`] in bytes.
    pub fn output_bytes(&self) -> u64 {
        self.output_mib.saturating_mul(1 << 20)
    }
}

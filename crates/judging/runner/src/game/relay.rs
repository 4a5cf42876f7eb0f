//! The opponent that is an interactor: carries the bytes between it and the contestant.
//!
//! Blame must not depend on which process exits first. So when the contestant stops, the
//! interactor's input stays open until it has either ruled on the bytes so far or asked for more.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::output_filter::{Markers, OutputFilter};
use super::thinking::ThinkingClock;
use super::{lap, Opponent, OpponentState, Table, TICK};
use crate::blame::{Ending, OutputState, Stop};
use crate::limits::Limits;
use crate::remedy::Remedy;
use crate::report::Report;
use crate::running::{self, Role, RunningProgram};
use crate::transcript::Speaker;
use crate::unjudged::JudgeRole::Interactor;
use crate::unjudged::Unjudged;
use crate::verdict::{Fault, Outcome, Verdict};
use process::Program;
use process::{Activity, Input};

/// One side's output waits in its pipe while the other side has this much still to take.
const MAX_QUEUED_BYTES: usize = 1 << 20;
/// Right solutions repeat questions too, to a judge that answers at random, but not this often.
const MAX_REPEATED_LINES: usize = 2_000;
/// How long an interactor that may or may not be waiting for input gets, after a contestant has
/// failed and after one has finished, before it is taken to want more.
const DOUBT_AFTER_FAILURE: Duration = Duration::from_secs(2);
const DOUBT_AFTER_FINISH: Duration = Duration::from_millis(50);
/// How often to look at an interactor whose verdict is awaited.
const VERDICT_TICK: Duration = Duration::from_micros(500);
const EARLY_END: &str = "the output ended before the answer";

/// Reads an interactor's outcome from its exit and its standard error.
type ReadOutcome<'a> = &'a dyn Fn(ExitStatus, Vec<String>) -> Result<Outcome, Unjudged>;

/// How closely the runner itself looks at the contestant's output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutputChecks {
    /// Whether it finds faults of its own, rather than leave all to the interactor.
    pub is_strict: bool,
    /// Whether a rejection before any output was read is the interactor's own failure.
    pub must_read_to_reject: bool,
    pub markers: Option<Markers>,
}

pub(crate) struct Relay<'a> {
    interactor: RunningProgram,
    read_outcome: ReadOutcome<'a>,
    checks: OutputChecks,
    /// The interactor's own limits.
    limits: Limits,
    filter: OutputFilter,
    clock: ThinkingClock,
    last_speaker: Speaker,
    interactor_bytes: u64,
    activity: Activity,
    last_look: Instant,
    /// Set once the interactor has exited.
    outcome: Option<Outcome>,
}

impl<'a> Relay<'a> {
    /// Starts `interactor`, for a contestant that has `limits`.
    pub fn start(
        interactor: &Program,
        read_outcome: ReadOutcome<'a>,
        checks: OutputChecks,
        limits: Limits,
    ) -> Result<Self, Unjudged> {
        let own_limits = limits.for_helper();
        let mut interactor =
            RunningProgram::start(Role::Judge, interactor, Input::Pipe, own_limits.memory_mib)?;
        if checks.is_strict {
            interactor.hold_back_last_line();
        }
        Ok(Self {
            interactor,
            read_outcome,
            checks,
            limits: own_limits,
            filter: OutputFilter::new(limits, checks.is_strict, checks.markers),
            clock: ThinkingClock::new(limits),
            last_speaker: Speaker::Judge,
            interactor_bytes: 0,
            activity: Activity::Unknown,
            last_look: Instant::now(),
            outcome: None,
        })
    }

    /// Waits for the interactor's exit. Given `most_doubt`, it also stops waiting once the
    /// interactor asks for more input, or may have been asking for that long. It returns the limit
    /// on an endless dialogue if the output that is left would take longer.
    fn await_outcome(
        &mut self,
        most_doubt: Option<Duration>,
        table: &mut Table,
    ) -> Result<Option<Duration>, Unjudged> {
        self.activity = Activity::Running;
        let (mut round_start, mut doubt) = (Instant::now(), Duration::ZERO);
        while self.outcome.is_none() {
            running::wait([(&mut self.interactor, true)], VERDICT_TICK)?;
            let time = lap(&mut round_start);
            self.clock.charge(time)?;
            let has_spoken = self.hear_interactor(table)?;
            if let Some(limit) = self.spent_limit() {
                return Ok(Some(limit));
            }
            // The game goes on only once it is seen to wait, so that is looked for often.
            let interval = most_doubt.map_or(TICK, |_| VERDICT_TICK);
            self.watch_interactor(interval, !has_spoken, table)?;
            doubt += time.min(TICK);
            match (self.activity, most_doubt) {
                (Activity::Running | Activity::Asleep, _) => doubt = Duration::ZERO,
                (Activity::Starved { .. }, Some(_)) => break,
                (_, Some(most)) if doubt > most => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn hear_contestant(&mut self, output: &[u8], table: &mut Table) -> Result<(), Unjudged> {
        if !output.is_empty() && self.filter.fault.is_none() {
            let passed = self.filter.pass(output);
            if self.outcome.is_none() || self.checks.is_strict {
                self.interactor.send(&passed);
            }
            table.transcript.record(Speaker::Contestant, output)?;
            self.note_speech(Speaker::Contestant);
        }
        Ok(())
    }

    fn hear_interactor(&mut self, table: &mut Table) -> Result<bool, Unjudged> {
        let output = self.interactor.receive()?;
        if !output.is_empty() {
            self.interactor_bytes += output.len() as u64;
            if self.interactor_bytes > self.limits.output_bytes() {
                let limit = self.limits.output_mib;
                return Err(Interactor
                    .failed(format!("wrote more than {limit} MiB"))
                    .into());
            }
            table.contestant.program.send(&output);
            table.transcript.record(Speaker::Judge, &output)?;
            self.note_speech(Speaker::Judge);
        } else if self.interactor.has_closed_output() {
            table.contestant.program.close_input();
        }
        Ok(!output.is_empty())
    }

    fn note_speech(&mut self, speaker: Speaker) {
        self.last_speaker = speaker;
        self.clock
            .end_reply(speaker == Speaker::Judge && self.seems_endless());
        if self.activity != Activity::Unknown {
            self.activity = Activity::Running;
        }
    }

    /// Takes the interactor's outcome if it has exited, and otherwise sees what it is doing.
    fn watch_interactor(
        &mut self,
        interval: Duration,
        is_quiet: bool,
        table: &mut Table,
    ) -> Result<(), Unjudged> {
        let is_due = self.last_look.elapsed() >= interval;
        if self.outcome.is_some() || !(is_due || self.interactor.has_closed_output()) {
            return Ok(());
        }
        if self.interactor.process.has_exited()? {
            return self.take_outcome(table);
        }
        if is_due {
            self.last_look = Instant::now();
            let limit_kib = self.limits.memory_kib();
            if self.interactor.process.usage(limit_kib).peak_kib > Some(limit_kib) {
                let limit = self.limits.memory_mib;
                return Err(Interactor
                    .failed(format!("used more than {limit} MiB of memory"))
                    .into());
            }
            if is_quiet {
                self.activity = self.interactor.look();
            }
        }
        Ok(())
    }

    fn take_outcome(&mut self, table: &mut Table) -> Result<(), Unjudged> {
        let (status, _) = self.interactor.process.end()?;
        while self.hear_interactor(table)? {}
        table.contestant.program.close_input();
        let outcome = (self.read_outcome)(status, self.interactor.stderr_tail()?)?;
        let has_read = self.filter.passed_bytes() > self.interactor.unread_bytes()
            || self.interactor.is_input_closed();
        if let Some(Fault { reason, .. }) = outcome
            .fault()
            .filter(|_| self.checks.must_read_to_reject && !has_read)
        {
            return Err(Interactor
                .failed(format!("gave up before it had read any output: {reason}"))
                .into());
        }
        self.outcome = Some(outcome);
        Ok(())
    }

    fn is_flooded(&self) -> bool {
        self.interactor.queued_bytes() >= MAX_QUEUED_BYTES && self.outcome.is_none()
    }

    /// Whether the contestant is far ahead of the replies, or has long asked nothing new.
    fn seems_endless(&self) -> bool {
        self.is_flooded() || self.filter.repeated_lines() >= MAX_REPEATED_LINES
    }

    fn is_starved(&self) -> bool {
        matches!(self.activity, Activity::Starved { .. })
    }

    /// Whether a silence is the interactor's.
    fn is_thinking(&self, table: &Table) -> bool {
        let is_held_up = table.contestant.program.queued_bytes() >= MAX_QUEUED_BYTES;
        match self.activity {
            _ if self.outcome.is_some() || is_held_up => false,
            Activity::Running | Activity::Asleep => true,
            Activity::Listening | Activity::Starved { .. } => false,
            Activity::Unknown => {
                self.last_speaker == Speaker::Contestant && !table.transcript.is_mid_line()
            }
        }
    }

    fn spent_limit(&self) -> Option<Duration> {
        let limit = self
            .clock
            .spent_limit(|| self.interactor.time_without_a_core());
        limit.filter(|_| self.outcome.is_none())
    }

    fn rejection(&self) -> Option<Fault> {
        self.outcome.as_ref()?.fault()
    }

    /// The first fault in the output, whether or not the interactor has seen it.
    fn fault(&self) -> Option<Fault> {
        let has_surplus = self.checks.is_strict
            && self.outcome.is_some()
            && self.filter.has_text_in_last(self.interactor.unread_bytes());
        let surplus = || Fault::malformed("output after the interactor had accepted the answer");
        self.rejection()
            .or_else(|| has_surplus.then(surplus))
            .or_else(|| self.filter.fault.clone())
    }
}

impl Opponent for Relay<'_> {
    fn wait(
        &mut self,
        contestant: &mut RunningProgram,
        patience: Duration,
    ) -> Result<(), Unjudged> {
        let (hears_contestant, hears_interactor) = (
            !self.is_flooded(),
            contestant.queued_bytes() < MAX_QUEUED_BYTES,
        );
        running::wait(
            [
                (contestant, hears_contestant),
                (&mut self.interactor, hears_interactor),
            ],
            patience,
        )
    }

    fn respond(
        &mut self,
        output: &[u8],
        time: Duration,
        table: &mut Table,
    ) -> Result<OpponentState, Unjudged> {
        let has_spoken = self.hear_interactor(table)?;
        self.hear_contestant(output, table)?;
        self.watch_interactor(TICK, !has_spoken && output.is_empty(), table)?;
        let is_thinking = has_spoken || (output.is_empty() && self.is_thinking(table));
        if is_thinking {
            self.clock.charge(time)?;
        }
        if has_spoken {
            self.clock.end_reply(self.seems_endless());
        }
        Ok(if self.fault().is_some() {
            OpponentState::Stopping(Stop::Dismissed)
        } else if let Some(limit) = self.spent_limit() {
            OpponentState::Stopping(Stop::KeptAsking(limit))
        } else if is_thinking {
            OpponentState::Thinking
        } else if self.is_starved() {
            OpponentState::Starved
        } else {
            OpponentState::Listening
        })
    }

    fn rule(
        &mut self,
        rest: &[u8],
        ending: &Ending,
        table: &mut Table,
    ) -> Result<OutputState, Unjudged> {
        self.hear_contestant(rest, table)?;
        if ending.output_is_whole() {
            self.filter.hear_end();
        }
        let is_whole = ending.output_is_whole() && self.filter.fault.is_none();
        let most_doubt = if is_whole {
            DOUBT_AFTER_FINISH
        } else {
            DOUBT_AFTER_FAILURE
        };
        let mut spent_limit = match ending.stop {
            Stop::KeptAsking(limit) if self.outcome.is_none() => Some(limit),
            _ => self.await_outcome(Some(most_doubt), table)?,
        };
        let mut is_owed_a_line = false;
        if is_whole && self.outcome.is_none() && spent_limit.is_none() {
            is_owed_a_line = self.last_speaker == Speaker::Judge
                && !self.filter.may_end_in_answer()
                && self.is_starved();
            self.interactor.close_input();
            spent_limit = self
                .await_outcome(None, table)
                .map_err(|error| match error {
                    Unjudged::Judge(mut failure) => {
                        failure
                            .problem
                            .insert_str(0, "met the end of the contestant's output and ");
                        Unjudged::Judge(failure)
                    }
                    other => other,
                })?;
        }
        Ok(match self.fault() {
            Some(fault) if is_owed_a_line && self.checks.is_strict => {
                OutputState::Unfinished(Fault::malformed(format!("{EARLY_END}: {}", fault.reason)))
            }
            Some(fault) if is_owed_a_line => OutputState::Unfinished(fault),
            Some(fault) => OutputState::Faulty(fault),
            None if self.outcome.is_some() => OutputState::Answered,
            None => OutputState::Unfinished(
                spent_limit.map_or(Fault::malformed(EARLY_END), Fault::kept_asking),
            ),
        })
    }

    fn notices_hang_up(&self) -> bool {
        self.checks.is_strict
    }

    fn annotate(&mut self, report: &mut Report, ending: &Ending) {
        report.outcome.questions = self.filter.questions();
        let has_replied = self.last_speaker == Speaker::Judge && self.interactor_bytes > 0;
        let hint = match ending.stop {
            _ if report.outcome.verdict != Verdict::IdlenessLimitExceeded
                || self.outcome.is_some() =>
            {
                ""
            }
            // Both sides wait in the same way whichever of them forgot to flush.
            Stop::Starved | Stop::Stalled(_) if !has_replied => {
                ". The interactor has not replied, so check that it flushes too"
            }
            _ => "",
        };
        report.outcome.reason += hint;
        if self.outcome.is_none() && self.clock.spent_limit(|| Duration::ZERO).is_some() {
            report.remedy = Some(Remedy::LongerJudgeTime);
        }
        if let Some(outcome) = self.outcome.take() {
            report.outcome.take_in(outcome);
        }
    }
}

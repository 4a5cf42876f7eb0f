//! Plays a program against an interactor, carrying the bytes between them.
//!
//! Blame must not depend on which process exits first. So when the contestant stops, the
//! interactor's input stays open until it has either ruled on the bytes so far or asked for more.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::contestant::{Contestant, Ending, Stop, EXIT_TICK, TICK};
use super::peer::{self, Peer};
use super::screen::{Screen, MAX_OUTPUT_BYTES};
use super::sys::Activity;
use super::transcript::Speaker;
use super::{Limits, Program, Report, RunError, Transcript};
use crate::verdict::{Fault, Outcome, Verdict};

/// One side's output waits in its pipe while the other side has this much still to take.
const MAX_QUEUED_BYTES: usize = 1 << 20;
const INTERACTOR_MEMORY_KIB: u64 = 2 << 20;
/// The least time that the interactor gets for one reply; in all it gets six times as much.
const INTERACTOR_REPLY_TIME: Duration = Duration::from_secs(10);
/// How long an interactor that may or may not be waiting for input gets, after a contestant has
/// failed and after one has finished, before it is taken to want more.
const DOUBT_AFTER_FAILURE: Duration = Duration::from_secs(2);
const DOUBT_AFTER_FINISH: Duration = Duration::from_millis(50);

/// The fault that the interactor found, if any, or its own failure.
pub(super) type Ruling = Result<Option<Fault>, RunError>;

pub(super) fn run(
    interactor: &Program,
    read_ruling: &dyn Fn(ExitStatus, Vec<String>) -> Ruling,
    contestant: &Program,
    limits: Limits,
) -> Result<Report, RunError> {
    let mut interactor = Peer::start(interactor)?;
    interactor.hold_back_last_line();
    let mut relay = Relay {
        interactor,
        read_ruling,
        contestant: Contestant::start(contestant, limits)?,
        screen: Screen::default(),
        transcript: Transcript::new(),
        last_speaker: Speaker::Judge,
        interactor_bytes: 0,
        interactor_activity: Activity::Unknown,
        last_look: Instant::now(),
        reply_limit: INTERACTOR_REPLY_TIME.max(limits.wall_time()),
        thinking_in_all: Duration::ZERO,
        thinking_on_reply: Duration::ZERO,
        rejection: None,
        has_ruled: false,
    };
    let ending = relay.play()?;
    let fault = relay.blame(&ending)?;
    let outcome = Outcome::new(fault.map_or(Ok(()), Err), relay.screen.questions());
    relay.contestant.report(&ending, outcome, relay.transcript)
}

struct Relay<'a> {
    interactor: Peer,
    read_ruling: &'a dyn Fn(ExitStatus, Vec<String>) -> Ruling,
    contestant: Contestant,
    screen: Screen,
    transcript: Transcript,
    last_speaker: Speaker,
    interactor_bytes: usize,
    interactor_activity: Activity,
    last_look: Instant,
    reply_limit: Duration,
    thinking_in_all: Duration,
    thinking_on_reply: Duration,
    rejection: Option<Fault>,
    has_ruled: bool,
}

impl Relay<'_> {
    /// Carries bytes both ways until the contestant stops or is dismissed.
    fn play(&mut self) -> Result<Ending, RunError> {
        let stop = loop {
            let round = Instant::now();
            let hears_contestant = self.interactor.queued_bytes() < MAX_QUEUED_BYTES;
            let hears_interactor = self.contestant.peer.queued_bytes() < MAX_QUEUED_BYTES;
            let patience = self.contestant.patience();
            let peers = [
                (&mut self.contestant.peer, hears_contestant),
                (&mut self.interactor, hears_interactor),
            ];
            peer::wait(peers, patience)?;
            let interactor_spoke = hears_interactor && self.hear_interactor()?;
            let contestant_spoke = hears_contestant && self.hear_contestant()?;
            self.watch_interactor(!interactor_spoke && !contestant_spoke)?;
            if interactor_spoke || (hears_interactor && !contestant_spoke && self.is_thinking()) {
                self.contestant.excuse(round.elapsed());
                self.charge_interactor(round.elapsed())?;
            }
            if self.rejection.is_some() || self.stream_fault().is_some() {
                break Stop::Dismissed;
            }
            if let Some(stop) = self.contestant.check(self.is_starved())? {
                break stop;
            }
        };
        let ending = self.contestant.end(stop)?;
        while self.hear_contestant()? {}
        if ending.output_is_whole() {
            self.screen.hear_end();
        }
        Ok(ending)
    }

    /// Finds the first fault, now that the contestant has ended.
    fn blame(&mut self, ending: &Ending) -> Result<Option<Fault>, RunError> {
        let is_whole = ending.output_is_whole() && self.screen.fault.is_none();
        self.await_ruling(Some(if is_whole {
            DOUBT_AFTER_FINISH
        } else {
            DOUBT_AFTER_FAILURE
        }))?;
        if !self.has_ruled {
            if !is_whole {
                return Ok(self
                    .stream_fault()
                    .or(ending.failure(false))
                    .map(|fault| self.hedge(fault)));
            }
            let is_owed_a_line = self.last_speaker == Speaker::Judge
                && !self.screen.may_end_in_answer()
                && self.is_starved();
            self.interactor.close_input();
            self.await_ruling(None).map_err(|error| match error {
                RunError::Interactor(failure) => RunError::Interactor(format!(
                    "met the end of the contestant's output and {failure}"
                )),
                other => other,
            })?;
            if is_owed_a_line && self.rejection.is_some() {
                let early = || Fault::malformed("the output ended before the answer");
                return Ok(Some(ending.failure(false).unwrap_or_else(early)));
            }
        }
        Ok(self
            .rejection
            .take()
            .or_else(|| self.stream_fault())
            .or(ending.failure(true)))
    }

    /// Waits for the interactor's exit. Given `most_doubt`, it also stops waiting once the
    /// interactor asks for more input, or may have been asking for that long.
    fn await_ruling(&mut self, most_doubt: Option<Duration>) -> Result<(), RunError> {
        self.interactor_activity = Activity::Running;
        let mut last_busy = Instant::now();
        while !self.has_ruled {
            let round = Instant::now();
            peer::wait([(&mut self.interactor, true)], 5 * EXIT_TICK)?;
            let interactor_spoke = self.hear_interactor()?;
            self.watch_interactor(!interactor_spoke)?;
            self.charge_interactor(round.elapsed())?;
            match (self.interactor_activity, most_doubt) {
                (Activity::Running | Activity::Asleep, _) => last_busy = Instant::now(),
                (Activity::Starved { .. }, Some(_)) => break,
                (_, Some(most)) if last_busy.elapsed() > most => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn hear_contestant(&mut self) -> Result<bool, RunError> {
        let output = self.contestant.receive()?;
        if !output.is_empty() && self.screen.fault.is_none() {
            self.interactor.send(&self.screen.pass(&output));
            self.transcript.record(Speaker::Contestant, &output)?;
            self.note_speech(Speaker::Contestant);
        }
        Ok(!output.is_empty())
    }

    fn hear_interactor(&mut self) -> Result<bool, RunError> {
        let output = self.interactor.receive()?;
        if !output.is_empty() {
            self.interactor_bytes += output.len();
            if self.interactor_bytes > MAX_OUTPUT_BYTES {
                return Err(RunError::Interactor("wrote more than 64 MiB".to_owned()));
            }
            self.contestant.peer.send(&output);
            self.transcript.record(Speaker::Judge, &output)?;
            self.note_speech(Speaker::Judge);
        } else if self.interactor.has_closed_output() {
            self.contestant.peer.close_input();
        }
        Ok(!output.is_empty())
    }

    fn note_speech(&mut self, speaker: Speaker) {
        self.last_speaker = speaker;
        self.thinking_on_reply = Duration::ZERO;
        if self.interactor_activity != Activity::Unknown {
            self.interactor_activity = Activity::Running;
        }
    }

    /// Takes the interactor's ruling if it has exited, and otherwise sees what it is doing.
    fn watch_interactor(&mut self, is_quiet: bool) -> Result<(), RunError> {
        let is_due = self.last_look.elapsed() >= TICK;
        if self.has_ruled || !(is_due || self.interactor.has_closed_output()) {
            return Ok(());
        }
        if self.interactor.process.has_exited()? {
            let (status, _) = self.interactor.process.end()?;
            while self.hear_interactor()? {}
            self.contestant.peer.close_input();
            self.rejection = (self.read_ruling)(status, self.interactor.stderr_tail()?)?;
            self.has_ruled = true;
            let has_read = self.screen.passed_bytes() > self.interactor.unread_bytes();
            if let Some(fault) = &self.rejection {
                if !has_read && !self.interactor.is_input_closed() {
                    let reason = &fault.reason;
                    let message = format!("gave up before it had read any output: {reason}");
                    return Err(RunError::Interactor(message));
                }
            }
        } else if is_due {
            self.last_look = Instant::now();
            let peak_kib = self
                .interactor
                .process
                .usage(INTERACTOR_MEMORY_KIB)
                .peak_kib;
            if peak_kib > Some(INTERACTOR_MEMORY_KIB) {
                return Err(RunError::Interactor(
                    "used more than 2 GiB of memory".to_owned(),
                ));
            }
            if is_quiet {
                self.interactor_activity = self.interactor.look();
            }
        }
        Ok(())
    }

    /// Whether the interactor is known to be waiting for more output.
    fn is_starved(&self) -> bool {
        matches!(self.interactor_activity, Activity::Starved { .. })
    }

    /// Whether a silence is the interactor's.
    fn is_thinking(&self) -> bool {
        match self.interactor_activity {
            _ if self.has_ruled => false,
            Activity::Running | Activity::Asleep => true,
            Activity::Listening | Activity::Starved { .. } => false,
            Activity::Unknown => {
                self.last_speaker == Speaker::Contestant && !self.transcript.is_mid_line()
            }
        }
    }

    fn charge_interactor(&mut self, time: Duration) -> Result<(), RunError> {
        self.thinking_on_reply += time;
        self.thinking_in_all += time;
        let (reply_limit, total_limit) = (self.reply_limit, self.reply_limit.saturating_mul(6));
        if self.thinking_on_reply > reply_limit {
            return Err(RunError::Interactor(format!(
                "was silent for {reply_limit:?}"
            )));
        }
        if self.thinking_in_all > total_limit {
            return Err(RunError::Interactor(format!(
                "took more than {total_limit:?}"
            )));
        }
        Ok(())
    }

    /// A fault in the output that the interactor has not seen.
    fn stream_fault(&self) -> Option<Fault> {
        if self.has_ruled && self.screen.has_text_in_last(self.interactor.unread_bytes()) {
            return Some(Fault::malformed(
                "output after the interactor had accepted the answer",
            ));
        }
        self.screen.fault.clone()
    }

    /// Both sides wait in the same way whichever of them forgot to flush.
    fn hedge(&self, mut fault: Fault) -> Fault {
        let has_replied = self.last_speaker == Speaker::Judge && self.interactor_bytes > 0;
        if fault.verdict == Verdict::IdlenessLimitExceeded && !has_replied {
            fault.reason += ". The interactor has not replied, so check that it flushes too";
        }
        fault
    }
}

//! The opponent that is a judge in this process.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use super::{LimitedProgram, Opponent, OpponentState, Table, TICK};
use crate::blame::{Ending, OutputState, Stop};
use crate::limits::Limits;
use crate::report::Report;
use crate::running::{self, RunningProgram};
use crate::transcript::{Speaker, Transcript};
use crate::unjudged::Unjudged;
use process::Input;
use process::Program;

/// The judge hears this much at a time, so that the limits are watched while it thinks.
const MAX_PIECE_BYTES: usize = 64;
/// How long a rejected contestant gets to finish its line, or to act on a refusal.
const LAST_WORDS_TIME: Duration = Duration::from_millis(250);
/// How much of the rest of a rejected line is recorded.
const LAST_WORDS_BYTES: usize = 1 << 20;

/// A judge that runs in this process and does no I/O. It has to reject endless output itself.
pub trait EmbeddedJudge {
    /// Reads more of the contestant's output. Everything after the first fault is ignored.
    fn hear(&mut self, bytes: &[u8]);

    /// There is no more output. Unless it `is_whole`, its last token may have been cut short.
    fn hear_end(&mut self, is_whole: bool);

    /// Takes what the judge has said since the last call.
    fn take_replies(&mut self) -> Vec<u8>;

    /// Whether it has found a fault.
    fn has_fault(&self) -> bool;

    /// Whether it has had the whole answer, which ends the contestant's input.
    fn has_answer(&self) -> bool;

    /// Whether it has met its fault with a reply, which the contestant should get time to read.
    fn has_refused(&self) -> bool;

    /// What it makes of the output so far.
    fn output_state(&self) -> OutputState;

    /// How many questions it has answered.
    fn questions(&self) -> usize;
}

/// Plays `contestant` against `judge` under `limits`, and ends every process that it starts.
///
/// On Unix, a signal that would end this process, such as Ctrl-C, ends the contestant first.
pub fn play_embedded(
    judge: impl EmbeddedJudge,
    contestant: &Program,
    limits: Limits,
) -> Result<Report, Unjudged> {
    let mut opponent = Embedded {
        judge,
        unheard: VecDeque::new(),
        rejected_at: None,
        last_words_left: LAST_WORDS_BYTES,
    };
    let contestant = LimitedProgram::start(contestant, Input::Pipe, limits)?;
    Report::recorded(|transcript| super::play(&mut opponent, contestant, transcript))
}

struct Embedded<J> {
    judge: J,
    unheard: VecDeque<u8>,
    rejected_at: Option<Instant>,
    last_words_left: usize,
}

impl<J: EmbeddedJudge> Embedded<J> {
    /// Judges unheard output for about a tick, and returns the replies.
    fn think(&mut self, transcript: &mut Transcript) -> io::Result<Vec<u8>> {
        let started = Instant::now();
        let mut replies = Vec::new();
        loop {
            if !transcript.is_mid_line() {
                replies.extend(self.take_replies(transcript)?);
            }
            if self.judge.has_fault() && !self.is_recording_last_words(transcript) {
                self.unheard.clear();
            }
            if self.unheard.is_empty() || started.elapsed() >= TICK {
                return Ok(replies);
            }
            let unheard = self.unheard.make_contiguous();
            let most = &unheard[..unheard.len().min(MAX_PIECE_BYTES)];
            let line_break = most.iter().position(|&byte| byte == b'\n');
            let piece = line_break.map_or(most, |index| &most[..=index]);
            if self.judge.has_fault() {
                self.last_words_left = self.last_words_left.saturating_sub(piece.len());
            }
            transcript.record(Speaker::Contestant, piece)?;
            self.judge.hear(piece);
            let length = piece.len();
            self.unheard.drain(..length);
        }
    }

    fn is_recording_last_words(&self, transcript: &Transcript) -> bool {
        transcript.is_mid_line() && self.last_words_left > 0
    }

    fn take_replies(&mut self, transcript: &mut Transcript) -> io::Result<Vec<u8>> {
        let replies = self.judge.take_replies();
        transcript.record(Speaker::Judge, &replies)?;
        Ok(replies)
    }
}

impl<J: EmbeddedJudge> Opponent for Embedded<J> {
    fn wait(
        &mut self,
        contestant: &mut RunningProgram,
        patience: Duration,
    ) -> Result<(), Unjudged> {
        let is_free = self.unheard.is_empty();
        running::wait(
            [(contestant, is_free)],
            if is_free { patience } else { Duration::ZERO },
        )
    }

    fn respond(
        &mut self,
        output: &[u8],
        _: Duration,
        table: &mut Table,
    ) -> Result<OpponentState, Unjudged> {
        let was_thinking = !self.unheard.is_empty();
        self.unheard.extend(output);
        let replies = self.think(table.transcript)?;
        table.contestant.program.send(&replies);
        if self.judge.has_fault() {
            let may_go_on =
                self.is_recording_last_words(table.transcript) || self.judge.has_refused();
            let rejected_at = self.rejected_at.get_or_insert_with(Instant::now);
            if !may_go_on || rejected_at.elapsed() >= LAST_WORDS_TIME {
                return Ok(OpponentState::Stopping(Stop::Dismissed));
            }
        } else if self.judge.has_answer() {
            table.contestant.program.close_input();
        }
        Ok(match output {
            _ if was_thinking => OpponentState::Thinking,
            [] => OpponentState::Starved,
            _ => OpponentState::Listening,
        })
    }

    fn rule(
        &mut self,
        rest: &[u8],
        ending: &Ending,
        table: &mut Table,
    ) -> Result<OutputState, Unjudged> {
        self.unheard.extend(rest);
        while !self.unheard.is_empty() {
            if process::is_interrupted() {
                return Err(Unjudged::Interrupted);
            }
            self.think(table.transcript)?;
        }
        self.judge.hear_end(ending.output_is_whole());
        self.take_replies(table.transcript)?;
        Ok(self.judge.output_state())
    }

    fn annotate(&mut self, report: &mut Report, _: &Ending) {
        report.outcome.questions = self.judge.questions();
    }
}

//! Plays a program against a judge that runs in this process.

use std::io;
use std::time::{Duration, Instant};

use super::contestant::{Contestant, Ending, Stop};
use super::transcript::Speaker;
use super::{peer, sys, Limits, Program, Report, RunError, Transcript};
use crate::referee::Referee;

/// The judge hears this much at a time, so that the limits are watched while it thinks.
const MAX_PIECE_BYTES: usize = 64;
/// How long a rejected contestant gets to finish its line, or to act on a refusal.
const LAST_WORDS_TIME: Duration = Duration::from_millis(250);
/// How much of the rest of a rejected line is recorded.
const LAST_WORDS_BYTES: usize = 1 << 20;

pub(crate) fn run(referee: Referee, program: &Program, limits: Limits) -> Result<Report, RunError> {
    let mut game = Game {
        referee,
        contestant: Contestant::start(program, limits)?,
        transcript: Transcript::new(),
        ending: None,
        last_words_left: LAST_WORDS_BYTES,
    };
    let ending = game.play()?;
    let outcome = game
        .referee
        .outcome(ending.failure(game.referee.has_answer()));
    game.contestant.report(&ending, outcome, game.transcript)
}

struct Game<'a> {
    referee: Referee<'a>,
    contestant: Contestant,
    transcript: Transcript,
    /// Set once the contestant has been ended.
    ending: Option<Ending>,
    last_words_left: usize,
}

impl Game<'_> {
    fn play(&mut self) -> Result<Ending, RunError> {
        let opening = self.take_replies()?;
        self.contestant.peer.send(&opening);
        while self.ending.is_none() && !self.referee.has_fault() {
            self.exchange()?;
        }
        self.allow_last_words()?;
        let ending = match self.ending {
            Some(ending) => ending,
            None => *self.ending.insert(self.contestant.end(Stop::Dismissed)?),
        };
        // What it wrote before it ended comes first in the byte stream, so it is judged first.
        while self.hear_more()? {}
        if ending.output_is_whole() {
            self.referee.hear_end();
        } else {
            self.referee.hear_cut();
        }
        self.take_replies()?;
        Ok(ending)
    }

    fn exchange(&mut self) -> Result<(), RunError> {
        let patience = self.contestant.patience();
        peer::wait([(&mut self.contestant.peer, true)], patience)?;
        let has_spoken = self.hear_more()?;
        if self.referee.has_answer() && !self.referee.has_fault() {
            self.contestant.peer.close_input();
        }
        self.supervise(!has_spoken)
    }

    /// Lets a rejected contestant finish its line for the transcript, and see a refusal.
    fn allow_last_words(&mut self) -> Result<(), RunError> {
        let rejected = Instant::now();
        while self.ending.is_none()
            && (self.is_recording_last_words() || self.referee.has_refused())
            && rejected.elapsed() < LAST_WORDS_TIME
        {
            self.exchange()?;
        }
        Ok(())
    }

    /// Judges the output that is ready, and says whether there was any.
    fn hear_more(&mut self) -> Result<bool, RunError> {
        let output = self.contestant.receive()?;
        let lines = output.split_inclusive(|&byte| byte == b'\n');
        let mut replies = Vec::new();
        for piece in lines.flat_map(|line| line.chunks(MAX_PIECE_BYTES)) {
            if self.is_recording_last_words() {
                self.last_words_left = self.last_words_left.saturating_sub(piece.len());
            } else if self.referee.has_fault() {
                break;
            }
            let thinking = Instant::now();
            self.transcript.record(Speaker::Contestant, piece)?;
            self.referee.hear(piece);
            if !self.transcript.is_mid_line() {
                replies.extend(self.take_replies()?);
            }
            self.contestant.excuse(thinking.elapsed());
            self.supervise(false)?;
        }
        self.contestant.peer.send(&replies);
        Ok(!output.is_empty())
    }

    fn is_recording_last_words(&self) -> bool {
        self.referee.has_fault() && self.transcript.is_mid_line() && self.last_words_left > 0
    }

    fn take_replies(&mut self) -> io::Result<Vec<u8>> {
        let replies = self.referee.take_replies();
        self.transcript.record(Speaker::Judge, &replies)?;
        Ok(replies)
    }

    fn supervise(&mut self, judge_is_waiting: bool) -> Result<(), RunError> {
        if sys::is_interrupted() {
            return Err(RunError::Interrupted);
        }
        if self.ending.is_none() {
            if let Some(stop) = self.contestant.check(judge_is_waiting)? {
                self.ending = Some(self.contestant.end(stop)?);
            }
        }
        Ok(())
    }
}

//! Places the blame for a game. It follows the byte stream, never the order in which processes exit.

use std::time::Duration;

use crate::verdict::{Fault, Verdict};

const WAITING_HINT: &str = "End each line with a line break and flush it: fflush(stdout) in C, \
    cout << endl in C++, print(..., flush=True) in Python, flush() on the writer in Java, Go or Rust. \
    Or the program reads too far ahead, as scanf(\"%d\\n\") and reading all of the input do";

/// What the opponent made of the contestant's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutputState {
    /// It holds a whole, right answer.
    Answered,
    /// It holds this fault, whatever would have come after.
    Faulty(Fault),
    /// It is sound, but stops short. That is this fault, unless the ending explains it.
    Unfinished(Fault),
    /// It is checked only if the contestant ends well.
    Unchecked,
}

/// Why a contestant's game stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It exited with code 0.
    Exited,
    /// It failed by itself, as the text says.
    Crashed(String),
    /// It was stopped for using too much time or memory.
    OverLimit,
    /// It was blocked on input that would never come.
    Starved,
    /// The wall-clock limit passed in silence, while it may have been waiting for input.
    Stalled(Duration),
    /// The wall-clock limit passed, and it was not waiting for input.
    OutOfWallTime(Duration),
    /// The dialogue was still going on after this long.
    KeptAsking(Duration),
    /// The opponent had heard enough.
    Dismissed,
}

/// How a contestant ended.
#[derive(Clone, Debug)]
pub struct Ending {
    pub(crate) stop: Stop,
    /// The limit on time or memory that it went past.
    pub(crate) excess: Option<Fault>,
    /// It closed its output and ran on.
    pub(crate) hung_up: bool,
}

impl From<Stop> for Ending {
    fn from(stop: Stop) -> Self {
        Self {
            stop,
            excess: None,
            hung_up: false,
        }
    }
}

impl Ending {
    /// Whether the contestant itself ended its output. If not, its last token may be cut short.
    pub fn output_is_whole(&self) -> bool {
        self.stop == Stop::Exited || self.hung_up
    }
}

/// The first fault of a game, or `None` if the contestant is blameless.
///
/// A fault in the output beats all that followed it. Then come a limit, a crash or idleness, and
/// last an answer that is missing for no such reason.
pub fn blame(output: OutputState, ending: &Ending) -> Option<Fault> {
    let has_answered = output == OutputState::Answered;
    let missing_answer = match output {
        OutputState::Faulty(fault) => return Some(fault),
        OutputState::Unfinished(_) if ending.hung_up => {
            return Some(Fault::malformed("closed its output before the answer"));
        }
        OutputState::Unfinished(fault) => Some(fault),
        OutputState::Answered | OutputState::Unchecked => None,
    };
    let idle = |reason: String| Some(Fault::idle(reason));
    let misconduct = match &ending.stop {
        Stop::Exited | Stop::OverLimit | Stop::Dismissed => None,
        Stop::Crashed(how) => Some(Fault::new(Verdict::RuntimeError, how)),
        _ if has_answered => idle("answered, but did not exit".to_owned()),
        Stop::Starved => idle(format!(
            "both sides wait for input, so a flush is probably missing. {WAITING_HINT}"
        )),
        Stop::Stalled(limit) if missing_answer.is_some() => idle(format!(
            "no answer within {limit:?} of wall-clock time; is a flush missing? {WAITING_HINT}"
        )),
        Stop::KeptAsking(time) if missing_answer.is_some() => Some(Fault::kept_asking(*time)),
        Stop::Stalled(limit) | Stop::OutOfWallTime(limit) | Stop::KeptAsking(limit) => idle(
            format!("did not finish within {limit:?} of wall-clock time"),
        ),
    };
    ending.excess.clone().or(misconduct).or(missing_answer)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_output_meets_every_ending() {
        let outputs = [
            OutputState::Answered,
            OutputState::Faulty(Fault::wrong("wrong")),
            OutputState::Unfinished(Fault::malformed("early")),
            OutputState::Unchecked,
        ];
        let time = Duration::from_secs(4);
        let crash = || Stop::Crashed("exited with code 1".to_owned());
        let slow = |stop: Stop| Ending {
            excess: Some(Fault::new(Verdict::TimeLimitExceeded, "slow")),
            ..stop.into()
        };
        let hung_up = |ending| Ending {
            hung_up: true,
            ..ending
        };
        // A star marks a reason that hints at a flush.
        for (ending, expected) in [
            (Stop::Exited.into(), "AC WA PE AC"),
            (Stop::Dismissed.into(), "AC WA PE AC"),
            (crash().into(), "RE WA RE RE"),
            (slow(Stop::Exited), "TLE WA TLE TLE"),
            (slow(crash()), "TLE WA TLE TLE"),
            (slow(Stop::OverLimit), "TLE WA TLE TLE"),
            (Stop::Starved.into(), "ILE WA ILE* ILE*"),
            (Stop::Stalled(time).into(), "ILE WA ILE* ILE"),
            (Stop::OutOfWallTime(time).into(), "ILE WA ILE ILE"),
            (Stop::KeptAsking(time).into(), "ILE WA ILE ILE"),
            (hung_up(Stop::OutOfWallTime(time).into()), "ILE WA PE ILE"),
            (hung_up(slow(Stop::OverLimit)), "TLE WA PE TLE"),
        ] {
            let verdict = |output: &OutputState| match blame(output.clone(), &ending) {
                None => "AC".to_owned(),
                Some(fault) if fault.reason.contains("flush") => format!("{}*", fault.verdict),
                Some(fault) => fault.verdict.to_string(),
            };
            assert_eq!(
                outputs.iter().map(verdict).join(" "),
                expected,
                "{ending:?}"
            );
        }
    }
}

//! The game loop: carries a contestant's output to an [`Opponent`] until one of them has to stop.

mod contestant;
mod embedded;
mod input_file;
mod output_filter;
mod relay;
mod thinking;

use std::time::{Duration, Instant};

use crate::blame::{blame, Ending, OutputState, Stop};
use crate::report::Report;
use crate::running::{self, RunningProgram};
use crate::transcript::Transcript;
use crate::unjudged::Unjudged;
use crate::verdict::Outcome;

pub(crate) use contestant::LimitedProgram;
pub use embedded::{play_embedded, EmbeddedJudge};
pub(crate) use input_file::play_input_file;
pub use input_file::{capture, capture_tool, Captured};
pub use output_filter::Markers;
pub(crate) use relay::{OutputChecks, Relay};

/// How often time and memory are sampled.
const TICK: Duration = Duration::from_millis(10);
/// A round that takes longer shows that the runner itself was held up, which is nobody's time.
const LONGEST_ROUND: Duration = Duration::from_millis(50);

/// What an opponent plays on.
pub(crate) struct Table<'a> {
    contestant: LimitedProgram,
    transcript: &'a mut Transcript,
}

/// What an opponent was doing in a round.
#[derive(PartialEq, Eq)]
pub(crate) enum OpponentState {
    /// Working on a reply, so the round is not the contestant's time.
    Thinking,
    /// Ready for output, though it may yet speak unasked.
    Listening,
    /// It has said all that it can, and the wait found no output.
    Starved,
    /// It ends the game.
    Stopping(Stop),
}

/// The other side of a game.
pub(crate) trait Opponent {
    /// Waits up to `patience` for either side to have something to pass on.
    fn wait(
        &mut self,
        contestant: &mut RunningProgram,
        patience: Duration,
    ) -> Result<(), Unjudged> {
        running::wait([(contestant, true)], patience)
    }

    /// Takes the `output`, often empty, of a round that lasted `time`, and sends what it can.
    fn respond(
        &mut self,
        output: &[u8],
        time: Duration,
        table: &mut Table,
    ) -> Result<OpponentState, Unjudged>;

    /// Takes the `rest` of the output of a contestant that has ended, and rules on the whole.
    fn rule(
        &mut self,
        rest: &[u8],
        ending: &Ending,
        table: &mut Table,
    ) -> Result<OutputState, Unjudged>;

    /// Whether the output ends when the contestant closes it, rather than only when it exits.
    fn notices_hang_up(&self) -> bool {
        true
    }

    /// Adds what only the opponent knows, such as the number of questions.
    fn annotate(&mut self, _report: &mut Report, _ending: &Ending) {}
}

/// Plays one game, or one pass of it. The dialogue goes on the end of `transcript`, where it
/// outlasts a failure, and not into the report.
pub(crate) fn play(
    opponent: &mut impl Opponent,
    contestant: LimitedProgram,
    transcript: &mut Transcript,
) -> Result<Report, Unjudged> {
    let table = &mut Table {
        contestant,
        transcript,
    };
    let mut round_start = Instant::now();
    let stop = loop {
        let time = lap(&mut round_start);
        let output = table.contestant.receive()?;
        let state = opponent.respond(&output, time, table)?;
        if let Some(stop) = table.contestant.check(time, &state)? {
            break stop;
        }
        if !output.is_empty() || state == OpponentState::Thinking {
            round_start = Instant::now();
        }
        let patience = table.contestant.patience();
        opponent.wait(&mut table.contestant.program, patience)?;
    };
    let (mut ending, usage) = table.contestant.end(stop)?;
    ending.hung_up &= opponent.notices_hang_up();
    let rest = table.contestant.receive_rest()?;
    let output = opponent.rule(&rest, &ending, table)?;
    let stderr_tail = table.contestant.program.stderr_tail()?;
    let mut report = Report {
        outcome: Outcome::new(blame(output, &ending), 0),
        cpu_time: usage.cpu_time,
        wall_time: table.contestant.wall_time,
        peak_kib: usage.peak_kib,
        output_bytes: table.contestant.output_bytes,
        transcript: Transcript::new(),
        remedy: table.contestant.program.remedy_for_denial(&stderr_tail)?,
        stderr_tail,
    };
    opponent.annotate(&mut report, &ending);
    Ok(report)
}

/// Ends a round, and says how much of it counts.
fn lap(round_start: &mut Instant) -> Duration {
    let started = std::mem::replace(round_start, Instant::now());
    (*round_start - started).min(LONGEST_ROUND)
}

//! Shrinks a failing case to a small one with the same verdict.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use runner::{Limits, Program, Report, Unjudged, Verdict};

use crate::event::{Event, Sink};
use crate::playable::Playable;

const MAX_GAMES: usize = 2_000;
const MAX_TIME: Duration = Duration::from_secs(20);

type Failure = (Box<dyn Playable>, Report);

/// Moves to the first simpler case that gets `verdict`, for as long as there is one and the budget
/// lasts. `None` means that `case` stays the smallest.
pub(super) fn smallest(
    case: &dyn Playable,
    verdict: Verdict,
    contestant: &Program,
    limits: Limits,
    sink: Sink,
) -> Result<Option<Failure>, Unjudged> {
    let started = Instant::now();
    let mut tried = HashSet::new();
    let mut smallest = None;
    let mut candidates = case.simpler().into_iter();
    while let Some(candidate) = candidates.next() {
        if tried.len() >= MAX_GAMES || started.elapsed() >= MAX_TIME {
            break;
        }
        if !tried.insert(candidate.text()?) {
            continue;
        }
        sink(Event::Shrinking)?;
        let report = candidate.play(contestant, limits)?;
        if report.outcome.verdict == verdict {
            candidates = candidate.simpler().into_iter();
            smallest = Some((candidate, report));
        }
    }
    Ok(smallest)
}

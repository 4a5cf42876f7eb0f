//! Shrinks a failing case to a small one with the same verdict.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::playable::Playable;
use runner::Limits;
use runner::Program;
use runner::Verdict;
use runner::{Report, Unjudged};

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
) -> Result<Option<Failure>, Unjudged> {
    let started = Instant::now();
    let progress = ProgressBar::new_spinner().with_message("shrinking the failing case");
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
        progress.tick();
        let report = candidate.play(contestant, limits)?;
        if report.outcome.verdict == verdict {
            candidates = candidate.simpler().into_iter();
            smallest = Some((candidate, report));
        }
    }
    progress.finish_and_clear();
    Ok(smallest)
}

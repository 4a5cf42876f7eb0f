//! Cases that are links to the same files, and so need only one game.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use package_formats::Case;
use runner::{Report, Unjudged};

#[derive(Debug)]
pub struct Twins {
    /// For each case, the first that is the same.
    first: Vec<usize>,
}

impl Twins {
    pub fn among(cases: &[Case]) -> Self {
        let mut seen = HashMap::new();
        let first_like = |(index, case): (usize, &Case)| {
            let Some(input) = identity(&case.input) else {
                return index;
            };
            let others = [&case.answer, &case.files].map(|path| path.as_deref().and_then(identity));
            let words = [&case.arguments, &case.output_validator_flags].map(Vec::clone);
            *seen.entry((input, others, words)).or_insert(index)
        };
        let first = cases.iter().enumerate().map(first_like).collect();
        Self { first }
    }

    pub fn first(&self, case: usize) -> usize {
        self.first[case]
    }

    /// How many of `cases` are the same as an earlier one of them.
    pub fn repeats_among(&self, cases: &[usize]) -> usize {
        cases.len() - cases.iter().unique_by(|&&case| self.first(case)).count()
    }

    /// A place for one solution's games. It keeps an accepted game's transcript only if told to.
    pub fn games(&self, keeps_all: bool) -> TwinGames {
        let repeated = self.first.iter().duplicates();
        TwinGames {
            first: self.first.clone(),
            slots: repeated.map(|&case| (case, Mutex::default())).collect(),
            keeps_all,
        }
    }
}

/// One solution's games on the cases that have twins.
#[derive(Default)]
pub struct TwinGames {
    first: Vec<usize>,
    /// By the first of the twins.
    slots: HashMap<usize, Mutex<Option<Report>>>,
    keeps_all: bool,
}

impl TwinGames {
    pub fn has(&self, case: usize) -> bool {
        self.slot(case).is_some_and(|slot| slot.is_some())
    }

    /// The game on a twin of `case`, or else the one that `play` gives.
    pub fn once(
        &self,
        case: usize,
        play: impl FnOnce() -> Result<Report, Unjudged>,
    ) -> Result<Report, Unjudged> {
        let Some(mut slot) = self.slot(case) else {
            return play();
        };
        if let Some(report) = &mut *slot {
            return Ok(report.try_clone()?);
        }
        let mut report = play()?;
        let copy = if report.outcome.is_accepted() && !self.keeps_all {
            report.without_transcript()
        } else {
            report.try_clone()?
        };
        *slot = Some(copy);
        Ok(report)
    }

    fn slot(&self, case: usize) -> Option<MutexGuard<'_, Option<Report>>> {
        let slot = self.slots.get(&self.first[case])?;
        Some(slot.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// What all links to a file have in common.
#[cfg(unix)]
pub fn identity(path: &Path) -> Option<impl Eq + Hash> {
    use std::os::unix::fs::MetadataExt;
    let metadata = path.metadata().ok()?;
    Some((metadata.dev(), metadata.ino()))
}

/// What all symbolic links to a file have in common.
#[cfg(not(unix))]
pub fn identity(path: &Path) -> Option<impl Eq + Hash> {
    path.canonicalize().ok()
}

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
    /// For each case, whether a later one is the same.
    is_repeated: Vec<bool>,
}

impl Twins {
    pub fn among(cases: &[Case]) -> Self {
        let (mut seen, mut is_repeated) = (HashMap::new(), vec![false; cases.len()]);
        let first_like = |(index, case): (usize, _)| {
            let Case {
                input,
                answer,
                files,
                ..
            }: &Case = case;
            let Some(input) = identity(input) else {
                return index;
            };
            let others = [answer, files].map(|path| path.as_deref().and_then(identity));
            let key = (input, others, &case.arguments, &case.output_validator_flags);
            let first = *seen.entry(key).or_insert(index);
            is_repeated[first] |= first != index;
            first
        };
        let first = cases.iter().enumerate().map(first_like).collect();
        Self { first, is_repeated }
    }

    pub fn first(&self, case: usize) -> usize {
        self.first[case]
    }

    /// How many of `cases` are the same as an earlier one of them.
    pub fn repeats_among(&self, cases: &[usize]) -> usize {
        cases.len() - cases.iter().unique_by(|&&case| self.first(case)).count()
    }

    /// A place for one solution's games. It keeps an accepted game's transcript only if told to.
    pub fn memory(&self, keeps_all: bool) -> Memory {
        let slot = |&is_repeated: &bool| is_repeated.then(Mutex::default);
        Memory {
            first: self.first.clone(),
            slots: self.is_repeated.iter().map(slot).collect(),
            keeps_all,
        }
    }
}

/// One solution's games on the cases that have twins.
pub struct Memory {
    first: Vec<usize>,
    slots: Vec<Option<Mutex<Option<Box<Report>>>>>,
    keeps_all: bool,
}

impl Memory {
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
        *slot = Some(Box::new(copy));
        Ok(report)
    }

    fn slot(&self, case: usize) -> Option<MutexGuard<'_, Option<Box<Report>>>> {
        let slot = self.slots[self.first[case]].as_ref()?;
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

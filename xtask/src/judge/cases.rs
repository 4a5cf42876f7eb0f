//! Turns our problems' cases into what a trial plays.

use anyhow::Result;

use judges::{Case, Problem};
use runner::{CaseFiles, CaseText, Limits, Program, Report, Unjudged};
use trial::Playable;

use crate::own_case::file_or_stock_case;

/// The case in a file, or the stock case of that name. It is read here, so that a bad one is
/// refused before the first game.
pub fn open(problem: &'static Problem, files: CaseFiles) -> Result<Box<dyn Playable>> {
    let case = file_or_stock_case(problem, &files.input)?;
    if files.input.is_file() {
        return Ok(Box::new(OwnCase::OnDisk(problem, files)));
    }
    Ok(playable(case))
}

pub fn playable(case: Case) -> Box<dyn Playable> {
    Box::new(OwnCase::InMemory(case))
}

/// A case of one of our problems.
enum OwnCase {
    InMemory(Case),
    /// Read again when it is needed, so that many cases take no more memory than one.
    OnDisk(&'static Problem, CaseFiles),
}

impl OwnCase {
    fn load(&self) -> Result<Case, Unjudged> {
        match self {
            Self::InMemory(case) => Ok(case.clone()),
            Self::OnDisk(problem, files) => Ok(problem
                .read_case(&files.input)
                .map_err(std::io::Error::other)?),
        }
    }
}

impl Playable for OwnCase {
    fn name(&self) -> String {
        match self {
            Self::InMemory(case) => case.name().to_owned(),
            Self::OnDisk(_, files) => files.input.display().to_string(),
        }
    }

    fn play(&self, contestant: &Program, limits: Limits) -> Result<Report, Unjudged> {
        self.load()?.run(contestant, limits)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        let input = self.load()?.to_string().into_bytes();
        Ok(Some(CaseText {
            input,
            answer: None,
        }))
    }

    fn files(&self) -> Option<&CaseFiles> {
        match self {
            Self::InMemory(_) => None,
            Self::OnDisk(_, files) => Some(files),
        }
    }

    fn simpler(&self) -> Vec<Box<dyn Playable>> {
        self.load()
            .iter()
            .flat_map(Case::simpler)
            .map(playable)
            .collect()
    }
}

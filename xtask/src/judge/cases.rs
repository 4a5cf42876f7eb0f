//! Turns the `--case` arguments, and our problems' cases, into what a trial plays.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use judges::{Case, Problem};
use runner::{CaseFiles, CaseFinder, CaseText, FileJudge, Limits, Program, Report, Unjudged};
use trial::{FileCase, Playable};

use super::Args;
use crate::own_case::file_or_stock_case;

type Cases = Vec<Box<dyn Playable>>;

/// Every case is read here, so that a bad one is refused before the first game.
pub fn of_problem(problem: &'static Problem, args: &Args) -> Result<Cases> {
    each_file(args, |files| {
        let case = file_or_stock_case(problem, &files.input)?;
        if files.input.is_file() {
            return Ok(Box::new(OwnCase::OnDisk(problem, files)));
        }
        Ok(playable(case))
    })
}

pub fn of_judge(judge: &Arc<FileJudge>, args: &Args) -> Result<Cases> {
    each_file(args, |files| Ok(Box::new(FileCase::open(judge, files)?)))
}

pub fn playable(case: Case) -> Box<dyn Playable> {
    Box::new(OwnCase::InMemory(case))
}

fn each_file(args: &Args, case: impl Fn(CaseFiles) -> Result<Box<dyn Playable>>) -> Result<Cases> {
    // What this run saves must not become the cases of the next.
    let mut finder = args
        .save
        .iter()
        .fold(CaseFinder::default(), |finder, it| finder.skipping(it));
    let files = args.cases.iter().map(|path| finder.find(path));
    files.flatten_ok().map(|file| case(file?)).collect()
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

    fn simpler(&self) -> Cases {
        self.load()
            .iter()
            .flat_map(Case::simpler)
            .map(playable)
            .collect()
    }
}

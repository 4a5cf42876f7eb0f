//! Judges that take their cases from files: an interactor, or a checker of ordinary output.

mod checker;
mod convention;
mod crash;
mod interactor;
mod judge_program;

use std::path::PathBuf;

use crate::case_files::CaseFiles;
use crate::limits::Limits;
use crate::report::Report;
use crate::unjudged::Unjudged;
use process::Program;

pub use checker::Checker;
pub use convention::Style;
pub use interactor::Interactor;

/// The judge of a problem whose cases are files.
#[derive(Clone, Debug)]
pub enum FileJudge {
    /// The contestant talks to an interactor, which reads the case.
    Interactive(Interactor),
    /// The contestant reads the case, and its output is checked.
    Ordinary(Checker),
}

impl FileJudge {
    /// `input`, with the answer file beside it that this judge would use.
    pub fn case(&self, input: PathBuf) -> CaseFiles {
        match self {
            Self::Interactive(interactor) => interactor.case(input),
            Self::Ordinary(_) => CaseFiles::beside(input),
        }
    }

    /// Plays `contestant` on `case`, through all its passes.
    pub fn play(
        &self,
        case: &CaseFiles,
        contestant: &Program,
        limits: Limits,
    ) -> Result<Report, Unjudged> {
        match self {
            Self::Interactive(interactor) => interactor.play(case, contestant, limits),
            Self::Ordinary(checker) => checker.play(case, contestant, limits),
        }
    }
}

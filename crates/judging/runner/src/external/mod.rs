//! Judges that take their cases from files: an interactor, or a checker of ordinary output.

mod checker;
mod convention;
mod crash;
mod interactor;
mod judge_program;
mod trust;

use crate::cases::CaseFiles;
use crate::limits::Limits;
use crate::report::Report;
use crate::unjudged::Unjudged;
use crate::verdict::Outcome;
use process::Program;

pub use checker::Checker;
pub use convention::Style;
pub use interactor::Interactor;

/// The judge of a problem whose cases are files.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a run has one judge")]
pub enum FileJudge {
    /// The contestant talks to an interactor, which reads the case.
    Interactive(Interactor),
    /// The contestant reads the case, and its output is checked.
    Ordinary(Checker),
}

impl FileJudge {
    /// `case`, less an answer that this judge would not use.
    pub fn case(&self, case: CaseFiles) -> CaseFiles {
        match self {
            Self::Interactive(interactor) => interactor.case(case),
            Self::Ordinary(_) => case,
        }
    }

    /// What it makes of a contestant that prints `output` in each pass, and reads nothing.
    pub fn judge_output(
        &self,
        case: &CaseFiles,
        output: &[u8],
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        match self {
            Self::Interactive(interactor) => interactor.judge_output(case, output, limits),
            Self::Ordinary(checker) => checker.judge_output(case, output, limits),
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

//! A package as both formats are read into it. Nothing here knows either format's files.

pub mod grading;
pub mod includes;
pub mod label;
pub mod worth;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use process::Scratch;
use runner::{Comparison, Limits, Style};
use toolchains::Source;

use crate::remark::Remark;
use grading::Group;
use includes::Includes;
use label::{Label, Scope};
use worth::Worth;

/// A problem package: its cases, how they are judged, and its labelled submissions.
#[derive(Debug)]
pub struct Package {
    pub root: PathBuf,
    /// The archive that it came from, and the folder that this was unpacked into.
    pub archive: Option<(PathBuf, Scratch)>,
    pub format: Format,
    pub remarks: Vec<Remark>,
    pub limits: StatedLimits,
    /// In the order of judging.
    pub cases: Vec<Case>,
    pub submissions: Vec<Submission>,
    pub validation: Validation,
    pub grading: Group,
    pub is_scored: bool,
    /// The score that no submission can better, if the package says.
    pub best_score: Option<f64>,
    pub includes: Includes,
    pub recipes: Recipes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    KattisLegacy,
    /// 2025-09 and its drafts.
    Kattis,
    Polygon,
}

impl Format {
    pub fn style(self) -> Style {
        match self {
            Self::KattisLegacy | Self::Kattis => Style::Kattis,
            Self::Polygon => Style::Testlib,
        }
    }
}

#[derive(Debug)]
pub struct StatedLimits {
    pub time: TimeLimit,
    pub margins: Option<Margins>,
    pub memory_mib: u64,
    pub output_mib: Option<u64>,
    pub code_kib: Option<u64>,
    /// Of a submission's build, if they are not the usual ones.
    pub build: Option<Limits>,
    /// An interactor's time for one reply, if it is not the runner's usual one.
    pub judge_time: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Given(Duration),
    /// The least multiple of `step` that keeps the lower margin.
    Inferred {
        step: Duration,
    },
}

/// How far the time limit has to be from the times of the submissions, as factors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margins {
    /// From the slowest game that must end in time, up to the limit.
    pub lower: f64,
    /// From the limit, up to the slowest game of a submission that must time out.
    pub upper: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Its name in the package, such as `secret/group1/03` or `tests/03`.
    pub name: String,
    pub input: PathBuf,
    /// An interactive case need not have one.
    pub answer: Option<PathBuf>,
    /// For the submission's command line.
    pub arguments: Vec<String>,
    /// For each input validator, in the package's order.
    pub input_validator_flags: Vec<Vec<String>>,
    pub output_validator_flags: Vec<String>,
    /// For a package with no validator of its own.
    pub comparison: Comparison,
    /// Files for the submission's working folder.
    pub files: Option<PathBuf>,
    pub worth: Worth,
}

/// A solution that comes with the package.
#[derive(Debug)]
pub struct Submission {
    /// Its path in the package, such as `submissions/accepted/a.cpp`.
    pub path: String,
    pub label: Label,
    pub source: Source,
    /// Why it is not to be run, if so.
    pub skipped: Option<String>,
    /// Whether it is one of the right solutions, of which a package needs one.
    pub is_model: bool,
    /// The cases whose times bound the time limit from below, in order.
    pub fast_cases: Vec<usize>,
    /// Sets of cases whose slowest each bounds the time limit from above.
    pub slow_cases: Vec<Scope>,
}

/// The programs that rule on the inputs, the games and the groups.
#[derive(Debug, Default)]
pub struct Validation {
    /// With neither this nor a checker, the output is compared with the answer.
    pub interactor: Option<Source>,
    pub checker: Option<Source>,
    pub passes: usize,
    /// Whether the settings say that the validator gives no scores.
    pub forbids_scores: bool,
    pub grader: Option<Source>,
    /// Each with its path in the package.
    pub input_validators: Vec<(String, Source)>,
    pub tests: Vec<ValidatorTest>,
    /// The codes of the languages that a submission may be in, unless any will do.
    pub languages: Option<Vec<String>>,
}

/// Files that test the validators, rather than a submission.
#[derive(Debug)]
pub struct ValidatorTest {
    pub case: Case,
    /// An output for the output validator. Without one, the input validators get the input.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}

/// How the files that a package lacks are made.
#[derive(Debug, Default)]
pub struct Recipes {
    /// By the name of the case.
    pub inputs: HashMap<String, Recipe>,
    pub generators: HashMap<String, Source>,
    /// It makes the answers.
    pub main_solution: Option<Source>,
}

#[derive(Debug)]
pub struct Recipe {
    pub generator: String,
    pub arguments: Vec<String>,
    /// The file that is the test, if the generator writes several.
    pub file: Option<String>,
}

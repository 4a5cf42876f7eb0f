//! What a jury tells as it goes.

use std::io;
use std::time::Duration;

use package_formats::{Remark, Severity};
use runner::{Outcome, Remedy, Report};
use trial::{Overall, Saved};

/// A step of a [`Jury`](crate::Jury)'s work.
#[derive(Debug)]
pub enum Event {
    /// What is going to be played.
    Planned(Plan),
    /// Something about the package itself.
    Remarked(Remark),
    /// The submission or the validator with this path is run once more.
    Running(String),
    /// The time limit follows from the submissions so far.
    Inferred(Duration),
    /// A submission's games are over. With several jobs, these come in any order.
    Settled(Box<Row>),
    /// A step of the trial of a solution from outside.
    Trial(trial::Event),
    /// That solution's outcome in the group with this name. The whole has an empty name.
    Graded(String, Outcome),
    /// The work is over.
    Finished(Summary),
}

/// The cases, the limits and the submissions of a run.
#[derive(Clone, Debug)]
pub struct Plan {
    /// How many cases there are to play.
    pub cases: usize,
    /// How many of them are links to the files of an earlier one, and share its games.
    pub linked_cases: usize,
    /// The limit on CPU time, unless that has yet to be inferred.
    pub time_limit: Option<Duration>,
    /// The limit on memory.
    pub memory_mib: u64,
    /// Whether the problem has scores.
    pub is_scored: bool,
    /// The path and the label of each submission that gets a row.
    pub submissions: Vec<[String; 2]>,
}

/// All that came of one submission.
#[derive(Debug)]
pub struct Row {
    /// Its path in the package.
    pub path: String,
    /// The folder, tag or annotation that gives its label.
    pub label: String,
    /// How it stands against that label.
    pub status: LabelStatus,
    /// Whether it was refused before any game, as by a compiler.
    pub is_unbuilt: bool,
    /// Its verdict and score as a whole, if it was graded.
    pub total: Option<Outcome>,
    /// In the order of the cases.
    pub games: Vec<Game>,
}

/// How a submission stands against its label. Each text is safe to print, and says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LabelStatus {
    /// It meets the label, and no case that was left out could change that.
    Met,
    /// It has not missed the label, but this many cases that could change that were left out.
    MetSoFar(usize),
    /// It misses the label.
    Missed(String),
    /// It was not run.
    Skipped(String),
    /// It has no label, or a validator or a grader failed.
    Unjudged(String),
}

/// A submission's game on one case.
#[derive(Debug)]
pub struct Game {
    /// The case's name.
    pub case: String,
    /// The report, with no transcript, or why there is none.
    pub result: Result<Report, String>,
    /// Whether it breaks the label, or could not be judged.
    pub is_to_blame: bool,
    /// What the user might change, if its result may be owed to a setting.
    pub remedy: Option<Remedy>,
    /// Where it was saved, if that was tried.
    pub saved: Option<io::Result<Saved>>,
}

/// The totals of a run.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Of each submission that got a row.
    pub statuses: Vec<LabelStatus>,
    /// All that were told.
    pub remarks: Vec<Remark>,
    /// The checks that the options left out, each as a noun.
    pub shortcuts: Vec<&'static str>,
}

impl Summary {
    /// It passes only if nothing failed, and nothing went unchecked but what it states.
    pub fn overall(&self) -> Overall {
        let of_labels = self.statuses.iter().map(|status| match status {
            LabelStatus::Missed(_) => Overall::Failed,
            LabelStatus::Unjudged(_) => Overall::Unjudged,
            _ => Overall::Passed,
        });
        let of_remarks = self.remarks.iter().map(|remark| match remark.severity {
            Severity::Warning | Severity::LeftOut => Overall::Passed,
            Severity::Broken => Overall::Failed,
            Severity::Unchecked => Overall::Unjudged,
        });
        of_labels.chain(of_remarks).max().unwrap_or(Overall::Passed)
    }
}

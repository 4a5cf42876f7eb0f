//! Tries one contestant on many cases: plays them, prints what came of each, and saves failures.

mod archive;
mod generator;
mod json;
mod parallel;
mod playable;
mod printer;
mod shrink;
mod summary;

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use printer::{Detail, Printer};
use runner::Limits;
use runner::Program;
use runner::{Report, Unjudged};

pub use archive::{Archive, Saved};
pub use generator::Generator;
pub use json::json_line;
pub use parallel::in_order;
pub use playable::{CaseText, FileCase, Playable};
pub use summary::Summary;

/// A stress test gives up after this many cases that could not be judged.
const MAX_UNJUDGED_RANDOM_CASES: usize = 10;

/// Writes the shell command that plays one case file again, or the game that has none.
pub type ReplayCommand<'a> = &'a dyn Fn(Option<&Path>) -> String;

/// How a [`Trial`] plays and reports.
pub struct TrialOptions<'a> {
    /// The contestant's limits.
    pub limits: Limits,
    /// How many cases to play side by side.
    pub jobs: NonZeroUsize,
    /// Stops at the first case that is not accepted.
    pub fails_fast: bool,
    /// Prints a [`json_line`] a case on standard output, and all else on standard error.
    pub is_json: bool,
    /// Where failures go.
    pub archive: Archive,
    /// Saves accepted games too.
    pub saves_all: bool,
    /// Printed with a failure.
    pub replay_command: ReplayCommand<'a>,
}

/// How a whole [`Trial`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overall {
    /// Every case was accepted.
    Passed,
    /// Some case was not.
    Failed,
    /// Some case could not be judged.
    Unjudged,
}

/// One contestant's run of games, reported on standard output as they end.
///
/// A case that cannot be judged is reported on standard error, and the rest are played. Its methods
/// fail only if no game could go on: a program does not start, or nothing reads the report.
pub struct Trial<'a> {
    contestant: &'a Program,
    options: &'a TrialOptions<'a>,
    printer: Printer<'a>,
    summary: Summary,
    unjudged: usize,
}

impl<'a> Trial<'a> {
    /// A trial with no games yet.
    pub fn new(contestant: &'a Program, options: &'a TrialOptions<'a>) -> Self {
        Self {
            contestant,
            options,
            printer: Printer::new(options),
            summary: Summary::default(),
            unjudged: 0,
        }
    }

    /// Plays `cases`, and gives each a row.
    pub fn play(&mut self, cases: &[Box<dyn Playable>]) -> Result<(), Unjudged> {
        self.printer.fit_names(cases.iter().map(|case| case.name()));
        let (contestant, limits) = (self.contestant, self.options.limits);
        let play = |index: usize| (&*cases[index], cases[index].play(contestant, limits));
        until_false(self.options.jobs, 0..cases.len(), play, |(case, played)| {
            if let Some(mut report) = self.count(case, played)? {
                self.printer.game(case, &mut report, Detail::FullOnce)?;
            }
            Ok(!self.is_over())
        })
    }

    /// Plays the cases that `make` gives for 1 to `count`, up to the first failure, and shrinks it.
    pub fn stress(
        &mut self,
        count: u64,
        make: impl Fn(u64) -> Result<Box<dyn Playable>, Unjudged> + Sync,
    ) -> Result<(), Unjudged> {
        if self.is_over() {
            return Ok(());
        }
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} cases, {eta} left");
        let progress = ProgressBar::new(count).with_style(style.map_err(io::Error::other)?);
        let (contestant, limits) = (self.contestant, self.options.limits);
        let play = |number| make(number).map(|case| (case.play(contestant, limits), case));
        let (most_unjudged, mut failure) = (self.unjudged + MAX_UNJUDGED_RANDOM_CASES, None);
        let played = until_false(self.options.jobs, 1..=count, play, |made| {
            progress.inc(1);
            match made {
                Ok((Ok(mut report), case)) if report.outcome.is_accepted() => {
                    self.add(&*case, &report);
                    self.printer.random_win(&*case, &mut report, &progress)?;
                }
                Ok((played, case)) => {
                    let report = progress.suspend(|| self.count(&*case, played))?;
                    failure = report.map(|report| (case, report));
                }
                Err(error) => {
                    let error = self.count_unjudged(error)?;
                    progress.suspend(|| self.printer.error(error))?;
                }
            }
            Ok(failure.is_none() && self.unjudged < most_unjudged && !self.is_over())
        });
        progress.finish_and_clear();
        played?;
        failure.map_or(Ok(()), |(case, report)| self.shrink(&*case, report))
    }

    /// Prints the totals.
    pub fn finish(self) -> Result<Overall, Unjudged> {
        self.printer.totals(&self.summary, self.unjudged)?;
        Ok(self.standing())
    }

    fn shrink(&mut self, case: &dyn Playable, mut report: Report) -> Result<(), Unjudged> {
        // Saved first, so that Ctrl-C during the search loses nothing.
        let saved = self
            .printer
            .save(&case.name(), case, &mut report.transcript);
        self.printer.row(case, &report)?;
        match shrink::smallest(
            case,
            report.outcome.verdict,
            self.contestant,
            self.options.limits,
        )? {
            Some((small, mut small_report)) => {
                self.printer
                    .explain(case, &mut report, saved, Detail::Brief)?;
                self.printer.shrunk(&*small, &mut small_report)?;
            }
            None => self
                .printer
                .explain(case, &mut report, saved, Detail::Full)?,
        }
        Ok(())
    }

    /// Counts a game, and reports it if it has no verdict.
    fn count(
        &mut self,
        case: &dyn Playable,
        played: Result<Report, Unjudged>,
    ) -> Result<Option<Report>, Unjudged> {
        match played {
            Ok(report) => {
                self.add(case, &report);
                Ok(Some(report))
            }
            Err(error) => {
                let mut error = self.count_unjudged(error)?;
                self.printer.unjudged(case, &mut error)?;
                Ok(None)
            }
        }
    }

    fn add(&mut self, case: &dyn Playable, report: &Report) {
        self.summary.add(report);
        self.summary.hides_questions = !case.is_interactive();
    }

    /// An error that every later game would meet too is passed on instead.
    fn count_unjudged(&mut self, error: Unjudged) -> Result<Unjudged, Unjudged> {
        if matches!(error, Unjudged::CannotStart { .. } | Unjudged::Interrupted) {
            return Err(error);
        }
        self.unjudged += 1;
        Ok(error)
    }

    fn standing(&self) -> Overall {
        if self.unjudged > 0 {
            Overall::Unjudged
        } else if self.summary.won < self.summary.played {
            Overall::Failed
        } else {
            Overall::Passed
        }
    }

    fn is_over(&self) -> bool {
        self.options.fails_fast && self.standing() != Overall::Passed
    }
}

/// [`in_order`], for as long as `consume` says to go on.
fn until_false<T: Send, R: Send>(
    jobs: NonZeroUsize,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<bool, Unjudged>,
) -> Result<(), Unjudged> {
    let flow = in_order(jobs, items, work, |result| match consume(result) {
        Ok(true) => ControlFlow::Continue(()),
        last => ControlFlow::Break(last.map(drop)),
    });
    flow.break_value().unwrap_or(Ok(()))
}

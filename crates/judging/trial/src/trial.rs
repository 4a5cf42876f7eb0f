//! One contestant's run of games.

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use runner::{Limits, Program, Report, Transcript, Unjudged};

use crate::archive::{Archive, Extent, Saved};
use crate::event::{Event, Game, Origin, Sink};
use crate::parallel::in_order;
use crate::playable::Playable;
use crate::shrink;
use crate::summary::{Overall, Summary};

/// A stress test gives up after this many cases that could not be judged.
const MAX_UNJUDGED_RANDOM_CASES: usize = 10;

/// How a [`Trial`] plays.
#[derive(Clone, Debug)]
pub struct TrialOptions {
    /// The contestant's limits.
    pub limits: Limits,
    /// How many cases to play side by side.
    pub jobs: NonZeroUsize,
    /// Stops at the first case that is not accepted.
    pub fails_fast: bool,
    /// Where failures go.
    pub archive: Archive,
    /// Saves accepted games too.
    pub saves_all: bool,
}

impl TrialOptions {
    /// One job, and nothing switched on.
    pub fn new(limits: Limits, archive: Archive) -> Self {
        Self {
            limits,
            jobs: NonZeroUsize::MIN,
            fails_fast: false,
            archive,
            saves_all: false,
        }
    }
}

/// One contestant's run of games, told to a sink in the order of the cases.
///
/// A case that cannot be judged is told as such, and the rest are played. The methods fail only if
/// no game could go on: a program does not start, a signal came, or the sink failed.
pub struct Trial<'a> {
    contestant: Program,
    options: &'a TrialOptions,
    sink: Sink<'a>,
    summary: Summary,
}

impl<'a> Trial<'a> {
    /// A trial with no games yet. The contestant cannot read the archive, or the cases that it plays.
    pub fn new(contestant: &Program, options: &'a TrialOptions, sink: Sink<'a>) -> Self {
        Self {
            contestant: contestant.clone().hiding(options.archive.secrets()),
            options,
            sink,
            summary: Summary::default(),
        }
    }

    /// Plays `cases`.
    pub fn play(&mut self, cases: &[Box<dyn Playable>]) -> Result<(), Unjudged> {
        (self.sink)(Event::Listed(
            cases.iter().map(|case| case.name()).collect(),
        ))?;
        let secrets = runner::case_secrets(cases.iter().filter_map(|case| case.files()));
        self.contestant = self.contestant.clone().hiding(secrets);
        let (contestant, limits) = (&self.contestant.clone(), self.options.limits);
        let play = |index: usize| (index, cases[index].play(contestant, limits));
        until_false(
            self.options.jobs,
            0..cases.len(),
            play,
            |(index, played)| {
                let event = self.record(&*cases[index], Origin::Listed(index), played)?;
                (self.sink)(event)?;
                Ok(!self.is_over())
            },
        )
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
        (self.sink)(Event::Stressing(count))?;
        let (contestant, limits) = (&self.contestant.clone(), self.options.limits);
        let play = |number| make(number).map(|case| (case.play(contestant, limits), case));
        let most_unjudged = self.summary.unjudged + MAX_UNJUDGED_RANDOM_CASES;
        let mut failure = None;
        until_false(self.options.jobs, 1..=count, play, |made| {
            let event = match made {
                Ok((played, case)) => match self.record(&*case, Origin::Random, played)? {
                    Event::Played(game) if !game.result.outcome.is_accepted() => {
                        failure = Some((case, game));
                        return Ok(false);
                    }
                    event => event,
                },
                Err(error) => Event::Unmade(self.count_unjudged(error)?),
            };
            (self.sink)(event)?;
            Ok(self.summary.unjudged < most_unjudged && !self.is_over())
        })?;
        failure.map_or(Ok(()), |(case, game)| self.shrink(&*case, game))
    }

    /// Tells the totals, and returns them.
    pub fn finish(self) -> Result<Summary, Unjudged> {
        (self.sink)(Event::Finished(self.summary.clone()))?;
        Ok(self.summary)
    }

    /// `game` is saved already, so Ctrl-C during the search loses nothing.
    fn shrink(&mut self, case: &dyn Playable, mut game: Box<Game<Report>>) -> Result<(), Unjudged> {
        let (verdict, limits) = (game.result.outcome.verdict, self.options.limits);
        let smallest = shrink::smallest(case, verdict, &self.contestant, limits, self.sink);
        let Ok(Some((small, report))) = smallest else {
            (self.sink)(Event::Played(game))?;
            return smallest.map(drop);
        };
        let shrunk = self.played(&*small, Origin::Shrunk, report);
        game.origin = Origin::RandomBeforeShrunk;
        (self.sink)(Event::Played(game))?;
        Ok((self.sink)(Event::Played(shrunk))?)
    }

    /// Counts a game, and saves it if it is to be kept.
    fn record(
        &mut self,
        case: &dyn Playable,
        origin: Origin,
        played: Result<Report, Unjudged>,
    ) -> Result<Event, Unjudged> {
        let mut error = match played {
            Ok(report) => {
                self.summary.add(&report);
                self.summary.hides_questions = !case.is_interactive();
                return Ok(Event::Played(self.played(case, origin, report)));
            }
            Err(error) => self.count_unjudged(error)?,
        };
        let mut saved = None;
        if let Unjudged::Judge(failure) = &mut error {
            saved = Some(self.save(&case.name(), case, &mut failure.transcript, Extent::Start));
        }
        Ok(Event::Unjudged(Box::new(Game {
            name: case.name(),
            origin,
            is_interactive: case.is_interactive(),
            text: None,
            result: error,
            saved,
        })))
    }

    fn played(&self, case: &dyn Playable, origin: Origin, mut report: Report) -> Box<Game<Report>> {
        let name = match origin {
            Origin::Shrunk => format!("{}-shrunk", case.name()),
            _ => case.name(),
        };
        let (mut text, mut saved) = (None, None);
        if !report.outcome.is_accepted() {
            text = case
                .text()
                .unwrap_or_default()
                .and_then(|it| it.clean().ok());
        }
        if !report.outcome.is_accepted() || self.options.saves_all {
            let extent = Extent::of(&report, self.options.limits);
            saved = Some(self.save(&name, case, &mut report.transcript, extent));
        }
        Box::new(Game {
            name,
            origin,
            is_interactive: case.is_interactive(),
            text,
            result: report,
            saved,
        })
    }

    /// A folder that cannot be written costs the files, but not the verdict.
    fn save(
        &self,
        name: &str,
        case: &dyn Playable,
        transcript: &mut Transcript,
        extent: Extent,
    ) -> io::Result<Saved> {
        let text = case.text().map_err(io::Error::other)?;
        self.options
            .archive
            .save(name, text.as_ref(), transcript, extent)
    }

    /// An error that every later game would meet too is passed on instead.
    fn count_unjudged(&mut self, error: Unjudged) -> Result<Unjudged, Unjudged> {
        match error {
            Unjudged::CannotStart { .. } | Unjudged::Interrupted => return Err(error),
            Unjudged::NoAnswer(_) => self.summary.unanswered += 1,
            _ => self.summary.unjudged += 1,
        }
        Ok(error)
    }

    fn is_over(&self) -> bool {
        self.options.fails_fast && self.summary.overall() != Overall::Passed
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

//! One submission: which cases it is played on, and whether its games meet its label.

mod game;

use std::time::Duration;

use anyhow::{Context, Result};
use package_formats::grading::{Games, Grading};
use package_formats::label::{Evidence, Scope, Verdicts};
use package_formats::worth::{is_close, points, rounded};
use package_formats::{Format, Remark, Severity, Submission, Topic};
use runner::text::shown;
use runner::{Limits, Outcome, Program, Unjudged, Verdict};
use toolchains::CompileError;
use trial::Archive;

use super::teller::Relay;
use super::twins::TwinGames;
use super::{Depth, Jury};
use crate::event::{Event, Game, LabelStatus, Row};

const NO_LABEL: &str =
    "it has no label to be held to: its folder is not one of the format's, and nothing else gives it one";

/// What the games of all submissions share.
pub struct Round<'a> {
    pub limits: Limits,
    pub relay: &'a Relay,
}

/// One submission's games so far. Each list has a place for each case.
pub struct Record<'a> {
    jury: &'a Jury,
    pub submission: &'a Submission,
    /// Once its row is told.
    pub status: Option<LabelStatus>,
    pub has_score_file: bool,
    /// Once it is known: the program, or how the submission stands without one.
    program: Option<Result<Program, LabelStatus>>,
    archive: Option<Archive>,
    twin_games: TwinGames,
    games: Vec<Option<Game>>,
    evidence: Vec<Option<Evidence>>,
    /// Of the games that have a verdict. One that was stopped for its time has the longest there is.
    times: Vec<Option<Duration>>,
}

impl<'a> Record<'a> {
    pub fn new(jury: &'a Jury, submission: &'a Submission) -> Self {
        let folder = jury.options.archive.folder().join(&submission.path);
        Self {
            archive: Some(Archive::new(folder)),
            ..Self::unsaved(jury, submission)
        }
    }

    /// A record whose games nobody is told of.
    pub fn unsaved(jury: &'a Jury, submission: &'a Submission) -> Self {
        let cases = jury.package.cases.len();
        Self {
            jury,
            submission,
            status: None,
            has_score_file: false,
            program: None,
            archive: None,
            twin_games: jury.twins.games(jury.options.saves_all),
            games: (0..cases).map(|_| None).collect(),
            evidence: vec![None; cases],
            times: vec![None; cases],
        }
    }

    /// Plays the cases that bound the time limit from below.
    pub fn play_fast_cases(&mut self, round: &Round) -> Result<()> {
        if self.submission.fast_cases.is_empty() || round.relay.is_over() {
            return Ok(());
        }
        if let Ok(program) = self.build(round)? {
            for &case in &self.submission.fast_cases {
                self.play(case, &program, round)?;
                if self.is_broken_by(case) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The time and the case of the slowest of those games that ended in time.
    pub fn slowest_fast_game(&self) -> Option<(Duration, usize)> {
        let cases = self.submission.fast_cases.iter();
        let games = cases.filter_map(|&case| Some((self.times[case]?, case)));
        games.filter(|(time, _)| *time != Duration::MAX).max()
    }

    /// Settles a submission that must end in time on every case, since any limit that is inferred
    /// will be above its times.
    pub fn settle_if_all_fast(&mut self, round: &Round) -> Result<()> {
        let (fast, ignored) = (
            &self.submission.fast_cases,
            self.jury.package.grading.ignored_cases(),
        );
        let is_fast = |case| fast.binary_search(&case).is_ok() || ignored.contains(&case);
        if !fast.is_empty()
            && self.submission.slow_cases.is_empty()
            && (0..self.games.len()).all(is_fast)
        {
            self.settle(round)?;
        }
        Ok(())
    }

    /// Plays what is left to play, and tells the submission's row.
    pub fn settle(&mut self, round: &Round) -> Result<()> {
        if self.status.is_some() || round.relay.is_over() {
            return Ok(());
        }
        let built = self.build(round)?;
        let is_unbuilt = matches!(built, Err(LabelStatus::Met | LabelStatus::Missed(_)));
        let (mut status, total) = match built {
            Ok(program) => self.judge(&program, round)?,
            Err(status) => (status, None),
        };
        if self.submission.label.is_empty() && self.submission.skipped.is_none() {
            status = LabelStatus::Unjudged(NO_LABEL.to_owned());
        }
        let remarks = match (&status, &total) {
            (LabelStatus::Met | LabelStatus::MetSoFar(_), Some(total)) => {
                self.remarks(total, round)
            }
            _ => Vec::new(),
        };
        self.status = Some(status.clone());
        self.twin_games = TwinGames::default();
        round.relay.tell(Event::Settled(Box::new(Row {
            path: self.submission.path.clone(),
            label: self.submission.label.name.clone(),
            status,
            is_unbuilt,
            total,
            games: self.games.iter_mut().filter_map(Option::take).collect(),
        })))?;
        let mut remarks = remarks.into_iter();
        remarks.try_for_each(|remark| round.relay.tell(Event::Remarked(remark)))
    }

    fn build(&mut self, round: &Round) -> Result<Result<Program, LabelStatus>> {
        if let Some(known) = &self.program {
            return Ok(known.clone());
        }
        let Submission {
            path,
            label,
            source,
            skipped,
            ..
        } = self.submission;
        round.relay.tell(Event::Running(path.clone()))?;
        let refused = |reason| {
            if label.allows_compile_error() {
                LabelStatus::Met
            } else {
                LabelStatus::Missed(reason)
            }
        };
        let program = match (skipped, self.jury.refusal_of(source)) {
            (Some(reason), _) => Err(LabelStatus::Skipped(reason.clone())),
            (_, Some(reason)) => Err(refused(reason)),
            _ => match self.jury.solution(source) {
                Ok(program) => Ok(program),
                Err(error @ (CompileError::Rejected(_) | CompileError::OverLimit(_))) => {
                    Err(refused(format!("it {error}")))
                }
                Err(error @ (CompileError::Interrupted | CompileError::System(_))) => {
                    return Err(error).context(shown(path))
                }
                Err(error) => Err(LabelStatus::Skipped(error.to_string())),
            },
        };
        Ok(self.program.insert(program).clone())
    }

    /// Plays the cases that decide its total, and then those that its label needs.
    fn judge(
        &mut self,
        program: &Program,
        round: &Round,
    ) -> Result<(LabelStatus, Option<Outcome>)> {
        let (jury, label) = (self.jury, &self.submission.label);
        let mut grading = None;
        if jury.has_all_cases() {
            let mut games = Playing {
                record: self,
                program,
                round,
            };
            match Grading::of(&jury.package.grading, &mut games) {
                Ok(graded) => grading = Some(graded),
                Err(error) if error.is::<Unjudged>() || error.is::<std::io::Error>() => {
                    return Err(error)
                }
                Err(error) => return Ok((self.unjudged(error.to_string()), None)),
            }
        }
        self.play_further_cases(program, round)?;
        if self.games.iter().flatten().any(|game| game.result.is_err()) {
            return Ok((self.unjudged(String::new()), None));
        }
        let total = grading.as_ref().map(|it| it.total().clone());
        if let Some(problem) = grading.as_ref().and_then(Grading::score_out_of_range) {
            return Ok((LabelStatus::Unjudged(problem), total));
        }
        let unplayed = (0..self.games.len()).filter(|&case| self.games[case].is_none());
        let doubtful = unplayed.filter(|&case| grading.is_none() || label.could_break_on(case));
        let status = match (
            label.miss(&self.evidence, grading.as_ref()),
            doubtful.count(),
        ) {
            (Some(reason), _) => LabelStatus::Missed(reason),
            (None, 0) if grading.is_some() => LabelStatus::Met,
            (None, doubtful) => LabelStatus::MetSoFar(doubtful),
        };
        Ok((status, total))
    }

    fn play_further_cases(&mut self, program: &Program, round: &Round) -> Result<()> {
        let (jury, label) = (self.jury, &self.submission.label);
        let plays_all = jury.options.depth == Depth::AllCases || !jury.has_all_cases();
        let mut is_missed = (0..self.games.len()).any(|case| self.is_broken_by(case));
        let mut is_quick = true;
        for &case in &jury.selected {
            if self.games[case].is_some() || (is_missed && !plays_all) {
                continue;
            }
            if plays_all || label.wants(case, &self.evidence) || self.owes_margin(case, round) {
                self.play(case, program, round)?;
            } else if label.could_break_on(case) {
                let may_time_out_again = || {
                    !label.forbids(case, Verdicts::TLE) && self.times.contains(&Some(Duration::MAX))
                };
                match jury.options.depth {
                    // That version stops at a rejection.
                    Depth::Quick if jury.package.format == Format::KattisLegacy => {}
                    Depth::Quick if may_time_out_again() => {
                        is_quick = is_quick && self.play_if_quick(case, program, round)?;
                    }
                    _ => self.play(case, program, round)?,
                }
            }
            is_missed |= self.is_broken_by(case);
        }
        Ok(())
    }

    /// A game with no verdict is the likelier cause of whatever went wrong `later`.
    fn unjudged(&self, later: String) -> LabelStatus {
        let mut games = self.games.iter().flatten();
        let failure = games.find_map(|game| Some((&game.case, game.result.as_ref().err()?)));
        let failure = failure.map(|(case, error)| format!("case {}: {error}", shown(case)));
        LabelStatus::Unjudged(failure.unwrap_or(later))
    }

    fn is_broken_by(&self, case: usize) -> bool {
        let game = self.evidence[case].as_ref();
        game.is_some_and(|game| self.submission.label.is_broken_by(case, game))
    }

    /// Whether a game on `case` could be the first to show that it times out by a safe margin.
    fn owes_margin(&self, case: usize, round: &Round) -> bool {
        let (twins, mut scopes) = (&self.jury.twins, self.submission.slow_cases.iter());
        let is_twin = |other: usize| twins.first(other) == twins.first(case);
        self.jury
            .upper_bound(round.limits.cpu_time)
            .is_some_and(|bound| {
                scopes.any(|scope| {
                    self.slowest_in(scope) < bound
                        && (0..self.games.len()).any(|it| is_twin(it) && scope.covers(it))
                })
            })
    }

    fn slowest_in(&self, scope: &Scope) -> Duration {
        let covered = (0..self.times.len()).filter(|&case| scope.covers(case));
        let times = covered.filter_map(|case| self.times[case]);
        times.max().unwrap_or_default()
    }

    /// What there is to say of a submission that meets its label with this `total`.
    fn remarks(&self, total: &Outcome, round: &Round) -> Vec<Remark> {
        let (jury, submission) = (self.jury, self.submission);
        let mut remarks = Vec::new();
        if let Some(bound) = jury.upper_bound(round.limits.cpu_time) {
            for scope in &submission.slow_cases {
                let slowest = self.slowest_in(scope);
                if slowest < bound {
                    remarks.push(jury.upper_margin(submission, scope, slowest, bound));
                }
            }
        }
        if !submission.is_model {
            return remarks;
        }
        let mut warn = |text: String| {
            let text = format!("{} {text}", shown(&submission.path));
            remarks.push(Severity::Warning.on(Topic::Audit, text));
        };
        let ignored = jury.package.grading.ignored_cases();
        let mut games = ignored
            .iter()
            .filter_map(|&case| self.evidence[case].as_ref());
        if let Some(game) = games.find(|game| game.verdict != Verdict::Accepted) {
            warn(format!(
                "fails a sample that the grader ignores: {}",
                game.account
            ));
        }
        match jury.package.best_score {
            Some(best) if !is_close(points(total), best) => {
                warn(format!(
                    "scores {}, and the best is {best}",
                    rounded(points(total))
                ));
            }
            _ => {}
        }
        remarks
    }
}

/// A record that plays each case as the grading asks for it.
struct Playing<'a, 'b> {
    record: &'a mut Record<'b>,
    program: &'a Program,
    round: &'a Round<'a>,
}

impl Games for Playing<'_, '_> {
    fn outcome(&mut self, case: usize) -> Result<Outcome> {
        self.record.play(case, self.program, self.round)?;
        Ok(match &self.record.games[case] {
            Some(Game {
                result: Ok(report), ..
            }) => report.outcome.clone(),
            // A game that could not be judged must not keep the later ones from being played.
            _ => Outcome::new(None, 0),
        })
    }

    fn grade(&mut self, flags: &[String], members: &[Outcome]) -> Result<(Verdict, f64)> {
        self.record.jury.grade(flags, members)
    }
}

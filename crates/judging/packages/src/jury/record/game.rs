//! One game of a submission: the limits that it is played under, and what is kept of it.

use std::io;
use std::time::Duration;

use anyhow::Result;
use package_formats::label::{Evidence, Verdicts};
use package_formats::worth::{points, Worth};
use package_formats::Format;
use runner::text::{indented, shown};
use runner::{CaseText, Fault, Outcome, Program, Report, Transcript, Unjudged, Verdict};
use trial::{Extent, Saved};

use super::{Record, Round};
use crate::event::{Event, Game};

/// The share of the time limit within which a game counts as quick.
const QUICK_SHARE: f64 = 0.25;
/// How many time limits a submission that is meant to run out of memory gets to do so.
const FILLING_ALLOWANCE: u32 = 8;

impl Record<'_> {
    /// Plays `case`, unless that is done.
    pub(super) fn play(&mut self, case: usize, program: &Program, round: &Round) -> Result<()> {
        if self.games[case].is_some() {
            return Ok(());
        }
        round
            .relay
            .tell(Event::Running(self.submission.path.clone()))?;
        let played = self.twin_games.once(case, || {
            let limit = round.limits.cpu_time;
            match self.jury.upper_bound(limit) {
                Some(bound) if self.owes_margin(case, round) => {
                    self.jury.play(case, program, self.jury.limits(bound))
                }
                _ => self.play_patiently(case, program, round),
            }
        });
        self.keep(case, played, round)
    }

    /// Plays with part of the time, and forgets the game unless that was enough. It says which.
    pub(super) fn play_if_quick(
        &mut self,
        case: usize,
        program: &Program,
        round: &Round,
    ) -> Result<bool> {
        if self.twin_games.has(case) {
            return self.play(case, program, round).map(|()| true);
        }
        let time = round.limits.cpu_time;
        let limits = self.jury.limits(time.mul_f64(QUICK_SHARE));
        match self.jury.play(case, program, limits.with_wall_time(time)) {
            Ok(report) if is_timeout(&report) => Ok(false),
            played => {
                let played = self.twin_games.once(case, || played);
                self.keep(case, played, round).map(|()| true)
            }
        }
    }

    /// A judge that caps the address space refuses a huge allocation at once. Here it has to be
    /// filled to be seen, and that alone can take longer than a short time limit.
    fn play_patiently(
        &self,
        case: usize,
        program: &Program,
        round: &Round,
    ) -> Result<Report, Unjudged> {
        let (jury, limits) = (self.jury, round.limits);
        let report = jury.play(case, program, limits)?;
        let was_filling = report.outcome.verdict == Verdict::TimeLimitExceeded
            && report.peak_kib > Some((limits.memory_mib << 10) / u64::from(FILLING_ALLOWANCE));
        if was_filling && self.submission.label.calls_for_crash() {
            match jury.play(
                case,
                program,
                jury.limits(limits.cpu_time * FILLING_ALLOWANCE),
            ) {
                Ok(again) if again.outcome.verdict == Verdict::MemoryLimitExceeded => {
                    return Ok(again)
                }
                Err(Unjudged::Interrupted) => return Err(Unjudged::Interrupted),
                _ => {}
            }
        }
        Ok(report)
    }

    fn keep(&mut self, case: usize, played: Result<Report, Unjudged>, round: &Round) -> Result<()> {
        let played = played.and_then(|mut report| {
            self.has_score_file |= report.outcome.feedback.has_score_file;
            self.times[case] = Some(self.hold_to_limit(&mut report, round));
            self.jury.scored(case, report)
        });
        let remedy = played
            .as_ref()
            .map_or_else(Unjudged::remedy, |it| it.remedy);
        let (result, extent, mut transcript) = match played {
            Ok(mut report) => {
                self.evidence[case] = Some(self.evidence_in(&report, case, round));
                let transcript = std::mem::take(&mut report.transcript);
                let extent = Extent::of(&report, round.limits);
                (Ok(report), extent, transcript)
            }
            Err(Unjudged::Interrupted) => return Err(Unjudged::Interrupted.into()),
            Err(error) => {
                let result = Err(error.to_string());
                match error {
                    Unjudged::Judge(failure) => (result, Extent::Whole, failure.transcript),
                    _ => (result, Extent::Whole, Transcript::new()),
                }
            }
        };
        let is_to_blame = result.is_err() || self.is_broken_by(case);
        let mut saved = None;
        if is_to_blame || self.jury.options.saves_all {
            saved = self.save(case, &mut transcript, extent);
        }
        self.games[case] = Some(Game {
            case: self.jury.package.cases[case].name.clone(),
            result,
            is_to_blame,
            remedy,
            saved,
        });
        Ok(())
    }

    /// Makes a timeout of a game that had more time than the limit and used it. Gives its time.
    fn hold_to_limit(&self, report: &mut Report, round: &Round) -> Duration {
        if is_timeout(report) {
            return Duration::MAX;
        }
        let (time, limit) = (
            report.cpu_time.unwrap_or(report.wall_time),
            round.limits.cpu_time,
        );
        let is_late = time > limit || report.wall_time > round.limits.wall_time();
        if is_late && !self.submission.slow_cases.is_empty() {
            let reason = format!("took {time:.2?}, and the limit is {limit:?}");
            let fault = Fault::new(Verdict::TimeLimitExceeded, reason);
            report.outcome = Outcome::new(Some(fault), report.outcome.questions);
        }
        time
    }

    fn evidence_in(&self, report: &Report, case: usize, round: &Round) -> Evidence {
        let (package, outcome) = (&self.jury.package, &report.outcome);
        let (case, earned) = (&package.cases[case], points(outcome));
        let is_scored_win = outcome.is_accepted() && outcome.score.is_some();
        let is_short = is_scored_win
            && (case.worth.is_above(earned) || (case.worth == Worth::Optional && earned <= 0.0));
        let counts_as = match outcome.verdict {
            // No label has a word for this, and it was stopped before it could fail in another way.
            _ if report.output_bytes > round.limits.output_mib << 20 => Verdicts::REJECTED,
            // Polygon has no tag for a solution that earns only part of a test's points.
            _ if is_short && package.format == Format::Polygon => Verdicts::AC.or(Verdicts::WA),
            verdict => verdict.into(),
        };
        let name = shown(&case.name);
        let account = match outcome.verdict {
            _ if is_short => format!("only {earned} points on {name}"),
            Verdict::RuntimeError => {
                let last_words = indented(report.stderr_tail.last());
                format!("RE on {name}: {}{last_words}", outcome.reason)
            }
            verdict => format!("{verdict} on {name}: {}", outcome.reason),
        };
        let mut message = String::new();
        if self.submission.label.reads_messages() {
            message.clone_from(&outcome.feedback.judge_message);
        }
        Evidence {
            verdict: outcome.verdict,
            counts_as,
            is_short: is_short && case.worth != Worth::Optional,
            account,
            message,
        }
    }

    /// A folder that cannot be written costs the files, but not the verdict.
    fn save(
        &self,
        case: usize,
        transcript: &mut Transcript,
        extent: Extent,
    ) -> Option<io::Result<Saved>> {
        let archive = self.archive.as_ref()?;
        let name = self.jury.package.cases[case].name.replace('/', "-") + ".in";
        let text = CaseText::read_verbatim(&self.jury.files[case]).map_err(io::Error::other);
        Some(text.and_then(|text| archive.save(&name, Some(&text), transcript, extent)))
    }
}

fn is_timeout(report: &Report) -> bool {
    Verdicts::from(report.outcome.verdict) == Verdicts::TLE
}

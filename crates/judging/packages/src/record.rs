//! The games of one submission: which are played, what is kept of them, and whether they meet its label.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use runner::text::{indented, printable};
use runner::CaseText;
use runner::{Limits, Report, Style, Transcript, Unjudged, Verdict};
use toolchains::CompileError;
use trial::Archive;

use crate::grading::{Grade, Grades};
use crate::jury::{Contestant, Jury};
use crate::label::{Evidence, Need, Reach, Results};
use crate::package::Submission;

/// The share of the time limit within which a game counts as quick.
const QUICK_SHARE: f64 = 0.25;
/// How many time limits a submission that is meant to run out of memory gets to do so.
const FILLING_ALLOWANCE: u32 = 8;
/// A game that could not be judged must not keep the later ones from being played.
const UNJUDGED: Grade = Grade {
    verdict: Verdict::Accepted,
    score: 0.0,
};

/// How a submission stands against its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Met,
    Missed(String),
    Skipped(String),
    Unjudged,
}

/// What the games of all submissions share.
pub struct Round<'a> {
    pub jury: &'a Jury,
    pub limits: Limits,
    pub progress: &'a ProgressBar,
}

/// What is kept of a game once its transcript is saved or dropped.
pub struct Game {
    grade: Grade,
    /// The line of JSON, or why the game could not be judged.
    pub result: Result<String, String>,
    /// Where it was saved, or why it could not be.
    pub saved: Option<String>,
}

/// One submission's games so far. Each list has a place for each case.
pub struct Record<'a> {
    pub submission: &'a Submission,
    pub evidence: Vec<Option<Evidence>>,
    pub games: Vec<Option<Game>>,
    pub overall: Option<Grade>,
    /// Once it is known: the program, or how the submission stands without one.
    contestant: Option<Result<Contestant, Finding>>,
}

impl<'a> Record<'a> {
    pub fn new(submission: &'a Submission, cases: usize) -> Self {
        Self {
            submission,
            evidence: vec![None; cases],
            games: (0..cases).map(|_| None).collect(),
            overall: None,
            contestant: None,
        }
    }

    /// Plays the cases that bound the time limit, and gives the slowest game that ended in time.
    pub fn time(&mut self, round: &Round) -> Result<Option<Duration>> {
        let submission = self.submission;
        if submission.timed_cases.is_empty() {
            return Ok(None);
        }
        let Ok(contestant) = self.compile(round.jury)? else {
            return Ok(None);
        };
        for &case in &submission.timed_cases {
            self.play(case, &contestant, round)?;
            if self.is_offence(case) {
                break;
            }
        }
        let games = self.evidence.iter().flatten();
        let in_time = games.filter(|game| game.counts_as != Results::TLE);
        Ok(in_time.map(|game| game.time).max())
    }

    /// Plays the cases that decide its grade, and then those that its label needs.
    pub fn judge(&mut self, round: &Round) -> Result<Finding> {
        let contestant = match self.compile(round.jury)? {
            Ok(contestant) => contestant,
            Err(finding) => return Ok(finding),
        };
        let (package, label) = (&round.jury.package, &self.submission.label);
        let grades = Grades::of(&package.grading, &mut |case| {
            self.play(case, &contestant, round)
        })?;
        let reach = if round.jury.options.plays_all_cases {
            Reach::All
        } else {
            package.reach
        };
        let mut is_quick = true;
        for case in 0..package.cases.len() {
            if self.games[case].is_some() || grades.barred.contains(&case) {
                continue;
            }
            match label.need(case, &self.evidence, reach) {
                Need::Yes => _ = self.play(case, &contestant, round)?,
                Need::IfQuick if is_quick => {
                    is_quick = self.play_if_quick(case, &contestant, round)?
                }
                Need::IfQuick | Need::No => {}
            }
        }
        if self.games.iter().flatten().any(|game| game.result.is_err()) {
            return Ok(Finding::Unjudged);
        }
        self.overall = Some(grades.overall());
        let describe = |case: usize, game: &Evidence| {
            let name = printable(package.cases[case].name.as_bytes(), usize::MAX);
            format!("{} on {name}: {}", game.verdict, game.reason)
        };
        let fault = label.fault(&self.evidence, &grades, describe);
        Ok(fault.map_or(Finding::Met, Finding::Missed))
    }

    fn compile(&mut self, jury: &Jury) -> Result<Result<Contestant, Finding>> {
        use CompileError::{MissingTool, OverLimit, Rejected, Unsupported};
        if let Some(known) = &self.contestant {
            return Ok(known.clone());
        }
        let submission = self.submission;
        let contestant = match submission
            .source
            .as_ref()
            .map(|source| jury.contestant(source))
        {
            Ok(Ok(contestant)) => Ok(contestant),
            Err(reason) => Err(Finding::Skipped(reason.clone())),
            Ok(Err(error @ (MissingTool { .. } | Unsupported(_)))) => {
                Err(Finding::Skipped(error.to_string()))
            }
            Ok(Err(error @ (Rejected(_) | OverLimit(_)))) => Err(match &submission.label {
                label if label.allows_compile_error() => Finding::Met,
                label if label.is_empty() => Finding::Skipped(format!("it {error}")),
                _ => Finding::Missed(format!("it {error}")),
            }),
            Ok(Err(error)) => return Err(error).context(submission.path.clone()),
        };
        Ok(self.contestant.insert(contestant).clone())
    }

    fn play(&mut self, case: usize, contestant: &Contestant, round: &Round) -> Result<Grade> {
        if let Some(game) = &self.games[case] {
            return Ok(game.grade);
        }
        let (jury, limits) = (round.jury, round.limits);
        let mut played = jury.play(case, contestant, limits);
        // A judge that caps the address space refuses a huge allocation at once. Here it has to
        // be filled to be seen, and that alone can take longer than a short time limit.
        let was_filling = |report: &Report| {
            report.outcome.verdict == Verdict::TimeLimitExceeded
                && report.peak_kib > Some((limits.memory_mib << 10) / u64::from(FILLING_ALLOWANCE))
        };
        if self.submission.label.calls_for_crash() && played.as_ref().is_ok_and(was_filling) {
            let patient = jury.limits(limits.cpu_time * FILLING_ALLOWANCE);
            let again = jury.play(case, contestant, patient);
            if again
                .as_ref()
                .is_ok_and(|it| it.outcome.verdict == Verdict::MemoryLimitExceeded)
            {
                played = again;
            }
        }
        self.keep(case, played, round)
    }

    /// Plays with part of the time, and forgets the game unless that was enough. It says which.
    fn play_if_quick(
        &mut self,
        case: usize,
        contestant: &Contestant,
        round: &Round,
    ) -> Result<bool> {
        let time = round.limits.cpu_time;
        let limits = round
            .jury
            .limits(time.mul_f64(QUICK_SHARE))
            .with_wall_time(time);
        match round.jury.play(case, contestant, limits) {
            Ok(report) if Results::from(report.outcome.verdict) == Results::TLE => Ok(false),
            played => self.keep(case, played, round).map(|_| true),
        }
    }

    fn keep(
        &mut self,
        case: usize,
        played: Result<Report, Unjudged>,
        round: &Round,
    ) -> Result<Grade> {
        let (jury, path) = (round.jury, &self.submission.path);
        let name = &jury.package.cases[case].name;
        round
            .progress
            .set_message(printable(path.as_bytes(), usize::MAX));
        let (grade, result, mut transcript) = match played {
            Ok(report) => {
                self.evidence[case] = Some(self.evidence_in(&report, case, round));
                let line = trial::json_line(name, &report, Some(path));
                (Grade::of(&report.outcome), Ok(line), report.transcript)
            }
            Err(Unjudged::Interrupted) => return Err(Unjudged::Interrupted.into()),
            Err(unjudged) => {
                let error = format!("case {name}: {unjudged}");
                let transcript = match unjudged {
                    Unjudged::Judge(failure) => failure.transcript,
                    _ => Transcript::new(),
                };
                (UNJUDGED, Err(error), transcript)
            }
        };
        let is_kept = jury.options.saves_all || result.is_err() || self.is_offence(case);
        let saved = is_kept.then(|| self.save(case, &mut transcript, jury));
        self.games[case] = Some(Game {
            grade,
            result,
            saved,
        });
        round.progress.inc(1);
        Ok(grade)
    }

    fn is_offence(&self, case: usize) -> bool {
        let game = self.evidence[case].as_ref();
        game.is_some_and(|game| self.submission.label.forbids(case, game.counts_as))
    }

    fn evidence_in(&self, report: &Report, case: usize, round: &Round) -> Evidence {
        let (package, outcome) = (&round.jury.package, &report.outcome);
        let is_partial = outcome
            .score
            .is_some_and(|it| package.cases[case].worth.is_above(it.value()));
        let counts_as = match outcome.verdict {
            // No label has a word for this, and it was stopped before it could fail in another way.
            _ if report.output_bytes > round.limits.output_mib << 20 => Results::REJECTED,
            // Polygon has no tag for a solution that earns only part of a test's points.
            Verdict::Accepted if is_partial && package.validation.style == Style::Testlib => {
                Results::AC.or(Results::WA)
            }
            verdict => verdict.into(),
        };
        let last_words = report.stderr_tail.last();
        let last_words = last_words.filter(|_| outcome.verdict == Verdict::RuntimeError);
        Evidence {
            verdict: outcome.verdict,
            counts_as,
            time: report.cpu_time.unwrap_or(report.wall_time),
            reason: outcome.reason.clone() + &indented(last_words),
            message: match self.submission.label.reads_messages() {
                true => report.outcome.feedback.lines.join("\n"),
                false => String::new(),
            },
        }
    }

    /// A folder that cannot be written costs the files, but not the verdict.
    fn save(&self, case: usize, transcript: &mut Transcript, jury: &Jury) -> String {
        // A path in `problem.xml` could lead anywhere, so only its plain names are kept.
        let parts = Path::new(&self.submission.path).components();
        let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
        let archive = Archive::new(
            jury.options
                .archive
                .folder()
                .join(parts.collect::<PathBuf>()),
        );
        let name = jury.package.cases[case].name.replace('/', "-") + ".in";
        let text = CaseText::read(&jury.files[case]).map_err(io::Error::other);
        match text
            .and_then(|text| archive.save(&name, Some(&text), transcript, trial::Extent::Start))
        {
            Ok(saved) => format!("saved: {} and its case", saved.transcript.display()),
            Err(error) => format!(
                "cannot save {name} in {}: {error}",
                archive.folder().display()
            ),
        }
    }
}

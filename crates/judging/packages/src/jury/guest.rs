//! Judges a solution from outside the package, in a trial like that of any other solution.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use package_formats::grading::{Games, Grading};
use package_formats::{Format, Severity, Submission, Topic};
use runner::text::shown;
use runner::{CaseText, Limits, Outcome, Program, Report, Unjudged, Verdict};
use toolchains::{BuildOptions, Language};
use trial::{Overall, Playable, Sink, Trial, TrialOptions};

use super::teller::Teller;
use super::twins::TwinGames;
use super::Jury;
use crate::event::Event;

/// What the games of the guest share.
struct GuestGames {
    jury: Jury,
    twin_games: TwinGames,
    /// For each case.
    outcomes: Vec<OnceLock<Outcome>>,
}

struct GuestCase {
    games: Arc<GuestGames>,
    index: usize,
}

impl Jury {
    /// Plays `command` on every case, and grades it.
    ///
    /// Its first word is a program, a source file, a folder of source files, or the path that one
    /// of the submissions has in the package.
    pub fn judge_command(self, command: &[OsString], sink: Sink<Event>) -> Result<Overall> {
        let mut teller = Teller::new(sink, false);
        if self.has_all_cases() {
            teller.tell_remarks(&self.package, &[Topic::Judging, Topic::Cases])?;
        } else {
            teller.tell_remarks(&self.package, &[Topic::Judging])?;
        }
        let guest = self.guest(command, &mut teller)?;
        teller.tell(Event::Planned(self.plan(Vec::new())))?;
        match self.try_garbage()? {
            // A warning is for the package's author.
            Some(remark) if remark.severity != Severity::Warning => {
                teller.tell(Event::Remarked(remark))?;
            }
            _ => {}
        }
        let options = TrialOptions {
            jobs: self.options.jobs,
            fails_fast: self.options.fails_fast,
            saves_all: self.options.saves_all,
            ..TrialOptions::new(
                self.limits_alone(&mut teller)?,
                self.options.archive.clone(),
            )
        };
        let games = Arc::new(GuestGames {
            twin_games: self.twins.games(self.options.saves_all),
            outcomes: vec![OnceLock::new(); self.package.cases.len()],
            jury: self,
        });
        let case = |&index| {
            let games = games.clone();
            Box::new(GuestCase { games, index }) as Box<dyn Playable>
        };
        let mut sink = |event| teller.tell(Event::Trial(event));
        let mut trial = Trial::new(&guest, &options, &mut sink);
        trial.play(&Vec::from_iter(games.jury.selected.iter().map(case)))?;
        let of_trial = trial.finish()?.overall();
        let of_grading = games.grade(&mut teller)?;
        Ok(of_trial.max(of_grading).max(teller.finish()?))
    }

    fn guest(&self, command: &[OsString], teller: &mut Teller) -> Result<Program> {
        let (name, arguments) = command.split_first().context("the command is empty")?;
        let path = Path::new(name);
        let options = BuildOptions {
            online_judge: self.package.format == Format::Polygon,
            ..BuildOptions::default()
        };
        // A bare name is a command, even beside a folder of that name.
        let is_folder = path.is_dir() && path.file_name() != Some(name);
        let source = match self.submission_at(name) {
            Some(submission) => Some(submission.source.clone()),
            None if is_folder || (path.is_file() && Language::of_file(path, b"").is_some()) => {
                let path = path::absolute(path)?;
                let mut source = package_formats::source(&path)?;
                source.options = BuildOptions {
                    header_folders: path.parent().into_iter().map(PathBuf::from).collect(),
                    ..options.clone()
                };
                Some(source)
            }
            None => None,
        };
        if let Some(refusal) = source.as_ref().and_then(|it| self.refusal_of(it)) {
            let text = format!("{}: {refusal}", shown(name));
            teller.tell(Event::Remarked(Severity::Broken.on(Topic::Judging, text)))?;
        }
        let needs_copy =
            is_folder || !self.package.includes.is_empty() || self.submission_at(name).is_some();
        let program = match source {
            Some(source) if needs_copy => {
                self.builder.check_confinement()?;
                self.solution(&source)
            }
            _ => {
                let compiler = &self.builder.compiler;
                let program = compiler.resolve_with(name, self.memory_mib(), options);
                let hidden = self.secrets().chain(self.parts_but_for(command)?);
                program.map(|it| it.hiding(hidden))
            }
        };
        Ok(program.context(shown(name))?.args(arguments))
    }

    /// The submission that `name` is the file of or, if there is no such file, the path of.
    fn submission_at(&self, name: &OsStr) -> Option<&Submission> {
        let (root, path) = (&self.package.root, Path::new(name));
        let file = path
            .canonicalize()
            .or_else(|_| root.join(path).canonicalize())
            .ok()?;
        let mut submissions = self.package.submissions.iter();
        submissions.find(|it| {
            root.join(&it.path)
                .canonicalize()
                .is_ok_and(|it| it == file)
        })
    }

    /// The package's folders, less one that the `command` works in, as a script may import its
    /// neighbours. Those of the submissions are never left out.
    fn parts_but_for(&self, command: &[OsString]) -> Result<Vec<PathBuf>> {
        let root = self.package.root.canonicalize()?;
        let words = command.iter().map(Path::new).chain([Path::new(".")]);
        let used = Vec::from_iter(words.filter_map(|word| word.canonicalize().ok()));
        let submissions = self.package.submissions.iter();
        let submissions = Vec::from_iter(submissions.map(|it| root.join(&it.path)));
        let holds =
            |folder: &Path, paths: &[PathBuf]| paths.iter().any(|it| it.starts_with(folder));
        let entries = root.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut parts = entries.collect::<Result<Vec<_>>>()?;
        parts.retain(|it| it.is_dir() && (!holds(it, &used) || holds(it, &submissions)));
        Ok(parts)
    }
}

impl GuestGames {
    /// Tells each group's outcome, if all cases were judged and their verdicts do not say it all.
    fn grade(&self, teller: &mut Teller) -> Result<Overall> {
        let package = &self.jury.package;
        let outcomes: Option<Vec<_>> = self.outcomes.iter().map(OnceLock::get).collect();
        let Some(outcomes) = outcomes else {
            return Ok(Overall::Passed);
        };
        let has_scores = package.is_scored || outcomes.iter().any(|it| it.score.is_some());
        if !has_scores && self.jury.grader.is_none() {
            return Ok(Overall::Passed);
        }
        let grading = Grading::of(&package.grading, &mut Played(&self.jury, outcomes))?;
        for (index, (group, outcome)) in grading.groups.iter().enumerate() {
            // Polygon's tests that are in no group make one with no name.
            if !group.name.is_empty() || index + 1 == grading.groups.len() {
                teller.tell(Event::Graded(group.name.clone(), outcome.clone()))?;
            }
        }
        if let Some(problem) = grading.score_out_of_range() {
            let remark = Severity::Unchecked.on(Topic::Judging, problem);
            teller.tell(Event::Remarked(remark))?;
        }
        if grading.total().is_accepted() {
            Ok(Overall::Passed)
        } else {
            Ok(Overall::Failed)
        }
    }
}

/// The outcome of every case.
struct Played<'a>(&'a Jury, Vec<&'a Outcome>);

impl Games for Played<'_> {
    fn outcome(&mut self, case: usize) -> Result<Outcome> {
        Ok(self.1[case].clone())
    }

    fn grade(&mut self, flags: &[String], members: &[Outcome]) -> Result<(Verdict, f64)> {
        self.0.grade(flags, members)
    }
}

impl Playable for GuestCase {
    fn name(&self) -> String {
        self.games.jury.package.cases[self.index].name.clone()
    }

    fn play(&self, guest: &Program, limits: Limits) -> Result<Report, Unjudged> {
        let (games, index) = (&*self.games, self.index);
        let play = || games.jury.play(index, guest, limits);
        let report = games
            .jury
            .scored(index, games.twin_games.once(index, play)?)?;
        games.outcomes[index].get_or_init(|| report.outcome.clone());
        Ok(report)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        CaseText::read_verbatim(&self.games.jury.files[self.index]).map(Some)
    }

    fn is_interactive(&self) -> bool {
        self.games.jury.interactor.is_some()
    }
}

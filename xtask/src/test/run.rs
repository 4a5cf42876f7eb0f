//! One binary's way from its sources to a tested upload.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};
use bundler::{Binary, Bundle, Compiled, Project, Purpose};
use report::{Line, Tone, TrialPrinter, Wording};
use runner::text::shown;
use runner::{Program, Remedy, Unjudged};
use toolchains::{command, with_stack};
use trial::{Event, Origin, Overall, Summary};

use super::args::{Args, Play};
use super::given::Given;
use super::panics::{panic_in, Places};
use super::watch::Watch;
use super::{cases, tell_error};
use crate::judge::{wording, Fixtures};
use crate::messages::{near, tell};
use crate::project::{own_problem, solution_of, Upload};
use crate::{clipboard, shell};

/// So many failures are played again with checks. A slow solution may fail hundreds, each slowly.
const MAX_REPLAYS: usize = 5;

pub struct Run<'a> {
    args: &'a Args,
    given: &'a Given,
    play: Play,
    upload: Upload<'a>,
    fixtures: Fixtures,
    /// Whether other binaries are tested in the same run.
    has_company: bool,
}

/// A game that was lost.
struct Failure {
    name: String,
    origin: Origin,
    saved: Option<PathBuf>,
    panic: Option<String>,
}

impl<'a> Run<'a> {
    /// Reads the binary's settings and finds its cases, each after `watch` has noted its files.
    pub fn plan(
        args: &'a Args,
        given: &'a Given,
        project: &'a Project,
        binary: Binary<'a>,
        all: &[Binary],
        watch: &mut Watch,
    ) -> Result<Self> {
        let solution = solution_of(project, binary);
        for place in solution.places()? {
            watch.add(&place);
        }
        let file = solution.problem_file()?;
        let mut play = given.play(file.as_ref())?;
        let settings = args.settings.clone().or_saved(project, binary)?;
        let settings = settings.or_site(solution.url(file.as_ref()).and_then(contest::site_of));
        let upload = Upload::plan(project, binary, &settings, all)?;

        let flags = &mut play.flags;
        let failures = project.metadata.target_directory.join("failures");
        watch.ignore(
            flags
                .save
                .get_or_insert(near(failures.join(binary.name()).as_ref())),
        );
        watch.ignore(&upload.file);
        let programs = [
            &flags.interactor,
            &flags.checker,
            &flags.generator,
            &flags.reference,
        ];
        for program in programs.into_iter().flatten() {
            let words = command::split(program).unwrap_or_default();
            let files = words.iter().chain([program]).map(Path::new);
            files
                .filter(|it| it.is_file())
                .for_each(|file| watch.add(file));
        }
        flags.cases.iter().for_each(|path| watch.add_case(path));

        let names_judge = flags.interactor.is_some() || flags.checker.is_some();
        let fixtures = match own_problem(project, binary) {
            Some(problem) if !names_judge => cases::of_problem(problem, flags)?,
            _ => cases::of_solution(&solution, file.as_ref(), flags)?,
        };
        for files in fixtures.cases.iter().filter_map(|case| case.files()) {
            watch.add_case(&files.input);
            files.answer.iter().for_each(|answer| watch.add(answer));
        }
        Ok(Self {
            args,
            given,
            play,
            upload,
            fixtures,
            has_company: all.len() > 1,
        })
    }

    pub fn test(&self, watch: &Watch) -> Result<Overall> {
        let purpose = if self.play.checked {
            Purpose::RunChecked
        } else {
            Purpose::Run
        };
        let built = self.upload.build(purpose);
        watch.ensure_fresh()?;
        let (bundle, compiled) = match built {
            Ok(built) => built,
            Err(error) => {
                tell_error(&format!("cannot bundle {}: ", self.name()), &error);
                self.withhold(None);
                return Ok(Overall::Failed);
            }
        };

        let (summary, failures) = self.hold_trial(&bundle, &compiled, watch)?;
        if !self.play.checked && !failures.is_empty() {
            self.show_hints(&bundle, &failures, watch)?;
        }
        watch.ensure_fresh()?;
        if summary.overall() != Overall::Passed || summary.played == 0 {
            self.withhold(Some(&bundle));
            ensure!(
                summary.overall() != Overall::Passed,
                "no case has an answer, so nothing was tested; `xtask bundle` writes the upload untested"
            );
            return Ok(summary.overall());
        }
        self.upload.save(&bundle)?;
        if self.args.copy {
            clipboard::copy(Some(&bundle.text));
        }
        let file = shown(near(&self.upload.file));
        let line = Line::toned(Tone::Good, "upload:").then(format_args!(" {file}"));
        self.play.flags.console().say(line)?;
        Ok(Overall::Passed)
    }

    fn name(&self) -> &str {
        self.upload.request.binary().name()
    }

    fn contestant(&self, compiled: &Compiled) -> Result<Program> {
        let executable = with_stack(&compiled.executable(), self.fixtures.limits.memory_mib)?;
        // A backtrace names no line of the user's, and would push the panic out of sight.
        Ok(Program::new(executable)
            .without_env(["RUST_BACKTRACE"])
            .in_fresh_folder()
            .confined(self.play.flags.confinement()))
    }

    fn hold_trial(
        &self,
        bundle: &Bundle,
        compiled: &Compiled,
        watch: &Watch,
    ) -> Result<(Summary, Vec<Failure>)> {
        let (flags, places) = (&self.play.flags, Places::new(bundle, self.name()));
        let mut printer =
            TrialPrinter::new(flags.console(), self).showing_stderr(flags.show_stderr);
        if self.has_company {
            printer = printer.for_submission(self.name());
        }
        let mut failures = Vec::new();
        let mut sink = |mut event| {
            match &mut event {
                // These are too many to look at the files after each, and print nothing.
                Event::Played(game) if game.origin == Origin::Random && game.saved.is_none() => {}
                _ => watch.ensure_fresh()?,
            }
            match &mut event {
                Event::Played(game) => {
                    places.rewrite(&mut game.result);
                    if !game.result.outcome.is_accepted() {
                        let saved = game.saved.iter().flatten().find_map(|it| it.case.clone());
                        let (name, origin) = (game.name.clone(), game.origin);
                        failures.push(Failure {
                            name,
                            origin,
                            saved,
                            panic: panic_in(&game.result),
                        });
                    }
                }
                Event::Unjudged(game) => {
                    if let Unjudged::NoAnswer(report) = &mut game.result {
                        places.rewrite(report);
                    }
                }
                _ => {}
            }
            printer.print(event)
        };
        let summary = self
            .fixtures
            .hold_trial(self.contestant(compiled)?, flags, &mut sink)?;
        Ok((summary, failures))
    }

    /// Plays failures again with overflow checks and debug assertions, and shows each new panic.
    fn show_hints(&self, bundle: &Bundle, failures: &[Failure], watch: &Watch) -> Result<()> {
        // The verdicts stand whatever becomes of this, and the warnings have been shown.
        let compilation = self.upload.request.compile(bundle, Purpose::RunChecked);
        let Ok(compiled) = compilation.and_then(|it| it.finish(bundle)) else {
            return Ok(());
        };
        let secrets = runner::case_secrets(self.fixtures.cases.iter().filter_map(|it| it.files()));
        let contestant = self.contestant(&compiled)?.hiding(secrets);
        let places = Places::new(bundle, self.name());
        let mut shown_panics = Vec::new();
        for failure in failures.iter().take(MAX_REPLAYS) {
            let reopened;
            let case = match (failure.origin, &failure.saved) {
                (Origin::Listed(index), _) => &self.fixtures.cases[index],
                (_, Some(saved)) => {
                    reopened = self.fixtures.open(runner::find_cases(saved)?.remove(0))?;
                    &reopened
                }
                (_, None) => continue,
            };
            let mut report = match case.play(&contestant, self.fixtures.limits) {
                Ok(report) => report,
                Err(Unjudged::Interrupted) => return Err(Unjudged::Interrupted.into()),
                Err(_) => continue,
            };
            places.rewrite(&mut report);
            let panic = panic_in(&report);
            if let (Some(text), false) = (
                &panic,
                panic == failure.panic || shown_panics.contains(&panic),
            ) {
                watch.ensure_fresh()?;
                self.play
                    .flags
                    .console()
                    .say(Line::toned(Tone::Doubtful, "hint:").then(format_args!(
                        " with overflow checks and debug assertions, {} panics at {text}",
                        shown(&failure.name)
                    )))?;
                shown_panics.push(panic);
            }
        }
        Ok(())
    }

    /// Says that what might be pasted now is not this version.
    fn withhold(&self, bundle: Option<&Bundle>) {
        if let Ok(earlier) = std::fs::read(&self.upload.file) {
            if bundle.is_none_or(|it| it.text.as_bytes() != earlier) {
                tell(format_args!(
                    "{} still holds an earlier version",
                    shown(near(&self.upload.file))
                ));
            }
        }
        if self.args.copy {
            clipboard::copy(None);
        }
    }
}

impl Wording for Run<'_> {
    fn replay(&self, name: &str, saved: Option<&Path>) -> String {
        let source = near(self.upload.request.binary().target.src_path.as_ref());
        let mut words = vec!["test".to_owned(), source.display().to_string()];

        // By its name, a suite's case keeps its own limit and way of matching.
        let listed = self.fixtures.cases.iter().find(|case| case.name() == name);
        let case = match (listed, saved) {
            (Some(case), _) if case.text().is_ok_and(|text| text.is_none()) => None,
            (None, Some(saved)) => Some(saved),
            _ => Some(Path::new(name)),
        };
        let flags = self.given.for_one_case(case);
        words.extend(flags.iter().map(|it| it.display().to_string()));
        shell::own_command(words)
    }

    fn advice(&self, remedy: Remedy) -> String {
        wording::advice(remedy)
    }
}

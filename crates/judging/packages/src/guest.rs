//! Judges a solution from outside the package on all its cases, as the runner reports on any other.

use std::ffi::OsString;
use std::path::{self, Path};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use runner::CaseText;
use runner::{Limits, Program, Report, Unjudged};
use toolchains::Language;
use trial::{Overall, Playable, Trial, TrialOptions};

use crate::files;
use crate::grading::{Grade, Grades};
use crate::jury::{Contestant, Jury};

struct Visit {
    jury: Jury,
    guest: Contestant,
    grades: Vec<OnceLock<Grade>>,
}

struct VisitedCase {
    visit: Arc<Visit>,
    index: usize,
}

impl Jury {
    /// Plays `command` on every case, and prints a row for each and the score of the whole.
    ///
    /// Its first word is a program, a source file, or a folder of source files. `replay` is the
    /// shell command that is printed with a failure.
    pub fn judge_command(self, command: &[OsString], sink: trial::Sink) -> Result<Overall> {
        let guest = self.guest(command)?;
        let limits = self.guest_limits()?;
        self.say_limits(limits)?;
        let count = self.package.cases.len();
        let visit = Arc::new(Visit {
            jury: self,
            guest,
            grades: vec![OnceLock::new(); count],
        });
        let case = |index| {
            Box::new(VisitedCase {
                visit: visit.clone(),
                index,
            }) as Box<dyn Playable>
        };
        let Jury {
            package, options, ..
        } = &visit.jury;
        let options = TrialOptions {
            limits,
            jobs: options.jobs,
            fails_fast: options.fails_fast,
            archive: options.archive.clone(),
            saves_all: options.saves_all,
        };
        let mut trial = Trial::new(&visit.guest.program, &options, sink);
        trial.play(&(0..count).map(case).collect::<Vec<_>>())?;
        let standing = trial.finish()?.overall();
        let mut known = |case: usize| visit.grades[case].get().copied().ok_or(());
        if let (Ok(grades), true) = (Grades::of(&package.grading, &mut known), package.is_scored) {
            for (name, grade) in &grades.groups {
                let name = if name.is_empty() { "total" } else { name };
                let name = runner::text::printable(name.as_bytes(), usize::MAX);
                visit.jury.say(format_args!(
                    "{name}: {}, score {}",
                    grade.verdict,
                    grade.shown_score()
                ))?;
            }
        }
        Ok(standing)
    }

    fn guest(&self, command: &[OsString]) -> Result<Contestant> {
        let (name, arguments) = command.split_first().context("the command is empty")?;
        let path = Path::new(name);
        let is_source = path.is_file() && Language::of_file(path, b"").is_some();
        // A bare name is a command, even beside a folder of that name.
        let is_folder = path.is_dir() && path.file_name() != Some(name);
        let guest = if is_folder || (is_source && !self.package.includes.is_empty()) {
            self.contestant(&files::source(&path::absolute(path)?)?)
        } else {
            let program = self.compiler.resolve(name, self.package.memory_mib);
            program.map(|program| Contestant {
                program,
                files: None,
            })
        };
        let mut guest = guest.with_context(|| path.display().to_string())?;
        // The command may well be `python3` and a file in the package.
        guest.program = guest
            .program
            .args(arguments)
            .env("PYTHONDONTWRITEBYTECODE", "1");
        Ok(guest)
    }
}

impl Playable for VisitedCase {
    fn name(&self) -> String {
        self.visit.jury.package.cases[self.index].name.clone()
    }

    fn play(&self, _: &Program, limits: Limits) -> Result<Report, Unjudged> {
        let Visit {
            jury,
            guest,
            grades,
        } = &*self.visit;
        let report = jury.play(self.index, guest, limits)?;
        grades[self.index].get_or_init(|| Grade::of(&report.outcome));
        Ok(report)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        CaseText::read(&self.visit.jury.files[self.index]).map(Some)
    }

    fn is_interactive(&self) -> bool {
        self.visit.jury.package.validation.interactor.is_some()
    }
}

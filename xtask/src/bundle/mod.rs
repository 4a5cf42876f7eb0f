//! The `bundle` command: joins the bundler to the judges, and writes only what both approve.

mod advice;
mod args;
mod compare;
mod table;

pub use advice::{help_after, show_progress, worded};
pub use args::Args;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{ensure, Result};
use bundler::{Binary, Bundle, Compilation, Compiled, Project, Purpose};
use itertools::Itertools;
use judges::{Problem, Program};
use trial::Summary;

use self::compare::Samples;
use self::table::Row;
use crate::clipboard;
use crate::messages::{tell, warn};
use crate::project::{ensure_one, own_problem, Upload};

pub fn run(args: Args) -> Result<ExitCode> {
    let project = args.choice.open()?;
    let binaries = args.choice.binaries(&project)?;
    if args.stdout {
        ensure_one(&binaries, "--stdout prints one bundle")?;
    }
    if args.copy {
        ensure_one(&binaries, "--copy takes one bundle")?;
    }
    let jobs = binaries
        .iter()
        .map(|&it| Job::plan(&args, &project, it, &binaries));
    let jobs: Vec<_> = jobs.try_collect()?;

    match &args.why {
        Some(item) => explain_all(&jobs, item),
        None => bundle_all(&jobs, &args),
    }
}

fn explain_all(jobs: &[Job], item: &str) -> Result<ExitCode> {
    let mut is_answered = false;
    for job in jobs {
        match job.upload.request.why(item) {
            Ok(answer) if jobs.len() == 1 => print_result(&answer)?,
            Ok(answer) => print_result(&format!("{}:\n{answer}\n", job.name()))?,
            Err(error) => {
                tell(format_args!("error: in {}: {error:#}", job.name()));
                continue;
            }
        }
        is_answered = true;
    }
    Ok(ExitCode::from(u8::from(!is_answered)))
}

fn bundle_all(jobs: &[Job], args: &Args) -> Result<ExitCode> {
    let mut rows = Vec::new();
    // A batch compiles at once; games are played afterwards, so that their times are undisturbed.
    let batch_size = std::thread::available_parallelism().map_or(1, usize::from) + 1;
    for batch in jobs.chunks(batch_size) {
        let started = batch.iter().map(Job::start).collect_vec();
        let compiled = started
            .into_iter()
            .map(|it| wait_for_rustc(it?))
            .collect_vec();
        for (job, outcome) in batch.iter().zip(compiled) {
            match outcome.and_then(|(bundle, compiled)| job.check_and_write(&bundle, compiled)) {
                Ok(row) => rows.push(row),
                Err(error) => tell(format_args!(
                    "error: cannot bundle {}: {error:#}{}",
                    job.name(),
                    help_after(&error)
                )),
            }
        }
    }
    let table = table::render(&rows);
    if args.stdout {
        table.lines().for_each(tell);
    } else {
        print_result(&table)?;
    }
    if args.copy && rows.is_empty() {
        clipboard::copy(None);
    }
    Ok(ExitCode::from(u8::from(rows.len() < jobs.len())))
}

/// What is to be done with one binary.
struct Job<'p> {
    upload: Upload<'p>,
    uses_stdout: bool,
    copies: bool,
    verifies: bool,
    /// The problem whose stock cases it has to win.
    problem: Option<&'static Problem>,
    samples: Option<Samples>,
}

impl<'p> Job<'p> {
    fn plan(args: &Args, project: &'p Project, binary: Binary<'p>, all: &[Binary]) -> Result<Self> {
        let settings = args.settings().or_saved(project, binary)?;
        let verifies = settings.verifies();

        let tolerance = settings
            .tolerance
            .map(runner::Tolerance::try_from)
            .transpose()
            .map_err(|error| anyhow::anyhow!("the tolerance: {error}"))?;
        let samples = settings
            .check_with
            .as_deref()
            .map(|it| Samples::find(it, tolerance));
        Ok(Self {
            upload: Upload::plan(project, binary, &settings, all)?,
            uses_stdout: args.stdout,
            copies: args.copy,
            verifies,
            problem: if verifies {
                own_problem(project, binary)
            } else {
                None
            },
            samples: samples.transpose()?,
        })
    }

    fn name(&self) -> &str {
        self.upload.request.binary().name()
    }

    fn start(&self) -> Result<(Bundle, Option<Compilation>)> {
        let purpose = if self.problem.is_some() || self.samples.is_some() {
            Purpose::Run
        } else {
            Purpose::Check
        };
        if self.verifies {
            let (bundle, compilation) = self.upload.bundle_and_start(purpose)?;
            return Ok((bundle, Some(compilation)));
        }
        let bundle = self.upload.bundle()?;
        let mut compilation = None;
        if bundle.needs_compiling() {
            compilation = Some(self.upload.request.compile(&bundle, purpose)?);
        }
        Ok((bundle, compilation))
    }

    fn check_and_write(&self, bundle: &Bundle, compiled: Option<Compiled>) -> Result<Row> {
        let mut games = None;
        if let Some(compiled) = compiled {
            warn(&compiled.warnings);
            let executable = compiled.executable();
            if let Some(samples) = &self.samples {
                let checked = samples.check(&self.upload.request, &executable)?;
                tell(format_args!("{}: {checked}", self.name()));
            }
            games = self
                .problem
                .map(|it| win_stock_cases(it, &executable))
                .transpose()?;
        }
        let file = if self.uses_stdout {
            print_result(&bundle.text)?;
            format!("{}.rs", self.name()).into()
        } else {
            self.upload.save(bundle)?;
            self.upload.file.clone()
        };
        if self.copies {
            clipboard::copy(Some(&bundle.text));
        }
        let bytes = bundle.text.len();
        Ok(Row { file, bytes, games })
    }
}

fn wait_for_rustc(
    (bundle, compilation): (Bundle, Option<Compilation>),
) -> Result<(Bundle, Option<Compiled>)> {
    let compiled = compilation.map(|it| it.finish(&bundle)).transpose()?;
    Ok((bundle, compiled))
}

fn win_stock_cases(problem: &Problem, executable: &Path) -> Result<Summary> {
    let mut summary = Summary::default();
    for case in problem.stock_cases() {
        let report = case.run(&Program::new(executable), problem.limits())?;
        let (outcome, name) = (&report.outcome, problem.name());
        ensure!(
            outcome.is_accepted(),
            "it loses the case {}: {}, {}\n  help: `cargo xtask judge {name}` shows the dialogue",
            case.name(),
            outcome.verdict,
            outcome.reason
        );
        summary.add(&report);
    }
    Ok(summary)
}

/// A reader that has seen enough, as `head` does, is no failure.
fn print_result(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

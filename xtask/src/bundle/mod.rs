//! The `bundle` command: joins the bundler to the judges, and writes only what both approve.

mod advice;
mod args;
mod compare;
mod table;

pub use advice::{help_after, show_progress, worded};
pub use args::Args;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{ensure, Result};
use bundler::{Binary, Bundle, Compilation, Compiled, Project, Purpose, Request};
use itertools::Itertools;
use judges::{Problem, Program};
use trial::Summary;

use self::compare::Samples;
use self::table::Row;
use crate::messages::{tell, warn};
use crate::project::solvers_package;

pub fn run(args: Args) -> Result<ExitCode> {
    let mut selection = args.selection();
    let project = match (&args.manifest_path, selection.source_file()) {
        (None, Some(source)) => Project::around(source)?,
        (manifest, _) => Project::open(manifest.as_deref())?,
    };
    selection.home = solvers_package(&project).map(str::to_owned);
    let binaries = project.select(&selection)?;
    ensure!(
        !args.stdout || binaries.len() == 1,
        "--stdout prints one bundle, so name one of: {}",
        binaries.iter().map(Binary::name).join(", ")
    );
    let jobs = binaries
        .iter()
        .map(|&it| Job::plan(&args, &project, it, &binaries));
    let jobs: Vec<_> = jobs.try_collect()?;

    match &args.why {
        Some(item) => explain_all(&jobs, item),
        None => bundle_all(&jobs, args.stdout),
    }
}

fn explain_all(jobs: &[Job], item: &str) -> Result<ExitCode> {
    let mut is_answered = false;
    for job in jobs {
        match job.request.why(item) {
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

fn bundle_all(jobs: &[Job], uses_stdout: bool) -> Result<ExitCode> {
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
    match uses_stdout {
        true => table.lines().for_each(tell),
        false => print_result(&table)?,
    }
    Ok(ExitCode::from(u8::from(rows.len() < jobs.len())))
}

/// What is to be done with one binary.
struct Job<'p> {
    request: Request<'p>,
    /// The file to write; `None` for standard output.
    destination: Option<PathBuf>,
    verifies: bool,
    /// The problem whose stock cases it has to win.
    problem: Option<&'static Problem>,
    samples: Option<Samples>,
}

impl<'p> Job<'p> {
    fn plan(args: &Args, project: &'p Project, binary: Binary<'p>, all: &[Binary]) -> Result<Self> {
        let settings = args.settings.clone().or_saved(project, binary)?;
        let verifies = settings.verifies();
        let is_solver = solvers_package(project) == Some(&binary.package.name);
        let default_folder = project.metadata.target_directory.join("submissions");
        let folder = settings.out.as_deref().unwrap_or(default_folder.as_ref());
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
            request: Request::new(project, binary, settings.options()?),
            destination: (!args.stdout).then(|| folder.join(binary.file_among(all))),
            verifies,
            problem: judges::find(binary.name())
                .ok()
                .filter(|_| is_solver && verifies),
            samples: samples.transpose()?,
        })
    }

    fn name(&self) -> &str {
        self.request.binary().name()
    }

    fn start(&self) -> Result<(Bundle, Option<Compilation>)> {
        let bundle = self.request.bundle()?;
        warn(bundle.warnings.iter().map(worded));
        let purpose = match self.problem.is_some() || self.samples.is_some() {
            true => Purpose::Run,
            false => Purpose::Check,
        };
        let compiles = self.verifies || bundle.needs_compiling();
        let compilation = compiles.then(|| self.request.compile(&bundle, purpose));
        Ok((bundle, compilation.transpose()?))
    }

    fn check_and_write(&self, bundle: &Bundle, compiled: Option<Compiled>) -> Result<Row> {
        let mut games = None;
        if let Some(compiled) = compiled {
            warn(&compiled.warnings);
            let executable = compiled.executable();
            if let Some(samples) = &self.samples {
                let checked = samples.check(&self.request, &executable)?;
                tell(format_args!("{}: {checked}", self.name()));
            }
            games = self
                .problem
                .map(|it| win_stock_cases(it, &executable))
                .transpose()?;
        }
        let file = match &self.destination {
            Some(file) => {
                if let Some(other) = bundle.save(file)? {
                    tell(format_args!(
                        "warning: {} held the bundle of {other}, which is now overwritten",
                        file.display()
                    ));
                }
                file.clone()
            }
            None => {
                print_result(&bundle.text)?;
                format!("{}.rs", self.name()).into()
            }
        };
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

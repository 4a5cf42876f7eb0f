//! The `listen` command: writes each problem that the browser sends into the current package.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::{bail, Context, Result};
use bundler::{Edition, Site};
use contest::{Added, Listener, Package, Problem, PORTS};
use itertools::Itertools;
use report::Console;
use runner::text::shown;

use crate::messages::{near, tell, warn};

/// Take problems and contests from the browser extension Competitive Companion
///
/// Each problem gets src/bin/NAME.rs, which starts as a copy of template.rs if there is one, and
/// testcases/NAME/ with its samples and problem.toml. A folder with no Cargo.toml becomes a package.
/// No file is ever replaced.
#[derive(clap::Args)]
pub struct Args {
    /// The port, on this machine only; the extension has to know it
    #[arg(long, default_value_t = PORTS[0])]
    port: u16,

    /// Exit after one problem, or one whole contest
    #[arg(long)]
    once: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let package = Package::for_folder(&std::env::current_dir()?)?;
    let listener = match Listener::bind(args.port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(
            "port {} is in use, perhaps by another `xtask listen` or by an editor\n  \
             help: pass --port; the extension also posts to {}",
            args.port,
            PORTS.iter().filter(|port| **port != args.port).join(", ")
        ),
        other => other.with_context(|| format!("cannot listen on port {}", args.port))?,
    };
    tell(format_args!(
        "listening on port {} for {}; press Competitive Companion's button on a problem or a contest",
        listener.port(),
        shown(package.folder())
    ));

    let mut arrived: HashMap<String, usize> = HashMap::new();
    let mut exit_code = ExitCode::SUCCESS;
    for arrival in listener {
        let problem = match arrival {
            Ok(problem) => problem,
            Err(refusal) => {
                warn([format!("refused a request: {refusal}")]);
                continue;
            }
        };
        match package.add(&problem, edition_for(&problem).as_str()) {
            Ok(added) => announce(&problem, &added)?,
            Err(error) => {
                tell(format_args!("error: {}: {error:#}", shown(&problem.title)));
                exit_code = ExitCode::from(crate::COULD_NOT_RUN);
            }
        }
        let count = arrived.entry(problem.batch.id).or_default();
        *count += 1;
        if args.once && *count >= problem.batch.size {
            break;
        }
    }
    Ok(exit_code)
}

/// The newest that its site is known to take.
fn edition_for(problem: &Problem) -> Edition {
    match problem.site().map(str::parse::<Site>) {
        Some(Ok(site)) => site.edition.unwrap_or(Edition::E2024),
        _ => Edition::E2021,
    }
}

fn announce(problem: &Problem, added: &Added) -> Result<()> {
    let (name, source) = (&added.name, shown(near(&added.source)));
    if added.is_package_new {
        tell("made a new package here");
    }
    let samples = match problem.samples.len() {
        1 => "1 sample".to_owned(),
        count => format!("{count} samples"),
    };
    let title = shown(&problem.title);
    Console::default().say(format_args!("{name}: {source}, {samples} ({title})"))?;

    let problem_file = shown(near(&added.problem_file));
    if problem.is_interactive() {
        tell(format_args!(
            "{name} is interactive; to test it, name an interactor in {problem_file}"
        ));
    }
    warn(problem.file_use().map(|file_use| {
        format!(
            "on its site, {name} {}; `xtask test` uses standard input and output",
            shown(file_use)
        )
    }));
    if added.needs_listing {
        warn([format!(
            "the manifest has `autobins = false`, so list {source} under [[bin]]"
        )]);
    }
    warn(added.kept_samples.iter().map(|input| {
        format!(
            "{} or its answer differs from what was sent, and is kept",
            shown(near(input))
        )
    }));
    Ok(())
}

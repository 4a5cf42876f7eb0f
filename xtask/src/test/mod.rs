//! The `test` command: bundles a binary, plays that very file, and writes it if every case passes.

mod args;
mod cases;
mod given;
mod panics;
mod run;
mod watch;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::ArgMatches;
use report::Console;
use runner::Unjudged;
use trial::Overall;

pub use args::{Args, Play};
pub use given::flag_of;

use crate::bundle::help_after;
use crate::judge::{exit_code, is_broken_pipe};
use crate::messages::tell;
use crate::project::ensure_one;
use cases::NoCases;
use given::Given;
use run::Run;
use watch::Watch;

pub fn run(args: Args, matches: &ArgMatches) -> Result<ExitCode> {
    let given = Given::on_command_line(matches);
    let mut watch = Watch::new(args.watch);
    if !args.watch {
        return exit_code(test_all(&args, &given, &mut watch));
    }
    let manifest = args.choice.manifest_path.as_deref();
    watch.add_settings(manifest.unwrap_or(Path::new(".")));

    loop {
        match test_all(&args, &given, &mut watch) {
            Err(error) if ends_all(&error) || !watch.has_sources() => {
                return exit_code(Err(error));
            }
            Err(error) if !watch.has_changed() => tell_error("", &error),
            _ => {}
        }

        if !watch.has_changed() {
            tell("watching; save a source or a case to run again, or press Ctrl-C");
        }
        watch.wait();
        Console::default().clear()?;
        tell("a file was saved; running again");
    }
}

fn test_all(args: &Args, given: &Given, watch: &mut Watch) -> Result<Overall> {
    let project = args.choice.open()?;
    let binaries = args.choice.binaries(&project)?;
    if args.copy {
        ensure_one(&binaries, "--copy takes one upload")?;
    }
    for &binary in &binaries {
        watch.add_sources(&project, binary);
    }
    let test = |binary, watch: &mut Watch| {
        Run::plan(args, given, &project, binary, &binaries, watch)?.test(watch)
    };
    if let [binary] = binaries[..] {
        return test(binary, watch);
    }

    let console = args.play.flags.console();
    let (mut worst, mut unpassed, mut skipped) = (Overall::Passed, Vec::new(), Vec::new());
    for &binary in &binaries {
        console.say(format_args!("{}:", binary.name()))?;
        let overall = match test(binary, watch) {
            Ok(overall) => overall,
            Err(error) if ends_all(&error) || watch.has_changed() => return Err(error),
            // A package also holds generators and slow solutions.
            Err(error) if error.is::<NoCases>() && !args.choice.names_binaries() => {
                console.say("skipped: it has no cases\n")?;
                skipped.push(binary.name());
                continue;
            }
            Err(error) => {
                tell_error(&format!("{}: ", binary.name()), &error);
                Overall::Unjudged
            }
        };
        console.say("")?;
        worst = worst.max(overall);
        if overall != Overall::Passed {
            unpassed.push(binary.name());
        }
    }
    let tested = binaries.len() - skipped.len();
    anyhow::ensure!(
        tested > 0,
        "no binary has any cases; `xtask test NAME` says where they go"
    );
    let mut totals = format!("{} of {tested} binaries passed", tested - unpassed.len());
    for (title, names) in [("not passed", unpassed), ("with no cases", skipped)] {
        if !names.is_empty() {
            totals += &format!("; {title}: {}", names.join(", "));
        }
    }
    console.say(totals)?;
    Ok(worst)
}

/// Whether it would be pointless to go on with another binary, or after the next save.
fn ends_all(error: &anyhow::Error) -> bool {
    is_broken_pipe(error) || matches!(error.downcast_ref(), Some(Unjudged::Interrupted))
}

fn tell_error(subject: &str, error: &anyhow::Error) {
    tell(format_args!(
        "error: {subject}{error:#}{}",
        help_after(error)
    ));
}

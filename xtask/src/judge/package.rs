//! `judge --package`: judges a package's submissions, or one COMMAND on its cases.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use packages::{Jury, Options, Package, TimeLimit};
use runner::text::printable;
use toolchains::Compiler;
use trial::{Archive, Overall};

use super::Args;
use crate::messages::warn;

pub fn run(folder: &Path, args: &Args) -> Result<Overall> {
    let mut package = Package::read(folder)?;
    let warnings = package.warnings.iter();
    warn(warnings.map(|it| printable(it.as_bytes(), usize::MAX)));
    package.time_limit = args.time_limit.map_or(package.time_limit, TimeLimit::Given);
    package.memory_mib = args.memory_limit.unwrap_or(package.memory_mib);
    package.judge_time_limit = args.judge_time_limit.or(package.judge_time_limit);

    let compiler = Compiler::in_user_cache();
    let mut options = Options::new(Archive::new(save_folder(folder, args, &compiler)?));
    options.jobs = args.jobs;
    options.fails_fast = args.fail_fast;
    options.plays_all_cases = args.all_cases;
    options.is_json = args.json;
    options.saves_all = args.save_all;
    let jury = Jury::new(package, compiler, options)?;
    match args.command.as_slice() {
        [] => jury.judge_submissions(),
        command => {
            let mut printer = report::TrialPrinter::new(args.console(), args);
            jury.judge_command(command, &mut |event| printer.print(event))
        }
    }
}

/// The usual folder is below the current one, so from inside the package the cache takes its place.
fn save_folder(package: &Path, args: &Args, compiler: &Compiler) -> io::Result<PathBuf> {
    let package = package.canonicalize()?;
    if args.save.is_none() && Path::new(".").canonicalize()?.starts_with(&package) {
        return compiler.cached(("failures", &package), |_| Ok(()));
    }
    let name = package.file_name().unwrap_or_default();
    Ok(args.save_folder(&name.to_string_lossy()))
}

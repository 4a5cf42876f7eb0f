//! The command line of `judge`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ArgGroup;

use super::flags::{rules, Flags};

/// Judge a program: on one of our problems, against an interactor, on ordinary cases or on a package
///
/// A PROGRAM is a path, or a quoted command such as 'python3 judge.py'. A PROGRAM or COMMAND that
/// is a source file is compiled first, by cargo if it is a binary of a cargo project. The exit code
/// is 0 when every case is accepted, 1 when one is not, and 2 when one could not be judged.
#[derive(Clone, clap::Args)]
#[command(group(ArgGroup::new("subject").required(true).multiple(true)
    .args(["problem", "interactor", "cases", "generator", "package"])))]
#[command(groups(rules()))]
#[command(group(ArgGroup::new("random_source").args(["problem", "generator"])))]
#[command(group(ArgGroup::new("stress").arg("random").requires("random_source")))]
pub struct Args {
    /// One of our problems, such as guess-the-modulo
    #[arg(conflicts_with_all = ["interactor", "checker", "comparison", "style", "reference"])]
    pub problem: Option<String>,

    /// Judge by this Kattis or Polygon package; with no COMMAND, check it, and hold each of its
    /// submissions to its label
    ///
    /// The exit code is then 0 when everything was checked and holds, 1 when something does not
    /// hold, and 2 when something could not be checked. --jobs and --fail-fast count submissions,
    /// and only games that a label forbids are saved. --case takes a name such as secret/03.
    #[arg(long, value_name = "DIR_OR_ZIP")]
    #[arg(conflicts_with_all = ["problem", "oracle", "generator", "random", "style", "comparison"])]
    pub package: Option<PathBuf>,

    /// Play a package's submissions on every case, even once their labels are settled
    #[arg(long, conflicts_with_all = ["problem", "command"])]
    pub all_cases: bool,

    /// Leave out a package's input validators, and slow games that seldom break a label
    #[arg(long, requires = "package", conflicts_with = "all_cases")]
    pub quick: bool,

    /// The contestant's program and its arguments [default for a PROBLEM: our own bundle]
    #[arg(last = true, required_unless_present_any = ["problem", "package"])]
    pub command: Vec<OsString>,

    #[command(flatten)]
    pub flags: Flags,
}

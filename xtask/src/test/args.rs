//! The command line of `test`.

use crate::judge::flags::Flags;
use crate::project::{Choice, Settings};

const PLACES: &str = "\
A binary's cases are those in the first of these, beside its Cargo.toml, that has any:
  testcases/NAME/       as `xtask listen` writes it
  testcases/NAME.yml    cargo-compete's, or where compete.toml says
  test/                 oj's, if the package has one binary

testcases/NAME/problem.toml can hold flags, as in `tolerance = 1e-6` or `interactor = \"judge.py\"`.
Its paths start from its folder, and the command line wins.";

/// Bundle a binary, play that very file on its cases, and write the upload if all pass
///
/// The exit code is 0 when every case is accepted, 1 when one is not or the bundle fails, and 2
/// when it could not be judged.
#[derive(clap::Args)]
#[command(after_help = PLACES)]
pub struct Args {
    #[command(flatten)]
    pub choice: Choice,

    /// Run again whenever a source or a case is saved
    #[arg(long)]
    pub watch: bool,

    /// Put the upload on the clipboard
    #[arg(long)]
    pub copy: bool,

    #[command(flatten)]
    pub play: Play,

    #[command(flatten)]
    pub settings: Settings,
}

/// How a binary is played, which its `problem.toml` can say too.
#[derive(clap::Args)]
pub struct Play {
    /// Play every case with overflow checks and debug assertions
    #[arg(long)]
    pub checked: bool,

    #[command(flatten)]
    pub flags: Flags,
}

//! The flags of the `bundle` command.

use std::path::PathBuf;

use crate::project::{Choice, Settings};

const SAVING: &str = "\
Settings can be saved in [package.metadata.xtask] or [workspace.metadata.xtask], as in
`site = \"atcoder\"`. The command line wins; `--minify=false` undoes a saved switch.";

/// Bundle binaries into single-file submissions
#[derive(clap::Args)]
#[command(after_help = SAVING)]
pub struct Args {
    #[command(flatten)]
    pub choice: Choice,

    /// Print the one bundle, and nothing else, to standard output
    #[arg(long, conflicts_with = "out")]
    pub stdout: bool,

    /// Write nothing, but show the chain from `main` that keeps this crate, module, type or function
    #[arg(long, value_name = "ITEM", conflicts_with = "check_with")]
    pub why: Option<String>,

    /// Put the one bundle on the clipboard too
    #[arg(long, conflicts_with = "why")]
    pub copy: bool,

    #[command(flatten)]
    settings: Settings,

    /// Compare the bundle with cargo's release build on this input, or on each in this folder
    ///
    /// Standard output and the exit status have to be the same. Each run gets 30 s and 256 MiB of
    /// output. In a folder, the bundle also has to exit with 0 and print the tokens of NAME.ans or
    /// NAME.out; for a lone input, a wrong answer is only a warning.
    #[arg(long, value_name = "INPUT_OR_DIR", conflicts_with = "no_verify")]
    check_with: Option<PathBuf>,

    /// Let --check-with accept numbers within this absolute or relative error of the answer's
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<f64>,

    /// Neither compile nor judge the bundle
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    #[arg(conflicts_with = "rustc")]
    no_verify: Option<bool>,
}

impl Args {
    pub fn settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        settings.check_with.clone_from(&self.check_with);
        settings.tolerance = self.tolerance;
        settings.no_verify = self.no_verify;
        settings
    }
}

//! The `main` that every solver's binary shares.

use std::process::ExitCode;

use protocol::StdioChannel;

use crate::Error;

/// Plays `solve` on standard input and output. A broken judge gets one line on standard error
/// and the exit code 1.
pub fn run(solve: fn(&mut StdioChannel) -> Result<(), Error>) -> ExitCode {
    env_logger::init();
    match solve(&mut StdioChannel::stdio()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

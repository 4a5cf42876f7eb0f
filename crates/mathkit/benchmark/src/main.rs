//! Times mathkit against the best peer for each job, on one thread and the same seeded inputs, and
//! prints a Markdown table. Arguments keep only the rows whose names contain one of them. In the
//! environment, `ROUNDS` sets how often each is timed, and `PEERS_PREFIX` is where the C peers are
//! installed.

mod c_peers;
mod inputs;
mod rows;
mod table;

use std::env;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use crate::c_peers::CPeers;
use crate::table::Table;

fn main() -> ExitCode {
    let Ok(rounds) = env::var("ROUNDS")
        .as_deref()
        .unwrap_or("9")
        .parse::<NonZeroUsize>()
    else {
        eprintln!("ROUNDS must be a positive number");
        return ExitCode::from(2);
    };
    let peers = CPeers::load();
    let mut table = Table::start(env::args().skip(1).collect(), rounds.get());
    rows::all(&mut table, &peers);
    if table.rows_printed == 0 {
        eprintln!("no row's name contains any of the arguments");
        return ExitCode::from(2);
    }
    ExitCode::from(u8::from(!table.all_agree))
}

//! Waits for pipes. It looks without sleeping at first, because a reply often comes sooner than a
//! sleeping core would wake.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::event::{PollFd, Timespec};
use rustix::io::Errno;

const SPIN_TIME: Duration = Duration::from_micros(60);
/// A spin that lasts this long has lost its core to other work, where a sleeper would have been
/// woken at once. Spinning then stops for many times as long.
const CROWDED_SPIN: Duration = Duration::from_millis(1);
const REST_FACTOR: u32 = 10;
const LONGEST_REST: Duration = Duration::from_millis(200);

static HAS_SPARE_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

thread_local! {
    static RESTS_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Returns when a pipe is ready, after `timeout`, or on a signal.
pub(super) fn poll(pipes: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    let started = Instant::now();
    if *HAS_SPARE_CORE && RESTS_UNTIL.get() < Some(started) {
        let mut spun = Duration::ZERO;
        while spun < SPIN_TIME.min(timeout) {
            if poll_once(pipes, Duration::ZERO)? {
                return Ok(());
            }
            // The program that is to reply may have been woken on this very core.
            thread::yield_now();
            spun = started.elapsed();
        }
        if spun > CROWDED_SPIN {
            RESTS_UNTIL.set(Some(started + spun + LONGEST_REST.min(spun * REST_FACTOR)));
        }
    }
    poll_once(pipes, timeout).map(drop)
}

/// Says whether it ended before `timeout`.
fn poll_once(pipes: &mut [PollFd], timeout: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match rustix::event::poll(pipes, Some(&timeout)) {
        Ok(0) => Ok(false),
        Ok(_) | Err(Errno::INTR) => Ok(true),
        Err(error) => Err(error.into()),
    }
}

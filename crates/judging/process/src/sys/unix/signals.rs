//! Signals: names those that end a contestant, and holds back those that would end the runner.
//!
//! A contestant has a process group of its own, which the terminal's Ctrl-C does not reach. So
//! while games are on, such a signal only sets a flag. Each game then ends its processes, and the
//! last one lets the signal take its usual course.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use libc::c_int;
use signal_hook::consts::{
    SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGQUIT, SIGSEGV, SIGSYS, SIGTERM, SIGXFSZ,
};
use signal_hook::{flag, low_level};

struct Handlers {
    deferrals: Mutex<usize>,
    has_no_deferral: Arc<AtomicBool>,
    /// The signal that came, or 0.
    pending: Arc<AtomicUsize>,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let (has_no_deferral, pending) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        if has_default_action(signal) {
            flag::register_usize(signal, Arc::clone(&pending), signal as usize)
                .and_then(|_| flag::register_conditional_default(signal, has_no_deferral.clone()))
                .expect("these signals can be caught");
        }
    }
    Handlers {
        deferrals: Mutex::new(0),
        has_no_deferral,
        pending,
    }
});

/// While one of these lives, a signal that would end this process waits.
#[derive(Debug)]
pub struct SignalDeferral(());

impl SignalDeferral {
    /// Starts to hold such signals back.
    pub fn begin() -> Self {
        count_deferrals(1);
        Self(())
    }
}

impl Drop for SignalDeferral {
    fn drop(&mut self) {
        if count_deferrals(-1) == 0 && is_interrupted() {
            let _ = low_level::emulate_default_handler(HANDLERS.pending.load(SeqCst) as c_int);
        }
    }
}

fn count_deferrals(change: isize) -> usize {
    let mut count = HANDLERS
        .deferrals
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    *count = count.saturating_add_signed(change);
    HANDLERS.has_no_deferral.store(*count == 0, SeqCst);
    *count
}

/// Whether a signal is being held back, so that all work should stop.
pub fn is_interrupted() -> bool {
    HANDLERS.pending.load(SeqCst) != 0
}

/// A signal that the host program ignores or handles is left to it.
fn has_default_action(signal: c_int) -> bool {
    // SAFETY: zero is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_DFL
    }
}

/// How a process ended, in words that go on from its name.
pub fn describe_exit(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("exited with code {}", status.code().unwrap_or_default());
    };
    let cause = match signal {
        SIGSEGV => ": a bad memory access or a stack overflow",
        SIGBUS => ": a bad memory access",
        SIGABRT => ": an abort or a failed assertion",
        SIGFPE => ": probably a division by zero",
        SIGILL => ": an illegal instruction",
        SIGXFSZ => ": a file grew too large",
        SIGSYS => ": a forbidden system call, as any of a 32-bit program is",
        _ => "",
    };
    match low_level::signal_name(signal) {
        Some(name) => format!("died of signal {signal} ({name}{cause})"),
        None => format!("died of signal {signal}"),
    }
}

//! Signals: names those that end a contestant, and holds back those that would end the runner.
//!
//! A contestant has a process group of its own, which the terminal's Ctrl-C does not reach. So
//! while games are on, such a signal only sets a flag. Each game then ends its processes, and the
//! last one lets the signal take its usual course.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::sync::Once;

use libc::c_int;

static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
static PENDING: AtomicI32 = AtomicI32::new(0);

/// While one of these lives, a signal that would end this process waits.
pub(in crate::runner) struct SignalDeferral(());

impl SignalDeferral {
    pub fn begin() -> Self {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT]
                .into_iter()
                .for_each(catch);
        });
        DEFERRALS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for SignalDeferral {
    fn drop(&mut self) {
        if DEFERRALS.fetch_sub(1, SeqCst) == 1 && is_interrupted() {
            die_of(PENDING.load(SeqCst));
        }
    }
}

pub(in crate::runner) fn is_interrupted() -> bool {
    PENDING.load(SeqCst) != 0
}

/// Catches `signal`, unless the host program ignores or handles it.
fn catch(signal: c_int) {
    extern "C" fn on_signal(signal: c_int) {
        PENDING.store(signal, SeqCst);
        if DEFERRALS.load(SeqCst) == 0 {
            die_of(signal);
        }
    }
    // SAFETY: zero is a valid `sigaction`, and the handler uses only atomics, `signal` and `raise`,
    // which are async-signal-safe.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        if current.sa_sigaction == libc::SIG_DFL {
            libc::signal(
                signal,
                on_signal as extern "C" fn(c_int) as libc::sighandler_t,
            );
        }
    }
}

fn die_of(signal: c_int) {
    // SAFETY: neither call touches this program's memory.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

pub(in crate::runner) fn describe_exit(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("exited with code {}", status.code().unwrap_or_default());
    };
    let name = match signal {
        libc::SIGSEGV => " (SIGSEGV: a bad memory access or a stack overflow)",
        libc::SIGBUS => " (SIGBUS: a bad memory access)",
        libc::SIGABRT => " (SIGABRT: an abort or a failed assertion)",
        libc::SIGFPE => " (SIGFPE: probably a division by zero)",
        libc::SIGILL => " (SIGILL: an illegal instruction)",
        libc::SIGKILL => " (SIGKILL)",
        _ => "",
    };
    format!("died of signal {signal}{name}")
}

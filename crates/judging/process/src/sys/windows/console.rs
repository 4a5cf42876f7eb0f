//! Holds Ctrl-C back until the games have cleaned up, and names the exceptions that end a program.

use std::process::{self, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::Once;

use windows_sys::core::BOOL;
use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_CONTROL_C_EXIT, STATUS_DLL_NOT_FOUND,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN,
    STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Console::{SetConsoleCtrlHandler, CTRL_BREAK_EVENT, CTRL_C_EVENT};

static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
static IS_PENDING: AtomicBool = AtomicBool::new(false);

/// While one of these lives, a Ctrl-C that would end this process waits.
#[derive(Debug)]
pub struct SignalDeferral(());

impl SignalDeferral {
    /// Starts to hold Ctrl-C back.
    pub fn begin() -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // SAFETY: the handler touches only atomics. If this fails, Ctrl-C ends us at once.
            unsafe { SetConsoleCtrlHandler(Some(hold_back), true.into()) };
        });
        DEFERRALS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for SignalDeferral {
    fn drop(&mut self) {
        if DEFERRALS.fetch_sub(1, SeqCst) == 1 && is_interrupted() {
            process::exit(STATUS_CONTROL_C_EXIT);
        }
    }
}

extern "system" fn hold_back(event: u32) -> BOOL {
    if !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        return false.into();
    }
    IS_PENDING.store(true, SeqCst);
    (DEFERRALS.load(SeqCst) > 0).into()
}

/// Whether Ctrl-C is being held back, so that all work should stop.
pub fn is_interrupted() -> bool {
    IS_PENDING.load(SeqCst)
}

/// How a process ended, in words that go on from its name.
pub fn describe_exit(status: ExitStatus) -> String {
    let code = status.code().unwrap_or_default();
    let cause = match code {
        // Such a code is the program's own, as `return -1` gives.
        -255.. => return format!("exited with code {code}"),
        STATUS_ACCESS_VIOLATION => " (a bad memory access)",
        STATUS_STACK_OVERFLOW => " (a stack overflow)",
        STATUS_STACK_BUFFER_OVERRUN => " (an abort or a failed assertion)",
        STATUS_INTEGER_DIVIDE_BY_ZERO => " (a division by zero)",
        STATUS_ILLEGAL_INSTRUCTION => " (an illegal instruction)",
        STATUS_DLL_NOT_FOUND => " (a DLL that it needs is missing)",
        _ => "",
    };
    format!("died of exception {code:#010X}{cause}")
}

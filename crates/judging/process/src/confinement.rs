//! Whether a program is confined, and the caps that come with it.

use crate::sys;

/// A confined program is ended when it has more processes than this at once.
pub const MAX_PROCESSES: usize = 256;
/// A confined program is ended when its processes have more threads than this in all.
pub const MAX_THREADS: usize = 2_048;

/// Whether a program is kept from our files, the network and other processes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Confinement {
    /// For the user's own program, which still runs on a system that cannot confine it.
    #[default]
    WherePossible,
    /// For other people's code, which does not start on such a system.
    Required,
    /// It still gets a folder of its own, but can do all that the user can.
    Off,
}

impl Confinement {
    /// Whether a program with this setting can start on this system.
    pub fn check(self) -> Result<(), CannotConfine> {
        match self {
            Self::Required => sys::check_sandbox(),
            Self::WherePossible | Self::Off => Ok(()),
        }
    }

    /// Whether a program with this setting is in fact confined on this system.
    pub fn is_in_force(self) -> bool {
        self != Self::Off && sys::check_sandbox().is_ok()
    }

    /// This setting for other people's code: required, unless it is off.
    #[must_use]
    pub fn for_untrusted(self) -> Self {
        match self {
            Self::WherePossible | Self::Required => Self::Required,
            Self::Off => Self::Off,
        }
    }
}

/// Why this system cannot confine a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("programs cannot be confined here: {0}")]
pub struct CannotConfine(pub(crate) &'static str);

/// Whether what a failed program `said`, or [how it ended](crate::describe_exit), tells of a refusal
/// such as confinement gives. The kernel does not report refusals, so this is a guess.
pub fn looks_denied(said: &str) -> bool {
    // The C library's words for EACCES, EPERM and EFBIG, Java's name for the first, and two signals.
    const SIGNS: [&str; 6] = [
        "permission denied",
        "operation not permitted",
        "file too large",
        "accessdenied",
        "sigxfsz",
        "sigsys",
    ];
    let said = said.to_ascii_lowercase();
    SIGNS.iter().any(|sign| said.contains(sign))
}

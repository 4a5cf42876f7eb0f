//! A process and its descendants on a Unix without Linux's `/proc`. The process group is all that is known,
//! and CPU time comes when the leader is reaped.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::process::Pid;

use super::{Activity, Usage};

pub(super) struct ProcessTree {
    leader: Option<Pid>,
    peak_kib: Option<u64>,
}

impl ProcessTree {
    pub fn prepare(_mark: String, _is_confined: bool) -> Self {
        Self {
            leader: None,
            peak_kib: None,
        }
    }

    pub fn found(&mut self, leader: Pid, _input: Option<&OwnedFd>) {
        self.leader = Some(leader);
    }

    pub fn usage(&mut self, _memory_limit_kib: u64) -> Usage {
        self.peak_kib = self.peak_kib.max(self.leader.and_then(resident_kib));
        Usage {
            peak_kib: self.peak_kib,
            ..Usage::default()
        }
    }

    pub fn activity(&mut self) -> Activity {
        Activity::Unknown
    }

    pub fn time_without_a_core(&self) -> Duration {
        Duration::ZERO
    }

    pub fn kill(&mut self) {}
}

pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub(super) fn signal_only_when_empty(_pipe: &OwnedFd) -> bool {
    false
}

#[cfg(target_os = "macos")]
fn resident_kib(process: Pid) -> Option<u64> {
    // SAFETY: the structure is plain integers, and is the one that `RUSAGE_INFO_V0` fills.
    unsafe {
        let mut info: libc::rusage_info_v0 = std::mem::zeroed();
        let buffer = (&raw mut info).cast();
        let status = libc::proc_pid_rusage(process.as_raw_pid(), libc::RUSAGE_INFO_V0, buffer);
        (status == 0).then_some(info.ri_resident_size / 1024)
    }
}

#[cfg(not(target_os = "macos"))]
fn resident_kib(_process: Pid) -> Option<u64> {
    None
}

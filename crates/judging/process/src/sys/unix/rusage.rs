//! The kernel's own account of a process, for which rustix has no calls.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::Pid;

/// Waits for a process, and returns its status, its CPU time and its peak memory in KiB.
pub(super) fn reap(process: Pid) -> io::Result<(ExitStatus, Duration, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals of the right types.
    while unsafe { libc::wait4(process.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let cpu_time = duration(usage.ru_utime) + duration(usage.ru_stime);
    Ok((ExitStatus::from_raw(status), cpu_time, peak_kib(&usage)))
}

pub(super) fn own_peak_kib() -> u64 {
    // SAFETY: `rusage` is plain integers, and the pointer is to a live local.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        peak_kib(&usage)
    }
}

fn peak_kib(usage: &libc::rusage) -> u64 {
    let units_per_kib = if cfg!(target_vendor = "apple") {
        1024
    } else {
        1
    };
    usage.ru_maxrss as u64 / units_per_kib
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

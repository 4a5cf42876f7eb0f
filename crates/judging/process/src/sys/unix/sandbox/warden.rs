//! Rules on the system calls whose harm depends on a target that a filter cannot see.
//!
//! A linker has to make its output executable, yet Landlock lets `chmod` reach any file. So the
//! call waits while the warden finds the file. If that is in the program's own folders, the warden
//! makes the change itself, as the program could swap the path after a mere check.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{c_int, c_long};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{AtFlags, Mode, OFlags, Timespec, Timestamps, CWD};
use rustix::io::{Errno, Result};
use rustix::process::Pid;

use crate::sys::system::tree::group_of;

const SYS_FCHMODAT2: c_long = 452;

/// They change a file's mode or times.
pub(super) const FILE_CALLS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    libc::SYS_utimensat,
];
/// They signal the process or thread in their first argument.
pub(super) const SIGNAL_CALLS: [c_long; 5] = [
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];
/// They set the limits or the scheduling of the process or thread in their first argument.
pub(super) const TUNING_CALLS: [c_long; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

pub(in crate::sys) struct Warden {
    requests: OwnedFd,
    /// No process of the program can leave this one's group.
    leader: Pid,
    writable: Vec<PathBuf>,
}

impl Warden {
    pub(super) fn new(requests: OwnedFd, leader: Pid, writable: Vec<PathBuf>) -> Self {
        Self {
            requests,
            leader,
            writable,
        }
    }

    /// It is readable while a call waits.
    pub fn requests(&self) -> BorrowedFd<'_> {
        self.requests.as_fd()
    }

    /// Answers the call that waits, if one does. Returns `false` once no process is left to call.
    pub fn answer(&self) -> bool {
        let mut polled = [PollFd::new(&self.requests, PollFlags::IN)];
        let _ = rustix::event::poll(&mut polled, Some(&Timespec::default()));
        if polled[0].revents().contains(PollFlags::IN) {
            self.answer_waiting_call();
        }
        !polled[0].revents().contains(PollFlags::HUP)
    }

    /// If the caller has died meanwhile, both requests fail, and nothing is left to do.
    fn answer_waiting_call(&self) {
        let listener = self.requests.as_raw_fd();
        // SAFETY: the structure is plain integers, which the kernel wants zeroed.
        let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in that structure.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } < 0 {
            return;
        }
        let (call, arguments) = (c_long::from(request.data.nr), request.data.args);
        let (ruling, flags) = if FILE_CALLS.contains(&call) {
            (self.change_file(&Caller(request.pid), call, arguments), 0)
        } else {
            let go_on = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            (self.check_target(arguments[0] as i32), go_on)
        };
        let response = libc::seccomp_notif_resp {
            id: request.id,
            val: 0,
            error: ruling.map_or_else(|error| -error.raw_os_error(), |()| 0),
            flags: ruling.map_or(0, |()| flags),
        };
        // SAFETY: this request reads that structure.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    /// As for `kill`, 0 is the caller's group, and a negative number is the group with that id.
    fn check_target(&self, target: i32) -> Result<()> {
        let own_group = self.leader.as_raw_pid();
        let group = match target {
            0 => own_group,
            ..0 => target.wrapping_neg(),
            _ => group_of(target).ok_or(Errno::SRCH)?,
        };
        if group != own_group || target == -1 {
            return Err(Errno::PERM);
        }
        Ok(())
    }

    fn change_file(&self, caller: &Caller, call: c_long, arguments: [u64; 6]) -> Result<()> {
        let [first, second, third, fourth, ..] = arguments;
        let (folder, path, value, flags) = match call {
            libc::SYS_fchmod => (first as c_int, 0, second, 0),
            libc::SYS_fchmodat => (first as c_int, second, third, 0),
            SYS_FCHMODAT2 | libc::SYS_utimensat => (first as c_int, second, third, fourth as c_int),
            _ => (libc::AT_FDCWD, first, second, 0),
        };
        let file = caller.find(folder, path, flags)?;
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        let place = fs::read_link(&handle).map_err(|_| Errno::PERM)?;
        if !self.writable.iter().any(|own| place.starts_with(own)) {
            return Err(Errno::PERM);
        }
        if call == libc::SYS_utimensat {
            rustix::fs::utimensat(CWD, handle, &caller.times(value)?, AtFlags::empty())
        } else {
            // Never the bit that would run a file as its owner.
            rustix::fs::chmod(handle, Mode::from_raw_mode(value as u32 & 0o777))
        }
    }
}

/// The thread that made a call.
struct Caller(u32);

impl Caller {
    /// The file that the text at `address` names, starting from the caller's descriptor `folder`.
    fn find(&self, folder: c_int, address: u64, flags: c_int) -> Result<OwnedFd> {
        let own = PathBuf::from(format!("/proc/{}", self.0));
        let start = match folder {
            libc::AT_FDCWD => own.join("cwd"),
            _ => own.join(format!("fd/{folder}")),
        };
        let mut bytes = [0; libc::PATH_MAX as usize];
        if address != 0 {
            self.read(address, &mut bytes)?;
        }
        let name = CStr::from_bytes_until_nul(&bytes).map_err(|_| Errno::NAMETOOLONG)?;
        let name = Path::new(OsStr::from_bytes(name.to_bytes()));
        let mut how = OFlags::PATH | OFlags::CLOEXEC;
        let path = match name.strip_prefix("/proc/self") {
            Ok(rest) => own.join(rest),
            Err(_) if name.as_os_str().is_empty() => start,
            Err(_) => {
                how.set(OFlags::NOFOLLOW, flags & libc::AT_SYMLINK_NOFOLLOW != 0);
                start.join(name)
            }
        };
        rustix::fs::open(path, how, Mode::empty())
    }

    /// The two times of `utimensat`, where no address means now.
    fn times(&self, address: u64) -> Result<Timestamps> {
        let mut words = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            self.read(address, words.as_flattened_mut())?;
        }
        let time = |index: usize| Timespec {
            tv_sec: i64::from_ne_bytes(words[index]),
            tv_nsec: i64::from_ne_bytes(words[index + 1]),
        };
        Ok(Timestamps {
            last_access: time(0),
            last_modification: time(2),
        })
    }

    /// Reads as far as the caller's memory goes.
    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<usize> {
        let memory = File::open(format!("/proc/{}/mem", self.0)).map_err(|_| Errno::PERM)?;
        memory.read_at(bytes, address).map_err(|_| Errno::FAULT)
    }
}

//! Confines a program on Linux, with neither root nor namespaces.
//!
//! Landlock guards files, other processes' memory and, from its sixth version, signals. A seccomp
//! filter refuses what Landlock does not reach, and passes to the [`Warden`] the few calls whose
//! harm depends on their target.

mod filter;
mod ruleset;
#[cfg(test)]
mod tests;
mod warden;

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use landlock::ABI;
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::{Pid, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use crate::confinement::{CannotConfine, MAX_THREADS};
use crate::launch::Policy;
use filter::Filter;
pub(super) use warden::Warden;

/// The version of Landlock to use, and the filter that makes up for what it lacks.
struct Means {
    abi: ABI,
    filter: Filter,
}

impl Means {
    fn for_version(abi: ABI) -> Self {
        let filter = Filter::beside(abi);
        Self { abi, filter }
    }
}

static MEANS: LazyLock<Result<Means, CannotConfine>> =
    LazyLock::new(|| match ruleset::kernel_version() {
        ABI::Unsupported => Err(CannotConfine(
            "Landlock is switched off, or the kernel is older than Linux 5.13",
        )),
        _ if !filter::is_supported() => Err(CannotConfine("the kernel has no seccomp filters")),
        abi => Ok(Means::for_version(abi)),
    });

pub(crate) fn check_sandbox() -> Result<(), CannotConfine> {
    MEANS.as_ref().map(drop).map_err(|&cause| cause)
}

/// The sandbox of a command that has yet to start.
pub(super) struct Sandbox {
    /// Where the child sends the descriptor on which its filter asks the warden.
    channel: UnixDatagram,
    writable: Vec<PathBuf>,
}

impl Sandbox {
    /// Has `command` enter a sandbox between `fork` and `exec`, as the last thing that it does there.
    pub fn around(command: &mut Command, policy: Policy) -> io::Result<Self> {
        let means = MEANS.as_ref().map_err(|&cause| io::Error::other(cause))?;
        #[cfg(test)]
        let means = tests::OLDER_MEANS.get().unwrap_or(means);
        let mut ruleset = Some(ruleset::of(&policy, means.abi)?);
        let (channel, child_channel) = UnixDatagram::pair()?;
        // This limit counts all the user's threads and does not bind root. It only slows a burst
        // of forks down until the next count of the program's own.
        let most_tasks = super::tree::tasks_on_machine().map(|now| now + 2 * MAX_THREADS as u64);
        let largest_file = policy.largest_file_bytes;
        let enter = move || {
            lower(Resource::Fsize, largest_file)?;
            most_tasks.map_or(Ok(()), |most| lower(Resource::Nproc, most))?;
            close_inherited_files()?;
            drop_capabilities()?;
            let entered = ruleset.take().ok_or(Errno::INVAL)?.restrict_self();
            entered.map_err(|_| io::Error::last_os_error())?;
            match means.filter.install()? {
                Some(requests) => send(&child_channel, &requests),
                None => Ok(()),
            }
        };
        // SAFETY: the closure makes only system calls; it neither allocates nor takes a lock.
        unsafe { command.pre_exec(enter) };
        Ok(Self {
            channel,
            writable: policy.writable,
        })
    }

    /// Call this once the command has started.
    pub fn entered_by(self, leader: Pid) -> io::Result<Option<Warden>> {
        let requests = receive(&self.channel)?;
        Ok(requests.map(|requests| Warden::new(requests, leader, self.writable)))
    }
}

/// Lowers the hard limit too, so that the program cannot raise it again.
fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let now = rustix::process::getrlimit(resource).current;
    let most = Some(now.map_or(most, |now| now.min(most)));
    let limit = Rlimit {
        current: most,
        maximum: most,
    };
    Ok(rustix::process::setrlimit(resource, limit)?)
}

/// Landlock does not guard a file that is open already, such as one that the user's shell left us.
fn close_inherited_files() -> io::Result<()> {
    // SAFETY: the call takes only integers, and closes nothing before `exec`.
    let result = unsafe {
        libc::syscall(
            libc::SYS_close_range,
            3,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Root keeps only its right to read other users' files, as after `sudo` the solution is one.
fn drop_capabilities() -> io::Result<()> {
    let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

const ONE_DESCRIPTOR: usize = rustix::cmsg_space!(ScmRights(1));

fn send(channel: &UnixDatagram, descriptor: &OwnedFd) -> io::Result<()> {
    let descriptors = [descriptor.as_fd()];
    let mut space = [MaybeUninit::uninit(); ONE_DESCRIPTOR];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    let data = [IoSlice::new(&[0])];
    rustix::net::sendmsg(channel, &data, &mut control, SendFlags::empty())?;
    Ok(())
}

fn receive(channel: &UnixDatagram) -> io::Result<Option<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); ONE_DESCRIPTOR];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
    let mut byte = [0];
    let data = &mut [IoSliceMut::new(&mut byte)];
    match rustix::net::recvmsg(channel, data, &mut control, flags) {
        Err(Errno::AGAIN) => return Ok(None),
        result => result?,
    };
    let message = control.drain().next();
    Ok(match message {
        Some(RecvAncillaryMessage::ScmRights(mut descriptors)) => descriptors.next(),
        _ => None,
    })
}

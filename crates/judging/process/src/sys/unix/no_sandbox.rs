//! A Unix that cannot confine a program: neither type here has a value.

use std::io;
use std::os::fd::BorrowedFd;
use std::process::Command;

use rustix::process::Pid;

use crate::confinement::CannotConfine;
use crate::launch::Policy;

pub(crate) fn check_sandbox() -> Result<(), CannotConfine> {
    Err(crate::sys::NEEDS_LINUX)
}

pub(super) enum Sandbox {}

impl Sandbox {
    pub fn around(_command: &mut Command, _policy: Policy) -> io::Result<Self> {
        Err(io::Error::other(crate::sys::NEEDS_LINUX))
    }

    pub fn entered_by(self, _leader: Pid) -> io::Result<Option<Warden>> {
        match self {}
    }
}

pub(super) enum Warden {}

impl Warden {
    pub fn requests(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn answer(&self) -> bool {
        match *self {}
    }
}

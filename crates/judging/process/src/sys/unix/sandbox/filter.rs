//! The seccomp filter: the system calls that reach outside a program's folder and processes, and
//! that Landlock does not guard.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use landlock::ABI;
use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    sock_filter, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::warden::{FILE_CALLS, SIGNAL_CALLS, TUNING_CALLS};

/// `mseal`. Later calls, and those of the x32 interface, fail as on a kernel that lacks them.
const LAST_KNOWN_CALL: u32 = 462;
const SOCKET_TYPE_MASK: u64 = 0xf;
const F_SETOWN_EX: c_int = 15;
/// Type into a terminal (two), set a file's attributes (two), or choose who gets SIGIO (two).
const FORBIDDEN_IOCTLS: [u64; 6] = [0x5412, 0x541c, 0x4008_6602, 0x401c_5820, 0x8901, 0x8902];

/// What outlives a game or is shared with other programs, and a file's owner.
const FORBIDDEN_CALLS: &[c_long] = &[
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_ioprio_set,
    libc::SYS_fchown,
    libc::SYS_fchownat,
];
#[cfg(target_arch = "x86_64")]
const FORBIDDEN_OLD_CALLS: &[c_long] = &[
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const FORBIDDEN_OLD_CALLS: &[c_long] = &[];
const ATTRIBUTE_CALLS: [c_long; 6] = [
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

/// A call, and the tests of which one must hold for it to be caught. With none, it always is.
type Catch = (c_long, Vec<SeccompRule>);

pub(super) struct Filter {
    with_warden: BpfProgram,
    /// For a judge that has a warden of its own, as in some containers: a process can have only one.
    without_warden: BpfProgram,
}

impl Filter {
    /// The filter for a kernel with this version of Landlock.
    pub fn beside(abi: ABI) -> Self {
        Self {
            with_warden: program(abi, FILE_CALLS),
            without_warden: program(abi, &[]),
        }
    }

    /// Filters the calling thread. Returns the descriptor on which the warden is to listen, if any.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        match install(&self.with_warden, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
            // SAFETY: the call has just made this descriptor.
            Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) })),
            Err(_) => install(&self.without_warden, 0).map(|_| None),
        }
    }
}

pub(super) fn is_supported() -> bool {
    let action = libc::SECCOMP_RET_USER_NOTIF;
    // SAFETY: the call only reads `action`.
    unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_GET_ACTION_AVAIL,
            0,
            &action,
        ) == 0
    }
}

fn install(program: &BpfProgram, flags: libc::c_ulong) -> io::Result<c_int> {
    // Some kernels would otherwise slow the program down, to guard it against Spectre.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let program = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut().cast(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: both crates' `sock_filter` is the kernel's, and the kernel only copies the program.
    match unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) } {
        ..0 => Err(io::Error::last_os_error()),
        result => Ok(result as c_int),
    }
}

fn program(abi: ABI, file_calls: &[c_long]) -> BpfProgram {
    let mut denied = vec![(libc::SYS_socket, vec![]), socket_pairs()];
    let mut forbidden = always(&[FORBIDDEN_CALLS, FORBIDDEN_OLD_CALLS].concat());
    forbidden.push(any_of(
        libc::SYS_ioctl,
        FORBIDDEN_IOCTLS.map(|it| (1, Eq, it)),
    ));
    forbidden.push(any_of(libc::SYS_setpriority, [(0, Ne, 0), (1, Ne, 0)]));
    // A ring's requests pass no filter.
    let mut missing = always(&[libc::SYS_io_uring_setup]);
    let mut asked = always(file_calls);
    asked.extend(TUNING_CALLS.map(|call| any_of(call, [(0, Ne, 0)])));
    if abi < ABI::V3 {
        denied.extend(truncations());
        missing.extend(always(&[libc::SYS_openat2]));
    }
    if abi < ABI::V6 {
        let owners = [libc::F_SETOWN, F_SETOWN_EX].map(|it| (1, Eq, it as u64));
        forbidden.push(any_of(libc::SYS_fcntl, owners));
        missing.extend(always(&[libc::SYS_pidfd_send_signal]));
        asked.extend(always(&SIGNAL_CALLS));
    }
    let failing = |error: c_int| libc::SECCOMP_RET_ERRNO | error as u32;
    chain([
        (failing(libc::EACCES), denied),
        (failing(libc::EPERM), forbidden),
        (failing(libc::ENOSYS), missing),
        // Programs that copy a file go on after this error.
        (failing(libc::EOPNOTSUPP), always(&ATTRIBUTE_CALLS)),
        // These seem to work and do nothing, so that one signal to the group ends every process.
        (failing(0), always(&[libc::SYS_setsid, libc::SYS_setpgid])),
        (libc::SECCOMP_RET_USER_NOTIF, asked),
    ])
}

/// Only a connected pair is harmless. One for datagrams can send to any address.
fn socket_pairs() -> Catch {
    let of_type = |kind: c_int| (1, MaskedEq(SOCKET_TYPE_MASK), kind as u64);
    let not_local = (0, Ne, libc::AF_UNIX as u64);
    let tests = [
        not_local,
        of_type(libc::SOCK_DGRAM),
        of_type(libc::SOCK_RAW),
    ];
    any_of(libc::SYS_socketpair, tests)
}

/// The ways to empty a file without opening it for writing.
fn truncations() -> Vec<Catch> {
    let mask = (libc::O_TRUNC | libc::O_ACCMODE) as u64;
    let flags = |index| {
        let modes = [libc::O_RDONLY, libc::O_ACCMODE];
        modes.map(|mode| (index, MaskedEq(mask), (libc::O_TRUNC | mode) as u64))
    };
    vec![
        (libc::SYS_truncate, vec![]),
        any_of(libc::SYS_openat, flags(2)),
        #[cfg(target_arch = "x86_64")]
        any_of(libc::SYS_open, flags(1)),
    ]
}

fn always(calls: &[c_long]) -> Vec<Catch> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Each test is an argument's index, a comparison and a value.
fn any_of(call: c_long, tests: impl IntoIterator<Item = (u8, SeccompCmpOp, u64)>) -> Catch {
    let rule = |(index, comparison, value)| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)
            .and_then(|condition| SeccompRule::new(vec![condition]))
            .expect("a call has six arguments")
    };
    (call, tests.into_iter().map(rule).collect())
}

/// Joins filters with one result each, which is all that `seccompiler` makes, into one program.
/// Installing them one by one would take several times as long. No call may be in two of them.
fn chain<const N: usize>(filters: [(u32, Vec<Catch>); N]) -> BpfProgram {
    const PLACEHOLDER: SeccompAction = SeccompAction::Trap;
    let instruction = |code: u32, k, jf| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let result = |value| instruction(libc::BPF_RET | libc::BPF_K, value, 0);
    let mut program = Vec::new();
    for (value, catches) in filters {
        let mut part: BpfProgram = std::env::consts::ARCH
            .try_into()
            .and_then(|processor| {
                let catches = catches.into_iter().collect();
                SeccompFilter::new(catches, SeccompAction::Allow, PLACEHOLDER, processor)
            })
            .and_then(BpfProgram::try_from)
            .expect("the filter is small, and this module is built only for known processors");
        // Without its last instruction, which allows the call, a part runs on into the next.
        part.pop();
        for caught in part
            .iter_mut()
            .filter(|it| **it == result(PLACEHOLDER.into()))
        {
            *caught = result(value);
        }
        program.extend(part);
    }
    program.extend([
        // The call's number is still loaded.
        instruction(libc::BPF_JMP | libc::BPF_JGT, LAST_KNOWN_CALL, 1),
        result(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        result(libc::SECCOMP_RET_ALLOW),
    ]);
    program
}

//! Tells from the system call that each thread is blocked in whether a program can go on without
//! input. In doubt it says that the program can, and the wall-clock limit decides.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use libc::c_long;

use super::{procfs, Activity};

/// Threads that Java's runtime wakes on timers, and that never run the program's own code.
const HOUSEKEEPERS: [&str; 10] = [
    "VM ",
    "C1 Compiler",
    "C2 Compiler",
    "G1 ",
    "GC Thread",
    "Common-Cleaner",
    "Monitor Deflati",
    "Service Thread",
    "Sweeper thread",
    "JVMCI",
];
/// Go's runtime parks an idle thread for a minute at a time.
const ENDLESS_SECONDS: c_long = 59;

/// What one thread waits for.
#[derive(Clone, Copy, PartialEq)]
enum Wait {
    Nothing,
    Input,
    /// The input among other things, one of which may come by itself.
    InputOrEvent,
    /// Another thread or process of the program.
    Relative,
    /// A timer, a file or anything else that may come by itself.
    Event,
    Hidden,
}

pub(super) fn of(processes: &[i32], input_inode: u64) -> Activity {
    let input = format!("pipe:[{input_inode}]");
    let mut waits = Vec::new();
    let mut switches = 0;
    for process in processes {
        for thread in procfs::numbered(&format!("/proc/{process}/task")) {
            let folder = format!("/proc/{process}/task/{thread}");
            let Some(status) = procfs::read(&format!("{folder}/status")) else {
                return Activity::Running;
            };
            let field = |name| procfs::field(&status, name).unwrap_or_default();
            let is_housekeeper = HOUSEKEEPERS
                .iter()
                .any(|name| field("Name").starts_with(name));
            match field("State").chars().next() {
                Some('R') => return Activity::Running,
                Some('Z' | 'X') => continue,
                Some('S') if is_housekeeper => continue,
                Some('S') => waits.push(wait_of(&folder, &input)),
                _ => waits.push(Wait::Event),
            }
            switches += procfs::number(&status, "voluntary_ctxt_switches").unwrap_or(0);
        }
    }
    let any = |wait| waits.contains(&wait);
    if any(Wait::Nothing) {
        Activity::Running
    } else if any(Wait::Hidden) {
        Activity::Unknown
    } else if any(Wait::InputOrEvent) || (any(Wait::Input) && any(Wait::Event)) {
        Activity::Listening
    } else if any(Wait::Input) {
        Activity::Starved { switches }
    } else {
        Activity::Asleep
    }
}

fn wait_of(thread: &str, input: &str) -> Wait {
    let Some(text) = procfs::read(&format!("{thread}/syscall")) else {
        return Wait::Hidden;
    };
    let mut words = text.split_whitespace();
    let Some(Ok(call)) = words.next().map(str::parse::<c_long>) else {
        return Wait::Nothing;
    };
    let hexadecimal = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
    let arguments: Vec<u64> = words.filter_map(hexadecimal).collect();
    let [first, second, third, fourth, fifth, ..] = arguments[..] else {
        return Wait::Event;
    };
    let is_negative = |milliseconds: u64| (milliseconds as i32) < 0;
    match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            match open_file(thread, first as i32) {
                file if file == input => Wait::Input,
                file if file.starts_with("pipe:") => Wait::Relative,
                _ => Wait::Event,
            }
        }
        libc::SYS_futex if fourth == 0 || is_endless(thread, second, fourth) => Wait::Relative,
        libc::SYS_wait4 | libc::SYS_waitid => Wait::Relative,
        libc::SYS_epoll_pwait => epoll(thread, first, input, is_negative(fourth)),
        libc::SYS_ppoll => poll(thread, input, second > 0, third == 0),
        libc::SYS_pselect6 => poll(thread, input, first > 0, fifth == 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => epoll(thread, first, input, is_negative(fourth)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => poll(thread, input, second > 0, is_negative(third)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => poll(thread, input, first > 0, fifth == 0),
        _ => Wait::Event,
    }
}

fn epoll(thread: &str, descriptor: u64, input: &str, is_untimed: bool) -> Wait {
    let info = procfs::read(&format!("{thread}/fdinfo/{descriptor}")).unwrap_or_default();
    let watched = info.lines().filter_map(|line| procfs::number(line, "tfd"));
    let files: Vec<String> = watched.map(|file| open_file(thread, file as i32)).collect();
    wait_on_many(&files, input, is_untimed)
}

/// The files that `poll` or `select` watches are not shown, so any open file may be among them.
fn poll(thread: &str, input: &str, watches_files: bool, is_untimed: bool) -> Wait {
    let open = procfs::numbered(&format!("{thread}/fd")).filter(|_| watches_files);
    let files: Vec<String> = open.map(|file| open_file(thread, file)).collect();
    wait_on_many(&files, input, is_untimed)
}

fn wait_on_many(files: &[String], input: &str, is_untimed: bool) -> Wait {
    let is_inward = |file: &String| {
        let kinds = ["pipe:", "anon_inode:[event", "anon_inode:[io_uring]"];
        kinds.iter().any(|kind| file.starts_with(kind))
    };
    let may_wake = !is_untimed || !files.iter().all(is_inward);
    match (files.iter().any(|file| file == input), may_wake) {
        (true, false) => Wait::Input,
        (true, true) => Wait::InputOrEvent,
        (false, false) => Wait::Relative,
        (false, true) => Wait::Event,
    }
}

fn open_file(thread: &str, descriptor: i32) -> String {
    let target = fs::read_link(format!("{thread}/fd/{descriptor}")).unwrap_or_default();
    target.to_string_lossy().into_owned()
}

/// Whether a futex wait has a relative timeout that is too long to matter.
fn is_endless(thread: &str, operation: u64, timeout_address: u64) -> bool {
    let mut seconds = [0; size_of::<c_long>()];
    operation as i32 & libc::FUTEX_CMD_MASK == libc::FUTEX_WAIT
        && File::open(format!("{thread}/mem"))
            .and_then(|memory| memory.read_exact_at(&mut seconds, timeout_address))
            .is_ok_and(|()| c_long::from_ne_bytes(seconds) >= ENDLESS_SECONDS)
}

//! Reads the few files of `/proc` that the runner needs. A process may vanish at any moment, so
//! every read can come back empty.

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

/// The entries of a folder whose names are numbers: processes, threads or file descriptors.
pub(super) fn numbered(folder: &str) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub(super) fn read(path: &str) -> Option<String> {
    // These files claim to be empty, so `fs::read` would grow its buffer over many small reads.
    let mut bytes = Vec::with_capacity(4_096);
    File::open(path)
        .ok()?
        .take(u64::MAX)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The last id given to a process or a thread, where the kernel tells.
pub(super) fn newest_process() -> Option<i32> {
    read("/proc/sys/kernel/ns_last_pid")?.trim().parse().ok()
}

/// How many threads there are, of all users.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(in crate::sys) fn tasks_on_machine() -> Option<u64> {
    let load = read("/proc/loadavg")?;
    load.split_once('/')?.1.split(' ').next()?.parse().ok()
}

/// The value on the line `name: value` of a file such as `status`.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
        .map(str::trim)
}

/// The number that such a value starts with.
pub(super) fn number(text: &str, name: &str) -> Option<u64> {
    field(text, name)?.split(' ').next()?.parse().ok()
}

/// How long the thread with this folder has waited for a core, where the kernel counts that.
pub(super) fn run_delay(thread: &str) -> Duration {
    let text = read(&format!("{thread}/schedstat")).unwrap_or_default();
    let nanoseconds = text.split(' ').nth(1).and_then(|field| field.parse().ok());
    Duration::from_nanos(nanoseconds.unwrap_or(0))
}

/// Part of `/proc/PID/stat`.
pub(super) struct Stat {
    pub is_dead: bool,
    pub parent: i32,
    pub threads: usize,
    /// The id is that of a thread other than its process's first.
    pub is_later_thread: bool,
    /// User and system time in clock ticks, with that of reaped children.
    pub cpu_ticks: u64,
}

impl Stat {
    pub fn of(process: i32) -> Option<Self> {
        let text = read(&format!("/proc/{process}/stat"))?;
        // The name, in parentheses, may hold anything. proc(5) numbers the next field 3.
        let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3).copied();
        Some(Self {
            // A main thread that has exited is a zombie while the other threads run on.
            is_dead: matches!(field(3)?, "Z" | "X") && matches!(field(20)?, "0" | "1"),
            parent: field(4)?.parse().ok()?,
            threads: field(20)?.parse().ok()?,
            is_later_thread: field(38)? == "-1",
            cpu_ticks: (14..=17)
                .map(|n| field(n)?.parse::<u64>().ok())
                .sum::<Option<_>>()?,
        })
    }
}

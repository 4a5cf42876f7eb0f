//! A process and its descendants on Linux: finds them in `/proc`, measures them and ends them.

mod activity;
mod memory;
mod procfs;

use std::collections::HashSet;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{Pid, Signal};

use super::{Activity, Usage};
use crate::confinement::{MAX_PROCESSES, MAX_THREADS};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use procfs::tasks_on_machine;
use procfs::Stat;

const OWN_THREAD: &str = "/proc/thread-self";
const FEW_IDS: i32 = 256;
/// How long to wait for killed members to be gone.
const KILL_PATIENCE: Duration = Duration::from_secs(2);

/// A process and all its descendants.
pub(super) struct ProcessTree {
    leader: i32,
    /// Parents come before their children.
    members: Vec<i32>,
    /// The processes known not to be members, so that each is looked at once.
    strangers: HashSet<i32>,
    /// The newest process id at each of the last two searches for members.
    searched_at: [Option<i32>; 2],
    mark: String,
    /// Then no member can leave the process group, and their number has a cap.
    is_confined: bool,
    input_inode: u64,
    usage: Usage,
    /// How long the runner's thread had waited for a core before this process started.
    earlier_delay: Duration,
}

impl ProcessTree {
    /// Call this before the process starts, and [`Self::found`] after. Its descendants have `mark`
    /// in their environment.
    pub fn prepare(mark: String, is_confined: bool) -> Self {
        Self {
            leader: 0,
            members: Vec::new(),
            strangers: HashSet::new(),
            mark,
            is_confined,
            searched_at: [None; 2],
            input_inode: 0,
            earlier_delay: procfs::run_delay(OWN_THREAD),
            usage: Usage {
                peak_kib: Some(0),
                ..Usage::default()
            },
        }
    }

    pub fn found(&mut self, leader: Pid, input: Option<&OwnedFd>) {
        self.leader = leader.as_raw_pid();
        self.members.push(self.leader);
        let input = input.and_then(|pipe| rustix::fs::fstat(pipe).ok());
        self.input_inode = input.map_or(0, |pipe| pipe.st_ino);
        // A program that exits at once leaves no later chance.
        self.sample_memory(u64::MAX);
    }

    pub fn usage(&mut self, memory_limit_kib: u64) -> Usage {
        self.find_any_new_members();
        // With parents read first, a child reaped meanwhile is missed once, never counted twice.
        let stats = self.members.iter().filter_map(|&member| Stat::of(member));
        let stats: Vec<Stat> = stats.collect();
        self.enforce_caps(&stats);
        let ticks: u64 = stats.iter().map(|stat| stat.cpu_ticks).sum();
        let millis = ticks * 1_000 / rustix::param::clock_ticks_per_second();
        self.usage.cpu_time = self.usage.cpu_time.max(Some(Duration::from_millis(millis)));
        self.sample_memory(memory_limit_kib);
        self.usage
    }

    pub fn activity(&mut self) -> Activity {
        self.find_any_new_members();
        activity::of(&self.members, self.input_inode)
    }

    pub fn time_without_a_core(&self) -> Duration {
        let threads = self.members.iter().flat_map(|member| {
            let folder = format!("/proc/{member}/task");
            let threads: Vec<i32> = procfs::numbered(&folder).collect();
            threads
                .into_iter()
                .map(move |thread| procfs::run_delay(&format!("{folder}/{thread}")))
        });
        procfs::run_delay(OWN_THREAD).saturating_sub(self.earlier_delay) + threads.sum()
    }

    /// Kills every member, and waits until they are gone.
    pub fn kill(&mut self) {
        let started = Instant::now();
        let is_alive = |member: &&i32| Stat::of(**member).is_some_and(|stat| !stat.is_dead);
        loop {
            // Look again each time: a member may have forked before it died.
            let had_living = self.members.iter().any(|member| is_alive(&member));
            self.find_members();
            let living: Vec<_> = self.members.iter().filter(is_alive).collect();
            if (!had_living && living.is_empty()) || started.elapsed() > KILL_PATIENCE {
                return;
            }
            for member in living
                .into_iter()
                .filter_map(|&member| Pid::from_raw(member))
            {
                let _ = rustix::process::kill_process(member, Signal::KILL);
            }
            thread::sleep(Duration::from_micros(200));
        }
    }

    fn enforce_caps(&mut self, members: &[Stat]) {
        let threads: usize = members.iter().map(|stat| stat.threads).sum();
        if self.is_confined && (members.len() > MAX_PROCESSES || threads > MAX_THREADS) {
            self.usage.had_too_many_tasks = true;
            if let Some(group) = Pid::from_raw(self.leader) {
                let _ = rustix::process::kill_process_group(group, Signal::KILL);
            }
        }
    }

    fn sample_memory(&mut self, limit_kib: u64) {
        let now = memory::peak_kib(&self.members, limit_kib);
        self.usage.peak_kib = self.usage.peak_kib.max(now);
    }

    /// A search is skipped while no process has started. Each start gets two, as an id is taken a
    /// moment before its process shows.
    fn find_any_new_members(&mut self) {
        let newest = procfs::newest_process();
        if newest.is_none() || self.searched_at != [newest; 2] {
            self.searched_at = [self.searched_at[1], newest];
            self.find_members();
        }
    }

    fn find_members(&mut self) {
        self.members.retain(|&member| group_of(member).is_some());
        // Ids are given out in order, and trying a few is much quicker than listing them all.
        let candidates: Vec<i32> = match procfs::newest_process() {
            Some(newest) if (0..FEW_IDS).contains(&(newest - self.leader)) => {
                (self.leader..=newest).collect()
            }
            _ => procfs::numbered("/proc").collect(),
        };
        for process in candidates {
            if self.strangers.contains(&process) || self.members.contains(&process) {
                continue;
            }
            match self.is_member(process) {
                Some(true) => self.members.push(process),
                Some(false) => drop(self.strangers.insert(process)),
                None => {}
            }
        }
    }

    /// `None` if it cannot be told yet.
    fn is_member(&self, process: i32) -> Option<bool> {
        let is_in_group = group_of(process)? == self.leader;
        if self.is_confined && !is_in_group {
            return Some(false);
        }
        let stat = Stat::of(process)?;
        if stat.is_later_thread {
            return Some(false);
        }
        if is_in_group || self.members.contains(&stat.parent) {
            return Some(true);
        }
        match procfs::read(&format!("/proc/{process}/environ")) {
            // The environment is empty for a moment during `exec`.
            Some(variables) if variables.is_empty() => None,
            Some(variables) => Some(variables.split('\0').any(|variable| variable == self.mark)),
            None => Some(false),
        }
    }
}

/// The process group of a process or a thread, or `None` if there is none with this id.
pub(super) fn group_of(id: i32) -> Option<i32> {
    // SAFETY: the call takes only an integer. rustix's would not take a kernel thread's group, 0.
    match unsafe { libc::getpgid(id) } {
        ..0 => None,
        group => Some(group),
    }
}

/// Has the kernel kill the calling process if the runner dies with no chance to.
pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(Some(
        Signal::KILL,
    ))?)
}

/// Shrinks a pipe to one page, so that `poll` calls it writable only when it is empty.
pub(super) fn signal_only_when_empty(pipe: &OwnedFd) -> bool {
    rustix::pipe::fcntl_setpipe_size(pipe, 1).is_ok()
}

//! A process and its descendants on Windows: a job object holds them, counts their CPU time, and
//! ends them when its handle closes, even if the judge is killed.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{io, thread};

use win32job::utils::get_process_memory_info;
use win32job::ExtendedLimitInfo;
use windows_sys::Win32::Foundation::{FILETIME, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SetErrorMode, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, Thread32First, Thread32Next, TH32CS_SNAPTHREAD, THREADENTRY32,
};
use windows_sys::Win32::System::JobObjects::TerminateJobObject;
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenProcess, OpenThread, CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED,
    PROCESS_QUERY_INFORMATION, PROCESS_VM_READ, THREAD_QUERY_INFORMATION,
};

use super::{Activity, Usage};

/// A program that has used CPU time this recently is taken to be running.
const BUSY_WITHIN: Duration = Duration::from_millis(100);
/// How long to wait for killed members to be gone.
const KILL_PATIENCE: Duration = Duration::from_secs(2);

// The standard library closes the handle of a new process's thread, which `ResumeThread` would need.
#[link(name = "ntdll")]
extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub(super) struct Job {
    job: win32job::Job,
    /// Every member that was ever seen. A handle keeps its id reserved and its peak readable.
    members: HashMap<u32, OwnedHandle>,
    /// Only for a job that keeps no account, as under Wine: the last time seen of each thread.
    thread_times: HashMap<u32, Duration>,
    usage: Usage,
    last_busy: Instant,
}

impl Job {
    /// Starts `command` in a new job, which it joins before it can start a process of its own.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = win32job::Job::create_with_limit_info(
            ExtendedLimitInfo::new().limit_kill_on_job_close(),
        )?;
        // SAFETY: both calls take only integers. Children inherit the mode, so a crash ends them at
        // once rather than opening a dialog.
        unsafe { SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX | SEM_FAILCRITICALERRORS) };
        // In a group of its own it does not get our Ctrl-C, which would look like its crash.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let mut child = command.spawn()?;
        let mut job = Self {
            job,
            members: HashMap::new(),
            thread_times: HashMap::new(),
            usage: Usage::default(),
            last_busy: Instant::now(),
        };
        if let Err(error) = job.take_in(&child) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((job, child))
    }

    fn take_in(&mut self, child: &Child) -> io::Result<()> {
        self.job.assign_process(child.as_raw_handle() as isize)?;
        // A program that exits at once leaves no later chance to be seen.
        self.usage(u64::MAX);
        // SAFETY: the handle is the child's, which is open.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("cannot resume it: {status:#X}"))),
        }
    }

    pub fn usage(&mut self, memory_limit_kib: u64) -> Usage {
        let living = self.living();
        for &id in &living {
            if !self.members.contains_key(&id) {
                let access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
                // SAFETY: the call takes only integers, and makes a handle or fails.
                let handle = unsafe { owned(OpenProcess(access, false.into(), id)) };
                self.members.extend(handle.map(|handle| (id, handle)));
            }
        }
        let cpu_time = self.cpu_time(&living);
        if cpu_time > self.usage.cpu_time {
            (self.usage.cpu_time, self.last_busy) = (cpu_time, Instant::now());
        }
        let peak_kib = self.peak_kib(&living, memory_limit_kib);
        self.usage.peak_kib = self.usage.peak_kib.max(peak_kib);
        self.usage
    }

    pub fn activity(&self) -> Activity {
        if self.last_busy.elapsed() < BUSY_WITHIN {
            Activity::Running
        } else {
            Activity::Unknown
        }
    }

    /// Kills every member, and waits until they are gone.
    pub fn kill(&self) {
        // SAFETY: the handle is the job's, which is open.
        unsafe { TerminateJobObject(self.job.handle() as RawHandle, 1) };
        let started = Instant::now();
        while !self.living().is_empty() && started.elapsed() < KILL_PATIENCE {
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn living(&self) -> Vec<u32> {
        let ids = self.job.query_process_id_list().unwrap_or_default();
        ids.into_iter().map(|id| id as u32).collect()
    }

    fn cpu_time(&mut self, living: &[u32]) -> Option<Duration> {
        let account = self.job.query_basic_and_io_accounting_info();
        if let Ok(account) = account {
            let time = account.total_user_time + account.total_kernel_time;
            if !time.is_zero() || account.total_page_fault_count > 0 {
                return Some(time);
            }
        }
        for thread in threads_of(living) {
            if let Some(time) = thread_time(thread) {
                let seen = self.thread_times.entry(thread).or_default();
                *seen = time.max(*seen);
            }
        }
        self.thread_times.values().copied().reduce(|a, b| a + b)
    }

    /// The peak of the largest member or, if they are over the limit together, their sum now.
    fn peak_kib(&self, living: &[u32], limit_kib: u64) -> Option<u64> {
        let (mut largest, mut sum) = (None, 0);
        for (id, handle) in &self.members {
            if let Ok(memory) = get_process_memory_info(handle.as_raw_handle() as isize) {
                largest = largest.max(Some(memory.peak_working_set_size as u64 / 1024));
                if living.contains(id) {
                    sum += memory.working_set_size as u64 / 1024;
                }
            }
        }
        if sum > limit_kib {
            return largest.max(Some(sum));
        }
        largest
    }
}

fn threads_of(processes: &[u32]) -> Vec<u32> {
    let mut threads = Vec::new();
    // SAFETY: the call takes only integers, and makes a handle or fails.
    let Some(snapshot) = (unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }) else {
        return threads;
    };
    let mut entry = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..THREADENTRY32::default()
    };
    // SAFETY: the snapshot is open, and `entry` gives its own size. The same holds below.
    let mut is_found = unsafe { Thread32First(snapshot.as_raw_handle(), &mut entry) };
    while is_found != 0 {
        if processes.contains(&entry.th32OwnerProcessID) {
            threads.push(entry.th32ThreadID);
        }
        is_found = unsafe { Thread32Next(snapshot.as_raw_handle(), &mut entry) };
    }
    threads
}

fn thread_time(id: u32) -> Option<Duration> {
    // SAFETY: the call takes only integers, and makes a handle or fails.
    let thread = unsafe { owned(OpenThread(THREAD_QUERY_INFORMATION, false.into(), id)) }?;
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    let handle = thread.as_raw_handle();
    // SAFETY: the handle is open, and the pointers are to live locals.
    if unsafe { GetThreadTimes(handle, &mut start, &mut end, &mut kernel, &mut user) } == 0 {
        return None;
    }
    let ticks = |it: FILETIME| u64::from(it.dwHighDateTime) << 32 | u64::from(it.dwLowDateTime);
    Some(Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
}

/// # Safety
///
/// `handle` is what a call that makes a handle has just returned.
unsafe fn owned(handle: RawHandle) -> Option<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return None;
    }
    Some(OwnedHandle::from_raw_handle(handle))
}

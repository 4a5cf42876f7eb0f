//! The resident memory of several processes, in which what they share counts once.

use super::procfs;

/// The lines of `status` that describe an address space.
const SIZES: [&str; 6] = ["VmPeak", "VmSize", "VmHWM", "RssAnon", "RssFile", "VmPTE"];

/// The peak of the largest process or, if they are over the limit together, their sum now.
pub(super) fn peak_kib(processes: &[i32], limit_kib: u64) -> Option<u64> {
    let statuses = statuses(processes);
    let figures = |name| {
        let texts = statuses.iter().map(|(_, text)| text);
        texts.filter_map(move |text| procfs::number(text, name))
    };
    let largest = figures("VmHWM").max();
    // Resident sizes count a shared page once for each process. Shares are exact, but slow to read.
    if largest > Some(limit_kib) || figures("VmRSS").sum::<u64>() <= limit_kib {
        return largest;
    }
    // A process that exits during the reading hands its share to those that are read after it, so
    // a sum over the limit has to be seen twice.
    let sum = match sum_of_shares(processes) {
        sum if sum > limit_kib => sum.min(sum_of_shares(processes)),
        sum => sum,
    };
    largest.max(Some(sum))
}

fn sum_of_shares(processes: &[i32]) -> u64 {
    let statuses = statuses(processes);
    let sizes = |text: &str| SIZES.map(|name| procfs::number(text, name));
    // From `vfork` until `exec`, as in `system()`, a child lives in its parent's address space, and
    // both show all of it as their share.
    let is_in_parent = |text: &str| {
        let parent = procfs::number(text, "PPid");
        let mut others = statuses.iter();
        others.any(|(id, other)| parent == Some(*id as u64) && sizes(other) == sizes(text))
    };
    let owners = statuses.iter().filter(|(_, text)| !is_in_parent(text));
    owners
        .filter_map(|(id, _)| procfs::read(&format!("/proc/{id}/smaps_rollup")))
        .filter_map(|text| procfs::number(&text, "Pss"))
        .sum()
}

fn statuses(processes: &[i32]) -> Vec<(i32, String)> {
    let status = |&id: &i32| Some((id, procfs::read(&format!("/proc/{id}/status"))?));
    processes.iter().filter_map(status).collect()
}

//! Times the contenders for one row in turn, checks that they agree, and prints the row.

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 9;

/// Does a row's work once, and returns a checksum of the results.
pub type Work<'a> = Box<dyn Fn() -> u64 + 'a>;

/// A peer's name, and its work unless it is missing.
pub type Peer<'a> = (&'static str, Option<Work<'a>>);

pub struct Table {
    /// Only rows whose names contain this are run.
    filter: String,
    pub all_agree: bool,
}

impl Table {
    pub fn start(filter: String) -> Self {
        println!("| Work | mathkit | Peer | Ratio | Target | Result |");
        println!("|---|---|---|---|---|---|");
        Self {
            filter,
            all_agree: true,
        }
    }

    /// A row whose target is a ratio to the fastest peer. Times are shown for one of `calls`.
    pub fn versus(&mut self, name: &str, target: f64, calls: usize, ours: Work, peers: &[Peer]) {
        if !name.contains(&self.filter) {
            return;
        }
        let present = peers.iter().filter_map(|(_, work)| work.as_ref());
        let results = measure(
            &[&ours].into_iter().chain(present).collect::<Vec<_>>(),
            calls,
        );
        let ((our_time, checksum), theirs) = (results[0], &results[1..]);

        let mut times = theirs.iter().map(|&(time, _)| time);
        let cells: Vec<String> = peers
            .iter()
            .map(
                |(peer, work)| match work.as_ref().and_then(|_| times.next()) {
                    Some(time) => format!("{peer} {}", readable(time)),
                    None => format!("{peer} missing"),
                },
            )
            .collect();
        let ratio = theirs
            .iter()
            .map(|(time, _)| our_time / time)
            .reduce(f64::max);
        let result = self.result(
            theirs.iter().all(|&(_, sum)| sum == checksum),
            ratio
                .filter(|_| theirs.len() == peers.len())
                .map(|ratio| ratio <= target),
        );
        let ratio = ratio.map_or("–".into(), |ratio| format!("{ratio:.2}"));
        println!(
            "| {name} | {} | {} | {ratio} | ≤ {target} | {result} |",
            readable(our_time),
            cells.join(", ")
        );
    }

    /// A row with no peer: each case comes with its right checksum, and the slowest is shown.
    pub fn alone(&mut self, name: &str, target_seconds: f64, calls: usize, cases: &[(Work, u64)]) {
        if !name.contains(&self.filter) {
            return;
        }
        let results = measure(
            &cases.iter().map(|(work, _)| work).collect::<Vec<_>>(),
            calls,
        );
        let slowest = results.iter().map(|&(time, _)| time).fold(0.0, f64::max);
        let agree = results
            .iter()
            .zip(cases)
            .all(|(result, case)| result.1 == case.1);
        let result = self.result(agree, Some(slowest < target_seconds));
        println!(
            "| {name} | {} | none | – | < {} | {result} |",
            readable(slowest),
            readable(target_seconds)
        );
    }

    fn result(&mut self, agree: bool, met: Option<bool>) -> &'static str {
        self.all_agree &= agree;
        match met {
            _ if !agree => "CHECKSUMS DIFFER",
            Some(true) => "met",
            Some(false) => "MISSED",
            None => "peer missing",
        }
    }
}

/// Each contender's median seconds a call, and its checksum. Rounds are interleaved, so that a
/// change in the machine's speed falls on all alike.
fn measure(contenders: &[&Work], calls: usize) -> Vec<(f64, u64)> {
    let checksums: Vec<u64> = contenders.iter().map(|work| work()).collect();
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for (work, times) in contenders.iter().zip(&mut times) {
            let start = Instant::now();
            black_box(work());
            times.push(start.elapsed().as_secs_f64() / calls as f64);
        }
    }
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1;
    times.into_iter().map(median).zip(checksums).collect()
}

fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units
        .into_iter()
        .find(|&(size, _)| seconds >= size)
        .unwrap_or((1e-9, "ns"));
    let value = seconds / size;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

//! Times the contenders for one row in turn, checks that they agree, and prints the row.

use std::hint::black_box;
use std::time::Instant;

/// Does a row's work once, and returns a checksum of the results.
pub type Work<'a> = Box<dyn Fn() -> u64 + 'a>;

/// A peer's name, and its work unless it is missing.
pub type Peer<'a> = (&'static str, Option<Work<'a>>);

/// The work of calling `function` on each input, with a checksum that depends on their order.
pub fn each<'a, T>(inputs: &'a [T], function: impl Fn(&T) -> u64 + 'a) -> Work<'a> {
    Box::new(move || {
        let results = black_box(inputs).iter().map(&function);
        results.fold(0, |sum: u64, result| {
            sum.wrapping_mul(31).wrapping_add(result)
        })
    })
}

pub struct Table {
    filters: Vec<String>,
    rounds: usize,
    pub all_agree: bool,
    pub rows_printed: usize,
}

impl Table {
    pub fn start(filters: Vec<String>, rounds: usize) -> Self {
        println!("| Work | mathkit | Peer | Ratio |");
        println!("|---|---|---|---|");
        Self {
            filters,
            rounds,
            all_agree: true,
            rows_printed: 0,
        }
    }

    /// Whether the row is to be run. Ask before making inputs that take long.
    pub fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// A row with our ratio to the fastest peer. Times are shown for one of `calls`.
    pub fn versus(&mut self, name: &str, calls: usize, ours: Work, peers: &[Peer]) {
        if !self.wants(name) {
            return;
        }
        let present = peers.iter().filter_map(|(_, work)| work.as_ref());
        let results = self.measure(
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
        let ratio = ratio.map_or("–".into(), |ratio| format!("{ratio:.2}"));
        let agree = theirs.iter().all(|&(_, sum)| sum == checksum);
        self.print(name, our_time, &cells.join(", "), &ratio, agree);
    }

    /// A row with no peer: each case comes with its right checksum, and the slowest is shown.
    pub fn alone(&mut self, name: &str, calls: usize, cases: &[(Work, u64)]) {
        if !self.wants(name) {
            return;
        }
        let results = self.measure(
            &cases.iter().map(|(work, _)| work).collect::<Vec<_>>(),
            calls,
        );
        let slowest = results.iter().map(|&(time, _)| time).fold(0.0, f64::max);
        let agree = results
            .iter()
            .zip(cases)
            .all(|(result, case)| result.1 == case.1);
        self.print(name, slowest, "none", "–", agree);
    }

    fn print(&mut self, name: &str, seconds: f64, peers: &str, ratio: &str, agree: bool) {
        self.all_agree &= agree;
        self.rows_printed += 1;
        let ratio = if agree { ratio } else { "CHECKSUMS DIFFER" };
        println!("| {name} | {} | {peers} | {ratio} |", readable(seconds));
    }

    /// Each contender's median seconds a call, and its checksum. Rounds are interleaved, so that a
    /// change in the machine's speed falls on all alike.
    fn measure(&self, contenders: &[&Work], calls: usize) -> Vec<(f64, u64)> {
        let checksums: Vec<u64> = contenders.iter().map(|work| work()).collect();
        let mut times = vec![Vec::new(); contenders.len()];
        for _ in 0..self.rounds {
            for (work, times) in contenders.iter().zip(&mut times) {
                let start = Instant::now();
                black_box(work());
                times.push(start.elapsed().as_secs_f64() / calls as f64);
            }
        }
        let median = |mut times: Vec<f64>| {
            *times
                .select_nth_unstable_by(self.rounds / 2, f64::total_cmp)
                .1
        };
        times.into_iter().map(median).zip(checksums).collect()
    }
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

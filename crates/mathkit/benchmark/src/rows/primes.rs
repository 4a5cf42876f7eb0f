//! Listing and counting primes.

use crate::c_peers::CPeers;
use crate::inputs::{sample, seeded, Random, Rng};
use crate::table::{each, Table};

pub fn rows(table: &mut Table, peers: &CPeers) {
    let random = &mut seeded();
    next_prime_row(table, random);
    range_rows(table, peers);
    count_rows(table, peers);
}

fn next_prime_row(table: &mut Table, random: &mut Random) {
    let starts = sample(50_000, || (1 << 30) + random.next_u64() % (1 << 26));
    let ours = each(&starts, |&n| mathkit::primes(n..).next().unwrap());
    let peer = each(&starts, |&n| {
        (n..u64::MAX).find(|&k| mathkit::is_prime(k)).unwrap()
    });
    let peers = [("a loop over is_prime", Some(peer))];
    table.versus("primes(n..).next() near 2^30", starts.len(), ours, &peers);
}

fn range_rows(table: &mut Table, peers: &CPeers) {
    // SAFETY: this is the signature in the shim.
    let sum_primes: Option<extern "C" fn(u64, u64) -> u64> =
        unsafe { peers.function("primesieve", "sum_primes") };
    let far_out = [15, 16, 18].map(|digits| {
        let first = 10u64.pow(digits);
        (
            format!("primes, 2·10^8 wide at 10^{digits}"),
            [(first, first + 200_000_000)],
        )
    });
    let from_zero = ("primes, up to 10^9".to_owned(), [(0, 1_000_000_000)]);
    for (name, range) in [from_zero].iter().chain(&far_out) {
        // A `for` loop, like the peer's: `sum` may take a quicker path through an iterator.
        let ours = each(range, |&(first, last)| {
            let mut sum = 0u64;
            for prime in mathkit::primes(first..=last) {
                sum = sum.wrapping_add(prime);
            }
            sum
        });
        let peer = sum_primes.map(|run| each(range, move |&(first, last)| run(first, last)));
        table.versus(name, 1, ours, &[("primesieve", peer)]);
    }
}

fn count_rows(table: &mut Table, peers: &CPeers) {
    // SAFETY: this is the signature in the shim.
    let count_primes: Option<extern "C" fn(u64) -> u64> =
        unsafe { peers.function("primecount", "count_primes") };
    for digits in [12, 14] {
        let limit = &[10u64.pow(digits)];
        let ours = each(limit, |&n| mathkit::count_primes(n));
        let peer = count_primes.map(|run| each(limit, move |&n| run(n)));
        table.versus(
            &format!("count_primes(10^{digits})"),
            1,
            ours,
            &[("primecount", peer)],
        );
    }

    // primecount cannot sum, so it only counts as far. Both values are published.
    let limit = &[10u64.pow(13)];
    let (sum, count) = (1_699_246_443_377_779_418_889_494, 346_065_536_839);
    let ours = each(limit, |&n| (mathkit::sum_primes(n) == sum).into());
    let peer = count_primes.map(|run| each(limit, move |&n| (run(n) == count).into()));
    table.versus(
        "sum_primes(10^13)",
        1,
        ours,
        &[("primecount's count", peer)],
    );
}

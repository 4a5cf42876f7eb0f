//! Times mathkit against the best peer for each job, on one thread and the same seeded inputs, and
//! prints a Markdown table. An argument keeps only the rows whose names contain it.

mod c_peers;
mod table;

use std::hint::black_box;
use std::process::ExitCode;
use std::{env, iter};

use rand_chacha::rand_core::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::c_peers::{CPeers, CountRoots, UpToLimit};
use crate::table::{Table, Work};

fn main() -> ExitCode {
    let peers = CPeers::load();
    let mut table = Table::start(env::args().nth(1).unwrap_or_default());
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    gcd_row(&mut table, random);
    is_prime_rows(&mut table, random);
    factorize_rows(&mut table, random);
    prime_range_rows(&mut table, &peers);
    many_prime_rows(&mut table, &peers, random);
    large_prime_rows(&mut table, &peers, random);
    singular_row(&mut table);
    ExitCode::from(u8::from(!table.all_agree))
}

/// The work of calling `function` on each input, with a checksum that depends on their order.
fn each<'a, T>(inputs: &'a [T], function: impl Fn(&T) -> u64 + 'a) -> Work<'a> {
    Box::new(move || {
        let results = black_box(inputs).iter().map(&function);
        results.fold(0, |sum: u64, result| {
            sum.wrapping_mul(31).wrapping_add(result)
        })
    })
}

fn sample<T>(count: usize, draw: impl FnMut() -> T) -> Vec<T> {
    iter::repeat_with(draw).take(count).collect()
}

fn random_prime(random: &mut ChaCha8Rng, bits: u32) -> u64 {
    loop {
        let candidate = (random.next_u64() | 1 << 63) >> (64 - bits);
        if machine_prime::is_prime(candidate) {
            return candidate;
        }
    }
}

fn gcd_row(table: &mut Table, random: &mut ChaCha8Rng) {
    let pairs = sample(300_000, || (random.next_u64(), random.next_u64()));
    let ours = each(&pairs, |&(a, b)| mathkit::gcd(a, b));
    let peer = each(&pairs, |&(a, b)| gcd::binary_u64(a, b));
    table.versus(
        "gcd, random pairs",
        1.0,
        pairs.len(),
        ours,
        &[("gcd", Some(peer))],
    );
}

fn is_prime_rows(table: &mut Table, random: &mut ChaCha8Rng) {
    let odd = sample(400_000, || random.next_u64() | 1);
    let primes = sample(50_000, || random_prime(random, 64));
    for (name, inputs) in [
        ("is_prime, random odd values", odd),
        ("is_prime, 64-bit primes", primes),
    ] {
        let ours = each(&inputs, |&n| mathkit::is_prime(n).into());
        let peer = each(&inputs, |&n| machine_prime::is_prime(n).into());
        table.versus(
            name,
            1.05,
            inputs.len(),
            ours,
            &[("machine-prime", Some(peer))],
        );
    }
}

fn factorize_rows(table: &mut Table, random: &mut ChaCha8Rng) {
    let any = sample(10_000, || random.next_u64());
    let hard = sample(400, || random_prime(random, 32) * random_prime(random, 32));
    for (name, target, inputs) in [
        ("factorize, random u64", 0.5, any),
        ("factorize, two 32-bit primes", 0.25, hard),
    ] {
        let ours = each(&inputs, |&n| {
            mathkit::factorize(n)
                .iter()
                .map(|&(p, k)| p * u64::from(k))
                .sum()
        });
        let peer = each(&inputs, |&n| {
            let found = machine_factor::factorize(n);
            (0..found.len)
                .map(|index| found.factors[index] * u64::from(found.powers[index]))
                .sum()
        });
        table.versus(
            name,
            target,
            inputs.len(),
            ours,
            &[("machine-factor", Some(peer))],
        );
    }
}

fn prime_range_rows(table: &mut Table, peers: &CPeers) {
    let by_peer = |peer: Option<UpToLimit>, limit| peer.map(|run| each(limit, move |&n| run(n)));

    let limit = &[1_000_000_000];
    let peer = [("primesieve", by_peer(peers.primesieve, limit))];
    // A `for` loop, like the peer's: `sum` may take a quicker path through an iterator.
    let ours = each(limit, |&n| {
        let mut sum = 0;
        for prime in mathkit::primes(..=n) {
            sum += prime;
        }
        sum
    });
    table.versus("sum of the primes to 10^9", 1.3, 1, ours, &peer);

    let limit = &[1_000_000_000_000];
    let peer = [("primecount", by_peer(peers.primecount, limit))];
    table.versus(
        "count_primes(10^12)",
        5.0,
        1,
        each(limit, |&n| mathkit::count_primes(n)),
        &peer,
    );
}

fn random_polynomial(random: &mut ChaCha8Rng, degree: usize) -> Vec<i64> {
    sample(degree + 1, || random.next_u64() as i64)
}

fn count_with(run: CountRoots, polynomial: &[i64], prime: u64) -> u64 {
    run(polynomial.as_ptr(), polynomial.len(), prime)
}

fn many_prime_rows(table: &mut Table, peers: &CPeers, random: &mut ChaCha8Rng) {
    let primes: Vec<u64> = mathkit::primes(..100_000).collect();
    for (degree, target) in [(3, 0.4), (10, 0.4), (100, 0.7)] {
        let polynomial = &random_polynomial(random, degree);
        let ours = each(&primes, |&p| mathkit::count_roots(polynomial, p));
        let pari = peers
            .pari
            .map(|run| each(&primes, move |&p| count_with(run, polynomial, p)));
        let name = format!("count_roots, every prime below 10^5, degree {degree}");
        table.versus(&name, target, 1, ours, &[("PARI", pari)]);
    }
}

fn large_prime_rows(table: &mut Table, peers: &CPeers, random: &mut ChaCha8Rng) {
    for bits in [30, 61] {
        for (degree, count) in [(10, 500), (100, 20), (1000, 2)] {
            let cases = sample(count, || {
                (
                    random_polynomial(random, degree),
                    random_prime(random, bits),
                )
            });
            let ours = each(&cases, |(f, p)| mathkit::count_roots(f, *p));
            let both = [("FLINT", peers.flint), ("PARI", peers.pari)].map(|(name, peer)| {
                (
                    name,
                    peer.map(|run| each(&cases, move |(f, p)| count_with(run, f, *p))),
                )
            });
            let name = format!("count_roots, a {bits}-bit prime, degree {degree}");
            table.versus(&name, 1.0, count, ours, &both);
        }
    }
}

/// The block of singular cases in the tests' file of right values.
fn singular_row(table: &mut Table) {
    const CALLS: usize = 200;
    let lines = include_str!("../../tests/mathkit-values.txt").lines();
    let block = lines
        .skip_while(|line| !line.starts_with("# Singular"))
        .skip(1);
    let case = |line: &str| -> (Work, u64) {
        let words: Vec<&str> = line.split(' ').collect();
        let ["count_roots", modulus, ref coefficients @ .., "=", count] = words[..] else {
            panic!("not a count_roots case: {line}");
        };
        let modulus: u64 = modulus.parse().unwrap();
        let coefficients: Vec<i64> = coefficients.iter().map(|c| c.parse().unwrap()).collect();
        let call = move || black_box(mathkit::count_roots(black_box(&coefficients), modulus));
        (
            Box::new(move || (0..CALLS).fold(0, |_, _| call())),
            count.parse().unwrap(),
        )
    };
    let cases: Vec<_> = block
        .take_while(|line| !line.is_empty())
        .map(case)
        .collect();
    assert!(!cases.is_empty(), "the values file has no singular cases");
    table.alone(
        "count_roots, the slowest singular case",
        50e-6,
        CALLS,
        &cases,
    );
}

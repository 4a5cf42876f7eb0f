//! Factorising, and tables from a sieve.

use std::collections::BTreeMap;
use std::hint::black_box;

use num_prime::nt_funcs::{factorize64, is_prime64};

use crate::c_peers::CPeers;
use crate::inputs::{random_prime, sample, seeded, Random, Rng};
use crate::table::{each, Table};

pub fn rows(table: &mut Table, peers: &CPeers) {
    let random = &mut seeded();
    factorize_rows(table, random);
    small_prime_row(table, random);
    flint_rows(table, peers, random);
    wide_row(table, peers, random);
    totient_row(table);
}

fn sum_of_factors(&n: &u64) -> u64 {
    mathkit::factorize(n)
        .iter()
        .map(|&(p, k)| p * u64::from(k))
        .sum()
}

fn factorize_rows(table: &mut Table, random: &mut Random) {
    let any = sample(10_000, || random.next_u64());
    let hard = sample(400, || random_prime(random, 32) * random_prime(random, 32));
    for (name, inputs) in [
        ("factorize, random u64", any),
        ("factorize, two 32-bit primes", hard),
    ] {
        let ours = each(&inputs, sum_of_factors);
        let peer = each(&inputs, |&n| {
            let found = machine_factor::factorize(n);
            (0..found.len)
                .map(|index| found.factors[index] * u64::from(found.powers[index]))
                .sum()
        });
        table.versus(name, inputs.len(), ours, &[("machine-factor", Some(peer))]);
    }
}

fn small_prime_row(table: &mut Table, random: &mut Random) {
    let primes = sample(30_000, || random_prime(random, 32));
    let ours = each(&primes, |&n| mathkit::factorize(n)[0].0);
    // Testing first makes the peer ten times quicker on a prime.
    let peer = each(&primes, |&n| {
        let factors = if is_prime64(n) {
            BTreeMap::from([(n, 1)])
        } else {
            factorize64(n)
        };
        black_box(factors).into_keys().sum()
    });
    table.versus(
        "factorize, 32-bit primes",
        primes.len(),
        ours,
        &[("num-prime", Some(peer))],
    );
}

fn flint_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    // SAFETY: this is the signature in the shim.
    let flint: Option<extern "C" fn(u64) -> u64> =
        unsafe { peers.function("flint", "sum_of_factors") };
    for (name, inputs) in [
        (
            "random u32",
            sample(50_000, || random.next_u32().max(1).into()),
        ),
        (
            "the cube of a 21-bit prime",
            sample(5000, || random_prime(random, 21).pow(3)),
        ),
        (
            "the fifth power of a 12-bit prime",
            sample(5000, || random_prime(random, 12).pow(5)),
        ),
    ] {
        let peer = flint.map(|run| each(&inputs, move |&n| run(n)));
        let ours = each(&inputs, sum_of_factors);
        table.versus(
            &format!("factorize, {name}"),
            inputs.len(),
            ours,
            &[("FLINT", peer)],
        );
    }
}

fn wide_row(table: &mut Table, peers: &CPeers, random: &mut Random) {
    // SAFETY: this is the signature in the shim.
    let pari: Option<extern "C" fn(high: u64, low: u64) -> u64> =
        unsafe { peers.function("pari", "least_factor") };
    let mut prime = || u128::from(random_prime(random, 50));
    let inputs = sample(20, || prime() * prime());
    let ours = each(&inputs, |&n| mathkit::generic::factorize(n)[0].0 as u64);
    let pari = pari.map(|run| each(&inputs, move |&n| run((n >> 64) as u64, n as u64)));
    // num-prime is hundreds of times slower, so it is not run.
    table.versus(
        "generic::factorize, two 50-bit primes",
        inputs.len(),
        ours,
        &[("PARI", pari)],
    );
}

fn totient_row(table: &mut Table) {
    let limit = &[10_000_000];
    let total = |totients: Vec<u32>| totients.into_iter().skip(1).map(u64::from).sum();
    let ours = each(limit, |&limit| {
        total(
            mathkit::Sieve::new(limit)
                .multiplicative_table(1, |p, k| (p.pow(k - 1) * (p - 1)) as u32),
        )
    });
    let peer = each(limit, |&limit| {
        total(totients_by_linear_sieve(limit as usize))
    });
    table.versus(
        "Sieve, totients to 10^7",
        1,
        ours,
        &[("a linear sieve", Some(peer))],
    );
}

/// The textbook method, written for φ alone.
fn totients_by_linear_sieve(limit: usize) -> Vec<u32> {
    let (mut totients, mut primes) = (vec![0; limit + 1], Vec::new());
    totients[1] = 1;
    for n in 2..=limit as u32 {
        if totients[n as usize] == 0 {
            totients[n as usize] = n - 1;
            primes.push(n);
        }
        for &prime in &primes {
            let multiple = n as usize * prime as usize;
            if multiple > limit {
                break;
            }
            if n % prime == 0 {
                totients[multiple] = totients[n as usize] * prime;
                break;
            }
            totients[multiple] = totients[n as usize] * (prime - 1);
        }
    }
    totients
}

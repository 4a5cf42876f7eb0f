//! Roots of polynomials.

use std::hint::black_box;

use mathkit::big::{self, BigInt, BigUint};

use crate::c_peers::CPeers;
use crate::inputs::{random_prime, sample, seeded, Random, Rng};
use crate::table::{each, Table, Work};

pub fn rows(table: &mut Table, peers: &CPeers) {
    let random = &mut seeded();
    many_prime_rows(table, peers, random);
    large_prime_rows(table, peers, random);
    singular_row(table);
    high_degree_rows(table, peers, random);
    quadratic_rows(table, peers, random);
    simple_roots_row(table);
    big_row(table);
}

type OnPolynomial = extern "C" fn(coefficients: *const i128, len: usize, prime: u64) -> u64;

fn root_counter(peers: &CPeers, peer: &str) -> Option<OnPolynomial> {
    // SAFETY: this is the signature in both shims.
    unsafe { peers.function(peer, "count_roots") }
}

fn random_polynomial(random: &mut Random, degree: usize) -> Vec<i128> {
    sample(degree + 1, || (random.next_u64() as i64).into())
}

fn call(run: OnPolynomial, polynomial: &[i128], prime: u64) -> u64 {
    run(polynomial.as_ptr(), polynomial.len(), prime)
}

fn many_prime_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    let primes: Vec<u64> = mathkit::primes(..100_000).collect();
    for degree in [3, 10, 100] {
        let polynomial = &random_polynomial(random, degree);
        let ours = each(&primes, |&p| mathkit::count_roots(polynomial, p));
        let pari = root_counter(peers, "pari")
            .map(|run| each(&primes, move |&p| call(run, polynomial, p)));
        let name = format!("count_roots, every prime below 10^5, degree {degree}");
        table.versus(&name, 1, ours, &[("PARI", pari)]);
    }
}

fn large_prime_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    for bits in [30, 61] {
        for (degree, count) in [(10, 500), (100, 20), (1000, 2)] {
            let cases = sample(count, || {
                (
                    random_polynomial(random, degree),
                    random_prime(random, bits),
                )
            });
            let ours = each(&cases, |(f, p)| mathkit::count_roots(f, *p));
            let both = [
                ("FLINT", root_counter(peers, "flint")),
                ("PARI", root_counter(peers, "pari")),
            ]
            .map(|(name, peer)| {
                (
                    name,
                    peer.map(|run| each(&cases, move |(f, p)| call(run, f, *p))),
                )
            });
            let name = format!("count_roots, a {bits}-bit prime, degree {degree}");
            table.versus(&name, count, ours, &both);
        }
    }
}

/// The block of singular cases in the tests' file of right values.
fn singular_row(table: &mut Table) {
    const CALLS: usize = 200;
    let lines = include_str!("../../../tests/mathkit-values.txt").lines();
    let block = lines
        .skip_while(|line| !line.starts_with("# Singular"))
        .skip(1);
    let case = |line: &str| -> (Work, u64) {
        let words: Vec<&str> = line.split(' ').collect();
        let ["count_roots", modulus, ref coefficients @ .., "=", count] = words[..] else {
            panic!("not a count_roots case: {line}");
        };
        let modulus: u64 = modulus.parse().unwrap();
        let coefficients: Vec<i128> = coefficients.iter().map(|c| c.parse().unwrap()).collect();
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
    table.alone("count_roots, the slowest singular case", CALLS, &cases);
}

/// x^`degree` − `constant`.
fn binomial(degree: usize, constant: i128) -> Vec<i128> {
    let mut polynomial = vec![0; degree + 1];
    (polynomial[0], polynomial[degree]) = (-constant, 1);
    polynomial
}

fn high_degree_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    const PRIME: u64 = 998_244_353;
    for (name, polynomial) in [
        ("x^16384 − 1", binomial(16_384, 1)),
        ("dense, degree 40,000", random_polynomial(random, 40_000)),
    ] {
        let case = &[polynomial];
        let ours = each(case, |f| mathkit::count_roots(f, PRIME));
        let pari = root_counter(peers, "pari").map(|run| each(case, move |f| call(run, f, PRIME)));
        let name = format!("count_roots modulo {PRIME}, {name}");
        table.versus(&name, 1, ours, &[("PARI", pari)]);
    }
}

fn quadratic_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    // SAFETY: this is the signature in the shim.
    let sum_of_roots: Option<OnPolynomial> = unsafe { peers.function("pari", "sum_of_roots") };
    for bits in [30, 61] {
        let cases = sample(10_000, || {
            (random_polynomial(random, 2), random_prime(random, bits))
        });
        let ours = each(&cases, |(f, p)| mathkit::roots(f, *p).sum());
        let pari = sum_of_roots.map(|run| each(&cases, move |(f, p)| call(run, f, *p)));
        let name = format!("roots, a {bits}-bit prime, degree 2");
        table.versus(&name, cases.len(), ours, &[("PARI", pari)]);
    }
}

/// Simple roots are not lifted, so 10,006 of them should cost about as much as none.
fn simple_roots_row(table: &mut Table) {
    let [many, none] =
        [(1, 10_006), (2, 0)].map(|(constant, count)| [(binomial(10_006, constant), count)]);
    let error = |(f, count): &(Vec<i128>, u64)| mathkit::count_roots(f, 10_007 * 10_007) ^ count;
    table.versus(
        "count_roots modulo 10007², x^10006 − 1",
        1,
        each(&many, error),
        &[("mathkit on x^10006 − 2", Some(each(&none, error)))],
    );
}

/// The example of Kopp, Randall, Rojas and Zhu, from the tests' file of right values.
fn big_row(table: &mut Table) {
    let mut lines = include_str!("../../../tests/more-values.txt").lines();
    let case = lines.find_map(|line| line.strip_prefix("big_count_roots 123456791 23 "));
    let (coefficients, count) = case.and_then(|case| case.split_once(" = ")).unwrap();
    let coefficients: Vec<BigInt> = coefficients
        .split(' ')
        .map(|c| c.parse().unwrap())
        .collect();
    let count: BigUint = count.parse().unwrap();
    let is_right = move || big::count_roots(black_box(&coefficients), 123_456_791, 23) == count;
    let work: Work = Box::new(move || is_right().into());
    table.alone(
        "big::count_roots modulo 123456791^23, degree 19",
        1,
        &[(work, 1)],
    );
}

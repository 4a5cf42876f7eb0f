//! Square roots, discrete logarithms and binomials.

use crate::c_peers::CPeers;
use crate::inputs::{random_prime, sample, seeded, Random, Rng};
use crate::table::{each, Table};

pub fn rows(table: &mut Table, peers: &CPeers) {
    let random = &mut seeded();
    sqrt_rows(table, peers, random);
    discrete_log_rows(table, peers, random);
    binomial_row(table, peers);
}

fn sqrt_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    type SqrtMod = extern "C" fn(value: u64, prime: u64) -> u64;
    // SAFETY: this is the signature in the shim.
    let sqrt_mod: Option<SqrtMod> = unsafe { peers.function("pari", "sqrt_mod") };
    for (bits, values, exponent) in [(30, "any", 1), (30, "square", 2), (61, "any", 1)] {
        let cases = sample(20_000, || {
            let prime = random_prime(random, bits);
            (mathkit::pow_mod(random.next_u64(), exponent, prime), prime)
        });
        let ours = each(&cases, |&(value, prime)| {
            mathkit::sqrt_mod(value, prime).map_or(u64::MAX, |root| root.min(prime - root))
        });
        let pari = sqrt_mod.map(|run| each(&cases, move |&(value, prime)| run(value, prime)));
        let name = format!("sqrt_mod, a {bits}-bit prime, {values} values");
        table.versus(&name, cases.len(), ours, &[("PARI", pari)]);
    }
}

fn discrete_log_rows(table: &mut Table, peers: &CPeers, random: &mut Random) {
    type DiscreteLog = extern "C" fn(base: u64, target: u64, modulus: u64) -> u64;
    // SAFETY: this is the signature in the shim.
    let discrete_log: Option<DiscreteLog> = unsafe { peers.function("pari", "discrete_log") };
    // In the last two, (p − 1)/2 is prime too.
    for (name, modulus, count) in [
        ("3221225473²", 3_221_225_473u64.pow(2), 200),
        ("10^9 + 7", 1_000_000_007, 20),
        ("2^62 − 10565", (1 << 62) - 10_565, 1),
    ] {
        let base = mathkit::primitive_root(modulus).unwrap();
        let targets = sample(count, || mathkit::pow_mod(base, random.next_u64(), modulus));
        let ours = each(&targets, |&y| {
            mathkit::discrete_log(base, y, modulus).unwrap()
        });
        let pari = discrete_log.map(|run| each(&targets, move |&y| run(base, y, modulus)));
        table.versus(
            &format!("discrete_log modulo {name}"),
            count,
            ours,
            &[("PARI", pari)],
        );
    }
}

fn binomial_row(table: &mut Table, peers: &CPeers) {
    type Binomial = extern "C" fn(n: u64, k: u64, prime: u64) -> u64;
    // SAFETY: this is the signature in the shim.
    let binomial: Option<Binomial> = unsafe { peers.function("flint", "binomial") };
    let case = &[(1_000_000_000, 400_000_000, 1_000_000_007)];
    let ours = each(case, |&(n, k, prime)| mathkit::binomial_mod(n, k, prime));
    let flint = binomial.map(|run| each(case, move |&(n, k, prime)| run(n, k, prime)));
    table.versus(
        "binomial_mod(10^9, 4·10^8, 10^9 + 7)",
        1,
        ours,
        &[("FLINT", flint)],
    );
}

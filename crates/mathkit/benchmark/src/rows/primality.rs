//! Testing for primes.

use crate::c_peers::CPeers;
use crate::inputs::{random_prime, sample, seeded, Rng};
use crate::table::{each, Table};

pub fn rows(table: &mut Table, peers: &CPeers) {
    let random = &mut seeded();
    // SAFETY: this is the signature in the shim.
    let flint: Option<extern "C" fn(u64) -> u64> = unsafe { peers.function("flint", "is_prime") };
    for (name, inputs) in [
        (
            "random odd values",
            sample(400_000, || random.next_u64() | 1),
        ),
        ("64-bit primes", sample(20_000, || random_prime(random, 64))),
        ("32-bit primes", sample(50_000, || random_prime(random, 32))),
        ("every number below 10^6", (0..1_000_000).collect()),
        (
            "random numbers below 10^6",
            sample(1_000_000, || random.next_u64() % 1_000_000),
        ),
    ] {
        let ours = each(&inputs, |&n| mathkit::is_prime(n).into());
        let peers = [
            ("FLINT", flint.map(|run| each(&inputs, move |&n| run(n)))),
            (
                "machine-prime",
                Some(each(&inputs, |&n| machine_prime::is_prime(n).into())),
            ),
            (
                "num-prime",
                Some(each(&inputs, |&n| {
                    num_prime::nt_funcs::is_prime64(n).into()
                })),
            ),
        ];
        table.versus(&format!("is_prime, {name}"), inputs.len(), ours, &peers);
    }
}

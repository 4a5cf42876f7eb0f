//! Arithmetic on words and double words.

use std::hint::black_box;

use crate::c_peers::CPeers;
use crate::inputs::{sample, seeded, Random, Rng};
use crate::table::{each, Table};

pub fn rows(table: &mut Table, _peers: &CPeers) {
    let random = &mut seeded();
    gcd_row(table, random);
    wide_power_rows(table, random);
}

fn gcd_row(table: &mut Table, random: &mut Random) {
    let pairs = sample(300_000, || (random.next_u64(), random.next_u64()));
    let ours = each(&pairs, |&(a, b)| mathkit::gcd(a, b));
    let peer = each(&pairs, |&(a, b)| gcd::binary_u64(a, b));
    table.versus(
        "gcd, random pairs",
        pairs.len(),
        ours,
        &[("gcd", Some(peer))],
    );
}

/// The exponent is as wide as the modulus, so twice the bits take twice the products.
fn wide_power_rows(table: &mut Table, random: &mut Random) {
    for (parity, name) in [(1, "odd"), (0, "even")] {
        let mut wide = || u128::from(random.next_u64()) << 64 | u128::from(random.next_u64());
        let cases = sample(5000, || [wide(), wide(), wide() & !1 | parity]);
        // The results differ, so there is no checksum.
        let ours = each(&cases, |&[base, exponent, modulus]| {
            black_box(mathkit::generic::pow_mod(base, exponent, modulus));
            0
        });
        let narrow = each(&cases, |&[base, exponent, modulus]| {
            black_box(mathkit::pow_mod(
                base as u64,
                exponent as u64,
                modulus as u64,
            ));
            0
        });
        let name = format!("generic::pow_mod, an {name} u128");
        table.versus(
            &name,
            cases.len(),
            ours,
            &[("mathkit on u64", Some(narrow))],
        );
    }
}

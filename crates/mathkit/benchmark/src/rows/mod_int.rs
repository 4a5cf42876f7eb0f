//! Modular integers, and their convolution.

use std::hint::black_box;
use std::ops::Add;

use ac_library::ModInt998244353 as PeerInt;
use mathkit::{DynModInt, ModInt};

use crate::c_peers::CPeers;
use crate::inputs::{sample, seeded, Rng};
use crate::table::{each, Table, Work};

const PRIME: u64 = 998_244_353;
const LEN: usize = 5000;
const PASSES: usize = 500;

pub fn rows(table: &mut Table, _peers: &CPeers) {
    DynModInt::set_modulus(black_box(PRIME));
    ac_library::ModInt::set_modulus(black_box(PRIME as u32));
    let fixed = || additive_loops(|x: PeerInt| x.val().into());
    let dynamic = additive_loops(|x: ac_library::ModInt| x.val().into());
    for (name, ours, peer) in [
        ("ModInt<M>", additive_loops(ModInt::<PRIME>::value), fixed()),
        (
            "ModInt<M, u32>",
            additive_loops(ModInt::<PRIME, u32>::value),
            fixed(),
        ),
        ("DynModInt", additive_loops(DynModInt::value), dynamic),
    ] {
        let name = format!("{name}, additive DP loops");
        table.versus(
            &name,
            4 * LEN * PASSES,
            ours,
            &[("ac-library-rs", Some(peer))],
        );
    }
    convolve_row(table);
}

/// A 0/1 knapsack, an unbounded one, a row of Pascal's triangle and prefix sums, in equal parts.
fn additive_loops<T: Copy + From<u32> + Add<Output = T> + 'static>(
    value: fn(T) -> u64,
) -> Work<'static> {
    Box::new(move || {
        let mut ways: Vec<T> = (0..black_box(LEN) as u32).map(T::from).collect();
        let mut next = ways.clone();
        for weight in 1..=black_box(PASSES) {
            for sum in (weight..ways.len()).rev() {
                ways[sum] = ways[sum] + ways[sum - weight];
            }
            for sum in weight..ways.len() {
                ways[sum] = ways[sum] + ways[sum - weight];
            }
            for k in 1..ways.len() {
                next[k] = ways[k] + ways[k - 1];
            }
            for k in 1..ways.len() {
                ways[k] = ways[k - 1] + next[k];
            }
        }
        value(ways[LEN - 1])
    })
}

fn convolve_row(table: &mut Table) {
    let random = &mut seeded();
    let factors = [(); 2].map(|()| sample(1 << 19, || random.next_u32()));
    let ours = [factors
        .clone()
        .map(|terms| Vec::from_iter(terms.into_iter().map(ModInt::<PRIME>::new)))];
    let theirs = [factors.map(|terms| Vec::from_iter(terms.into_iter().map(PeerInt::new)))];
    let ours = each(&ours, |[a, b]| {
        mathkit::convolve(a, b).iter().map(|x| x.value()).sum()
    });
    let peer = each(&theirs, |[a, b]| {
        ac_library::convolution(a, b)
            .iter()
            .map(|x| u64::from(x.val()))
            .sum()
    });
    table.versus(
        "convolve, 2^19 terms modulo 998244353",
        1,
        ours,
        &[("ac-library-rs", Some(peer))],
    );
}

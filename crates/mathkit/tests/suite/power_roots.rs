//! Square roots and roots of any degree, checked by raising them.

use std::collections::BTreeSet;

use mathkit::*;

use crate::inputs::Inputs;
use crate::naive;
use crate::values::check_lines;

/// Whether there is a root. One that is returned must be right.
fn has_root(value: u64, degree: u64, modulus: u64) -> bool {
    root_mod(value, degree, modulus).is_some_and(|root| {
        let power = naive::pow_mod(root, degree, modulus);
        assert!(
            root < modulus && power == value % modulus,
            "{value} {degree} {modulus}"
        );
        true
    })
}

#[test]
fn roots_of_every_small_residue() {
    for modulus in (1..130).chain([243, 256, 343, 433, 625, 1297]) {
        for degree in (0..28).chain([36, 49, 64, 1 << 63, u64::MAX]) {
            let powers = (0..modulus).map(|x| naive::pow_mod(x, degree, modulus));
            let found = (0..modulus).filter(|&value| has_root(value + modulus, degree, modulus));
            assert!(found.eq(BTreeSet::from_iter(powers)), "{degree} {modulus}");
        }
    }
}

#[test]
fn planted_roots_at_every_width() {
    let mut inputs = Inputs::new();
    let mut check = |degree, modulus| {
        let value = naive::pow_mod(inputs.any(), degree, modulus);
        assert!(
            has_root(value, degree, modulus),
            "{value} {degree} {modulus}"
        );
    };
    let mut sizes = Inputs::new();
    for _ in 0..3000 {
        check(sizes.any(), sizes.positive());
    }
    // The hard case is a prime of the degree whose square divides the number of units.
    for bits in [2, 3, 8, 15, 21, 28] {
        let factor = sizes.prime(bits);
        let step = factor.pow(56 / bits);
        let prime = (1..).map(|k| k * step + 1).find(|&p| naive::is_prime(p));
        for modulus in [prime.unwrap(), factor.pow(64 / bits)] {
            for multiple in [1, 2, 6, factor] {
                check(multiple * factor, modulus);
            }
        }
    }
}

#[test]
fn published_roots() {
    check_lines("root_mod", 130, |words| {
        let at = |index: usize| words[index].parse().unwrap();
        if has_root(at(0), at(1), at(2)) {
            "some"
        } else {
            "none"
        }
        .into()
    });
}

fn check_sqrt(value: u64, modulus: u64, is_square: bool) {
    let square =
        sqrt_mod(value, modulus).map(|root| (root < modulus, naive::mul_mod(root, root, modulus)));
    assert_eq!(
        square,
        is_square.then_some((true, value % modulus)),
        "{value} modulo {modulus}"
    );
}

#[test]
fn square_roots_of_every_small_residue() {
    for modulus in (1..600).chain([1 << 13, 6561, 12_289]) {
        let squares: BTreeSet<u64> = (0..modulus).map(|x| x * x % modulus).collect();
        (0..2 * modulus)
            .for_each(|value| check_sqrt(value, modulus, squares.contains(&(value % modulus))));
    }
}

#[test]
fn square_roots_at_every_width() {
    let mut inputs = Inputs::new();
    let hard = [
        1 << 63,
        3u64.pow(40),
        0xffff_ffff_0000_0001,
        27 << 56 | 1,
        4_294_967_291u64.pow(2),
    ];
    for round in 0..10_000 {
        let modulus = *hard.get(round % 20).unwrap_or(&inputs.positive());
        let (root, value) = (inputs.any(), inputs.any() / 2);
        check_sqrt(naive::mul_mod(root, root, modulus), modulus, true);
        check_sqrt(
            value,
            modulus,
            count_roots(&[-i128::from(value), 0, 1], modulus) > 0,
        );
    }
}

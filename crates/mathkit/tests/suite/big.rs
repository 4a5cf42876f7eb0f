//! Root counts modulo prime powers beyond a word.

use mathkit::big::{count_roots, BigInt, BigUint};

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::check_lines;

fn widened(coefficients: &[i128]) -> Vec<BigInt> {
    coefficients.iter().map(|&c| c.into()).collect()
}

#[test]
fn published_counts() {
    check_lines("big_count_roots", 31, |words| {
        let coefficients: Vec<BigInt> = words[2..].iter().map(|c| c.parse().unwrap()).collect();
        let (prime, exponent) = (words[0].parse().unwrap(), words[1].parse().unwrap());
        count_roots(&coefficients, prime, exponent).to_string()
    });
}

#[test]
fn small_powers_by_search() {
    let mut inputs = Inputs::new();
    let powers = [
        (2u64, 0),
        (2, 1),
        (2, 9),
        (3, 6),
        (5, 4),
        (17, 1),
        (17, 2),
        (19, 2),
    ];
    for (prime, exponent) in powers.into_iter().cycle().take(1200) {
        let len = inputs.below(24);
        let coefficient =
            |_| (inputs.below(5) as i128 - 2) * prime.pow(inputs.below(4) as u32) as i128;
        let polynomial: Vec<i128> = (0..len).map(coefficient).collect();
        let modulus = prime.pow(exponent);
        let roots = (0..modulus).filter(|&x| naive::evaluate(&polynomial, x, modulus) == 0);
        assert_eq!(
            count_roots(&widened(&polynomial), prime, exponent),
            roots.count().into(),
            "{polynomial:?} modulo {modulus}"
        );
    }
}

#[test]
fn huge_exponents_on_a_small_stack() {
    let power = |prime: u64, exponent| BigUint::from(prime).pow(exponent);
    let count = |f: &[i128], prime, exponent| count_roots(&widened(f), prime, exponent);
    let check = move || {
        assert_eq!(count(&[0, 0, 1], 2, 100_001), power(2, 50_000));
        assert_eq!(count(&[125, 75, 15, 1], 3, 30_000), power(3, 20_000));
        assert_eq!(count(&[0, 0], 5, 10_000), power(5, 10_000));
        // (x² − 2)², whose two double roots have digits that never end.
        assert_eq!(count(&[4, 0, -4, 0, 1], 7, 1000), power(7, 500) * 2u8);
        assert_eq!(count(&[-4, 0, 1], u64::MAX - 58, u32::MAX), 2u8.into());
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_base_that_is_not_prime() {
    for base in [0, 1, 4, 3_215_031_751] {
        assert_panics(&format!("{base} is not prime"), || {
            count_roots(&[], base, 0)
        });
    }
}

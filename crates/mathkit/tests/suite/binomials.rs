//! Binomial coefficients and factorials modulo any number.

use mathkit::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::check_lines;

fn add_mod(a: u64, b: u64, modulus: u64) -> u64 {
    ((u128::from(a) + u128::from(b)) % u128::from(modulus)) as u64
}

/// Pascal's triangle, whose long rows reach the products of whole blocks.
#[test]
fn rows_of_pascals_triangle() {
    let wide = [
        1 << 63,
        3u64.pow(40),
        4_294_967_291u64.pow(2),
        u64::MAX - 58,
        u64::MAX,
    ];
    for modulus in (1..=50).chain([64, 81, 125, 343, 720_720]).chain(wide) {
        let (mut row, table) = (vec![1 % modulus, 0], BinomialTable::new(modulus));
        for n in 0..=400 {
            if n < 30 || n % 133 < 2 {
                let ours = (0..=n + 1).map(|k| binomial_mod(n, k, modulus));
                assert_eq!(Vec::from_iter(ours), row, "row {n} modulo {modulus}");
                let ours = (0..=n + 1).map(|k| table.binomial(n, k));
                assert_eq!(Vec::from_iter(ours), row, "row {n} modulo {modulus}");
            }
            let sums = row
                .windows(2)
                .map(|pair| add_mod(pair[0], pair[1], modulus));
            row = [row[0]].into_iter().chain(sums).chain([0]).collect();
        }
    }
}

/// Few carries keep the values away from 0.
#[test]
fn pascals_rule_for_huge_arguments() {
    let mut inputs = Inputs::new();
    let mut nonzero = 0;
    for modulus in [
        1 << 63,
        3u64.pow(40),
        7u64.pow(22),
        101u64.pow(9),
        3001 * 3001,
        1_000_003,
        20_000_003,
        300_007 * 300_007,
    ] {
        let table = BinomialTable::new(modulus);
        for n in [u64::MAX, inputs.word(), inputs.word(), inputs.with_bits(40)] {
            let k = 1 + inputs.below(n - 1);
            let at = |n, k| binomial_mod(n, k, modulus);
            let value = at(n, k);
            assert_eq!(value, add_mod(at(n - 1, k - 1), at(n - 1, k), modulus));
            assert_eq!(table.binomial(n, k), value);
            nonzero += usize::from(value != 0);
        }
    }
    assert!(nonzero >= 15, "{nonzero}");
}

#[test]
fn published_binomials() {
    check_lines("binomial_mod", 80, |words| {
        let at = |index: usize| words[index].parse().unwrap();
        binomial_mod(at(0), at(1), at(2)).to_string()
    });
}

#[test]
fn published_tables_and_factorials() {
    check_lines("binomial_table", 14, |words| {
        let at = |index: usize| words[index].parse().unwrap();
        BinomialTable::new(at(2)).binomial(at(0), at(1)).to_string()
    });
    check_lines("factorial_mod", 12, |words| {
        factorial_mod(words[0].parse().unwrap(), words[1].parse().unwrap()).to_string()
    });
}

#[test]
fn a_table_for_huge_arguments_agrees_with_single_calls() {
    let mut inputs = Inputs::new();
    for modulus in (1..200).chain([1 << 19, 3u64.pow(12), 999_999]) {
        let table = BinomialTable::new(modulus);
        for _ in 0..30 {
            let n = inputs.any();
            let k = [inputs.below(50), n & inputs.word(), inputs.any()][inputs.below(3) as usize];
            assert_eq!(
                table.binomial(n, k),
                binomial_mod(n, k, modulus),
                "{n} {k} {modulus}"
            );
        }
    }
}

/// The larger n reach the products by blocks, Wilson's theorem, and the multiples of a prime.
#[test]
fn factorials_match_a_running_product() {
    let large = [
        1 << 63,
        1031u64.pow(6),
        40_009u64.pow(4),
        70_001 * 70_001,
        200_003,
        200_003 * 998_244_353,
        u64::MAX - 58,
    ];
    for modulus in (1..60).chain(large) {
        let mut product = 1 % modulus;
        for n in 0..modulus.min(220_000) + 3 {
            if n < 70 || n % 10_007 < 2 || n.abs_diff(200_002) < 3 || n % 1031 == 0 && n < 8000 {
                assert_eq!(factorial_mod(n, modulus), product, "{n}! modulo {modulus}");
            }
            product = naive::mul_mod(product, n + 1, modulus);
        }
        assert_eq!(factorial_mod(u64::MAX, modulus), 0);
    }
}

/// Modulo a prime p = 4k + 3, ((p − 1)/2)! is ±1. This one is long enough to be taken in parts.
#[test]
#[ignore = "slow"]
fn the_longest_run() {
    let prime = (0..1u64 << 41)
        .rev()
        .find(|&n| n % 4 == 3 && naive::is_prime(n))
        .unwrap();
    assert!([1, prime - 1].contains(&factorial_mod(prime / 2, prime)));
}

#[test]
fn a_run_too_long_to_finish_is_refused() {
    let message = "the result needs a product of more than 2^40 numbers";
    assert_panics(message, || binomial_mod(1 << 50, 1 << 49, u64::MAX - 58));
    assert_panics(message, || factorial_mod(1 << 50, u64::MAX - 58));
}

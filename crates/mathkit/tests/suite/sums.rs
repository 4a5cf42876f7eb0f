//! Sums and minima over a range, against their terms.

use std::num::Wrapping;

use mathkit::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::check_lines;

/// Checks `sum` at every small bound, and on both sides of some squares and cubes.
fn check_prefix_sums(term: impl Fn(u64) -> i128, sum: impl Fn(u64) -> i128) {
    let powers = (10..31).flat_map(|k| [k * k * k, 25 * k * k, k * (25 * k + 5)]);
    let bounds: Vec<usize> = (0..700).chain(powers.flat_map(|n| [n - 1, n])).collect();
    let mut expected = vec![0];
    for n in 1..=27_000 {
        expected.push(expected[n - 1] + term(n as u64));
    }
    for n in bounds {
        assert_eq!(sum(n as u64), expected[n], "{n}");
    }
}

fn check_sum(name: &str, term: fn(u64) -> i128, sum: fn(u64) -> i128) {
    check_prefix_sums(term, sum);
    check_lines(name, 17, |words| sum(words[0].parse().unwrap()).to_string());
}

#[test]
fn sum_primes_matches_its_terms() {
    let term = |n| i128::from(n) * i128::from(naive::is_prime(n));
    check_sum("sum_primes", term, |n| sum_primes(n) as i128);
    // OEIS A046731. It is beyond `u64`.
    assert_eq!(sum_primes(10u64.pow(11)), 201_467_077_743_744_681_014);
}

#[test]
fn mertens_matches_its_terms() {
    check_sum("mertens", |n| mobius(n).into(), |n| mertens(n).into());
    // OEIS A084237
    assert_eq!(mertens(10u64.pow(10)), -33_722);
}

#[test]
fn sum_totient_matches_its_terms() {
    check_sum(
        "sum_totient",
        |n| totient(n).into(),
        |n| sum_totient(n) as i128,
    );
    // OEIS A064018. It is beyond `u64`.
    assert_eq!(sum_totient(10u64.pow(10)), 30_396_355_092_886_216_366);
}

#[test]
fn count_squarefree_matches_its_terms() {
    check_sum(
        "count_squarefree",
        |n| mobius(n).abs().into(),
        |n| count_squarefree(n).into(),
    );
    // OEIS A071172
    assert_eq!(count_squarefree(10u64.pow(18)), 607_927_101_854_022_750);
}

#[test]
fn sum_multiplicative_matches_its_terms_at_each_degree() {
    let higher = |p: u64, k: u32| i128::from(p % 7) - 2 * i128::from(k);
    for polynomial in [&[][..], &[-1], &[3, -2], &[0, 0, 1], &[5, -1, 0, 2, -3, 1]] {
        let at_prime = |p| {
            polynomial
                .iter()
                .rfold(0, |value, c| value * i128::from(p) + c)
        };
        let at_power = |p, k| if k == 1 { at_prime(p) } else { higher(p, k) };
        check_prefix_sums(
            |n| {
                factorize(n)
                    .into_iter()
                    .map(|(p, k)| at_power(p, k))
                    .product()
            },
            |n| sum_multiplicative(n, i128::from, polynomial, at_power),
        );
    }
}

#[test]
fn sum_multiplicative_needs_no_division_and_asks_for_each_power_once() {
    let (n, mut asked) = (10_000_000, Vec::new());
    let [zero, one] = [0, 1].map(Wrapping);
    let cubes = sum_multiplicative(n, Wrapping, &[zero, zero, zero, one], |p, k| {
        asked.push(p.pow(k));
        Wrapping(p.wrapping_pow(3 * k))
    });
    assert_eq!(cubes.0, (n * (n + 1) / 2).wrapping_pow(2));
    let powers = |p: u64| (1..).map(move |k| p.pow(k)).take_while(|&power| power <= n);
    let mut expected: Vec<u64> = naive::primes(0, 3162)
        .into_iter()
        .flat_map(powers)
        .collect();
    asked.sort_unstable();
    expected.sort_unstable();
    assert_eq!(asked, expected);
}

#[test]
fn sum_multiplicative_matches_a_published_value() {
    let totient = |p: u64, k: u32| i128::from(p.pow(k - 1) * (p - 1));
    let sum = sum_multiplicative(10u64.pow(8), i128::from, &[-1, 1], totient);
    // OEIS A064018
    assert_eq!(sum, 3_039_635_516_365_908);
}

#[test]
fn sum_multiplicative_takes_its_own_value_at_a_small_prime() {
    let xor = |p: u64, k: u32| i128::from(p ^ u64::from(k));
    check_prefix_sums(
        |n| factorize(n).into_iter().map(|(p, k)| xor(p, k)).product(),
        |n| sum_multiplicative(n, i128::from, &[-1, 1], xor),
    );
    // The numbers coprime to a modulus, in a type that cannot go below 0.
    let modulus = 3 * 101 * 997;
    let coprime = |p, _| u64::from(modulus % p != 0);
    check_prefix_sums(
        |n| (naive::gcd(n, modulus) == 1).into(),
        |n| sum_multiplicative(n, u64::from, &[1], coprime).into(),
    );
    let n = 1009 * 1009;
    let without_1009 = sum_multiplicative(n, u64::from, &[1], |p, _| (p != 1009).into());
    assert_eq!(without_1009, n - 1009);
}

#[test]
fn sum_multiplicative_refuses_two_different_functions() {
    let differs = |p| format!("at_prime_power({p}, 1) differs from the polynomial at_prime");
    for (n, first_large, three_mod_four) in [(10, 1009, 1019), (10_000_000, 3163, 3163)] {
        // This is μ only at the higher powers.
        assert_panics(&differs(first_large), || {
            sum_multiplicative(n, i128::from, &[-1], |_, _| 0)
        });
        // No polynomial describes a character.
        let character = |p: u64, k| [0, 1, 0, -1i128][p as usize % 4].pow(k);
        assert_panics(&differs(three_mod_four), || {
            sum_multiplicative(n, i128::from, &[1], character)
        });
    }
}

#[test]
fn quotients_are_distinct_and_cover_every_divisor() {
    for n in 0..1000 {
        let listed = quotients(n)
            .rev()
            .flat_map(|(q, divisors)| divisors.map(move |k| (q, k)));
        assert!(listed.eq((1..=n).map(|k| (n / k, k))), "{n}");
        assert!(
            quotients(n)
                .zip(quotients(n).skip(1))
                .all(|(a, b)| a.0 < b.0),
            "{n}"
        );
    }
    let mut widest = quotients(u64::MAX);
    assert_eq!(widest.next(), Some((1, 1 << 63..=u64::MAX)));
    assert_eq!(widest.next_back(), Some((u64::MAX, 1..=1)));
}

#[test]
fn min_linear_mod_matches_its_terms() {
    let mut inputs = Inputs::new();
    let grid = (1..16).flat_map(|m| (0..m * m * 18).map(move |i| [i / m / m, m, i / m % m, i % m]));
    let seeded = (0..5000).map(|_| {
        [
            inputs.below(200),
            inputs.positive(),
            inputs.any(),
            inputs.any(),
        ]
    });
    for case @ [count, modulus, slope, offset] in grid.chain(seeded) {
        let term =
            |i| (u128::from(slope) * u128::from(i) + u128::from(offset)) % u128::from(modulus);
        let least = min_linear_mod(count, modulus, slope, offset);
        assert_eq!(
            least.map(u128::from),
            (0..count).map(term).min(),
            "{case:?}"
        );
        // A whole period reaches the offset's residue modulo the gcd.
        let least = min_linear_mod(count.max(modulus), modulus, slope, offset);
        assert_eq!(least, Some(offset % naive::gcd(slope, modulus)), "{case:?}");
    }
}

#[test]
fn floor_sum_signed_matches_its_terms() {
    let mut inputs = Inputs::new();
    for _ in 0..10_000 {
        let (count, modulus) = (inputs.below(30), inputs.positive());
        let [slope, offset] = [(); 2].map(|_| inputs.any() as i64 ^ -(inputs.below(2) as i64));
        let line = |i| i128::from(slope) * i128::from(i) + i128::from(offset);
        let expected = (0..count).map(|i| line(i).div_euclid(modulus.into())).sum();
        assert_eq!(
            floor_sum_signed(count, modulus, slope, offset),
            Some(expected)
        );
    }
}

#[test]
fn floor_sum_signed_is_exact_up_to_its_limit() {
    // The slope's part alone is beyond `i128`, and the offset's brings it back.
    let count = i128::from(u64::MAX);
    assert_eq!(
        floor_sum_signed(u64::MAX, 1, 2, i64::MIN),
        Some(count * ((1 << 63) - 2))
    );
    assert_eq!(
        floor_sum_signed(u64::MAX, 1, -2, i64::MAX),
        Some(-count * ((1 << 63) - 1))
    );
    for slope in [2, -2, i64::MAX, i64::MIN] {
        assert_eq!(floor_sum_signed(u64::MAX, 1, slope, 0), None);
    }
}

#[test]
fn bad_arguments_are_named() {
    let beyond = 10u64.pow(14) + 1;
    assert_panics("sum_primes takes at most 10^14", || sum_primes(beyond));
    assert_panics("mertens takes at most 10^14", || mertens(beyond));
    assert_panics("sum_totient takes at most 10^14", || sum_totient(beyond));
    assert_panics("sum_multiplicative takes at most 10^14", || {
        sum_multiplicative(beyond, u64::from, &[1], |_, _| 1)
    });
    assert_panics("the modulus must not be 0", || min_linear_mod(0, 0, 0, 0));
    assert_panics("the modulus must not be 0", || floor_sum_signed(0, 0, 0, 0));
}

//! Polynomial roots and square roots.

use std::collections::BTreeSet;

use mathkit::*;

use crate::inputs::Inputs;
use crate::naive;

fn check_roots(coefficients: &[i64], modulus: u64, expected: impl IntoIterator<Item = u64>) {
    let mut found: Vec<u64> = roots(coefficients, modulus).collect();
    found.sort_unstable();
    assert_eq!(
        found,
        Vec::from_iter(expected),
        "{coefficients:?} modulo {modulus}"
    );
    assert_eq!(
        count_roots(coefficients, modulus),
        found.len() as u64,
        "{coefficients:?} modulo {modulus}"
    );
}

fn check_by_search(coefficients: &[i64], modulus: u64) {
    check_roots(
        coefficients,
        modulus,
        (0..modulus).filter(|&x| naive::evaluate(coefficients, x, modulus) == 0),
    );
}

/// `polynomial`·(x − `root`), with each coefficient the nearest to 0 of its class.
fn with_root(polynomial: &[i64], root: u64, modulus: u64) -> Vec<i64> {
    let modulus = i128::from(modulus);
    let (shifted, padded) = ([0].iter().chain(polynomial), polynomial.iter().chain(&[0]));
    let term = |(&below, &here): (&i64, &i64)| {
        let exact = i128::from(below) - i128::from(here) * i128::from(root);
        ((exact % modulus + modulus / 2).rem_euclid(modulus) - modulus / 2) as i64
    };
    shifted.zip(padded).map(term).collect()
}

#[test]
fn every_small_cubic() {
    for modulus in (1..=36).chain([49, 64, 81]) {
        check_by_search(&[], modulus);
        for code in 0..7i64.pow(4) {
            check_by_search(&[1, 7, 49, 343].map(|place| code / place % 7 - 3), modulus);
        }
    }
}

#[test]
fn extreme_coefficients_and_degrees_above_the_prime() {
    let mut inputs = Inputs::new();
    for modulus in 1..700 {
        for degree in [inputs.below(20), inputs.below(150)] {
            let mut coefficient = |_| match inputs.below(4) {
                0 => [i64::MIN, i64::MAX, 0, -1][inputs.below(4) as usize],
                _ => inputs.any() as i64,
            };
            check_by_search(
                &(0..=degree).map(&mut coefficient).collect::<Vec<_>>(),
                modulus,
            );
        }
    }
    for prime in naive::primes(2, 200) {
        let fermat = (0..prime).fold(vec![1], |f, root| with_root(&f, root, prime * prime));
        check_by_search(&fermat, prime);
        check_by_search(&fermat, prime * prime.min(23));
    }
}

#[test]
fn clustered_roots_and_shared_content_modulo_prime_powers() {
    let mut inputs = Inputs::new();
    for (prime, exponent) in [(2u64, 11), (3, 7), (5, 5), (7, 4), (17, 3), (53, 2), (6, 4)]
        .into_iter()
        .cycle()
        .take(1400)
    {
        let modulus = prime.pow(exponent);
        let multiple = |inputs: &mut Inputs| {
            inputs.below(9) * prime.pow(inputs.below(u64::from(exponent) + 1) as u32)
        };
        let mut polynomial = vec![1 + multiple(&mut inputs) as i64 - inputs.below(2) as i64];
        for _ in 0..inputs.below(7) {
            polynomial = with_root(
                &polynomial,
                inputs.below(2) + multiple(&mut inputs),
                modulus,
            );
        }
        polynomial[0] += multiple(&mut inputs) as i64;
        check_by_search(&polynomial, modulus);
    }
}

/// The degrees reach each way of multiplying, and the primes each size of sum and of transform.
#[test]
fn planted_roots_modulo_primes_of_every_width() {
    let mut inputs = Inputs::new();
    let seeded = [
        9, 17, 26, 27, 28, 29, 30, 31, 32, 33, 50, 58, 59, 60, 61, 63,
    ]
    .map(|bits| inputs.prime(bits));
    for prime in seeded.into_iter().chain([
        (1 << 31) - 1,
        4_294_967_291,
        0xffff_ffff_0000_0001,
        u64::MAX - 58,
    ]) {
        let non_square = (2..)
            .find(|&n| naive::pow_mod(n, prime / 2, prime) != 1)
            .unwrap();
        for degree in (2..=20).chain([31, 64, 100, 129, 256, 257, 512, 513]) {
            let distinct: Vec<u64> = (0..1 + inputs.below(degree.min(24)))
                .map(|_| inputs.below(prime))
                .collect();
            // A multiple of x² − non_square, which has no roots.
            let mut polynomial = vec![-3 * non_square as i64, 0, 3];
            let mut planted = BTreeSet::new();
            for &root in distinct.iter().cycle().take(degree as usize - 2) {
                polynomial = with_root(&polynomial, root, prime);
                planted.insert(root);
            }
            check_roots(&polynomial, prime, planted);
        }
    }
}

#[test]
fn roots_of_unity_of_high_degree() {
    for prime in [12_289, 998_244_353, (1 << 61) - 1, 0xffff_ffff_0000_0001] {
        for degree in [1000, 1024] {
            let mut polynomial = vec![0; degree + 1];
            (polynomial[0], polynomial[degree]) = (-1, 1);
            assert_eq!(
                count_roots(&polynomial, prime),
                naive::gcd(degree as u64, prime - 1)
            );
        }
    }
}

#[test]
fn powers_of_a_linear_factor_modulo_every_power_of_a_prime() {
    let mut inputs = Inputs::new();
    for prime in [2u64, 3, 5, 251, 65_521, 2_642_239, 4_294_967_291] {
        for (exponent, modulus) in (1..).map_while(|k| Some((k, prime.checked_pow(k)?))) {
            let (root, mut polynomial) = (inputs.below(modulus), vec![1]);
            for multiplicity in 1..=8 {
                polynomial = with_root(&polynomial, root, modulus);
                let spacing = prime.pow((exponent + multiplicity - 1) / multiplicity);
                assert_eq!(count_roots(&polynomial, modulus), modulus / spacing);
                let some: BTreeSet<u64> = roots(&polynomial, modulus).take(10).collect();
                assert_eq!(some.len() as u64, (modulus / spacing).min(10));
                assert!(some
                    .iter()
                    .all(|&x| x < modulus && x.abs_diff(root) % spacing == 0));
            }
        }
    }
}

#[test]
fn roots_are_lazy_for_any_modulus() {
    let mut inputs = Inputs::new();
    for _ in 0..2000 {
        let modulus = inputs.positive();
        let mut product = vec![1];
        for _ in 0..1 + inputs.below(6) {
            product = with_root(&product, inputs.below(modulus), modulus);
        }
        assert_eq!(count_roots(&[0, 0], modulus), modulus);
        for polynomial in [product, vec![]] {
            let some: BTreeSet<u64> = roots(&polynomial, modulus).take(20).collect();
            assert_eq!(
                some.len() as u64,
                count_roots(&polynomial, modulus).clamp(1, 20)
            );
            assert!(some
                .iter()
                .all(|&x| x < modulus && naive::evaluate(&polynomial, x, modulus) == 0));
        }
    }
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
            count_roots(&[-(value as i64), 0, 1], modulus) > 0,
        );
    }
}

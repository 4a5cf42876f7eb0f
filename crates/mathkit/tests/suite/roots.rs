//! Polynomial roots.

use std::collections::BTreeSet;

use mathkit::*;

use crate::inputs::Inputs;
use crate::naive;

fn check_roots(coefficients: &[i128], modulus: u64, expected: impl IntoIterator<Item = u64>) {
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

fn check_by_search(coefficients: &[i128], modulus: u64) {
    check_roots(
        coefficients,
        modulus,
        (0..modulus).filter(|&x| naive::evaluate(coefficients, x, modulus) == 0),
    );
}

/// `polynomial`·(x − `root`), with each coefficient the nearest to 0 of its class.
fn with_root(polynomial: &[i128], root: u64, modulus: u64) -> Vec<i128> {
    let modulus = i128::from(modulus);
    let (shifted, padded) = ([0].iter().chain(polynomial), polynomial.iter().chain(&[0]));
    let term = |(&below, &here): (&i128, &i128)| {
        let exact = below - here * i128::from(root);
        (exact % modulus + modulus / 2).rem_euclid(modulus) - modulus / 2
    };
    shifted.zip(padded).map(term).collect()
}

fn naive_non_square(prime: u64) -> u64 {
    (2..)
        .find(|&n| naive::pow_mod(n, prime / 2, prime) != 1)
        .unwrap()
}

#[test]
fn every_small_cubic() {
    for modulus in (1..=36).chain([49, 64, 81]) {
        check_by_search(&[], modulus);
        for code in 0..7i128.pow(4) {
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
                0 => [i128::MIN, i128::MAX, 0, -1][inputs.below(4) as usize],
                _ => i128::from(inputs.any() as i64) << inputs.below(65),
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
        let mut polynomial = vec![1 + multiple(&mut inputs) as i128 - inputs.below(2) as i128];
        for _ in 0..inputs.below(7) {
            polynomial = with_root(
                &polynomial,
                inputs.below(2) + multiple(&mut inputs),
                modulus,
            );
        }
        polynomial[0] += multiple(&mut inputs) as i128;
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
        998_244_353,
        (1 << 31) - 1,
        4_294_967_291,
        0xffff_ffff_0000_0001,
        u64::MAX - 58,
    ]) {
        let non_square = naive_non_square(prime);
        for degree in (2..=20).chain([31, 64, 100, 129, 256, 257, 512, 513]) {
            let distinct: Vec<u64> = (0..1 + inputs.below(degree.min(24)))
                .map(|_| inputs.below(prime))
                .collect();
            // A multiple of x² − non_square, which has no roots.
            let mut polynomial = vec![-3 * non_square as i128, 0, 3];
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

/// A dense polynomial with no root: a product of quadratics (x + c)² − `non_square`.
fn rootless(inputs: &mut Inputs, factors: usize, prime: u64) -> Vec<i128> {
    let non_square = naive_non_square(prime);
    (0..factors).fold(vec![1], |f, _| {
        let root = inputs.below(prime);
        let mut product = with_root(&with_root(&f, root, prime), root, prime);
        for (sum, &c) in product.iter_mut().zip(&f) {
            let exact = *sum - c * i128::from(non_square);
            *sum = exact % i128::from(prime);
        }
        product
    })
}

/// At this degree, the gcd with x^p − x is found by halves.
#[test]
fn planted_roots_of_dense_polynomials_of_high_degree() {
    let mut inputs = Inputs::new();
    for (prime, planted) in [(4099, 40), (998_244_353, 2000)] {
        let mut polynomial = rootless(&mut inputs, (3200 - planted) / 2, prime);
        let distinct: BTreeSet<u64> = (0..planted).map(|_| inputs.below(prime)).collect();
        for &root in &distinct {
            polynomial = with_root(&polynomial, root, prime);
        }
        check_roots(&polynomial, prime, distinct);
    }
}

/// A small prime makes remainders drop by uneven degrees.
#[test]
fn dense_and_sparse_polynomials_of_high_degree() {
    let mut inputs = Inputs::new();
    for round in 0..60 {
        let prime = [1009, 2689, 4201, 7681][round % 4];
        let stride = [1, 1, 2, 7, 12][round % 5];
        let slots = 1 + inputs.below(prime.min(4000) / stride);
        let terms = [2, 3, 10, 16, 19, 4000][round / 10];
        let (mut polynomial, offset) = (vec![0; 4020], inputs.below(3));
        for _ in 0..terms {
            polynomial[(offset + inputs.below(slots) * stride) as usize] =
                1 - inputs.below(3) as i128;
        }
        let terms: Vec<(usize, &i128)> = polynomial
            .iter()
            .enumerate()
            .filter(|t| *t.1 != 0)
            .collect();
        let generator = primitive_root(prime).unwrap();
        let power = |k| naive::pow_mod(generator, k, prime) as i128;
        let powers: Vec<i128> = (0..prime - 1).map(power).collect();
        let is_root = |k: &usize| {
            let values = terms
                .iter()
                .map(|&(degree, c)| c * powers[k * degree % powers.len()]);
            values.sum::<i128>() % prime as i128 == 0
        };
        let units = (0..powers.len()).filter(is_root).map(|k| powers[k] as u64);
        let zero = (polynomial[0] == 0).then_some(0);
        check_roots(&polynomial, prime, BTreeSet::from_iter(units.chain(zero)));
    }
}

#[test]
fn simple_roots_are_counted_beside_singular_ones() {
    let mut polynomial = vec![0; 10_007];
    (polynomial[0], polynomial[10_006]) = (-1, 1);
    let square = 10_007 * 10_007;
    assert_eq!(count_roots(&polynomial, square), 10_006);
    // The root 1 becomes double, and every one of its lifts is a root.
    assert_eq!(
        count_roots(&with_root(&polynomial, 1, square), square),
        10_005 + 10_007
    );
}

#[test]
fn coefficients_beyond_i64() {
    let prime = u64::MAX - 58;
    for root in [5, 1 << 63, prime - 1] {
        assert!(roots(&[(prime - root).into(), 1], prime).eq([root]));
        let square = naive::mul_mod(root, root, prime);
        assert_eq!(count_roots(&[(prime - square).into(), 0, 1], prime), 2);
    }
    for constant in [i128::MIN, i128::MAX] {
        let root = (-(constant % i128::from(prime))).rem_euclid(prime.into()) as u64;
        assert!(roots(&[constant, 1], prime).eq([root]));
    }
}

#[test]
fn skipping_roots_does_not_visit_them() {
    let few = || roots(&[0, 0, -1, 0, 1], 720);
    let all: Vec<u64> = few().collect();
    for skipped in 0..all.len() + 2 {
        let mut rest = few();
        assert_eq!(rest.nth(skipped), all.get(skipped).copied());
        assert_eq!(rest.count(), all.len().saturating_sub(skipped + 1));
    }
    assert_eq!(few().last(), all.last().copied());

    // Walking these would never end.
    let many = || roots(&[0], usize::MAX as u64);
    assert_eq!(many().count(), usize::MAX);
    assert_eq!(many().nth(usize::MAX - 1), many().last());
    assert_eq!(many().nth(usize::MAX), None);
}

//! Orders, primitive roots and discrete logarithms.

use mathkit::*;

use crate::inputs::Inputs;
use crate::naive;

/// For each residue, the least exponent at which the powers of `base` reach it.
fn first_visits(base: u64, modulus: u64) -> Vec<Option<u64>> {
    let mut visits = vec![None; modulus as usize];
    let mut power = 1 % modulus;
    for exponent in 0..modulus {
        visits[power as usize].get_or_insert(exponent);
        power = power * base % modulus;
    }
    visits
}

#[test]
fn every_small_logarithm() {
    for modulus in (1..90).chain([131, 243, 256, 263, 524, 557]) {
        for base in 0..modulus + 2 {
            let visits = first_visits(base, modulus);
            for target in 0..modulus + 2 {
                assert_eq!(
                    discrete_log(base, target, modulus),
                    visits[(target % modulus) as usize],
                    "{base} {target} {modulus}"
                );
            }
        }
    }
}

#[test]
fn every_small_order_and_primitive_root() {
    for modulus in 1..400 {
        let order = |base| {
            (naive::gcd(base, modulus) == 1)
                .then(|| first_visits(base, modulus).iter().flatten().count() as u64)
        };
        let orders: Vec<Option<u64>> = (0..modulus).map(order).collect();
        assert!((0..modulus)
            .map(|base| multiplicative_order(base, modulus))
            .eq(orders.iter().copied()));
        let units = orders.iter().flatten().count() as u64;
        assert_eq!(
            primitive_root(modulus),
            (0..modulus).find(|&base| orders[base as usize] == Some(units))
        );
    }
    // The least root modulo this prime is not one modulo its square.
    assert_eq!(
        [40_487, 40_487 * 40_487].map(primitive_root),
        [Some(5), Some(10)]
    );
}

/// Checks that the logarithm of a power is found, and that no smaller one exists.
fn check_planted(base: u64, exponent: u64, modulus: u64) {
    let target = naive::pow_mod(base, exponent, modulus);
    let coprime_part = modulus / naive::gcd(naive::pow_mod(base, 64, modulus), modulus);
    let period = multiplicative_order(base, coprime_part).unwrap();
    let mut candidates = (exponent % period..=exponent).step_by(period as usize);
    let least = candidates.find(|&k| naive::pow_mod(base, k, modulus) == target);
    assert_eq!(
        discrete_log(base, target, modulus),
        least,
        "{base}^{exponent} modulo {modulus}"
    );
}

#[test]
fn planted_logarithms_at_every_width() {
    let mut inputs = Inputs::new();
    for _ in 0..400 {
        check_planted(inputs.any(), inputs.any(), inputs.positive());
    }
    for exponent in 60..70 {
        check_planted(2, exponent, 1 << 63);
        check_planted(6, exponent, 1 << 61 | 1 << 63);
    }
}

#[test]
fn large_subgroups_of_prime_order() {
    let mut inputs = Inputs::new();
    for bits in [32, 34, 35, 36, 45, 56, 62, 63] {
        let order = std::iter::repeat_with(|| inputs.prime(bits))
            .find(|q| naive::is_prime(2 * q + 1))
            .unwrap();
        let prime = 2 * order + 1;
        check_planted(2, inputs.word(), prime);
        check_planted(inputs.word(), inputs.word(), prime * (u64::MAX / prime));
        // The powers of 4 are the squares, and −1 is not one.
        assert_eq!(discrete_log(4, prime - 1, prime), None);

        let large = (1..=u64::MAX / order)
            .rev()
            .map(|k| k * order + 1)
            .find(|&p| naive::is_prime(p))
            .unwrap();
        check_planted(
            naive::pow_mod(3, large / order, large),
            inputs.word(),
            large,
        );
    }
}

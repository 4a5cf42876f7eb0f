//! `mathkit::generic`: every 8-bit pair, then the limits of each type.

use mathkit::generic::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::{check_lines, spaced};

fn euclid(a: i128, b: i128) -> i128 {
    if b == 0 {
        a.abs()
    } else {
        euclid(b, a % b)
    }
}

/// Checks one pair, of up to 64 bits, against arithmetic in `i128`.
fn check_pair<T: Integer>(a: T, b: T) {
    fn wide(value: impl Integer) -> i128 {
        value.to_i128().unwrap()
    }
    let case = (wide(a), wide(b));
    let divisor = euclid(case.0, case.1);
    assert_eq!(wide(gcd(a, b)), divisor, "{case:?}");
    let multiple = (case.0 / divisor.max(1)).checked_mul(case.1).map(i128::abs);
    assert_eq!(
        lcm(a, b).map(wide),
        multiple.filter(|&m| m <= wide(T::max_value())),
        "{case:?}"
    );
    let (found, x, y) = ext_gcd(a, b);
    assert_eq!(
        (wide(found), case.0 * wide(x) + case.1 * wide(y)),
        (divisor, divisor),
        "{case:?}"
    );

    if let (value, modulus @ 1..) = case {
        let times_value = |other: i128| {
            (value.rem_euclid(modulus) as u128 * other as u128 % modulus as u128) as i128
        };
        let square = times_value(value.rem_euclid(modulus));
        assert_eq!(wide(mul_mod(a, a, b)), square, "{case:?}");
        assert_eq!(wide(pow_mod(a, 3, b)), times_value(square), "{case:?}");
        let inverse = inv_mod(a, b).map(wide).filter(|x| (0..modulus).contains(x));
        assert_eq!(
            inverse.map(times_value),
            (divisor == 1).then_some(1 % modulus),
            "{case:?}"
        );
    }
}

fn check_limits<T: Integer>() {
    let (min, max, one) = (T::min_value(), T::max_value(), T::one());
    let edges = [
        min,
        min + one,
        !T::zero(),
        T::zero(),
        one,
        one + one,
        max >> 1,
        (max >> 1) + one,
        max - one,
        max,
    ];
    for a in edges {
        edges.into_iter().for_each(|b| check_pair(a, b));
    }
}

#[test]
fn every_8_bit_pair() {
    for (a, b) in (0..=255u8).flat_map(|a| (0..=255u8).map(move |b| (a, b))) {
        check_pair(a, b);
        check_pair(a as i8, b as i8);
    }
}

#[test]
fn the_limits_of_each_type() {
    check_limits::<u16>();
    check_limits::<i16>();
    check_limits::<u32>();
    check_limits::<i32>();
    check_limits::<u64>();
    check_limits::<i64>();
    check_limits::<usize>();
    check_limits::<isize>();
    assert_eq!(gcd(i128::MIN, 0), 1 << 127);
    assert_eq!(lcm(i128::MIN, 1), None);
    assert_eq!(lcm(u128::MAX, 3), Some(u128::MAX));
    assert_eq!(ext_gcd(u128::MAX, 2), (1, 1, -i128::MAX));
    assert_eq!(ext_gcd(i128::MIN, i128::MAX), (1, -1, -1));
    assert_eq!(mul_mod(i128::MIN, i128::MIN, i128::MAX), 1);
    assert_eq!(inv_mod(u128::MAX - 1, u128::MAX), Some(u128::MAX - 1));
}

#[test]
fn identities_on_128_bits() {
    let mut inputs = Inputs::new();
    for _ in 0..300 {
        let [a, b] =
            [(); 2].map(|()| u128::from(inputs.any()) << 64 | u128::from(inputs.positive()));
        let (divisor, x, y) = ext_gcd(a, b);
        assert_eq!((gcd(a, b), a % divisor, b % divisor), (divisor, 0, 0));
        assert_eq!(
            a.wrapping_mul(x as u128)
                .wrapping_add(b.wrapping_mul(y as u128)),
            divisor
        );
        // Fermat's little theorem, for the largest prime of each 128-bit type.
        for prime in [u128::MAX - 158, i128::MAX as u128] {
            assert_eq!(pow_mod(a, prime, prime), a % prime);
            assert_eq!(
                inv_mod(a, prime),
                (a % prime != 0).then(|| pow_mod(a, prime - 2, prime))
            );
        }
    }
}

#[test]
fn products_and_powers_modulo_128_bits_match_repeated_addition() {
    let mut inputs = Inputs::new();
    let mut wide = || u128::from(inputs.any()) << 64 | u128::from(inputs.any());
    for round in 0..600 {
        let (a, b, modulus) = (
            wide(),
            wide(),
            (wide() << (round % 3 * (round % 64))).max(1),
        );
        let add = |x: u128, y: u128| x.checked_sub(modulus - y).unwrap_or_else(|| x + y);
        let times = |x: u128, y: u128| {
            let step = |sum, bit: u32| add(add(sum, sum), x % modulus * (y >> bit & 1));
            (0..128).rev().fold(0, step)
        };
        assert_eq!(mul_mod(a, b, modulus), times(a, b), "{a} {b} {modulus}");
        let exponent = b >> (round % 8 * 18);
        let step =
            |power, bit: u32| times(times(power, power), a.pow((exponent >> bit) as u32 & 1));
        let power = (0..128).rev().fold(1 % modulus, step);
        assert_eq!(
            pow_mod(a, exponent, modulus),
            power,
            "{a} {exponent} {modulus}"
        );
    }
}

#[test]
fn primes_and_factors_of_narrow_and_signed_types() {
    for n in i16::MIN..=i16::MAX {
        assert_eq!(is_prime(n), n > 0 && naive::is_prime(n as u64), "{n}");
    }
    assert_eq!(factorize(i8::MIN), [(2u8, 7)]);
    assert_eq!(factorize(i128::MIN), [(2u128, 127)]);
    assert_eq!(factorize(-1), []);
    assert_panics("0 has no prime factorisation", || factorize(0u128));
}

#[test]
fn planted_factors_of_128_bits() {
    let mut inputs = Inputs::new();
    for bits in (2..=34).cycle().take(33 * 9) {
        // Primes of one width, often repeated, and perhaps one that fills the rest.
        let (mut n, mut planted) = (1u128, std::collections::BTreeMap::new());
        let (mut prime, variety) = (inputs.prime(bits), inputs.below(3));
        while let Some(larger) = n.checked_mul(prime.into()) {
            n = larger;
            *planted.entry(u128::from(prime)).or_insert(0) += 1;
            if variety == 2 && (2..64).contains(&n.leading_zeros()) {
                prime = inputs.prime(n.leading_zeros());
            } else if inputs.below(2) < variety {
                prime = inputs.prime(bits);
            }
        }
        assert_eq!(factorize(n), Vec::from_iter(planted), "{n}");
    }
    for (prime, exponent) in [(u64::MAX - 58, 2), (6_981_463_658_303, 3), (3109, 11)] {
        assert!(naive::is_prime(prime));
        assert_eq!(
            factorize(u128::from(prime).pow(exponent)),
            [(prime.into(), exponent)]
        );
    }
}

#[test]
fn published_primes_and_factors() {
    check_lines("wide_is_prime", 21, |words| {
        is_prime(words[0].parse::<u128>().unwrap()).to_string()
    });
    check_lines("wide_factorize", 16, |words| {
        let factors = factorize(words[0].parse::<u128>().unwrap());
        spaced(factors.iter().map(|(p, k)| format!("{p}^{k}")))
    });
}

#[test]
fn a_modulus_that_is_not_positive() {
    let message = "the modulus must be positive";
    assert_panics(message, || mul_mod(1u8, 1, 0));
    assert_panics(message, || pow_mod(1, 1, -5));
    assert_panics(message, || inv_mod(1, i128::MIN));
}

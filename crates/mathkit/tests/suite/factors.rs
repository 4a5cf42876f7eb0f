//! Factorisation, the functions built on it, and the sieve's tables of them.

use std::collections::HashSet;

use mathkit::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::{check_lines, or_none, spaced};

/// Ascending primes whose powers multiply to `n` are its one factorisation.
fn check_factorize(n: u64) {
    let factors = factorize(n);
    assert!(
        factors.windows(2).all(|pair| pair[0].0 < pair[1].0),
        "{n}: {factors:?}"
    );
    assert!(
        factors.iter().all(|&(p, k)| k > 0 && naive::is_prime(p)),
        "{n}: {factors:?}"
    );
    assert_eq!(
        factors.into_iter().map(|(p, k)| p.pow(k)).product::<u64>(),
        n
    );
}

#[test]
fn small_and_seeded_numbers() {
    let mut inputs = Inputs::new();
    (1..50_000).for_each(check_factorize);
    (0..20_000).for_each(|_| check_factorize(inputs.positive()));
    check_factorize(naive::primes(2, 47).iter().product());
}

/// Small primes are often found both at once, which splits nothing.
#[test]
fn every_product_of_two_primes_around_the_trial_bound() {
    let primes = naive::primes(900, 5000);
    for (index, &p) in primes.iter().enumerate() {
        for &q in &primes[index + 1..] {
            assert_eq!(*factorize(p * q), [(p, 1), (q, 1)]);
        }
    }
}

#[test]
fn powers_and_products_of_primes_of_every_size() {
    let mut inputs = Inputs::new();
    for bits in (2..=32).cycle().take(31 * 40) {
        let prime = inputs.prime(bits);
        for power in (1..).map_while(|exponent| prime.checked_pow(exponent)) {
            check_factorize(power);
            if power.leading_zeros() > 1 {
                check_factorize(power * inputs.prime(power.leading_zeros()));
            }
        }
        // One curve tends to catch all of several small primes.
        check_factorize((0..64 / bits).map(|_| inputs.prime(bits)).product());
    }
    check_factorize(4_294_967_291 * 4_294_967_291);
    check_factorize(2_642_239u64.pow(3));
}

#[test]
fn divisors_totient_and_mobius_match_their_definitions() {
    for n in 1..1500 {
        let expected: Vec<u64> = (1..=n).filter(|d| n % d == 0).collect();
        assert_eq!(divisors(n), expected);
        assert_eq!(
            totient(n),
            (1..=n).filter(|&k| naive::gcd(k, n) == 1).count() as u64
        );
        assert_eq!(
            expected.iter().map(|&d| i64::from(mobius(d))).sum::<i64>(),
            i64::from(n == 1)
        );
    }
}

#[test]
fn divisor_sums_up_to_where_they_overflow() {
    for n in 1..200u128 {
        for power in (0..130).chain([u32::MAX]) {
            let mut divisors = (1..=n).filter(|d| n % d == 0);
            let sum = divisors.try_fold(0, |sum, d| d.checked_pow(power)?.checked_add(sum));
            assert_eq!(divisor_sum(n as u64, power), sum, "{n} {power}");
        }
    }
    check_lines("divisor_sum", 14, |words| {
        or_none(divisor_sum(
            words[0].parse().unwrap(),
            words[1].parse().unwrap(),
        ))
    });
}

#[test]
fn carmichael_is_the_least_exponent_of_the_units() {
    for n in 1..300 {
        let units = || (0..n).filter(|&x| naive::gcd(x, n) == 1);
        let least = (1..).find(|&k| units().all(|x| naive::pow_mod(x, k, n) == 1 % n));
        assert_eq!(Some(carmichael(n)), least, "{n}");
    }
    check_lines("carmichael", 14, |words| {
        carmichael(words[0].parse().unwrap()).to_string()
    });
}

#[test]
fn the_u64_with_most_divisors() {
    let n = 18_401_055_938_125_660_800;
    let found = divisors(n);
    assert_eq!(found.len(), 184_320);
    assert!(found
        .windows(2)
        .all(|pair| pair[0] < pair[1] && n % pair[0] == 0));
    assert_eq!(found.into_iter().map(totient).sum::<u64>(), n);
}

#[test]
fn a_sieve_of_every_small_limit() {
    for limit in (0..400).chain([70_000]) {
        let sieve = Sieve::new(limit);
        assert_eq!(sieve.limit(), limit);
        assert!(sieve
            .primes()
            .iter()
            .map(|&p| u64::from(p))
            .eq(naive::primes(0, limit.into())));
        for n in 0..=limit {
            assert_eq!(sieve.smallest_prime_factor(n), (2..=n).find(|d| n % d == 0));
        }
        let identity = sieve.multiplicative_table(1, u64::pow);
        assert!(identity
            .into_iter()
            .eq([1].into_iter().chain(1..=limit.into())));
    }
}

#[test]
fn a_table_asks_for_each_prime_power_once_in_order() {
    let mut asked = Vec::new();
    let table = Sieve::new(5000).multiplicative_table(1, |prime, exponent| {
        asked.push(prime.pow(exponent));
        -i64::from(exponent == 1)
    });
    assert!(asked
        .into_iter()
        .eq((1..=5000).filter(|&n| factorize(n).len() == 1)));
    assert!((1..=5000).all(|n| table[n] == mobius(n as u64).into()));
}

#[test]
fn a_sieve_factorises_as_factorize_does() {
    let sieve = Sieve::new(300_000);
    for n in (1..5000).chain(290_000..=300_000) {
        assert_eq!(sieve.factorize(n), factorize(n.into()));
        assert_eq!(sieve.is_prime(n), naive::is_prime(n.into()), "{n}");
    }
    assert!(!sieve.is_prime(0));
    let both = (1..1000).flat_map(|n| [sieve.factorize(n), factorize(n.into())]);
    assert_eq!(both.collect::<HashSet<_>>().len(), 999);
    assert_panics("0 has no prime factorisation", || sieve.factorize(0));
    assert_panics("300002 is beyond the sieve's limit", || {
        sieve.factorize(300_002)
    });
    assert_panics("300001 is beyond the sieve's limit", || {
        sieve.is_prime(300_001)
    });
}

#[test]
fn the_textbook_divisor_sum_does_not_overflow_at_a_large_prime() {
    let mut expected = vec![0; 70_001];
    for divisor in 1..expected.len() {
        for sum in expected[divisor..].iter_mut().step_by(divisor) {
            *sum += divisor as u64;
        }
    }
    let table = Sieve::new(70_000).multiplicative_table(1, |p, k| (p.pow(k + 1) - 1) / (p - 1));
    assert!(table[1..] == expected[1..]);
}

#[test]
fn two_squares_matches_a_search() {
    let mut expected = vec![Vec::new(); 40_000];
    for (a, b) in (0..200).flat_map(|a| (a..200).map(move |b| (a, b))) {
        if let Some(pairs) = expected.get_mut((a * a + b * b) as usize) {
            pairs.push((a, b));
        }
    }
    for (n, pairs) in (0..).zip(expected) {
        assert_eq!(two_squares(n), pairs, "{n}");
    }
    check_lines("two_squares", 44, |words| {
        let pairs = two_squares(words[0].parse().unwrap());
        spaced(pairs.into_iter().flat_map(|(a, b)| [a, b]))
    });
}

#[test]
fn two_squares_finds_a_planted_pair_of_any_width() {
    let mut inputs = Inputs::new();
    for _ in 0..2000 {
        let (a, b) = (inputs.any() >> 32, inputs.any() >> 32);
        let Some(n) = (a * a).checked_add(b * b) else {
            continue;
        };
        let pairs = two_squares(n);
        assert!(pairs.contains(&(a.min(b), a.max(b))), "{n}");
        assert!(pairs.iter().all(|(a, b)| a * a + b * b == n), "{n}");
    }
}

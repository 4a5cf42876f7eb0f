//! Prefix sums at every quotient, and their Dirichlet products, against tables of the terms.

use mathkit::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;

type Mint = ModInt<998_244_353>;

const LEN: usize = 30_000;

/// Every small bound, and both sides of the places where √n, n / √n and ∛n step.
fn bounds() -> impl Iterator<Item = u64> {
    let steps = (10..31).flat_map(|k| [k * k * k, 25 * k * k, 5 * k * (5 * k + 1)]);
    (0..300).chain(steps.flat_map(|n| [n - 1, n]))
}

/// Takes a table of terms, whose entry 0 is 0, to the function that gives its sums for any n.
fn sums_of<T>(terms: &[T]) -> impl Fn(u64) -> QuotientSums<T>
where
    T: Copy + Default + std::ops::AddAssign,
{
    let mut sums = terms.to_vec();
    for v in 1..sums.len() {
        let before = sums[v - 1];
        sums[v] += before;
    }
    move |n| QuotientSums::new(n, |v| sums[v as usize])
}

fn table<T: Default>(term: impl FnMut(u64) -> T) -> Vec<T> {
    let terms = (1..LEN as u64).map(term);
    [T::default()].into_iter().chain(terms).collect()
}

#[test]
fn holds_exactly_the_quotients() {
    for n in 0..300 {
        let mut expected: Vec<u64> = (1..=n).rev().map(|k| n / k).collect();
        expected.dedup();
        let mut asked = Vec::new();
        let sums = QuotientSums::new(n, |v| {
            asked.push(v);
            3 * v
        });
        assert_eq!((sums.up_to(), sums.at(0), &asked), (n, 0, &expected));
        assert!(sums.iter().eq(expected.iter().map(|&v| (v, 3 * v))));
        assert!(expected.iter().all(|&v| sums.at(v) == 3 * v));
    }
}

#[test]
fn products_quotients_and_inverses_match_the_definition() {
    let mut inputs = Inputs::new();
    let [f, g] = [(); 2].map(|_| table(|_| Mint::new(inputs.word())));
    let mut h = table(|_| Mint::new(0));
    for a in 1..LEN {
        for b in 1..=(LEN - 1) / a {
            h[a * b] += f[a] * g[b];
        }
    }
    let [f, g, h, unit] = [f, g, h, table(|n| Mint::new(u8::from(n == 1)))];
    let [f, g, h, unit] = [&f, &g, &h, &unit].map(|terms| sums_of(terms));
    for n in bounds() {
        assert_eq!(f(n).product(&g(n)), h(n), "{n}");
        assert_eq!(h(n).divide(&g(n)), f(n), "{n}");
        assert_eq!(f(n).inverse().product(&f(n)), unit(n), "{n}");
    }
}

#[test]
fn named_functions_match_their_terms() {
    let (phi, mu) = (
        table(|n| i128::from(totient(n))),
        table(|n| i64::from(mobius(n))),
    );
    let at_primes = table(|n| i128::from(naive::is_prime(n)) * i128::from(n * n + 5));
    let (phi, mu, at_primes) = (sums_of(&phi), sums_of(&mu), sums_of(&at_primes));
    let at_power = |p: u64, k: u32| i128::from(p.pow(k - 1) * (p - 1));
    for n in bounds() {
        assert_eq!(QuotientSums::totient(n), phi(n));
        assert_eq!(
            QuotientSums::multiplicative(n, i128::from, &[-1, 1], at_power),
            phi(n)
        );
        assert_eq!(QuotientSums::mobius(n), mu(n));
        assert_eq!(QuotientSums::new(n, |v| v as i64).inverse(), mu(n));
        assert_eq!(
            QuotientSums::over_primes(n, i128::from, &[5, 0, 1]),
            at_primes(n)
        );
    }
}

#[test]
fn a_large_quotient_matches_a_published_value() {
    let n = 100_000_000;
    let identity = QuotientSums::new(n, |v| i128::from(v * (v + 1) / 2));
    let totients = identity.divide(&QuotientSums::new(n, i128::from));
    // OEIS A064018
    assert_eq!(totients.at(n), 3_039_635_516_365_908);
    assert!(totients == QuotientSums::totient(n));
}

#[test]
fn bad_arguments_are_named() {
    let ones = |n| QuotientSums::new(n, i128::from);
    for v in [13, 51, 101, u64::MAX] {
        assert_panics(&format!("{v} is not a quotient of 100"), || ones(100).at(v));
    }
    assert_panics("sums up to 10 and up to 11 do not combine", || {
        ones(10).product(&ones(11))
    });
    assert_panics("sums up to 0 and up to 11 do not combine", || {
        ones(0).divide(&ones(11))
    });
    let message = "the first term has no inverse, so neither has the function";
    for first in [0, 2] {
        let sums = || QuotientSums::new(10, |v| first * i128::from(v));
        assert_panics(message, || sums().inverse());
    }
    assert_panics("2 has no inverse modulo 6", || {
        QuotientSums::new(10, |_| ModInt::<6>::new(2)).inverse()
    });
    let (beyond, message) = (10u64.pow(14) + 1, "QuotientSums takes at most 10^14");
    assert_panics(message, || ones(beyond));
    assert_panics(message, || QuotientSums::totient(beyond));
    assert_panics(message, || QuotientSums::mobius(beyond));
}

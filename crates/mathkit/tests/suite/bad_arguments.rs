//! Every documented panic, with its message.

use std::panic::{catch_unwind, UnwindSafe};

use mathkit::*;

#[track_caller]
pub fn assert_panics<T>(expected: &str, call: impl FnOnce() -> T + UnwindSafe) {
    let payload = catch_unwind(call).err().expect("the call should panic");
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    assert_eq!(
        formatted.or(payload.downcast_ref::<&str>().copied()),
        Some(expected)
    );
}

#[test]
fn a_modulus_of_zero() {
    let message = "the modulus must not be 0";
    assert_panics(message, || mul_mod(1, 1, 0));
    assert_panics(message, || pow_mod(1, 0, 0));
    assert_panics(message, || inv_mod(1, 0));
    assert_panics(message, || Congruence::new(1, 0));
    assert_panics(message, || solve_linear(0, 0, 0));
    assert_panics(message, || factorial_mod(0, 0));
    assert_panics(message, || BinomialTable::new(0));
    assert_panics(message, || count_roots(&[], 0));
    assert_panics(message, || roots(&[], 0));
    assert_panics(message, || sqrt_mod(0, 0));
    assert_panics(message, || root_mod(1, 0, 0));
    assert_panics(message, || binomial_mod(0, 1, 0));
    assert_panics(message, || Congruence::new_signed(-1, 0));
    assert_panics(message, || DiscreteLogTable::new(1, 0));
    assert_panics(message, || DynModInt::set_modulus(0));
    assert_panics(message, || discrete_log(1, 1, 0));
    assert_panics(message, || multiplicative_order(2, 0));
    assert_panics(message, || primitive_root(0));
    assert_panics(message, || floor_sum(0, 0, 0, 0));
    assert_panics("the modulus must be odd", || jacobi(1, 0));
    assert_panics("the modulus must be odd", || jacobi(1, 2));
}

#[test]
fn a_root_of_degree_zero() {
    assert_panics("the degree must not be 0", || integer_root(1, 0));
}

#[test]
fn factorising_zero() {
    let message = "0 has no prime factorisation";
    assert_panics(message, || factorize(0));
    assert_panics(message, || divisors(0));
    assert_panics(message, || totient(0));
    assert_panics(message, || mobius(0));
    assert_panics(message, || carmichael(0));
    assert_panics(message, || divisor_sum(0, 1));
}

#[test]
fn beyond_a_stated_limit() {
    assert_panics("count_primes takes at most 10^17", || {
        count_primes(10u64.pow(17) + 1)
    });
    assert_panics("a sieve's limit must be at most 10^9", || {
        Sieve::new(Sieve::MAX_LIMIT + 1)
    });
    assert_panics("11 is beyond the sieve's limit", || {
        Sieve::new(10).smallest_prime_factor(11)
    });
}

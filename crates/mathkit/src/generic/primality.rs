//! The Baillie–PSW test on two words. [`crate::is_prime`] has the same two halves.

use super::montgomery::Montgomery;
use super::wide::exact_root;
use crate::arithmetic::{gcd, jacobi};
use crate::factor::Ring;

/// The product of the primes up to 47.
const SMALL_PRIMES: u64 = 614_889_782_588_491_410;

pub(super) fn is_prime(n: u128) -> bool {
    if let Ok(word) = u64::try_from(n) {
        return crate::primes::is_prime(word);
    }
    if gcd((n % u128::from(SMALL_PRIMES)) as u64, SMALL_PRIMES) != 1 {
        return false;
    }
    let ring = Montgomery::new(n);
    passes_base_two(ring) && exact_root(n, 2).is_none() && passes_lucas(ring)
}

/// With n − 1 = odd·2ˢ, a prime has 2^odd = 1, or 2^(odd·2ʳ) = −1 for some r < s.
fn passes_base_two(ring: Montgomery) -> bool {
    let twos = (ring.modulus - 1).trailing_zeros();
    let first = ring.pow(ring.add(ring.one, ring.one), ring.modulus >> twos);
    let squares = std::iter::successors(Some(first), |&x| Some(ring.mul(x, x)));
    first == ring.one
        || squares
            .take(twos as usize)
            .any(|x| x == ring.modulus - ring.one)
}

/// The "almost extra strong" test on V(P, 1), for an n that is no square.
fn passes_lucas(ring: Montgomery) -> bool {
    let n = ring.modulus;
    // By reciprocity, (d / n) depends only on n modulo 4d.
    let symbol = |d: u64| jacobi(d, (n % u128::from(4 * d)) as u64);
    let parameter = (3..)
        .find(|p| symbol(p * p - 4) != 1)
        .expect("n is no square");
    if symbol(parameter * parameter - 4) == 0 {
        return false;
    }
    let (first, two) = (ring.encode(parameter.into()), ring.add(ring.one, ring.one));
    let double = |v| ring.sub(ring.mul(v, v), two);
    let twos = n.trailing_ones();
    let odd = (n >> twos) + 1;
    // V(k) and V(k + 1), where k is the bits of `odd` read so far.
    let (value, _) = (0..=odd.ilog2())
        .rev()
        .fold((two, first), |(low, high), bit| {
            let middle = ring.sub(ring.mul(low, high), first);
            if (odd >> bit) % 2 == 1 {
                (middle, double(high))
            } else {
                (double(low), middle)
            }
        });
    let doubles = std::iter::successors(Some(value), |&v| Some(double(v)));
    value == two || value == n - two || doubles.take(twos as usize - 1).any(|v| v == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No known number gets past either half above 2⁶⁴ and the other too, so each is held to its
    /// published pseudoprimes (OEIS A001262, and Jacobsen's tables).
    #[test]
    fn each_half_has_its_published_pseudoprimes() {
        let fooled_by = |test: fn(Montgomery) -> bool| -> Vec<u128> {
            let odd = (15..11_000)
                .step_by(2)
                .filter(|&n| exact_root(n, 2).is_none());
            odd.filter(|&n| test(Montgomery::new(n)) != is_prime(n))
                .collect()
        };
        assert_eq!(fooled_by(passes_base_two), [2047, 3277, 4033, 4681, 8321]);
        assert_eq!(fooled_by(passes_lucas), [989, 3239, 5777, 10469, 10877]);
    }
}

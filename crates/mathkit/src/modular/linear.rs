//! Linear congruences.

use super::crt::Congruence;
use crate::arithmetic::{check_modulus, gcd, inv_mod, mul_mod};

/// Every x with `a`·x ≡ `b` modulo `modulus`, or `None` if there is none. They are one class modulo
/// `modulus` / gcd(`a`, `modulus`), whose [`residue`](Congruence::residue) is the least of them.
///
/// Time: O(log modulus).
///
/// # Panics
///
/// If `modulus` is 0.
///
/// ```
/// use mathkit::{solve_linear, Congruence};
///
/// assert_eq!(solve_linear(6, 4, 10), Some(Congruence::new(4, 5)));
/// assert_eq!(solve_linear(6, 3, 10), None);
/// ```
#[track_caller]
pub fn solve_linear(a: u64, b: u64, modulus: u64) -> Option<Congruence> {
    check_modulus(modulus);
    let shared = gcd(a, modulus);
    if b % shared != 0 {
        return None;
    }
    let period = modulus / shared;
    let inverse = inv_mod(a / shared, period).expect("the gcd is divided out");
    Some(Congruence::new(
        mul_mod(b / shared, inverse, period),
        period,
    ))
}

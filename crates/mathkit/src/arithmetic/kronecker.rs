//! The Kronecker symbol, which extends Jacobi's to every integer.

use super::jacobi::jacobi;
use super::residue::signed_mod;

/// The Kronecker symbol (`a` / `n`). It is [`jacobi`] for an odd `n` above 0, and multiplicative in
/// `n`: (a / 2) is 0 for an even a and otherwise (2 / |a|), and (a / −1) is −1 for a negative a and
/// otherwise 1. (a / 0) is 1 for a = ±1 and otherwise 0.
///
/// Takes any arguments and never panics. Time: O(log |n|).
///
/// ```
/// assert_eq!(mathkit::kronecker(5, 2), -1);
/// assert_eq!(mathkit::kronecker(-4, 7), -1);
/// assert_eq!(mathkit::kronecker(-1, -1), -1);
/// ```
pub fn kronecker(a: i64, n: i64) -> i8 {
    if n == 0 {
        return (a.unsigned_abs() == 1).into();
    }
    let twos = n.trailing_zeros();
    let odd = n.unsigned_abs() >> twos;
    let at_two: i8 = [0, 1, 0, -1, 0, -1, 0, 1][a.rem_euclid(8) as usize];
    let at_sign = if a < 0 && n < 0 { -1 } else { 1 };
    at_sign * at_two.pow(twos) * jacobi(signed_mod(a.into(), odd), odd)
}

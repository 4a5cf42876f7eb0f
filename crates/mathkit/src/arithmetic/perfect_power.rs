//! Perfect powers, by a root for each prime exponent.

use super::integer_root::integer_root;

/// The `(base, exponent)` with `base`^`exponent` = `n` and the largest exponent, or `None` if no
/// exponent above 1 will do. It is `None` for 0 and 1 too, which have no largest.
///
/// Takes any argument and never panics. Time: O(log n) calls of [`integer_root`].
///
/// ```
/// assert_eq!(mathkit::perfect_power(64), Some((2, 6)));
/// assert_eq!(mathkit::perfect_power(72), None);
/// ```
pub fn perfect_power(n: u64) -> Option<(u64, u32)> {
    let primes = [
        2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61,
    ];
    // The base is at least 2, and the exponent divides the number of twos.
    let possible = |&degree: &u32| n >> degree != 0 && n.trailing_zeros() % degree == 0;
    primes.into_iter().filter(possible).find_map(|degree| {
        let root = integer_root(n, degree);
        if root.pow(degree) != n {
            return None;
        }
        let (base, exponent) = perfect_power(root).unwrap_or((root, 1));
        Some((base, exponent * degree))
    })
}

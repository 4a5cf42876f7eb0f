//! Hart's one-line method, which splits n in about ∛n / 10 steps if no factor is far below ∛n.
//!
//! If a is just above √(kn), then a² − kn is small, so it is often a square t². Then n divides
//! (a − t)(a + t). The steps are independent and have no branch, so they compile to vectors.

use crate::arithmetic::gcd;
use crate::cpu::accelerated;

/// Each k is a multiple of this, whose many divisors give kn more ways to split evenly. An odd a
/// then makes a² − kn 1 modulo 8, as odd squares are.
const MULTIPLE: u64 = 2520;

/// Floats from here up are whole numbers, which their low 52 bits count. An `f32` does the same
/// from 2²³.
const WHOLE: f64 = (1u64 << 52) as f64;

/// A proper divisor of an odd `n` between 2¹⁸ and 2⁵², or 1 if the steps run out. A rounding error
/// can only lose a step, since the result comes from a gcd.
pub(super) fn find_divisor(n: u64) -> u64 {
    let n_times = MULTIPLE * n;
    // The k-th a, in the bits of a float above `WHOLE`, and the nearest t.
    let step = move |k: i32| {
        let root = (k as f64 * n_times as f64).sqrt();
        let a = (root + 0.5 + WHOLE).to_bits() | 1;
        let excess = (f64::from_bits(a) - WHOLE - root) * 2.0 * root;
        (
            a,
            ((excess as f32).sqrt() + 8_388_608.0).to_bits() % (1 << 23),
        )
    };
    accelerated(
        #[inline(always)]
        move || {
            for batch in 0..2 << (n.ilog2() / 3 - 6) {
                let mut found = 0;
                for k in 32 * batch + 1..32 * batch + 33 {
                    // The low 32 bits seldom agree by chance.
                    let (a, t) = step(k);
                    let gap = (a as u32).wrapping_pow(2).wrapping_sub(t.wrapping_mul(t));
                    found = found.max(k * (gap == (n_times as u32).wrapping_mul(k as u32)) as i32);
                }
                if found != 0 {
                    let (a, t) = step(found);
                    let divisor = gcd(a - WHOLE.to_bits() + t as u64, n);
                    if divisor != 1 && divisor != n {
                        return divisor;
                    }
                }
            }
            1
        },
    )
}

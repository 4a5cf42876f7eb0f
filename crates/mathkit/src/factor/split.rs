//! Splitting a word that has no small factor, by the quickest method for its size.

use super::elliptic_curve::Curve;
use super::one_line;
use super::ring::{Loose, Ring};
use crate::arithmetic::{gcd, Montgomery};

/// A curve's first stage multiplies by the first few of these in turn.
const MULTIPLIERS: [u64; 4] = [
    16 * 9 * 25 * 7 * 11 * 13 * 17 * 19,
    4 * 3 * 7 * 23 * 29 * 31 * 37 * 41 * 43 * 47,
    2 * 3 * 5 * 53 * 59 * 61 * 67 * 71 * 73 * 79,
    83 * 89 * 97 * 101 * 103 * 107 * 109 * 113 * 127,
];

/// A proper divisor of `n`, which has two different primes and none below 1024.
pub(super) fn find_divisor(n: u64) -> u64 {
    let (ring, bits) = (Montgomery::new(n), n.ilog2() as usize);
    let try_next = |index: usize| {
        // Hart's method is slow to find a small factor of a larger number, so curves look first.
        if bits < 45 && index == bits / 38 {
            return one_line::find_divisor(n);
        }
        // Most numbers have a small factor, so effort starts low. It stops at what suits √n, and
        // starts again now and then, since too much can find every prime at once.
        let effort = (index % 64 * 2 + 1 + bits / 42).min(((bits + 2) / 8).clamp(4, 7) - 3);
        if n < 1 << 61 {
            try_curve(Loose(ring), index, effort, |x| gcd(x.wrapping_add(n), n))
        } else {
            try_curve(ring, index, effort, |x| gcd(x, n))
        }
    };
    let divisor = (0..).map(try_next).find(|&found| found != 1 && found != n);
    divisor.expect("the search has no end")
}

/// A divisor of the ring's modulus, perhaps a trivial one, as `shared` takes it from a residue.
fn try_curve<R>(ring: R, index: usize, effort: usize, shared: impl Fn(u64) -> u64) -> u64
where
    R: Ring<Word = u64>,
{
    let (curve, mut point) = Curve::new(ring, index as u64);
    for &multiplier in &MULTIPLIERS[..effort] {
        point = curve.multiple(point, multiplier);
    }
    match shared(point[1]) {
        1 => shared(curve.stage_two(point, (5 * effort + 2) / 3)),
        divisor => divisor,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::on_each_path;
    use crate::primes::primes;

    /// Each method would hide a broken other from every test of `factorize`.
    #[test]
    fn each_method_splits_what_it_is_meant_for() {
        let pairs = |from: u64| primes(from..).zip(primes(from / 3 * 4..)).take(200);
        let mut curves = 0;
        for (p, q) in pairs(3_000_000_000) {
            let (n, ring) = (p * q, Montgomery::new(p * q));
            let splits =
                |&index: &usize| [p, q].contains(&try_curve(ring, index, 4, |x| gcd(x, n)));
            curves += (0..200).find(splits).expect("some curve splits it") + 1;
        }
        assert!(curves < 200 * 12, "{curves}");
        on_each_path(|| {
            let scattered = primes(40_000..).step_by(7).zip(primes(900_000..)).take(200);
            let split = scattered.filter(|&(p, q)| [p, q].contains(&one_line::find_divisor(p * q)));
            assert!(split.count() > 180);
        });
    }
}

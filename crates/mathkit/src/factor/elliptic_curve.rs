//! Lenstra's elliptic-curve method, on Montgomery curves By² = x³ + Ax² + x.
//!
//! Modulo a prime factor p, a curve is a group of about p points. If that order is smooth, a
//! suitable multiple of any point is the identity, whose z is 0 modulo p, and a gcd reveals p.

use crate::gcd::gcd;
use crate::modular::inv_mod;
use crate::montgomery::Montgomery;

/// Stage one multiplies by the first few of these in turn.
const SMOOTH_MULTIPLIERS: [u64; 4] = [
    16 * 9 * 25 * 7 * 11 * 13 * 17 * 19,
    4 * 3 * 7 * 23 * 29 * 31 * 37 * 41 * 43 * 47,
    2 * 3 * 5 * 53 * 59 * 61 * 67 * 71 * 73 * 79,
    83 * 89 * 97 * 101 * 103 * 107 * 109 * 113 * 127,
];

/// Stage two reaches each prime as a multiple of 60, plus or minus one of these.
const OFFSETS: [usize; 8] = [1, 7, 11, 13, 17, 19, 23, 29];

/// Some ten curves split the hardest numbers. Rho takes over from a run of bad luck this long.
const MAX_CURVES: u64 = 100;

/// The projective x-coordinate (x : z), which a point shares with its negation.
type Point = (u64, u64);

struct Curve {
    ring: Montgomery,
    /// (A + 2) / 4.
    shape: u64,
}

/// A proper divisor of the ring's modulus, unless every curve fails.
pub(super) fn find_divisor(ring: Montgomery) -> Option<u64> {
    (0..MAX_CURVES)
        .map(|attempt| try_curve(ring, attempt))
        .find(|&divisor| divisor != 1 && divisor != ring.modulus)
}

/// A divisor of the modulus, perhaps a trivial one.
fn try_curve(ring: Montgomery, attempt: u64) -> u64 {
    let n = ring.modulus;
    // Suyama's curves have orders divisible by 12. These products fit a word while sigma < 150.
    let sigma = attempt + 6;
    let (u, v) = (sigma * sigma - 5, 4 * sigma);
    let denominator = 16 * u.pow(3) * v;
    let Some(inverse) = inv_mod(denominator, n) else {
        return gcd(denominator, n);
    };
    let numerator = ring.encode(u.abs_diff(v).pow(3) * (3 * u + v));
    let shape = ring.sub(0, ring.mul(numerator, ring.encode(inverse)));
    let curve = Curve { ring, shape };
    let mut point = (u.pow(3) % n, v.pow(3) % n);

    // Most numbers have a small factor, so effort starts low. It stops at what suits √n.
    let effort = (attempt as usize + 1).min((n.ilog2() as usize / 8).max(4) - 3);
    for &multiplier in &SMOOTH_MULTIPLIERS[..effort] {
        point = curve.multiple(point, multiplier);
        let divisor = gcd(point.1, n);
        if divisor != 1 {
            return divisor;
        }
    }
    gcd(curve.stage_two(point, 4 * effort * (effort + 1)), n)
}

impl Curve {
    #[inline]
    fn double(&self, (x, z): Point) -> Point {
        let ring = self.ring;
        let (sum, difference) = (ring.add(x, z), ring.sub(x, z));
        let (plus, minus) = (ring.mul(sum, sum), ring.mul(difference, difference));
        let four_xz = ring.sub(plus, minus);
        let slope = ring.add(minus, ring.mul(self.shape, four_xz));
        (ring.mul(plus, minus), ring.mul(four_xz, slope))
    }

    /// `p + q`, given `gap = p − q`.
    #[inline]
    fn sum(&self, p: Point, q: Point, gap: Point) -> Point {
        let ring = self.ring;
        let left = ring.mul(ring.sub(p.0, p.1), ring.add(q.0, q.1));
        let right = ring.mul(ring.add(p.0, p.1), ring.sub(q.0, q.1));
        let (plus, minus) = (ring.add(left, right), ring.sub(left, right));
        let x = ring.mul(gap.1, ring.mul(plus, plus));
        (x, ring.mul(gap.0, ring.mul(minus, minus)))
    }

    /// Montgomery's ladder on k and k + 1 times `point`, held by parity to avoid a branch.
    fn multiple(&self, point: Point, multiplier: u64) -> Point {
        let mut by_parity = [self.double(point), point];
        let changes = multiplier ^ (multiplier >> 1);
        for bit in (0..multiplier.ilog2()).rev() {
            let half = by_parity[(changes >> bit) as usize % 2];
            by_parity = [
                self.double(half),
                self.sum(by_parity[0], by_parity[1], point),
            ];
        }
        by_parity[multiplier as usize % 2]
    }

    /// A product that is 0 modulo p if the order of `point` there is one more prime, within
    /// `strides` strides of 60: then a multiple of 60 and an offset have the same x.
    fn stage_two(&self, point: Point, strides: usize) -> u64 {
        let ring = self.ring;
        let twice = self.double(point);
        let mut odd_multiples = [point; 15];
        for index in 1..odd_multiples.len() {
            let gap = odd_multiples[index.saturating_sub(2)];
            odd_multiples[index] = self.sum(odd_multiples[index - 1], twice, gap);
        }
        let mut points = Vec::with_capacity(OFFSETS.len() + strides);
        points.extend(OFFSETS.map(|offset| odd_multiples[offset / 2]));
        let stride = self.double(self.double(odd_multiples[15 / 2]));
        let (mut here, mut ahead) = (stride, self.double(stride));
        for _ in 0..strides {
            points.push(here);
            (here, ahead) = (ahead, self.sum(ahead, stride, here));
        }
        // Multiplying each x by every other point's z puts them all over one denominator.
        let (mut before, mut after, last) = (1, 1, points.len() - 1);
        for index in 0..=last {
            points[index].0 = ring.mul(points[index].0, before);
            points[last - index].0 = ring.mul(points[last - index].0, after);
            before = ring.mul(before, points[index].1);
            after = ring.mul(after, points[last - index].1);
        }
        let (offsets, multiples) = points.split_at(OFFSETS.len());
        let mut products = [1; OFFSETS.len()];
        for multiple in multiples {
            for (product, offset) in products.iter_mut().zip(offsets) {
                *product = ring.mul(*product, multiple.0.abs_diff(offset.0));
            }
        }
        products.into_iter().fold(1, |a, b| ring.mul(a, b))
    }
}

//! Lenstra's elliptic-curve method, on Montgomery curves By² = x³ + Ax² + x.
//!
//! Modulo a prime factor p, a curve is a group of about p points. If that order is smooth, a
//! suitable multiple of any point is the identity, whose z is 0 modulo p, and a gcd reveals p.

use super::ring::Ring;

/// The projective x-coordinate (x : z), which a point shares with its negation. Like every ratio
/// here, it needs no encoding.
type Point<R> = [<R as Ring>::Word; 2];

pub(crate) struct Curve<R: Ring> {
    ring: R,
    /// −(A + 2) / 4 as a ratio, which is all that the formulas need of a curve.
    constant: Point<R>,
}

impl<R: Ring> Curve<R> {
    /// One of Suyama's curves, whose orders are multiples of 12, and a point on it. The ring's
    /// modulus must exceed 2²⁰, and `index` be below 2¹⁸.
    pub fn new(ring: R, index: u64) -> (Self, Point<R>) {
        // The order for σ = 11 has more factors of 2 than most, so it goes first.
        let (u, v) = ((index + 11).pow(2) - 5, 4 * (index + 11));
        let product = |a: u64, b: u64| ring.mul(a.into(), b.into());
        let cube_times = |a, b| ring.mul(product(a, a), product(a, b));
        let constant = [cube_times(u - v, 3 * u + v), cube_times(u, 16 * v)];
        (Self { ring, constant }, [u, v].map(|a| cube_times(a, 1)))
    }

    #[inline(always)]
    fn double(&self, [x, z]: Point<R>) -> Point<R> {
        let (ring, [above, below]) = (self.ring, self.constant);
        let [plus, minus] = ring.sum_and_gap(x, z);
        let (plus, minus) = (ring.mul(plus, plus), ring.mul(minus, minus));
        let ([_, four_xz], scaled) = (ring.sum_and_gap(plus, minus), ring.mul(minus, below));
        let [_, slope] = ring.sum_and_gap(scaled, ring.mul(above, four_xz));
        [ring.mul(plus, scaled), ring.mul(four_xz, slope)]
    }

    /// `p + q`, given `gap = p − q`.
    #[inline(always)]
    fn sum(&self, p: Point<R>, q: Point<R>, gap: Point<R>) -> Point<R> {
        let ring = self.ring;
        let (p, q) = (ring.sum_and_gap(p[0], p[1]), ring.sum_and_gap(q[0], q[1]));
        let [x, z] = ring.sum_and_gap(ring.mul(p[1], q[0]), ring.mul(p[0], q[1]));
        let (x, z) = (ring.mul(x, x), ring.mul(z, z));
        [ring.mul(gap[1], x), ring.mul(gap[0], z)]
    }

    /// Montgomery's ladder on k and k + 1 times `point`, held by parity of k to avoid a branch.
    pub fn multiple(&self, point: Point<R>, times: u64) -> Point<R> {
        let mut pair = [self.double(point), point];
        for bit in (0..times.ilog2()).rev() {
            let half = pair[((times ^ (times >> 1)) >> bit) as usize % 2];
            pair = [self.double(half), self.sum(pair[0], pair[1], point)];
        }
        pair[times as usize % 2]
    }

    /// A product that is 0 modulo p if the order of `point` there is one more prime, below about
    /// 150·`size`². Each prime is a multiple of a stride, plus or minus an offset 6k + 1, and then
    /// those two multiples of the point have the same x.
    pub fn stage_two(&self, point: Point<R>, size: usize) -> R::Word {
        let ring = self.ring;
        let [five, six] = [5, 6].map(|k| self.multiple(point, k));
        let stride = self.multiple(six, 5 * size as u64);
        let (mut near, mut far) = ([five, point], [stride, self.double(stride)]);
        // The multiples of the stride, and then the offsets.
        let mut points = Vec::with_capacity(9 * size);
        points.resize(5 * size, point);
        for k in 0..5 * size {
            // No prime is reached by an offset that shares 5 or 7 with the stride.
            if k % 5 != 4 && (k % 7 != 1 || size % 7 != 0) {
                points.push(near[1]);
            }
            points[k] = far[0];
            near = [near[1], self.sum(near[1], six, near[0])];
            far = [far[1], self.sum(far[1], stride, far[0])];
        }
        // Multiplying each x by every other point's z puts them all over one denominator.
        let (mut before, mut after) = (1.into(), 1.into());
        for (i, j) in (0..points.len()).rev().enumerate() {
            points[i][0] = ring.mul(points[i][0], before);
            points[j][0] = ring.mul(points[j][0], after);
            before = ring.mul(before, points[i][1]);
            after = ring.mul(after, points[j][1]);
        }
        // With four products, none waits for another.
        let mut products = [before; 4];
        for offsets in points[5 * size..].chunks_exact(4) {
            for far in &points[..5 * size] {
                for (product, near) in products.iter_mut().zip(offsets) {
                    *product = ring.mul(*product, ring.sum_and_gap(far[0], near[0])[1]);
                }
            }
        }
        products.into_iter().fold(after, |a, b| ring.mul(a, b))
    }
}

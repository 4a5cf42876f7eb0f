//! The prefix sums F of a function f, from a table up to a bound and a recurrence above it.
//!
//! The recurrence needs the sum of F(x / k) over the odd k, which μ and φ have in closed form. That
//! gives F(x) from smaller values in O(√x) steps.

use std::ops::{AddAssign, Mul, Sub};

use crate::arithmetic::{for_each_quotient, isqrt, quick_quotient};
use crate::cpu::accelerated;

pub(super) struct OddRecurrence<Small, Large> {
    /// F(x) for each x up to the bound.
    small: Vec<Small>,
    /// F(x₁), F(x₂) and so on, for a descending family of points above that bound.
    pub large: Vec<Large>,
}

impl<Small, Large> OddRecurrence<Small, Large>
where
    Small: Copy + Default + AddAssign + Into<i64>,
    Large: Copy + From<i64> + AddAssign + Sub<Output = Large> + Mul<Output = Large>,
{
    /// Takes a table of f, whose entry 0 is ignored.
    pub fn new(mut small: Vec<Small>) -> Self {
        let mut sum = Small::default();
        small[0] = sum;
        for value in &mut small {
            sum += *value;
            *value = sum;
        }
        Self {
            small,
            large: Vec::new(),
        }
    }

    pub fn sieved(&self) -> u64 {
        self.small.len() as u64 - 1
    }

    #[inline]
    pub fn small(&self, x: u64) -> i64 {
        self.small[x as usize].into()
    }

    /// f(`d`).
    #[inline]
    pub fn term(&self, d: u64) -> i64 {
        self.small(d) - self.small(d - 1)
    }

    /// F(`x`), where `x` is sieved or is the point numbered `index`.
    #[inline]
    pub fn at(&self, x: u64, index: u64) -> Large {
        if x <= self.sieved() {
            self.small(x).into()
        } else {
            self.large[index as usize - 1]
        }
    }

    /// Finds F(n / i) for every i if `step` is 1, or for the odd i if it is 2.
    pub fn extend_to_quotients(&mut self, n: u64, step: usize, over_odd: impl Fn(u64) -> Large) {
        self.extend(
            n / (self.sieved() + 1),
            step,
            |i| n / i,
            |i, k| i * k,
            over_odd,
        );
    }

    /// Finds F at every `step`-th of the `count` points above the bound. Each is below 2⁵², its
    /// square root is sieved, and `point(i) / k` is `point(divided(i, k))`. `over_odd(x)` is the
    /// sum of F(x / k) over the odd k, and |f(d)| is at most d.
    pub fn extend(
        &mut self,
        count: u64,
        step: usize,
        point: impl Fn(u64) -> u64,
        divided: impl Fn(u64, u64) -> u64,
        over_odd: impl Fn(u64) -> Large,
    ) {
        let odd_up_to = |x: u64| (x as i64 + 1) >> 1;
        self.large = vec![0.into(); count as usize];
        for index in (0..count as usize).step_by(step).rev() {
            // Σ f(d) over the pairs with kd ≤ x and k odd. One of k and d is at most the root.
            let i = index as u64 + 1;
            let x = point(i);
            let root = isqrt(x);
            let (mut by_k, mut by_d) = (Large::from(0), Large::from(0));
            for half in 1..odd_up_to(root) as u64 {
                let k = 2 * half + 1;
                by_k += self.at(quick_quotient(x, k), divided(i, k));
            }
            accelerated(
                #[inline(always)]
                || {
                    for_each_quotient(
                        x,
                        1..root as usize + 1,
                        #[inline(always)]
                        |d, quotient| {
                            by_d += (self.term(d as u64) * odd_up_to(quotient)).into();
                        },
                    );
                },
            );
            let twice = Large::from(odd_up_to(root)) * self.small(root).into();
            let others = by_k - (twice - by_d);
            self.large[index] = over_odd(x) - others;
        }
    }
}

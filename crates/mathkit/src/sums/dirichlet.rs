//! Dirichlet products and quotients, from prefix sums alone.
//!
//! The product's sum up to n / k is that of f(a)·g(b) over abk ≤ n. Take a to be the smaller of a
//! and b. Then b or k is at most √(n / a), and the other runs over an interval, which a prefix sum
//! takes in one step. That makes 4n^⅔ steps for all k together.
//!
//! A quotient is found term by term up to √n. What that part leaves of the dividend starts above
//! √n, where only the divisor's terms up to √n can reach it. So it costs one product.

use std::ops::{Add, Div, Mul, Sub};

use super::quotient_sums::QuotientSums;
use crate::arithmetic::{for_each_quotient, isqrt};
use crate::cpu::accelerated;

impl<T> QuotientSums<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    /// The sums of the Dirichlet product, whose term at m adds up f(a)·g(b) over ab = m.
    ///
    /// Time: O(n^⅔). Memory: 4√n values.
    ///
    /// # Panics
    ///
    /// If the two are for different n.
    ///
    /// ```
    /// let ones = mathkit::QuotientSums::new(100, i128::from);
    /// let divisor_counts = ones.product(&ones);
    /// assert_eq!(divisor_counts.at(100), 482);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn product(&self, other: &Self) -> Self {
        self.check_same_n(other);
        let zero = self.small[0];
        let (f, g) = (self.small_terms(), other.small_terms());
        let mut sums = Self::with_zero(self.n, zero, |_| zero);
        accelerated(
            #[inline(always)]
            || {
                for a in 1..f.len() {
                    sums.add_near_pairs(a, &f, &g);
                }
                sums.accumulate();
                for a in 1..f.len() {
                    sums.add_far_pairs(a, (f[a], self), (g[a], other));
                }
            },
        );
        sums
    }

    /// Takes the pairs of `a` with itself and each larger b up to √(n / a). A pair's term is added
    /// only at the first quotient that is at least ab.
    #[inline(always)]
    fn add_near_pairs(&mut self, a: usize, f: &[T], g: &[T]) {
        let (rest, (f_a, g_a)) = (self.n / a as u64, (f[a], g[a]));
        let (small, large) = (&mut self.small[..], &mut self.large[..]);
        let add = |step: &mut T, term| *step = *step + term;
        let last_small = (small.len() - 1) / a;
        if a <= last_small {
            add(&mut small[a * a], f_a * g_a);
        } else {
            add(&mut large[(rest / a as u64) as usize - 1], f_a * g_a);
        }
        for b in a + 1..last_small + 1 {
            add(&mut small[a * b], f_a * g[b] + g_a * f[b]);
        }
        let others = a.max(last_small) + 1..isqrt(rest) as usize + 1;
        for_each_quotient(
            rest,
            others,
            #[inline(always)]
            |b, k| {
                add(&mut large[k as usize - 1], f_a * g[b] + g_a * f[b]);
            },
        );
    }

    /// Adds to each sum the pairs of `a` with every b above both it and √(n / a). Each function
    /// comes as its term at `a` and its sums.
    #[inline(always)]
    fn add_far_pairs(&mut self, a: usize, (f_a, f): (T, &Self), (g_a, g): (T, &Self)) {
        let rest = self.n / a as u64;
        let cut = a.max(isqrt(rest) as usize);
        let up_to = |f: &[T], g: &[T], index: usize| f_a * g[index] + g_a * f[index];
        let near = up_to(&f.small, &g.small, cut);
        let sums = &mut self.large[..(rest / (cut as u64 + 1)) as usize];
        let last_large = sums.len().min(f.large.len() / a);
        for k in 1..last_large + 1 {
            sums[k - 1] = sums[k - 1] + up_to(&f.large, &g.large, a * k - 1) - near;
        }
        let (f, g) = (&f.small[..], &g.small[..]);
        for_each_quotient(
            rest,
            last_large + 1..sums.len() + 1,
            #[inline(always)]
            |k, v| {
                sums[k - 1] = sums[k - 1] + up_to(f, g, v as usize) - near;
            },
        );
    }

    /// The sums of the function whose Dirichlet product with `divisor` is this one.
    ///
    /// Time: O(n^⅔). Memory: 7√n values.
    ///
    /// # Panics
    ///
    /// If the two are for different n, or the divisor's first term has no inverse in `T`. Among the
    /// integers, only 1 and −1 have one.
    ///
    /// ```
    /// let ones = mathkit::QuotientSums::new(100, i128::from);
    /// assert_eq!(ones.product(&ones).divide(&ones), ones);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn divide(&self, divisor: &Self) -> Self
    where
        T: PartialEq + Div<Output = T>,
    {
        self.check_same_n(divisor);
        if self.n == 0 {
            return self.clone();
        }
        let (_, scale) = divisor.one_and_inverse_of_first();
        let (zero, g) = (self.small[0], divisor.small_terms());
        let mut result = Self::with_zero(self.n, zero, |_| zero);
        result.small = self.small_terms();
        for a in 1..g.len() {
            let term = result.small[a] * scale;
            result.small[a] = term;
            for (left, &g_b) in result.small[a..].iter_mut().step_by(a).zip(&g[1..]).skip(1) {
                *left = *left - term * g_b;
            }
        }
        result.accumulate();

        // The sums of the terms above √n, from the smallest up.
        let mut above = result.product(divisor).large;
        for k in (1..above.len() + 1).rev() {
            let mut left = self.large[k - 1] - above[k - 1];
            for (&sum, &g_b) in above[k - 1..].iter().step_by(k).zip(&g[1..]).skip(1) {
                left = left - sum * g_b;
            }
            above[k - 1] = left * scale;
            result.large[k - 1] = result.large[k - 1] + above[k - 1];
        }
        result
    }

    /// The sums of the Dirichlet inverse.
    ///
    /// Time: O(n^⅔). Memory: 9√n values.
    ///
    /// # Panics
    ///
    /// If the first term has no inverse in `T`. Among the integers, only 1 and −1 have one.
    ///
    /// ```
    /// let mobius = mathkit::QuotientSums::new(1000, i128::from).inverse();
    /// assert_eq!(mobius.at(1000), 2);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn inverse(&self) -> Self
    where
        T: PartialEq + Div<Output = T>,
    {
        if self.n == 0 {
            return self.clone();
        }
        let (one, _) = self.one_and_inverse_of_first();
        Self::with_zero(self.n, self.small[0], |_| one).divide(self)
    }

    #[track_caller]
    fn one_and_inverse_of_first(&self) -> (T, T)
    where
        T: PartialEq + Div<Output = T>,
    {
        const MESSAGE: &str = "the first term has no inverse, so neither has the function";
        let (zero, first) = (self.small[0], self.small[1]);
        assert!(first != zero, "{MESSAGE}");
        #[allow(clippy::eq_op)]
        let one = first / first;
        let inverse = one / first;
        assert!(inverse * first == one, "{MESSAGE}");
        (one, inverse)
    }

    #[track_caller]
    fn check_same_n(&self, other: &Self) {
        let (n, other) = (self.n, other.n);
        assert!(
            n == other,
            "sums up to {n} and up to {other} do not combine"
        );
    }

    /// The function itself on `0..=√n`.
    fn small_terms(&self) -> Vec<T> {
        let terms = self.small.windows(2).map(|pair| pair[1] - pair[0]);
        self.small[..1].iter().copied().chain(terms).collect()
    }

    /// Turns the steps from each sum to the next into the sums.
    fn accumulate(&mut self) {
        let mut sum = self.small[0];
        for step in self.small.iter_mut().chain(self.large.iter_mut().rev()) {
            sum = sum + *step;
            *step = sum;
        }
    }
}
